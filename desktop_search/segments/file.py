"""A segment's file: named arrays, with a checksum for every page that is verified when it is first read.

    section...  each padded to 8 bytes; numbers are little-endian
    checksums   XXH3 of each 64 KiB page of each section
    contents    JSON: {"format", "analyzer", "sections": {name: [type, offset, size, first checksum]}}
    trailer     the sizes of the checksums and the contents (two u32), then MAGIC

The manifest holds the file's size and the checksum of everything after the sections.
"""

import json
import mmap
import os
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from xxhash import xxh3_64, xxh3_64_intdigest

from desktop_search.errors import DamagedIndexError, ObsoleteIndexError
from desktop_search.loops.layout import PAGE_BITS

FORMAT = 3
"""Of the index as a whole. A generation may still hold segments of format 2, until they are converted."""
MAGIC = b"DSEARCH1"
_PAGE = 1 << PAGE_BITS
_TRAILER = struct.Struct("<II8s")


class Seal(NamedTuple):
    """What proves that a file is the one that was written."""

    size: int
    checksum: int


class SectionWriter:
    """A segment's file while it is written, one section after another."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offset = 0
        self._sections: dict[str, tuple[str, int, int, int]] = {}
        self._checksums: list[int] = []

    def add(self, name: str, array: np.ndarray) -> None:
        self.add_chunks(name, [np.ascontiguousarray(array)], array.dtype.str)

    def add_chunks(self, name: str, chunks: Iterable[np.ndarray], dtype: str = "|u1") -> None:
        first_checksum, size, page = len(self._checksums), 0, xxh3_64()
        for chunk in chunks:
            data = chunk.view(np.uint8).data
            self._file.write(data)
            while data:
                piece, data = data[: _PAGE - size % _PAGE], data[_PAGE - size % _PAGE :]
                page.update(piece)
                size += len(piece)
                if size % _PAGE == 0:
                    self._checksums.append(page.intdigest())
                    page.reset()
        if size % _PAGE:
            self._checksums.append(page.intdigest())
        self._sections[name] = (dtype, self._offset, size, first_checksum)
        self._offset += size + self._file.write(bytes(-size % 8))

    def finish(self, analyzer: str) -> Seal:
        checksums = np.array(self._checksums, "<u8").tobytes()
        contents = json.dumps({"format": FORMAT, "analyzer": analyzer, "sections": self._sections}).encode()
        footer = checksums + contents + _TRAILER.pack(len(checksums), len(contents), MAGIC)
        self._file.write(footer)
        return Seal(self._offset + len(footer), xxh3_64_intdigest(footer))


class Section:
    """One named array of a file, whose pages are verified as they are read."""

    def __init__(self, label: str, data: memoryview, dtype: str, checksums: np.ndarray | None) -> None:
        self.unverified = data
        self.verified_pages = bytearray([checksums is None]) * (len(data) + _PAGE - 1 >> PAGE_BITS)
        self._label = label
        self._dtype = dtype
        self._checksums = checksums

    @classmethod
    def in_memory(cls, array: np.ndarray) -> "Section":
        return cls("", np.ascontiguousarray(array).view(np.uint8).data, array.dtype.str, None)

    def read(self, start: int, end: int) -> memoryview:
        last = end + _PAGE - 1 >> PAGE_BITS
        page = self.verified_pages.find(0, start >> PAGE_BITS, last)
        while page >= 0 and self._checksums is not None:
            if xxh3_64_intdigest(self.unverified[page * _PAGE : (page + 1) * _PAGE]) != self._checksums[page]:
                raise DamagedIndexError(self._label, "fails a checksum")
            self.verified_pages[page] = 1
            page = self.verified_pages.find(0, page, last)
        return self.unverified[start:end]

    def array(self) -> np.ndarray:
        return np.frombuffer(self.read(0, len(self.unverified)), self._dtype)


class MappedFile:
    """A segment's file, mapped into memory.

    The map is released with the last view of it: closing it under a view would kill the process.
    """

    def __init__(self, path: Path, seal: Seal) -> None:
        self._name = path.name
        self._path = str(path)
        try:
            with open(path, "rb") as file:
                self._state = _state(os.fstat(file.fileno()))
                if self._state[0] != seal.size:
                    raise DamagedIndexError(path.name, "has the wrong size")
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except FileNotFoundError:
            raise DamagedIndexError(path.name, "is missing") from None
        data = memoryview(self._map)
        checksums_size, contents_size, _ = _TRAILER.unpack(data[-_TRAILER.size :])
        footer = data[-(checksums_size + contents_size + _TRAILER.size) :]
        if xxh3_64_intdigest(footer) != seal.checksum:
            raise DamagedIndexError(path.name, "fails a checksum")
        checksums = np.frombuffer(footer[:checksums_size], "<u8")
        contents = json.loads(bytes(footer[checksums_size : -_TRAILER.size]))
        if "key_starts" in contents["sections"]:
            raise ObsoleteIndexError(path.name)
        self.format: int = contents.get("format", 2)
        self.analyzer: str = contents["analyzer"]
        self.sections = {
            name: Section(path.name, data[offset : offset + size], dtype, checksums[first:])
            for name, (dtype, offset, size, first) in contents["sections"].items()
        }

    def is_untouched(self) -> bool:
        """False once another program has written to the file, which voids the pages verified so far."""
        try:
            return _state(os.stat(self._path)) == self._state
        except OSError:
            return False

    def check_size(self) -> None:
        """Reading a map whose file has been cut short would kill the process."""
        if self._map.size() != len(self._map):
            raise DamagedIndexError(self._name, "has the wrong size")

    def release_pages(self) -> None:
        """Leaves the pages to the system's cache, so that they stop counting as this process's memory."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)


def _state(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
