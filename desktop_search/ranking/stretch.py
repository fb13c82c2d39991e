"""The model of a remembered stretch.

Someone has a stretch of a document in mind, of a width that is not known. Each word that they type either is
in it, or is misremembered and then as likely as it is anywhere. The evidence for a document is the logarithm
of how much likelier the query is from one of its stretches, taken at random, than by chance.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

REACH = 64
"""Words this far apart are in different stretches."""


class StretchModel(NamedTuple):
    """A model of how the words that a person remembers lie together in a text."""

    widths: tuple[int, ...] = (4, 8, 16, 32, REACH)
    """The widths that a remembered stretch may have, which are all equally likely."""
    in_order: float = 0.2
    """The chance that the words are typed in their order, with a few left out."""
    quoted: float = 0.1
    """The chance that they are typed just as they stand."""
    trust: float = 10.0
    """The odds that a word is remembered rightly."""
    other_form: float = 0.05
    """What is left of a word's odds when the document has another form of it."""
    stop_word_odds: float = 50.0
    label_length: float = 100.0
    """A stretch of a name, title or tags counts as one of a text this long."""
    prior: float = 0.01
    """The odds that a query comes from a stretch at all. Weaker evidence than this changes little."""
    most_weight: float = 30.0
    long_document: float = 2000.0
    long_query: float = 4.0
    fading: float = 4.0
    margin: float = 2.0
    """How much more evidence is clearly more."""

    def weight(self, words: int, average_length: float) -> float:
        """Of the evidence, beside BM25.

        In short documents, words that BM25 finds are close anyway. A long query describes a subject.
        """
        is_long = average_length / (average_length + self.long_document)
        weight: float = self.most_weight * is_long / (1 + (words / self.long_query) ** self.fading)
        return weight

    def chances(self, words: int) -> np.ndarray:
        """The model's chances, in the layout that `stretch_odds` takes."""
        return _chances(self, words)

    def priors(self) -> np.ndarray:
        """The prior of each kind of stretch: any order at each width, the typed order, and a quotation."""
        share = (1 - self.in_order - self.quoted) / len(self.widths)
        return np.array([*[share] * len(self.widths), self.in_order, self.quoted])

    def evidence(self, sums: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Turns the result of `stretch_odds` into the evidence for each document."""
        odds = sums[:, 0] / (lengths + self.label_length) + sums[:, 1] / self.label_length
        evidence: np.ndarray = np.log1p(self.prior * odds)
        return evidence


@cache
def _chances(model: StretchModel, words: int) -> np.ndarray:
    """`typed` is how far apart two words are in the query, and `found` in the text."""
    typed, found = np.meshgrid(np.arange(1 - words, words), np.arange(REACH), indexing="ij")
    kinds = [2 * np.maximum(0, width - found) / width**2 for width in model.widths]
    kinds.append(((typed > 0) & (typed <= found) & (found <= 3 * typed)) / (2 * abs(typed) + 1))
    kinds.append((typed == found) * 1.0)
    # Two words of the query that match one word of the text are no evidence.
    return np.stack([model.trust * chances * (found > 0) for chances in kinds], axis=-1).reshape(-1)
