"""Meaning's part in a search: a bonus for word hits, and hits of its own."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from desktop_search.query import tree
from desktop_search.semantic.nearest import Nearness, VectorIndex

WEIGHT = 1.6
"""What the closest document earns, as a share of the best word score."""
_LOOKED_AT = 300
_MOST_HITS = 50
_LEAST_COSINE = 0.23
_CHANCE_PER_DECADE = 0.025
"""The more passages there are, the closer an unrelated one comes by chance."""
_LEAST_SHARE_OF_BEST = 0.7


class QueryMeaning(NamedTuple):
    """What the embedding model makes of a query."""

    model: str
    """The model's identity."""
    vector: np.ndarray | None
    """None if the query has no text that the model can read."""
    knows: Callable[[str], bool]


def meaningful_text(nodes: list[tree.Node]) -> str:
    """The query without its operators, filters and exclusions."""
    pieces = []
    for node in nodes:
        if isinstance(node, tree.All | tree.Either):
            pieces.append(meaningful_text(node.children))
        elif isinstance(node, tree.Word | tree.Phrase) and node.scope is None:
            pieces.append(node.text.rstrip("*"))
    return " ".join(filter(None, pieces))


class Meaning:
    """How close each document is to one query in meaning, and what that earns."""

    def __init__(self, index: VectorIndex, vector: np.ndarray) -> None:
        self._index = index
        self._nearness = Nearness(index, vector)
        self._related: set[int] = set()

    def related(self, mask: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Of the documents in `mask`, those close enough to list. `among` are all that the query allows."""
        documents = self._nearness.likely(among, _LOOKED_AT)
        cosines, _ = self._nearness.closest_passages(documents)
        order = np.argsort(-cosines, kind="stable")[:_MOST_HITS]
        by_chance = _LEAST_COSINE + _CHANCE_PER_DECADE * max(
            0, math.log10(self._index.first_passages[-1] / 10)
        )
        least = max(by_chance, _LEAST_SHARE_OF_BEST * cosines.max(initial=0))
        close = documents[order[cosines[order] >= least]]
        self._related.update(close.tolist())
        listed: np.ndarray = close[mask[close]]
        return listed

    def is_related(self, document: int) -> bool:
        return document in self._related

    def bonuses(self, documents: np.ndarray, word_scores: np.ndarray) -> np.ndarray:
        """A document that is not embedded gets what others with its word score get, so it keeps its place."""
        is_embedded = self._index.is_embedded[documents]
        if not is_embedded.any():
            return np.zeros(len(documents))
        cosines = np.maximum(0, self._nearness.closest_passages(documents[is_embedded])[0])
        shares = np.interp(word_scores, np.sort(word_scores[is_embedded]), np.sort(cosines))
        shares[is_embedded] = cosines
        bonuses: np.ndarray = WEIGHT * (word_scores.max() or 1) * shares / max(_LEAST_COSINE, shares.max())
        return bonuses

    def position(self, document: int) -> int:
        """Where the document's closest passage starts."""
        return self._index.position(self._nearness.closest_passages(np.array([document]))[1][0])
