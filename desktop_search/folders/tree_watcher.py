"""The watcher on Windows and macOS, where one watch covers a whole tree."""

import os
import queue
from contextlib import suppress

from watchdog import events
from watchdog.observers.api import BaseObserver

from desktop_search.folders.watcher import Hint, Report

# Without a filter, our own reads would come back as events.
_HINTS = {
    events.FileCreatedEvent: Hint.CHANGED,
    events.FileModifiedEvent: Hint.CHANGED,
    events.FileAttribEvent: Hint.CHANGED,
    events.FileClosedEvent: Hint.CLOSED,
    events.FileMovedEvent: Hint.CHANGED,
    events.FileDeletedEvent: Hint.CHANGED,
    events.DirCreatedEvent: Hint.CHANGED,
    events.DirAttribEvent: Hint.FOLDER_ATTRIBUTES,
    events.DirMovedEvent: Hint.CHANGED,
    events.DirDeletedEvent: Hint.CHANGED,
    events.EventsLostEvent: Hint.EVENTS_LOST,
}


class TreeWatcher(events.FileSystemEventHandler):
    """A `Watcher` on watchdog. `watched` is the root as the system names it in events."""

    def __init__(self, root: str, report: Report, observer: BaseObserver, watched: str) -> None:
        self._root = root
        self._report = report
        self._observer = observer
        self._depth = watched.rstrip(os.sep).count(os.sep) + 1
        try:
            self._observer.schedule(self, watched, recursive=True, event_filter=list(_HINTS))
            self._observer.start()
        except (OSError, queue.Empty) as error:
            self.stop()
            raise OSError(f"{root} cannot be watched") from error

    def enter(self, folder: str) -> None:
        """It is watched already."""

    def leave(self, folder: str) -> None:
        """It costs nothing to go on watching."""

    def has_died(self) -> bool:
        return not all(thread.is_alive() for thread in (self._observer, *self._observer.emitters))

    def stop(self) -> None:
        with suppress(OSError, RuntimeError):
            self._observer.stop()
            self._observer.join()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        hint = _HINTS.get(type(event), Hint.CHANGED)
        if hint is Hint.EVENTS_LOST:
            self._report(hint, "")
        elif not event.is_synthetic:  # the folder's own event covers what lies in it
            for path in filter(None, (event.src_path, event.dest_path)):
                names = os.fsdecode(path).split(os.sep)[self._depth :]
                self._report(hint, os.path.join(self._root, *filter(None, names)))
