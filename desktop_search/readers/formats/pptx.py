"""PowerPoint presentations since 2007. Notes, comments, charts and diagrams count to their slide."""

from collections.abc import Iterator

from desktop_search.readers.office.ooxml import OfficePackage
from desktop_search.readers.office.runs import RunReader
from desktop_search.readers.parts import join_pages
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind, Unit


def read(source: Source) -> Iterator[Document | Member]:
    package = OfficePackage(source)
    presentation = package.main_part()
    links = package.relationships(presentation)
    order = [element.get("id") for element in package.elements(presentation) if element.name == "sldId"]
    prose = Prose()
    text = join_pages(_slide_text(links[key].part, package, prose) if key in links else "" for key in order)
    document = package.new_document(Kind.PRESENTATION)
    document.unit = Unit.SLIDE
    yield prose.fill(document, text)
    yield from package.embedded_objects()


def _slide_text(slide: str, package: OfficePackage, prose: Prose) -> str:
    reader = RunReader(prose)
    package.read_text(slide, reader)
    # Fixed text of a layout or master is on many slides. It is read once, with the first of them.
    reader.skips_placeholders = True
    for layout in package.related(slide, "slideLayout"):
        for part in (layout, *package.related(layout, "slideMaster")):
            package.read_text(part, reader)
    return reader.page_text()
