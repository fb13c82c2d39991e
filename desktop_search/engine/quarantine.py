"""Marks a file as having come from elsewhere, so that office programs do not run its macros unasked."""

import ctypes
import os
import sys
import time
from pathlib import Path

_INTERNET_ZONE = "[ZoneTransfer]\r\nZoneId=3\r\n"
_DOWNLOADED_BY_AN_APP = 0x0081


def quarantine(path: Path, platform: str = sys.platform) -> None:
    """Raises OSError if the mark cannot be set. Linux has none."""
    if platform == "win32":
        Path(f"{path}:Zone.Identifier").write_bytes(_INTERNET_ZONE.encode())
    elif platform == "darwin":
        value = f"{_DOWNLOADED_BY_AN_APP:04x};{int(time.time()):08x};Desktop Search;".encode()
        library, size = ctypes.CDLL(None, use_errno=True), ctypes.c_size_t(len(value))
        if library.setxattr(os.fsencode(path), b"com.apple.quarantine", value, size, 0, 0):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
