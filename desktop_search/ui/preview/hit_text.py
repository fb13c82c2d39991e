"""Cuts a hit's stored text into what the views show. It reads the index, so never on the GUI thread."""

import csv
import re
import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from desktop_search.drawing.pictures import Box
from desktop_search.records.document import Unit
from desktop_search.records.results import Hit, PreviewSection, Snippet
from desktop_search.ui.preview.excerpt import Excerpt, Typesetter
from desktop_search.ui.preview.grid import Grid, grid_of
from desktop_search.ui.wording import place_text

if TYPE_CHECKING:
    from desktop_search.search.preview import Preview

_LEAD, _QUOTED = 80, 400
"""In characters: what is quoted before a passage, and from its start."""
_GRID_ROWS, _GRID_SECTIONS = 200, 12
"""How far a grid reaches each way from its middle."""


class Spot(NamedTuple):
    """A passage's place in its file, and its snippet."""

    passage: int
    matches: range
    section: int
    page: int
    line: int
    place: str
    snippet: Snippet


class HitText:
    """One hit's text, for one query. Any thread may call it."""

    def __init__(self, hit: Hit, preview: "Preview") -> None:
        self._preview = preview
        self._lock = threading.Lock()
        self._typesetter = Typesetter(hit.kind, preview.unit, preview.headings, hit.date)
        self.unit = preview.unit
        self.problem = preview.problem
        self.page_names = preview.page_names
        self.passage_count = len(preview.passages)
        self.best_passage = preview.passages.best if self.passage_count else None
        self.has_text = preview.section_count > 0

    def order(self, is_best_first: bool, current: int) -> tuple[Sequence[int], int]:
        """Every passage, and where the current one stands among them."""
        if not is_best_first or not self.passage_count:
            return range(self.passage_count), current
        order = self._preview.passages.best_first
        return cast(Sequence[int], order.data), int((order == current).argmax())

    def spots(self, passages: Iterable[int]) -> list[Spot]:
        sections: dict[int, PreviewSection] = {}
        spots = []
        for passage in passages:
            matches = self._preview.passages.matches(passage)
            with self._lock:
                if (number := self._preview.section_of(matches.start)) not in sections:
                    sections[number] = self._preview.section(number)
            spots.append(self._spot(passage, matches, number, sections[number]))
        return spots

    def excerpt(self, middle: int) -> Excerpt:
        count = self._preview.section_count
        wanted = range(max(0, middle - 1), min(count, middle + 2))
        with self._lock:
            sections = {number: self._preview.section(number) for number in wanted}
        return self._typesetter.excerpt(sections, count)

    def grid(self, sheet: int, line: int = 0) -> Grid | None:
        """The rows around a line of the stored text, or the sheet's first. None if they are too long."""
        preview = self._preview
        with self._lock:
            whole = preview.sections_of_page(sheet)
            opening = preview.page(sheet, whole[:2])
            line = max(line, opening.line)
            low, middle, high = (
                preview.section_of_line(line + rows) for rows in (-_GRID_ROWS, 0, _GRID_ROWS)
            )
            low = max(whole.start, low, middle - _GRID_SECTIONS)
            end = min(whole.stop, high + 1, middle + _GRID_SECTIONS)
            part = preview.page(sheet, range(low, end))
        try:
            grid = grid_of(part, opening, self.unit is Unit.SHEET, is_last=end >= whole.stop)
        except csv.Error:  # a cell is longer than the parser allows
            return None
        return grid if grid.rows or (grid.is_first and grid.is_last) else None

    def first_grid(self) -> Grid | None:
        """The grid of the first sheet with cells. It is None if there is only text, such as comments."""
        has_notes = False
        for sheet in range(1, max(1, len(self.page_names)) + 1):
            if not (grid := self.grid(sheet)) or any(grid.numbers):
                return grid
            has_notes |= bool(grid.rows)
        return None if has_notes else Grid()

    def page(self, page: int) -> PreviewSection:
        with self._lock:
            return self._preview.page(page)

    def scanned(self, page: int) -> tuple[dict[int, list[Box]], str, list[Box]]:
        """What OCR read on a page: the marks by match, the text, and its letters' boxes."""
        with self._lock:
            return self._preview.scanned_marks(page), *self._preview.scanned_letters(page)

    def _spot(self, passage: int, matches: range, number: int, section: PreviewSection) -> Spot:
        text, index = section.text, matches.start - section.first_match
        highlights = section.highlights[index : index + len(matches)]
        at = highlights[0][0] if highlights else 0
        page, line = section.page + text.count("\f", 0, at), section.line + text.count("\n", 0, at)
        name = self.page_names[page - 1] if page <= len(self.page_names) else ""
        place = place_text(self.unit, line if self.unit is Unit.LINE else name or page)

        # A PDF's lines end anywhere, but those of other files are sentences, rows or statements.
        ending = re.compile(r"\f|[.!?]\s" if self.unit is Unit.PAGE else r"[\n\f]")
        start = max((found.end() for found in ending.finditer(text, max(0, at - _LEAD), at)), default=None)
        start = max(0, at - _LEAD) if start is None else start
        last = min(highlights[-1][1] if highlights else at, at + _QUOTED)
        stop = ending.search(text, last, at + _QUOTED)
        end = stop.end() if stop else at + _QUOTED
        shown = [(low - start, min(high, end) - start) for low, high in highlights if low < end]
        return Spot(passage, matches, number, page, line, place, Snippet(text[start:end], shown))
