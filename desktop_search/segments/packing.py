"""Packs terms and their lists, a stretch at a time, into the sections that hold them."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

import numpy as np

from desktop_search.loops.encode import encode_lists, encode_terms
from desktop_search.loops.invert import PostingLists, add_up
from desktop_search.loops.layout import PADDING, TAG_BASE
from desktop_search.segments.terms import Keys

_SUMMED_FROM = 4096
"""The words that start with a letter get a list of their sums once they have this many postings."""
_GROUP_TERMS = 16
_CHUNK_BYTES = 4 << 20
_NOTHING = np.empty(0, np.uint32)


class TermPacker:
    """A packer that takes sorted terms in batches. Of the dictionary it keeps only the index in memory."""

    def __init__(self, rows: int, spool: IO[bytes], sums_initials: bool = True) -> None:
        self.term_count = 0
        self._sums_initials = sums_initials
        self._spool = spool
        self._index: list[np.ndarray] = []
        self._longest = self._packed_lists = 0
        # The terms that do not yet fill a group of the dictionary, and the sizes of their lists.
        self._keys, self._sizes = np.empty(0, np.uint8), _NOTHING
        self._size = 0
        self._initial = self._initial_postings = 0
        self._totals = np.zeros(rows, np.uint32)
        self._sums: dict[int, np.ndarray] = {}

    def add(self, keys: Keys, lists: PostingLists) -> np.ndarray:
        """Takes the next terms in order, and returns the next bytes of `postings`."""
        data, sizes = encode_lists(lists)
        self._keys, self._sizes = (
            np.concatenate((self._keys, keys.data)),
            np.concatenate((self._sizes, sizes)),
        )
        self._pack_terms(len(self._sizes) // 2 // _GROUP_TERMS * _GROUP_TERMS)
        self._size += len(data)
        self.term_count += len(keys.starts) - 1
        if self._sums_initials:
            self._sum(keys, lists)
        return data

    def last_bytes(self) -> np.ndarray:
        """The bytes that end the section `postings`."""
        self._close_initial()
        return np.concatenate([*self._sums.values(), np.frombuffer(PADDING, np.uint8)])

    def terms(self) -> Iterator[np.ndarray]:
        """The section `terms`, once `postings` is complete."""
        self._pack_terms(len(self._sizes) // 2)
        self._spool.write(PADDING)
        self._spool.seek(0)
        while chunk := self._spool.read(_CHUNK_BYTES):
            yield np.frombuffer(chunk, np.uint8)

    def tables(self) -> dict[str, np.ndarray]:
        """The remaining sections, once `terms` is complete."""
        bounds = pairwise(np.cumsum([self._size, *map(len, self._sums.values())]))
        initials = [(initial, *ends) for initial, ends in zip(self._sums, bounds, strict=True)]
        return {
            "term_index": np.concatenate(
                (np.array([self.term_count, self._longest], np.uint32), *self._index)
            ),
            "initials": np.array(initials, np.uint32).ravel(),
        }

    def _pack_terms(self, count: int) -> None:
        starts, sizes = Keys.from_lines(self._keys).starts[: count + 1], self._sizes[: 2 * count]
        terms, index = encode_terms(self._keys.data, starts.data, sizes.data)
        before = np.array([self._spool.tell(), self._packed_lists], np.uint32)
        self._index.append((index[2:].reshape(-1, 2) + before).ravel())
        self._longest = max(self._longest, int(index[1]))
        self._packed_lists += int(sizes.sum())
        self._spool.write(terms[: -len(PADDING)].data)
        self._keys, self._sizes = self._keys[starts[-1] :].copy(), self._sizes[2 * count :].copy()

    def _sum(self, keys: Keys, lists: PostingLists) -> None:
        # Scripts whose letters take three bytes have thousands of them, so none starts a great many words.
        words = np.flatnonzero((keys.tags == TAG_BASE + 1) & (keys.data[keys.starts[:-1]] < 0xE0))
        firsts, seconds = (keys.data[keys.starts[words] + at].astype(np.uint32) for at in (0, 1))
        initials, words = firsts | (seconds << 8) * (firsts >= 0xC0), words.astype(np.uint32)
        cuts = np.flatnonzero(np.diff(initials, prepend=1 << 16, append=1 << 16))
        for first, last in pairwise(cuts.tolist()):
            if initials[first] != self._initial:
                self._close_initial()
                self._initial = int(initials[first])
            self._initial_postings += add_up(lists, words[first:last].data, self._totals.data)

    def _close_initial(self) -> None:
        if self._initial_postings >= _SUMMED_FROM:
            rows = np.flatnonzero(self._totals).astype(np.uint32)
            starts = np.array([0, len(rows)], np.uint32)
            sums = PostingLists(starts, rows, self._totals[rows], np.zeros(2, np.uint32), _NOTHING)
            self._sums[self._initial] = encode_lists(sums)[0].copy()
        self._totals.fill(0)
        self._initial_postings = 0


def term_sections(
    keys: Keys, lists: PostingLists, rows: int, sums_initials: bool = True
) -> dict[str, np.ndarray]:
    packer = TermPacker(rows, io.BytesIO(), sums_initials)
    postings = np.concatenate((packer.add(keys, lists), packer.last_bytes()))
    return {"postings": postings, "terms": np.concatenate(list(packer.terms()))} | packer.tables()
