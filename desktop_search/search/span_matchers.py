"""Matchers that also tell where they match, as sorted arrays of spans."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from desktop_search.errors import QueryError
from desktop_search.loops import packed
from desktop_search.loops.layout import MAX_LABEL, Field, Grade
from desktop_search.loops.lookup import keep_lists
from desktop_search.loops.packed import document_of, labelled
from desktop_search.loops.positions import follow, near
from desktop_search.loops.score import count_cells, holding_any
from desktop_search.search.matchers import FEW_DOCUMENTS, Matcher
from desktop_search.store.terms import TermReader

NO_SPANS = np.empty(0, np.uint64)
_TEXT_FLAGS = packed.flag_bits(Grade.TYPED, Field.TEXT)
_DOCUMENTS_AT_ONCE = 1 << 15
_MOST_KEPT_SPANS = 1 << 18


class WordCensus(NamedTuple):
    """How common a word is. Folders do not count, so that they never change a file's score."""

    documents: int
    occurrences: int
    folders: list[int]
    """Those that have it in their name."""


class SpanMatcher(Matcher):
    """A matcher of something that stands at places in a document."""

    is_wide = False
    """Whether it is a prefix of one letter, which says little of a file and is costly to place."""

    def __init__(self, reader: TermReader) -> None:
        self.reader = reader
        self._cells: np.ndarray | None = None

    def spans(self, rows: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def events(self, rows: np.ndarray, label: int) -> np.ndarray:
        """The spans with a label in them, in any order."""
        return labelled(self.spans(rows), label)

    def snippet_events(self, rows: np.ndarray, label: int) -> np.ndarray:
        """The events, or just enough of them for a snippet where finding them all is costly."""
        return self.events(rows, label)

    def narrowed(self, fields: int) -> "SpanMatcher":
        """The same, but perhaps quicker, for a caller that ignores the spans in other fields."""
        return self

    def by_grade(self) -> tuple["SpanMatcher", "SpanMatcher | None"]:
        """The word as it was typed, and its other forms."""
        return self, None

    @cached_property
    def census(self) -> WordCensus:
        occurrences, folders = count_cells(self.cells.data, self.reader.snapshot.folders.data.cast("B"))
        return WordCensus(len(self.cells) - len(folders), occurrences, folders)

    def match(self, within: np.ndarray) -> np.ndarray:
        if self.is_exact:
            return super().match(within)
        if self._cells is not None:
            known: np.ndarray = within & holding_any([self._cells], len(within))
            return known
        return holding_any(self._spans_within(within), len(within))

    @property
    def cells(self) -> np.ndarray:
        """Its tally, as if it were a word."""
        if self._cells is None:
            tallies = [NO_SPANS]
            for spans in self._spans_within(self.reader.snapshot.findable):
                if len(documents := document_of(spans)):
                    ends = np.append(np.flatnonzero(documents[1:] != documents[:-1]), len(documents) - 1)
                    counts = (ends - np.append(-1, ends[:-1])).astype(np.uint64)
                    tallies.append(packed.cells(documents[ends], _TEXT_FLAGS, counts))
            self._cells = np.concatenate(tallies)
        return self._cells

    def _spans_within(self, within: np.ndarray) -> Iterator[np.ndarray]:
        is_few = np.count_nonzero(within) <= FEW_DOCUMENTS
        candidates = np.flatnonzero(within if is_few else within & self.bound()).astype(np.uint32)
        for first in range(0, len(candidates), _DOCUMENTS_AT_ONCE):
            yield self.spans(self.reader.snapshot.rows_of(candidates[first : first + _DOCUMENTS_AT_ONCE]))


class Term(SpanMatcher):
    """One query word: all the terms that answer it."""

    def __init__(self, reader: TermReader, selection: np.ndarray, is_wide: bool = False) -> None:
        super().__init__(reader)
        self.is_wide = is_wide
        self._latest = (b"", NO_SPANS)
        self._bound: np.ndarray | None = None
        self.selection = selection

    @property
    def cells(self) -> np.ndarray:
        if self._cells is None:
            self._cells = self.reader.tally(self.selection)
        return self._cells

    def bound(self) -> np.ndarray:
        if self._bound is not None:
            return self._bound
        mask = holding_any([self.cells], self.reader.snapshot.row_count)
        if mask.nbytes <= self.cells.nbytes:  # a pasted page has too many rare words to keep a mask for each
            self._bound = mask
        return mask

    def spans(self, rows: np.ndarray) -> np.ndarray:
        if (
            len(rows) <= FEW_DOCUMENTS and self._latest[0] == rows.tobytes()
        ):  # a part that many compounds share
            return self._latest[1]
        spans = self.reader.spans(self.selection, rows)
        spans.sort(kind="stable" if len(self.selection) <= 48 else None)  # a stable sort merges sorted runs
        if len(rows) <= FEW_DOCUMENTS:
            self._latest = (rows.tobytes(), spans)
        return spans

    def events(self, rows: np.ndarray, label: int) -> np.ndarray:
        return self.reader.spans(self.selection, rows, label)

    def narrowed(self, fields: int) -> "Term":
        return self._keeping(fields)

    def without_long_completions(self) -> "Term":
        """Less the completions that join three parts or more."""
        return self._keeping(widest_completion=2)

    def by_grade(self) -> tuple[SpanMatcher, SpanMatcher | None]:
        typed = self._keeping(typed=1)
        return (
            (self, None) if len(typed.selection) == len(self.selection) else (typed, self._keeping(typed=0))
        )

    def _keeping(self, fields: int = -1, typed: int = -1, widest_completion: int = 15) -> "Term":
        return Term(
            self.reader, keep_lists(self.selection.data, fields, typed, widest_completion), self.is_wide
        )


class Edge(NamedTuple):
    """A word that leads from one node of a lattice to a later one."""

    start: int
    end: int
    word: SpanMatcher


class Lattice(SpanMatcher):
    """Words in a row, with several ways to cut them up: any path of edges from 0 to `length` matches.

    A phrase is the simplest one. So e-mail finds both e mail and email, and 555-0104 finds 55 501 04.
    """

    is_exact = False

    def __init__(self, reader: TermReader, edges: Sequence[Edge], length: int) -> None:
        super().__init__(reader)
        self._length = length
        self._edges = _on_a_path(sorted(edges, key=lambda edge: edge.start), length)
        self._bound: np.ndarray | None = None
        self._known = (np.empty(0, np.uint32), NO_SPANS)
        """The most rows that have been asked about at once, and their spans."""

    @property
    def is_possible(self) -> bool:
        return bool(self._edges)

    def bound(self) -> np.ndarray:
        if self._bound is None:
            reached: dict[int, np.ndarray] = {}
            alive = []
            for edge in self._edges:
                if edge.start == 0 or edge.start in reached:
                    mask = edge.word.bound() & reached[edge.start] if edge.start else edge.word.bound()
                    if mask.any():
                        reached[edge.end] = mask | reached[edge.end] if edge.end in reached else mask
                        alive.append(edge)
            self._edges = _on_a_path(alive, self._length)
            self._bound = (
                reached[self._length] if self._edges else np.zeros(self.reader.snapshot.row_count, bool)
            )
        return self._bound

    def spans(self, rows: np.ndarray) -> np.ndarray:
        """Matching, counting, ranking and snippets ask about much the same rows, so it keeps an answer."""
        known_rows, known = self._known
        if 0 < len(rows) <= len(known_rows) and is_among(rows, known_rows).all():
            is_all = len(rows) == len(known_rows)
            return known if is_all else known[is_among(document_of(known).astype(np.uint32), rows)]
        spans = self._follow_edges(rows)
        if len(rows) > len(known_rows) and len(spans) <= _MOST_KEPT_SPANS:
            self._known = (rows, spans)
        return spans

    def _follow_edges(self, rows: np.ndarray) -> np.ndarray:
        words = [edge.word for edge in self._edges]
        if len(words) > 2 * len(set(words)) and all(
            left.end == right.start for left, right in pairwise(self._edges)
        ):
            return _in_a_row(words, rows)
        arrived: dict[int, list[np.ndarray]] = {}
        node, before, remaining = 0, NO_SPANS, rows
        for edge in self._edges:
            if edge.start != node:
                node, before = edge.start, _union(arrived.pop(edge.start, []))
                # Later words matter only where a match has begun. Among few rows, finding those costs more.
                if node != self._edges[0].end and len(before) and len(rows) > FEW_DOCUMENTS:
                    remaining = self.reader.snapshot.rows_of(documents_of(before))
                else:
                    remaining = rows
            if node == 0:
                arrived.setdefault(edge.end, []).append(edge.word.spans(rows))
            elif len(before):
                arrived.setdefault(edge.end, []).append(follow(before.data, edge.word.spans(remaining).data))
        return _union(arrived.get(self._length, []))


class Alternatives(SpanMatcher):
    """Ways to write one word. Each is tallied for its score anyway, so matching reads no positions."""

    def __init__(self, reader: TermReader, ways: Sequence[SpanMatcher]) -> None:
        super().__init__(reader)
        self._ways = ways

    @property
    def cells(self) -> np.ndarray:
        """For each document, the cell of the first way that it has."""
        if self._cells is None:
            cells = np.concatenate([way.cells for way in self._ways])
            self._cells = cells[np.unique(document_of(cells), return_index=True)[1]]
        return self._cells

    def bound(self) -> np.ndarray:
        return holding_any([way.cells for way in self._ways], self.reader.snapshot.row_count)

    def spans(self, rows: np.ndarray) -> np.ndarray:
        return _union([way.spans(rows) for way in self._ways])


class CheckedSpans(SpanMatcher):
    """The spans of another matcher that pass a test."""

    is_exact = False

    def __init__(self, inner: SpanMatcher, keep: Callable[[np.ndarray], np.ndarray]) -> None:
        super().__init__(inner.reader)
        self._inner = inner
        self._keep = keep
        self._latest = (b"", NO_SPANS)

    def bound(self) -> np.ndarray:
        return self._inner.bound()

    def spans(self, rows: np.ndarray) -> np.ndarray:
        spans = self._inner.spans(rows)
        if self._latest[0] != spans.tobytes():  # matching and scoring ask about the same spans
            self._latest = (spans.tobytes(), self._keep(spans))
        return self._latest[1]


class Near(SpanMatcher):
    """Words in any order, with at most `slack` others among them."""

    is_exact = False

    def __init__(self, reader: TermReader, words: Sequence[SpanMatcher], slack: int) -> None:
        if len(words) > MAX_LABEL:
            raise QueryError(f"A phrase with ~ can have {MAX_LABEL} words, and this one has {len(words)}.")
        super().__init__(reader)
        self._words = Counter(words)
        self._slack = slack

    def bound(self) -> np.ndarray:
        mask: np.ndarray = np.logical_and.reduce([word.bound() for word in self._words])
        return mask

    def spans(self, rows: np.ndarray) -> np.ndarray:
        events = sorted_events([word.events(rows, label) for label, word in enumerate(self._words)])
        wanted = np.array(list(self._words.values()), np.uint32)
        return distinct(np.sort(packed.unlabelled(events[near(events.data, wanted.data, self._slack)])))


def documents_of(sorted_spans: np.ndarray) -> np.ndarray:
    return distinct(document_of(sorted_spans).astype(np.uint32))


def sorted_events(runs: list[np.ndarray]) -> np.ndarray:
    events = np.concatenate([NO_SPANS, *runs])
    events.sort()
    return events


def _in_a_row(words: list[SpanMatcher], rows: np.ndarray) -> np.ndarray:
    """For a phrase that repeats itself. It is joined by halves, and equal halves are worked out only once."""
    spans = {word: word.spans(rows) for word in set(words)}
    level = [spans[word] for word in words]
    while len(level) > 1:
        pairs = list(zip(level[::2], level[1::2], strict=False))
        unlike = {(id(left), id(right)): (left, right) for left, right in pairs}
        joined = {key: follow(left.data, right.data) for key, (left, right) in unlike.items()}
        level = [joined[id(left), id(right)] for left, right in pairs] + level[2 * len(pairs) :]
    return level[0]


def _union(spans: list[np.ndarray]) -> np.ndarray:
    spans = [part for part in spans if len(part)]
    if len(spans) < 2:
        return spans[0] if spans else NO_SPANS
    merged = np.concatenate(spans)
    merged.sort(kind="stable")
    return distinct(merged)


def is_among(values: np.ndarray, ascending: np.ndarray) -> np.ndarray:
    """`ascending` is not empty."""
    mask: np.ndarray = ascending.take(ascending.searchsorted(values), mode="clip") == values
    return mask


def distinct(ascending: np.ndarray) -> np.ndarray:
    """Many times as fast as `np.unique`, which hashes, and is slow to import."""
    is_new = np.ones(len(ascending), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=is_new[1:])
    kept: np.ndarray = ascending[is_new]
    return kept


def _on_a_path(edges: list[Edge], length: int) -> list[Edge]:
    """Of edges in order of their start, those that some whole path uses."""
    reached, forward = {0}, []
    for edge in edges:
        if edge.start in reached and not (isinstance(edge.word, Term) and not len(edge.word.selection)):
            reached.add(edge.end)
            forward.append(edge)
    leading, kept = {length}, []
    for edge in reversed(forward):
        if edge.end in leading:
            leading.add(edge.start)
            kept.append(edge)
    return kept[::-1]
