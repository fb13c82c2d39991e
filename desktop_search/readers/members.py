"""Naming members and opening them, in the same way for indexing and for extraction."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, TYPE_CHECKING

from desktop_search.readers.identify import HEAD_BYTES, identify_head
from desktop_search.readers.limits import MAX_BYTES_IN_MEMORY, MAX_MEMBER_BYTES, MEGABYTE, Allowance
from desktop_search.readers.parts import one_line
from desktop_search.readers.problems import ReadError, reason_for
from desktop_search.readers.source import Member, Source

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer
from desktop_search.records.reasons import Category, Code

_TAGS_COME_FIRST = (b"\xff\xd8", b"\x89PNG")
_LEADING_TAG_BYTES = 8 * MEGABYTE
"""Enough for the cover art that may come before a song's other tags."""


class MemberNames:
    """The relative paths given to one container's members. None is equal to or inside another.

    That keeps paths unique across levels too: an entry `a.zip/b` cannot be mistaken for `b` in `a.zip`.
    """

    def __init__(self) -> None:
        self._copies: dict[str, int] = {}
        self._folders: set[str] = set()

    def assign(self, member: Member) -> str:
        steps = [one_line(step) for step in member.name.replace("\\", "/").split("/")]
        *folders, name = [step for step in steps if step not in ("", ".", "..")] or ["unnamed"]
        if member.piece:
            # Unlike a number, an offset is known without reading the messages before it.
            return f"{member.piece.start}/{name}"
        prefix = ""
        for folder in folders:
            prefix += folder
            while prefix in self._copies:
                prefix += "_"
            self._folders.add(prefix)
            prefix += "/"
        path = wanted = prefix + name
        stem, dot, extension = name.rpartition(".") if "." in name[1:] else (name, "", "")
        while path in self._copies or path in self._folders:
            self._copies[wanted] = self._copies.get(wanted, 1) + 1
            path = f"{prefix}{stem} ({self._copies[wanted]}){dot}{extension}"
        self._copies[path] = 1
        return path


@contextmanager
def opened(member: Member, name: str, parent: Source, allowance: Allowance) -> Iterator[Source]:
    """The member as a seekable source. Of one that holds no text, no more is unpacked than its tags need."""
    with member.open() as content:
        if isinstance(content, io.BytesIO):
            yield Source(
                name,
                content,
                content.seek(0, io.SEEK_END),
                allowance,
                parent.on_progress,
                recognize=parent.recognize,
            )
            return
        import tempfile

        with tempfile.SpooledTemporaryFile(MAX_BYTES_IN_MEMORY) as copy:
            source = Source(name, copy, 0, allowance, parent.on_progress, recognize=parent.recognize)
            try:
                copy_content(content, copy, parent, HEAD_BYTES)
                format_name = identify_head(name, head := source.rewound().read())
                if format_name == "media" or (format_name == "image" and not parent.recognize):
                    with suppress(Exception):  # It is still found by its name, as it would be on disk.
                        copy_content(content, copy, parent, _reach_of_tags(head, member.size))
                elif format_name != "opaque":
                    _check_size(member.size or 0)
                    copy_content(content, copy, parent)
            except Exception as error:
                if reason_for(error).category is not Category.DAMAGED or not copy.tell():
                    raise
                source.cut_short_by = error
            source.size = copy.tell()
            yield source


def _reach_of_tags(head: bytes, size: int | None) -> int:
    """Most formats may keep their tags at the end, but a film is not worth unpacking for them."""
    if head.startswith(_TAGS_COME_FIRST):
        return MEGABYTE
    return MAX_BYTES_IN_MEMORY - len(head) if (size or 0) <= MAX_BYTES_IN_MEMORY else _LEADING_TAG_BYTES


def copy_content(content: IO[bytes], destination: IO[bytes], parent: Source, most: int = sys.maxsize) -> None:
    copied = 0
    while copied < most and (block := _read_once(content, min(MEGABYTE, most - copied))):
        copied += len(block)
        _check_size(copied)
        destination.write(block)
        parent.on_progress()


def slice_of(stream: IO[bytes], start: int, size: int) -> IO[bytes]:
    stream.seek(start)
    return io.BufferedReader(_Slice(stream, size))


class _Slice(io.RawIOBase):
    """The next `size` bytes of a stream."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream = stream
        self._remaining = size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        block = _read_once(self._stream, min(len(view), self._remaining))
        if self._remaining and not block:
            raise ReadError(Code.MALFORMED)
        view[: len(block)] = block
        self._remaining -= len(block)
        return len(block)


def _read_once(stream: IO[bytes], size: int) -> bytes:
    """A plain `read` gathers several blocks, and loses them all if the last one fails."""
    block: bytes = getattr(stream, "read1", stream.read)(size)
    return block


def _check_size(size: int) -> None:
    if size > MAX_MEMBER_BYTES:
        raise ReadError(Code.MEMBER_SIZE_LIMIT, MAX_MEMBER_BYTES // MEGABYTE)
