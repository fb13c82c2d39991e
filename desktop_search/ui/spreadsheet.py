"""Writes CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import TextIO

from desktop_search.ui.wording import legible

ENCODING = "utf-8-sig"
"""Without the mark, Excel guesses wrong."""
Cells = Sequence[str | float]
# Also after a semicolon: where that is the list separator, a spreadsheet starts a new cell there.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")


def write_table(file: TextIO, columns: Sequence[str], rows: Iterable[Cells]) -> int:
    """Returns how many rows there were."""
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    count = 0
    for cells in rows:
        writer.writerow(as_text(legible(cell)) if isinstance(cell, str) else cell for cell in cells)
        count += 1
    return count


def as_text(cell: str) -> str:
    """What a spreadsheet would take for a formula gets a quote in front."""
    return _FORMULA.sub(r"\1'", cell)


def time_cell(seconds: float) -> str:
    try:
        return (datetime.fromtimestamp(0, UTC) + timedelta(seconds=int(seconds))).isoformat()
    except OverflowError:
        return ""
