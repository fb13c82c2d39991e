"""The cells of an xlsb file, read as [MS-XLSB] describes."""

import struct
from collections.abc import Iterator

from desktop_search.readers.decoding import decode
from desktop_search.readers.excel.number_formats import CellStyles
from desktop_search.readers.excel.values import error_text, packed_number, print_header_text, truth_text
from desktop_search.readers.limits import MEGABYTE
from desktop_search.readers.office.ooxml import OfficePackage
from desktop_search.readers.sheets import Sheet, cell_text

_ROW, _BLANK, _PACKED_NUMBER, _ERROR, _TRUTH, _NUMBER, _STRING, _SHARED_STRING = range(8)
_STRING_FORMULA, _NUMBER_FORMULA, _TRUTH_FORMULA, _ERROR_FORMULA = range(8, 12)
# These are the records from _BLANK to _SHARED_STRING again, for a cell that follows the one before it.
_FIRST_SHORT_CELL, _LAST_SHORT_CELL = 12, 18
_STRING_ITEM, _FORMAT, _STYLE, _RICH_STRING, _PROPERTIES, _SHEET = 19, 44, 47, 62, 153, 156
_PRINT_HEADERS, _CELL_STYLES, _COMMENT_AUTHOR, _COMMENT_TEXT = 479, 617, 632, 637
_NO_STRING = 0xFFFFFFFF


class BinaryWorkbook:
    """A workbook whose parts are lists of binary records."""

    def __init__(self, package: OfficePackage, main_part: str) -> None:
        self.styles = CellStyles()
        self.listed_sheets: list[tuple[str, str]] = []
        """Each sheet's name, and the id of the relationship to its part."""
        self._package = package
        self._strings: list[str] = []
        for record, data in self._records(main_part):
            if record == _SHEET:
                relationship, name, *_ = _strings_in(data, 8)
                self.listed_sheets.append((name, relationship))
            elif record == _PROPERTIES:
                self.styles.is_1904 = bool(data[0] & 1)

    def read_styles(self, part: str) -> None:
        for record, data in self._records(part):
            if record == _FORMAT:
                self.styles.codes[int.from_bytes(data[:2], "little")] = _string_at(data, 2)
            elif record == _CELL_STYLES:
                self.styles.format_ids.clear()  # Those before were the named styles.
            elif record == _STYLE:
                self.styles.format_ids.append(int.from_bytes(data[2:4], "little"))

    def read_strings(self, part: str) -> None:
        records = self._records(part)
        self._strings += (
            cell_text(_string_at(data, 1)) for record, data in records if record == _STRING_ITEM
        )

    def read_sheet(self, part: str, sheet: Sheet) -> None:
        row, column = 0, -1
        cells: dict[int, str] = {}
        for record, data in self._records(part):
            if record == _ROW:
                sheet.add_row(row, cells)
                (row,), column, cells = struct.unpack_from("<I", data), -1, {}
            elif record <= _ERROR_FORMULA or record == _RICH_STRING:
                (column,) = struct.unpack_from("<I", data)
                cells[column] = self._cell_text(record, data[4:])
            elif record <= _LAST_SHORT_CELL:
                column += 1
                cells[column] = self._cell_text(record - _FIRST_SHORT_CELL + _BLANK, data)
            elif record == _PRINT_HEADERS:
                sheet.asides += map(print_header_text, _strings_in(data, 2))
        sheet.add_row(row, cells)
        for comments in self._package.related(part, "comments"):
            for record, data in self._records(comments):
                if record in (_COMMENT_AUTHOR, _COMMENT_TEXT):
                    sheet.asides.append(_string_at(data, 1 if record == _COMMENT_TEXT else 0))

    def _cell_text(self, record: int, data: bytes) -> str:
        """`data` has the style in three bytes, flags in one, and then the value."""
        number_format = self.styles[int.from_bytes(data[:3], "little")]
        if record == _SHARED_STRING:
            return number_format.text(self._strings[struct.unpack_from("<I", data, 4)[0]])
        if record == _PACKED_NUMBER:
            return number_format.number(packed_number(*struct.unpack_from("<i", data, 4)))
        if record in (_NUMBER, _NUMBER_FORMULA):
            return number_format.number(*struct.unpack_from("<d", data, 4))
        if record in (_STRING, _STRING_FORMULA, _RICH_STRING):
            return number_format.text(cell_text(_string_at(data, 5 if record == _RICH_STRING else 4)))
        if record in (_TRUTH, _TRUTH_FORMULA):
            return truth_text(data[4])
        return error_text(data[4]) if record in (_ERROR, _ERROR_FORMULA) else ""

    def _records(self, part: str) -> Iterator[tuple[int, bytes]]:
        content = self._package.load(part)
        offset = reported = 0
        while offset < len(content):
            record, size = content[offset], content[offset + 1]
            if (record | size) < 0x80:
                offset += 2
            else:
                record, offset = _varint_at(content, offset)
                size, offset = _varint_at(content, offset)
            yield record, content[offset : offset + size]
            offset += size
            if offset > reported + MEGABYTE:
                reported = offset
                self._package.source.on_progress()
        if offset > len(content):
            raise EOFError


def _varint_at(content: bytes, offset: int) -> tuple[int, int]:
    """A number of up to four bytes of seven bits, and the offset after it."""
    value = 0
    for length in range(1, 5):
        byte = content[offset + length - 1]
        value |= (byte & 0x7F) << 7 * (length - 1)
        if byte < 0x80:
            break
    return value, offset + length


def _string_at(data: bytes, offset: int) -> str:
    return next(_strings_in(data, offset), "")


def _strings_in(data: bytes, offset: int) -> Iterator[str]:
    while offset + 4 <= len(data):
        (length,) = struct.unpack_from("<I", data, offset)
        end = offset + 4 + (0 if length == _NO_STRING else 2 * length)
        yield decode(data[offset + 4 : end], "utf-16-le")
        offset = end
