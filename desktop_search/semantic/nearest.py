"""How close each document is to a query: a first look at every passage's signs, then the real vectors."""

from collections.abc import Sequence

import numpy as np

from desktop_search.loops.score import differing_bits
from desktop_search.segments.segment import Segment
from desktop_search.semantic.vectors import signs_of, vectors_at

_PASSAGES_A_DOCUMENT = 6
_MARGIN_BITS = 20


class VectorIndex:
    """The vector files of one snapshot and one model. Passages and texts are numbered through them all."""

    def __init__(self, files: Sequence[Segment], digests: np.ndarray) -> None:
        """`digests` has an entry for each row."""
        self.files = files
        self.first_passages = np.cumsum([0, *(len(file["digest"]) for file in files)])
        by_passage = np.concatenate([file["digest"] for file in files])
        self.starts = np.append(np.flatnonzero(np.diff(by_passage, prepend=np.uint64(0))), len(by_passage))
        """Each text's first passage."""
        texts = by_passage[self.starts[:-1]]
        order = np.argsort(texts)
        self.texts = order[np.minimum(texts[order].searchsorted(digests), len(order) - 1)]
        """Each row's text, if `is_embedded`."""
        is_readable = np.concatenate([file["scale"] for file in files])[self.starts[:-1]] > 0
        self.is_embedded = (texts[self.texts] == digests) & is_readable[self.texts]

    def vectors(self, passages: np.ndarray) -> np.ndarray:
        order = np.argsort(passages)
        parts = np.split(passages[order], passages[order].searchsorted(self.first_passages[1:-1]))
        found = [
            vectors_at(file, part - first)
            for file, part, first in zip(self.files, parts, self.first_passages, strict=False)
        ]
        return np.concatenate(found)[np.argsort(order)]

    def position(self, passage: int) -> int:
        number = int(self.first_passages.searchsorted(passage, "right")) - 1
        return int(self.files[number]["position"][passage - self.first_passages[number]])

    def centre(self, document: int) -> np.ndarray:
        """What a document is about: the mean of its first passages."""
        first, end = self.starts[self.texts[document] :][:2]
        vector: np.ndarray = self.vectors(np.arange(first, min(end, first + 32))).sum(axis=0)
        result: np.ndarray = vector / np.linalg.norm(vector)
        return result


class Nearness:
    """The distances from one query. A document is as close as its closest passage."""

    def __init__(self, index: VectorIndex, query: np.ndarray) -> None:
        self.index = index
        self._query = query
        signs = signs_of(query[None]).reshape(-1)
        self._bits = np.concatenate([differing_bits(file["signs"].data, signs.data) for file in index.files])
        self._least_bits = np.minimum.reduceat(self._bits, index.starts[:-1])

    def likely(self, mask: np.ndarray, count: int) -> np.ndarray:
        """About the `count` closest of the masked documents, in no order."""
        documents = np.flatnonzero(mask & self.index.is_embedded)
        if len(documents) > count:
            bits = self._least_bits[self.index.texts[documents]]
            documents = documents[bits <= np.partition(bits, count)[count]][: 4 * count]
        return documents

    def closest_passages(self, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For some embedded documents: the cosine of each, and the passage that has it."""
        if not len(documents):
            return np.empty(0), np.empty(0, int)
        texts = self.index.texts[documents]
        firsts, counts = self.index.starts[texts], np.diff(self.index.starts)[texts]
        owners = np.repeat(np.arange(len(texts)), counts)
        passages = np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(len(owners))
        is_close = self._bits[passages] <= self._least_bits[texts][owners] + _MARGIN_BITS
        owners, passages = _first_of_each(
            owners[is_close], passages[is_close], self._bits[passages[is_close]], _PASSAGES_A_DOCUMENT
        )
        cosines = self.index.vectors(passages) @ self._query
        _, best = _first_of_each(owners, np.arange(len(owners)), -cosines, 1)
        return cosines[best].astype(np.float64), passages[best]


def _first_of_each(
    owners: np.ndarray, items: np.ndarray, values: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each owner's `count` items of lowest value. `owners` ascend."""
    items = items[np.lexsort((values, owners))]
    is_kept = np.arange(len(owners)) - owners.searchsorted(owners) < count
    return owners[is_kept], items[is_kept]
