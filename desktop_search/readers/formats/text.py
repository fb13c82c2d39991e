"""Plain text, source code, logs, CSV, Markdown and other text with a syntax, each line where the file has it.

A long file is cut into blocks after line ends, and each block is decoded by itself. So a block's text
depends only on where it starts, and a log whose first accent comes after 100 MB is still read correctly.
"""

from collections.abc import Iterator

from desktop_search.readers.decoding import SIGNATURE_BYTES, decode, signed_codec
from desktop_search.readers.hashtags import hashtags_in
from desktop_search.readers.kinds import KIND_BY_EXTENSION
from desktop_search.readers.limits import PART_LENGTH
from desktop_search.readers.secrets.private_keys import LONGEST_KEY, MARKER
from desktop_search.readers.source import Source
from desktop_search.readers.syntaxes.choice import block_reader_for
from desktop_search.readers.syntaxes.control_codes import without_control_codes
from desktop_search.records.document import Document, Kind, Piece, Unit
from desktop_search.records.extensions import extension_of

_LEAST_IN_PIECES = 64 * 1024
"""A shorter file is cheaper to read again than to keep track of."""
_LONGEST_ARMOUR = 256
"""The bytes of a key's first or last line."""


def read(source: Source) -> Iterator[Document]:
    extension = extension_of(source.name)
    is_table, is_markdown = extension in ("csv", "tsv"), extension in ("md", "markdown", "mdown", "mkd")
    is_code = KIND_BY_EXTENSION.get(extension) is Kind.CODE
    kind = Kind.CODE if is_code else Kind.SPREADSHEET if is_table else Kind.TEXT
    is_long = source.size >= min(_LEAST_IN_PIECES, PART_LENGTH)
    # Only the start of a file shows its byte order and its syntax.
    head = source.rewound().read(SIGNATURE_BYTES) if is_long else b""
    codec = signed_codec(head) if is_long else None
    # How a line of Markdown reads depends on those before it, so it is cut no more than it must be.
    for offset, block in _blocks(source, codec or "ascii", 0 if is_markdown else source.resumption.tail):
        read_block = decode if is_markdown else block_reader_for(extension, head or block, is_code)
        text = without_control_codes(read_block(block, codec))
        piece = Piece.of(offset, block) if is_long else None
        document = Document(text, kind=kind, unit=Unit.LINE, continues=offset > 0, piece=piece)
        if is_markdown:
            from desktop_search.readers.markdown import strip_markup

            strip_markup(document)
        # A long text is cut in different places as it grows, so its tags would come and go.
        elif extension in ("txt", "text") and not is_long:
            document.tags = hashtags_in(text)
        yield document


def _blocks(source: Source, codec: str, tail: int) -> Iterator[tuple[int, bytes]]:
    offset = source.resumption.start
    while True:
        left = max(0, source.size - offset)
        wanted = min(PART_LENGTH, left - tail if left > 2 * tail else left)
        if wanted < left:
            before_key = _key_start(source, offset, offset + wanted, codec) - offset
            wanted = before_key if before_key > _LONGEST_ARMOUR else min(PART_LENGTH, left)
        source.stream.seek(offset)
        block = source.stream.read(wanted)
        if len(block) < wanted or wanted == left:
            yield offset, block
            return
        block = block[: _block_end(block, codec)]
        yield offset, block
        offset += len(block)


def _key_start(source: Source, start: int, end: int, codec: str) -> int:
    """The start of a private key that a cut at `end` might split, or else `end`."""
    first = max(start, end - LONGEST_KEY * len(" ".encode(codec)))
    source.stream.seek(first)
    window = source.stream.read(end - first + _LONGEST_ARMOUR)
    begin = window.rfind("BEGIN ".encode(codec), 0, end - first)
    marker = window.find(MARKER.encode(codec), begin, begin + _LONGEST_ARMOUR) if begin >= 0 else -1
    is_closed = window.find(MARKER.encode(codec), marker + 1, end - first - _LONGEST_ARMOUR) >= 0
    return first + begin if marker >= 0 and not is_closed else end


def _block_end(block: bytes, codec: str) -> int:
    # No multi-byte encoding uses these bytes inside a character. The last unit is left out of the search,
    # since it could be the first half of CRLF.
    for separator in "\n\r \t,\0":
        unit = separator.encode(codec)
        found = block.rfind(unit, 0, -len(unit))
        while found > 0 and found % len(unit):
            found = block.rfind(unit, 0, found + len(unit) - 1)
        if found >= 0 and not block.startswith("\r\n".encode(codec), found):
            return found + len(unit)
    end = len(block) - 4
    while len(unit) == 1 and block[end] & 0xC0 == 0x80 and end > len(block) - 8:
        end -= 1  # Back to the start of a UTF-8 character.
    return end
