"""Scores queries on a fixed corpus, without reading through the commonest words when they cannot matter.

This is MaxScore. The rarer words are scored in full and the common ones only for the rows so found. If
the common words alone could not lift any other row into the top, that is the exact answer.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from desktop_search.bm25.corpus import key_of, token_of
from desktop_search.loops.layout import ANY_LANGUAGE, Field, Grade
from desktop_search.loops.packed import OCCURRENCE_BITS, document_of
from desktop_search.loops.score import Scoreboard
from desktop_search.ranking.recipes import Parameters, Recipe
from desktop_search.ranking.scorer import Scorer, WeightedTally
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.terms import TermReader

_COMMON_SHARE = 1 / 64
_LEAST_COMMON = 512
_COMMON_BYTES = 64 << 20
_TEXT = 1 << Field.TEXT


class _CorpusWord(NamedTuple):
    """A word's occurrences in the corpus, and its weight."""

    cells: np.ndarray
    idf: float
    by_row: np.ndarray | None = None
    """For a common word, its occurrences in each row."""
    ceiling: float = 0.0
    """The most that a common word adds to any row, for each unit of its idf."""


class CorpusRanker:
    """The scorer of a fixed corpus. One thread at a time."""

    def __init__(self, snapshot: Snapshot, recipe: Recipe, parameters: Parameters) -> None:
        self._rows = snapshot.row_count
        self._recipe = recipe
        self._parameters = parameters
        self._reader = TermReader(snapshot)
        row_order = np.arange(self._rows, dtype=np.uint64)
        self.scorer = Scorer(
            snapshot.lengths, snapshot.documents, row_order, self._reader.document_frequencies
        )
        self._common: dict[str, _CorpusWord] = {}
        self._common_bytes = 0
        self.given_idfs: dict[str, float] | None = None
        """If it is set, it stands in for the recipe's, and a token that it lacks counts for nothing."""

    def use(self, parameters: Parameters) -> None:
        self._parameters, self._common, self._common_bytes = parameters, {}, 0

    def occurrences_by_row(self) -> list[dict[str, int]]:
        rows: list[dict[str, int]] = [{} for _ in range(self._rows)]
        for token in map(token_of, self._reader.vocabulary()[0]):
            cells = self._cells(token)
            for row, times in zip(
                document_of(cells).tolist(), (cells & OCCURRENCE_BITS).tolist(), strict=True
            ):
                rows[row][token] = times
        return rows

    def idfs(self) -> dict[str, float]:
        keys, frequencies = self._reader.vocabulary()
        idfs = {
            count: self.scorer.idf_of(self._recipe, self._parameters, count, int)
            for count in set(frequencies)
        }
        return {token_of(key): idfs[count] for key, count in zip(keys, frequencies, strict=True)}

    def score(self, tokens: Iterable[str]) -> Scoreboard:
        return self._score_in_full(self._words(tokens))

    def best(self, tokens: Iterable[str], limit: int) -> tuple[list[int], list[float]]:
        words = self._words(tokens)
        in_full = max(1, sum(word.by_row is None for word, _ in words))
        while True:
            board, ceiling = self._score_in_full(words[:in_full]), 0.0
            for word, repeats in words[in_full:]:
                assert word.by_row is not None
                board.add_to_listed(
                    word.by_row.data, repeats * word.idf, self.scorer.curve(self._recipe, self._parameters)
                )
                ceiling += repeats * max(0.0, word.idf) * word.ceiling
            rows, scores = board.best(limit)
            if (
                in_full >= len(words)
                or not limit
                or (len(rows) == limit and scores[-1] > ceiling * (1 + 1e-9))
            ):
                return rows, scores
            in_full += 1

    def _score_in_full(self, words: list[tuple[_CorpusWord, int]]) -> Scoreboard:
        weighted = [WeightedTally(word.cells, repeats * word.idf) for word, repeats in words]
        return self.scorer.score(self._recipe, self._parameters, weighted)

    def _words(self, tokens: Iterable[str]) -> list[tuple[_CorpusWord, int]]:
        """Rarest first. Always adding in this order makes every method's sums agree to the last bit."""
        counts = Counter(tokens)
        words = [
            (self._common.get(token) or self._look_up(token), repeats) for token, repeats in counts.items()
        ]
        if (given := self.given_idfs) is not None:
            words = [
                (word._replace(idf=given.get(token) or 0.0), repeats)
                for token, (word, repeats) in zip(counts, words, strict=True)
            ]
        return sorted(words, key=lambda entry: (entry[0].by_row is not None, len(entry[0].cells)))

    def _cells(self, token: str) -> np.ndarray:
        return self._reader.tally(self._reader.select([(key_of(token), Grade.TYPED, ANY_LANGUAGE)], _TEXT))

    def _look_up(self, token: str) -> _CorpusWord:
        cells = self._cells(token)
        word = _CorpusWord(cells, self.scorer.idf(self._recipe, self._parameters, cells))
        if len(cells) < max(_LEAST_COMMON, _COMMON_SHARE * self._rows):
            return word
        occurrences = cells & OCCURRENCE_BITS
        if occurrences.max() > 255:
            return word
        by_row = np.zeros(self._rows, np.uint8)
        by_row[document_of(cells)] = occurrences
        ceiling = self._score_in_full([(_CorpusWord(cells, 1.0), 1)]).best(1)[1][0]
        self._common_bytes += by_row.nbytes + cells.nbytes
        if self._common_bytes > _COMMON_BYTES + 16 * self._rows:
            self._common, self._common_bytes = {}, 0
        word = self._common[token] = _CorpusWord(cells, word.idf, by_row, ceiling)
        return word
