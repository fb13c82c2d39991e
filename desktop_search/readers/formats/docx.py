"""Word documents since 2007, with their notes, comments, headers, text boxes, charts and diagrams."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.readers.catalogue import reader_for
from desktop_search.readers.identify import HEAD_BYTES, identify
from desktop_search.readers.office.ooxml import OfficePackage
from desktop_search.readers.office.runs import RunReader
from desktop_search.readers.package import parse_xml
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind

# A style's id is in the author's language, but the name of a built-in style is always English.
_HEADING_STYLE = re.compile(
    rb'styleId="([^"]*)"[^>]*>\s*<(?:\w+:)?name [^>]*"(?:heading \d|title|subtitle)"', re.I
)


def read(source: Source) -> Iterator[Document | Member]:
    prose = Prose()
    if source.rewound().read(2) != b"PK":  # Saved as "Word XML", with all parts in one file.
        reader = RunReader(prose)
        parse_xml(source.rewound(), reader, source.on_progress)
        yield prose.fill(Document(kind=Kind.DOCUMENT), reader.page_text())
        return
    package = OfficePackage(source)
    body = package.main_part()
    styles = b"".join(map(package.load, package.related(body, "styles")))
    reader = RunReader(prose, {style.decode() for style in _HEADING_STYLE.findall(styles)})
    package.read_text(body, reader)
    for part in package.related(body, "aFChunk"):
        prose.add_line(_imported_text(part, package))
    yield prose.fill(package.new_document(Kind.DOCUMENT), reader.page_text())
    yield from package.embedded_objects()


def _imported_text(part: str, package: OfficePackage) -> str:
    """Report generators store whole HTML, RTF or Word files that Word shows as part of the body."""
    content = package.load(part)
    chunk = replace(package.source, name=part, stream=io.BytesIO(content), size=len(content))
    items = reader_for(identify(chunk, content[:HEAD_BYTES]))(chunk)
    return "".join(item.text for item in items if isinstance(item, Document))
