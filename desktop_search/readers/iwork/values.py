"""Numbers and dates as the cells of an iWork table show them."""

import re
from datetime import datetime, timedelta
from decimal import Decimal

_EPOCH = datetime(2001, 1, 1)
_DATE_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*")
_MOST_PLACES = 30
"""A higher count of decimal places stands for as many as are needed."""


def shown_number(value: Decimal | float, places: int | None = None, is_grouped: bool = False) -> str:
    grouping = "," if is_grouped else ""
    if places is not None and places <= _MOST_PLACES:
        return f"{value:{grouping}.{places}f}"
    return f"{Decimal(f'{value:.15g}').normalize():{grouping}f}"


def shown_date(seconds: float, pattern: str = "") -> str:
    """The pattern is in Unicode's notation, such as `d MMM yyyy`. Names are in English."""
    try:
        moment = _EPOCH + timedelta(seconds=round(seconds))
    except (OverflowError, ValueError):
        return ""
    if not pattern:
        return moment.isoformat(" ", "minutes").removesuffix(" 00:00")
    return _DATE_FIELD.sub(lambda field: _date_field(moment, field[0]) if field[2] else field[1], pattern)


def shown_duration(seconds: float) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:02.0f}"


def _date_field(moment: datetime, field: str) -> str:
    letter, width = field[0], len(field)
    if letter == "E" or (letter == "M" and width > 2):
        short, full = ("%a", "%A") if letter == "E" else ("%b", "%B")
        return moment.strftime(full if width > 3 else short)
    if letter == "a":
        return "AM" if moment.hour < 12 else "PM"
    numbers = {
        "y": moment.year % 100 if width == 2 else moment.year,
        "M": moment.month,
        "d": moment.day,
        "H": moment.hour,
        "h": moment.hour % 12 or 12,
        "m": moment.minute,
        "s": moment.second,
    }
    return f"{numbers[letter]:0{width}}" if letter in numbers else ""
