"""The drawings in xls and ppt files, as [MS-ODRAW] describes them. All of a ppt file has their records."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from desktop_search.readers.decoding import decode
from desktop_search.readers.office.runs import RunReader
from desktop_search.readers.package import Package
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Source

SHAPE_PROPERTIES = (0xF00B, 0xF122)

_WORD_ART, _NEWER_FORM, _HAS_DATA = 0xC0, 0x3A9, 0x8000
_DIAGRAM_OR_CHART = re.compile(r"drs/(?:diagrams/data|charts/chart)\d*\.xml")


class ArtRecord(NamedTuple):
    """A record of a drawing or a presentation. A container's body is more of them."""

    type: int
    instance: int
    is_container: bool
    body: memoryview


def record_at(data: memoryview, offset: int) -> ArtRecord:
    options, record_type, size = struct.unpack_from("<HHI", data, offset)
    return ArtRecord(record_type, options >> 4, options & 0xF == 0xF, data[offset + 8 : offset + 8 + size])


def children(container: ArtRecord) -> Iterator[ArtRecord]:
    offset = 0
    while offset + 8 <= len(container.body):
        child = record_at(container.body, offset)
        yield child
        offset += 8 + len(child.body)


def shape_texts(drawing: bytes, source: Source) -> Iterator[str]:
    """The texts of the shapes in a part of a drawing, whose containers may reach beyond that part."""
    data, offset = memoryview(drawing), 0
    while offset + 8 <= len(data):
        record = record_at(data, offset)
        if record.type in SHAPE_PROPERTIES:
            yield shape_text(record, source)
        offset += 8 if record.is_container else 8 + len(record.body)


def shape_text(properties: ArtRecord, source: Source) -> str:
    """WordArt or SmartArt, from a table of six-byte properties that is followed by the data of some."""
    offset = 6 * min(properties.instance, len(properties.body) // 6)
    for key, size in struct.iter_unpack("<HI", properties.body[:offset]):
        if key & _HAS_DATA:
            data = properties.body[offset : offset + size]
            if key & 0x3FFF == _WORD_ART:
                return decode(bytes(data), "utf-16-le").rstrip("\0")
            if key & 0x3FFF == _NEWER_FORM:
                return _newer_form_text(bytes(data), source)
            offset += size
    return ""


def _newer_form_text(content: bytes, source: Source) -> str:
    """Office 2007 saves SmartArt as a picture, and keeps the diagram itself in a zip file beside it."""
    if b"drs/diagrams/" not in content and b"drs/charts/" not in content:
        return ""  # Most shapes have such a file, which only repeats their text.
    prose = Prose()
    try:
        package = Package(replace(source, stream=io.BytesIO(content), size=len(content)))
        for part in filter(_DIAGRAM_OR_CHART.fullmatch, package):
            package.parse(part, RunReader(prose))
    except (ExpatError, zipfile.BadZipFile, zlib.error):
        pass  # Office then shows the picture, and so the file is whole.
    return prose.take_text()
