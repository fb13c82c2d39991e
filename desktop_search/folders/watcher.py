"""Hears from the system that a place may have changed. A crawl then finds out what did."""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import Protocol

from desktop_search.systems import drives, file_system


class Hint(IntEnum):
    """Of two hints about one place, the later one in this list stands."""

    FOLDER_ATTRIBUTES = auto()
    CHANGED = auto()
    CLOSED = auto()
    """Closed after writing. Writes through a map can leave the fingerprint as it was."""
    EVENTS_LOST = auto()
    UNWATCHABLE = auto()


Report = Callable[[Hint, str], None]


class Watcher(Protocol):
    """Watches one chosen folder until it is stopped, and reports on a thread of its own."""

    def enter(self, folder: str) -> None:
        """Called with each folder that is wanted, before it is listed."""

    def leave(self, folder: str) -> None:
        """Called with a folder that is no longer wanted."""

    def has_died(self) -> bool: ...

    def stop(self) -> None: ...


def start_watcher(root: str, report: Report) -> Watcher:
    """Raises OSError if the folder cannot be watched."""
    if not drives.may_watch(root):
        raise OSError(f"A watch on {root} would keep its drive from being removed")
    if observed := file_system.tree_observer(root):
        from desktop_search.folders.tree_watcher import TreeWatcher

        return TreeWatcher(root, report, *observed)
    from desktop_search.folders.inotify import InotifyWatcher

    return InotifyWatcher(root, report)
