# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Finds terms in the dictionaries that encode.py describes, and lists them as a selection (see layout.py)."""

from collections.abc import Sequence

import cython
import numpy as np

from desktop_search.loops import layout

if not cython.compiled:
    from desktop_search.loops.layout import (
        FIELD_SHIFT,
        HIGH_HALF_SHIFT,
        MAX_TERM_WORDS,
        SEGMENT_SHIFT,
        TAG_MASK,
    )
    from desktop_search.loops.views import (
        Bytes,
        ConstU32s,
        ConstU64s,
        U8s,
        U32s,
        U64s,
        eight_at,
        flag,
        i64,
        put_eight,
        u64,
    )

ANY_LANGUAGE = cython.declare(u64, layout.ANY_LANGUAGE)
TAG_BASE = cython.declare(i64, layout.TAG_BASE)
UNJOINED = cython.declare(i64, layout.UNJOINED)
SUMMED = cython.declare(u64, layout.SUMMED)
TYPED = cython.declare(i64, layout.Grade.TYPED)
FORM = cython.declare(i64, layout.Grade.FORM)
TERM_BITS = cython.declare(i64, layout.STEM_TERM_BITS)
ONE = cython.declare(u64, 1)


@cython.final
@cython.cclass
class Dictionary:
    """A cursor over one segment's terms. One thread at a time."""

    _data: Bytes
    _index: ConstU32s
    _stems: ConstU64s
    _initials: dict[bytes, tuple[int, int]]
    _size: i64
    # The term that the cursor is on, and its list.
    _term: i64
    _at: i64
    _key: U8s
    _kept: i64
    _length: i64
    _tag: i64
    _start: u64
    _middle: u64
    _end: u64

    def __init__(
        self, data: Bytes, index: ConstU32s, stems: ConstU64s, initials: dict[bytes, tuple[int, int]]
    ) -> None:
        self._data = data
        self._index = index
        self._stems = stems
        self._initials = initials
        self._size = self._term = index[0]
        self._key = np.zeros(index[1] + len(layout.PADDING), np.uint8).data

    def __len__(self) -> int:
        return self._size

    def terms_starting(self, prefix: bytes) -> tuple[int, int]:
        return self._seek_ranked(prefix, 1), self._seek_ranked(prefix, 2)

    def entries(self, first: i64, last: i64, segment: u64) -> tuple[np.ndarray, np.ndarray]:
        """The keys of a range of terms, end to end, and the selection of them all."""
        size: i64 = 0
        term: i64
        at: i64
        for term in range(first, last):
            self._seek(term)
            size += self._length
        lines, result = np.empty(size, np.uint8), np.empty(3 * (last - first), np.uint64)
        keys: U8s = lines.data
        selection: U64s = result.data
        size = 0
        for term in range(first, last):
            self._seek(term)
            for at in range(self._length):
                keys[size + at] = self._key[at]
            size += self._length
            selection[3 * (term - first)] = (
                segment << SEGMENT_SHIFT | self._tag << HIGH_HALF_SHIFT | self._end
            )
            selection[3 * (term - first) + 1] = self._start << HIGH_HALF_SHIFT | self._middle
            selection[3 * (term - first) + 2] = ANY_LANGUAGE
        return lines, result

    def matching(self, first: i64, last: i64, pattern: Bytes) -> np.ndarray:
        """The terms in a range with a spelling that fits a pattern, in which * and ? are wildcards."""
        result = np.empty(last - first, np.uint32)
        terms: U32s = result.data
        count: i64 = 0
        ending: i64 = pattern[len(pattern) - 1]
        is_open_ended: flag = ending == 0x2A or ending == 0x3F
        term: i64
        with cython.nogil:
            for term in range(first, last):
                self._seek(term)
                terms[count] = term
                if self._key[self._length - 4]:  # it has two spellings
                    second: i64 = 1
                    while self._key[second - 1]:
                        second += 1
                    count += (second > 1 and _fits(self._key, 0, pattern)) or _fits(
                        self._key, second, pattern
                    )
                elif self._length > 4 and (is_open_ended or self._key[self._length - 5] == ending):
                    count += _fits(self._key, 0, pattern)
        return result[:count]

    def alike(self, first: i64, last: i64, word: Bytes, edits: i64) -> list[bytes]:
        """Plain spellings in a range that could lie within `edits` edits of `word`. It misses none."""
        spellings = []
        in_word: u64 = 0
        letters: i64 = 0
        hopeless: i64 = 16  # a term that keeps this much of the last has too many strange letters too
        term: i64
        at: i64
        place: i64
        for at in range(len(word)):
            letters += word[at] & 0xC0 != 0x80
            in_word |= ONE << (word[at] & 63) if word[at] < 0xC0 else 0
        for term in range(first, last):
            self._seek(term)
            if self._kept >= hopeless:
                continue
            length: i64 = 0
            strangers: i64 = edits
            at = 0
            while self._key[at] >= 0x61 and strangers >= 0:
                ends_letter: flag = self._key[at + 1] & 0xC0 != 0x80
                length += ends_letter
                strangers -= ends_letter and in_word >> (self._key[at] & 63) & 1 == 0
                at += 1
            hopeless = at if strangers < 0 else at + 1
            if strangers >= 0 and self._key[at] == 0 and letters - edits <= length <= letters + edits:
                spellings.append(bytes([self._key[place] for place in range(at)]))
        return spellings

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _seek(self, term: i64) -> i64:
        if not term - 16 <= self._term <= term:
            self._term = (term & -16) - 1
            self._at = self._index[2 + 2 * (term >> 4)]
            self._end = self._index[3 + 2 * (term >> 4)]
        while self._term < term:
            self._advance()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _advance(self) -> i64:
        header: i64 = self._varint()
        kept: i64 = header & 15
        at: i64 = self._at + 1
        tag: i64 = self._data[at - 1]
        copied: i64
        for copied in range(0, (header >> 4) + 1, 8):
            put_eight(self._key, kept + copied, eight_at(self._data, at + copied))
        end: i64 = kept + (header >> 4)
        self._key[end] = self._key[end + 1] = 0
        end += 2 - (tag >> 7)
        self._key[end] = tag & TAG_MASK
        self._key[end + 1] = 10
        self._kept = kept
        self._tag = tag & TAG_MASK
        self._length = end + 2
        self._at = at + (header >> 4)
        self._start = self._end
        self._middle = self._start + self._varint()
        self._end = self._middle + self._varint()
        self._term += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _varint(self) -> i64:
        at: i64 = self._at
        goes_on: i64 = self._data[at] >> 7  # one byte or two is a coin toss, so do not branch on it
        value: i64 = self._data[at] & 127 | (self._data[at + 1] & 127) << 7 & -goes_on
        at += goes_on
        shift: i64 = 14
        while self._data[at] >= 128:
            at += 1
            value |= cython.cast(i64, self._data[at] & 127) << shift
            shift += 7
        self._at = at + 1
        return value

    @cython.cfunc
    @cython.exceptval(check=False)
    def _compare(self, prefix: bytes) -> i64:
        """0, 1 or 2 as the key lies before the keys with this prefix, among them, or after."""
        at: i64
        for at in range(min(self._length, len(prefix))):
            byte: i64 = prefix[at]
            if self._key[at] != byte:
                return 0 if self._key[at] < byte else 2
        return self._length >= len(prefix)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _seek_ranked(self, prefix: bytes, rank: i64) -> i64:
        """The first term that compares as at least `rank`."""
        low: i64 = 0
        high: i64 = self._size + 15 >> 4
        while low < high:
            middle: i64 = low + high >> 1
            self._term = self._size
            self._seek(16 * middle)
            if self._compare(prefix) < rank:
                low = middle + 1
            else:
                high = middle
        term: i64
        for term in range(max(0, 16 * low - 15), min(16 * low, self._size)):
            self._seek(term)
            if self._compare(prefix) >= rank:
                return term
        return min(16 * low, self._size)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _first_stem(self, stem: u64) -> i64:
        """Hashes are spread evenly, so it starts where the stem should be and gallops from there."""
        size: i64 = len(self._stems)
        low: i64 = (stem >> 32 - TERM_BITS) * size >> 32
        high: i64 = low
        stride: i64 = 32
        while low > 0 and self._stems[low - 1] >> TERM_BITS >= stem:
            high = low
            low = max(0, low - stride)
            stride *= 2
        while high < size and self._stems[high] >> TERM_BITS < stem:
            low = high
            high = min(size, high + stride)
            stride *= 2
        while low < high:
            middle: i64 = low + high >> 1
            if self._stems[middle] >> TERM_BITS < stem:
                low = middle + 1
            else:
                high = middle
        return low


@cython.final
@cython.cclass
class Selector:
    """The maker of selections from the dictionaries of all segments. One thread at a time."""

    _dictionaries: list[Dictionary]
    _entry_of_term: U32s
    _entries: U64s
    _terms: U32s
    _count: i64

    def __init__(self, dictionaries: list[Dictionary]) -> None:
        self._dictionaries = dictionaries
        self._entry_of_term = np.zeros(max(map(len, dictionaries), default=0) + 1, np.uint32).data
        self._reserve(1 << 10)

    def select(self, rules: Sequence[tuple[object, int, int]], fields: i64) -> np.ndarray:
        """The terms in `fields` (a bit each) that the rules name. A term takes its first rule's grade.

        A rule is (what, grade, languages). `what` is a key prefix, a stem's hash, or a list holding
        each segment's term numbers.
        """
        dictionary: Dictionary
        chosen: ConstU32s
        grade: u64
        languages: u64
        segment: u64
        index: i64
        self._count = 0
        for segment in range(len(self._dictionaries)):
            dictionary = self._dictionaries[segment]
            first_entry: i64 = self._count
            try:
                for what, grade, languages in rules:
                    marks: u64 = segment << SEGMENT_SHIFT - HIGH_HALF_SHIFT | grade
                    if isinstance(what, bytes):
                        self._take_starting(dictionary, what, fields, marks, languages)
                    elif isinstance(what, list):
                        chosen = what[segment]
                        for index in range(len(chosen)):
                            self._take(dictionary, chosen[index], fields, marks, languages)
                    else:
                        stem: u64 = what  # type: ignore[assignment]
                        stem >>= TERM_BITS
                        for index in range(dictionary._first_stem(stem), len(dictionary._stems)):
                            term: u64 = dictionary._stems[index] - (stem << TERM_BITS)
                            if term >> TERM_BITS:
                                break
                            self._take(dictionary, term, fields, marks, languages)
            finally:
                for index in range(first_entry, self._count):
                    self._entry_of_term[self._terms[index]] = 0
        result = np.empty(3 * self._count, np.uint64)
        entries: U64s = result.data
        for index in range(3 * self._count):
            entries[index] = self._entries[index]
        return result

    @cython.cfunc
    @cython.exceptval(-1)
    def _take_starting(
        self, dictionary: Dictionary, prefix: bytes, fields: i64, marks: u64, languages: u64
    ) -> i64:
        initial = dictionary._initials.get(prefix) if fields & UNJOINED and fields & 1 else None
        first: i64 = dictionary._seek_ranked(prefix, 1)
        term: i64
        for term in range(first, dictionary._size):
            dictionary._seek(term)
            if (term == first or dictionary._kept < len(prefix)) and dictionary._compare(prefix) != 1:
                break
            self._take(dictionary, term, fields, marks, languages)
            if initial is not None and dictionary._tag == TAG_BASE + 1:
                self._entries[3 * self._entry_of_term[term] - 3] |= SUMMED << HIGH_HALF_SHIFT
        if initial is not None:
            start: u64 = initial[0]
            end: u64 = initial[1]
            self._append(
                dictionary._size,
                (marks | TAG_BASE + 1) << HIGH_HALF_SHIFT | end,
                start << HIGH_HALF_SHIFT | start,
                languages,
            )
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _take(self, dictionary: Dictionary, term: i64, fields: i64, marks: u64, languages: u64) -> i64:
        dictionary._seek(term)
        tag: i64 = dictionary._tag
        if fields >> (tag - TAG_BASE >> FIELD_SHIFT) & 1 == 0 or (
            fields & UNJOINED and tag & MAX_TERM_WORDS > 1
        ):
            return 0
        if self._entry_of_term[term]:
            self._entries[3 * self._entry_of_term[term] - 1] |= languages
            return 0
        offsets: u64 = dictionary._start << HIGH_HALF_SHIFT | dictionary._middle
        return self._append(term, (marks | tag) << HIGH_HALF_SHIFT | dictionary._end, offsets, languages)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def _append(self, term: i64, head: u64, offsets: u64, languages: u64) -> i64:
        count: i64 = self._count
        if count == len(self._terms):
            self._grow()
        self._terms[count] = term
        self._entries[3 * count] = head
        self._entries[3 * count + 1] = offsets
        self._entries[3 * count + 2] = languages
        self._count = self._entry_of_term[term] = count + 1
        return 0

    def _grow(self) -> None:
        entries: U64s = self._entries
        terms: U32s = self._terms
        self._reserve(2 * len(terms))
        self._entries[: len(entries)] = entries
        self._terms[: len(terms)] = terms

    def _reserve(self, count: i64) -> None:
        self._entries = np.empty(3 * count, np.uint64).data
        self._terms = np.empty(count, np.uint32).data


def keep_lists(selection: ConstU64s, fields: i64, typed: i64, widest_completion: i64) -> np.ndarray:
    """The part of a selection that lies in `fields`, and has no loose term that joins more parts.

    `typed` is 1 for only the terms as they were typed, 0 for only the others, and -1 for both.
    """
    result = np.empty(len(selection), np.uint64)
    kept: U64s = result.data
    count: i64 = 0
    entry: i64
    for entry in range(0, len(selection), 3):
        marks: i64 = selection[entry] >> HIGH_HALF_SHIFT
        kept[count] = selection[entry]
        kept[count + 1] = selection[entry + 1]
        kept[count + 2] = selection[entry + 2]
        if fields >> ((marks & TAG_MASK) - TAG_BASE >> FIELD_SHIFT) & 1 and (marks & TYPED == 0) != typed:
            count += 3 * (marks & MAX_TERM_WORDS <= widest_completion or marks & (TYPED | FORM) != 0)
    return result[:count]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fits(keys: U8s, at: i64, pattern: Bytes) -> flag:
    """On a mismatch, the latest star takes one more byte. Earlier stars never need to."""
    index: i64 = 0
    after_star: i64 = -1
    star_end: i64 = 0
    while keys[at]:
        wanted: i64 = pattern[index] if index < len(pattern) else 0
        if wanted == 0x2A:
            index = after_star = index + 1
            star_end = at
        elif wanted == keys[at] or (wanted == 0x3F and keys[at] & 0xC0 != 0x80):
            index += 1
            at += 1
            while wanted == 0x3F and keys[at] & 0xC0 == 0x80:
                at += 1
        elif after_star < 0:
            return False
        else:
            index = after_star
            at = star_end = star_end + 1
            while index < len(pattern) and pattern[index] != 0x3F and keys[at] and keys[at] != pattern[index]:
                at = star_end = star_end + 1
    return index == len(pattern) or (index + 1 == len(pattern) and pattern[index] == 0x2A)
