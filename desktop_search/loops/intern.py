# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Gives each distinct token a number, and keeps the stream of those numbers for one segment."""

import cython
import numpy as np

from desktop_search.loops import layout

if not cython.compiled:
    from desktop_search.loops.layout import (
        MAX_TERM_WORDS,
        MAX_TOKEN_BYTES,
        TOKEN_LENGTH_SHIFT,
        TOKEN_START_SHIFT,
    )
    from desktop_search.loops.views import Bytes, ConstU64s, U8s, U32s, U64s, eight_at, i64, u64

ALL_BITS = cython.declare(u64, 0xFFFFFFFFFFFFFFFF)
HIGH_BITS = cython.declare(u64, 0x8080808080808080)
MIXER = cython.declare(u64, 0x9E3779B97F4A7C15)
TAG_BASE = cython.declare(i64, layout.TAG_BASE)
MAX_TERM_BYTES = cython.declare(i64, layout.MAX_TERM_BYTES)
MOST_TOKENS_OF_A_BYTE = cython.declare(i64, 7)  # its part, three joins in its word and three between words


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mix(value: u64) -> u64:
    value = value * MIXER & ALL_BITS
    return (value ^ value >> 32) * MIXER & ALL_BITS


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _lowered(chunk: u64) -> u64:
    """Lower case, for the ASCII bytes."""
    return chunk | (~chunk & HIGH_BITS) >> 2


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fingerprint(text: Bytes, token: u64, first_tag: u64) -> u64:
    at: i64 = token >> TOKEN_START_SHIFT
    left: i64 = token >> TOKEN_LENGTH_SHIFT & MAX_TOKEN_BYTES
    value: u64 = 0
    while left >= 16:
        value = _mix(value ^ _lowered(eight_at(text, at)))
        at += 8
        left -= 8
    # Whether eight bytes are left is a coin toss, so do not branch on it. Mixing leaves zero as it is.
    value = _mix(value ^ _lowered(eight_at(text, at)) & -(left >> 3) & ALL_BITS)
    tail: u64 = _lowered(eight_at(text, at + (left & 8))) & ~(ALL_BITS << 8 * (left & 7))
    return _mix(value ^ (tail | first_tag + (token & MAX_TERM_WORDS) << 56))


def _grown(old: object, needed: int) -> np.ndarray:
    array = np.asarray(old)
    return np.concatenate((array, np.empty(max(needed, len(array)), array.dtype)))


@cython.final
@cython.cclass
class TermTable:
    """The distinct terms met so far, told apart by a 64-bit fingerprint that is exact under eight bytes."""

    _slots: U64s  # fingerprint and term, in turn
    _shift: i64
    _terms: i64
    _tokens: i64
    _stream: U32s
    _fingerprints: U64s
    _keys: U8s
    _key_bytes: i64

    def __init__(self, expected_tokens: int) -> None:
        self._slots = np.zeros(2 << 12, np.uint64).data
        self._shift = 64 - 12
        self._terms = self._tokens = self._key_bytes = 0
        self._stream = np.empty(expected_tokens, np.uint32).data
        self._fingerprints = np.empty(0, np.uint64).data
        self._keys = np.empty(1 << 16, np.uint8).data

    def token_count(self) -> int:
        return self._tokens

    def term_count(self) -> int:
        return self._terms

    def stream(self) -> np.ndarray:
        return np.asarray(self._stream)[: self._tokens]

    def keys(self) -> bytes:
        """Each term's key, in order of first sight. Only ASCII is folded, so two keys may be alike."""
        return np.asarray(self._keys)[: self._key_bytes].tobytes()

    def add(self, text: Bytes, tokens: ConstU64s, field: i64) -> None:
        count: i64 = len(tokens)
        if self._tokens + count > len(self._stream):
            self._stream = _grown(self._stream, self._tokens + count).data
        most_key_bytes: i64 = self._key_bytes + MOST_TOKENS_OF_A_BYTE * len(text) + 4 * count
        if most_key_bytes > len(self._keys):
            self._keys = _grown(self._keys, most_key_bytes).data
        while (self._terms + count) * 4 > len(self._slots):
            self._double_slots()
        if count > len(self._fingerprints):
            self._fingerprints = np.empty(2 * count, np.uint64).data
        stream: U32s = self._stream
        first: i64 = self._tokens
        slots: U64s = self._slots
        fingerprints: U64s = self._fingerprints
        shift: i64 = self._shift
        last_slot: i64 = len(slots) - 1
        first_tag: u64 = TAG_BASE + field * 16
        index: i64
        for index in range(count):
            fingerprints[index] = _fingerprint(text, tokens[index], first_tag)
        # In a loop of their own, many look-ups wait for memory at once.
        for index in range(count):
            fingerprint: u64 = fingerprints[index]
            slot: i64 = (fingerprint >> shift) * 2
            while slots[slot] != fingerprint:
                if slots[slot] == 0:
                    slots[slot] = fingerprint
                    slots[slot + 1] = self._terms
                    self._append_key(text, tokens[index], first_tag + (tokens[index] & MAX_TERM_WORDS))
                    break
                slot = slot + 2 & last_slot
            stream[first + index] = slots[slot + 1]
        self._tokens += count

    @cython.cfunc
    @cython.exceptval(check=False)
    def _append_key(self, text: Bytes, token: u64, tag: i64) -> i64:
        start: i64 = token >> TOKEN_START_SHIFT
        length: i64 = token >> TOKEN_LENGTH_SHIFT & MAX_TOKEN_BYTES
        end: i64 = self._key_bytes
        at: i64
        for at in range(start, start + min(length, MAX_TERM_BYTES)):
            byte: i64 = text[at]
            if byte >= 0x80:
                self._keys[end] = byte
                end += 1
            elif (byte >= 0x30 and byte != 0x5F) or byte in (0x23, 0x25, 0x2B):  # drops what links a compound
                self._keys[end] = byte | 0x20
                end += 1
        self._keys[end] = self._keys[end + 1] = 0
        self._keys[end + 2] = tag
        self._keys[end + 3] = 10
        self._key_bytes = end + 4
        self._terms += 1
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _double_slots(self) -> i64:
        old: U64s = self._slots
        new: U64s = np.zeros(2 * len(old), np.uint64).data
        self._shift -= 1
        index: i64
        for index in range(0, len(old), 2):
            if old[index]:
                slot: i64 = (old[index] >> self._shift) * 2
                while new[slot]:
                    slot = slot + 2 & len(new) - 1
                new[slot] = old[index]
                new[slot + 1] = old[index + 1]
        self._slots = new
        return 0
