"""Gathers one document's matches into passages, and ranks them. It needs their positions and not the text."""

from functools import cached_property

import numpy as np

_WIDEST_GAP = 16
"""In words, between two matches of one passage."""
_LONGEST = 40
_TOP_SCORE = 30_000
"""Scores fit in 16 bits, which NumPy sorts in linear time."""


class Passages:
    """Runs of matches that stand close together, numbered from 0 in the document's order.

    A run ends where its first word comes again, so the lines of a log or a table stay apart.
    """

    def __init__(
        self, starts: np.ndarray, ends: np.ndarray, words: np.ndarray, weights: list[float], best_match: int
    ) -> None:
        """For each match, `words` has a bit for each of the query's words in it. Each bit has a weight."""
        self._starts, self._ends, self._words, self._weights = starts, ends, words, weights
        gaps = starts - np.roll(ends, 1)
        is_first = gaps > _WIDEST_GAP
        is_first[:1] = True
        is_first |= (words & _of_run(words, is_first)) != 0
        lengths = (starts - _of_run(starts, is_first)) // _LONGEST
        is_first |= (lengths != np.roll(lengths, 1)) & (gaps > 0)
        self._firsts = np.flatnonzero(is_first)
        self.best = max(0, int(self._firsts.searchsorted(best_match, "right")) - 1)

    def __len__(self) -> int:
        return len(self._firsts)

    def matches(self, passage: int) -> range:
        end = self._firsts[passage + 1] if passage + 1 < len(self) else len(self._starts)
        return range(self._firsts[passage], end)

    @cached_property
    def best_first(self) -> np.ndarray:
        """The hit's own passage leads. Then come those with more, rarer and closer words."""
        if not len(self):
            return self._firsts
        words = np.bitwise_or.reduceat(self._words, self._firsts)
        lasts = np.append(self._firsts[1:], len(self._starts)) - 1
        scores = -np.minimum(self._ends[lasts] - self._starts[self._firsts], _LONGEST).astype(np.int16)
        for bit, weight in enumerate(self._weights):
            scores[(words & np.uint64(1 << bit)) != 0] += int(_TOP_SCORE * weight / sum(self._weights))
        scores[self.best] = _TOP_SCORE + 1
        return np.argsort(-scores, kind="stable")


def _of_run(values: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    """For each value, the first one of its run."""
    firsts = np.flatnonzero(is_first)
    return np.repeat(values[firsts], np.diff(firsts, append=len(values)))
