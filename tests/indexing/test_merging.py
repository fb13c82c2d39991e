import numpy as np
import pytest

from desktop_search.indexing.merge_policy import choose_merge
from desktop_search.segments.file import Seal
from desktop_search.store.manifest import SegmentEntry


@pytest.mark.parametrize(
    ("count", "megabytes", "expected"),
    [(3, 1, []), (10, 5, [10]), (30, 10, [15, 15]), (100, 10, [38, 38, 24]), (4, 200, [])],
)
def test_large_tiers_are_shared_between_two_slots_and_stay_bounded(count, megabytes, expected):
    entries = [SegmentEntry(str(name), Seal(megabytes << 20, 0), np.ones(1, bool)) for name in range(count)]
    merges = []
    while sources := choose_merge(entries, is_busy=False, slots=max(1, 2 - len(merges))):
        merges.append(len(sources))
        entries = [entry for entry in entries if entry not in sources]

    assert merges == expected
