"""Tests whether the stored text has a phrase's symbols where it has the phrase's words."""

import re
import sys
from functools import partial
from itertools import pairwise

from desktop_search.analysis.tokens import encode
from desktop_search.loops.scan import Scanner
from desktop_search.query.symbols import gap_patterns, may_have_symbols, normal
from desktop_search.search.surroundings import Check

_SPACING_BYTES = 200
"""A symbol at either end of a phrase may stand this much further from its word than it was typed."""


def symbol_check(scanner: Scanner, phrase: str) -> Check | None:
    """None for a phrase without symbols."""
    if not may_have_symbols(phrase):
        return None
    pieces = _gaps_and_words(scanner, phrase)
    if not (patterns := gap_patterns(pieces[::2], pieces[1::2])):
        return None
    count = len(pieces) // 2
    before, after = (
        (_SPACING_BYTES + 3 * len(encode(pieces[2 * gap]))) * (gap in patterns) for gap in (0, count)
    )
    return Check(partial(_has_symbols, scanner, patterns, count), before, after, sys.maxsize)


def _has_symbols(
    scanner: Scanner, patterns: dict[int, re.Pattern[str]], count: int, before: str, text: str, after: str
) -> bool:
    """The phrase has `count` words. If the text has more or fewer, inner symbols need only come in order."""
    gaps = _gaps_and_words(scanner, text)[::2]
    gaps[0], gaps[-1] = _gaps_and_words(scanner, before)[-1], _gaps_and_words(scanner, after)[0]
    inner = iter(gaps[1:-1])
    for number, pattern in patterns.items():
        is_placed = len(gaps) == count + 1 or number in (0, count)
        places = [gaps[-1 if number == count else number]] if is_placed else inner
        if not any(pattern.match(normal(gap)) for gap in places):
            return False
    return True


def _gaps_and_words(scanner: Scanner, text: str) -> list[str]:
    """In turn, with a gap first and last."""
    data = encode(text)
    cuts = [0, *scanner.word_bounds(0, scanner.scan(data)[1]), len(data)]
    return [data[start:end].decode() for start, end in pairwise(cuts)]
