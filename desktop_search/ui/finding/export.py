"""Writes a query's hits to a CSV file that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from desktop_search.engine.engine import Engine
from desktop_search.records.document import Kind
from desktop_search.records.results import Hit
from desktop_search.ui.finding.rows import place_of
from desktop_search.ui.finding.session import Request
from desktop_search.ui.wording import legible

_COLUMNS = (
    "name",
    "path",
    "member",
    "title",
    "type",
    "size",
    "modified",
    "match",
    "score",
    "place",
    "snippet",
)
_PAGE = 500
"""Small enough that a keystroke never waits long for the engine."""
# Also after a semicolon: where that is the list separator, a spreadsheet starts a new cell there.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")


def export_hits(engine: Engine, request: Request, path: str) -> int:
    """Every full match or, if there is none, every near miss. Returns how many."""
    count = 0
    with open(path, "w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel guesses wrong
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(_COLUMNS)
        for hit in _every_hit(engine, request):
            writer.writerow(_inert(cell) if isinstance(cell, str) else cell for cell in _cells(hit))
            count += 1
    return count


def _every_hit(engine: Engine, request: Request) -> Iterator[Hit]:
    near_misses = not engine.search(request.text, 0, as_you_type=True, near_misses=False).total
    offset, has_more = 0, True
    while has_more:
        page = engine.search(
            request.text, _PAGE, as_you_type=True, offset=offset, order=request.order, near_misses=near_misses
        )
        yield from page.hits
        offset, has_more = offset + _PAGE, page.has_more


def _cells(hit: Hit) -> tuple[str | float, ...]:
    try:
        modified = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=int(hit.modified))).isoformat()
    except OverflowError:
        modified = ""
    snippet = " ".join(hit.snippet.text.split()) if hit.snippet else ""
    where = (hit.name, hit.path, hit.member or "", hit.title, hit.kind.name.lower())
    size: int | str = hit.size
    if hit.kind is Kind.FOLDER:
        size, modified = "", modified if hit.modified else ""
    return (*where, size, modified, hit.match.value, round(hit.score, 4), place_of(hit), snippet)


def _inert(text: str) -> str:
    return _FORMULA.sub(r"\1'", legible(text))
