"""The bonuses for where the words of a query stand in a document."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from desktop_search.loops.layout import TAG_BASE, Field, field_position
from desktop_search.loops.packed import labelled, span
from desktop_search.loops.positions import closeness
from desktop_search.loops.stretches import stretch_odds
from desktop_search.ranking.recipes import Closeness
from desktop_search.ranking.stretch import StretchModel
from desktop_search.search.context import Inheritance
from desktop_search.search.expansion import PLAIN_FIELDS
from desktop_search.search.span_matchers import SpanMatcher, sorted_events
from desktop_search.search.weights import rarity
from desktop_search.store.terms import Rule, TermReader

_MOST_WORDS = 32
_MOST_REPEATS = 2
"""Each repeat of a word goes through all its occurrences again."""
_STOP_WORD_WEIGHT = 0.5
_SENTENCE_BREAKS = (Rule(bytes([0, 0, TAG_BASE])),)


class Bonuses(NamedTuple):
    """What some documents earn for where their words stand, by the name of each part of the score."""

    parts: dict[str, np.ndarray]
    is_whole: np.ndarray
    """Whether each document is known to have all the words in one stretch."""


class Proximity:
    """The bonuses for one query. It takes the words in order, each with whether it is a stop word."""

    def __init__(
        self, reader: TermReader, sequence: list[tuple[SpanMatcher, bool]], inherited: list[Inheritance]
    ) -> None:
        self._reader = reader
        self._sequence = sequence
        self._inherited = {word: mask for word, _, mask in inherited}

    def weight(self, model: StretchModel) -> float:
        snapshot = self._reader.snapshot
        return model.weight(len(self._sequence), snapshot.word_count / max(1, snapshot.document_count))

    def stretches(self, model: StretchModel, documents: np.ndarray) -> Bonuses:
        """For ascending documents. Likewise `closeness`."""
        words, rows = self._telling(rarity, model.stop_word_odds), self._reader.snapshot.rows_of(documents)
        runs: list[np.ndarray] = []
        odds: list[float] = []
        for before_name, (word, own_odds) in enumerate(reversed(words), 1):
            if (mask := self._inherited.get(word)) is not None:  # it stands before the name, as in a path
                heirs = documents[mask[documents]].astype(np.uint64)
                runs.append(labelled(span(heirs, field_position(Field.NAME) - before_name, 1), len(odds)))
            for form, share in zip(
                word.narrowed(PLAIN_FIELDS).by_grade(), (1, model.other_form), strict=True
            ):
                runs += [form.events(rows, len(odds))] if form else []
                odds.append(own_odds * share)
        sums = stretch_odds(
            sorted_events(runs).data,
            documents.data,
            np.array(odds).data,
            model.chances(len(words)).data,
            model.priors().data,
        )
        bonuses = self.weight(model) * model.evidence(sums, self._reader.snapshot.lengths[documents])
        return Bonuses({"stretch": bonuses}, sums[:, 2] >= len(words))

    def closeness(
        self, shares: Closeness, idf: Callable[[SpanMatcher], float], documents: np.ndarray
    ) -> Bonuses:
        words, rows = self._telling(idf, _STOP_WORD_WEIGHT), self._reader.snapshot.rows_of(documents)
        runs = [word.events(rows, len(words) - index) for index, (word, _) in enumerate(words)]
        runs.append(self._reader.spans(self._reader.select(_SENTENCE_BREAKS, 1 << Field.TEXT), rows))
        weights = np.array([0, *(weight for _, weight in reversed(words))], np.float64)
        sums = closeness(sorted_events(runs).data, documents.data, weights.data) * shares
        names = [name.replace("_", " ") for name in Closeness._fields]
        return Bonuses(dict(zip(names, sums.T, strict=True)), np.zeros(len(documents), bool))

    def _telling(
        self, weigh: Callable[[SpanMatcher], float], of_stop_word: float
    ) -> list[tuple[SpanMatcher, float]]:
        """The words with their weights. Of a pasted paragraph, the rarest words say enough."""
        words, repeats = [], Counter[SpanMatcher]()
        for word, is_stop in self._sequence:
            repeats[word] += 1
            if repeats[word] <= _MOST_REPEATS:
                words.append((word, of_stop_word if is_stop else weigh(word)))
        rarest = sorted(range(len(words)), key=lambda index: -words[index][1])[:_MOST_WORDS]
        return [words[index] for index in sorted(rarest)]
