"""Mailboxes in one file. Messages are found as the file streams by, and each is a member."""

import io
import re
from collections.abc import Iterator
from functools import partial

from desktop_search.readers.formats.mail import header_text, parse
from desktop_search.readers.letters import file_name
from desktop_search.readers.limits import MAX_LOADED_BYTES, MEGABYTE, check_loadable
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind, Piece

# Not every program escapes "From " in a body, so the line must also hold a time or precede a header.
_SEPARATOR = re.compile(
    rb"\nFrom (?:\S+ [^\n]{0,200}\d:\d\d[^\n]{0,100}\d{4}"
    rb"|[^\n]{0,300}\n[A-Z][\w-]{1,60}: |\r?\n[\w-]{1,60}:\s)"
)
_LONGEST_SEPARATOR = 1024
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_HEADERS_END = re.compile(rb"\n\r?\n")
_SUBJECT = re.compile(rb"\nsubject:[^\n]*(?:\n[ \t][^\n]*)*", re.I)
# Until a mailbox is compacted, a deleted message stays in it with a flag: Thunderbird's 0x0008, its
# 0x00200000 for IMAP, or the D of mutt and Dovecot.
_DELETED = re.compile(
    rb"\nX-(?:Mozilla-Status: *\w{3}[89a-f]|Mozilla-Status2: *\w\w[2367abef]\w{5}"
    rb"|Status: *[AFT]*D[AFT]*)\s*$",
    re.I | re.M,
)
_MAX_HEADER_BYTES = 32_768


def read(source: Source) -> Iterator[Document | Member]:
    start = source.resumption.start
    if not start:
        yield Document(kind=Kind.EMAIL)
    for end in _message_ends(source):
        source.stream.seek(start)
        # Of a message too large to open, the beginning gives the name and stands for the rest.
        message = source.stream.read(end - start if end - start <= MAX_LOADED_BYTES else MEGABYTE)
        piece = Piece.of(start, message, is_message=True)._replace(size=end - start)
        if not source.resumption.is_kept(piece):
            message = _without_mac_line_ends(message)
            headers = _HEADERS_END.split(message[:_MAX_HEADER_BYTES], 1)[0]
            if not _DELETED.search(headers):
                name = file_name(_subject(headers), "eml")
                yield Member(name, partial(_open_message, message, piece.size), piece.size, piece=piece)
        start = end


def _message_ends(source: Source) -> Iterator[int]:
    for offset in range(source.resumption.start, source.size, MEGABYTE):
        source.stream.seek(offset)
        # Blocks overlap, so that a separator which begins in one can be recognised there.
        block = source.stream.read(min(MEGABYTE + _LONGEST_SEPARATOR, source.size - offset))
        block = _without_mac_line_ends(block)
        source.on_progress()
        yield from (
            offset + found.start() + 1 for found in _SEPARATOR.finditer(block) if found.start() < MEGABYTE
        )
    if source.resumption.start < source.size:
        yield source.size


def _without_mac_line_ends(content: bytes) -> bytes:
    """Eudora and other programs of the classic Macintosh ended lines with CR alone."""
    return content if b"\n" in content else content.replace(b"\r", b"\n")


def _subject(headers: bytes) -> str:
    found = _SUBJECT.search(headers)
    return header_text(parse(found[0].lstrip()).get("Subject", "")) if found else ""


def _open_message(message: bytes, size: int) -> io.BytesIO:
    check_loadable(size)
    return io.BytesIO(_ESCAPED_FROM.sub(rb"\n\1", message.partition(b"\n")[2]))
