"""The watcher on Linux, where each folder takes one of a limited number of watches.

Folders are watched as the walk enters them, so excluded ones take none and a new one needs no rescan.
"""

import errno
import logging
import os
import select
import threading
from contextlib import suppress

from inotify_simple import Event, INotify, flags

from desktop_search.folders.watcher import Hint, Report

_CHANGES = flags.CREATE | flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.DELETE | flags.MOVE_SELF
_MASK = _CHANGES | flags.MOVED_FROM | flags.MOVED_TO | flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK


class InotifyWatcher:
    """A `Watcher` with one inotify instance and one thread."""

    def __init__(self, root: str, report: Report) -> None:
        self._root = root
        self._report = report
        self._inotify = INotify()
        self._stop_signal = os.eventfd(0)
        self._lock = threading.Lock()
        self._folders: dict[int, str] = {}
        self._children: dict[str, dict[str, int]] = {}
        """For each folder, the watches of the folders in it."""
        self._thread = threading.Thread(target=self._listen, name="inotify", daemon=True)
        self._thread.start()

    def enter(self, folder: str) -> None:
        with self._lock:
            try:
                watch = self._inotify.add_watch(folder, _MASK)
            except OSError as error:
                # The walk reports a folder that is gone or closed to us, and its parent hears of its return.
                if error.errno in (errno.ENOSPC, errno.ENOMEM):
                    self._report(Hint.UNWATCHABLE, folder)
                return
            self._forget(watch)  # a folder that has moved keeps its watch
            self._folders[watch] = folder
            self._children.setdefault(os.path.dirname(folder), {})[folder] = watch

    def leave(self, folder: str) -> None:
        with self._lock:
            leaving = [folder]
            while leaving:
                folder = leaving.pop()
                leaving += self._children.get(folder, {}).keys() - {folder}
                if watch := self._children.get(os.path.dirname(folder), {}).get(folder):
                    self._forget(watch)
                    with suppress(OSError):  # it has been deleted
                        self._inotify.rm_watch(watch)

    def has_died(self) -> bool:
        return not self._thread.is_alive()

    def stop(self) -> None:
        os.eventfd_write(self._stop_signal, 1)
        self._thread.join()
        os.close(self._stop_signal)
        self._inotify.close()

    def _forget(self, watch: int) -> None:
        if folder := self._folders.pop(watch, None):
            siblings = self._children.get(parent := os.path.dirname(folder), {})
            if siblings.get(folder) == watch:
                del siblings[folder]
            if not siblings:
                self._children.pop(parent, None)

    def _listen(self) -> None:
        poller = select.poll()
        for descriptor in (self._inotify.fileno(), self._stop_signal):
            poller.register(descriptor, select.POLLIN)
        try:
            while self._stop_signal not in dict(poller.poll()):
                for event in self._inotify.read(timeout=0):
                    self._hear(event)
        except Exception:
            logging.getLogger(__name__).exception("A watcher failed")

    def _hear(self, event: Event) -> None:
        with self._lock:
            folder = self._folders.get(event.wd)
            if event.mask & flags.IGNORED:
                self._forget(event.wd)
        if event.mask & flags.Q_OVERFLOW:
            self._report(Hint.EVENTS_LOST, self._root)
        elif folder and (event.name or folder == self._root):  # any other folder's parent speaks for it
            path = os.path.join(folder, event.name) if event.name else folder
            if event.mask & flags.ISDIR and event.mask & flags.MOVED_FROM:
                self.leave(path)
            if event.mask & flags.ISDIR and event.mask & flags.ATTRIB:
                self._report(Hint.FOLDER_ATTRIBUTES, path)
            else:
                self._report(Hint.CLOSED if event.mask & flags.CLOSE_WRITE else Hint.CHANGED, path)
