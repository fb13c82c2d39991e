"""Visio drawings and stencils since 2013: the text and data of each page's shapes, and comments."""

from collections.abc import Iterator
from typing import NamedTuple

from desktop_search.readers.office.ooxml import OfficePackage
from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind, Unit
from desktop_search.records.reasons import Code

# The cell that people fill in, in the sections for a shape's data and for its links.
_SHOWN_CELLS = {"Property": "Value", "Hyperlink": "Address"}


class _Canvas(NamedTuple):
    """A page, or a master from which shapes are made."""

    name: str
    part: str


def read(source: Source) -> Iterator[Document]:
    package = OfficePackage(source)
    drawing = next(iter(package.related("", "document")), None)
    if drawing is None:
        raise ReadError(Code.PART_MISSING)
    comments: dict[str, list[str]] = {}
    for part in package.related(drawing, "comments"):
        for comment in package.elements(part):
            comments.setdefault(comment.get("PageID"), []).append(comment.text)
    pages, masters = _canvases(package, drawing, "pages"), _canvases(package, drawing, "masters")
    texts = [
        "\n".join([page.name, _text(package, page, masters), *comments.get(key, ())])
        for key, page in pages.items()
    ]
    if b"visio.stencil" in package.load("[Content_Types].xml"):  # A stencil is there for its masters.
        texts = ["\n".join(f"{master.name}\n{_text(package, master, {})}" for master in masters.values())]
    document = package.new_document(Kind.PRESENTATION)
    document.text, document.unit = join_pages(texts), Unit.PAGE
    document.headings = [page.name for page in pages.values()]
    yield document


def _canvases(package: OfficePackage, drawing: str, role: str) -> dict[str, _Canvas]:
    """The drawing's parts with this role, in order, by their identifiers."""
    found = {}
    for listing in package.related(drawing, role):
        links, key, name = package.relationships(listing), "", ""
        for element in package.elements(listing):
            if element.name in ("Page", "Master"):
                key, name = element.get("ID"), element.get("Name") or element.get("NameU")
            elif element.name == "Rel" and (link := links.get(element.get("id"))):
                found[key] = _Canvas(name, link.part)
    return found


def _text(package: OfficePackage, canvas: _Canvas, unread_masters: dict[str, _Canvas]) -> str:
    shapes = _ShapeReader()
    package.parse(canvas.part, shapes)
    # A shape with no text shows its master's, which is read with the first page that has it.
    for key in shapes.inherited:
        if master := unread_masters.pop(key, None):
            shapes.prose.add_line(_text(package, master, {}))
    return shapes.prose.take_text()


class _ShapeReader:
    """An `XmlHandler` for the shapes of a page or a master."""

    def __init__(self) -> None:
        self.prose = Prose()
        self.inherited: list[str] = []
        """The masters of the shapes that have no text of their own."""
        self._masters: list[str] = []
        self._section = ""
        self._is_in_text = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "Shape":
            self._masters.append(attributes.get("Master", ""))
        elif name == "Text":
            self._is_in_text = True
            self._masters = [""] * len(self._masters)
        elif name == "Section":
            self._section = attributes.get("N", "")
        elif name == "Cell" and attributes.get("N", "") == _SHOWN_CELLS.get(self._section):
            # An unset value is stored as a zero.
            self.prose.add_line("" if attributes.get("V") == "0" else attributes.get("V", ""))

    def end(self, name: str) -> None:
        if name == "Shape":
            self.inherited.append(self._masters.pop())
        elif name == "Text":
            self._is_in_text = False
            self.prose.end_line()
        elif name == "Section":
            self._section = ""

    def text(self, text: str) -> None:
        if self._is_in_text:
            self.prose.add(text.replace("\u2028", "\n"))
