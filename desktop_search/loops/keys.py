# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Loops over many keys at once. Key `i` is `keys[starts[i]:starts[i + 1]]`."""

import cython
import numpy as np

if not cython.compiled:
    from desktop_search.loops.views import Bytes, ConstU32s, ConstU64s, U8s, U32s, U64s, i64, u64

ALL_BITS = cython.declare(u64, 0xFFFFFFFFFFFFFFFF)
FNV_PRIME = cython.declare(u64, 0x100000001B3)
FNV_BASIS = cython.declare(u64, 0xCBF29CE484222325)


def eight_bytes(keys: Bytes, starts: ConstU32s, chosen: ConstU32s, skipped: i64) -> np.ndarray:
    """Eight bytes of each chosen key as a number that sorts like them. Zero past the key's end."""
    result = np.empty(len(chosen), np.uint64)
    numbers: U64s = result.data
    index: i64
    at: i64
    with cython.nogil:
        for index in range(len(chosen)):
            start: i64 = starts[chosen[index]] + skipped
            end: i64 = starts[chosen[index] + 1]
            number: u64 = 0
            for at in range(start, start + 8):
                number = number << 8 | (keys[at] if at < end else 0)
            numbers[index] = number
    return result


def copy_ranges(source: Bytes, starts: ConstU64s, ends: ConstU64s) -> np.ndarray:
    """The given ranges of `source`, end to end."""
    size: i64 = 0
    index: i64
    at: i64
    for index in range(len(starts)):
        size += ends[index] - starts[index]
    result = np.empty(size, np.uint8)
    target: U8s = result.data
    size = 0
    with cython.nogil:
        for index in range(len(starts)):
            start: i64 = starts[index]
            length: i64 = ends[index] - start
            for at in range(length):
                target[size + at] = source[start + at]
            size += length
    return result


def alphabetic_spellings(keys: Bytes, starts: ConstU32s) -> tuple[np.ndarray, bytes]:
    """Which keys are words that a language could inflect, and their spellings as written, one a line."""
    chosen = np.empty(len(starts), np.uint32)
    lines = np.empty(len(keys), np.uint8)
    terms: U32s = chosen.data
    spellings: U8s = lines.data
    count: i64 = 0
    size: i64 = 0
    term: i64
    at: i64
    for term in range(len(starts) - 1):
        start: i64 = starts[term]
        end: i64 = start
        while keys[end] >= 0x61:
            end += 1
        if keys[end] == 0 and 2 <= end - start <= 64:
            if keys[end + 1]:
                start = end + 1
                end = starts[term + 1] - 3
            for at in range(start, end):
                spellings[size] = keys[at]
                size += 1
            spellings[size] = 10
            size += 1
            terms[count] = term
            count += 1
    return chosen[:count], lines[:size].tobytes()


@cython.ccall
@cython.exceptval(check=False)
def hash_range(text: Bytes, start: i64, end: i64, seed: u64) -> u64:
    """FNV-1a. It is part of the segment format."""
    value: u64 = (FNV_BASIS ^ seed) * FNV_PRIME & ALL_BITS
    at: i64
    for at in range(start, end):
        value = (value ^ text[at]) * FNV_PRIME & ALL_BITS
    return value


def hash_lines(text: Bytes, count: i64, seed: u64) -> np.ndarray:
    result = np.empty(count, np.uint64)
    hashes: U64s = result.data
    start: i64 = 0
    line: i64
    for line in range(count):
        end: i64 = start
        while end < len(text) and text[end] != 10:
            end += 1
        hashes[line] = hash_range(text, start, end, seed)
        start = end + 1
    return result
