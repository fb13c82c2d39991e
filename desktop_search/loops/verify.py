# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Proves that a dictionary and its lists are as encode.py describes them.

The other loops trust those bytes and check no bounds. A checksum shows only that they are as written.
"""

import cython

from desktop_search.loops import layout

if not cython.compiled:
    from desktop_search.loops.layout import HIGH_HALF_SHIFT, TAG_MASK
    from desktop_search.loops.views import Bytes, ConstU32s, ConstU64s, Table, eight_at, flag, i64, u64

WIDTHS = cython.declare(Table, layout.WIDTHS)
PADDING = cython.declare(i64, len(layout.PADDING))
TAG_BASE = cython.declare(i64, layout.TAG_BASE)
LOW_HALF = cython.declare(u64, 0xFFFFFFFF)
TOO_LARGE = cython.declare(i64, 1 << 40)
ONE = cython.declare(u64, 1)


@cython.final
@cython.cclass
class Verifier:
    """A cursor over one section's bytes, which it never reads past the end of."""

    _data: Bytes
    _at: i64
    _end: i64

    def __init__(self, data: Bytes) -> None:
        self._data = data

    def is_dictionary(self, index: ConstU32s, postings_size: i64) -> flag:
        """Whether the bytes are the terms of `index`, with lists that lie within the postings."""
        self._at = 0
        self._end = len(self._data) - PADDING
        if self._end < 0 or len(index) < 2:
            return False
        terms: i64 = index[0]
        longest: i64 = index[1]
        if len(index) != 2 + 2 * (terms + 15 >> 4) or longest > self._end + 4:
            return False
        list_start: i64 = 0
        length: i64 = 0
        term: i64
        at: i64
        for term in range(terms):
            if term & 15 == 0:
                length = 0
                if index[2 + (term >> 3)] != self._at or index[3 + (term >> 3)] != list_start:
                    return False
            header: i64 = self._varint()
            added: i64 = header >> 4
            if header & 15 > length or self._at + 1 + added > self._end:
                return False
            tag: i64 = self._data[self._at]
            length = (header & 15) + added
            if tag & TAG_MASK < TAG_BASE or length + 4 - (tag >> 7) > longest:
                return False
            for at in range(self._at + 1, self._at + 1 + added):
                if self._data[at] == 10:
                    return False
            self._at += 1 + added
            list_start += self._varint()
            list_start += self._varint()
            if list_start > postings_size - PADDING:
                return False
        return self._at == self._end

    def are_lists(self, selection: ConstU64s, rows: i64) -> flag:
        """Whether each selected list decodes to rows below `rows`, and fills exactly its bytes."""
        entry: i64 = 0
        with cython.nogil:
            while entry < len(selection):
                positions: i64 = selection[entry + 1] >> HIGH_HALF_SHIFT
                self._at = selection[entry + 1] & LOW_HALF
                self._end = selection[entry] & LOW_HALF
                if self._end > len(self._data) - PADDING or not self._is_list(positions, rows):
                    break
                entry += 3
        return entry == len(selection)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_list(self, positions: i64, rows: i64) -> flag:
        positions_end: i64 = self._at
        is_placed: flag = positions != positions_end
        left: i64 = self._varint()
        row: i64 = -1
        first: i64
        index: i64
        if not 0 < left <= rows:
            return False
        while left:
            count: i64 = min(left, 128)
            left -= count
            size: i64 = 0
            last_row: i64 = 0
            next_positions: i64 = positions_end
            if left:
                size = self._bits(8 * self._at, 16)
                self._at += 2
                last_row = row + self._varint()
                next_positions = positions + self._varint()
            groups_at: i64 = self._at
            total: i64 = 0
            for first in range(0, count, 8):
                if self._at >= self._end:
                    return False
                members: i64 = min(8, count - first)
                gap_width: i64 = WIDTHS[self._data[self._at] & 15]
                width: i64 = WIDTHS[self._data[self._at] >> 4]
                second: i64 = self._at + 1 + (members * gap_width + 7 >> 3)
                for index in range(members):
                    row += self._bits(8 * self._at + 8 + index * gap_width, gap_width) + 1
                    total += self._bits(8 * second + index * width, width) + 1
                self._at = second + (members * width + 7 >> 3)
            if row >= rows or self._at > self._end or next_positions > positions_end:
                return False
            if left and (row != last_row or self._at - groups_at != size):
                return False
            if not self._are_positions(positions, next_positions, total * is_placed):
                return False
            positions = next_positions
        return self._at == self._end

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _are_positions(self, start: i64, end: i64, count: i64) -> flag:
        at: i64 = start + (count + 15 >> 4)
        group: i64
        if at > end:
            return False
        for group in range(count + 7 >> 3):
            width: i64 = WIDTHS[self._data[start + (group >> 1)] >> 4 * (group & 1) & 15]
            at += min(8, count - 8 * group) * width + 7 >> 3
        return at == end

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _bits(self, bit: i64, width: i64) -> i64:
        """A group that starts before the end stops within the padding."""
        return eight_at(self._data, bit >> 3) >> (bit & 7) & (ONE << width) - 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _varint(self) -> i64:
        """TOO_LARGE, which fails whatever check follows, if it runs past the end or past five bytes."""
        value: i64 = 0
        shift: i64 = 0
        while self._at < self._end and shift < 35:
            byte: i64 = self._data[self._at]
            self._at += 1
            value |= (byte & 127) << shift
            if byte < 128:
                return value
            shift += 7
        return TOO_LARGE
