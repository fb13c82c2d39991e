"""Tokens as Python values, for short texts such as queries."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.characters import classify
from desktop_search.analysis.folding import written
from desktop_search.loops.packed import token_end, token_start, token_width
from desktop_search.loops.scan import Scanner

_OPTIONAL_LONG_VOWEL = re.compile("[ァ-ヺー]{3}ー")
"""プリンター is also written プリンタ. A shorter word, such as キー, keeps its mark."""


class Token(NamedTuple):
    """A word or a part of one, with its position among the words and its place in the text."""

    spelling: str
    position: int
    width: int
    start: int
    """This and `end` are offsets in bytes of UTF-8."""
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
        if width := token_width(token):
            start, end = token_start(token), token_end(token)
            words += width == 1
            tokens.append(Token(written(text[start:end]), words - width, width, start, end))
    if text[-1:] >= b"\x80" and _OPTIONAL_LONG_VOWEL.fullmatch(
        "".join(last.spelling for last in tokens[-4:])
    ):
        tokens.pop()
    return tokens


def word_bounds(scanner: Scanner, blocks: Iterable[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """The bytes at which each word starts and ends. Blocks are scanned one by one, as when indexing."""
    starts, ends, offset = [], [], 0
    for data in blocks:
        tokens = np.asarray(scanner.scan(data)[0]).view(np.int64)
        words = tokens[token_width(tokens) == 1]
        starts.append(token_start(words) + offset)
        ends.append(token_end(words) + offset)
        offset += len(data)
    return np.concatenate(starts), np.concatenate(ends)


def unbroken_words(scanner: Scanner, text: str, extra_letters: str = "") -> list[str]:
    """The words as they were typed, with their parts left together. The extra letters must be ASCII."""
    data = encode(text)
    as_letters = data.translate(bytes.maketrans(extra_letters.encode(), b"x" * len(extra_letters)))
    bounds = Counter(scanner.word_bounds(0, scanner.scan(as_letters)[1]))
    cuts = [bound for bound, count in bounds.items() if count == 1]
    return [data[start:end].decode() for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
