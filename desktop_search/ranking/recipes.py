"""The rankers. Each is a word's weight, a curve over its frequency, and perhaps some bonuses.

No score is stored, so any of them, with any parameters, works on any index.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from desktop_search.errors import SettingError
from desktop_search.loops.layout import Field, Grade
from desktop_search.ranking.stretch import StretchModel


class Parameters(NamedTuple):
    """The numbers by which a user can tune a ranker."""

    k1: float = 1.2
    b: float = 0.75
    epsilon: float = 0.25
    delta: float | None = None
    """None for the recipe's usual value."""


class WordStatistics(NamedTuple):
    """What a recipe may know of a word."""

    documents: int
    """The number of documents in the whole collection."""
    frequency: int
    """The number of documents that hold the word."""
    occurrences: Callable[[], int]
    mean_idf: Callable[[], float]
    """Gives the mean idf of the vocabulary, before any floor is applied."""


class Curve(NamedTuple):
    """A curve over term frequency, in a form that every variant of BM25 can take.

    Its value is (a tf + b length + c) / (d tf + e length + f).
    """

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float


class Closeness(NamedTuple):
    """The weights of ROMIP's bonuses. loops/positions.py computes them in this order."""

    pairs: float
    all_words: float
    phrase: float
    half_sentences: float


@dataclass(frozen=True)
class Recipe:
    """A ranking formula: an idf, a curve of term frequency, and the bonuses that it uses."""

    identifier: str
    """Its version changes whenever its scores do."""
    idf: Callable[[WordStatistics, Parameters], float]
    curve: Callable[[Parameters, float], Curve]
    """Makes the curve from the parameters and the average length."""
    field_bonuses: Mapping[Field, float] = field(default_factory=dict)
    """The bonus for standing in each field, as a multiple of the word's idf."""
    saturate_fields: Callable[[float], float] = float
    grade_factors: tuple[float, float, float] = (1, 1, 1)
    """The factors for a word that a document has as typed, only in another form, or only loosely."""
    closeness: Closeness | None = None
    stretch: StretchModel | None = None
    uses_context: bool = False
    """Whether folders, messages, kinds and dates earn a score. They match in every recipe."""
    has_feedback: bool = False

    @cached_property
    def flag_table(self) -> np.ndarray:
        """A factor and a bonus for each value of a tally cell's flags."""
        return self.flag_table_of(None)

    def flag_table_of(self, part: Field | None) -> np.ndarray:
        """`flag_table` for one part of the score: a field's bonus, or for TEXT all but the bonuses."""
        flags = np.arange(2 * Grade.TYPED)
        typed, form, loose = self.grade_factors
        factors = np.where(flags & Grade.TYPED, typed, np.where(flags & Grade.FORM, form, loose))
        earned = {place: bonus * (flags >> place & 1) for place, bonus in self.field_bonuses.items()}
        total = sum(earned.values(), np.zeros(len(flags)))
        bonuses = factors * np.array(list(map(self.saturate_fields, total.tolist())))
        if part is not None:
            bonuses = bonuses * earned.get(part, 0) / np.maximum(total, 1e-300)
        return np.column_stack((factors * (part in (None, Field.TEXT)), bonuses)).reshape(-1)


def raw_idf(documents: int, frequency: int) -> float:
    return math.log((documents - frequency + 0.5) / (frequency + 0.5))


def _positive_idf(word: WordStatistics, _: Parameters) -> float:
    return math.log(1 + (word.documents - word.frequency + 0.5) / (word.frequency + 0.5))


def _bursty_idf(word: WordStatistics, parameters: Parameters) -> float:
    """A word that names a subject clusters in fewer documents than chance would spread it over.

    It weighs up to twice as much (after Church and Gale's residual idf).
    """
    by_chance = -word.documents * math.expm1(-word.occurrences() / max(1, word.documents))
    return _positive_idf(word, parameters) * (2 - word.frequency / max(by_chance, word.frequency))


def _okapi_idf(word: WordStatistics, parameters: Parameters) -> float:
    idf = raw_idf(word.documents, word.frequency)
    return idf if idf >= 0 else parameters.epsilon * word.mean_idf()


def _romip_weight(word: WordStatistics, _: Parameters) -> float:
    return -math.log(-math.expm1(-1.5 * word.occurrences() / word.documents))


def _bm25(parameters: Parameters, average_length: float) -> Curve:
    k1, b = parameters.k1, parameters.b
    return Curve(k1 + 1, 0, 0, 1, k1 * b / average_length, k1 * (1 - b))


def _bm25l(parameters: Parameters, average_length: float) -> Curve:
    k1, slope, base = parameters.k1, parameters.b / average_length, 1 - parameters.b
    delta = 0.5 if parameters.delta is None else parameters.delta
    return Curve(
        k1 + 1,
        (k1 + 1) * delta * slope,
        (k1 + 1) * delta * base,
        1,
        (k1 + delta) * slope,
        (k1 + delta) * base,
    )


def _bm25plus(parameters: Parameters, average_length: float) -> Curve:
    a, _, _, d, e, f = _bm25(parameters, average_length)
    delta = 1 if parameters.delta is None else parameters.delta
    return Curve(a + delta, delta * e, delta * f, d, e, f)


RECIPES: Mapping[str, Recipe] = MappingProxyType(
    {
        "default": Recipe(
            "default/2",
            _bursty_idf,
            _bm25,
            {Field.NAME: 1.2, Field.TITLE: 0.3, Field.HEADING: 0.25, Field.EMPHASIS: 0.1, Field.OPENING: 0.1},
            grade_factors=(1, 0.9, 0.45),
            stretch=StretchModel(),
            uses_context=True,
        ),
        "bm25": Recipe("bm25-positive-idf/1", _positive_idf, _bm25),
        "classic": Recipe(
            "bm25-zero-floor/1", lambda word, _: max(0, raw_idf(word.documents, word.frequency)), _bm25
        ),
        "okapi": Recipe("okapi-epsilon-floor/1", _okapi_idf, _bm25),
        "bm25l": Recipe(
            "bm25l-delta/1", lambda word, _: math.log((word.documents + 1) / (word.frequency + 0.5)), _bm25l
        ),
        "bm25plus": Recipe(
            "bm25plus-delta/1", lambda word, _: math.log((word.documents + 1) / word.frequency), _bm25plus
        ),
        "tfidf": Recipe(
            "tfidf/1",
            lambda word, _: math.log(word.documents / word.frequency),
            lambda *_: Curve(1, 0, 0, 0, 0, 1),
        ),
        "romip": Recipe(
            "romip-2006/1",
            _romip_weight,
            lambda *_: Curve(1, 0, 0, 1, 1 / 350, 1),
            {Field.NAME: 1, Field.TITLE: 1, Field.OPENING: 0.5, Field.HEADING: 0.5, Field.EMPHASIS: 0.25},
            saturate_fields=lambda weight: 0.2 * weight / (1 + weight),
            closeness=Closeness(0.3, 0.1, 0.2, 0.02),
            has_feedback=True,
        ),
    }
)


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise SettingError(f"There is no ranker named {name!r}. The rankers are: {', '.join(RECIPES)}.")
    return RECIPES[name]
