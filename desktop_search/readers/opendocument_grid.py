"""Places the cells of an OpenDocument sheet, which states repeats in place of addresses."""

from desktop_search.readers.links import targets_in_code
from desktop_search.readers.prose import Prose
from desktop_search.readers.sheets import Sheet, cell_text

_VALUES = ("office:string-value", "office:date-value", "office:value", "office:boolean-value")
_MAX_COLUMNS = 16_384


class SheetGrid:
    """The cells of a sheet, as their elements go by. Each holds its text as it was displayed."""

    def __init__(self, sheet: Sheet, emphasis: list[str]) -> None:
        self.sheet = sheet
        self.prose = Prose()
        """It gathers the paragraphs of the open cell."""
        self.prose.emphasis = emphasis
        self._row = self._column = 0
        self._row_repeats = 1
        self._cells: dict[int, str] = {}
        self._cell_attributes: dict[str, str] = {}

    def start_row(self, attributes: dict[str, str]) -> None:
        self._row_repeats = _count(attributes.get("table:number-rows-repeated"))

    def start_cell(self, attributes: dict[str, str]) -> None:
        self._cell_attributes = attributes
        if "table:formula" in attributes:
            self.sheet.asides += targets_in_code(attributes["table:formula"])

    def end_cell(self) -> None:
        attributes, start = self._cell_attributes, self._column
        self._column += _count(attributes.get("table:number-columns-repeated"))
        # Programs that write a sheet without showing it may give only the value.
        text = self.prose.take_text() or next(filter(None, map(attributes.get, _VALUES)), "")
        if text:
            self._cells[start] = text = cell_text(text)
            if self._column > start + 1:
                self._cells |= dict.fromkeys(range(start, min(self._column, _MAX_COLUMNS)), text)
            day = attributes.get("office:date-value", "")[:10]
            if day[:4] not in text:  # As in Excel, a date without its year in full is also given whole.
                self.sheet.asides.append(day)

    def end_row(self) -> None:
        self.sheet.add_row(self._row, self._cells, self._row_repeats)
        self._row, self._column, self._cells = self._row + self._row_repeats, 0, {}


def _count(stated: str | None) -> int:
    return max(1, int(stated[:9])) if stated and stated.isdecimal() else 1
