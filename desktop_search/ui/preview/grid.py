"""Cuts some rows of a spreadsheet's stored text into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from desktop_search.records.results import PreviewSection
from desktop_search.ui.preview.excerpt import Mark
from desktop_search.ui.spreadsheet import as_text
from desktop_search.ui.wording import legible_text

# Two characters that `legible_text` never lets through carry the matches past the parser.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_BRACKET = re.compile(f"([{_OPEN}{_CLOSE}])")
_NUMBER = re.compile(r"[-+(]?[$€£¥]?\s?\d[\d.,\s]*[%$€£)]?")
_SAMPLED_ROWS = 20
_MEASURED_COLUMNS = 200
_END_OF_CELLS = [" "]
"""In a workbook's text, comments and the like follow this row."""


@dataclass
class Grid:
    """The rows of one sheet that are laid out at one time."""

    sheet: int = 1
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """For each row, its line in the stored text."""
    numbers: list[int | None] = field(default_factory=list)
    """For each row, what the user calls it. None for text that is in no cell."""
    marks: dict[tuple[int, int], list[Mark]] = field(default_factory=dict)
    """The marks of each cell, by row and column. Their offsets are in code points."""
    names: list[str] = field(default_factory=list)
    """The columns' names, if the first row gives them."""
    column_count: int = 0
    widest_cells: list[str] = field(default_factory=list)
    is_first: bool = True
    is_last: bool = True

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def copy(self, rows: range, columns: range) -> str:
        """The text of some cells, for the clipboard."""
        writer = csv.writer(text := io.StringIO(), "excel-tab", lineterminator="\n")
        for row in rows:
            cells = (self.cell(row, column) for column in columns)
            writer.writerow(cell if is_number(cell) or len(cell) < 2 else as_text(cell) for cell in cells)
        return text.getvalue().removesuffix("\n")

    def cell_of(self, matches: range) -> tuple[int, int] | None:
        return next((at for at, marks in self.marks.items() if any(m.match in matches for m in marks)), None)


def grid_of(part: PreviewSection, opening: PreviewSection, is_workbook: bool, is_last: bool) -> Grid:
    """`opening` is the start of the same sheet. A workbook's sheet has its name on its first line."""
    delimiter = None if is_workbook else _delimiter(opening.text)
    grid = Grid(part.page, is_first=part.line == opening.line, is_last=is_last)
    rows = list(_rows(_bracketed(part), delimiter))
    match, is_open, is_past_cells = part.first_match - 1, False, False
    for index, (offset, cells) in enumerate(rows):
        number = part.line + offset - opening.line + (not is_workbook)
        is_past_cells |= is_workbook and cells == _END_OF_CELLS
        marks = {}
        if is_open or _OPEN in "".join(cells):
            for column, cell in enumerate(cells):
                cells[column], marks[column], match, is_open = _unbracketed(cell, match, is_open)
        is_cut = (index == 0 and not grid.is_first) or (index == len(rows) - 1 and not is_last)
        if is_cut or not (number or marks):
            continue
        grid.marks |= {(len(grid.rows), column): found for column, found in marks.items() if found}
        grid.rows.append(cells)
        grid.lines.append(part.line + offset)
        grid.numbers.append(None if is_past_cells else number or None)

    first_rows = islice(_rows(legible_text(opening.text), delimiter), is_workbook, None)
    names = next(first_rows, (0, list[str]()))[1]
    grid.names = names if len(names) > 1 and not any(map(is_number, names)) else []
    grid.column_count = max(map(len, grid.rows), default=0)
    measured = [row for row, number in zip(grid.rows, grid.numbers, strict=True) if number and len(row) > 1]
    columns = islice(zip_longest(grid.names, *(measured or grid.rows), fillvalue=""), _MEASURED_COLUMNS)
    grid.widest_cells = [max(cells, key=len) for cells in columns]
    return grid


def is_number(cell: str) -> bool:
    return len(cell) < 40 and _NUMBER.fullmatch(cell) is not None


def column_letters(column: int) -> str:
    """A for 0, and AA for 26."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _rows(text: str, delimiter: str | None) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of lines before it. A workbook's text has no delimiter but tabs, and no quotes."""
    if delimiter is None:
        yield from enumerate(line.split("\t") for line in text.split("\n"))
        return
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter), 0
    for cells in reader:
        yield line, cells
        line = reader.line_num


def _delimiter(text: str) -> str:
    """The one that cuts the most of the first rows into the same number of cells."""

    def evenness(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(cells) for _, cells in islice(_rows(text, delimiter), _SAMPLED_ROWS))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    best = max("\t;,|", key=evenness)  # in a tie the comma loses, since it may be a decimal point
    return best if any(evenness(best)) else ","


def _bracketed(part: PreviewSection) -> str:
    text, pieces, read_to = legible_text(part.text), list[str](), 0
    for start, end in part.highlights:
        pieces += (text[read_to:start], _OPEN, text[start:end], _CLOSE)
        read_to = end
    return "".join(pieces) + text[read_to:]


def _unbracketed(cell: str, match: int, is_open: bool) -> tuple[str, list[Mark], int, bool]:
    """A phrase can run on into the next cell, so the latest match and whether it is open go along."""
    text, marks = "", []
    for piece in _BRACKET.split(cell):
        if piece in (_OPEN, _CLOSE):
            is_open = piece == _OPEN
            match += is_open
        elif piece:
            if is_open:
                marks.append(Mark(len(text), len(text + piece), match))
            text += piece
    return text, marks, match, is_open
