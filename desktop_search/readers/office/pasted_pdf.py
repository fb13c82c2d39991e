"""Office for Mac keeps a PDF that is pasted as a picture whole, in the first comment of an EMF picture."""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

from desktop_search.readers.limits import MAX_LOADED_BYTES
from desktop_search.readers.source import Member, Source

EMF_HEAD_BYTES = 1024

# A comment that lists other formats of the picture. The PDF's entry ends with its size and offset.
_PDF_COMMENT = re.compile(rb"GDIC\x04\0\0\x40.{20}(?:.{16})*? FDP.{4}(.{8})", re.DOTALL)
# A picture's record has one or two ids of 16 bytes, and then 34 bytes that end with how it is packed.
_PACKED_EMF = re.compile(rb"\x3d\x1a\xf0(.{4})(?:.{16}){1,2}?.{32}\0\xfe(?=\x78)", re.DOTALL)


def holds_pdf(head: bytes) -> bool:
    return _PDF_COMMENT.search(head, 0, EMF_HEAD_BYTES) is not None


def pdf_in(picture: bytes, stem: str) -> Iterator[Member]:
    if comment := _PDF_COMMENT.search(picture, 0, EMF_HEAD_BYTES):
        size, offset = struct.unpack("<II", comment[1])
        yield Member.holding(f"{stem}.pdf", picture[comment.start() + offset :][:size])


def pasted_pdfs(pictures: bytes, source: Source) -> Iterator[Member]:
    """The PDFs among the bytes in which a doc, xls or ppt file keeps its pictures."""
    for number, record in enumerate(_PACKED_EMF.finditer(pictures), 1):
        packed = memoryview(pictures)[record.end() :][: int.from_bytes(record[1], "little")]
        with suppress(zlib.error):  # The pattern can match by chance.
            if holds_pdf(zlib.decompressobj().decompress(packed[: 4 * EMF_HEAD_BYTES], EMF_HEAD_BYTES)):
                picture = zlib.decompressobj().decompress(packed, MAX_LOADED_BYTES)
                source.allowance.spend_bytes(len(picture))
                yield from pdf_in(picture, f"picture {number}")
