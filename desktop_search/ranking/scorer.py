"""The one scorer: applies a recipe to tallies, with the statistics of the live documents."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from desktop_search.loops.packed import OCCURRENCE_BITS
from desktop_search.loops.score import Scoreboard
from desktop_search.ranking.recipes import Parameters, Recipe, WordStatistics, raw_idf

EVERY_DOCUMENT = b""


class WeightedTally(NamedTuple):
    """A word's occurrences, and the weight that they are scored with."""

    cells: np.ndarray
    """A word's tally (see loops/layout.py)."""
    weight: float


class Scorer:
    """The statistics of a corpus, and the board on which its documents are scored. One thread at a time."""

    def __init__(
        self,
        lengths: np.ndarray,
        documents: np.ndarray,
        tie_order: np.ndarray,
        frequencies: Callable[[], Iterable[int]],
    ) -> None:
        """`documents` masks the live ones. `frequencies` gives those of the whole vocabulary."""
        self.document_count = int(np.count_nonzero(documents))
        self.average_length = float(np.sum(lengths, where=documents)) / max(1, self.document_count)
        self.tie_order = tie_order
        self._board = Scoreboard(lengths.data, tie_order.data)
        self._frequencies = frequencies

    def idf(self, recipe: Recipe, parameters: Parameters, cells: np.ndarray) -> float:
        return self.idf_of(recipe, parameters, len(cells), lambda: int((cells & OCCURRENCE_BITS).sum()))

    def idf_of(
        self, recipe: Recipe, parameters: Parameters, frequency: int, occurrences: Callable[[], int]
    ) -> float:
        if not frequency:
            return 0.0
        return recipe.idf(
            WordStatistics(self.document_count, frequency, occurrences, lambda: self.mean_idf), parameters
        )

    def score(
        self,
        recipe: Recipe,
        parameters: Parameters,
        words: Iterable[WeightedTally],
        allowed: bytes | memoryview = EVERY_DOCUMENT,
        flag_table: np.ndarray | None = None,
    ) -> Scoreboard:
        """The board holds these scores until the next call."""
        board, curve = self._board, self.curve(recipe, parameters)
        flags = (recipe.flag_table if flag_table is None else flag_table).data
        board.clear()
        for cells, weight in words:
            board.add(cells.data, allowed, weight, curve, flags)
        return board

    def curve(self, recipe: Recipe, parameters: Parameters) -> tuple[float, ...]:
        return tuple(recipe.curve(parameters, self.average_length or 1.0))

    @cached_property
    def mean_idf(self) -> float:
        frequencies, counts = np.unique(np.fromiter(self._frequencies(), np.int64), return_counts=True)
        idfs = [
            raw_idf(self.document_count, min(frequency, self.document_count))
            for frequency in frequencies.tolist()
        ]
        return float(np.dot(idfs, counts) / max(1, counts.sum()))
