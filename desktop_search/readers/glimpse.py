"""A view of a file for libraries that look for its tags, so that a wrong length cannot make them load it."""

import io
from typing import IO, BinaryIO, cast

from desktop_search.readers.limits import MAX_GLIMPSED_BYTES

_LEAST_COST = 512
"""Charged for even the smallest read, or a parser could creep through gigabytes a header at a time."""


def glimpse_of(stream: IO[bytes]) -> BinaryIO:
    """The stream from its start. It may be read anywhere, but seems to end once too much has been read."""
    stream.seek(0)
    return cast(BinaryIO, _Glimpse(stream))


class _Glimpse(io.BufferedIOBase):
    """A stream that seems to end once too much has been read from it."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._remaining = MAX_GLIMPSED_BYTES

    def read(self, size: int | None = -1) -> bytes:
        block = self._stream.read(self._remaining if size is None or size < 0 else min(size, self._remaining))
        self._remaining = max(0, self._remaining - max(len(block), _LEAST_COST))
        return block

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()
