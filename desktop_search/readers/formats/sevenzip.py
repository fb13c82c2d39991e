"""7z archives.

Their members are compressed as one run, so taking them out one by one would start over each time. They are
unpacked once, end to end, into a nameless temporary file.
"""

import posixpath
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import IO, BinaryIO, cast

import py7zr
from py7zr.io import NullIO, Py7zIO, WriterFactory

from desktop_search.readers.limits import MAX_BYTES_IN_MEMORY, MAX_MEMBER_BYTES, MEGABYTE
from desktop_search.readers.members import slice_of
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code


def read(source: Source) -> Iterator[Document | Member]:
    try:
        archive = py7zr.SevenZipFile(cast(BinaryIO, source.rewound()))
    except py7zr.PasswordRequired as error:
        raise ReadError(Code.NEEDS_PASSWORD) from error
    with archive, tempfile.SpooledTemporaryFile(MAX_BYTES_IN_MEMORY) as unpacked:
        entries = archive.list()
        source.allowance.check_members(len(entries))
        yield Document(kind=Kind.ARCHIVE)
        spool = _Spool(unpacked, source)
        spool.fill(archive, sum(entry.uncompressed for entry in entries))
        for number, entry in enumerate(entries):
            if entry.is_file:
                date = entry.creationtime.timestamp() if entry.creationtime else None
                content = partial(spool.open_member, number, entry.uncompressed)
                yield Member(entry.filename, content, entry.uncompressed, date)


class _Spool(WriterFactory, NullIO):
    """The writer that py7zr is given for every member in turn. It notes where each begins."""

    def __init__(self, file: IO[bytes], source: Source) -> None:
        self._file = file
        self._source = source
        self._starts: dict[int, int] = {}
        self._failure: Exception = ReadError(Code.PART_MISSING)

    def fill(self, archive: py7zr.SevenZipFile, size: int) -> None:
        """A failure costs the members that were not yet complete. They can still be found by name."""
        # py7zr gives up on a whole archive over one odd path, and renames duplicates. Numbers avoid both.
        # It has no public way to rename, so its version is bounded and a test checks that this one works.
        for number, entry in enumerate(archive.files):
            entry.file_properties()["filename"] = str(number)
        try:
            if archive.needs_password():
                raise ReadError(Code.NEEDS_PASSWORD)
            if size > MAX_MEMBER_BYTES:
                raise ReadError(Code.LOADING_LIMIT, MAX_MEMBER_BYTES // MEGABYTE)
            self._source.allowance.spend_bytes(size)
            archive.extractall(factory=self)
        except py7zr.UnsupportedCompressionMethodError:
            self._stop(ReadError(Code.UNKNOWN_COMPRESSION))
        except Exception as error:
            self._stop(error)

    def open_member(self, number: int, size: int) -> IO[bytes]:
        if number not in self._starts:
            raise self._failure.with_traceback(None)
        return slice_of(self._file, self._starts[number], size)

    def create(self, filename: str) -> Py7zIO:
        self._starts[int(posixpath.basename(filename))] = self._file.tell()
        return self

    def write(self, data: bytes | bytearray) -> int:
        self._source.on_progress()
        return self._file.write(data)

    def _stop(self, failure: Exception) -> None:
        self._failure = failure
        if self._starts:
            self._starts.popitem()
