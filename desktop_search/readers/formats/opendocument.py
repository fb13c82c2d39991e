"""OpenDocument text, spreadsheets, presentations and drawings, zipped or as one flat XML file."""

import posixpath
from collections.abc import Iterator
from types import MappingProxyType

from desktop_search.readers.package import Package, parse_xml
from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import parse_iso_date, split_keywords
from desktop_search.readers.prose import Prose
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
        "text:ruby-text",
        "text:sheet-name",
        "text:tracked-changes",
    }
)
_PAGE_DEPTH = 4  # The root, the body, the kind of body, the page.
_SPACES = MappingProxyType({"text:s": " ", "text:tab": "\t", "text:line-break": "\n"})


def read(source: Source) -> Iterator[Document | Member]:
    content = _Content()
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

    def __init__(self) -> None:
        self._prose = Prose()
        self._kind, self._unit, self._page_element = _BODIES["office:text"]
        self._is_body_over = False
        self._pages: list[str] = []
        self._page_names: list[str] = []
        self._properties: dict[str, str] = {}
        self._stressed_styles = {"Emphasis", "Strong_20_Emphasis"}
        self._style = ""
        self._open: list[str] = []
        self._stress = [False]
        self._unseen_depth = self._line_depth = 0
        self._in_title = False

    def document(self) -> Document:
        # What lies on no page, such as a footer, is counted to the first.
        first, *others = self._pages or [""]
        stated = self._properties
        document = Document(
            kind=self._kind,
            unit=self._unit,
            page_names=self._page_names,
            title=stated.get("dc:title", ""),
            author=stated.get("meta:initial-creator") or stated.get("dc:creator", ""),
            tags=split_keywords(stated.get("meta:keyword", "")),
            date=parse_iso_date(stated.get("meta:creation-date", "")),
        )
        return self._prose.fill(document, join_pages([first + self._prose.take_text(), *others]))

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if self._unseen_depth or name in _UNSEEN or (attributes and self._is_hidden(attributes)):
            self._unseen_depth += 1
            return
        self._open.append(name)
        if name in _LINES:
            self._prose.end_line()  # A note or a frame starts its paragraphs in the middle of another.
            self._line_depth += 1
        elif name == "text:span":
            self._stress.append(
                self._stress[-1] or attributes.get("text:style-name") in self._stressed_styles
            )
        elif name in _SPACES:
            self._prose.add(_SPACES[name], self._stress[-1])
        elif name != "table:table-cell":
            self._start_rare(name, attributes)

    def end(self, name: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
            return
        self._open.pop()
        if name in _LINES:
            self._prose.end_line(name == "text:h" or self._in_title)
            self._line_depth -= 1
        elif name == "text:span":
            self._stress.pop()
        elif name == "table:table-cell":
            self._prose.end_cell()
        elif name == "table:table-row":
            self._prose.end_row()
        elif name == "draw:frame":
            self._in_title = False
        elif name == "office:body" and len(self._open) == 1:
            self._is_body_over = True
        elif self._is_page(name):
            self._pages.append(self._prose.take_text())

    def text(self, text: str) -> None:
        if self._unseen_depth:
            return
        name = self._open[-1]
        if name in _PROPERTIES:
            if self._open[-2:-1] == ["office:meta"] and self._open.count("office:document") < 2:
                self._properties[name] = self._properties.get(name, "") + text
        elif self._line_depth:
            self._prose.add(text, self._stress[-1])

    def _start_rare(self, name: str, attributes: dict[str, str]) -> None:
        if name in _BODIES:
            if not self._is_body_over and len(self._open) < _PAGE_DEPTH:
                self._kind, self._unit, self._page_element = _BODIES[name]
        elif name == "table:table" and self._is_page(name):
            self._page_names.append(attributes.get("table:name", ""))
            self._prose.add_line(self._page_names[-1], is_heading=True)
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

    def _is_page(self, name: str) -> bool:
        """False for the tables and pages of an embedded document."""
        return name == self._page_element and not self._is_body_over and len(self._open) <= _PAGE_DEPTH

    def _is_hidden(self, attributes: dict[str, str]) -> bool:
        """A header that is switched off, or a prompt such as "Click to add a title"."""
        if "presentation:class" in attributes and "style:master-page" in self._open:
            return attributes["presentation:class"] not in ("header", "footer")
        return attributes.get("style:display") == "false"
