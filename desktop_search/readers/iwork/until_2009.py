"""Finds the text in the XML of a Pages, Keynote or Numbers document up to iWork '09."""

from collections.abc import Callable
from typing import IO

from desktop_search.readers.iwork.paged_prose import PagedProse
from desktop_search.readers.iwork.values import shown_date, shown_number
from desktop_search.readers.package import parse_xml
from desktop_search.readers.properties import real_title, split_keywords
from desktop_search.records.document import Document, Kind

_KINDS = {"key": Kind.PRESENTATION, "ls": Kind.SPREADSHEET}
# Styles, the samples from which new pages and tables are made, and the prompts that typing replaces.
_UNSEEN = frozenset(
    {
        "key:prototypes",
        "key:stylesheet",
        "ls:stylesheet",
        "ls:tabular-prototypes",
        "sf:ghost-text",
        "sf:menu-choices",
        "sl:prototypes",
        "sl:section-prototypes",
        "sl:stylesheet",
    }
)
_BREAKS = frozenset({"sf:br", "sf:contbr", "sf:crbr", "sf:intratopicbr", "sf:lnbr", "sf:pgbr", "sf:sectbr"})
_STATED = ("title", "authors", "keywords")
_CHART_LABELS = frozenset({"sf:chart-column_names", "sf:chart-row_names", "sf:chart-name"})


def read_xml(stream: IO[bytes], on_progress: Callable[[], None]) -> Document:
    handler = _IworkHandler()
    parse_xml(stream, handler, on_progress)
    document = handler.prose.document(handler.kind)
    document.title = real_title(" ".join(handler.stated["title"]))
    document.author = ", ".join(handler.stated["authors"])
    document.tags = split_keywords(*handler.stated["keywords"])
    return document


class _IworkHandler:
    """An `XmlHandler` that goes by Apple's prefixes, since no other program writes these files."""

    def __init__(self) -> None:
        self.prose = PagedProse()
        self.kind = Kind.DOCUMENT
        self.stated: dict[str, list[str]] = {name: [] for name in _STATED}
        self._open: list[str] = []
        self._unseen_depth = 0
        self._masters: dict[str, str] = {}
        self._choices: dict[str, str] = {}
        self._master = self._sheet = self._cell = ""

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._open:
            self.kind = _KINDS.get(name.partition(":")[0], Kind.DOCUMENT)
        self._open.append(name)
        if name == "sf:t":
            self._cell = attributes.get("sfa:ID", "")
        elif name == "sf:ct" and self._cell:  # It may be a choice of a pop-up menu, which cells refer to.
            self._choices[self._cell] = attributes.get("sfa:s", "")
        is_prompt = name.endswith("-placeholder") and bool(self._master)
        if self._unseen_depth or name in _UNSEEN or is_prompt:
            self._unseen_depth += 1
        elif name in _BREAKS:
            self.prose.add("\n")
        elif name == "sf:tab":
            self.prose.add("\t")
        elif name == "key:master-slide":
            self._master = attributes.get("sfa:ID", "")
        elif name == "key:master-ref":  # A master's fixed text is read with its first slide.
            self.prose.add_line(self._masters.pop(attributes.get("sfa:IDREF", ""), ""))
        elif name == "ls:workspace":
            self._sheet = attributes.get("ls:workspace-name", "")
        elif name == "sf:tabular-model" and self.kind is Kind.SPREADSHEET:
            self.prose.add_line(attributes.get("sf:name", ""))
        elif string := attributes.get("sfa:string"):
            self._add_string(string)
        elif cell := self._cell_text(name, attributes):
            self.prose.add(cell)
            self.prose.end_cell()

    def end(self, name: str) -> None:
        self._open.pop()
        if self._unseen_depth:
            self._unseen_depth -= 1
        elif name == "sf:p":
            self.prose.end_line(is_heading="key:title-placeholder" in self._open)
        elif name == "sf:datasource":
            self.prose.end_row()
        elif name == "key:master-slide":
            self._masters[self._master], self._master = self.prose.take_text(), ""
        elif name == "key:theme-list":
            self.prose.take_text()  # What else a theme holds is never shown.
        elif name == "key:slide":
            self.prose.end_slide()
        elif name == "ls:workspace":
            self.prose.end_sheet(self._sheet)

    def text(self, text: str) -> None:
        if not self._unseen_depth and "sf:p" in self._open:
            self.prose.add(text)

    def _add_string(self, string: str) -> None:
        path = [name.partition(":")[2] for name in self._open[-3:]]
        if path[0] == "metadata" and path[1] in self.stated:
            self.stated[path[1]].append(string)
        elif not _CHART_LABELS.isdisjoint(self._open):
            self.prose.add_line(string)

    def _cell_text(self, name: str, attributes: dict[str, str]) -> str:
        if name == "sf:ct":
            return attributes.get("sfa:s", "")
        if name == "sf:proxied-cell-ref":
            return self._choices.get(attributes.get("sfa:IDREF", ""), "")
        if name in ("sf:n", "sf:rn") and "sf:v" in attributes:
            return shown_number(float(attributes["sf:v"]))
        if name in ("sf:d", "sf:rd") and "sf:cell-date" in attributes:
            return shown_date(float(attributes["sf:cell-date"]))
        return ""
