# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Loops over sorted events that look for the stretch of a document from which a query was remembered."""

import cython
import numpy as np

from desktop_search.loops import layout

if not cython.compiled:
    from desktop_search.loops.layout import (
        DOCUMENT_SHIFT,
        LABEL_SHIFT,
        MAX_EVENT_WORDS,
        MAX_LABEL,
        PLACE_SHIFT,
        POSITION_BITS,
        POSITION_MASK,
    )
    from desktop_search.loops.views import ConstF64s, ConstU32s, ConstU64s, F64s, U32s, U64s, i64

TEXT_POSITIONS = cython.declare(i64, layout.TEXT_POSITIONS)
LABELS = cython.declare(i64, layout.MAX_LABEL + 1)


def stretch_odds(
    events: ConstU64s, documents: ConstU32s, odds: ConstF64s, chances: ConstF64s, priors: ConstF64s
) -> np.ndarray:
    """For each of the ascending documents, sums over the stretches that end at each of its events.

    For each kind of stretch, one is worth its prior, times its last word's odds, times 1 + odds * chance for
    the latest occurrence of each other word. A stretch of one word is left out.

    Of n words, word i has the labels 2 (n - 1 - i) and one more, so that at one position later words come
    first and a repeated word cannot stand beside itself. `odds` is by label. `chances` is by the difference
    of two words' places in the query (from 1 - n to n - 1), then by their distance, then by kind.

    Returns the sum for the text, the sum for the other fields, and the most words that any stretch had.
    """
    words: i64 = len(odds) >> 1
    kinds: i64 = len(priors)
    reach: i64 = len(chances) // ((2 * words - 1) * kinds)
    result = np.zeros((len(documents), 3))
    sums: F64s = result.reshape(-1).data
    last_places: U64s = np.zeros(words, np.uint64).data
    last_odds: F64s = np.zeros(words).data
    products: F64s = np.ones(kinds).data
    index: i64 = 0
    slot: i64
    other: i64
    kind: i64
    with cython.nogil:
        for slot in range(len(documents)):
            most: i64 = 0
            while index < len(events) and events[index] >> DOCUMENT_SHIFT == documents[slot]:
                place: i64 = (
                    events[index] >> PLACE_SHIFT
                ) + reach  # which puts an unseen word's zero out of reach
                label: i64 = events[index] >> LABEL_SHIFT & MAX_LABEL
                word: i64 = label >> 1
                present: i64 = 1
                last_places[word] = 0
                for other in range(words):
                    distance: i64 = place - last_places[other]
                    if distance < reach:
                        first: i64 = ((words - 1 + other - word) * reach + distance) * kinds
                        for kind in range(kinds):
                            products[kind] *= 1 + last_odds[other] * chances[first + kind]
                        present += 1
                if present > 1:
                    value: float = 0
                    for kind in range(kinds):
                        value += priors[kind] * (products[kind] - 1)
                        products[kind] = 1
                    is_in_field: i64 = events[index] >> PLACE_SHIFT & POSITION_MASK >= TEXT_POSITIONS
                    sums[3 * slot + is_in_field] += value * odds[label]
                last_places[word] = place
                last_odds[word] = odds[label]
                most = max(most, present)
                index += 1
            sums[3 * slot + 2] = most
    return result


@cython.final
@cython.cclass
class PassageFinder:
    """Finds each document's best stretch, and the part of it that fits in a snippet."""

    _events: ConstU64s
    _weights: ConstF64s
    _widths: ConstU32s
    _counts: U32s
    # The best stretch so far, as a range of events.
    _first: i64
    _last: i64
    _value: float

    def __init__(self, events: ConstU64s, weights: ConstF64s, widths: ConstU32s) -> None:
        """`weights` has a row of labels for each of the rising `widths`. The first width is a snippet's."""
        self._events = events
        self._weights = weights
        self._widths = widths
        self._counts = np.zeros(LABELS, np.uint32).data

    def passages(self, margin: i64) -> dict[int, list[int]]:
        """For each document with a match in its text: the passage's first and end positions, and then those
        of each match within `margin` words of it."""
        events: ConstU64s = self._events
        passages = {}
        start: i64 = 0
        row: i64
        while start < len(events):
            end: i64 = start
            while (
                end < len(events)
                and events[end] >> PLACE_SHIFT
                < (events[start] >> DOCUMENT_SHIFT << POSITION_BITS) + TEXT_POSITIONS
            ):
                end += 1
            if end > start:
                self._value = -1
                for row in range(len(self._widths)):
                    self._search(start, end, row)
                self._value = -1
                self._search(self._first, self._last + 1, 0)
                passages[events[start] >> DOCUMENT_SHIFT] = self._bounds(start, end, margin)
            while end < len(events) and events[end] >> DOCUMENT_SHIFT == events[start] >> DOCUMENT_SHIFT:
                end += 1
            start = end
        return passages

    @cython.cfunc
    @cython.exceptval(check=False)
    def _search(self, first: i64, end: i64, row: i64) -> i64:
        """Keeps the stretch of one width that has the most weight in distinct labels, if it is the best."""
        events: ConstU64s = self._events
        counts: U32s = self._counts
        labels: i64 = len(self._weights) // len(self._widths)
        value: float = 0
        index: i64
        for index in range(first, end):
            label: i64 = events[index] >> LABEL_SHIFT & MAX_LABEL
            value += self._weights[row * labels + label] * (counts[label] == 0)
            counts[label] += 1
            while True:
                label = events[first] >> LABEL_SHIFT & MAX_LABEL
                spread: i64 = (events[index] >> PLACE_SHIFT) - (events[first] >> PLACE_SHIFT)
                if spread < self._widths[row] and counts[label] == 1:
                    break
                counts[label] -= 1
                value -= self._weights[row * labels + label] * (counts[label] == 0)
                first += 1
            if value - 1e-3 * spread > self._value + 1e-6:
                self._first, self._last, self._value = first, index, value - 1e-3 * spread
        for index in range(labels):
            counts[index] = 0
        return 0

    def _bounds(self, start: i64, end: i64, margin: i64) -> list[int]:
        events: ConstU64s = self._events
        first: i64 = events[self._first] >> PLACE_SHIFT & POSITION_MASK
        last: i64 = (events[self._last] >> PLACE_SHIFT & POSITION_MASK) + (
            events[self._last] & MAX_EVENT_WORDS
        )
        bounds = [first, last]
        index: i64 = self._first
        while (
            index > start
            and cython.cast(i64, events[index - 1] >> PLACE_SHIFT & POSITION_MASK) + margin >= first
        ):
            index -= 1
        while index < end and cython.cast(i64, events[index] >> PLACE_SHIFT & POSITION_MASK) < last + margin:
            position: i64 = events[index] >> PLACE_SHIFT & POSITION_MASK
            bounds.append(position)
            bounds.append(position + (events[index] & MAX_EVENT_WORDS))
            index += 1
        return bounds
