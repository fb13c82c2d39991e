"""Chooses which segments to merge."""

from collections.abc import Sequence

import numpy as np

from desktop_search.store.manifest import SegmentEntry

_LARGEST = 384 << 20
"""Bounds the cost of erasing one file, and lets a large first indexing finish on several cores."""
_LEAST_SHARE = 96 << 20
_SMALLEST = 64 << 10
_MOST_STALE = 0.2
_AT_ONCE = 4
_CROWDED = 80


def choose_merge(entries: Sequence[SegmentEntry], is_busy: bool, slots: int = 1) -> list[SegmentEntry]:
    """Segments to merge now, or none. While `is_busy` more are on their way, so merging would be wasted.

    A large tier is shared out between `slots` merges, and this returns the first share.
    """
    by_size = sorted(entries, key=_live_bytes)
    for first in range(len(by_size)):
        # A tier: no member is larger than the smaller ones together, so each byte is rewritten O(log n)
        # times.
        tier, total = [by_size[first]], _live_bytes(by_size[first])
        for entry in by_size[first + 1 :]:
            size = _live_bytes(entry)
            if size > total * (2 if len(tier) < _AT_ONCE - 1 else 1) or total + size > _LARGEST * slots:
                break
            tier.append(entry)
            total += size
        shares = max(1, min(slots, int(total // _LEAST_SHARE), len(tier) // _AT_ONCE))
        share = tier[::shares]
        while sum(map(_live_bytes, share)) > _LARGEST:
            share.pop()
        if len(share) >= _AT_ONCE and (not is_busy or len(entries) >= _CROWDED):
            return share
    return [entry for entry in entries if _stale_share(entry) > _MOST_STALE][:1]


def _stale_share(entry: SegmentEntry) -> float:
    """Dead rows slow each search, and patched ones are written again with each new patch."""
    patched = entry.patch.rows if entry.patch and entry.patch.seal.size > _SMALLEST else 0
    return 1 - (np.count_nonzero(entry.live) - patched) / len(entry.live)


def _live_bytes(entry: SegmentEntry) -> float:
    return max(_SMALLEST, entry.seal.size * float(entry.live.mean()))
