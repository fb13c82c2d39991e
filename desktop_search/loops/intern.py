# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Gives each distinct token a number, and keeps the stream of those numbers for one segment."""

import cython
import numpy as np

from desktop_search.loops import layout

if not cython.compiled:
    from desktop_search.loops.views import Bytes, ConstU64s, U8s, U32s, U64s, i64, u64

ALL_BITS = cython.declare(u64, 0xFFFFFFFFFFFFFFFF)
HIGH_BITS = cython.declare(u64, 0x8080808080808080)
MIXER = cython.declare(u64, 0x9E3779B97F4A7C15)
TAG_BASE = cython.declare(i64, layout.TAG_BASE)
MAX_TERM_BYTES = cython.declare(i64, layout.MAX_TERM_BYTES)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mix(value: u64) -> u64:
    value = value * MIXER & ALL_BITS
    return (value ^ value >> 32) * MIXER & ALL_BITS


def _grown(old: object, needed: int) -> np.ndarray:
    array = np.asarray(old)
    return np.concatenate((array, np.empty(max(needed, len(array)), array.dtype)))


@cython.final
@cython.cclass
class TermTable:
    """Tokens are told apart by a 64-bit fingerprint, which is one-to-one for those under eight bytes."""

    _slots: U64s  # fingerprint and term, in turn
    _shift: i64
    _terms: i64
    _tokens: i64
    _stream: U32s
    _keys: U8s
    _key_bytes: i64

    def __init__(self, expected_tokens: int) -> None:
        self._slots = np.zeros(2 << 12, np.uint64).data
        self._shift = 64 - 12
        self._terms = self._tokens = self._key_bytes = 0
        self._stream = np.empty(expected_tokens, np.uint32).data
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
        if self._key_bytes + 4 * (len(text) + count) > len(self._keys):
            self._keys = _grown(self._keys, self._key_bytes + 4 * (len(text) + count)).data
        while (self._terms + count) * 4 > len(self._slots):
            self._double_slots()
        stream: U32s = self._stream
        first: i64 = self._tokens
        slots: U64s = self._slots
        shift: i64 = self._shift
        last_slot: i64 = len(slots) - 1
        index: i64
        for index in range(count):
            token: u64 = tokens[index]
            at: u64 = token >> 32
            left: i64 = token >> 8 & 0xFFFFFF
            tag: u64 = TAG_BASE + field * 16 + (token & 15)
            fingerprint: u64 = 0
            while True:
                # Spelt out like this, compilers make it one load.
                chunk: u64 = (
                    cython.cast(u64, text[at + 0]) << 0
                    | cython.cast(u64, text[at + 1]) << 8
                    | cython.cast(u64, text[at + 2]) << 16
                    | cython.cast(u64, text[at + 3]) << 24
                    | cython.cast(u64, text[at + 4]) << 32
                    | cython.cast(u64, text[at + 5]) << 40
                    | cython.cast(u64, text[at + 6]) << 48
                    | cython.cast(u64, text[at + 7]) << 56
                )
                chunk |= (~chunk & HIGH_BITS) >> 2  # lower case, for the ASCII bytes
                if left < 8:
                    break
                fingerprint = _mix(fingerprint ^ chunk)
                at += 8
                left -= 8
            tail: u64 = chunk & ~(ALL_BITS << 8 * left)
            fingerprint = _mix(fingerprint ^ (tail | tag << 56))
            slot: i64 = (fingerprint >> shift) * 2
            while slots[slot] != fingerprint:
                if slots[slot] == 0:
                    slots[slot] = fingerprint
                    slots[slot + 1] = self._terms
                    self._append_key(text, token, tag)
                    break
                slot = slot + 2 & last_slot
            stream[first + index] = slots[slot + 1]
        self._tokens += count

    @cython.cfunc
    @cython.exceptval(check=False)
    def _append_key(self, text: Bytes, token: u64, tag: i64) -> i64:
        start: i64 = token >> 32
        length: i64 = token >> 8 & 0xFFFFFF
        end: i64 = self._key_bytes
        at: i64
        for at in range(start, start + min(length, MAX_TERM_BYTES)):
            byte: i64 = text[at]
            if byte >= 0x80:
                self._keys[end] = byte
                end += 1
            elif byte >= 0x30 or byte == 0x23 or byte == 0x2B:  # drops what links a compound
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
