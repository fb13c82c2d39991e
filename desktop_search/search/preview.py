"""A document's stored text with every match in it, a section at a time, so that its length never matters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from desktop_search.analysis.tokens import new_scanner
from desktop_search.loops.layout import TEXT_POSITIONS
from desktop_search.loops.packed import event_width, label_of, position_of
from desktop_search.ranking.stretch import REACH
from desktop_search.records.document import LineBox, Unit
from desktop_search.records.results import PreviewSection
from desktop_search.search.hits import page_names
from desktop_search.search.passages import Passages
from desktop_search.search.snippets import best_passages, character_ranges, shown_events, surprise
from desktop_search.search.words import Words
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.text import Block, TextReader

Box = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the page."""


class Preview:
    """One document and a query's matches in it.

    It keeps its generation open until it is dropped. One thread at a time.
    """

    def __init__(self, snapshot: Snapshot, document: int, shown: Sequence[Words]) -> None:
        self.unit = Unit(snapshot.column("unit")[document])
        self.page_names = page_names(snapshot, document)
        self.problem = next(
            filter(None, map(snapshot.problem, snapshot.parts.get(document, [document]))), None
        )
        self._snapshot, self._document = snapshot, document
        self._text = TextReader(snapshot)
        self._scanner = new_scanner()
        self._blocks = list(self._text.blocks(document))
        self._boxes = self._text.boxes(document)
        self._positions = [block.position for block in self._blocks]

        events, rarities = shown_events(shown, snapshot.rows_of(np.array([document], np.uint32)))
        events = events[position_of(events) < TEXT_POSITIONS]
        starts = position_of(events).astype(np.int64)
        ends = np.maximum.accumulate(starts + event_width(events).astype(np.int64))
        is_new = starts >= np.append(0, ends)[:-1]  # matches that overlap count as one
        self._starts, self._ends = starts[is_new], ends[np.roll(is_new, -1)]
        best = best_passages(events, rarities, 0).get(document)
        self.best_match = max(0, int(self._starts.searchsorted(best[0], "right")) - 1) if best else None
        """The match that the hit's snippet shows. Matches are numbered from 0, in order."""
        self._labels = label_of(events).astype(np.uint8)
        self._is_new, self._rarities = is_new, rarities

    @cached_property
    def passages(self) -> Passages:
        words = np.bitwise_or.reduceat(np.uint64(1) << self._labels, np.flatnonzero(self._is_new))
        weights = [surprise(odds, REACH) for odds in self._rarities]
        return Passages(self._starts, self._ends, words, weights, self.best_match or 0)

    @cached_property
    def headings(self) -> frozenset[str]:
        """Each with single spaces between its words."""
        rows = self._snapshot.parts.get(self._document, [self._document])
        return frozenset(heading for row in rows for heading in self._text.outline(row)[0])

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
        marks = {}
        part = self.page(page) if self._boxes else PreviewSection("", [], 0, 1, page)
        for line, box in self._scanned(part):
            for match, (start, end) in enumerate(part.highlights, part.first_match):
                if start in line:
                    marks[match] = [_share(box, line, start, min(end, line.stop))]
        return marks

    def scanned_letters(self, page: int) -> tuple[str, list[Box]]:
        """What OCR read on a page or picture, and about where each character is."""
        text, boxes = "", []
        part = self.page(page) if self._boxes else PreviewSection("", [], 0, 1, page)
        for line, box in self._scanned(part):
            text += part.text[line.start : line.stop] + "\n"
            boxes += [_share(box, line, at, at + 1) for at in range(line.start, line.stop + 1)]
        return text, boxes

    def sections_of_page(self, page: int) -> range:
        def pages_before(block: Block) -> int:
            return block.page

        first = max(0, bisect_left(self._blocks, page - 1, key=pages_before) - 1)
        return range(first, bisect_left(self._blocks, page, key=pages_before))

    def section_of_line(self, line: int) -> int:
        return max(0, bisect_left(self._blocks, line, key=lambda block: block.line) - 1)

    def page(self, page: int, sections: range | None = None) -> PreviewSection:
        """The text of a page, or as much of it as lies in some of its sections."""
        text, highlights, first_match, first_line = "", list[tuple[int, int]](), 0, None
        for section in map(self.section, self.sections_of_page(page) if sections is None else sections):
            pieces, wanted = section.text.split("\f"), page - section.page
            if wanted >= len(pieces):
                continue
            low = sum(len(piece) + 1 for piece in pieces[:wanted])
            high, shift = low + len(pieces[wanted]), len(text) - low
            first_line = first_line or section.line + section.text.count("\n", 0, low)
            for match, (start, end) in enumerate(section.highlights, section.first_match):
                if start < high and end > low:
                    first_match = first_match if highlights else match
                    is_continued = match < first_match + len(highlights)
                    begins = highlights.pop()[0] if is_continued else max(start, low) + shift
                    highlights.append((begins, min(end, high) + shift))
            text += pieces[wanted]
        return PreviewSection(text, highlights, first_match, first_line or 1, page)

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

    def _scanned(self, part: PreviewSection) -> Iterator[tuple[range, LineBox]]:
        """Where each line that OCR read lies in the text of a page, and on the page itself."""
        boxes, start = {box.line + 1: box for box in self._boxes}, 0
        for number, line in enumerate(part.text.split("\n"), part.line):
            if line and number in boxes:
                yield range(start, start + len(line)), boxes[number]
            start += len(line) + 1


def _share(box: LineBox, line: range, start: int, end: int) -> Box:
    step = (box.right - box.left) / len(line)
    return box.left + step * (start - line.start), box.top, step * (end - start), box.bottom - box.top
