"""The cells of an xlsx file.

Sheets and shared strings are flat and can hold millions of elements. They are scanned with patterns, which
takes a quarter of the time of an XML parser's call for each element.
"""

import html
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache

from desktop_search.readers.cdata import without_cdata
from desktop_search.readers.decoding import signed_codec
from desktop_search.readers.excel.dates import days_of
from desktop_search.readers.excel.number_formats import CellStyles
from desktop_search.readers.excel.values import print_header_text, truth_text
from desktop_search.readers.links import targets_in_code
from desktop_search.readers.office.ooxml import OfficePackage
from desktop_search.readers.sheets import Sheet, cell_text

_BLOCK_LENGTH = 1 << 18
_ROOT = re.compile(r"<(\w+:|)(\w+)(?:\s[^<>]*?)?(/?)>")
_ROW_NUMBER = re.compile(r"""[^<>]*?\sr\s*=\s*["'](\d{1,7})\b""")
# A cell as most programs write it: its column, its other attributes, and any value or unformatted string.
_USUAL_CELL = re.compile(
    r'<c r="([A-Z]{1,3}+)\d++"([^<>/]*+)(?:/>|>(?:<f[^<>]*+>(?:[^<]*+</f>)?)?'
    r"<(?:v|is><t[^<>/]*+)>([^<]*+)</(?:v|t></is)></c>)"
)
_ANY_CELL = re.compile(r"<c([\s/][^<>]*|)>((?:[^<]++|<(?!/?c[\s/>]))*+)")
_FORMULA = re.compile(r"<f(?:\s[^<>]*)?>([^<]*)")
_ATTRIBUTE = re.compile(r"""\s([rst])\s*=\s*["'](\w*)""")
_VALUE = re.compile(r"<v(?:\s[^<>]*)?>([^<]*)")
_STRING_START = re.compile(r"<si[\s/>]")
# A phonetic guide is matched only to get past it.
_RUN = re.compile(r"<t(?:\s[^<>]*)?(?<!/)>([^<]*)|<rPh\s[^<>]*>\s*<t\b")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_PRINT_HEADER = re.compile(r"<(?:odd|even|first)(?:Header|Footer)\b[^<>]*>([^<]*)")


class XmlWorkbook:
    """A workbook whose parts are XML."""

    def __init__(self, package: OfficePackage, main_part: str) -> None:
        self.styles = CellStyles()
        self.listed_sheets: list[tuple[str, str]] = []
        """Each sheet's name, and the id of the relationship to its part."""
        self._package = package
        self._strings: list[str] = []
        for element in package.elements(main_part):
            if element.name == "sheet":
                self.listed_sheets.append((_unescaped_codes(element.get("name")), element.get("id")))
            elif element.name == "workbookPr":
                self.styles.is_1904 |= element.get("date1904") in ("1", "true")

    def read_styles(self, part: str) -> None:
        section = ""
        for element in self._package.elements(part):
            if element.name in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
                section = element.name
            elif (section, element.name) == ("numFmts", "numFmt"):
                self.styles.codes[int(element.get("numFmtId"))] = element.get("formatCode")
            elif (section, element.name) == ("cellXfs", "xf"):
                self.styles.format_ids.append(int(element.attributes.get("numFmtId") or 0))

    def read_strings(self, part: str) -> None:
        for block in self._blocks(part, "si"):
            self._strings += map(_string, _STRING_START.split(block)[1:])

    def read_sheet(self, part: str, sheet: Sheet) -> None:
        column_of, display_for = cache(_column_of), cache(self._display_for)
        row = -1
        for block in self._blocks(part, "row"):
            for markup in block.split("<row")[1:]:
                row = int(number[1]) - 1 if (number := _ROW_NUMBER.match(markup)) else row + 1
                cells = _USUAL_CELL.findall(markup)
                if len(cells) != markup.count("<c"):
                    cells = list(_any_cells(markup))
                texts = {
                    column_of(column): display_for(kind)(value) for column, kind, value in cells if value
                }
                sheet.add_row(row, texts)
            if "HYPERLINK" in block:
                sheet.asides += targets_in_code(html.unescape("\n".join(_FORMULA.findall(block))))
            if "<headerFooter" in block:
                sheet.asides += (print_header_text(_unescaped(text)) for text in _PRINT_HEADER.findall(block))

    def _display_for(self, attributes: str) -> Callable[[str], str]:
        """What turns the value of a cell with these attributes into its text."""
        stated = dict(_ATTRIBUTE.findall(attributes))
        number_format, strings = self.styles[int(stated.get("s") or 0)], self._strings
        display = number_format.number
        is_general, changes_text = number_format.is_general, number_format.changes_text

        def text(value: str) -> str:
            value = cell_text(_unescaped(value) if "&" in value or "_x" in value else value)
            return number_format.text(value) if changes_text else value

        def shared_string(value: str) -> str:
            try:
                return number_format.text(strings[int(value)]) if changes_text else strings[int(value)]
            except (ValueError, IndexError):
                self._package.note_damage()
                return ""

        def number(value: str) -> str:
            if is_general and value.isdigit():
                return value
            try:
                return display(float(value))
            except ValueError:
                return text(value)

        def iso_date(value: str) -> str:
            with suppress(ValueError):
                moment = datetime.fromisoformat(value)
                clock = moment - moment.replace(hour=0, minute=0, second=0, microsecond=0)
                days = days_of(moment.toordinal(), self.styles.is_1904) + clock.total_seconds() / 86400
                if not is_general:
                    return display(days)
            return text(value)

        def truth(value: str) -> str:
            return truth_text(value.strip() in ("1", "true"))

        return {"s": shared_string, "n": number, "d": iso_date, "b": truth}.get(stated.get("t", "n"), text)

    def _blocks(self, part: str, element: str) -> Iterator[str]:
        """A part's markup without prefixes or CDATA, in blocks that each end where such an element does."""
        with self._package.open(part) as stream:
            codec = signed_codec(stream.read(64)) or "utf-8"
            stream.seek(0)
            decoded = io.TextIOWrapper(stream, codec, "replace")
            more = decoded.read(_BLOCK_LENGTH)
            root = _ROOT.search(more)
            if root is None:
                raise EOFError
            prefix, root_name, is_empty = root.groups()
            pending: list[str] = []
            while more:
                whole, end_tag, rest = more.rpartition(f"</{prefix}{element}>")
                if end_tag:
                    yield _plain("".join([*pending, whole, end_tag]), prefix)
                    pending.clear()
                pending.append(rest)
                self._package.source.on_progress()
                more = decoded.read(_BLOCK_LENGTH)
        yield (last := _plain("".join(pending), prefix))
        if not is_empty and f"</{root_name}" not in last:
            raise EOFError


def _plain(markup: str, prefix: str) -> str:
    markup = without_cdata(markup)
    return markup.replace(f"<{prefix}", "<").replace(f"</{prefix}", "</") if prefix else markup


def _any_cells(row: str) -> Iterator[tuple[str, str, str]]:
    """The same as _USUAL_CELL gives, except that the column is in digits."""
    column = -1
    for attributes, content in _ANY_CELL.findall(row):
        stated = dict(_ATTRIBUTE.findall(attributes))
        letters = stated.pop("r", "").rstrip("0123456789").upper()[:3]
        column = _column_of(letters) if letters else column + 1
        value = "".join((_RUN if "<is" in content else _VALUE).findall(content))
        yield str(column), "".join(f' {name}="{text}"' for name, text in stated.items()), value


def _column_of(name: str) -> int:
    if name.isdecimal():
        return int(name)
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(name))) - 1


def _string(markup: str) -> str:
    return cell_text(_unescaped("".join(_RUN.findall(markup))))


def _unescaped(text: str) -> str:
    return _unescaped_codes(html.unescape(text))


def _unescaped_codes(text: str) -> str:
    """Characters that XML cannot hold are written like _x000D_."""
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text
