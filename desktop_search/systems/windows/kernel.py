"""The functions of kernel32 that Python does not wrap. ctypes lets other threads run while each waits."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

kernel = ctypes.WinDLL("kernel32", use_last_error=True)
kernel.CreateFileW.restype = kernel.CreateEventW.restype = kernel.FindFirstFileW.restype = wintypes.HANDLE

INVALID_HANDLE = wintypes.HANDLE(-1).value
_SHARE_READ_WRITE_DELETE = 7
_OPEN_EXISTING = 3


def open_shared(path: str, access: int, flags: int) -> wintypes.HANDLE:
    """Python's own open forbids other programs to rename or delete the file."""
    handle = kernel.CreateFileW(
        path, wintypes.DWORD(access), _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, flags, None
    )
    if handle == INVALID_HANDLE:
        raise last_error(path)
    return wintypes.HANDLE(handle)


def last_error(path: str) -> OSError:
    code = ctypes.get_last_error()
    return OSError(None, ctypes.FormatError(code).strip().rstrip("."), path, code)
