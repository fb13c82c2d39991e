"""Draws queries from the files themselves, so that common words come up as often as they do in text."""

import random
import re
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from benchmarks.corpora import read_text
from desktop_search.analysis.languages import LANGUAGES

KINDS = ("one word", "all", "any", "phrase", "prefix")
_STOP_WORDS = frozenset(LANGUAGES[0].stop_words.split())


@lru_cache(1000)
def words_of(path: str) -> list[str]:
    return [sys.intern(word.lower()) for word in re.findall(r"[^\W_]+", read_text(path)[:2_000_000])]


def stretches(
    paths: Sequence[str], seed: int, length: int, least_words: int = 50
) -> Iterator[tuple[str, list[str]]]:
    """Endlessly, a file and `length` words that follow one another in it."""
    chance = random.Random(seed)
    while True:
        path = chance.choice(paths)
        words = words_of(path)
        if len(words) >= max(least_words, length):
            start = chance.randrange(len(words) - length + 1)
            yield path, words[start : start + length]


def is_content(word: str) -> bool:
    return len(word) >= 3 and word.isascii() and word.isalpha() and word not in _STOP_WORDS


def draw(paths: Sequence[str], kind: str, count: int, seed: int) -> list[list[str]]:
    chance, queries = random.Random(f"{kind} {seed}"), []
    for _, words in stretches(paths, chance.getrandbits(32), 2 if kind == "phrase" else 30):
        content = list(dict.fromkeys(filter(is_content, words)))
        size = {"one word": 1, "prefix": 1, "phrase": 2}.get(kind) or chance.randint(2, 3)
        if len(content) >= size:
            chosen = content if kind == "phrase" else chance.sample(content, size)
            queries.append([chosen[0][: chance.randint(3, 5)]] if kind == "prefix" else chosen)
        if len(queries) == count:
            return queries
    raise AssertionError


class Shape(NamedTuple):
    """How a file is remembered."""

    words: int
    stretch: int
    """How many words long the place is that they come from."""
    has_wrong_word: bool


def remembered(paths: Sequence[str], shape: Shape, count: int, seed: int) -> list[tuple[str, list[str]]]:
    """Files of at least a thousand words, each with words from one stretch of it, in any order.

    A wrong word is added among them. It is drawn from another file, and this one lacks it.
    """
    chance, queries = random.Random(f"{shape} {seed}"), []
    elsewhere = (words[0] for _, words in stretches(paths, chance.getrandbits(32), 1))
    for path, words in stretches(paths, chance.getrandbits(32), shape.stretch, least_words=1000):
        if len(content := list(dict.fromkeys(filter(is_content, words)))) >= shape.words:
            chosen = chance.sample(content, shape.words)
            if shape.has_wrong_word:
                own = set(words_of(path))
                wrong = next(word for word in elsewhere if is_content(word) and word not in own)
                chosen.insert(chance.randint(0, shape.words), wrong)
            queries.append((path, chosen))
        if len(queries) == count:
            return queries
    raise AssertionError
