"""Finds the documents whose stored text has a line that a pattern matches, and the words that it touches."""

import math
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from itertools import islice, repeat

import numpy as np

from desktop_search.analysis.tokens import word_bounds
from desktop_search.loops.layout import MAX_EVENT_WORDS
from desktop_search.loops.packed import document_of, labelled, span
from desktop_search.loops.scan import Scanner
from desktop_search.query.patterns import LinePattern, Requirement
from desktop_search.query.tree import Pattern
from desktop_search.search.letters import Letters
from desktop_search.search.lines import LineReader, Lines
from desktop_search.search.span_matchers import NO_SPANS, SpanMatcher
from desktop_search.store.terms import TermReader
from desktop_search.store.text import TextReader

_REMEMBERED = 16
_FEW = 64
"""Reading the text at so few places is quicker than narrowing them further."""
_MOST_THREADS = 2
"""More would only wait for the interpreter's lock."""
_DOCUMENTS_FOR_A_THREAD = 32
_BATCH_BYTES = 1 << 19
"""A larger batch would fall out of the processor's cache."""
_FOR_A_SNIPPET = 8


class Deadline:
    """When sweeps are to stop, and the documents that they therefore left unread."""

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


class PatternFinder:
    """The source of matchers for `re:`. For one snapshot, and one thread at a time."""

    def __init__(self, reader: TermReader, text: TextReader, scanner: Scanner) -> None:
        self._reader = reader
        self._lines = LineReader(reader, text)
        self._scanner = scanner
        self._letters = Letters(reader)
        self._sweeps: dict[str, Sweep] = {}
        self.deadline = Deadline()

    def matcher(self, node: Pattern) -> SpanMatcher:
        """The latest sweeps are kept, since a query that is being typed asks for them again."""
        sweep = self._sweeps.pop(node.text, None) or Sweep(self._reader, self._lines, self._letters, node)
        self._sweeps[node.text] = sweep
        if len(self._sweeps) > _REMEMBERED:
            del self._sweeps[next(iter(self._sweeps))]
        return _PatternMatcher(self._reader, sweep, self.deadline, self._scanner)


class Sweep:
    """One pattern's pass over the stored text, and what it has found so far."""

    def __init__(self, reader: TermReader, lines: LineReader, letters: Letters, node: Pattern) -> None:
        self._lines = lines
        self._letters = letters
        self.pattern = LinePattern(node.text if node.is_valid else "")
        self._documents = reader.snapshot.documents & node.is_valid
        self._is_read = np.zeros_like(self._documents)
        self._is_match = np.zeros_like(self._documents)
        self._first_positions = np.zeros(len(self._documents), np.uint32)
        """For each match, where the first block with a matching line starts."""

    @cached_property
    def candidates(self) -> np.ndarray:
        return self._documents if self._places is None else self._holding(self._places)

    def match(self, within: np.ndarray, deadline: Deadline) -> np.ndarray:
        unread = np.flatnonzero(within & self.candidates & ~self._is_read)
        if (threads := min(_MOST_THREADS, len(unread) // _DOCUMENTS_FOR_A_THREAD)) > 1:
            # Unpacking and RE2 both let go of the interpreter's lock, and are most of the work.
            with ThreadPoolExecutor(threads, "pattern") as executor:
                shares = (unread[first::threads] for first in range(threads))
                list(executor.map(self._read, shares, repeat(deadline.time)))
        elif len(unread):
            self._read(unread, deadline.time)
        if len(left := unread[~self._is_read[unread]]):
            deadline.unread.append(left)
        matched: np.ndarray = within & self._is_match
        return matched

    def lines(self, documents: np.ndarray, is_settled: memoryview) -> Iterator[Lines]:
        """Of some matching documents, the lines that may match, from about the first that does."""
        return self._lines.lines(documents, self._places, is_settled, self._first_positions)

    def _read(self, documents: np.ndarray, end_time: float) -> None:
        """Reads at least one of them whole, however late it is."""
        for batch in _batches(self._lines.lines(documents, self._places, self._is_match.data)):
            self._search(batch)
            if time.monotonic() >= end_time and (whole := documents.searchsorted(batch[-1].document)):
                documents = documents[:whole]
                break
        self._is_read[documents] = True

    def _search(self, batch: list[Lines]) -> None:
        for index in self.pattern.matching([each.text for each in batch], [each.document for each in batch]):
            if not self._is_match[(lines := batch[index]).document]:
                self._first_positions[lines.document] = lines.position
                self._is_match[lines.document] = True

    @cached_property
    def _places(self) -> np.ndarray | None:
        """Sorted spans, one of which starts in every matching line. None if any line could match."""
        places = self._narrowed(self.pattern.required, self._documents)
        return None if places is None else np.sort(places)

    def _narrowed(self, required: Requirement, within: np.ndarray) -> np.ndarray | None:
        if not all(required.branches):
            return None
        found = [self._rarest(branch, within) for branch in required.branches]
        narrowed = [places for places in found if places is not None]
        return np.concatenate(narrowed) if len(narrowed) == len(found) else None

    def _rarest(self, items: list[str | Requirement], within: np.ndarray) -> np.ndarray | None:
        """The places of the rarest item, in the documents that may have them all."""
        rarest = None
        for item in items:
            places = (
                self._letters.places(item, within) if isinstance(item, str) else self._narrowed(item, within)
            )
            if places is not None:
                within = self._holding(places)
                rarest = (
                    places if rarest is None else min(places, rarest[within[document_of(rarest)]], key=len)
                )
                if len(rarest) <= _FEW:
                    break
        return rarest

    def _holding(self, spans: np.ndarray) -> np.ndarray:
        mask = np.zeros(len(self._documents), bool)
        mask[document_of(spans)] = True
        return mask


class _PatternMatcher(SpanMatcher):
    """A sweep as a matcher. Its spans are the words that the pattern touches."""

    is_exact = False

    def __init__(self, reader: TermReader, sweep: Sweep, deadline: Deadline, scanner: Scanner) -> None:
        super().__init__(reader)
        self._sweep = sweep
        self._deadline = deadline
        self._scanner = scanner
        self._cells = NO_SPANS  # a pattern is not scored, and its tally would cost a sweep of everything

    def bound(self) -> np.ndarray:
        return self._sweep.candidates

    def match(self, within: np.ndarray) -> np.ndarray:
        return self._sweep.match(within, self._deadline)

    def spans(self, rows: np.ndarray) -> np.ndarray:
        return self._spans(rows, None)

    def snippet_events(self, rows: np.ndarray, label: int) -> np.ndarray:
        return labelled(self._spans(rows, _FOR_A_SNIPPET), label)

    def _spans(self, rows: np.ndarray, most: int | None) -> np.ndarray:
        """With `most`, that many at most, from the first block of each document that has any."""
        within, is_settled = np.zeros((2, self.reader.snapshot.row_count), bool)
        within[rows] = True
        spans: list[int] = []
        for lines in self._sweep.lines(np.flatnonzero(self.match(within)), is_settled.data):
            spans += (found := list(islice(self._spans_in(lines), most)))
            is_settled[lines.document] = bool(most and found)
        return np.array(sorted(set(spans)), np.uint64)

    def _spans_in(self, lines: Lines) -> Iterator[int]:
        bounds = None
        for start, end in self._sweep.pattern.matches(lines.text):
            bounds = bounds or [array.data for array in word_bounds(self._scanner, lines.blocks)]
            first, last = _touched(lines, bounds[0], bounds[1], start + lines.offset, end + lines.offset)
            for word in range(first, last, MAX_EVENT_WORDS):
                yield span(lines.document, lines.position + word, min(last - word, MAX_EVENT_WORDS))


def _batches(source: Iterator[Lines]) -> Iterator[list[Lines]]:
    batch, size = [], 0
    for lines in source:
        batch.append(lines)
        if (size := size + len(lines.text)) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _touched(lines: Lines, starts: memoryview, ends: memoryview, start: int, end: int) -> tuple[int, int]:
    """The range of words in some bytes. If there is none, the next word of the line, or else the last."""
    first, last = bisect_right(ends, start), bisect_left(starts, end)
    if first < last or not len(starts):
        return first, last
    is_next_in_line = first < len(starts) and (
        lines.text.find(b"\n", start - lines.offset, starts[first] - lines.offset) < 0
    )
    return (first, first + 1) if is_next_in_line or not first else (first - 1, first)
