"""Cuts a block of text into passages, at the ends of sentences where it can."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from desktop_search.loops.scan import Scanner

LONGEST_WORDS = 150


class Passage(NamedTuple):
    """A piece of text that gets one vector, and the position of its first word."""

    position: int
    text: str


def passages_of(scanner: Scanner, block: bytes, first_position: int) -> Iterator[Passage]:
    tokens, words, _ = scanner.scan(block)
    widths = np.asarray(tokens) & np.uint64(15)
    breaks = np.cumsum(widths == 1)[widths == 0]
    bounds, start = scanner.word_bounds(0, words), 0
    while start < words:
        end = min(words, start + LONGEST_WORDS)
        if end < words and len(fitting := breaks[(breaks > start + LONGEST_WORDS // 2) & (breaks <= end)]):
            end = int(fitting[-1])
        start = max(0, min(start, end - LONGEST_WORDS // 3))  # a short tail means little alone
        text = block[bounds[2 * start] : bounds[2 * end] if end < words else len(block)].decode()
        yield Passage(first_position + start, " ".join(text.split())[: 20 * LONGEST_WORDS])
        start = end


def is_latin(text: str) -> bool:
    """Whether it is mostly in the one script that an English model can read."""
    letters = [character for character in text[:2000] if character.isalpha()]
    return 3 * sum(letter < "\u0250" for letter in letters) > 2 * len(letters)
