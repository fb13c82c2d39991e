"""Brings the terms of a segment of index format 1 up to date. Its other sections have not changed.

Format 1 had whole keys in `keys` and `key_starts`, and lists (loops/format1.py) in `postings` and
`posting_starts`. The terms keep their numbers, so `stems` still holds.
"""

from collections.abc import Callable, Container
from itertools import pairwise

import numpy as np

from desktop_search.loops.format1 import FirstFormatLists
from desktop_search.segments.packing import TermPacker
from desktop_search.segments.terms import Keys

_STRETCH_BYTES = 2 << 20


def is_first_format(sections: Container[str]) -> bool:
    return "key_starts" in sections


def upgraded_terms(section: Callable[[str], np.ndarray], sums_initials: bool = True) -> dict[str, np.ndarray]:
    """The sections that take the place of those four."""
    keys, offsets = Keys(section("keys"), section("key_starts")), section("posting_starts")[:-1]
    lists, packer = (
        FirstFormatLists(section("postings").data),
        TermPacker(len(section("length")), sums_initials),
    )
    cuts = np.flatnonzero(np.diff(offsets // _STRETCH_BYTES, prepend=-1, append=-1))
    postings = bytearray()
    for first, last in pairwise(cuts.tolist()):
        stretch = keys.take(np.arange(first, last))
        unpacked = lists.unpack(offsets[first:last].data, stretch.is_placed.data.cast("B"))
        postings += packer.add(stretch, unpacked).data
    postings += packer.last_bytes().data
    return {"postings": np.frombuffer(postings, np.uint8)} | packer.sections()
