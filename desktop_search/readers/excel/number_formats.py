"""Excel's number formats, which say how the value of a cell is displayed (ECMA-376, part 1, 18.8.30-31)."""

import math
import operator
import re
from collections.abc import Callable
from types import MappingProxyType
from typing import NamedTuple

from desktop_search.readers.excel.dates import date_display, is_date_mask
from desktop_search.readers.excel.digits import Display, digits_display, general
from desktop_search.readers.excel.masks import masks_of, unmasked
from desktop_search.readers.sheets import cell_text

# Files give only the number of these. Excel words some by the region of the computer, and these are the
# American forms, without a currency. East Asian and Thai dates are given in the form of ISO 8601.
_BUILT_IN = MappingProxyType(
    {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?"}
    | {13: "# ??/??", 14: "m/d/yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM"}
    | {19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yy h:mm", 32: "h:mm", 33: "h:mm:ss"}
    | {45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0"}
    | dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)")
    | dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)")
    | dict.fromkeys((*range(27, 32), *range(34, 37), *range(50, 59), *range(71, 75), 81), "yyyy-mm-dd")
)
_MAX_FORMATTED = 1e100  # Percentages of the largest numbers would overflow.
_CONDITION = re.compile(r"\[(<[=>]?|>=?|=)\s*(-?\d*\.?\d+)\]")
_COMPARISONS = MappingProxyType(
    {"<": operator.lt, "<=": operator.le, "=": operator.eq}
    | {">": operator.gt, ">=": operator.ge, "<>": operator.ne}
)


class _FormatSection(NamedTuple):
    """One of the alternatives of a format, and the numbers that it is for."""

    compare: Callable[[float, float], bool]
    limit: float
    display: Display
    minus: str
    is_calendar: bool
    """Its negative numbers are days before 1900, which LibreOffice writes."""


class NumberFormat:
    """A format code, ready to display values."""

    def __init__(self, code: str, is_1904: bool, full_dates: set[str]) -> None:
        masks = masks_of(code)
        text_mask = masks.pop() if "@" in masks[-1] else "@"
        self._around_text = [unmasked(piece) for piece in text_mask.split("@", 1)]
        self.changes_text = bool("".join(self._around_text).strip())
        self.is_general = not masks or code.lower() in ("", "general")
        self._sections: list[_FormatSection] = []
        self.number: Display = general if self.is_general else self._in_its_section
        masks = masks[:3]
        has_conditions = any(map(_CONDITION.search, masks))
        implied = [(">" if len(masks) == 3 else ">=", 0.0), ("<", 0.0)][: len(masks) - 1]
        implied.append(("<", math.inf))
        for position, (mask, (sign, limit)) in enumerate(zip(masks, implied, strict=False)):
            if condition := _CONDITION.search(mask):
                sign, limit, mask = condition[1], float(condition[2]), _CONDITION.sub("", mask)
            # A section for negative numbers alone marks them in its own way.
            is_negative = (sign in ("<", "<=") and limit <= 0) or (position == 1 and not has_conditions)
            is_date = is_date_mask(mask)
            display = date_display(mask, is_1904, full_dates) if is_date else digits_display(mask)
            minus, is_calendar = "" if is_negative else "-", is_date and "y" in mask.lower()
            self._sections.append(_FormatSection(_COMPARISONS[sign], limit, display, minus, is_calendar))

    def _in_its_section(self, value: float) -> str:
        """A number that its format hides is given plainly, unless it is zero."""
        for compare, limit, display, minus, is_calendar in self._sections:
            if compare(value, limit) and abs(value) < _MAX_FORMATTED:
                if value >= 0 or is_calendar:
                    text = display(value)
                elif (text := display(-value)) and text != display(0):  # Nothing is minus zero.
                    text = minus + text.lstrip()
                return cell_text(text) or (general(value) if value else "")
        return general(value)

    def text(self, text: str) -> str:
        return cell_text(text.join(self._around_text)) if self.changes_text and text else text


class CellStyles(dict[int, NumberFormat]):
    """The number format of each of a workbook's cell styles, made when it is first looked up."""

    def __init__(self) -> None:
        self.codes = dict(_BUILT_IN)
        """Format codes by their id."""
        self.format_ids: list[int] = []
        """The id of each style's format."""
        self.is_1904 = False
        self._formats: dict[str, NumberFormat] = {}
        self._full_dates: set[str] = set()

    def __missing__(self, style: int) -> NumberFormat:
        code = self.codes.get(self.format_ids[style], "") if style < len(self.format_ids) else ""
        if code not in self._formats:
            self._formats[code] = NumberFormat(code, self.is_1904, self._full_dates)
        return self.setdefault(style, self._formats[code])

    def take_full_dates(self) -> list[str]:
        """The dates displayed only in part since the last call. 3/9/17 alone has several readings."""
        dates = sorted(self._full_dates)
        self._full_dates.clear()
        return dates
