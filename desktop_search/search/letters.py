"""Finds where in the text a run of letters may stand, even inside a word or across its parts."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

import numpy as np

from desktop_search.analysis.folding import key_prefix
from desktop_search.loops.layout import MAX_TERM_BYTES, TAG_BASE, UNJOINED, Field
from desktop_search.loops.packed import document_of
from desktop_search.search.span_matchers import NO_SPANS, Edge, Lattice, Term
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import Keys
from desktop_search.store.terms import Rule, TermReader

_WORDS_OF_TEXT = 1 << Field.TEXT | UNJOINED
_LONGEST_RUN = 24
"""The ways to cut a run grow with its square, and more letters would hardly narrow further."""
_SHORTEST_CUT_TERM = MAX_TERM_BYTES // 4
"""A word that was too long to index whole can fold to a quarter of its bytes."""


class Letters:
    """The finder of such runs. For one snapshot, and one thread at a time."""

    def __init__(self, reader: TermReader) -> None:
        self._reader = reader

    def places(self, spaced_run: str, within: np.ndarray) -> np.ndarray:
        """The run is three or more small ASCII letters. There may be too many spans, never too few.

        It lies in one term, or else ends one, fills some, and starts the next. No term reaches across a
        space. The joined term of parseHttp is no help, because a long word has none.
        """
        run = spaced_run.replace(" ", "")[:_LONGEST_RUN]
        size, word_ends = len(run), list(accumulate(map(len, spaced_run.split())))
        # A single letter ends or starts too many terms to look up, so it is taken to be there.
        nodes = [0, 0, *range(2, size - 1), size, size]
        edges = []
        if (first_end := min(word_ends[0], size)) > 1:
            *endings, inside = self._terms_with(run[:first_end].encode(), is_at_end=first_end < size)
            edges += [Edge(0, nodes[end], self._term(terms)) for end, terms in enumerate(endings, 2)]
            edges.append(Edge(0, nodes[first_end], self._term(inside)))
        for start in range(1, size - 1):
            last = word_ends[bisect_right(word_ends, start)]
            if last >= size:
                edges.append(Edge(nodes[start], size, self._term(run[start:].encode())))
            edges += [
                Edge(nodes[start], nodes[end], self._term(key_prefix(run[start:end])))
                for end in range(start + 1, min(last + 1, size))
            ]
        lattice, cut = Lattice(self._reader, edges, size), self._cut_words
        documents = np.flatnonzero(within & lattice.bound()).astype(np.uint32)
        spans = lattice.spans(self._reader.snapshot.rows_of(documents)) if len(documents) else NO_SPANS
        return np.concatenate([spans, cut[within[document_of(cut)]]])

    def _term(self, terms: bytes | list[memoryview]) -> Term:
        return Term(self._reader, self._reader.select([Rule(terms)], _WORDS_OF_TEXT))

    def _terms_with(self, run: bytes, is_at_end: bool) -> list[list[memoryview]]:
        """The terms that end with its first two letters, three, and so on.

        Last come those that hold it all, or with `is_at_end` those that end with it all.
        """
        found: list[list[memoryview]] = [[] for _ in run[1:]]
        for (data, starts), numbers in self._words:
            at = np.flatnonzero((data[:-1] == run[0]) & (data[1:] == run[1]))
            for length, terms in enumerate(found, 2):
                places = at
                if length < len(run):
                    following = data[at + length]
                    places, at = at[following == 0], at[following == run[length]]
                elif is_at_end:
                    places = at[data[at + length] == 0]
                terms.append(numbers[starts.searchsorted(places.astype(np.uint32), "right") - 1].data)
        return found

    @cached_property
    def _words(self) -> list[tuple[Keys, np.ndarray]]:
        return [segment.derived(_words_of) for segment in self._reader.snapshot.segments]

    @cached_property
    def _cut_words(self) -> np.ndarray:
        """The spans of the words whose end the dictionary may lack."""
        terms = [numbers[np.diff(keys.starts) >= _SHORTEST_CUT_TERM].data for keys, numbers in self._words]
        return self._term(terms).spans(np.flatnonzero(self._reader.snapshot.visible).astype(np.uint32))


def _words_of(segment: Segment) -> tuple[Keys, np.ndarray]:
    """The keys of the single words of its text, and their numbers."""
    dictionary = segment.dictionary()
    keys = Keys.from_lines(dictionary.entries(0, len(dictionary), 0)[0])
    numbers = np.flatnonzero(keys.tags == TAG_BASE + 1).astype(np.uint32)
    return keys.take(numbers), numbers
