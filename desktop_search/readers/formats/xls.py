"""Excel workbooks from 5.0 to 2003, and Microsoft Graph's charts, read as [MS-XLS] describes.

The main stream is a list of records: first those of the whole workbook, then a section for each sheet, with a
section inside it for each of its charts.
"""

import re
import struct
from collections.abc import Iterator
from itertools import islice

from desktop_search.readers.decoding import codec_for_code_page, decode
from desktop_search.readers.excel.biff import StringCursor, records
from desktop_search.readers.excel.built_in_password import unlocked
from desktop_search.readers.excel.number_formats import CellStyles
from desktop_search.readers.excel.values import error_text, packed_number, print_header_text, truth_text
from desktop_search.readers.links import searchable_target
from desktop_search.readers.office.compound import Storage
from desktop_search.readers.office.embedded import stored_member
from desktop_search.readers.office.office_art import shape_texts
from desktop_search.readers.office.pasted_pdf import pasted_pdfs
from desktop_search.readers.problems import ReadError
from desktop_search.readers.sheets import Sheet, cell_text, fill_sheets
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_BEGIN, _END, _PASSWORD, _CODE_PAGE, _DATE_SYSTEM, _SHEET = 0x809, 0x0A, 0x2F, 0x42, 0x22, 0x85
_FORMAT, _STYLE, _STRINGS, _PICTURES = 0x41E, 0xE0, 0xFC, 0xEB
_SHARED_STRING, _PACKED_NUMBER, _PACKED_NUMBERS, _NUMBER = 0xFD, 0x27E, 0xBD, 0x203
_LABEL, _RICH_LABEL, _TRUTH_OR_ERROR, _FORMULA, _FORMULA_STRING = 0x204, 0xD6, 0x205, 0x06, 0x207
_HEADER, _FOOTER, _NOTE, _OBJECT, _DRAWING = 0x14, 0x15, 0x1C, 0x5D, 0xEC
_TEXT_OBJECT, _HYPERLINK, _CHART_TEXT = 0x1B6, 0x1B8, 0x100D
_CELLS = frozenset(
    {_SHARED_STRING, _PACKED_NUMBER, _PACKED_NUMBERS, _NUMBER, _LABEL, _RICH_LABEL, _TRUTH_OR_ERROR, _FORMULA}
)
_EXCEL_97, _GRAPH = 0x600, 0x680
_CHART_SECTION = 0x20
_STRING_RESULT, _TRUTH_RESULT, _ERROR_RESULT = range(3)
# The class id of a URL moniker and a size come before the address.
_URL = re.compile(re.escape(bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b")) + b".{4}(.*)", re.DOTALL)
_CELL = struct.Struct("<HHH")


def read(source: Source) -> Iterator[Document | Member]:
    root = Storage.root_of(source.rewound())
    stream = root.stream("Workbook") or root.stream("Book")
    # The password's record is among the first, since it says how to read the rest.
    if any(record == _PASSWORD for _, record, _ in islice(records(stream), 8)):
        stream = Storage.root_of(unlocked(source).rewound()).stream("Workbook")
    workbook = _Workbook(source)
    is_whole = workbook.read(stream)
    yield fill_sheets(root.new_document(Kind.SPREADSHEET), workbook.sheets)
    for number, storage in enumerate(root.storages("MBD").values(), 1):
        yield from stored_member(f"object {number}", storage)
    yield from pasted_pdfs(b"".join(workbook.pictures), source)
    if not is_whole:
        raise ReadError(Code.MALFORMED)


class _Workbook:
    """The sheets and pictures that the records of a main stream build up."""

    def __init__(self, source: Source) -> None:
        self.sheets: list[Sheet] = []
        self.pictures: list[bytes] = []
        self._source = source
        self._styles = CellStyles()
        self._strings: list[str] = []
        self._version = _EXCEL_97
        self._codec: str | None = None
        self._sheet = Sheet("", source.allowance)
        self._unread: dict[int, Sheet] = {}
        """The sheets still to be read, by the offset that is stated for their section."""
        self._open_sections: list[int] = []
        self._has_cells = False
        self._row = 0
        self._cells: dict[int, str] = {}
        self._formula_cell = (0, 0)
        """The column and style of the last formula. If its result is a string, that follows it."""

    def read(self, stream: bytes) -> bool:
        """False if the stream is damaged. Whatever could be read is kept."""
        is_whole = True
        for count, (offset, record, pieces) in enumerate(records(stream)):
            try:
                if self._has_cells and record in _CELLS:
                    self._add_cell(record, pieces)
                elif record == _BEGIN:
                    self._begin_section(offset, pieces[0])
                elif self._open_sections:
                    self._add_other(record, pieces)
                    if self.sheets and not (self._open_sections or self._unread):
                        break  # The stream is padded, not always with zeros.
            except (struct.error, IndexError, UnicodeDecodeError):
                is_whole = False
            if not count & 0xFFFF:
                self._source.on_progress()
        self._end_row()
        is_cut_short = self._open_sections or any(offset >= len(stream) for offset in self._unread)
        return is_whole and bool(self.sheets) and not is_cut_short

    def _begin_section(self, offset: int, data: bytes) -> None:
        version, section = struct.unpack_from("<HH", data)
        if not offset:
            self._version = version
        elif not self._open_sections:
            if not self._unread:
                self._list_sheet("", offset)
            # Some programs state wrong offsets, and then the order decides.
            self._sheet = self._unread.pop(offset if offset in self._unread else next(iter(self._unread)))
        self._open_sections.append(section)
        self._note_section()

    def _list_sheet(self, name: str, offset: int) -> None:
        self.sheets.append(Sheet(name, self._source.allowance))
        self._unread[-len(self.sheets) if offset in self._unread else offset] = self.sheets[-1]

    def _note_section(self) -> None:
        """A chart has records of cells too, which are copies of its data."""
        self._has_cells = self._version != _GRAPH and self._open_sections[-1:] not in ([], [_CHART_SECTION])

    def _add_cell(self, record: int, pieces: list[bytes]) -> None:
        data = pieces[0]
        row, column, style = _CELL.unpack_from(data)
        if row != self._row:
            self._end_row()
            self._row = row
        cells, number_format = self._cells, self._styles[style]
        if record == _SHARED_STRING:
            cells[column] = number_format.text(self._strings[int.from_bytes(data[6:10], "little")])
        elif record in (_PACKED_NUMBER, _PACKED_NUMBERS):
            numbers = data[4 : 4 + (len(data) - 4) // 6 * 6]
            for place, (style, packed) in enumerate(struct.iter_unpack("<Hi", numbers), column):
                cells[place] = self._styles[style].number(packed_number(packed))
        elif record in (_LABEL, _RICH_LABEL):
            cells[column] = number_format.text(cell_text(self._string(pieces, 6)))
        elif record == _TRUTH_OR_ERROR:
            cells[column] = error_text(data[6]) if data[7] else truth_text(data[6])
        elif record == _NUMBER or data[12:14] != b"\xff\xff":
            cells[column] = number_format.number(*struct.unpack_from("<d", data, 6))
        elif data[6] == _STRING_RESULT:
            self._formula_cell = (column, style)
        elif data[6] in (_TRUTH_RESULT, _ERROR_RESULT):
            cells[column] = error_text(data[8]) if data[6] == _ERROR_RESULT else truth_text(data[8])

    def _end_row(self) -> None:
        self._sheet.add_row(self._row, self._cells)
        self._cells = {}

    def _add_other(self, record: int, pieces: list[bytes]) -> None:
        data = pieces[0]
        if record == _END:
            self._end_row()
            self._sheet.asides += self._styles.take_full_dates()
            self._open_sections.pop()
            self._note_section()
        elif record == _FORMULA_STRING:
            column, style = self._formula_cell
            self._cells[column] = self._styles[style].text(cell_text(self._string(pieces, 0)))
        elif record == _CODE_PAGE:
            self._codec = codec_for_code_page(int.from_bytes(data, "little"))
        elif record == _DATE_SYSTEM:
            self._styles.is_1904 = data[0] == 1
        elif record == _SHEET:
            self._list_sheet(self._string(pieces, 6, length_size=1), int.from_bytes(data[:4], "little"))
        elif record == _FORMAT:
            code = self._string(pieces, 2, length_size=2 if self._version == _EXCEL_97 else 1)
            self._styles.codes[int.from_bytes(data[:2], "little")] = code
        elif record == _STYLE:
            self._styles.format_ids.append(int.from_bytes(data[2:4], "little"))
        elif record == _STRINGS:
            cursor = StringCursor(pieces, 8)
            while cursor.has_more():
                self._strings.append(cell_text(cursor.string()))
        elif record == _PICTURES:
            self.pictures += pieces
        else:
            self._sheet.asides += self._asides_in(record, pieces)

    def _asides_in(self, record: int, pieces: list[bytes]) -> Iterator[str]:
        data, is_unicode = pieces[0], self._version >= _EXCEL_97
        if record in (_HEADER, _FOOTER) and data:
            yield print_header_text(self._string(pieces, 0, length_size=2 if is_unicode else 1))
        elif record == _CHART_TEXT:
            yield self._string(pieces, 2, length_size=1)
        elif record == _LABEL:
            yield self._string(pieces, 7, 1) if self._version == _GRAPH else self._string(pieces, 6)
        elif record == _NOTE:  # Since Excel 97 it holds a comment's author, and a text object the rest.
            yield self._string(pieces, 8 if is_unicode else 4)
        elif record == _HYPERLINK and (url := _URL.search(data)):
            yield searchable_target(decode(url[1], "utf-16-le").partition("\0")[0])
        elif record == _DRAWING:
            yield from shape_texts(b"".join(pieces), self._source)
        # In a large drawing, the next shape is written as a further piece of the record before it.
        elif record == _OBJECT:
            yield from shape_texts(b"".join(pieces[1:]), self._source)
        elif record == _TEXT_OBJECT:
            length, formatting_size = struct.unpack_from("<HH", data, 10)
            cursor = StringCursor(pieces, len(data))
            yield cursor.characters(length)
            yield from shape_texts(b"".join(pieces[cursor.pieces_read :])[formatting_size:], self._source)

    def _string(self, pieces: list[bytes], offset: int, length_size: int = 2) -> str:
        if self._version >= _EXCEL_97:
            return StringCursor(pieces, offset).string(length_size)
        data = b"".join(pieces)[offset:]
        return decode(data[length_size:][: int.from_bytes(data[:length_size], "little")], self._codec)
