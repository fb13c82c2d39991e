"""Files that have vanished, and whose rows are kept for the moment in case they have only moved."""

import math
import time
from collections.abc import Collection, Set
from typing import NamedTuple

from desktop_search.indexing.crawl import Crawl

_GRACE_SECONDS = 0.1
"""The two ends of a move between chosen folders are heard by different watchers."""


class _VanishedFiles(NamedTuple):
    """Files that vanished together, and the time until which their rows are kept."""

    sizes: dict[int, int]
    """Each file's size, by its key."""
    until: float
    is_from_whole_crawl: bool


class Departures:
    """The vanished files that a crawl or a waiting task might yet find under another name."""

    def __init__(self) -> None:
        self._groups: list[_VanishedFiles] = []

    def __bool__(self) -> bool:
        return bool(self._groups)

    @property
    def sizes(self) -> set[int]:
        return {size for group in self._groups for size in group.sizes.values()}

    @property
    def next_due(self) -> float:
        now = time.monotonic()
        return min((group.until for group in self._groups if group.until > now), default=math.inf)

    def add(self, crawl: Crawl) -> None:
        if sizes := crawl.gone():
            self._groups.append(
                _VanishedFiles(
                    sizes, time.monotonic() + _GRACE_SECONDS * (not crawl.is_whole), crawl.is_whole
                )
            )

    def discard(self, keys: Collection[int]) -> None:
        """Stops holding these paths, which have a file again."""
        for group in self._groups:
            for key in group.sizes.keys() & keys:
                del group.sizes[key]

    def release(self, crawls: list[Crawl], awaited_sizes: Set[int]) -> list[int]:
        """The keys of the files that are now known to be deleted."""
        released: list[int] = []
        for sizes, until, is_from_whole_crawl in self._groups:
            # A save must not wait for a long crawl that has nothing to do with it.
            may_turn_up = any(
                crawl.started <= until and (is_from_whole_crawl or not crawl.is_whole) for crawl in crawls
            )
            if time.monotonic() >= until and not may_turn_up:
                released += (keys := [key for key, size in sizes.items() if size not in awaited_sizes])
                for key in keys:
                    del sizes[key]
        self._groups = [group for group in self._groups if group.sizes]
        return released
