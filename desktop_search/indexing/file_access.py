"""Opens a user's file safely, tells whether it held still, and hashes it."""

import io
import os
import time
from collections.abc import Callable
from typing import BinaryIO

from xxhash import xxh3_64, xxh3_64_intdigest

from desktop_search.folders.fingerprint import fingerprint
from desktop_search.readers.identify import HEAD_BYTES, identify_head, naming_of
from desktop_search.segments.schema import label_key
from desktop_search.systems import file_system

_LOADED_BYTES = 256 * 1024
"""A file up to this size is read in one call, and then hashed and parsed from memory."""
_CHUNK_BYTES = 1 << 20
_CLOCK_TICK = 0.02
_COARSE_CLOCK_TICK = 2.0


def settled_status(path: str) -> os.stat_result:
    """A second write within one tick of the file system's clock would leave the fingerprint as it is."""
    status = file_system.lstat(path)
    if (age := _age(status)) < _CLOCK_TICK:
        time.sleep(_CLOCK_TICK - age)
        status = file_system.lstat(path)
    return status


class OpenFile:
    """A user's file, open for reading until it is closed."""

    def __init__(self, path: str, status: os.stat_result) -> None:
        self._name = path.rpartition(os.sep)[2]
        self._status = status
        self._handle = file_system.open_handle(path)
        self._loaded: bytes | None = None
        try:
            # Some file systems state a wrong size, or hand over less than was asked for.
            if (
                status.st_size <= _LOADED_BYTES
                and len(data := file_system.read(self._handle, status.st_size + 1)) == status.st_size
            ):
                self._loaded = data
                self.stream: BinaryIO = io.BytesIO(data)
            else:
                self.stream = file_system.stream(self._handle)
        except OSError:
            self.close()
            raise

    def close(self) -> None:
        file_system.close(self._handle)

    def has_held_still(self) -> bool:
        status = self._status
        # FAT's clock ticks too slowly to wait for.
        is_coarse = status.st_mtime_ns % 10**9 == 0 and status.st_ctime_ns % 10**7 == 0
        may_change_unseen = is_coarse and _age(status) < _COARSE_CLOCK_TICK
        try:
            return not may_change_unseen and fingerprint(file_system.fstat(self._handle)) == fingerprint(
                status
            )
        except OSError:
            return False

    def content_digest(self, on_progress: Callable[[], None], may_hold_ocr: Callable[[], bool]) -> int:
        """Equal for files that read the same. Zero where hashing would cost more than reading does."""
        if self._loaded is not None:
            seed = label_key(naming_of(self._name, self._loaded))
            return xxh3_64_intdigest(self._loaded, seed) | 1
        try:
            self.stream.seek(0)
            format_name = identify_head(self._name, head := self.stream.read(HEAD_BYTES))
            if format_name in ("opaque", "media") or (format_name == "image" and not may_hold_ocr()):
                return 0
            digest = xxh3_64(head, label_key(naming_of(self._name, head)))
            while chunk := self.stream.read(_CHUNK_BYTES):
                digest.update(chunk)
                on_progress()
        except OSError:
            return 0  # the reader meets the same fault, and reports it
        return digest.intdigest() | 1


def _age(status: os.stat_result) -> float:
    return abs(time.time() - (status.st_ctime if file_system.has_change_time else status.st_mtime))
