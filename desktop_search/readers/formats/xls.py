"""Excel workbooks before 2007. The records of [MS-XLS] are walked for the text that is not in cells."""

import re
import struct
from collections.abc import Iterator

from desktop_search.readers.decoding import codec_for_code_page, decode
from desktop_search.readers.office.compound import Storage
from desktop_search.readers.office.embedded import stored_member
from desktop_search.readers.office.sheets import Sheet, fill_sheets
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_HEADER, _FOOTER, _PASSWORD, _CONTINUE, _CODE_PAGE = 0x14, 0x15, 0x2F, 0x3C, 0x42
_SHEET, _TEXT_OBJECT, _CHART_TEXT = 0x85, 0x1B6, 0x100D
_EXCEL_97 = b"\x00\x06"
# Sections, fonts, sizes, colours and fields such as the page number.
_PRINT_CODE = re.compile(r'&(?:"[^"]*"|\d+|K\w{6}|[A-Za-z])')


def read(source: Source) -> Iterator[Document | Member]:
    root = Storage.root_of(source.rewound())
    sheets = _sheets(root.stream("Workbook") or root.stream("Book"))
    yield fill_sheets(root.new_document(Kind.SPREADSHEET), source.load(), "xls", sheets)
    for number, storage in enumerate(root.storages("MBD").values(), 1):
        yield from stored_member(f"object {number}", storage)


def _sheets(workbook: bytes) -> list[Sheet]:
    is_unicode = workbook[4:6] == _EXCEL_97
    codec: str | None = None

    def string(data: bytes, length: int) -> str:
        """Since Excel 97 a flag comes first: 1 for UTF-16, 0 for UTF-16 without its high bytes."""
        if not is_unicode:
            return decode(data[:length], codec)
        is_wide = data[:1] == b"\1"
        return decode(data[1 : 1 + (length << is_wide)], "utf-16-le" if is_wide else "latin-1")

    by_offset: dict[int, Sheet] = {}
    sheet = Sheet("")
    awaited = 0  # Characters of a shape's text, which come in the records that follow it.
    for offset, record, data in _records(workbook):
        sheet = by_offset.get(offset, sheet)
        if record == _CONTINUE and awaited > 0:
            piece = string(data, awaited)
            sheet.extras[-1] += piece
            awaited -= len(piece.encode("utf-16-le")) // 2
            continue
        awaited = 0
        if record == _PASSWORD:
            raise ReadError(Code.NEEDS_PASSWORD)
        if record == _CODE_PAGE:
            codec = codec_for_code_page(int.from_bytes(data, "little"))
        elif record == _SHEET and len(data) > 6:
            by_offset[int.from_bytes(data[:4], "little")] = Sheet(string(data[7:], data[6]))
        elif record in (_HEADER, _FOOTER) and data:
            sheet.extras.append(_PRINT_CODE.sub(" ", string(data[1 + is_unicode :], len(data))).strip())
        elif record == _CHART_TEXT and len(data) > 2:
            sheet.extras.append(string(data[3:], data[2]))
        elif record == _TEXT_OBJECT:
            awaited = int.from_bytes(data[10:12], "little")
            sheet.extras.append("")
    return list(by_offset.values())


def _records(workbook: bytes) -> Iterator[tuple[int, int, bytes]]:
    offset = 0
    while offset + 4 <= len(workbook):
        record, size = struct.unpack_from("<HH", workbook, offset)
        yield offset, record, workbook[offset + 4 : offset + 4 + size]
        offset += 4 + size
