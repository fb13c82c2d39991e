"""The model of a remembered stretch.

Someone has a place in a document in mind. Each word that they type is either near that place, and the nearer
the likelier, or is misremembered, and then as likely as it is anywhere. The bonus is the logarithm of how
much likelier the query is from the document's places, on average, than by chance.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

REACH = 64
"""Words this far apart are in different stretches."""


class StretchModel(NamedTuple):
    weight: float = 2.0
    """Of the bonus, beside BM25."""
    typical_words: float = 5.0
    """A query that is much longer describes a subject, and the bonus fades."""
    fading: float = 3.0
    falloff: float = 1.0
    """The chance of a distance falls as this power of it."""
    nearness: float = 0.2
    """The chance at a distance of one."""
    reversal: float = 0.5
    """What is left of the chance when two words stand in the other order than was typed."""
    quotation: float = 0.2
    """The further chance that two words stand just as far apart as was typed."""
    other_form: float = 0.3
    """What is left of a word's odds when the document has another form of it."""
    stop_word_odds: float = 50.0
    field_length: float = 30.0
    """How long a name, a title and tags count as, together."""
    scale: float = 1.0
    margin: float = 3.0
    """By how much a near miss must outscore the best full match to be listed before it."""

    def chances(self, words: int) -> np.ndarray:
        """In the layout of `stretch_odds`."""
        return _chances(self, words)

    def bonuses(self, sums: np.ndarray, lengths: np.ndarray, words: int) -> np.ndarray:
        """From the result of `stretch_odds`."""
        odds = sums[:, 0] / (lengths + self.field_length) + sums[:, 1] / self.field_length
        weight = self.weight / (1 + (words / self.typical_words) ** self.fading)
        bonuses: np.ndarray = weight * np.log1p(self.scale * odds)
        return bonuses


@cache
def _chances(model: StretchModel, words: int) -> np.ndarray:
    typed, found = np.arange(1 - words, words)[:, None], np.arange(1, REACH)
    chances = model.nearness * found**-model.falloff * np.where(typed > 0, 1, model.reversal)
    # Two words of the query that match one word of the text are no evidence.
    return np.pad(chances + model.quotation * (typed == found), ((0, 0), (1, 0))).reshape(-1)
