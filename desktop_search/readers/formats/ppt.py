"""PowerPoint presentations from 97 to 2003, read as [MS-PPT] describes.

The main stream is a tree of records to which every save appends. A chain of edits says where the current
version of each slide lies, so following it leaves deleted text out and gives the slides in their order.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from desktop_search.readers.decoding import decode
from desktop_search.readers.limits import MAX_LOADED_BYTES
from desktop_search.readers.office.compound import Storage
from desktop_search.readers.office.embedded import embedded_member
from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind, Unit
from desktop_search.records.reasons import Code

_SLIDE_ATOM, _SLIDE_REFERENCE, _TEXT_HEADER, _WIDE_TEXT, _NARROW_TEXT = 1007, 1011, 3999, 4000, 4008
_STRING, _HEADERS_AND_FOOTERS, _SLIDE_LIST, _EDIT, _EMBEDDED_OBJECT = 4026, 4057, 4080, 4085, 4113
_TAG_DATA, _COMMENT, _SHAPE_PROPERTIES = 5003, 12000, 0xF00B
_SLIDES, _MASTERS, _NOTES = 0, 1, 2
_TITLE_TYPES, _FREE_TEXT_TYPE = (b"\0", b"\6"), b"\4"
_WORD_ART_PROPERTY, _HAS_DATA = 0xC0, 0x8000
_ENCRYPTED_TOKEN = 0xF3D1C4DF


class _Record(NamedTuple):
    type: int
    instance: int
    is_container: bool
    body: memoryview


@dataclass
class _Page:
    """A slide, a master or a page of notes."""

    drawing: _Record
    outline: list[_Record] = field(default_factory=list)
    """The text of its placeholders, which older versions keep in the list of slides."""


def read(source: Source) -> Iterator[Document | Member]:
    root = Storage.root_of(source.rewound())
    objects, presentation = _current_objects(
        memoryview(root.stream("PowerPoint Document")), root.stream("Current User")
    )
    masters, notes = _pages(presentation, _MASTERS, objects), _pages(presentation, _NOTES, objects)
    prose = Prose()
    footers = [record for record in _children(presentation) if record.type == _HEADERS_AND_FOOTERS]
    texts = []
    for slide in _pages(presentation, _SLIDES, objects).values():
        source.on_progress()
        _add_text([*slide.outline, slide.drawing, *footers], prose)
        footers = []  # Like a master's text, they are read once, with the first slide.
        for atom in _children(slide.drawing):
            if atom.type == _SLIDE_ATOM:
                master_id, notes_id = struct.unpack_from("<II", atom.body, 12)
                if page := notes.pop(notes_id, None):
                    _add_text([*page.outline, page.drawing], prose)
                if page := masters.pop(master_id, None):
                    _add_text([page.drawing], prose, skips_placeholders=True)
        texts.append(prose.take_text())
    document = root.new_document(Kind.PRESENTATION)
    document.unit = Unit.SLIDE
    yield prose.fill(document, join_pages(texts))

    embedded = (record for record in objects.values() if record.type == _EMBEDDED_OBJECT)
    for number, record in enumerate(embedded, 1):
        is_compressed = record.instance == 1
        content = (
            zlib.decompressobj().decompress(record.body[4:], MAX_LOADED_BYTES)
            if is_compressed
            else bytes(record.body)
        )
        source.allowance.spend_bytes(len(content))
        yield from embedded_member(f"object {number}", content)


def _current_objects(stream: memoryview, current_user: bytes) -> tuple[dict[int, _Record], _Record]:
    """The newest version of each object by its id, and the one that is the presentation."""
    if len(current_user) < 20 or current_user[2:4] != b"\xf6\x0f":
        raise ReadError(Code.OLD_POWERPOINT)
    token, offset = struct.unpack_from("<II", current_user, 12)
    edit = _record_at(stream, offset)
    if token == _ENCRYPTED_TOKEN or (edit.type == _EDIT and len(edit.body) > 28):
        raise ReadError(Code.NEEDS_PASSWORD)
    (presentation_id,) = struct.unpack_from("<I", edit.body, 16)
    offsets: dict[int, int] = {}
    while offset:
        edit = _record_at(stream, offset)
        previous, directory_offset = struct.unpack_from("<II", edit.body, 8)
        if edit.type != _EDIT or previous >= offset:
            raise ReadError(Code.MALFORMED)
        words = (word for (word,) in struct.iter_unpack("<I", _record_at(stream, directory_offset).body))
        for word in words:
            first_id, count = word & 0xFFFFF, word >> 20
            for object_id, object_offset in zip(range(first_id, first_id + count), words, strict=False):
                offsets.setdefault(object_id, object_offset)
        offset = previous
    objects = {key: _record_at(stream, at) for key, at in offsets.items() if at + 8 <= len(stream)}
    return objects, objects[presentation_id]


def _pages(presentation: _Record, which: int, objects: dict[int, _Record]) -> dict[int, _Page]:
    pages: dict[int, _Page] = {}
    for listing in _children(presentation):
        if (listing.type, listing.instance) == (_SLIDE_LIST, which):
            outline: list[_Record] = []
            for record in _children(listing):
                if record.type == _SLIDE_REFERENCE:
                    object_id, page_id = struct.unpack_from("<I8xI", record.body)
                    pages[page_id] = _Page(objects[object_id])
                    outline = pages[page_id].outline
                else:
                    outline.append(record)
    return pages


def _add_text(
    records: Iterable[_Record], prose: Prose, skips_placeholders: bool = False, parent: int = 0
) -> None:
    text_type = _FREE_TEXT_TYPE
    for record in records:
        if record.is_container or record.type == _TAG_DATA:
            _add_text(_children(record), prose, skips_placeholders, record.type)
        elif record.type == _TEXT_HEADER:
            text_type = bytes(record.body[:1])
        elif record.type in (_WIDE_TEXT, _NARROW_TEXT):
            text = decode(bytes(record.body), "utf-16-le" if record.type == _WIDE_TEXT else "latin-1")
            # An asterisk stands for a field, such as the slide's number.
            if text != "*" and (text_type == _FREE_TEXT_TYPE or not skips_placeholders):
                prose.add_line(text.replace("\v", "\n"), text_type in _TITLE_TYPES)
        elif record.type == _STRING and (
            parent == _HEADERS_AND_FOOTERS or (parent, record.instance) == (_COMMENT, 1)
        ):
            prose.add_line(decode(bytes(record.body), "utf-16-le"))
        elif record.type == _SHAPE_PROPERTIES:
            prose.add_line(_word_art(record))


def _word_art(properties: _Record) -> str:
    """A table of six-byte properties, followed by the data of those that have any."""
    count = min(properties.instance, len(properties.body) // 6)
    offset = 6 * count
    for key, size in struct.iter_unpack("<HI", properties.body[:offset]):
        if key & _HAS_DATA:
            if key & 0x3FFF == _WORD_ART_PROPERTY:
                return decode(bytes(properties.body[offset : offset + size]), "utf-16-le").rstrip("\0")
            offset += size
    return ""


def _record_at(data: memoryview, offset: int) -> _Record:
    options, record_type, size = struct.unpack_from("<HHI", data, offset)
    return _Record(record_type, options >> 4, options & 0xF == 0xF, data[offset + 8 : offset + 8 + size])


def _children(container: _Record) -> Iterator[_Record]:
    offset = 0
    while offset + 8 <= len(container.body):
        child = _record_at(container.body, offset)
        yield child
        offset += 8 + len(child.body)
