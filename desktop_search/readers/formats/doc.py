"""Word documents before 2007.

The text comes straight from the piece table of [MS-DOC], which lists every character in order: the body,
then notes, headers, comments and text boxes. office-oxide misses words in some Russian and French files,
so it only supplies headings and emphasis.
"""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from desktop_search.readers.decoding import decode, detect_encoding
from desktop_search.readers.links import with_asides
from desktop_search.readers.office.compound import Storage
from desktop_search.readers.office.compound_writer import SIGNATURE
from desktop_search.readers.office.embedded import stored_member
from desktop_search.readers.office.fields import field_text
from desktop_search.readers.office.oxide import parsed
from desktop_search.readers.office.pasted_pdf import pasted_pdfs
from desktop_search.readers.problems import ReadError
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_FIRST_WORD_6_VERSION, _FIRST_WORD_97_VERSION = 101, 106
_FAST_SAVED, _ENCRYPTED, _USES_SECOND_TABLE, _WIDE_CHARACTERS = 0x4, 0x100, 0x200, 0x1000
_NARROW_PIECE = 1 << 30
_MACINTOSH_CHARACTERS = b"\x00\x01"
_FIELD_START, _FIELD_RESULT, _FIELD_END = "\x13", "\x14", "\x15"
_FIELD_MARK = re.compile(f"([{_FIELD_START}-{_FIELD_END}])")
_ANCHOR = re.compile("[\x00-\x06\x08]")
_CONTROLS = bytes(range(32))


def read(source: Source) -> Iterator[Document | Member]:
    data = source.load()
    if not data.startswith(SIGNATURE):  # Word 2 wrote its main stream as the whole file.
        yield Document(_visible(_characters(data, None)), kind=Kind.DOCUMENT)
        return
    root = Storage.root_of(source.rewound())
    text = _visible(_characters(root.stream("WordDocument"), root))
    prose = Prose()
    with suppress(ReadError), parsed(data) as formatted:
        _collect_formatting(formatted.to_ir()["sections"], prose)
    yield prose.fill(root.new_document(Kind.DOCUMENT), text)
    for pool in root.storages("ObjectPool").values():
        for number, storage in enumerate(pool.storages().values(), 1):
            yield from stored_member(f"object {number}", storage)
    yield from pasted_pdfs(root.stream("Data"), source)


def _characters(main: bytes, root: Storage | None) -> str:
    version, flags, text_start, text_end = struct.unpack_from("<2xH6xH12xII", main)
    if flags & _ENCRYPTED:
        raise ReadError(Code.NEEDS_PASSWORD)
    if root and version >= _FIRST_WORD_97_VERSION:
        table = root.stream("1Table" if flags & _USES_SECOND_TABLE else "0Table")
        (table_offset,) = struct.unpack_from("<I", main, 0x1A2)
        return "".join(
            decode(_span(main, (offset - _NARROW_PIECE) // 2, length), "cp1252")
            if offset & _NARROW_PIECE
            else decode(_span(main, offset, 2 * length), "utf-16-le")
            for offset, length in _pieces(table, table_offset, len(main))
        )
    # Earlier versions have a piece table only after a fast save, and no record of their code page.
    is_wide = version >= _FIRST_WORD_6_VERSION and bool(flags & _WIDE_CHARACTERS)
    if flags & _FAST_SAVED:
        (table_offset,) = struct.unpack_from("<I", main, 0x160 if version >= _FIRST_WORD_6_VERSION else 0x11E)
        pieces = _pieces(main, table_offset, len(main))
        text = b"".join(_span(main, offset, length << is_wide) for offset, length in pieces)
    else:
        text = _span(main, text_start, text_end - text_start)
    if is_wide:
        return decode(text, "utf-16-le")
    if main[0x14:0x16] == _MACINTOSH_CHARACTERS:
        return decode(text, "mac-roman")
    return decode(text, detect_encoding(text.translate(bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS)))))


def _pieces(table: bytes, offset: int, stream_size: int) -> Iterator[tuple[int, int]]:
    """Each piece's offset in the main stream and its length in characters."""
    while table[offset] == 1:  # Lists of formatting changes come first.
        offset += 3 + struct.unpack_from("<H", table, offset + 1)[0]
    count = (struct.unpack_from("<I", table, offset + 1)[0] - 4) // 12
    positions = struct.unpack_from(f"<{count + 1}I", table, offset + 5)
    # Pieces may share bytes, but text many times the size of its file is made to exhaust memory.
    if table[offset] != 2 or list(positions) != sorted(positions) or positions[-1] > 16 * stream_size:
        raise ReadError(Code.MALFORMED)
    descriptors = offset + 5 + 4 * len(positions)
    for number in range(count):
        (start,) = struct.unpack_from("<I", table, descriptors + 8 * number + 2)
        yield start, positions[number + 1] - positions[number]


def _span(main: bytes, offset: int, size: int) -> bytes:
    if offset + size > len(main):
        raise ReadError(Code.MALFORMED)
    return main[offset : offset + size]


def _visible(characters: str) -> str:
    """Drop field codes and anchors, and turn Word's other control characters into ordinary ones."""
    shown: list[str] = []
    asides: list[str] = []
    # Where each open field's text goes: its code nowhere, its result where the field itself would.
    targets = [shown]
    for piece in _FIELD_MARK.split(characters):
        if piece == _FIELD_START:
            targets.append([])
        elif piece not in (_FIELD_RESULT, _FIELD_END):
            targets[-1].append(piece)
        elif len(targets) > 1:
            if targets[-1] is not targets[-2]:
                targets[-2].append(field_text("".join(targets[-1]), asides.append))
            targets[-1:] = [targets[-2]] if piece == _FIELD_RESULT else []
    # A field that never ends must not hide the rest of the document.
    shown += ["\n" + "".join(code) for outer, code in pairwise(targets) if code is not outer]
    text = _ANCHOR.sub(" ", "".join(shown)).replace("\x07\x07", "\n")
    for control, character in zip("\x07\x0b\x0c\x0e\x1e\x1f", "\t\n\n\n-\xad", strict=True):
        text = text.replace(control, character)
    return with_asides(text, asides)


def _collect_formatting(node: Any, prose: Prose) -> None:
    if isinstance(node, list):
        for child in node:
            _collect_formatting(child, prose)
    elif isinstance(node, dict):
        if node.get("type") == "text":
            prose.add(node["text"], bool(node.get("bold") or node.get("italic")))
        elif node.get("type") == "line_break":
            prose.add("\n")
        else:
            _collect_formatting(list(node.values()), prose)
            prose.end_line(node.get("type") == "heading")
