"""One chosen folder: hears of changes in it, and decides what to compare with the index, and when."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from desktop_search.folders.watcher import Hint, Watcher, start_watcher

_GATHER_SECONDS = 0.03
"""One save is several events."""
_REST_SECONDS = 0.2
_REST_BYTES_PER_SECOND = 4 << 20
_GROWING_REST_SHARE = 0.1
"""A file that has grown without pause for some time rests for this share of that time."""
_PAUSE_SECONDS = 5.0
_LONGEST_REST = 30.0
_MOST_HINTS = 100_000
_RECRAWL_SECONDS = 30 * 60
_POLL_SECONDS = 3.0
_POSTPONED_SECONDS = 1.0
_DUTY = 20
"""Polling waits this many times as long as it takes."""


class _Rest(NamedTuple):
    """A period in which a file that keeps changing is not read again."""

    until: float
    growing_since: float | None


class Root:
    """A chosen folder's watcher and its pending hints. `hear` may be called on any thread."""

    def __init__(self, path: str, wake: Callable[[], None]) -> None:
        self.path = path
        self.watcher: Watcher | None = None
        self._wake = wake
        self._lock = threading.Lock()
        self._hints: dict[str, Hint] = {}
        self._hints_due = math.inf
        self._rests: dict[str, _Rest] = {}
        self._is_polled = self._is_unwatchable = False
        self._recrawl_due = 0.0

    @property
    def next_due(self) -> float:
        return min(self._hints_due, self._recrawl_due)

    @property
    def is_recrawl_due(self) -> bool:
        return self._recrawl_due == 0.0

    @property
    def has_hints(self) -> bool:
        return bool(self._hints)

    def recrawl(self) -> None:
        self._recrawl_due = 0.0

    def keep_watching(self, is_remote: bool) -> None:
        """Starts the watcher, or replaces a dead one."""
        if self._is_unwatchable or (self.watcher and not self.watcher.has_died()):
            return
        self.stop()
        try:
            self.watcher = start_watcher(self.path, self.hear)
        except OSError:
            self._is_unwatchable = True
        self._is_polled = is_remote or self._is_unwatchable
        self.recrawl()

    def stop(self) -> None:
        if self.watcher:
            self.watcher.stop()
        self.watcher, self._is_unwatchable = None, False

    def hear(self, hint: Hint, place: str) -> None:
        with self._lock:
            if hint is Hint.UNWATCHABLE:
                if not self._is_polled:
                    self._recrawl_due = min(self._recrawl_due, time.monotonic() + _POLL_SECONDS)
                self._is_polled = True
            elif hint is Hint.EVENTS_LOST or len(self._hints) > _MOST_HINTS:
                self._hints.clear()
                self._recrawl_due = 0.0
            else:
                self._hints[place] = max(hint, self._hints.get(place, hint))
                if self._hints_due <= (due := time.monotonic() + _GATHER_SECONDS):
                    return
                self._hints_due = due
        self._wake()

    def look_again(self, places: Iterable[str]) -> None:
        for place in places:
            self.hear(Hint.CHANGED, place)

    def rest(self, path: str, bytes_read: int, has_grown: bool) -> None:
        """Keeps a file that changes without pause from taking all the workers' time and wearing the disk."""
        now, last = time.monotonic(), self._rests.get(path)
        since = ((last and last.growing_since) or now) if has_grown else None
        seconds = (
            _REST_SECONDS + bytes_read / _REST_BYTES_PER_SECOND + _GROWING_REST_SHARE * (now - (since or now))
        )
        self._rests[path] = _Rest(now + min(_LONGEST_REST, seconds), since)

    def finished_whole_crawl(self, seconds: float) -> None:
        wait = max(_POLL_SECONDS, _DUTY * seconds) if self._is_polled else _RECRAWL_SECONDS
        with self._lock:
            self._recrawl_due = min(self._recrawl_due, time.monotonic() + wait)

    def take_recrawl(self, can_start: bool) -> bool:
        with self._lock:
            if self._recrawl_due > time.monotonic():
                return False
            self._recrawl_due = math.inf if can_start else time.monotonic() + _POSTPONED_SECONDS
        return can_start

    def take_hints(self) -> dict[str, Hint]:
        """The places that are due for a look."""
        if self._hints_due > (now := time.monotonic()):
            return {}
        self._rests = {path: rest for path, rest in self._rests.items() if rest.until + _PAUSE_SECONDS > now}
        with self._lock:
            hints, resting = self._hints, [path for path, rest in self._rests.items() if rest.until > now]
            self._hints = {path: hints.pop(path) for path in resting if path in hints}
            self._hints_due = min((self._rests[path].until for path in self._hints), default=math.inf)
        return hints
