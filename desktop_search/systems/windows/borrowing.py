"""Reads a file without keeping it open, since Windows lets no program save over a file that is open."""

import ctypes
import errno
import io
import msvcrt
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import wintypes
from typing import Any

assert sys.platform == "win32"

from desktop_search.systems.windows.kernel import kernel, last_error, open_shared  # noqa: E402

_HEAD_BYTES = 256 * 1024 + 1
"""Read while the file is first open, so most files are opened only once."""
_MOST_BYTES = 4 << 20
"""For each later time that it is open."""
_GENERIC_READ, _OVERLAPPED = 0x80000000, 0x40000000
_END_OF_FILE, _PENDING = 38, 997
_REQUEST_OPLOCK = 0x90240
_FOR_READ_AND_HANDLE = struct.pack("<HHII", 1, 12, 0x1 | 0x2, 0x1)
"""A REQUEST_OPLOCK_INPUT_BUFFER: its version, length, level and flags."""
_OPLOCK_ANSWER_BYTES = 24
_FOREVER = wintypes.DWORD(0xFFFFFFFF)


class _Overlapped(ctypes.Structure):
    _fields_ = (
        ("status", ctypes.c_size_t),
        ("count", ctypes.c_size_t),
        ("offset", ctypes.c_uint64),
        ("event", wintypes.HANDLE),
    )


class BorrowedFile(io.RawIOBase):
    """A file that is open only during each read. Reading fails once another file has taken its name."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._position = 0
        with _borrowed(path) as (handle, self._status):
            head = bytearray(min(self._status.st_size + 1, _HEAD_BYTES))
            self._head = memoryview(head)[: _read_at(handle, 0, memoryview(head), path)]
        self._is_all_in_head = len(self._head) < len(head)

    def status(self) -> os.stat_result:
        """Of the file that has its name now."""
        return os.stat(self._path)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = (0, self._position, self._status.st_size)[whence] + offset
        if position < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        target = memoryview(buffer).cast("B")[:_MOST_BYTES]
        if self._position < len(self._head) or self._is_all_in_head or not target:
            count = len(data := self._head[self._position : self._position + len(target)])
            target[:count] = data
        else:
            with _borrowed(self._path) as (handle, status):
                # Some network drives give a file another number each time that it is opened.
                has_changed = (status.st_size, status.st_mtime) != (
                    self._status.st_size,
                    self._status.st_mtime,
                )
                if has_changed and not os.path.samestat(status, self._status):
                    raise OSError(errno.ESTALE, "It was saved over while it was being read", self._path)
                count = _read_at(handle, self._position, target, self._path)
        self._position += count
        return count


@contextmanager
def _borrowed(path: str) -> Iterator[tuple[wintypes.HANDLE, os.stat_result]]:
    """With an oplock, where the drive grants one: a program that we are in the way of waits, and goes on."""
    answer = ctypes.create_string_buffer(_OPLOCK_ANSWER_BYTES)
    with _operation() as oplock:
        handle = open_shared(path, _GENERIC_READ, _OVERLAPPED)
        descriptor = msvcrt.open_osfhandle(handle.value or 0, os.O_RDONLY | os.O_NOINHERIT)
        request = (_FOR_READ_AND_HANDLE, len(_FOR_READ_AND_HANDLE), answer, len(answer))
        is_done = kernel.DeviceIoControl(handle, _REQUEST_OPLOCK, *request, None, ctypes.byref(oplock))
        is_granted = not is_done and ctypes.get_last_error() == _PENDING
        try:
            yield handle, os.fstat(descriptor)
        finally:
            os.close(descriptor)
            if is_granted:  # Closing ends the request, and until then the system may write to its buffers.
                kernel.WaitForSingleObject(wintypes.HANDLE(oplock.event), _FOREVER)


def _read_at(handle: wintypes.HANDLE, offset: int, target: memoryview, path: str) -> int:
    count, buffer = wintypes.DWORD(), (ctypes.c_char * len(target)).from_buffer(target)
    with _operation(offset) as reading:
        is_begun = kernel.ReadFile(handle, buffer, len(target), None, ctypes.byref(reading))
        if (is_begun or ctypes.get_last_error() == _PENDING) and kernel.GetOverlappedResult(
            handle, ctypes.byref(reading), ctypes.byref(count), True
        ):
            return count.value
        if ctypes.get_last_error() == _END_OF_FILE:
            return 0
        raise last_error(path)


@contextmanager
def _operation(offset: int = 0) -> Iterator[_Overlapped]:
    if not (event := kernel.CreateEventW(None, True, False, None)):
        raise ctypes.WinError(ctypes.get_last_error())
    try:
        yield _Overlapped(offset=offset, event=event)
    finally:
        kernel.CloseHandle(wintypes.HANDLE(event))
