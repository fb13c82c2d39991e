"""Reads the values of filters. A bad one raises a ValueError that says what would do."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import date, datetime, timedelta
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from desktop_search.query.tree import (
    Dated,
    Extension,
    Filter,
    HasAttachment,
    InFolder,
    Modified,
    OfKind,
    Size,
)
from desktop_search.records.document import Kind

PERIODS = {"today": (0, 1), "yesterday": (1, 0), "week": (7, 1), "month": (31, 1), "year": (366, 1)}
"""Each starts so many days before today began, and ends so many after."""
_KIND_ALIASES = {
    "doc": "document", "word": "document", "sheet": "spreadsheet", "excel": "spreadsheet",
    "slide": "presentation", "powerpoint": "presentation", "mail": "email", "message": "email",
    "html": "web", "ebook": "book", "zip": "archive", "picture": "image", "photo": "image",
    "music": "audio", "movie": "video", "source": "code", "txt": "text",
    "song": "audio", "directory": "folder", "dir": "folder", "note": "text",
}  # fmt: skip
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}


class FilterSyntax(NamedTuple):
    """How the value of one filter is written."""

    parse: Callable[[str], list[Filter]]
    """Any one of the filters that it returns is enough. It raises a ValueError that says what is allowed."""
    words: Sequence[str] = ()
    """Values to offer as completions. A start of one is no fault while it is being typed."""


def parse_filter(name: str, value: str) -> list[Filter]:
    return FILTERS[name].parse(value)


def could_become_valid(name: str, value: str) -> bool:
    """Whether a bad value may be just an unfinished one."""
    last = re.split(r",|\.\.", value.casefold())[-1].lstrip("<>=")
    is_number = re.fullmatch(r"[\d./-]+[kmgt]?i?", last)
    return bool(is_number) or any(word.lstrip("<>").startswith(last) for word in FILTERS[name].words)


def _extensions(value: str) -> list[Filter]:
    return [Extension(part.lstrip("*.")) for part in value.casefold().split(",") if part] or [Extension("")]


def _kinds(value: str) -> list[Filter]:
    return [OfKind(tuple(map(_kind, value.casefold().split(","))))]


def _periods(of_period: type[Modified | Dated], value: str) -> list[Filter]:
    allowed = f"{', '.join(PERIODS)}, or a date such as 2024, >2024-03 or 2024-03..2024-06"
    return [of_period(*_range(part, _period, allowed)) for part in value.casefold().split(",")]


def _sizes(value: str) -> list[Filter]:
    return [Size(*_range(value.casefold(), _size, "a size such as >2mb or 10kb..1mb"))]


def _attachment(value: str) -> list[Filter]:
    if value.casefold().removesuffix("s") != "attachment":
        raise ValueError("attachment")
    return [HasAttachment()]


FILTERS = MappingProxyType(
    {
        "ext": FilterSyntax(_extensions),
        "type": FilterSyntax(_kinds, [*(kind.name.lower() for kind in Kind), *_KIND_ALIASES]),
        "in": FilterSyntax(lambda value: [InFolder(value)]),
        "modified": FilterSyntax(partial(_periods, Modified), tuple(PERIODS)),
        "date": FilterSyntax(partial(_periods, Dated), tuple(PERIODS)),
        "size": FilterSyntax(_sizes, (">1mb", ">100mb", "<100kb")),
        "has": FilterSyntax(_attachment, ("attachment",)),
    }
)


def _kind(value: str) -> Kind:
    for word in (value, value.removesuffix("s")):
        if (name := _KIND_ALIASES.get(word, word).upper()) in Kind.__members__:
            return Kind[name]
    raise ValueError(f"one of {', '.join(kind.name.lower() for kind in Kind)}")


def _range(value: str, extent: Callable[[str], tuple[float, float]], allowed: str) -> tuple[float, float]:
    try:
        if ".." in value.strip("."):
            first, last = map(extent, value.split(".."))
            return min(first[0], last[0]), max(first[1], last[1])
        if value.startswith("..") or value.endswith(".."):
            value = ("<=" if value.startswith("..") else ">=") + value.strip(".")
        bare = value.lstrip("<>=")
        low, high = extent(bare)
        ranges = {
            ">": (high, math.inf),
            ">=": (low, math.inf),
            "<": (-math.inf, low),
            "<=": (-math.inf, high),
        }
        return (ranges | dict.fromkeys(("", "="), (low, high)))[value.removesuffix(bare)]
    except (ValueError, KeyError, OverflowError, OSError):
        raise ValueError(allowed) from None


def _size(text: str) -> tuple[float, float]:
    if not (match := re.fullmatch(r"(\d{1,15}(?:[.,]\d{1,2})?) ?([kmgt]?)(?:i?b)?", text)):
        raise ValueError(text)
    size = round(float(match[1].replace(",", ".")) * _UNITS[match[2]])
    return size, size + 1


def _period(text: str) -> tuple[float, float]:
    if text in PERIODS:
        before, after = PERIODS[text]
        return _midnight(date.today() - timedelta(before)), _midnight(date.today() + timedelta(after))
    if not (match := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text)):
        raise ValueError(text)
    first = date(int(match[1]), int(match[2] or 1), int(match[3] or 1))
    if match[3]:
        end = first + timedelta(1)
    else:
        end = (first + timedelta(31)).replace(day=1) if match[2] else first.replace(year=first.year + 1)
    return _midnight(first), _midnight(end)


def _midnight(day: date) -> float:
    return datetime(day.year, day.month, day.day).timestamp()
