"""Rich Text Format. Headers, notes, comments and text boxes follow the body, so they split no sentence."""

import binascii
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from types import MappingProxyType

from desktop_search.readers.decoding import codec_for_code_page, decode
from desktop_search.readers.links import with_asides
from desktop_search.readers.office.fields import field_text
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import split_keywords, timestamp_of
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_TOKEN = re.compile(
    rb"""\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})?\x20?
    |(?P<hex>(?:\\'[0-9a-fA-F]{2})+)
    |\\(?P<symbol>.)
    |(?P<brace>[{}])
    |(?P<text>[^\\{}]+)""",
    re.VERBOSE | re.DOTALL,
)
_MAX_DEPTH = 10_000

_ASIDES = frozenset(
    {"annotation", "dptxbxtext", "footnote", "shptxt"}
    | {edge + pages for edge in ("header", "footer") for pages in ("", "f", "l", "r")}
)
_CAPTURED = frozenset({"author", "keywords", "objdata", "title"})
_UNSEEN = frozenset(
    {"colortbl", "filetbl", "fonttbl", "info", "listtable", "revtbl", "stylesheet"}
    | {"pict", "pntxta", "pntxtb", "sp", "tc", "xe"}
    | {"nonesttables", "nonshppict", "shprslt"}  # Second copies for older readers.
)
# A group marked \* is skipped, unless it is one of the above or leads to one of them.
_ENTERED = _ASIDES | _CAPTURED | {"do", "fldinst", "moMath", "mmath", "moMathPara", "shpinst", "ud"}
_CHARACTERS = MappingProxyType(
    {
        "bullet": "•",
        "emdash": "—",
        "emspace": " ",
        "endash": "–",
        "enspace": " ",
        "ldblquote": "“",
        "line": "\n",
        "lquote": "‘",
        "qmspace": " ",
        "rdblquote": "”",
        "rquote": "’",
        "tab": "\t",
        "zwj": "\u200d",
        "zwnj": "\u200c",
        "~": "\xa0",
        "_": "-",
    }
)
_CODE_PAGE_BY_CHARSET = MappingProxyType(
    {0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254}
    | {163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850}
)
_CODE_PAGE_BY_PLATFORM = MappingProxyType({"mac": 10000, "pc": 437, "pca": 850})


@dataclass(slots=True)
class _BraceGroup:
    """What a pair of braces inherits from the one around it and may change for itself."""

    prose: Prose | None
    """Where its text goes. None if nobody sees it."""
    destination: str = ""
    font: int | None = None
    stand_in_length: int = 1
    """How many characters follow each Unicode character, for readers that know no Unicode."""
    bold: bool = False
    italic: bool = False
    is_heading: bool = False
    is_deleted: bool = False


def read(source: Source) -> Iterator[Document | Member]:
    parser = RtfParser(source.load())
    yield parser.document()
    for number, content in enumerate(parser.objects, 1):
        yield from _embedded_object(f"object {number}", content)
    if parser.is_cut_short:
        raise ReadError(Code.MALFORMED)


class RtfParser:
    """A parser that turns the groups and control words of one RTF file into a document."""

    def __init__(self, data: bytes) -> None:
        self.objects: list[bytearray] = []
        """The hex digits of each embedded object."""
        self._body, self._asides = Prose(), Prose()
        self._properties = {"title": Prose(), "author": Prose(), "keywords": Prose()}
        self._from_fields: list[str] = []
        self._created: dict[str, int] = {}
        self._group = _BraceGroup(self._body)
        self._outer: list[_BraceGroup] = []
        self._code_page = 1252
        self._default_font = 0
        self._font_code_pages: dict[int | None, int] = {}
        self._heading_styles: set[int] = set()
        self._style = 0
        self._undecoded = bytearray()  # The two bytes of one character can be in different tokens.
        self._to_skip = 0
        self._is_optional = self._is_group_new = False
        self._parse(data)
        self.is_cut_short = bool(self._outer)

    def document(self) -> Document:
        title, author = (self._properties[name].take_text() for name in ("title", "author"))
        document = Document(kind=Kind.DOCUMENT, title=title, author=author)
        document.tags = split_keywords(self._properties["keywords"].take_text())
        with suppress(KeyError, ValueError, OverflowError):
            document.date = timestamp_of(
                datetime(self._created["yr"], self._created["mo"], self._created["dy"])
            )
        text = self._body.take_text() + self._asides.take_text()
        return self._body.fill(document, with_asides(text, self._from_fields))

    def _parse(self, data: bytes) -> None:
        position = max(0, data.find(b"{"))
        while token := _TOKEN.match(data, position):
            position = token.end()
            word, number, hex_bytes, symbol, brace, text = token.groups()
            if text:
                self._add_bytes(text.translate(None, b"\r\n"))
            elif hex_bytes:
                self._add_bytes(binascii.unhexlify(hex_bytes.replace(b"\\'", b"")))
            elif symbol in (b"\\", b"{", b"}"):
                self._add_bytes(symbol)
            elif word == b"bin":
                position += max(0, int(number or 0))
            else:
                if self._undecoded:
                    self._flush()
                if brace:
                    self._brace(brace)
                else:
                    self._control((word or symbol).decode("latin-1"), int(number) if number else None)
        self._flush()

    def _brace(self, brace: bytes) -> None:
        self._to_skip, self._is_optional, self._is_group_new = 0, False, brace == b"{"
        if brace == b"{":
            if len(self._outer) == _MAX_DEPTH:
                raise ReadError(Code.NESTING_LIMIT, _MAX_DEPTH)
            self._outer.append(self._group)
            self._group = copy(self._group)
        elif self._outer:
            ended, self._group = self._group, self._outer.pop()
            if ended.destination == "fldinst" and ended.prose and ended.prose is not self._group.prose:
                self._end_field_code(ended.prose.take_text())

    def _end_field_code(self, code: str) -> None:
        if self._group.prose and not self._group.is_deleted:
            self._add_text(field_text(code, self._from_fields.append))

    def _control(self, word: str, number: int | None) -> None:
        group = self._group
        # Further on in a group, some programs use the mark for one control word alone.
        is_optional, self._is_optional = self._is_optional, word == "*" and self._is_group_new
        self._is_group_new = False
        if word in _UNSEEN or (is_optional and word not in _ENTERED):
            group.prose, group.destination = None, word
        elif word in _ASIDES and group.prose:
            self._asides.end_line()
            group.prose, group.destination, group.is_heading = self._asides, word, False
        elif word == "fldinst" and group.prose:
            group.prose, group.destination = Prose(), word
        elif word in _CAPTURED:
            group.prose, group.destination = self._properties.get(word), word
            if group.prose:
                group.prose.take_text()  # A property may be stated twice, and the Unicode one comes last.
            if word == "objdata":
                self.objects.append(bytearray())
        elif word == "upr":  # Holds its text twice: in a code page, and then in Unicode under \ud.
            group.prose, group.destination = None, word
        elif word == "ud" and len(self._outer) > 1:
            group.prose = self._outer[-2].prose
        elif word == "u" and number is not None:
            self._add_text(chr(number & 0xFFFF))
            self._to_skip = group.stand_in_length
        elif word in _CHARACTERS:
            self._add_text(_CHARACTERS[word])
        elif word in ("par", "page", "sect", "column", "\n", "\r") and group.prose:
            group.prose.end_line(group.is_heading)
        elif word == "trowd" and group.prose:
            group.prose.start_row()
        elif word in ("cell", "nestcell") and group.prose:
            group.prose.end_cell()
        elif word in ("row", "nestrow") and group.prose:
            group.prose.end_row()
        else:
            self._set(word, number)

    def _set(self, word: str, number: int | None) -> None:
        group = self._group
        match word, number:
            case "f", _:
                group.font = number
            case "b", _:
                group.bold = number != 0
            case "i", _:
                group.italic = number != 0
            case "deleted", _:
                group.is_deleted = number != 0
            case "plain", _:
                group.font, group.bold, group.italic, group.is_deleted = None, False, False, False
            case "pard", _:
                group.is_heading = False
            case "outlinelevel", int(level):
                group.is_heading = level < 9
            case "s", int(style):
                self._style = style
                group.is_heading |= style in self._heading_styles
            case "uc", int(length):
                group.stand_in_length = max(0, length)
            case "fcharset", int(charset) if charset in _CODE_PAGE_BY_CHARSET:
                self._font_code_pages[group.font] = _CODE_PAGE_BY_CHARSET[charset]
            case "cpg", int(code_page):
                self._font_code_pages[group.font] = code_page
            case "ansicpg", int(code_page):
                self._code_page = code_page
            case (("mac" | "pc" | "pca"), None):
                self._code_page = _CODE_PAGE_BY_PLATFORM[word]
            case "deff", int(font):
                self._default_font = font
            case "creatim", _:
                group.destination = word
            case (("yr" | "mo" | "dy"), int(value)) if group.destination == "creatim":
                self._created[word] = value

    def _add_bytes(self, data: bytes) -> None:
        skipped = min(self._to_skip, len(data))
        self._to_skip -= skipped
        if self._group.prose:
            self._undecoded += data[skipped:]
        elif self._group.destination == "objdata":
            self.objects[-1] += data
        elif self._group.destination == "stylesheet" and data.lower().startswith((b"heading ", b"title;")):
            self._heading_styles.add(self._style)

    def _flush(self) -> None:
        group = self._group
        font = self._default_font if group.font is None else group.font
        in_body = group.destination not in _CAPTURED
        code_page = self._font_code_pages.get(font, self._code_page) if in_body else self._code_page
        self._add_text(decode(bytes(self._undecoded), codec_for_code_page(code_page) or "cp1252"))
        self._undecoded.clear()

    def _add_text(self, text: str) -> None:
        group = self._group
        if group.prose and text and not group.is_deleted:
            group.prose.add(text, group.bold or group.italic)


def _embedded_object(name: str, hex_digits: bytearray) -> Iterator[Member]:
    """An OLE 1 object: a version and a format, then four sized fields: class, topic, item and content."""
    from desktop_search.readers.office.compound_writer import SIGNATURE
    from desktop_search.readers.office.embedded import embedded_member, packaged_file

    fields, offset = [], 8
    try:
        data = binascii.unhexlify(hex_digits.translate(None, b" \t"))
        for _ in range(4):
            (size,) = struct.unpack_from("<I", data, offset)
            fields.append(data[offset + 4 : offset + 4 + size])
            offset += 4 + size
    except (binascii.Error, struct.error):
        return  # A link to another file has no content.
    content = fields[-1]
    yield from embedded_member(name, content) if content.startswith(SIGNATURE) else packaged_file(content)
