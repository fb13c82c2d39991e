"""A document's stored text with every match in it, a section at a time, so that its length never matters."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from desktop_search.analysis.tokens import new_scanner
from desktop_search.loops.layout import POSITION_MASK, TEXT_POSITIONS
from desktop_search.records.document import Unit
from desktop_search.records.results import PreviewSection
from desktop_search.search.hits import page_names
from desktop_search.search.snippets import best_passages, character_ranges, shown_events
from desktop_search.search.words import Words
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.text import TextReader

Box = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the page."""


class Preview:
    """It keeps its generation open until it is dropped. One thread at a time."""

    def __init__(self, snapshot: Snapshot, document: int, shown: Sequence[Words]) -> None:
        self.unit = Unit(snapshot.column("unit")[document])
        self.page_names = page_names(snapshot, document)
        self.problem = next(
            filter(None, map(snapshot.problem, snapshot.parts.get(document, [document]))), None
        )
        self._text = TextReader(snapshot)
        self._scanner = new_scanner()
        self._blocks = list(self._text.blocks(document))
        self._boxes = self._text.boxes(document)
        self._positions = [block.position for block in self._blocks]

        events, rarities = shown_events(shown, snapshot.rows_of(np.array([document], np.uint32)))
        events = events[events >> np.uint64(12) & np.uint64(POSITION_MASK) < TEXT_POSITIONS]
        starts = (events >> np.uint64(12) & np.uint64(POSITION_MASK)).astype(np.int64)
        ends = np.maximum.accumulate(starts + (events & np.uint64(63)).astype(np.int64))
        is_new = starts >= np.append(0, ends)[:-1]  # matches that overlap count as one
        self._starts, self._ends = starts[is_new], ends[np.roll(is_new, -1)]
        best = best_passages(events, rarities, 0).get(document)
        self.best_match = max(0, int(self._starts.searchsorted(best[0], "right")) - 1) if best else None
        """The match that the hit's snippet shows. Matches are numbered from 0, in order."""

    @property
    def match_count(self) -> int:
        return len(self._starts)

    @property
    def section_count(self) -> int:
        """Each is about 16 KB. Zero for a document with no text."""
        return len(self._blocks)

    def scanned_marks(self, page: int) -> dict[int, list[Box]]:
        """For each match that OCR read on a page or picture, about where it is: its share of its line's
        box."""
        marks: dict[int, list[Box]] = {}
        boxes = {box.line + 1: box for box in self._boxes}
        for number, block in enumerate(self._blocks if boxes else ()):
            is_earlier = number + 1 < len(self._blocks) and self._blocks[number + 1].page + 1 < page
            if is_earlier or block.page >= page:
                continue
            text, highlights, first_match, line, first_page = self.section(number)
            for match, (start, end) in enumerate(highlights, first_match):
                if first_page + text.count("\f", 0, start) == page and (
                    box := boxes.get(line + text.count("\n", 0, start))
                ):
                    left = max(text.rfind("\n", 0, start), text.rfind("\f", 0, start)) + 1
                    length = len(text[left:].partition("\n")[0])
                    step = (box.right - box.left) / length
                    width = step * (min(end, left + length) - start)
                    marks[match] = [(box.left + step * (start - left), box.top, width, box.bottom - box.top)]
        return marks

    def section_of(self, match: int) -> int:
        return bisect_right(self._positions, int(self._starts[match])) - 1

    def section(self, number: int) -> PreviewSection:
        block = self._blocks[number]
        data, base = self._text.read(block), block.position
        words = self._scanner.scan(data)[1]
        bounds = self._scanner.word_bounds(0, words)
        first, last = self._ends.searchsorted(base, "right"), self._starts.searchsorted(base + words)
        lows, highs = (
            np.maximum(self._starts[first:last] - base, 0),
            np.minimum(self._ends[first:last] - base, words),
        )
        ranges = [
            (bounds[2 * low], bounds[2 * high - 1])
            for low, high in zip(lows.tolist(), highs.tolist(), strict=True)
            if low < high
        ]
        return PreviewSection(*character_ranges(data, ranges), int(first), block.line + 1, block.page + 1)
