"""The one way in which work fails: the cause is put into words, and the work is tried again later."""

import errno
import time

from desktop_search.errors import DesktopSearchError, NoRoomError
from desktop_search.indexing.jobs import Death

_FIRST_WAIT_SECONDS = 1.0
MOST_DEATHS = 3
"""In a row, with no file to blame, before the person is told."""


def is_disk_full(fault: object) -> bool:
    is_refused = isinstance(fault, OSError) and fault.errno in (errno.ENOSPC, errno.EDQUOT)
    return is_refused or isinstance(fault, NoRoomError)


def explain(fault: Exception | Death) -> str:
    if isinstance(fault, Death):
        cause = fault.reason or fault.frames.splitlines()[-1 if "Traceback" in fault.frames else 0]
        return f"The indexer's worker processes keep stopping ({cause}). indexer.log has the details."
    if isinstance(fault, DesktopSearchError):
        return str(fault)
    if isinstance(fault, OSError):
        cause = "the disk is full" if is_disk_full(fault) else fault.strerror or str(fault)
        return f"The index could not be written: {cause}. What was indexed before is safe."
    return f"The indexer failed with {type(fault).__name__}. indexer.log has the details."


class Setback:
    """The latest failure of one kind of work, which waits twice as long after each one in a row."""

    def __init__(self, longest_wait: float) -> None:
        self.message: str | None = None
        """The sentence about the latest failure, which is kept until the work next succeeds."""
        self.is_for_want_of_space = False
        self._longest_wait = longest_wait
        self._wait = self._until = 0.0

    @property
    def seconds_left(self) -> float:
        """Until the next try. Above zero, the work is held back."""
        return max(0.0, self._until - time.monotonic())

    def record(self, fault: Exception | Death) -> None:
        self.message = explain(fault)
        self.is_for_want_of_space = is_disk_full(fault)
        self._wait = min(self._longest_wait, 2 * self._wait or _FIRST_WAIT_SECONDS)
        self._until = time.monotonic() + self._wait

    def try_now(self) -> None:
        self._until = 0.0

    def clear(self) -> None:
        self.message, self.is_for_want_of_space, self._wait, self._until = None, False, 0.0, 0.0
