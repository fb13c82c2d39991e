"""The text of a spreadsheet, laid out so that a cell's address can be told from it.

A sheet is a page. Its first line is its name, and line n after that is row n, with tabs between the cells.
Text that is in no cell follows the rows, after a line that holds one space.
"""

from collections.abc import Iterator, Sequence

from desktop_search.readers.limits import Allowance
from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError
from desktop_search.records.document import Document, Unit
from desktop_search.records.reasons import Code, Reason

_END_OF_ROWS = " "
# A stray cell at the far edge of a sheet must not cost its distance in every row.
_MAX_EMPTY_COLUMNS, _MAX_EMPTY_ROWS = 256, 1 << 20


def cell_text(text: str) -> str:
    """Tabs and line ends inside a cell would move the cells after it."""
    return " ".join(text.split())


class Sheet:
    """One sheet of a workbook, to which rows are added in any order."""

    def __init__(self, name: str, allowance: Allowance) -> None:
        self.name = name
        self.asides: list[str] = []
        """Text outside the cells: shapes, charts, comments, print headers, link targets."""
        self.is_cut_short = False
        self._allowance = allowance
        self._rows: dict[int, str] = {}

    def add_row(self, row: int, cells: dict[int, str], repeats: int = 1) -> None:
        """Rows and columns count from 0. A row that was added before gains the cells."""
        if not cells:
            return
        if row in self._rows:
            cells = dict(enumerate(self._rows[row].split("\t"))) | cells
        is_full = list(cells) == list(range(len(cells)))
        texts = cells.values() if is_full else list(_spaced(cells))
        # A shared string or a repeated row is stored once, however often it is shown.
        if self._affords(repeats * (sum(map(len, texts)) + len(texts))) and any(texts):
            line = self._rows[row] = "\t".join(texts).rstrip("\t")
            if repeats > 1:
                self._rows |= dict.fromkeys(range(row, row + min(repeats, _MAX_EMPTY_ROWS)), line)

    def text(self) -> str:
        lines, previous = [cell_text(self.name)], -1
        for row in sorted(self._rows):
            gap = min(row - previous - 1, _MAX_EMPTY_ROWS)
            lines.append("\n" * gap + self._rows[row] if gap and self._affords(gap) else self._rows[row])
            previous = row
        asides = [text for text in dict.fromkeys(map(str.strip, self.asides)) if text]
        return "\n".join([*lines, _END_OF_ROWS, *asides] if asides else lines)

    def _affords(self, length: int) -> bool:
        try:
            self._allowance.spend_bytes(length)
        except ReadError:
            self.is_cut_short = True
            return False
        return True


def _spaced(cells: dict[int, str]) -> Iterator[str]:
    previous = -1
    for column in sorted(cells):
        yield from [""] * min(column - previous - 1, _MAX_EMPTY_COLUMNS)
        yield cells[column]
        previous = column


def fill_sheets(document: Document, sheets: Sequence[Sheet]) -> Document:
    document.text, document.unit = join_pages(sheet.text() for sheet in sheets), Unit.SHEET
    document.page_names = [sheet.name for sheet in sheets]
    document.headings = [*document.page_names, *document.headings]
    if any(sheet.is_cut_short for sheet in sheets):
        document.problem = Reason(Code.CELL_LIMIT)
    return document
