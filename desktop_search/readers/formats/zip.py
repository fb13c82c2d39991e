"""Zip archives."""

import os
import stat
import zipfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import IO

from desktop_search.readers.decoding import decode
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DEFLATE64 = 9


def read(source: Source) -> Iterator[Document | Member]:
    with zipfile.ZipFile(source.rewound()) as archive:
        entries = [entry for entry in archive.infolist() if _is_file(entry)]
        source.allowance.check_members(len(entries))
        yield Document(kind=Kind.ARCHIVE)
        # Names not marked as UTF-8 are in the code page of the machine that packed them. zipfile has
        # decoded those as cp437, which loses nothing.
        unmarked = {entry: entry.filename.encode("cp437") for entry in entries if _has_unmarked_name(entry)}
        # One name is too short to tell by, so they are decoded together.
        joined = decode(b" // ".join(name.replace(b"//", b"/") for name in unmarked.values()))
        names = dict(zip(unmarked, joined.split(" // "), strict=False))
        for entry in entries:
            name = names.get(entry, entry.filename)
            yield Member(name, partial(_open, archive, entry, source), entry.file_size, _date(entry))


def _is_file(entry: zipfile.ZipInfo) -> bool:
    is_link = stat.S_ISLNK(entry.external_attr >> 16)
    return not (is_link or entry.filename.endswith(("/", "\\")) or entry.filename.startswith("__MACOSX/"))


def _has_unmarked_name(entry: zipfile.ZipInfo) -> bool:
    # Since Python 3.12, `filename` may have been replaced from an extra field that is in Unicode.
    is_replaced = entry.filename != entry.orig_filename.replace(os.sep, "/")
    return not (entry.flag_bits & _UTF8_NAME or entry.filename.isascii() or is_replaced)


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, source: Source) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise ReadError(Code.NEEDS_PASSWORD)
    source.allowance.spend_bytes(entry.file_size)  # zipfile returns no more than the stated size.
    if entry.compress_type == _DEFLATE64:
        from desktop_search.readers.deflate64 import open_deflate64

        return open_deflate64(source.stream, entry)
    try:
        return archive.open(entry)
    except NotImplementedError as error:
        raise ReadError(Code.UNKNOWN_COMPRESSION) from error


def _date(entry: zipfile.ZipInfo) -> float | None:
    try:
        return datetime(*entry.date_time).timestamp()
    except (ValueError, OSError):
        return None
