# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Reads the posting lists of index format 1.

A list      the number of postings and the size of its positions (varints); the positions; the blocks.
Positions   for each posting, varints: the first position, then the gaps.
A block     three 5-bit widths in two bytes; unless it is the last, two varints; then three bit-packed
            columns of up to 128 values: row gap - 1, occurrences - 1, and one that only served skipping.
"""

import cython
import numpy as np

from desktop_search.loops.invert import PostingLists

if not cython.compiled:
    from desktop_search.loops.views import Bytes, ConstU32s, U32s, i64, u64


@cython.final
@cython.cclass
class FirstFormatLists:
    _data: Bytes
    _at: i64

    def __init__(self, data: Bytes) -> None:
        self._data = data

    def unpack(self, offsets: ConstU32s, is_placed: Bytes) -> PostingLists:
        bounds = np.zeros((2, len(offsets) + 1), np.uint32)
        starts: U32s = bounds[0].data
        position_starts: U32s = bounds[1].data
        size: i64 = 0
        term: i64
        index: i64
        for term in range(len(offsets)):
            self._at = offsets[term]
            starts[term + 1] = starts[term] + self._varint()
            size += self._varint()
        postings, gaps = np.empty((2, starts[len(offsets)]), np.uint32), np.empty(size, np.uint32)
        rows: U32s = postings[0].data
        occurrences: U32s = postings[1].data
        positions: U32s = gaps.data
        count: i64 = 0
        for term in range(len(offsets)):
            self._at = offsets[term]
            left: i64 = self._varint()
            end: i64 = self._varint()
            end += self._at
            while is_placed[term] and self._at < end:
                positions[count] = self._varint()
                count += 1
            position_starts[term + 1] = count
            self._at = end
            row: i64 = -1
            while left:
                first: i64 = starts[term + 1] - left
                size = min(128, left)
                left -= size
                widths: i64 = self._data[self._at] | self._data[self._at + 1] << 8
                self._at += 2
                for index in range(2 if left else 0):  # noqa: B007
                    self._varint()
                for index in range(size):
                    row += self._bits(index * (widths & 31), widths & 31) + 1
                    rows[first + index] = row
                    bit: i64 = size * (widths & 31) + index * (widths >> 5 & 31)
                    occurrences[first + index] = self._bits(bit, widths >> 5 & 31) + 1
                self._at += size * ((widths & 31) + (widths >> 5 & 31) + (widths >> 10)) + 7 >> 3
        return PostingLists(bounds[0], postings[0], postings[1], bounds[1], gaps[:count])

    @cython.cfunc
    @cython.exceptval(check=False)
    def _bits(self, bit: i64, width: i64) -> i64:
        chunk: u64 = 0
        index: i64
        for index in range(4, -1, -1):
            chunk = chunk << 8 | self._data[self._at + (bit >> 3) + index]
        chunk >>= bit & 7
        return chunk - (chunk >> width << width)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _varint(self) -> i64:
        end: i64 = self._at
        while self._data[end] >= 128:
            end += 1
        value: i64 = 0
        at: i64
        for at in range(end, self._at - 1, -1):
            value = value << 7 | self._data[at] & 127
        self._at = end + 1
        return value
