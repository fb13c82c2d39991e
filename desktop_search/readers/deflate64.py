"""Zip entries in Deflate64, which Windows uses for large files and zipfile cannot unpack."""

import io
import struct
import zipfile
import zlib
from typing import IO, TYPE_CHECKING

from inflate64 import Inflater

from desktop_search.readers.members import slice_of
from desktop_search.readers.problems import ReadError
from desktop_search.records.reasons import Code

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_LOCAL_HEADER = struct.Struct("<26xHH")
_STEP = 1024
"""The library unpacks all that it is given, which may grow 30,000 times."""


def open_deflate64(archive: IO[bytes], entry: zipfile.ZipInfo) -> IO[bytes]:
    archive.seek(entry.header_offset)
    name_and_extras = sum(_LOCAL_HEADER.unpack(archive.read(_LOCAL_HEADER.size)))
    packed = slice_of(archive, archive.tell() + name_and_extras, entry.compress_size)
    return io.BufferedReader(_InflatedEntry(packed, entry))


class _InflatedEntry(io.RawIOBase):
    """An entry's content. Like zipfile, it gives no more than the stated size, and checks the CRC."""

    def __init__(self, packed: IO[bytes], entry: zipfile.ZipInfo) -> None:
        self._packed = packed
        self._inflater = Inflater()
        self._ready = memoryview(b"")
        self._remaining, self._stated_crc, self._crc = entry.file_size, entry.CRC, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        while not self._ready and self._remaining and (block := self._packed.read(_STEP)):
            self._ready = memoryview(self._inflater.inflate(block))[: self._remaining]
            self._remaining -= len(self._ready)
            self._crc = zlib.crc32(self._ready, self._crc)
        if not self._ready and self._crc != self._stated_crc:
            raise ReadError(Code.MALFORMED)
        view = memoryview(buffer)
        size = min(len(view), len(self._ready))
        view[:size], self._ready = self._ready[:size], self._ready[size:]
        return size
