"""Reads a whole date, from a query or from a file."""

import re
from contextlib import suppress
from datetime import date

from desktop_search.analysis.folding import plain
from desktop_search.query.vocabulary import DATE_FILLERS, MONTH_NUMBERS

_MONTHS = {plain(name): month for name, month in MONTH_NUMBERS.items()}
_FILLER = "|".join(DATE_FILLERS)
_GAP = rf"(?:[\s,./_-]{{0,3}}(?:{_FILLER})){{0,2}}[\s,./_'-]{{0,4}}"
_NAME = r"(?<![^\W\d_])[^\W\d_]{3,10}(?![^\W\d_])"
_NUMERIC = re.compile(r"(\d{1,4})([-./_] ?| )(\d\d?)\2(\d{1,4})")
_DAY, _YEAR = r"(?P<day>\d\d?)(?!\d)", r"(?P<year>\d{4}|\d\d)"
_UNAMBIGUOUS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_DAY}{_GAP}(?P<month>{_NAME}){_GAP}{_YEAR}",
        rf"(?P<month>{_NAME}){_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"(?P<year>\d{{4}}){_GAP}(?P<month>{_NAME}){_GAP}{_DAY}",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?)[日일]?",
    )
)


def read_dates(text: str) -> frozenset[date]:
    """Every day that the text can mean: 03/04/2024 is in March and in April."""
    text, days = text.casefold(), set()
    for year, month, day in _readings(text):
        number = int(month) if month.isdecimal() else _MONTHS.get(plain(month), 0)
        for century in (1900, 2000) if len(year) == 2 else (0,):
            with suppress(ValueError):
                days.add(date(century + int(year), number, int(day)))
    return frozenset(day for day in days if 1000 <= day.year < 2200)


def _readings(text: str) -> list[tuple[str, str, str]]:
    """Each is a year, a month and a day."""
    if not (numeric := _NUMERIC.fullmatch(text)):
        matches = (pattern.fullmatch(text) for pattern in _UNAMBIGUOUS)
        return [(match["year"], match["month"], match["day"]) for match in matches if match]
    first, mark, second, third = numeric.groups()
    if len(first) > 2:
        return [(first, second, third)] if len(third) <= 2 else []
    # With a short year, 3.11.12 is a version and 10 11 12 a list.
    if len(third) != 4 and (mark == " " or (mark == "." and len(first + second) < 4)):
        return []
    return [(third, second, first), (third, first, second)]
