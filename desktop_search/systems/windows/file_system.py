"""Files on Windows: long paths, junctions, names in any letter case, and saves that an open file blocks."""

import ctypes
import io
import os
import sys
import time
from ctypes import wintypes
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from desktop_search.systems.portable import FileSystem, PathName

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

assert sys.platform == "win32"

from desktop_search.systems.windows.borrowing import BorrowedFile  # noqa: E402
from desktop_search.systems.windows.kernel import INVALID_HANDLE, kernel  # noqa: E402

_BATCH_SECONDS = 0.1
_LONGEST_PLAIN_PATH = 259
_BUFFER_BYTES = 64 * 1024
_NAMES_ANOTHER_PLACE = 0x20000000
"""This bit of a reparse tag marks links and junctions, and not the folders of a cloud drive."""
_INTERNET_ZONE = b"[ZoneTransfer]\r\nZoneId=3\r\n"


def _extended(path: PathName) -> str:
    """Without this prefix, a path of 260 characters, or a name such as aux.txt, cannot be reached."""
    path = os.path.normpath(path)
    if path.startswith(("\\\\?\\", "\\\\.\\")):
        return path
    if path.startswith("\\\\"):
        return f"\\\\?\\UNC{path[1:]}"
    return f"\\\\?\\{path}" if path[1:3] == ":\\" else path


class WindowsFileSystem(FileSystem):
    has_change_time = False
    locks_open_files = True

    reachable = staticmethod(_extended)
    lstat = staticmethod(lambda path: os.lstat(_extended(path)))
    read = staticmethod(BorrowedFile.read)
    fstat = staticmethod(BorrowedFile.status)
    close = staticmethod(methodcaller("close"))

    def open_handle(self, path: str) -> BorrowedFile:
        return BorrowedFile(_extended(path))

    def stream(self, handle: BorrowedFile) -> BinaryIO:
        return io.BufferedReader(handle, _BUFFER_BYTES)

    def open(self, path: PathName) -> BinaryIO:
        return self.stream(BorrowedFile(_extended(path)))

    def for_programs(self, path: str) -> str:
        """A long path gets the short names of its folders, on a drive that keeps such names."""
        if len(path) <= _LONGEST_PLAIN_PATH:
            return path
        folder, name = os.path.split(path)
        answer = ctypes.create_unicode_buffer(len(folder := _extended(folder)) + 1)
        kernel.GetShortPathNameW(folder, answer, len(answer))
        short = os.path.join(answer.value.replace("\\\\?\\UNC", "\\").removeprefix("\\\\?\\"), name)
        return short if answer.value and len(short) <= _LONGEST_PLAIN_PATH else _extended(path)

    def is_link(self, path: str) -> bool:
        try:
            return self.is_junction(self.lstat(path))
        except OSError:
            return False

    def is_junction(self, status: os.stat_result) -> bool:
        return bool(status.st_reparse_tag & _NAMES_ANOTHER_PLACE)

    def real_path(self, path: PathName) -> str:
        try:
            return super().real_path(path)
        except OSError:  # Not every drive can give a file's final path.
            return os.path.abspath(os.path.expanduser(path))

    def spelling(self, root: str, path: str) -> str:
        """A short name, such as REPORT~1.DOC, gives the long one."""
        place, entry = root, wintypes.WIN32_FIND_DATAW()
        for name in filter(None, path[len(root) :].split(os.sep)):
            search = kernel.FindFirstFileW(_extended(os.path.join(place, name)), ctypes.byref(entry))
            if search != INVALID_HANDLE:
                kernel.FindClose(wintypes.HANDLE(search))
                name = entry.cFileName
            place = os.path.join(place, name)
        return place

    def tree_observer(self, root: str) -> "tuple[BaseObserver, str]":
        from watchdog.observers.read_directory_changes import WindowsApiObserver
        from watchdog.observers.winapi import FILE_NOTIFY_CHANGE_LAST_ACCESS, WATCHDOG_FILE_NOTIFY_FLAGS

        changes = WATCHDOG_FILE_NOTIFY_FLAGS & ~FILE_NOTIFY_CHANGE_LAST_ACCESS  # or our reads would be events
        return WindowsApiObserver(timeout=_BATCH_SECONDS, notify_filter=changes), _extended(root)

    def quarantine(self, path: PathName) -> None:
        Path(f"{_extended(path)}:Zone.Identifier").write_bytes(_INTERNET_ZONE)

    def sync_folder(self, path: PathName) -> None:
        """Windows has no such call."""

    def replace(self, source: PathName, target: PathName) -> None:
        # Windows refuses while a reader has the target open, which lasts microseconds.
        for attempt in range(10):
            try:
                return os.replace(source, target)
            except PermissionError:
                time.sleep(0.001 * 2**attempt)
        return os.replace(source, target)
