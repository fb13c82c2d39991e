"""Recognises dates, amounts, phone numbers and codes, which stay the same however they are written.

A file's text is read by the same rules as a query. Each value's `is_written_as` takes some words of a file
that might be it, with the few characters before and after them.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

from desktop_search.analysis.characters import is_unspaced
from desktop_search.analysis.folding import written
from desktop_search.analysis.tokens import encode
from desktop_search.loops.layout import LONGEST_NAME
from desktop_search.query.dates import read_dates

_COUNTRY = (
    r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]"
    r"|(?:2[1-69]|3[578]|42|5[09]|6[7-9]|8[58]|9[679])\d"
)
COUNTRY_CODES = tuple(code for code in map(str, range(1, 1000)) if re.fullmatch(_COUNTRY, code))
_INTERNATIONAL = re.compile(rf"(?:\+|00)({_COUNTRY})0?([1-9]\d{{6,11}})")
_NATIONAL = re.compile(r"(0?)([1-9]\d{7,10})")
_COUNTRY_BEFORE = re.compile(rf"(?:\+|\b00)({_COUNTRY})[\s()./-]*(?:0[\s)]*)?\Z")

_AMOUNT = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<gap>[\s.,'’])\d{3}(?:(?P=gap)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}|[1-9]\d*|0)"
    r"(?:(?!(?P=gap))[.,](?P<fraction>\d+))?"
)
_LONGEST = 80
_NUMBER = re.compile(r"\d+(?:[.,]\d+)+")
_DOTTED = re.compile(r"\d(?:\.\d+)+|(?:0|[1-9]\d{0,2})(?:\.(?:0|[1-9]\d{0,2})){3}")
"""A version or a network address."""
_GROUPS = re.compile(r"[^\W_]+(?:(?:[\s()./:_'’‐-―-]{1,3}|,(?=\d{3}(?!\d)))[^\W_]+)*")
_LIST = re.compile(r"\d(?:[\W_]+\d)+")
_EVEN_GROUPS = re.compile(r"\w{4}(?:\.\w{4}){2,}")
_SHORT_CODE = re.compile(r"[a-z][a-z\d]{1,3}")
_LONG_WORD = re.compile(r"[a-z]{5}")
_HEXADECIMAL = re.compile(r"(?:0x)?([0-9a-f]{8,})")
_SHORTEST_UNFINISHED = 5
"""Too many runs of words begin as a shorter code does."""
_CODE_LENGTHS = range(5, 41)
_EDGES = re.compile(r"^[^\w+]+|[\W_]+$")

# At the start of a line or after a comma, 3,125.50 may be two cells of a table.
_THOUSANDS_BEFORE = re.compile(r"(?:[ $€£¥(]\d{1,3}(?:,\d{3})*,|\d[.'’\u00a0\u2009\u202f])\Z")
_NUMBER_BEFORE = re.compile(r"(?:\d[-/:]|(?:^|[ $€£¥(])\d+,)\Z")
_NUMBER_AFTER = re.compile(r"[-/:]\d|,\d\d?(?![\d/-]|\.\d)|[, '’\u00a0\u2009\u202f]\d{3}(?!\d)")
_DOT_BEFORE = re.compile(r"\d\.\Z")
_DOT_AFTER = re.compile(r"\.\d")

_DIGITS = r"[(+]*\d[\d()./-]*"
_MIXED = r"(?=[a-zA-Z(+]*\d)[a-zA-Z\d()+./:-]{1,12}"
_RUNS = tuple(
    re.compile(rf"(?<!\S)(?:{run})[,.;:!?]?(?!\S)")
    for run in (
        r"[^\w\s]?\d{1,3}(?: \d{3})+(?:[.,]\d+)?[^\w\s]?",
        rf"{_DIGITS}(?: {_DIGITS})+",
        rf"{_MIXED}(?: {_MIXED})+",
        rf"(?:[A-Z]{{1,3}} ){{0,2}}{_MIXED}(?: (?:[A-Z]{{1,4}} ){{0,2}}{_MIXED})*(?: [A-Z]{{1,3}})?",
        r"[a-zA-Z]{2}\d\d(?: [a-zA-Z\d]{4}){1,7} (?=[a-zA-Z]*\d)[a-zA-Z\d]{1,4}",
    )
)
"""Words that may be the groups of an amount, a number, a code, a code with letters apart, or an IBAN."""
_DATE_WORDS = range(2, 6)


@dataclass(frozen=True, slots=True)
class Dates:
    """The days that a written date may mean."""

    days: frozenset[date]

    def is_written_as(self, before: str, text: str, after: str) -> bool:
        is_inside_address = "." in text and len(text) <= 8 and _is_dotted_on(before, after)
        return not is_inside_address and not self.days.isdisjoint(read_dates(text))


@dataclass(frozen=True, slots=True)
class Amount:
    """A number, as the digits before and after its decimal mark."""

    whole: str
    fraction: str
    """As it was written, with any zeros at its end."""
    is_exact: bool = False
    """Whether those zeros count."""
    is_prefix: bool = False

    def is_written_as(self, before: str, text: str, after: str) -> bool:
        other = _read_amount(text)
        if not other or other.whole != self.whole or _is_dotted_on(before, after):
            return False
        if not ends_no_larger_amount(before, text, after) or before[-1:] in ("v", "V"):
            return False
        if not other.fraction and (_NUMBER_BEFORE.search(before) or _NUMBER_AFTER.match(after)):
            return False
        if self.is_prefix and other.fraction.startswith(self.fraction):
            return True
        return other.fraction.rstrip("0") == self.fraction.rstrip("0")


@dataclass(frozen=True, slots=True)
class GroupedCode:
    """A code of digits, with or without letters, that everyone groups differently."""

    characters: str
    is_prefix: bool = False

    def is_written_as(self, before: str, text: str, after: str) -> bool:
        if not _is_grouped(text):
            return False
        # In 1.25 50 and in 12 55.75, the digits belong to two numbers.
        is_astride = _DOT_BEFORE.search(before) or (_DOT_AFTER.match(after) and not _read_amount(text))
        return not is_astride or "." in text or text.isalnum()


@dataclass(frozen=True, slots=True)
class Phone:
    """A phone number, as its country code and its national part."""

    country: str
    """Empty if it was not given."""
    national: str
    """Without the 0 that stands in for the country."""

    def is_written_as(self, before: str, text: str, after: str) -> bool:
        if not _is_grouped(text):
            return False
        digits = _characters(text)
        is_marked = before.endswith("+") or digits == self.country + self.national
        if (whole := _INTERNATIONAL.fullmatch("+" * is_marked + digits)) and whole[2] == self.national:
            return self.country in ("", whole[1])
        if digits.removeprefix("0") != self.national:
            return False
        country = _COUNTRY_BEFORE.search(before)
        return self.country in ("", country[1]) if country else bool(self.country)


@dataclass(frozen=True, slots=True)
class Name:
    """A word that may be the parts of a name run together, and too long for the index to hold joined."""

    spelling: str

    def is_written_as(self, before: str, text: str, after: str) -> bool:
        return len(text.split()) == 1


Value: TypeAlias = Dates | Amount | GroupedCode | Phone | Name


def read_name(text: str) -> list[Value]:
    is_long = len(encode(text)) > LONGEST_NAME and len(text) <= _LONGEST
    is_one_word = is_long and text.isalnum() and not any(map(is_unspaced, text))
    return [Name(written(encode(text)))] if is_one_word else []


def read_values(text: str, is_prefix: bool = False, is_exact: bool = False) -> list[Value]:
    """What the whole text can be. If it `is_exact`, as in quotes, only its grouping is free."""
    if len(text) > _LONGEST or not has_digit(text):
        return []
    has_unit = "%" in text
    text = _EDGES.sub("", text).lower()
    values: list[Value] = []
    if not is_exact and (days := read_dates(text)):
        values.append(Dates(days))
    # A whole number of five digits or more is a code, which finds more groupings than an amount does.
    if (amount := _read_amount(text)) and (amount.fraction or len(amount.whole) == 4):
        is_version = amount.fraction == "0" and len(amount.whole) < 3 and not has_unit
        is_unfinished = is_prefix and bool(amount.fraction)
        values.append(Amount(amount.whole, amount.fraction, is_exact or is_version, is_unfinished))
    if _is_grouped(text.lstrip("+(")) and (characters := _characters(text)).isascii():
        if _is_code(characters) and len(characters) in _CODE_LENGTHS:
            hexadecimal = _HEXADECIMAL.fullmatch(characters)
            code = hexadecimal[1] if hexadecimal else characters
            values.append(GroupedCode(code, is_prefix and len(code.lstrip("0")) >= _SHORTEST_UNFINISHED))
        if phone := _INTERNATIONAL.fullmatch("+" * text.startswith("+") + characters):
            values.append(Phone(phone[1], phone[2]))
        elif not is_exact and not days and (phone := _NATIONAL.fullmatch(characters)):
            values.append(Phone("", phone[2]))
    return values


def runs_of_values(words: Sequence[str]) -> Iterator[range]:
    """The runs of two or more words that may be one value. They can overlap."""
    runs: list[range] = []
    for first in range(len(words)):
        ends = (first + count for count in _DATE_WORDS if first + count <= len(words))
        runs += [range(first, end) for end in ends if read_dates(_EDGES.sub("", " ".join(words[first:end])))]
    # A date is complete, so the groups of a number do not run on into it.
    text = " ".join("|" if _is_punctuated_date(word) or " " in word else word for word in words)
    for match in (match for pattern in _RUNS for match in pattern.finditer(text)):
        first = text.count(" ", 0, match.start())
        runs.append(range(first, first + match[0].count(" ") + 1))
    return (run for run in dict.fromkeys(runs) if len(run) > 1)


def has_digit(text: str) -> bool:
    return not text.isalpha() and any(map(str.isdecimal, text))


def may_end_a_larger_amount(value: Value) -> bool:
    return isinstance(value, Amount) and bool(value.fraction) and len(value.whole) % 3 == 0


def ends_no_larger_amount(before: str, text: str, after: str) -> bool:
    """125.50 is not in 1,125.50. It is in 10.125.50.1, which is no amount."""
    return not _THOUSANDS_BEFORE.search(before) or (before[-1] == "." and "," not in text)


def _read_amount(text: str) -> Amount | None:
    """Three digits after a mark are thousands, so 1,250 is not 1.25."""
    match = _AMOUNT.fullmatch(text)
    return Amount(_characters(match["whole"]), match["fraction"] or "") if match else None


def _is_punctuated_date(word: str) -> bool:
    return not word.isalnum() and bool(read_dates(word))


def _is_dotted_on(before: str, after: str) -> bool:
    return bool(_DOT_BEFORE.search(before) or _DOT_AFTER.match(after))


def _is_grouped(text: str) -> bool:
    """Whether the gaps only group the characters, and could be moved without changing their meaning."""
    if not _GROUPS.fullmatch(text) or _LIST.fullmatch(text):
        return False
    if any(map(_has_telling_marks, _NUMBER.findall(text))) and not _EVEN_GROUPS.fullmatch(text):
        return False
    # 1.12.2024 is not 11.2.2024.
    return not (len(_characters(text)) in (5, 7) and read_dates(text))


def _has_telling_marks(number: str) -> bool:
    """Whether its dots and commas are those of a fraction, a list, a version or an address."""
    if amount := _read_amount(number):
        is_phone = "." in number and (len(amount.whole), len(amount.fraction)) == (3, 4)
        return bool(amount.fraction) and not is_phone
    ends_an_amount = len(number.partition(".")[2]) <= 2  # as in 2 080.75
    return "," in number or ends_an_amount or bool(_DOTTED.fullmatch(number))


def _is_code(characters: str) -> bool:
    if len(characters) not in _CODE_LENGTHS:
        return bool(_SHORT_CODE.fullmatch(characters))
    is_mostly_digits = 2 * sum(map(str.isdigit, characters)) >= len(characters)
    return is_mostly_digits or not _LONG_WORD.search(characters) or bool(_HEXADECIMAL.fullmatch(characters))


def _characters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
