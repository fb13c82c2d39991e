"""gzip, bzip2, xz and Zstandard: a compressed tar archive, or one file compressed alone."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, TYPE_CHECKING, cast

from desktop_search.readers.formats import tar
from desktop_search.readers.identify import HEAD_BYTES, identify_head
from desktop_search.readers.kinds import unpacked_name
from desktop_search.readers.limits import MEGABYTE, check_expansion
from desktop_search.readers.members import copy_content
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


def read(source: Source) -> Iterator[Document | Member]:
    """A file compressed alone has no document, so that its one member takes its place."""
    name = unpacked_name(source.name)
    head = io.BytesIO()
    with suppress(EOFError):  # the member meets the same end, and reports it
        copy_content(_decompressor(source), head, source, HEAD_BYTES)
    content = io.BufferedReader(_MeteredStream(_decompressor(source), source))
    if identify_head(name, head.getvalue()) == "tar":
        yield Document(kind=Kind.ARCHIVE)
        yield from tar.members(content, source, is_compressed=True)
    else:
        yield Member(name, lambda: content)


def _decompressor(source: Source) -> IO[bytes]:
    signature = source.rewound().read(1)
    stream = source.rewound()
    if signature == b"\x1f":
        import gzip

        return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    if signature == b"B":
        import bz2

        return bz2.BZ2File(stream)
    if signature == b"\xfd":
        import lzma

        return lzma.LZMAFile(stream)
    # Unlike the zstandard package, this one notices a file that is cut short.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return cast(IO[bytes], zstd.ZstdFile(stream))


class _MeteredStream(io.RawIOBase):
    """A decompressor that charges the source for every byte, read or skipped. It seeks only forwards."""

    def __init__(self, unpacked: IO[bytes], source: Source) -> None:
        self._unpacked = cast(io.BufferedIOBase, unpacked)
        self._source = source
        self._position = self._bytes_read = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        block = self._take(len(view))
        self._source.allowance.spend_bytes(len(block))
        self._bytes_read += len(block)
        # These formats state no size. Comparing as we go stops a bomb early, however large its file is.
        check_expansion(self._source.stream.tell(), self._bytes_read)
        view[: len(block)] = block
        return len(block)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence != io.SEEK_SET or offset < self._position:
            raise io.UnsupportedOperation("can only seek forwards")
        self._source.allowance.skip_bytes(offset - self._position)
        while self._position < offset and self._take(offset - self._position):
            self._source.on_progress()
        return self._position

    def _take(self, size: int) -> bytes:
        block = self._unpacked.read1(min(size, MEGABYTE))
        self._position += len(block)
        return block
