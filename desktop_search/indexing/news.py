"""The writer tells those who follow it that something has changed, and each then looks for itself."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from desktop_search.indexing.connection import Connection, call
from desktop_search.records.status import Progress
from desktop_search.settings.home import Home

FOLLOW, WAKE = "follow", "wake"
_PROGRESS_SECONDS = 0.2
"""Progress is news once it has differed for this long, so that a single save shows no progress bar."""
_QUIET_SECONDS = 5.0
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.02, 0.5


class Announcer:
    """The writer's side. Only the indexer's thread calls `note`, and no follower can hold it up."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._count = 0
        self._is_closed = False
        self._told: tuple[object, Progress | None] = (None, None)
        self._progress_due: float | None = None

    def note(self, version: object, progress: Progress) -> float | None:
        """A new `version` is told at once. Returns the seconds until the next call, if news is held back."""
        now = time.monotonic()
        if (version, progress) != self._told:
            self._progress_due = self._progress_due or now + _PROGRESS_SECONDS
            if version == self._told[0] and now < self._progress_due:
                return self._progress_due - now
            self._told = (version, progress)
            self.announce()
        self._progress_due = None
        return None

    def announce(self) -> None:
        with self._changed:
            self._count += 1
            self._changed.notify_all()

    def close(self) -> None:
        self._is_closed = True
        self.announce()

    def inform(self, follower: Connection) -> None:
        """Sends news to a follower until either end has gone."""
        while True:
            told = self._count
            if self._is_closed:
                return
            follower.send(told)
            with self._changed:
                while self._count == told:
                    self._changed.wait()


class Follower:
    """A thread that calls `on_news` whenever the writer has some, in whichever process that is.

    It also calls it every few seconds, since a writer that is absent or suspended says nothing.
    """

    def __init__(self, home: Home, on_news: Callable[[], None]) -> None:
        self._runtime = str(home.runtime)
        self._on_news = on_news
        self._closing = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._follow, name="follower", daemon=True).start()

    def close(self) -> None:
        self._closing.set()

    def _follow(self) -> None:
        retry = _FIRST_RETRY_SECONDS
        while not self._closing.is_set():
            self._on_news()
            with suppress(OSError), call(self._runtime, FOLLOW) as connection:
                while not self._closing.is_set():
                    with suppress(TimeoutError):
                        connection.receive(_QUIET_SECONDS)
                        retry = _FIRST_RETRY_SECONDS
                    self._on_news()
            self._closing.wait(retry)
            retry = min(2 * retry, _LONGEST_RETRY_SECONDS)


def wake_followers(home: Home) -> None:
    with suppress(OSError), call(str(home.runtime), WAKE):
        pass
