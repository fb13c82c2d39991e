"""Mobipocket and Kindle books (mobi, azw, azw3), and the PalmDOC texts that they grew from."""

import re
import struct
from collections.abc import Callable, Iterator

from desktop_search.readers.decoding import codec_for_code_page, decode
from desktop_search.readers.formats.html import read_markup
from desktop_search.readers.palm_compression import PhraseBook, unpack_palmdoc
from desktop_search.readers.problems import ReadError, reason_for
from desktop_search.readers.properties import parse_iso_date, split_keywords
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_UNPACKED, _PALMDOC, _HUFFMAN = 1, 2, 17480
# Places in the first record.
_HEADER_SIZE, _CODE_PAGE, _VERSION, _NAME, _HUFFMAN_RECORDS, _FLOWS, _TRAILERS = 20, 28, 36, 84, 112, 192, 240
_AUTHOR, _SUBJECT, _DATE, _TITLE = 100, 105, 106, 503
_PAGE_BREAK = re.compile("<mbp:pagebreak[^<>]*>", re.IGNORECASE)


def read(source: Source) -> Iterator[Document]:
    """A file that has the book in both the older and the Kindle 8 form is read in the first."""
    records = _records(source.load())
    compression, size, count, encryption = struct.unpack_from(">H2xIH2xH", records[0])
    header = records[0] if records[0].startswith(b"MOBI", 16) else b""
    codec = codec_for_code_page(_number(header, _CODE_PAGE))
    text, problem = bytearray(), None
    try:
        if encryption and header:
            raise ReadError(Code.COPY_PROTECTED)
        unpack = _unpacker(compression, records)
        trailers = (
            _number(header, _TRAILERS) & 0xFFFF if 16 + _number(header, _HEADER_SIZE) > _TRAILERS else 0
        )
        for record in records[1 : 1 + count]:
            source.on_progress()
            text += (block := unpack(_without_trailers(record, trailers)))
            source.allowance.spend_bytes(len(block))
        if len(text) < size and not records[-1]:
            raise ReadError(Code.MALFORMED)
    except Exception as error:
        problem = reason_for(error)  # The title, and the text before the fault, are still worth having.
    if text.startswith(b"%MOP"):
        raise ReadError(Code.UNSUPPORTED_FORMAT, "Kindle Print Replica books")
    content = decode(bytes(text[: _first_flow_size(records, header) or None]), codec)
    is_markup = header or content.lstrip()[:5].lower() == "<html"
    document = read_markup(_PAGE_BREAK.sub("<br>", content)) if is_markup else Document(content)
    document.kind, document.problem = Kind.BOOK, problem
    if header:
        _describe(document, header, codec)
    yield document


def _records(book: bytes) -> list[bytes]:
    (count,) = struct.unpack_from(">H", book, 76)
    starts = struct.unpack_from(f">{2 * count}I", book, 78)[::2]
    if list(starts) != sorted(starts):  # Records that overlap could add up to any size.
        raise ReadError(Code.MALFORMED)
    return [book[start:end] for start, end in zip(starts, (*starts[1:], len(book)), strict=True)]


def _number(record: bytes, place: int) -> int:
    return int.from_bytes(record[place : place + 4])


def _unpacker(compression: int, records: list[bytes]) -> Callable[[bytes], bytes]:
    if compression == _HUFFMAN:
        first, count = struct.unpack_from(">II", records[0], _HUFFMAN_RECORDS)
        return PhraseBook(records[first : first + count]).unpack
    if compression not in (_UNPACKED, _PALMDOC):
        raise ReadError(Code.UNKNOWN_COMPRESSION)
    return unpack_palmdoc if compression == _PALMDOC else bytes


def _without_trailers(record: bytes, trailers: int) -> bytes:
    """Each flag but the lowest stands for an entry that ends in its own size, seven bits to a byte."""
    for _ in range((trailers >> 1).bit_count()):
        size = 0
        for byte in record[-4:]:
            size = (0 if byte & 0x80 else size << 7) | byte & 0x7F
        record = record[: len(record) - size]
    # The lowest stands for a copy of the bytes that complete the record's last character.
    return record[: -1 - (record[-1] & 3)] if trailers & 1 and record else record


def _first_flow_size(records: list[bytes], header: bytes) -> int:
    """In a Kindle 8 book, style sheets and drawings follow the text."""
    place = _number(header, _FLOWS)
    table = records[place] if _number(header, _VERSION) >= 8 and place < len(records) else b""
    return _number(table, _number(table, 4) + 4) if table.startswith(b"FDST") else 0


def _describe(document: Document, header: bytes, codec: str | None) -> None:
    stated: dict[int, list[str]] = {_AUTHOR: [], _SUBJECT: [], _DATE: [], _TITLE: []}
    extended = header[16 + _number(header, _HEADER_SIZE) :]
    position, end = 12, _number(extended, 4) if extended.startswith(b"EXTH") else 0
    while position < end and (size := _number(extended, position + 4)) >= 8:
        if (values := stated.get(_number(extended, position))) is not None:
            values.append(decode(extended[position + 8 : position + size], codec))
        position += size
    name = header[_number(header, _NAME) :][: _number(header, _NAME + 4)]
    document.title = next(iter(stated[_TITLE]), decode(name, codec))
    document.author, document.tags = ", ".join(stated[_AUTHOR]), split_keywords(*stated[_SUBJECT])
    document.date = parse_iso_date(next(iter(stated[_DATE]), ""))
