"""Follows the pointer, so that a reader always has the newest generation and never waits for a writer."""

import os
import threading

from desktop_search.errors import DamagedIndexError
from desktop_search.segments.segment import Segment
from desktop_search.store.directory import IndexDirectory
from desktop_search.store.snapshot import Snapshot
from desktop_search.systems import file_system

_HEAD_BYTES = 80
"""Enough of the pointer to hold its generation and checksum."""


class StoreReader:
    """The source of current snapshots. Any thread may call it."""

    def __init__(self, directory: IndexDirectory) -> None:
        self._directory = directory
        self._pointer = str(directory.pointer)
        self._lock = threading.Lock()
        self._head: bytes | None = None
        self._snapshot: Snapshot | None = None

    def snapshot(self) -> Snapshot:
        with self._lock:
            head = self._read_head()
            old, self._snapshot = self._snapshot, None
            if old and head == self._head and all(map(Segment.is_untouched, (*old.segments, *old.vectors))):
                self._snapshot = old
                return old
            opened = {name: file for name, file in old.files.items() if file.is_untouched()} if old else {}
            while True:
                try:
                    self._snapshot, self._head = (
                        self._directory.open_snapshot(self._directory.read(), opened),
                        head,
                    )
                    return self._snapshot
                except DamagedIndexError:
                    # A file is rightly gone if a newer generation has replaced it meanwhile.
                    if head == (head := self._read_head()):
                        raise

    def close(self) -> None:
        with self._lock:
            self._snapshot = None

    def _read_head(self) -> bytes | None:
        try:
            descriptor = os.open(self._pointer, os.O_RDONLY)
        except FileNotFoundError:
            return None
        except PermissionError:
            if not file_system.locks_open_files:
                raise
            return self._head  # Windows refuses for the instant in which the pointer is replaced
        try:
            return os.read(descriptor, _HEAD_BYTES)
        finally:
            os.close(descriptor)
