"""Tokens as Python values, for short texts such as queries."""

import re
from typing import NamedTuple

from desktop_search.analysis.characters import classify
from desktop_search.analysis.folding import written
from desktop_search.loops.scan import Scanner

_OPTIONAL_LONG_VOWEL = re.compile("[ァ-ヺー]{3}ー")
"""プリンター is also written プリンタ. A shorter word, such as キー, keeps its mark."""


class Token(NamedTuple):
    spelling: str
    position: int
    width: int
    start: int
    """In bytes of UTF-8, like `end`."""
    end: int


def new_scanner() -> Scanner:
    return Scanner(classify)


def encode(text: str) -> bytes:
    """The scanner needs well-formed UTF-8, and a file's name may hold bytes that are no characters."""
    return text.encode(errors="replace")


def tokenize(scanner: Scanner, text: bytes) -> list[Token]:
    """Words and joined words, each joined word after its parts. An optional last mark is left out."""
    tokens = []
    words = 0
    for token in scanner.scan(text)[0].tolist():
        if width := token & 15:
            start = token >> 32
            end = start + (token >> 8 & 0xFFFFFF)
            words += width == 1
            tokens.append(Token(written(text[start:end]), words - width, width, start, end))
    if text[-1:] >= b"\x80" and _OPTIONAL_LONG_VOWEL.fullmatch(
        "".join(last.spelling for last in tokens[-4:])
    ):
        tokens.pop()
    return tokens
