# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Loops over sorted spans and events: phrases, nearness, and ROMIP's sums.

A place is a document and a position in one number, so places in different documents
or fields are never close.
"""

import cython
import numpy as np

from desktop_search.loops import layout

if not cython.compiled:
    from desktop_search.loops.layout import (
        DOCUMENT_SHIFT,
        LABEL_SHIFT,
        MAX_EVENT_WORDS,
        MAX_LABEL,
        MAX_SPAN_WORDS,
        PLACE_SHIFT,
        POSITION_MASK,
    )
    from desktop_search.loops.views import ConstF64s, ConstU32s, ConstU64s, F64s, U32s, U64s, i64, u64

TEXT_POSITIONS = cython.declare(i64, layout.TEXT_POSITIONS)
SLOTS = cython.declare(i64, 4096)
SCATTER = cython.declare(i64, 1567)
ONE = cython.declare(u64, 1)


def follow(left: ConstU64s, right: ConstU64s, room: i64 = 0) -> np.ndarray:
    """Each left span joined to each right span that starts where it ends."""
    room = max(room, min(len(left), len(right)))
    result = np.empty(room, np.uint64)
    joined: U64s = result.data
    # Walking both in step would mispredict at every turn. So the next right spans are marked in a small
    # table, and most left spans are dismissed by one look at it.
    marks: U32s = np.zeros(SLOTS, np.uint32).data
    count: i64 = 0
    first: i64 = 0
    marked: i64 = 0
    marked_to: u64 = 0
    reached: i64 = 0
    reached_end: u64 = 0
    index: i64
    other: i64
    with cython.nogil:
        for index in range(len(left)):
            span: u64 = left[index]
            end: u64 = (span >> PLACE_SHIFT) + (span & MAX_SPAN_WORDS)
            while marked_to <= end and marked < len(right):
                if marked_to <= span >> PLACE_SHIFT:
                    first = marked
                for other in range(marked, min(marked + 64, len(right))):
                    marks[
                        (right[other] >> PLACE_SHIFT) + (right[other] >> DOCUMENT_SHIFT) * SCATTER & SLOTS - 1
                    ] = other + 1
                marked = min(marked + 64, len(right))
                marked_to = right[marked - 1] >> PLACE_SHIFT
            if marks[end + (span >> DOCUMENT_SHIFT) * SCATTER & SLOTS - 1] <= first:
                continue
            while first < len(right) and right[first] <= span | MAX_SPAN_WORDS:
                first += 1
            # Wide spans overlap, and each would otherwise walk over all that it covers.
            other = max(first, reached) if end >= reached_end else first
            while other < len(right) and right[other] >> PLACE_SHIFT < end:
                other += 1
            reached, reached_end = other, end
            while other < len(right) and right[other] >> PLACE_SHIFT <= end:
                width: u64 = (span & MAX_SPAN_WORDS) + (right[other] & MAX_SPAN_WORDS)
                if width <= MAX_SPAN_WORDS:
                    if count < room:
                        joined[count] = span >> PLACE_SHIFT << PLACE_SHIFT | width
                    count += 1
                other += 1
    return result[:count] if count <= room else follow(left, right, count)


def near(events: ConstU64s, wanted: ConstU32s, slack: i64) -> np.ndarray:
    """Marks the tightest groups that have each label as often as `wanted` says.

    A group may have `slack` other words inside.
    """
    result = np.zeros(len(events), np.uint32)
    marks: U32s = result.data
    size: i64 = sum(wanted)
    group: U32s = np.empty(size, np.uint32).data
    seen: U32s = np.zeros(len(wanted), np.uint32).data
    first: i64
    with cython.nogil:
        for first in range(len(events)):
            members: i64 = 0
            spare: i64 = slack
            end: i64 = events[first] >> PLACE_SHIFT
            index: i64 = first
            while index < len(events) and members < size:
                start: i64 = events[index] >> PLACE_SHIFT
                label: i64 = events[index] >> LABEL_SHIFT & MAX_LABEL
                if start - end > spare:
                    break
                if start >= end and seen[label] < wanted[label]:
                    seen[label] += 1
                    spare -= start - end
                    end = start + (events[index] & MAX_EVENT_WORDS)
                    group[members] = index
                    members += 1
                elif start >= end and label == events[first] >> LABEL_SHIFT & MAX_LABEL:
                    break  # a later start can only do better
                index += 1
            for index in range(members):
                marks[group[index]] |= members == size
                seen[events[group[index]] >> LABEL_SHIFT & MAX_LABEL] = 0
    return result.astype(np.bool_)


def closeness(events: ConstU64s, documents: ConstU32s, weights: ConstF64s) -> np.ndarray:
    """For each of the ascending documents: ROMIP's pair, all-words, phrase and half sums.

    Of n query words, word i has label n - i, so that at one position later words come first and a
    repeated word cannot follow itself. Label 0 is a sentence break. `weights` is by label.
    """
    words: i64 = len(weights) - 1
    result = np.zeros((len(documents), 4))
    sums: F64s = result.reshape(-1).data
    ends: U64s = np.zeros(words + 4, np.uint64).data  # of each word's latest occurrence
    phrase_ends: U64s = np.zeros(words + 4, np.uint64).data
    neighbours: F64s = np.zeros(words + 2).data  # P for a word and the one before it in the query
    one_apart: F64s = np.zeros(words + 2).data
    total: float = 0
    label: i64
    slot: i64
    index: i64 = 0
    for label in range(1, words + 1):
        total += weights[label]
    with cython.nogil:
        for slot in range(len(documents)):
            phrases: float = 0
            halves: float = 0
            in_document: u64 = 0
            in_sentence: u64 = 0
            sentence_weight: float = 0
            while index < len(events) and events[index] >> DOCUMENT_SHIFT == documents[slot]:
                start: i64 = events[index] >> PLACE_SHIFT
                label = events[index] >> LABEL_SHIFT & MAX_LABEL
                end: i64 = start + (events[index] & MAX_EVENT_WORDS)
                index += 1
                if label == 0 or start & POSITION_MASK >= TEXT_POSITIONS > ends[0] & POSITION_MASK:
                    in_sentence = 0
                    sentence_weight = 0
                    if label == 0:
                        continue
                start += 2  # so that no gap to the zero of an unseen word looks small
                end += 2
                gap: i64 = start - ends[label + 1]
                neighbours[label] += (gap == 0) + 0.5 * (gap == 1)
                if label > 1:
                    neighbours[label - 1] += 0.5 * (start == ends[label - 1])
                one_apart[label] += 0.1 * (start == ends[label + 2])
                ends[label] = ends[0] = end
                in_document |= ONE << label
                if label == words or start == phrase_ends[label + 1]:
                    phrase_ends[label] = end
                    phrases += label == 1
                if in_sentence >> label & 1 == 0:
                    in_sentence |= ONE << label
                    halves += 2 * sentence_weight <= total < 2 * (sentence_weight + weights[label])
                    sentence_weight += weights[label]
            pairs: float = 0
            for label in range(1, words):
                pairs += (weights[label] + weights[label + 1]) * neighbours[label] / (1 + neighbours[label])
                if label + 2 <= words:
                    pairs += (weights[label] + weights[label + 2]) * one_apart[label] / (1 + one_apart[label])
                neighbours[label] = one_apart[label] = 0
            ends[0] = 0
            all_words: float = total
            for label in range(1, words + 1):
                all_words *= 1.0 if in_document >> label & 1 else 0.03
            sums[4 * slot] = pairs
            sums[4 * slot + 1] = all_words
            sums[4 * slot + 2] = total * phrases / (1 + phrases)
            sums[4 * slot + 3] = total * halves / (1 + halves)
    return result
