"""Gathers the text of an iWork document of either generation into a document."""

from desktop_search.readers.limits import Allowance
from desktop_search.readers.parts import join_pages
from desktop_search.readers.prose import Prose
from desktop_search.readers.sheets import Sheet
from desktop_search.records.document import Document, Kind, Unit

_UNITS = {Kind.PRESENTATION: Unit.SLIDE, Kind.SPREADSHEET: Unit.SHEET}


class PagedProse(Prose):
    """Prose that is cut into slides or sheets, if its kind of document has them."""

    def __init__(self) -> None:
        super().__init__()
        self._pages: list[str] = []
        self._sheet_names: list[str] = []

    def end_slide(self) -> None:
        self._pages.append(self.take_text())

    def end_sheet(self, name: str) -> None:
        # A sheet is a canvas with any number of tables, so none of its text has a cell's address.
        sheet = Sheet(name, Allowance(0))
        sheet.asides.append(self.take_text())
        self._pages.append(sheet.text())
        self._sheet_names.append(name)
        self.headings.append(name)

    def document(self, kind: Kind) -> Document:
        document = Document(kind=kind, unit=_UNITS.get(kind, Unit.NONE), page_names=self._sheet_names)
        *earlier, last = self._pages or [""]
        last = "\n".join(filter(None, [last, self.take_text()]))
        return self.fill(document, join_pages([*earlier, last]))
