"""The files inside OLE objects. Objects that hold none (an equation, a control) yield nothing."""

import io
import ntpath
import struct
from collections.abc import Iterator

from desktop_search.readers.decoding import decode
from desktop_search.readers.office.compound import Storage
from desktop_search.readers.office.compound_writer import SIGNATURE, write_compound
from desktop_search.readers.source import Member

_MAIN_STREAMS = (
    ("WordDocument", "doc"),
    ("Workbook", "xls"),
    ("Book", "xls"),
    ("PowerPoint Document", "ppt"),
)
_ZIP_FOLDERS = ((b"word/", "docx"), (b"ppt/", "pptx"), (b"xl/", "xlsx"))


def embedded_member(name: str, content: bytes) -> Iterator[Member]:
    """The member for an object stored as bytes, which are the file itself or a compound file around it."""
    if not content.startswith(SIGNATURE):
        yield Member.holding(name, content)
        return
    try:
        members = list(stored_member(name.rpartition(".")[0] or name, Storage.root_of(io.BytesIO(content))))
    except (OSError, ValueError, struct.error):
        members = [Member.holding(name, content)]  # Reading it will say what is wrong.
    yield from members


def stored_member(stem: str, storage: Storage) -> Iterator[Member]:
    """The member for an object that is a storage of a compound file."""
    for stream, extension in _MAIN_STREAMS:
        if stream in storage:
            yield Member(f"{stem}.{extension}", lambda: io.BytesIO(write_compound(storage.tree())))
            return
    if package := storage.stream("Package") or storage.stream("package_stream"):
        extension = next((extension for folder, extension in _ZIP_FOLDERS if folder in package), "zip")
        yield Member.holding(f"{stem}.{extension}", package)
    elif (contents := storage.stream("CONTENTS")).startswith(b"%PDF"):
        yield Member.holding(f"{stem}.pdf", contents)
    elif native := storage.stream("\x01Ole10Native"):
        yield from packaged_file(native[4:])


def packaged_file(native: bytes) -> Iterator[Member]:
    """A file dropped into a document: 2, a label, its path, 4 bytes, a sized path, then the sized content."""
    if not native.startswith(b"\2\0") or native.count(0, 2) < 2:
        return
    label, path, rest = native[2:].split(b"\0", 2)
    start = 8 + int.from_bytes(rest[4:8], "little") + 4
    if content := rest[start : start + int.from_bytes(rest[start - 4 : start], "little")]:
        yield Member.holding(ntpath.basename(decode(path or label)), content)
