"""Checks that a segment's sections agree with one another, and decodes every list."""

from collections.abc import Iterator

import numpy as np

from desktop_search.errors import DamagedIndexError
from desktop_search.loops.layout import STEM_TERM_BITS
from desktop_search.loops.packed import list_sizes, selection_without_positions
from desktop_search.loops.verify import Verifier
from desktop_search.segments.schema import BLOBS, BLOCK_COLUMNS, ROW_TYPES
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import Keys

_STRETCH_TERMS = 1 << 16
_STEP_BYTES = 8 << 20


def check_terms(segment: Segment, name: str) -> Iterator[None]:
    """Pauses every few megabytes. Raises DamagedIndexError."""
    postings = segment.sections["postings"].unverified
    if not Verifier(segment.view("terms")).is_dictionary(segment.view("term_index"), len(postings)):
        raise DamagedIndexError(name, "has a malformed dictionary")
    if len(segment["initials"]) % 3 or (segment["initials"][::3] > 0xFFFF).any():
        raise DamagedIndexError(name, "has a malformed table of first letters")
    dictionary, verifier = segment.dictionary(), Verifier(postings)
    if not _ascends(segment["stems"]) or (segment["stems"] % (1 << STEM_TERM_BITS) >= len(dictionary)).any():
        raise DamagedIndexError(name, "has a malformed table of stems")

    def check_lists(selection: np.ndarray) -> None:
        if not verifier.are_lists(selection.data, segment.row_count):
            raise DamagedIndexError(name, "has a malformed posting list")

    _, starts, ends = segment["initials"].reshape(-1, 3).astype(np.uint64).T
    check_lists(selection_without_positions(starts, ends))
    for first in range(0, len(dictionary), _STRETCH_TERMS):
        # Stretches overlap by a term, so that their order is checked too.
        lines, selection = dictionary.entries(first, min(first + _STRETCH_TERMS + 1, len(dictionary)), 0)
        if not _is_sorted(Keys.from_lines(lines)):
            raise DamagedIndexError(name, "has an unsorted dictionary")
        steps = np.flatnonzero(np.diff(np.cumsum(list_sizes(selection)) // _STEP_BYTES)) + 1
        for lists in np.split(selection, 3 * steps):
            check_lists(lists)
            segment.release_pages()
            yield


def check_rows(segment: Segment, name: str, rows: int) -> None:
    blocks, texts = len(segment.block_texts), len(segment["text_starts"]) - 1
    blobs = {starts: blob for blob, starts in BLOBS.items() if blob in segment.sections}
    counts = dict.fromkeys(ROW_TYPES.keys() & segment.sections.keys(), rows)
    counts |= dict.fromkeys(BLOCK_COLUMNS, blocks) | dict.fromkeys(("block_starts", *blobs), rows + 1)
    for section, count in counts.items():
        if len(segment[section]) != count:
            raise DamagedIndexError(name, f"has the wrong number of {section}")
    divided = blobs | {"text_starts": "text"}
    ends = {starts: len(segment.sections[blob].unverified) for starts, blob in divided.items()}
    for section, end in (ends | {"block_starts": blocks}).items():
        if not _ascends(segment[section]) or segment[section][-1] > end:
            raise DamagedIndexError(name, f"has disordered {section}")
    if (segment.block_texts >= texts).any() or (segment.column("folder") >= len(segment.folders)).any():
        raise DamagedIndexError(name, "refers to a text or folder that it lacks")


def _is_sorted(keys: Keys) -> bool:
    order, differs = keys.sort(np.arange(len(keys.starts) - 1))
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.cumsum(differs)
    return _ascends(ranks)


def _ascends(values: np.ndarray) -> bool:
    return bool((values[1:] >= values[:-1]).all())
