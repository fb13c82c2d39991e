# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Adds up words' scores by document, and picks the best documents."""

from collections.abc import Iterable

import cython
import numpy as np

if not cython.compiled:
    from desktop_search.loops.layout import DOCUMENT_SHIFT, FLAGS_MASK, FLAGS_SHIFT, MAX_OCCURRENCES
    from desktop_search.loops.views import (
        Bytes,
        ConstF64s,
        ConstU32s,
        ConstU64s,
        F64s,
        U8s,
        U32s,
        flag,
        i64,
        u64,
    )

EVERY_SECOND = cython.declare(u64, 0x5555555555555555)
EVERY_PAIR = cython.declare(u64, 0x3333333333333333)
EVERY_NIBBLE = cython.declare(u64, 0x0F0F0F0F0F0F0F0F)
EVERY_BYTE = cython.declare(u64, 0x0101010101010101)


def holding_any(tallies: Iterable[np.ndarray], size: i64) -> np.ndarray:
    """A mask of the documents that are in any of the tallies, or arrays of spans."""
    result = np.zeros(size, np.bool_)
    mask: U8s = result.data.cast("B")
    cells: ConstU64s
    index: i64
    for tally in tallies:
        cells = tally.data
        for index in range(len(cells)):
            mask[cells[index] >> DOCUMENT_SHIFT] = 1
    return result


def count_cells(cells: ConstU64s, is_apart: Bytes) -> tuple[int, list[int]]:
    """The sum of a tally's occurrences outside a mask, and the documents of the tally that are inside it."""
    occurrences: i64 = 0
    apart = []
    index: i64
    for index in range(len(cells)):
        if is_apart[cells[index] >> DOCUMENT_SHIFT]:
            apart.append(cells[index] >> DOCUMENT_SHIFT)
        else:
            occurrences += cells[index] & MAX_OCCURRENCES
    return occurrences, apart


def having_values(mask: Bytes, values: ConstU64s, wanted: set[int]) -> list[int]:
    """The documents in the mask that have one of a few well-mixed values."""
    could_be: U8s = np.zeros(1 << 14, np.uint8).data
    found = []
    value: u64
    document: i64
    for value in wanted:
        could_be[value & 0x3FFF] = 1
    for document in range(len(mask)):
        if mask[document] & could_be[values[document] & 0x3FFF] and values[document] in wanted:
            found.append(document)
    return found


def pass_down(steps: U8s, folders: ConstU32s, parents: ConstU32s, containers: ConstU32s) -> np.ndarray:
    """Each folder without `steps` of its own gets one more than its parent, and each row its container's."""
    result = np.empty(len(containers), np.uint8)
    rows: U8s = result.data
    index: i64
    for index in range(len(folders)):
        above: i64 = steps[parents[index]]
        if above and not steps[folders[index]]:
            steps[folders[index]] = min(above + 1, 255)
    for index in range(len(containers)):
        rows[index] = steps[containers[index]]
    return result


@cython.final
@cython.cclass
class Scoreboard:
    """A score for each document. Its work grows with those it is given. One thread at a time."""

    _lengths: ConstF64s
    _tie_order: ConstU64s
    _scores: F64s
    _listed: U8s
    _documents: U32s
    _count: i64
    _a: float
    _b: float
    _c: float
    _d: float
    _e: float
    _f: float

    def __init__(self, lengths: ConstF64s, tie_order: ConstU64s) -> None:
        self._lengths = lengths
        self._tie_order = tie_order
        self._scores = np.zeros(len(lengths)).data
        self._listed = np.zeros(len(lengths), np.uint8).data
        self._documents = np.empty(len(lengths) + 1, np.uint32).data
        self._count = 0

    def clear(self) -> None:
        index: i64
        if 4 * self._count > len(self._listed):  # filling is several times as fast as picking
            np.asarray(self._scores).fill(0)
            np.asarray(self._listed).fill(0)
            self._count = 0
        for index in range(self._count):
            self._scores[self._documents[index]] = 0
            self._listed[self._documents[index]] = 0
        self._count = 0

    def enter(self, documents: ConstU32s) -> None:
        """Lists documents that may have nothing to score."""
        index: i64
        for index in range(len(documents)):
            self._documents[self._count] = documents[index]
            self._count += 1 - self._listed[documents[index]]
            self._listed[documents[index]] = 1

    def add(
        self, cells: ConstU64s, allowed: Bytes, weight: float, curve: tuple[float, ...], flags: ConstF64s
    ) -> None:
        """Adds weight * (factor * (a tf + b length + c) / (d tf + e length + f) + bonus) for each cell.

        `curve` is a to f; `flags` holds a factor and a bonus for each value of a cell's flags.
        An empty `allowed` mask allows every document.
        """
        self._set_curve(curve)
        scores: F64s = self._scores
        listed: U8s = self._listed
        documents: U32s = self._documents
        lengths: ConstF64s = self._lengths
        count: i64 = self._count
        index: i64
        for index in range(len(cells)):
            cell: u64 = cells[index]
            document: i64 = cell >> DOCUMENT_SHIFT
            if len(allowed) == 0 or allowed[document]:
                at: i64 = 2 * (cell >> FLAGS_SHIFT & FLAGS_MASK)
                saturated: float = self._saturated(cell & MAX_OCCURRENCES, lengths[document])
                scores[document] += weight * (flags[at] * saturated + flags[at + 1])
                documents[count] = document
                count += 1 - listed[document]
                listed[document] = 1
        self._count = count

    def add_scores(self, documents: ConstU32s, scores: ConstF64s) -> None:
        index: i64
        self.enter(documents)
        for index in range(len(documents)):
            self._scores[documents[index]] += scores[index]

    def add_to_listed(self, occurrences: Bytes, weight: float, curve: tuple[float, ...]) -> None:
        """The same, for the documents listed so far, from a word's occurrences in every document."""
        self._set_curve(curve)
        index: i64
        for index in range(self._count):
            document: i64 = self._documents[index]
            if occurrences[document]:
                self._scores[document] += weight * self._saturated(
                    occurrences[document], self._lengths[document]
                )

    def _set_curve(self, curve: tuple[float, ...]) -> None:
        self._a, self._b, self._c, self._d, self._e, self._f = curve

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _saturated(self, times: i64, length: float) -> float:
        return (self._a * times + self._b * length + self._c) / (self._d * times + self._e * length + self._f)

    def count(self) -> int:
        return self._count

    def all_scores(self) -> np.ndarray:
        return np.array(self._scores)

    def scores_of(self, documents: list[int]) -> list[float]:
        document: i64
        return [self._scores[document] for document in documents]

    def best(self, limit: i64) -> tuple[list[int], list[float]]:
        """The best documents and their scores, best first."""
        size: i64 = min(limit, self._count)
        heap: U32s = np.empty(size + 1, np.uint32).data  # the worst at its root
        index: i64
        for index in range(size):
            heap[index] = self._documents[index]
        for index in range(size // 2 - 1, -1, -1):
            self._sift_down(heap, size, index, heap[index])
        lowest: float = self._scores[heap[0]] if size else 0
        for index in range(size, self._count if size else 0):
            document: i64 = self._documents[index]
            if self._scores[document] >= lowest and self._is_worse(heap[0], document):
                self._sift_down(heap, size, 0, document)
                lowest = self._scores[heap[0]]
        for index in range(size - 1, 0, -1):
            worst: i64 = heap[0]
            self._sift_down(heap, index, 0, heap[index])
            heap[index] = worst
        return [heap[index] for index in range(size)], [self._scores[heap[index]] for index in range(size)]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _is_worse(self, one: i64, other: i64) -> flag:
        if self._scores[one] != self._scores[other]:
            is_lower: flag = self._scores[one] < self._scores[other]
            return is_lower
        return self._tie_order[one] > self._tie_order[other]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _sift_down(self, heap: U32s, size: i64, at: i64, document: i64) -> i64:
        while 2 * at + 1 < size:
            child: i64 = 2 * at + 1
            if child + 1 < size and self._is_worse(heap[child + 1], heap[child]):
                child += 1
            if not self._is_worse(heap[child], document):
                break
            heap[at] = heap[child]
            at = child
        heap[at] = document
        return 0


def differing_bits(rows: ConstU64s, query: ConstU64s) -> np.ndarray:
    """The Hamming distance from `query` to each row of its length."""
    width: i64 = len(query)
    result = np.empty(len(rows) // width, np.uint32)
    distances: U32s = result.data
    row: i64
    index: i64
    with cython.nogil:
        for row in range(len(distances)):
            total: u64 = 0
            for index in range(width):
                bits: u64 = rows[row * width + index] ^ query[index]
                bits -= bits >> 1 & EVERY_SECOND
                bits = (bits & EVERY_PAIR) + (bits >> 2 & EVERY_PAIR)
                bits = bits + (bits >> 4) & EVERY_NIBBLE
                total += bits * EVERY_BYTE >> 56 & 127
            distances[row] = total
    return result
