"""OpenDocument text, spreadsheets, presentations and drawings, zipped or as one flat XML file."""

import posixpath
from collections.abc import Iterator
from types import MappingProxyType

from desktop_search.readers.limits import Allowance
from desktop_search.readers.links import searchable_target, with_asides
from desktop_search.readers.opendocument_grid import SheetGrid
from desktop_search.readers.package import Package, parse_xml
from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import parse_iso_date, split_keywords
from desktop_search.readers.prose import Prose
from desktop_search.readers.sheets import Sheet, fill_sheets
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind, Unit
from desktop_search.records.reasons import Code

# For each kind of body: its kind, its unit, and the element that is one of those.
_BODIES = MappingProxyType(
    {
        "office:text": (Kind.DOCUMENT, Unit.NONE, ""),
        "office:spreadsheet": (Kind.SPREADSHEET, Unit.SHEET, "table:table"),
        "office:presentation": (Kind.PRESENTATION, Unit.SLIDE, "draw:page"),
        "office:drawing": (Kind.PRESENTATION, Unit.PAGE, "draw:page"),
    }
)
_LINES = frozenset({"text:p", "text:h", "presentation:header-decl", "presentation:footer-decl"})
_PROPERTIES = frozenset(
    {"dc:title", "dc:creator", "meta:initial-creator", "meta:creation-date", "meta:keyword"}
)
_UNSEEN = frozenset(
    {
        "dc:date",
        "math:annotation",
        "meta:creator-initials",
        "office:binary-data",
        "office:scripts",
        "office:settings",
        "svg:desc",
        "svg:title",
        "table:tracked-changes",
        "text:note-citation",
        "text:page-count",
        "text:page-number",
        "text:sheet-name",
        "text:tracked-changes",
    }
)
_PAGE_DEPTH = 4  # The root, the body, the kind of body, the page.
_CELLS = ("table:table-cell", "table:covered-table-cell")
_LINKS = ("text:a", "draw:a", "presentation:event-listener")
_SPACES = MappingProxyType({"text:s": " ", "text:tab": "\t", "text:line-break": "\n"})


def read(source: Source) -> Iterator[Document | Member]:
    content = _Content(source.allowance)
    if source.rewound().read(2) != b"PK":
        parse_xml(source.rewound(), content, source.on_progress)
        yield content.document()
        return
    package = Package(source)
    if any(element.name == "encryption-data" for element in package.elements("META-INF/manifest.xml")):
        raise ReadError(Code.NEEDS_PASSWORD)
    package.parse("content.xml", content)
    # Headers, footers and master pages are kept with the styles. A chart is a document in a folder.
    inner_documents = [part for part in package if part.endswith("/content.xml")]
    for part in ("styles.xml", "meta.xml", *inner_documents):
        if part in package and package.size_of(part):
            package.parse(part, content)
    yield content.document()
    for part in package:
        if part.startswith("Object ") and not posixpath.dirname(part):
            from desktop_search.readers.office.embedded import embedded_member

            yield from embedded_member(part, package.load(part))


class _Content:
    """An XML handler. The prefixes it knows are those of the standard, which every producer uses."""

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._page_prose = self._prose = Prose()
        """While a paragraph of a sheet's cell is open, `_prose` is that of the grid."""
        self._asides: list[str] = []
        self._kind, self._unit, self._page_element = _BODIES["office:text"]
        self._is_body_over = False
        self._pages: list[str] = []
        self._sheets: list[Sheet] = []
        self._grid: SheetGrid | None = None
        """Set inside a sheet, except in the tables of its shapes and charts."""
        self._outer_grids: list[SheetGrid | None] = []
        self._properties: dict[str, str] = {}
        self._stressed_styles = {"Emphasis", "Strong_20_Emphasis"}
        self._style = ""
        self._open: list[str] = []
        self._stress = [False]
        self._unseen_depth = self._line_depth = 0
        self._in_title = False

    def document(self) -> Document:
        stated = self._properties
        document = Document(
            kind=self._kind,
            unit=self._unit,
            title=stated.get("dc:title", ""),
            author=stated.get("meta:initial-creator") or stated.get("dc:creator", ""),
            tags=split_keywords(stated.get("meta:keyword", "")),
            date=parse_iso_date(stated.get("meta:creation-date", "")),
        )
        # What lies on no page, such as a footer, is counted to the first.
        first, *others = self._pages or [""]
        pages = [first + self._take_page(), *others]
        if not self._sheets:
            return self._prose.fill(document, join_pages(pages))
        for sheet, outside_cells in zip(self._sheets, pages, strict=False):
            sheet.asides[:0] = outside_cells.splitlines()
        return fill_sheets(self._prose.fill(document, ""), self._sheets)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if self._unseen_depth or name in _UNSEEN or (attributes and self._is_hidden(attributes)):
            self._unseen_depth += 1
            return
        self._open.append(name)
        if name in _LINES:
            if self._grid and self._open[-2] in _CELLS:
                self._prose = self._grid.prose
            self._prose.end_line()  # A note or a frame starts its paragraphs in the middle of another.
            self._line_depth += 1
        elif name == "text:span":
            self._stress.append(
                self._stress[-1] or attributes.get("text:style-name") in self._stressed_styles
            )
        elif name in _SPACES:
            self._prose.add(_SPACES[name], self._stress[-1])
        elif name in _CELLS:
            if self._grid:
                self._grid.start_cell(attributes)
        elif name == "table:table-row":
            if self._grid:
                self._grid.start_row(attributes)
            else:
                self._prose.start_row()
        else:
            self._start_rare(name, attributes)

    def end(self, name: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
            return
        self._open.pop()
        if name in _LINES:
            self._prose.end_line(name == "text:h" or self._in_title)
            if self._grid and self._open[-1] in _CELLS:
                self._prose = self._page_prose
            self._line_depth -= 1
        elif name == "text:span":
            self._stress.pop()
        elif name in _CELLS:
            (self._grid or self._prose).end_cell()
        elif name == "table:table-row":
            (self._grid or self._prose).end_row()
        elif name == "draw:frame":
            self._in_title = False
        elif name == "office:body" and len(self._open) == 1:
            self._is_body_over = True
        else:
            if name == "table:table":
                self._grid = self._outer_grids.pop()
            if self._is_page(name, len(self._open) + 1):
                self._pages.append(self._take_page())

    def text(self, text: str) -> None:
        if self._unseen_depth:
            return
        name = self._open[-1]
        if name in _PROPERTIES:
            if self._open[-2:-1] == ["office:meta"] and self._open.count("office:document") < 2:
                self._properties[name] = self._properties.get(name, "") + text
        elif name == "text:ruby-text":
            self._asides.append(text)
        elif self._line_depth:
            self._prose.add(text, self._stress[-1])

    def _take_page(self) -> str:
        asides, self._asides = self._asides, []
        return with_asides(self._prose.take_text(), asides)

    def _start_rare(self, name: str, attributes: dict[str, str]) -> None:
        if name in _BODIES:
            if not self._is_body_over and len(self._open) < _PAGE_DEPTH:
                self._kind, self._unit, self._page_element = _BODIES[name]
        elif name == "table:table":
            self._outer_grids.append(self._grid)
            self._grid = None
            if self._is_page(name, len(self._open)):
                self._sheets.append(Sheet(attributes.get("table:name", ""), self._allowance))
                self._grid = SheetGrid(self._sheets[-1], self._prose.emphasis)
        elif name in _LINKS:
            self._asides.append(searchable_target(attributes.get("xlink:href", "")))
        elif name == "meta:keyword" and name in self._properties:
            self._properties[name] += ","  # Each keyword has an element of its own.
        elif name == "draw:frame":
            self._in_title = attributes.get("presentation:class") == "title"
        elif name == "style:style":
            self._style = attributes.get("style:name", "")
        elif name == "style:text-properties" and self._open[-2:-1] == ["style:style"]:
            if attributes.get("fo:font-weight") == "bold" or attributes.get("fo:font-style") == "italic":
                self._stressed_styles.add(self._style)
        elif name.startswith("form:") and name != "form:password":
            self._prose.add_line(attributes.get("form:current-value") or attributes.get("form:label", ""))

    def _is_page(self, name: str, depth: int) -> bool:
        """False for the tables and pages of an embedded document."""
        return name == self._page_element and not self._is_body_over and depth <= _PAGE_DEPTH

    def _is_hidden(self, attributes: dict[str, str]) -> bool:
        """A header that is switched off, or a prompt such as "Click to add a title"."""
        if "presentation:class" in attributes and "style:master-page" in self._open:
            return attributes["presentation:class"] not in ("header", "footer")
        return attributes.get("style:display") == "false"
