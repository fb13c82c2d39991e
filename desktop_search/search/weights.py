"""What each word of a plan, and each folder, message, kind and date that stands for one, is worth."""

from collections.abc import Iterator

import numpy as np

from desktop_search.loops.layout import Field, Grade
from desktop_search.loops.packed import DOCUMENT_BITS, flag_bits
from desktop_search.ranking.recipes import Parameters, Recipe
from desktop_search.ranking.scorer import Scorer, WeightedTally
from desktop_search.search.plan import Plan, ScoredWord
from desktop_search.search.span_matchers import SpanMatcher

_PER_STEP = 0.85
"""A folder's name counts as this share of a mention in the text, and again for each folder between."""
_FACT_WEIGHT = 2.5
"""For a word that stands for a kind or a date. It counts so in a name, in a folder's, or as the fact."""
_FACT_SHARE = 0.75
"""A year in a name says more than the time of saving, so the fact counts less than those."""
_TEXT_BESIDE_FACT = 0.25
_IN_NAME = flag_bits(field=Field.NAME)
_ALL_BUT_THE_TEXT = DOCUMENT_BITS | flag_bits(Grade.TYPED | Grade.FORM, Field.NAME)


class Weights:
    """The weights of one plan's words, folders and facts."""

    def __init__(
        self, scorer: Scorer, recipe: Recipe, parameters: Parameters, plan: Plan, scale: float
    ) -> None:
        """`scale` is how much further apart than BM25's the scores lie that a fact must outweigh."""
        self._scorer = scorer
        self._recipe = recipe
        self._parameters = parameters
        self._idfs: dict[SpanMatcher, float] = {}
        self._inherited = plan.inherited if recipe.uses_context else []
        self._facts: list[tuple[np.ndarray, float]] = []
        self._as_facts: dict[SpanMatcher, float] = {}
        for word, _, mask in self._inherited:
            self._idfs[word] = self._idf_of(
                mask | word.bound(), word.census.occurrences if word.is_exact else 0
            )
        for _, mask, words in plan.facts if recipe.uses_context else ():
            worth = _FACT_WEIGHT * scale * max(self._idf_of(mask), sum(map(self.idf, words)))
            self._facts.append((mask, _FACT_SHARE * worth))
            self._as_facts |= {word: worth / len(words) for word in words}

    def idf(self, word: SpanMatcher) -> float:
        if (idf := self._idfs.get(word)) is None:
            documents, occurrences, folders = word.census
            idf = self._idfs[word] = self._scorer.idf_of(
                self._recipe, self._parameters, documents or bool(folders), lambda: occurrences or 1
            )
        return idf

    def of_words(self, scored: list[ScoredWord]) -> list[WeightedTally]:
        weights: dict[SpanMatcher, float] = {}
        for word, weight in scored:
            weights[word] = weights.get(word, 0) + weight
        weighted = []
        for word, weight in weights.items():
            cells, worth = word.cells, weight * self.idf(word)
            if as_fact := self._as_facts.get(word):
                weighted.append(
                    WeightedTally(cells[cells & _IN_NAME != 0] & _ALL_BUT_THE_TEXT, weight * as_fact)
                )
                worth *= _TEXT_BESIDE_FACT
            weighted.append(WeightedTally(cells, worth))
        return weighted

    def of_context(self, within: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """The name of a part of the score, some of the rows of a mask, and what each of them earns."""
        for word, steps, mask in self._inherited:
            if not word.is_wide:
                rows = np.flatnonzero(within & mask)
                by_steps = self._as_facts.get(word, self.idf(word)) * _PER_STEP ** np.arange(256.0)
                yield "context", rows, by_steps[steps[rows]]
        for mask, worth in self._facts:
            rows = np.flatnonzero(within & mask)
            yield "kind or date", rows, np.full(len(rows), worth)

    def _idf_of(self, mask: np.ndarray, occurrences: int = 0) -> float:
        frequency = max(1, min(int(np.count_nonzero(mask)), self._scorer.document_count))
        return self._scorer.idf_of(self._recipe, self._parameters, frequency, lambda: occurrences)


def rarity(word: SpanMatcher) -> float:
    """How many words of the index there are for each occurrence of this one."""
    return (word.reader.snapshot.word_count + 1) / (word.census.occurrences + 1)
