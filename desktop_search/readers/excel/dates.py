"""Dates, times and durations, which a workbook stores as a number of days."""

import re
from datetime import date
from functools import lru_cache
from math import floor
from types import MappingProxyType

from desktop_search.readers.excel.digits import Display, general
from desktop_search.readers.excel.masks import unmasked

_CODE = re.compile(r"(\[[hms]+\]|am/pm|a/p|y+|m+|d+|h+|s+|e+(?![+-])|g+|b+|a{3,}|(?<=[s\]])\.0+)", re.I)
# Programs other than Excel may leave a unit unquoted, as in 0.0 kg.
_NOT_A_DATE = re.compile("general|[@#]|^[^ymdhs]*0", re.IGNORECASE)
# The calendar module would give these in the language of the process.
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
# For each letter, its field when it is written once, twice and so on. "n" stands for an "m" of minutes.
_FIELDS = MappingProxyType(
    {
        "y": ("{short_year:02}", "{short_year:02}", "{day.year}"),
        "e": ("{day.year}",),
        "b": ("{buddhist_year}",),
        "g": ("",),
        "m": ("{day.month}", "{day.month:02}", "{month:.3}", "{month}", "{month:.1}"),
        "d": ("{day.day}", "{day.day:02}", "{weekday:.3}", "{weekday}"),
        "a": ("", "", "{weekday:.3}", "{weekday}"),
        "h": ("{hour}", "{hour:02}"),
        "n": ("{minute}", "{minute:02}"),
        "s": ("{second}", "{second:02}"),
    }
)
_SECONDS_IN = MappingProxyType({"h": 3600, "m": 60, "s": 1})
_DAY_ZERO_1900, _DAY_ZERO_1904 = date(1899, 12, 30).toordinal(), date(1904, 1, 1).toordinal()
_FIRST_OF_MARCH_1900 = 61  # Excel counts a 29 February before it, which never was.


def is_date_mask(mask: str) -> bool:
    return bool(_CODE.search(mask)) and not _NOT_A_DATE.search(mask)


def date_display(mask: str, is_1904: bool, full_dates: set[str]) -> Display:
    """A date that is shown without its day, month or century is also put in `full_dates`."""
    pieces = _CODE.split(mask)
    codes = _with_minutes([code.lower() for code in pieces[1::2]])
    pieces[::2] = (unmasked(literal).replace("{", "{{").replace("}", "}}") for literal in pieces[::2])
    pieces[1::2] = map(_field, codes)
    template = "".join(pieces)
    ticks_per_second = 10 ** max((len(code) - 1 for code in codes if code[0] == "."), default=0)
    elapsed_unit = next((_SECONDS_IN[code[1]] for code in codes if code[0] == "["), 1)
    parts = [field in template for field in ("{day.year", "{day.day", "{day.month", "{month")]
    is_partial = (any(parts) or "{short_year" in template) and not (all(parts[:2]) and any(parts[2:]))
    has_half_days = "{half" in template
    months, weekdays = _MONTHS.split(), _WEEKDAYS.split()

    @lru_cache(maxsize=8192)
    def shown(value: float) -> tuple[str, str]:
        seconds, ticks = divmod(floor(value * 86400 * ticks_per_second + 0.5), ticks_per_second)
        days, hour = divmod(seconds // 3600, 24)
        day_zero = _DAY_ZERO_1904 if is_1904 else _DAY_ZERO_1900 + (0 <= days < _FIRST_OF_MARCH_1900)
        day = date.fromordinal(day_zero + days)
        text = template.format(
            day=day,
            short_year=day.year % 100,
            buddhist_year=day.year + 543,
            month=months[day.month - 1],
            weekday=weekdays[day.weekday()],
            hour=(hour % 12 or 12) if has_half_days else hour,
            minute=seconds // 60 % 60,
            second=seconds % 60,
            ticks=ticks,
            half="AM" if hour < 12 else "PM",
            elapsed=seconds // elapsed_unit,
        )
        return text, day.isoformat() if is_partial and days else ""

    def display(value: float) -> str:
        try:
            text, full_date = shown(value)
        except (ValueError, OverflowError):  # After the year 9999, where Excel shows only ####.
            return general(value)
        if full_date:
            full_dates.add(full_date)
        return text

    return display


def days_of(ordinal: int, is_1904: bool) -> int:
    """The number that a workbook would store for a day of Python's calendar."""
    return ordinal - (_DAY_ZERO_1904 if is_1904 else _DAY_ZERO_1900)


def _with_minutes(codes: list[str]) -> list[str]:
    """An "m" means minutes after hours or before seconds, and otherwise the month."""
    letters = ["", *(code.strip("[")[0] for code in codes), ""]
    return [
        "n" * len(code) if code in ("m", "mm") and (before == "h" or after == "s") else code
        for before, code, after in zip(letters, codes, letters[2:], strict=False)
    ]


def _field(code: str) -> str:
    if code[0] == "[":
        return f"{{elapsed:0{len(code) - 2}}}"
    if code[0] == ".":
        return f".{{ticks:0{len(code) - 1}}}"
    if "/" in code:
        return "{half}" if code == "am/pm" else "{half:.1}"
    return _FIELDS[code[0]][: len(code)][-1]
