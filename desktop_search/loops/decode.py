# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Reads the posting lists that encode.py describes, across all the segments of a snapshot.

A selection (see layout.py) names the lists to read. Rows are numbered through the snapshot. `owners` maps
each to its document, or to len(owners) if it is dead.
"""

from collections.abc import Callable

import cython
import numpy as np

from desktop_search.loops import layout
from desktop_search.loops.invert import PostingLists

if not cython.compiled:
    from desktop_search.loops.layout import (
        DOCUMENT_SHIFT,
        FIELD_SHIFT,
        FLAGS_SHIFT,
        HIGH_HALF_SHIFT,
        LABEL_SHIFT,
        MARKS_MASK,
        MAX_OCCURRENCES,
        MAX_TERM_WORDS,
        PLACE_SHIFT,
        SEGMENT_SHIFT,
        TAG_MASK,
    )
    from desktop_search.loops.views import (
        Bytes,
        ConstU32s,
        ConstU64s,
        Table,
        U8s,
        U32s,
        U64s,
        eight_at,
        flag,
        i64,
        u64,
    )

ANY_LANGUAGE = cython.declare(u64, layout.ANY_LANGUAGE)
FIELD_POSITIONS = cython.declare(i64, layout.FIELD_POSITIONS)
TEXT_POSITIONS = cython.declare(i64, layout.TEXT_POSITIONS)
FIRST_REPEATING_FIELD = cython.declare(i64, layout.Field.HEADING)
TAG_BASE = cython.declare(i64, layout.TAG_BASE)
SUMMED = cython.declare(i64, layout.SUMMED)
GRADES = cython.declare(i64, layout.Grade.TYPED | layout.Grade.FORM)
PAGE_BITS = cython.declare(i64, layout.PAGE_BITS)
WIDTHS = cython.declare(Table, layout.WIDTHS)
PAIR_WIDTHS = cython.declare(Table, bytes([high + low for high in layout.WIDTHS for low in layout.WIDTHS]))
LOW_HALF = cython.declare(u64, 0xFFFFFFFF)
ONE = cython.declare(u64, 1)


@cython.final
@cython.cclass
class ListBytes:
    """One segment's lists. `verify(start, end)` checks a range of them, and sets its `verified_pages`."""

    data: Bytes
    verified_pages: Bytes
    verify: object
    languages: ConstU64s  # of each of its rows

    def __init__(
        self, data: Bytes, verified_pages: Bytes, verify: Callable[[int, int], object], languages: ConstU64s
    ) -> None:
        self.languages = languages
        self.data = data
        self.verified_pages = verified_pages
        self.verify = verify


@cython.final
@cython.cclass
class Postings:
    """A cursor over the lists of all segments, with scratch space. One thread at a time."""

    _segments: list[ListBytes]
    _first_rows: ConstU32s
    _owners: ConstU32s
    _cells: U64s
    _touched: U32s
    _is_wanted: U8s
    _usual_spans: np.ndarray
    _spans: U64s
    # The cursor: a place in one list, and the block that it has come to.
    _data: Bytes
    _languages: ConstU64s
    _first_row: i64
    _at: i64
    _left: i64
    _count: i64
    _groups_at: i64
    _row_before: i64
    _last_row: i64
    _positions: i64
    _next_positions: i64
    _columns: U32s  # once unpacked: 128 row gaps, then 128 occurrences, as they are stored
    _picks: U32s  # the block's wanted postings: row << 8 | place in the block

    def __init__(self, segments: list[ListBytes], first_rows: ConstU32s, owners: ConstU32s) -> None:
        self._segments = segments
        self._first_rows = first_rows
        self._owners = owners
        self._cells = np.zeros(len(owners) + 1, np.uint64).data
        self._touched = np.empty(len(owners) + 2, np.uint32).data
        self._is_wanted = np.zeros(len(owners), np.uint8).data
        self._usual_spans = np.empty(1 << 18, np.uint64)
        self._spans = self._usual_spans.data
        self._columns = np.empty(2 * 128, np.uint32).data
        self._picks = np.empty(129, np.uint32).data

    def tally(self, selection: ConstU64s) -> np.ndarray:
        """One cell for each live document that holds any of the selected terms, in no set order."""
        cells: U64s = self._cells
        touched: U32s = self._touched
        owners: ConstU32s = self._owners
        columns: U32s = self._columns
        dead: u64 = len(owners)
        count: i64 = 0
        entry: i64 = 0
        index: i64
        document: u64
        cell: u64
        self._verify(selection, False)
        while entry < len(selection):
            segment: u64 = self._enter(selection[entry] >> SEGMENT_SHIFT)
            with cython.nogil:
                while entry < len(selection) and selection[entry] >> SEGMENT_SHIFT == segment:
                    marks: i64 = selection[entry] >> HIGH_HALF_SHIFT & MARKS_MASK
                    field: i64 = (marks & TAG_MASK) - TAG_BASE >> FIELD_SHIFT
                    flags: u64 = (marks & GRADES | ONE << field) << FLAGS_SHIFT
                    counts: u64 = field < FIRST_REPEATING_FIELD and marks & SUMMED == 0
                    languages: u64 = selection[entry + 2]
                    is_for_all: flag = languages == ANY_LANGUAGE
                    if marks & ~TAG_MASK != SUMMED:  # else it has nothing to add, not even a grade
                        self._open(selection[entry + 1], segment)
                        while self._next_block():
                            row: i64 = self._row_before
                            for index in range(self._unpack(True, True)):
                                row += columns[index] + 1
                                document = (
                                    owners[row]
                                    if is_for_all or self._languages[row - self._first_row] & languages
                                    else dead
                                )
                                cell = cells[document]
                                touched[count] = document
                                count += cell == 0
                                cells[document] = cell + (columns[128 + index] + 1) * counts | flags
                    entry += 3
        result = np.empty(count, np.uint64)
        tallied: U64s = result.data
        count = 0
        for index in range(len(tallied)):
            document = touched[index]
            cell = cells[document]
            cells[document] = 0
            tallied[count] = document << DOCUMENT_SHIFT | cell
            count += (document != dead) & (cell & MAX_OCCURRENCES != 0)
        return result[:count]

    def spans(self, selection: ConstU64s, rows: ConstU32s, label: i64) -> np.ndarray:
        """Every occurrence of the selected terms in the given ascending rows, list after list."""
        index: i64
        self._verify(selection, True)
        for index in range(len(rows)):
            self._is_wanted[rows[index]] = 1
        try:
            count: i64 = self._fill_spans(selection, rows, label)
            if count + 8 <= len(self._spans):
                return self._usual_spans[:count].copy()
            result = np.empty(count + 8, np.uint64)
            self._spans = result.data
            self._fill_spans(selection, rows, label)
            self._spans = self._usual_spans.data
            return result[:count]
        finally:
            for index in range(len(rows)):
                self._is_wanted[rows[index]] = 0

    def unpack(self, selection: ConstU64s, ends: ConstU32s) -> PostingLists:
        """Joins lists, without dead rows and with each row replaced by its owner.

        Term `t` is made of the lists up to number `ends[t]`.
        """
        room: i64 = 0
        position_room: i64 = 8
        entry: i64
        index: i64
        self._verify(selection, True)
        for entry in range(0, len(selection), 3):
            room += self._open(selection[entry + 1], self._enter(selection[entry] >> SEGMENT_SHIFT))
            while self._next_block():
                for index in range(self._unpack(False, True)):
                    position_room += self._columns[128 + index] + 1
        bounds, postings = np.zeros((2, len(ends) + 1), np.uint32), np.empty((2, room + 1), np.uint32)
        gaps = np.empty(position_room, np.uint32)
        starts: U32s = bounds[0].data
        position_starts: U32s = bounds[1].data
        rows: U32s = postings[0].data
        occurrences: U32s = postings[1].data
        positions: U32s = gaps.data
        columns: U32s = self._columns
        count: i64 = 0
        size: i64 = 0
        term: i64 = 0
        for entry in range(0, len(selection), 3):
            is_placed: flag = selection[entry + 1] >> HIGH_HALF_SHIFT != selection[entry + 1] & LOW_HALF
            self._open(selection[entry + 1], self._enter(selection[entry] >> SEGMENT_SHIFT))
            while self._next_block():
                total: i64 = 0
                for index in range(self._unpack(True, True) * is_placed):
                    total += columns[128 + index] + 1
                at: i64 = self._positions + (total + 15 >> 4)
                for index in range(total + 7 >> 3):
                    width: i64 = self._width_of(index)
                    _get_group(self._data, 8 * at, width, positions, size + 8 * index)
                    at += width
                row: i64 = self._row_before
                source: i64 = size
                for index in range(self._count):
                    row += columns[index] + 1
                    times: i64 = columns[128 + index] + 1
                    if self._owners[row] != len(self._owners):
                        rows[count] = self._owners[row]
                        occurrences[count] = times
                        count += 1
                        for at in range(times * is_placed if source != size else 0):
                            positions[size + at] = positions[source + at]
                        size += times * is_placed
                    source += times * is_placed
            if entry + 3 == 3 * ends[term]:
                term += 1
                starts[term] = count
                position_starts[term] = size
        return PostingLists(bounds[0], postings[0, :count], postings[1, :count], bounds[1], gaps[:size])

    def live_counts(self, selection: ConstU64s) -> np.ndarray:
        """How many live rows each list holds."""
        result = np.zeros(len(selection) // 3, np.uint32)
        counts: U32s = result.data
        entry: i64
        index: i64
        self._verify(selection, False)
        for entry in range(len(counts)):
            self._open(selection[3 * entry + 1], self._enter(selection[3 * entry] >> SEGMENT_SHIFT))
            while self._next_block():
                row: i64 = self._row_before
                for index in range(self._unpack(True, False)):
                    row += self._columns[index] + 1
                    counts[entry] += self._owners[row] != len(self._owners)
        return result

    @cython.cfunc
    @cython.exceptval(-1)
    def _verify(self, selection: ConstU64s, with_positions: flag) -> i64:
        lists: ListBytes
        segment: i64 = -1
        entry: i64
        page: i64
        for entry in range(0, len(selection), 3):
            if segment != cython.cast(i64, selection[entry] >> SEGMENT_SHIFT):
                segment = selection[entry] >> SEGMENT_SHIFT
                lists = self._segments[segment]
            start: i64 = (
                selection[entry + 1] >> HIGH_HALF_SHIFT if with_positions else selection[entry + 1] & LOW_HALF
            )
            end: i64 = selection[entry] & LOW_HALF
            for page in range(start >> PAGE_BITS, (end - 1 >> PAGE_BITS) + 1):
                if not lists.verified_pages[page]:
                    lists.verify(start, end)  # type: ignore[operator]
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _fill_spans(self, selection: ConstU64s, rows: ConstU32s, label: i64) -> i64:
        """Counts on past the end of the buffer, so that the caller learns how much room it takes."""
        count: i64 = 0
        entry: i64 = 0
        while entry < len(selection):
            segment: u64 = self._enter(selection[entry] >> SEGMENT_SHIFT)
            with cython.nogil:
                first_wanted: i64 = _first_at_least(rows, 0, self._first_rows[segment])
                is_needed: flag = (
                    first_wanted < len(rows) and rows[first_wanted] < self._first_rows[segment + 1]
                )
                while entry < len(selection) and selection[entry] >> SEGMENT_SHIFT == segment:
                    if (
                        is_needed
                        and selection[entry + 1] >> HIGH_HALF_SHIFT != selection[entry + 1] & LOW_HALF
                    ):
                        tag: i64 = (selection[entry] >> HIGH_HALF_SHIFT & TAG_MASK) - TAG_BASE
                        first: i64 = (
                            TEXT_POSITIONS + (tag >> FIELD_SHIFT) * FIELD_POSITIONS
                            if tag >> FIELD_SHIFT
                            else 0
                        )
                        wanted: i64 = first_wanted
                        self._open(selection[entry + 1], segment)
                        while wanted < len(rows) and self._next_block():
                            if rows[wanted] <= self._last_row:
                                base: i64 = first << PLACE_SHIFT | label << LABEL_SHIFT | tag & MAX_TERM_WORDS
                                count = self._block_spans(selection[entry + 2], base, count)
                                if self._left:
                                    wanted = _first_at_least(rows, wanted, self._last_row + 1)
                    entry += 3
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _block_spans(self, languages: u64, base: u64, count: i64) -> i64:
        row: i64 = self._row_before
        picked: i64 = 0
        total: i64 = 0
        index: i64
        for index in range(self._unpack(True, False)):  # takes no branch on whether a row is wanted
            row += self._columns[index] + 1
            self._picks[picked] = row << 8 | index
            picked += self._is_wanted[row]
        if picked == 0:
            return count
        for index in range(self._unpack(False, True)):
            self._columns[index] = total
            total += self._columns[128 + index] + 1
        pair: i64 = 0
        pair_at: i64 = self._positions + (total + 15 >> 4)
        for index in range(picked):
            row = self._picks[index] >> 8
            posting: i64 = self._picks[index] & 255
            if languages != ANY_LANGUAGE and self._languages[row - self._first_row] & languages == 0:
                continue
            end: i64 = count + self._columns[128 + posting] + 1
            if end + 8 <= len(self._spans):
                group: i64 = self._columns[posting] >> 3
                skipped: i64 = self._columns[posting] & 7
                while pair < group >> 1:
                    pair_at += PAIR_WIDTHS[self._data[self._positions + pair]]
                    pair += 1
                at: i64 = pair_at + (group & 1) * WIDTHS[self._data[self._positions + pair] & 15]
                span: u64 = self._owners[row]
                span = span << DOCUMENT_SHIFT | base
                while count < end:
                    width: i64 = self._width_of(group)
                    self._put_spans(8 * at + skipped * width, width, span, count)
                    count += 8 - skipped
                    span = self._spans[count - 1]
                    skipped = 0
                    at += width
                    group += 1
            count = end
        return count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _put_spans(self, bit: u64, width: u64, span: u64, count: i64) -> i64:
        """Always eight, since those past the posting's end cost less than a branch would."""
        mask: u64 = (ONE << width) - 1
        index: i64
        for index in range(0, 8, 2):
            chunk: u64 = eight_at(self._data, bit >> 3) >> (bit & 7)
            bit += 2 * width
            span += (chunk & mask) << PLACE_SHIFT
            self._spans[count + index] = span
            span += (chunk >> width & mask) << PLACE_SHIFT
            self._spans[count + index + 1] = span
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _width_of(self, group: i64) -> i64:
        return WIDTHS[self._data[self._positions + (group >> 1)] >> 4 * (group & 1) & 15]

    @cython.cfunc
    @cython.exceptval(-1)
    def _enter(self, segment: i64) -> i64:
        lists: ListBytes = self._segments[segment]
        self._data = lists.data
        self._languages = lists.languages
        self._first_row = self._first_rows[segment]
        return segment

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _open(self, offsets: u64, segment: i64) -> i64:
        """Returns the number of postings in the list."""
        self._next_positions = offsets >> HIGH_HALF_SHIFT
        self._at = offsets & LOW_HALF
        self._left = self._varint()
        self._last_row = self._first_rows[segment]
        self._last_row -= 1
        return self._left

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _next_block(self) -> i64:
        """Reads only its header, so skipping a block is cheap."""
        self._count = min(self._left, 128)
        self._left -= self._count
        self._row_before = self._last_row
        self._positions = self._next_positions
        self._last_row = len(self._owners)
        self._groups_at = self._at
        if self._left:
            size: i64 = self._data[self._at] | self._data[self._at + 1] << 8
            self._at += 2
            self._last_row = self._row_before + self._varint()
            self._next_positions += self._varint()
            self._groups_at = self._at
            self._at += size
        return self._count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _unpack(self, with_gaps: flag, with_occurrences: flag) -> i64:
        """Unpacks the block's columns. Returns its number of postings."""
        at: i64 = self._groups_at
        index: i64
        for index in range(0, self._count, 8):
            codes: i64 = self._data[at]
            width: i64 = WIDTHS[codes & 15]
            if with_gaps:
                _get_group(self._data, 8 * (at + 1), width, self._columns, index)
            if with_occurrences:
                second: i64 = at + 1 + (min(8, self._count - index) * width + 7 >> 3)
                _get_group(self._data, 8 * second, WIDTHS[codes >> 4], self._columns, 128 + index)
            at += 1 + PAIR_WIDTHS[codes]
        return self._count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _varint(self) -> i64:
        value: i64 = 0
        shift: i64 = 0
        while True:
            byte: i64 = self._data[self._at]
            self._at += 1
            value |= (byte & 127) << shift
            if byte < 128:
                return value
            shift += 7


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _get_group(data: Bytes, bit: u64, width: u64, values: U32s, first: i64) -> i64:
    mask: u64 = (ONE << width) - 1
    index: i64
    for index in range(0, 8, 2):
        chunk: u64 = eight_at(data, bit >> 3) >> (bit & 7)
        bit += 2 * width
        values[first + index] = chunk & mask
        values[first + index + 1] = chunk >> width & mask
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _first_at_least(rows: ConstU32s, low: i64, row: i64) -> i64:
    """Gallops from `low`, since the answer is usually near."""
    stride: i64 = 1
    while low + stride <= len(rows) and rows[low + stride - 1] < row:
        low += stride
        stride *= 2
    while stride > 1:
        stride >>= 1
        if low + stride <= len(rows) and rows[low + stride - 1] < row:
            low += stride
    return low
