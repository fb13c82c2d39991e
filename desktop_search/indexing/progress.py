"""Counts the files read since the indexer was last idle, and estimates the time left."""

import time
from collections import deque

from desktop_search.records.status import Progress

_RATE_SECONDS = 30


class ProgressMeter:
    """An estimate of how far indexing has come, and of the time that is left."""

    def __init__(self) -> None:
        self._done = 0
        self._recent: deque[tuple[float, int]] = deque()

    def add(self, files: int) -> None:
        self._done += files
        self._recent.append((time.monotonic(), self._done))
        while len(self._recent) > 2 and self._recent[1][0] < time.monotonic() - _RATE_SECONDS:
            self._recent.popleft()

    def report(self, pending: dict[str, int], is_crawling: bool, is_paused: bool) -> Progress:
        if not pending or is_paused:
            self._recent.clear()
        if not pending:
            self._done = 0
        elif not self._recent:
            self._recent.append((time.monotonic(), self._done))
        left, seconds_left = sum(pending.values()), None
        if len(self._recent) > 2 and not is_crawling:
            (began, done_then), (ended, _) = self._recent[0], self._recent[-1]
            seconds_left = left * (ended - began) / max(1, self._done - done_then)
        return Progress(
            self._done,
            self._done + left,
            seconds_left,
            is_crawling,
            bool(pending),
            is_paused,
            pending,
        )
