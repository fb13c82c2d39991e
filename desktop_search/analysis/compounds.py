"""How the parts of a typed word or phrase hang together, and so how else a file might have written them."""

import re
from functools import cached_property
from itertools import pairwise

from desktop_search.analysis.characters import is_unspaced
from desktop_search.analysis.languages import stop_word_masks
from desktop_search.analysis.tokens import Token

Range = tuple[int, int]
"""The first of some parts, and the one after the last."""

_WIDEST_JOIN = 15
_SHORT_CODE = re.compile(r"(?=.*\d)[a-z][a-z\d]{1,3}")
_DECIMAL = re.compile(rb"(?:\d+[.,]|\d{1,3}(?:,\d{3})+\.|\d{1,3}(?:\.\d{3})+,|[\d\s']+[.,])(?:\d\d?|\d{4,})")
_APOSTROPHES = (b"'", "’".encode())


class Compound:
    """The parts of a typed word or phrase, and what stands between them."""

    def __init__(self, text: bytes, tokens: list[Token]) -> None:
        self._text = text
        self._all_tokens = tokens
        self._tokens = [token for token in tokens if token.width == 1]
        self.parts = [token.spelling for token in self._tokens]

    @cached_property
    def _gaps(self) -> list[bytes]:
        return [self._text[left.end : right.start] for left, right in pairwise(self._tokens)]

    @cached_property
    def _numbers(self) -> list[Range]:
        return _runs([left.isdigit() and right.isdigit() for left, right in pairwise(self.parts)])

    def spelling(self, first: int, end: int) -> str:
        return "".join(self.parts[first:end])

    def whole_word(self) -> str | None:
        """The one word that it is to be looked up as. A short code such as u32 or B12 is not u 32."""
        whole = "".join(self.parts)
        if len(self.parts) == 1 and not is_unspaced(whole[:1] or " "):
            return whole
        return whole if not any(self._gaps) and _SHORT_CODE.fullmatch(whole) else None

    def joins(self) -> list[Range]:
        """The parts that a file may have as one word: e-mail as email, and max_count as maxCount."""
        ranges = {
            (token.position, token.position + token.width) for token in self._all_tokens if token.width > 1
        }
        for first, end in _runs([not re.search(rb"\s", gap) for gap in self._gaps]):
            if 1 < end - first <= _WIDEST_JOIN and not any(
                left.isdigit() and right.isdigit() for left, right in pairwise(self.parts[first:end])
            ):
                ranges.add((first, end))
        return [span for span in sorted(ranges) if not any(map(is_unspaced, self.spelling(*span)))]

    def decimals(self) -> set[int]:
        """The parts after a decimal mark. Their zeros count: 1.05 is not 1.5."""
        return {end - 1 for first, end in self._numbers if _DECIMAL.fullmatch(self._source(first, end))}

    def numbers(self) -> list[tuple[int, int, str]]:
        """Each run of parts that are digits, as a range and as it was typed."""
        return [
            (first, end, self._source(first, end).decode())
            for first, end in self._numbers
            if self.parts[first].isdigit()
        ]

    def follows_a_letter(self, part: int) -> bool:
        """Whether a part comes straight after a letter, as the 3 of v3.10 does."""
        return part > 0 and not self._gaps[part - 1] and self.parts[part - 1].isascii()

    def is_elided(self) -> bool:
        """Whether it starts with an elided word, as in l'hôpital, which should find un hôpital."""
        if len(self.parts) != 2 or self._gaps[0] not in _APOSTROPHES:
            return False
        return len(self.parts[0]) <= 4 and self.parts[0] in stop_word_masks() and len(self.parts[1]) > 2

    def character_pairs(self) -> list[int]:
        """The parts that touch the next, in a script without spaces. Such pairs stand in for its words."""
        is_single = [is_unspaced(part[:1] or " ") for part in self.parts]
        return [
            index
            for index, gap in enumerate(self._gaps)
            if not gap and is_single[index] and is_single[index + 1]
        ]

    def _source(self, first: int, end: int) -> bytes:
        return self._text[self._tokens[first].start : self._tokens[end - 1].end]


def _runs(links: list[bool]) -> list[Range]:
    """The ranges of parts that are linked together. Link `i` joins parts `i` and `i + 1`."""
    return list(
        pairwise([0, *(index + 1 for index, is_linked in enumerate(links) if not is_linked), len(links) + 1])
    )
