"""Finds the documents whose stored text has a line that a pattern matches, and the words that it touches."""

import math
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice

import numpy as np

from desktop_search.loops.layout import POSITION_MASK
from desktop_search.loops.scan import Scanner
from desktop_search.query.patterns import LinePattern, Required
from desktop_search.query.tree import Pattern
from desktop_search.records.document import Unit
from desktop_search.search.letters import Letters
from desktop_search.search.matchers import NO_SPANS, Placed
from desktop_search.search.stored_text import Lines, StoredText
from desktop_search.store.terms import TermReader
from desktop_search.store.text import TextReader

_REMEMBERED = 16
_FEW = 64
"""Reading the text at so few places is quicker than narrowing them further."""
_FOR_A_SNIPPET = 8
_WIDEST = 63
"""The words that one highlight can cover."""


class Deadline:
    """When scans are to stop, and the documents that they therefore left unread."""

    def __init__(self) -> None:
        self.time = math.inf
        self.unread: list[np.ndarray] = []

    @contextmanager
    def after(self, seconds: float | None) -> Iterator[list[np.ndarray]]:
        self.time, self.unread = math.inf if seconds is None else time.monotonic() + seconds, []
        try:
            yield self.unread
        finally:
            self.time = math.inf


class Patterns:
    """For one snapshot, and one thread at a time."""

    def __init__(self, reader: TermReader, text: TextReader, scanner: Scanner) -> None:
        self._reader = reader
        self._text = StoredText(reader, text, scanner)
        self._letters = Letters(reader)
        self._scans: dict[str, Scan] = {}
        self.deadline = Deadline()

    def matcher(self, node: Pattern, marks_every_match: bool) -> Placed:
        """The latest scans are kept, since the counts, the preview and the next page all ask again."""
        scan = self._scans.pop(node.text, None) or Scan(self._reader, self._text, self._letters, node)
        self._scans[node.text] = scan
        if len(self._scans) > _REMEMBERED:
            del self._scans[next(iter(self._scans))]
        return _Matching(self._reader, scan, self.deadline, None if marks_every_match else _FOR_A_SNIPPET)


class Scan:
    """What is known so far of the documents that one pattern matches."""

    def __init__(self, reader: TermReader, text: StoredText, letters: Letters, node: Pattern) -> None:
        self._snapshot = reader.snapshot
        self._text = text
        self._letters = letters
        self._pattern = LinePattern(node.text if node.is_valid else "")
        self._documents = self._snapshot.documents & node.is_valid
        self._is_read = np.zeros_like(self._documents)
        self._is_match = np.zeros_like(self._documents)

    @cached_property
    def candidates(self) -> np.ndarray:
        return self._documents if self._places is None else self._holding(self._places)

    def match(self, within: np.ndarray, deadline: Deadline) -> np.ndarray:
        unread = np.flatnonzero(within & self.candidates & ~self._is_read)
        for count, document in enumerate(unread.tolist()):
            if count and time.monotonic() >= deadline.time:
                deadline.unread.append(unread[count:])
                break
            self._is_match[document] = any(self._pattern.is_in(lines.text) for lines in self._lines(document))
            self._is_read[document] = True
        matched: np.ndarray = within & self._is_match
        return matched

    def spans(self, document: int) -> Iterator[int]:
        for lines in self._lines(document):
            bounds = None
            for start, end in self._pattern.matches(lines.text):
                bounds = bounds or self._text.word_bounds(lines.blocks)
                first, last = _touched(lines, *bounds, start + lines.offset, end + lines.offset)
                for word in range(first, last, _WIDEST):
                    yield document << 40 | lines.position + word << 12 | min(last - word, _WIDEST)

    @cached_property
    def _places(self) -> np.ndarray | None:
        """Sorted spans, one of which starts in every matching line. None if any line could match."""
        places = self._narrowed(self._pattern.required, self._documents)
        return None if places is None else np.sort(places)

    @cached_property
    def _positions(self) -> memoryview:
        spans = NO_SPANS if self._places is None else self._places
        positions: np.ndarray = spans >> 12 & POSITION_MASK
        return positions.data

    def _lines(self, document: int) -> Iterator[Lines]:
        positions = None
        if self._places is not None:
            spans = self._places.data
            first, end = bisect_left(spans, document << 40), bisect_left(spans, document + 1 << 40)
            positions = self._positions[first:end]
        has_pages = self._snapshot.column("unit").item(document) != Unit.LINE
        return self._text.lines(document, positions, has_pages)

    def _narrowed(self, required: Required, within: np.ndarray) -> np.ndarray | None:
        if not all(required.branches):
            return None
        found = [self._rarest(branch, within) for branch in required.branches]
        narrowed = [places for places in found if places is not None]
        return np.concatenate(narrowed) if len(narrowed) == len(found) else None

    def _rarest(self, items: list[str | Required], within: np.ndarray) -> np.ndarray | None:
        """The places of the rarest item, in the documents that may have them all."""
        rarest = None
        for item in items:
            places = (
                self._letters.places(item, within) if isinstance(item, str) else self._narrowed(item, within)
            )
            if places is not None:
                within = self._holding(places)
                rarest = places if rarest is None else min(places, rarest[within[rarest >> 40]], key=len)
                if len(rarest) <= _FEW:
                    break
        return rarest

    def _holding(self, spans: np.ndarray) -> np.ndarray:
        mask = np.zeros(len(self._documents), bool)
        mask[spans >> 40] = True
        return mask


class _Matching(Placed):
    is_exact = False

    def __init__(self, reader: TermReader, scan: Scan, deadline: Deadline, most_marked: int | None) -> None:
        super().__init__(reader)
        self._scan = scan
        self._deadline = deadline
        self._most_marked = most_marked
        self._cells = NO_SPANS  # a pattern is not scored, and its tally would cost a scan of everything

    def bound(self) -> np.ndarray:
        return self._scan.candidates

    def match(self, within: np.ndarray) -> np.ndarray:
        return self._scan.match(within, self._deadline)

    def spans(self, rows: np.ndarray) -> np.ndarray:
        within = np.zeros(self.reader.snapshot.row_count, bool)
        within[rows] = True
        spans = [
            span
            for document in np.flatnonzero(self.match(within)).tolist()
            for span in islice(self._scan.spans(document), self._most_marked)
        ]
        return np.unique(np.array(spans, np.uint64))


def _touched(lines: Lines, starts: memoryview, ends: memoryview, start: int, end: int) -> tuple[int, int]:
    """The range of words in some bytes. If there is none, the next word of the line, or else the last."""
    first, last = bisect_right(ends, start), bisect_left(starts, end)
    if first < last or not len(starts):
        return first, last
    is_next_in_line = first < len(starts) and (
        lines.text.find(b"\n", start - lines.offset, starts[first] - lines.offset) < 0
    )
    return (first, first + 1) if is_next_in_line or not first else (first - 1, first)
