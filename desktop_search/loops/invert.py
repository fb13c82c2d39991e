# cython: boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
"""Turns a stream of terms into posting lists."""

from typing import NamedTuple

import cython
import numpy as np

if not cython.compiled:
    from desktop_search.loops.views import Bytes, ConstU32s, U32s, i64


class PostingLists(NamedTuple):
    """Term `t` has the postings from `starts[t]` up to `starts[t + 1]`, and likewise its positions."""

    starts: np.ndarray
    rows: np.ndarray
    occurrences: np.ndarray
    position_starts: np.ndarray
    positions: np.ndarray
    """For each posting its first position, then the gaps. A term may have none at all."""


def invert(
    stream: U32s, renumbering: np.ndarray, widths: np.ndarray, is_placed: np.ndarray, runs: np.ndarray
) -> PostingLists:
    """A counting sort by term. It overwrites `stream`, whose numbers `renumbering` turns into terms.

    A run is one field of one row: the row, the position of its first word, and where in `stream` it ends.
    A field may have several runs, one after another and at rising positions.
    """
    counts = np.bincount(renumbering, _count(stream, len(renumbering)), len(widths)).astype(np.uint32)
    ends = np.cumsum(counts, dtype=np.uint32)
    # Cursors go by the stream's own numbers. The common words were met early, so theirs share cache lines.
    cursor_of_term = np.empty(len(widths), np.uint32)
    cursor_of_term[renumbering] = np.arange(len(renumbering), dtype=np.uint32)
    codes = (cursor_of_term << 4 | widths)[renumbering]
    places, run_places = _scatter(stream, codes.data, (ends - counts)[renumbering].data, runs.data)
    most_postings = int(np.minimum(counts, len(runs) // 3).sum())
    return _split_by_run(
        places, ends.data, is_placed.data.cast("B"), runs.data, run_places, most_postings, stream
    )


def _count(stream: ConstU32s, numbers: i64) -> np.ndarray:
    result = np.zeros(numbers, np.uint32)
    counts: U32s = result.data
    index: i64
    with cython.nogil:
        for index in range(len(stream)):
            counts[stream[index]] += 1
    return result


def _scatter(
    stream: ConstU32s, codes: ConstU32s, cursors: U32s, runs: ConstU32s
) -> tuple[np.ndarray, np.ndarray]:
    """Each term's places, and each run's first. Places count on through all the runs."""
    result, run_result = np.empty(len(stream), np.uint32), np.zeros(len(runs) // 3 + 1, np.uint32)
    places: U32s = result.data
    run_places: U32s = run_result.data
    words: i64 = 0
    start: i64 = 0
    run: i64
    index: i64
    with cython.nogil:
        for run in range(len(run_places) - 1):
            end: i64 = runs[3 * run + 2]
            for index in range(start, end):
                code: i64 = codes[stream[index]]
                words += code & 15 == 1
                at: i64 = cursors[code >> 4]
                cursors[code >> 4] = at + 1
                places[at] = words - (code & 15)
            words += 1  # a sentence break may stand after the last word
            run_places[run + 1] = words
            start = end
    return result, run_result


def _split_by_run(
    place_array: np.ndarray,
    ends: ConstU32s,
    is_placed: Bytes,
    runs: ConstU32s,
    run_array: np.ndarray,
    most_postings: i64,
    rows: U32s,
) -> PostingLists:
    """Turns the places into gaps where they are."""
    places: U32s = place_array.data
    run_places: ConstU32s = run_array.data
    last_place: i64 = run_places[len(run_places) - 1]
    shift: i64 = int(last_place // (2 * len(run_places))).bit_length()
    run_near: ConstU32s = (
        (run_array.searchsorted(np.arange(0, last_place + 1, 1 << shift, dtype=np.uint32), "right") - 1)
        .astype(np.uint32)
        .data
    )
    bounds, firsts = np.zeros((2, len(ends) + 1), np.uint32), np.empty(most_postings + 1, np.uint32)
    starts: U32s = bounds[0].data
    position_starts: U32s = bounds[1].data
    first_places: U32s = firsts.data
    count: i64 = 0
    kept: i64 = 0
    start: i64 = 0
    term: i64
    index: i64
    with cython.nogil:
        for term in range(len(ends)):
            end: i64 = ends[term]
            dropped: i64 = start - kept
            run_end: i64 = 0
            previous: i64 = 0
            origin: i64 = 0  # the place that position zero of the run would have
            for index in range(start, end):
                place: i64 = places[index]
                if place >= run_end:
                    run: i64 = run_near[place >> shift]
                    while run_places[run + 1] <= place:
                        run += 1
                    run_end = run_places[run + 1]
                    position: i64 = previous - origin
                    origin = run_places[run]
                    origin -= runs[3 * run + 1]
                    if index == start or rows[count - 1] != runs[3 * run]:
                        rows[count] = runs[3 * run]
                        first_places[count] = index
                        count += 1
                        position = 0
                    previous = origin + position
                places[index - dropped] = place - previous
                previous = place
            kept += (end - start) * is_placed[term]
            starts[term + 1] = count
            position_starts[term + 1] = kept
            start = end
        first_places[count] = start
        for index in range(count):
            first_places[index] = first_places[index + 1] - first_places[index]
    return PostingLists(bounds[0], np.asarray(rows)[:count], firsts[:count], bounds[1], place_array[:kept])


def add_up(lists: PostingLists, terms: ConstU32s, totals: U32s) -> int:
    """Adds some terms' occurrences to a total for each row. Returns the number of their postings."""
    starts: ConstU32s = lists.starts.data
    rows: ConstU32s = lists.rows.data
    occurrences: ConstU32s = lists.occurrences.data
    postings: i64 = 0
    entry: i64
    index: i64
    for entry in range(len(terms)):
        for index in range(starts[terms[entry]], starts[terms[entry] + 1]):
            totals[rows[index]] += occurrences[index]
            postings += 1
    return postings
