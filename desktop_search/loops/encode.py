# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Packs posting lists and the dictionary into bytes.

A group     up to eight values, all as wide as the widest. Its code is that width's place in layout.WIDTHS.
A list      the positions of each block; the number of postings (a varint); the rows of each block.
A block     up to 128 postings. Its positions are all its groups' codes, two a byte, and then those groups.
            Its rows are, for every eight postings, a byte of two codes, a group of row gaps - 1 and a group
            of occurrences - 1. So that it can be skipped, the rows of any block but the last start with
            their size (two bytes), the rows that they advance and the size of their positions (varints).
A term      how much it adds << 4 | how much of the last term's spelling it keeps (a varint); its tag, plus
            128 if it has two spellings; the added bytes; the sizes of its list's two parts (varints).
The index   the number of terms and the size of the longest key; then for every sixteenth term, which keeps
            nothing of the last, where it and its list start.
"""

import cython
import numpy as np

from desktop_search.loops import layout
from desktop_search.loops.invert import PostingLists

if not cython.compiled:
    from desktop_search.loops.views import Bytes, ConstU32s, Table, U8s, U32s, i64, put_eight, u64

WIDTHS = cython.declare(Table, layout.WIDTHS)
CODES = cython.declare(
    Table,
    np.searchsorted(1 << np.array(list(layout.WIDTHS)), np.arange(4097), "right").astype("u1").tobytes(),
)
"""For a group whose widest value is up to 4,096."""
PADDING = cython.declare(i64, len(layout.PADDING))


def encode_lists(lists: PostingLists) -> tuple[np.ndarray, np.ndarray]:
    """The lists' bytes, and for each list the size of its positions and of its rows."""
    starts: ConstU32s = lists.starts.data
    rows: ConstU32s = lists.rows.data
    occurrences: ConstU32s = lists.occurrences.data
    position_starts: ConstU32s = lists.position_starts.data
    positions: ConstU32s = lists.positions.data
    result = np.empty(4 * len(positions) + 8 * len(rows) + 8 * len(starts) + PADDING, np.uint8)
    result_sizes = np.empty(2 * len(starts) - 2, np.uint32)
    target: U8s = result.data
    sizes: U32s = result_sizes.data
    block_sizes: U32s = np.zeros(len(rows) // 128 + 1, np.uint32).data
    columns: U32s = np.empty(2 * 136, np.uint32).data  # each with room to fill its last group
    at: i64 = 0
    term: i64
    block: i64
    code: i64
    place: i64
    index: i64
    with cython.nogil:
        for term in range(len(starts) - 1):
            first: i64 = starts[term]
            last: i64 = starts[term + 1]
            blocks: i64 = last - first + 127 >> 7
            source: i64 = position_starts[term]
            began: i64 = at
            for block in range(blocks):
                end: i64 = position_starts[term + 1]
                if source < end and block + 1 < blocks:
                    end = source
                    for index in range(first + 128 * block, first + 128 * block + 128):
                        end += occurrences[index]
                codes_at: i64 = at
                at += end - source + 15 >> 4
                for index in range(end - source + 7 >> 3):
                    count: i64 = min(8, end - source - 8 * index)
                    if count == 8:
                        code = _put_group(target, at, positions, source + 8 * index)
                    else:
                        for place in range(8):
                            columns[place] = positions[min(source + 8 * index + place, end - 1)]
                        code = _put_group(target, at, columns, 0)
                    at += count * WIDTHS[code] + 7 >> 3
                    target[codes_at + (index >> 1)] = (
                        target[codes_at + (index >> 1)] | code << 4 if index & 1 else code
                    )
                source = end
                block_sizes[block] = at - codes_at
            sizes[2 * term] = at - began

            began = at
            at = _put_varint(target, at, last - first)
            previous: i64 = -1
            for block in range(blocks):
                postings: i64 = min(128, last - first)
                before: i64 = previous
                for index in range(postings):
                    columns[index] = rows[first + index] - previous - 1
                    columns[136 + index] = occurrences[first + index] - 1
                    previous = rows[first + index]
                for place in range(8):
                    columns[postings + place] = columns[136 + postings + place] = 0
                first += postings
                header: i64 = at
                if first < last:
                    at = _put_varint(
                        target, _put_varint(target, at + 2, previous - before), block_sizes[block]
                    )
                groups_at: i64 = at
                for index in range(0, postings, 8):
                    count = min(8, postings - index)
                    codes_at = at
                    code = _put_group(target, at + 1, columns, index)
                    at += 1 + (count * WIDTHS[code] + 7 >> 3)
                    second: i64 = _put_group(target, at, columns, 136 + index)
                    at += count * WIDTHS[second] + 7 >> 3
                    target[codes_at] = code | second << 4
                if first < last:
                    target[header] = at - groups_at & 255
                    target[header + 1] = at - groups_at >> 8
            sizes[2 * term + 1] = at - began
    return result[:at], result_sizes


def encode_terms(keys: Bytes, key_starts: ConstU32s, sizes: ConstU32s) -> tuple[np.ndarray, np.ndarray]:
    """The terms and their index, from sorted keys and the sizes of their lists."""
    terms: i64 = len(key_starts) - 1
    result = np.zeros(len(keys) + 12 * terms + PADDING, np.uint8)
    result_index = np.empty(2 + 2 * (terms + 15 >> 4), np.uint32)
    target: U8s = result.data
    term_index: U32s = result_index.data
    at: i64 = 0
    list_start: i64 = 0
    longest: i64 = 0
    previous_length: i64 = 0
    term: i64
    index: i64
    with cython.nogil:
        for term in range(terms):
            start: i64 = key_starts[term]
            end: i64 = key_starts[term + 1]
            longest = max(longest, end - start)
            has_two: i64 = keys[end - 4] != 0
            length: i64 = end - start - 4 + has_two
            kept: i64 = 0
            if term & 15:
                most: i64 = min(15, length, previous_length)
                while kept < most and keys[start + kept] == keys[key_starts[term - 1] + kept]:
                    kept += 1
            else:
                term_index[2 + (term >> 3)] = at
                term_index[3 + (term >> 3)] = list_start
            at = _put_varint(target, at, length - kept << 4 | kept)
            target[at] = keys[end - 2] | has_two << 7
            for index in range(length - kept):
                target[at + 1 + index] = keys[start + kept + index]
            at = _put_varint(target, at + 1 + length - kept, sizes[2 * term])
            at = _put_varint(target, at, sizes[2 * term + 1])
            list_start += sizes[2 * term] + sizes[2 * term + 1]
            previous_length = length
    term_index[0] = terms
    term_index[1] = longest
    return result[: at + PADDING], result_index


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _put_group(target: U8s, at: i64, values: ConstU32s, first: i64) -> i64:
    """Returns its code. It may write over the bytes that follow."""
    widest: i64 = 0
    index: i64
    for index in range(8):
        widest |= values[first + index]
    code: i64 = CODES[min(widest, 4096)] + (widest >= 1 << 14) + (widest >= 1 << 16) + (widest >= 1 << 20)
    width: u64 = WIDTHS[code]
    pending: u64 = 0
    bits: u64 = 0
    for index in range(0, 8, 2):
        pair: u64 = values[first + index + 1]
        pending |= (pair << width | values[first + index]) << bits
        put_eight(target, at, pending)
        bits += 2 * width
        at += bits >> 3
        pending >>= bits & 56
        bits &= 7
    return code


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _put_varint(target: U8s, at: i64, value: i64) -> i64:
    while value >= 128:
        target[at] = value & 127 | 128
        value >>= 7
        at += 1
    target[at] = value
    return at + 1
