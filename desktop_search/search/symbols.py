"""Keeps the places of a phrase at which the stored text has the phrase's symbols too."""

import re
from functools import partial
from itertools import groupby

import numpy as np

from desktop_search.analysis.tokens import encode
from desktop_search.loops.layout import (
    POSITION_MASK,
    TEXT_POSITIONS,
    ZONE_POSITIONS,
)
from desktop_search.loops.scan import Scanner
from desktop_search.query.symbols import gap_patterns, may_have_symbols, normal
from desktop_search.search.matchers import Checked, Placed
from desktop_search.search.stored_text import Gaps, StoredText
from desktop_search.store.terms import TermReader
from desktop_search.store.text import TextReader

_Patterns = dict[int, re.Pattern[str]]


class Symbols:
    """For one snapshot, and one thread at a time."""

    def __init__(self, reader: TermReader, text: TextReader, scanner: Scanner) -> None:
        self._label_at = text.label_at
        self._text = StoredText(reader, text, scanner)

    def required(self, phrase: str, words: Placed) -> Placed:
        """`words` finds the phrase's words in a row. For a phrase without symbols, it is the answer."""
        if not may_have_symbols(phrase):
            return words
        data = encode(phrase)
        spellings = [
            data[start:end].decode() for start, end in zip(*self._text.word_bounds([data]), strict=True)
        ]
        gaps = map(self._text.gaps_in(data), range(len(spellings) + 1))
        patterns = gap_patterns([gap.decode() for gap in gaps], spellings)
        return Checked(words, partial(self._with_symbols, patterns, len(spellings))) if patterns else words

    def _with_symbols(self, patterns: _Patterns, count: int, spans: np.ndarray) -> np.ndarray:
        kept = []
        for (document, base), group in groupby(spans.tolist(), _field_of):
            gaps = (
                self._text.gaps_in(self._label_at(document, base)) if base else self._text.gaps_of(document)
            )
            kept += [
                span
                for span in group
                if _fits(patterns, count, gaps, (span >> 12 & POSITION_MASK) - base, span & 4095)
            ]
        return np.array(kept, np.uint64)


def _field_of(span: int) -> tuple[int, int]:
    """Its document, and the first position of its field or zone."""
    position = span >> 12 & POSITION_MASK
    return span >> 40, 0 if position < TEXT_POSITIONS else position - position % ZONE_POSITIONS


def _fits(patterns: _Patterns, count: int, gaps: Gaps, first: int, width: int) -> bool:
    """The phrase has `count` words, and the text `width` from `first` on.

    Where those differ, as e-mail and email do, the inner symbols need only come in order.
    """
    inner = iter(range(1, width))
    for number, pattern in patterns.items():
        is_placed = width == count or number in (0, count)
        places = [width if number == count else number] if is_placed else inner
        if not any(pattern.match(normal(gaps(first + place).decode())) for place in places):
            return False
    return True
