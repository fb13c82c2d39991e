"""Tar archives, read in one pass so that a compressed one is never unpacked as a whole."""

import posixpath
import tarfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from desktop_search.readers.decoding import decode
from desktop_search.readers.members import slice_of
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code


def read(source: Source) -> Iterator[Document | Member]:
    yield Document(kind=Kind.ARCHIVE)
    yield from members(source.rewound(), source)


def members(stream: IO[bytes], source: Source, is_compressed: bool = False) -> Iterator[Member]:
    """`stream` is only ever asked to seek forwards."""
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
        for entry in archive:
            source.on_progress()
            if not entry.isfile() or posixpath.basename(entry.name).startswith("._"):
                source.allowance.spend_member()  # tarfile remembers these too.
                continue
            name = entry.name if entry.name.isascii() else decode(entry.name.encode(errors="surrogateescape"))
            content = partial(_open, archive, stream, entry, source, is_compressed)
            yield Member(name, content, entry.size, entry.mtime or None)
        # An archive ends in blocks of zeros, but tarfile stops without a word at anything that is no header.
        is_cut_short = stream.tell() < archive.offset + tarfile.BLOCKSIZE
        if is_cut_short or stream.read(tarfile.BLOCKSIZE).strip(b"\0"):
            raise ReadError(Code.MALFORMED)


def _open(
    archive: tarfile.TarFile, stream: IO[bytes], entry: tarfile.TarInfo, source: Source, is_compressed: bool
) -> IO[bytes]:
    if entry.issparse():
        source.allowance.spend_bytes(entry.size)
        content = archive.extractfile(entry)
        assert content is not None, "only links and devices have no content"
        return content
    if is_compressed:
        source.allowance.check_bytes(entry.size)  # or trying it would leave nothing for the later members
    return slice_of(stream, entry.offset_data, entry.size)
