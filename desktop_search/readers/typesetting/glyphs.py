"""The characters of a page, where each is drawn, and what each should read as."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class GlyphBox(NamedTuple):
    """The room that a glyph takes in its line, which is about as high as the type size."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def gap_to(self, other: "GlyphBox") -> float | None:
        """The gap in type sizes, whichever way the line runs. It is None unless they stand on one line."""
        height = max(self.height, other.height)
        if height <= 0 or min(self.top, other.top) - max(self.bottom, other.bottom) < 0.6 * height:
            return None
        return max(other.left - self.right, self.left - other.right) / height


class Glyphs:
    """A page's text as PDFium gives it, with corrections. A place is an offset into that text."""

    def __init__(self, layer: pypdfium2.PdfTextPage) -> None:
        self.layer = layer
        self.text: str = layer.get_text_range()
        # PDFium counts in UTF-16 units. The pairs are joined again when the document is cleaned.
        if len(self.text.encode("utf-16-le")) > 2 * len(self.text):
            self.text = _ASTRAL.sub(_surrogate_pair, self.text)
        self._corrections: dict[int, str] = {}
        self._boxes: dict[int, GlyphBox] = {}
        self._handle, self._rectangle = layer.raw, raw.FS_RECTF()

    def __getitem__(self, place: int) -> str:
        return self._corrections.get(place, self.text[place])

    def __setitem__(self, place: int, reading: str) -> None:
        self._corrections[place] = reading

    def __str__(self) -> str:
        pieces: list[str] = []
        start = 0
        for place in sorted(self._corrections):
            pieces += (self.text[start:place], self._corrections[place])
            start = place + 1
        return "".join(pieces) + self.text[start:]

    def index(self, place: int) -> int:
        """PDFium's number for the glyph, which also counts those that it leaves out of the text."""
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, place))

    def box(self, place: int) -> GlyphBox:
        if place not in self._boxes:
            found = self._rectangle
            is_known = raw.FPDFText_GetLooseCharBox(self._handle, self.index(place), found)
            sides = (found.left, found.bottom, found.right, found.top) if is_known else (0, 0, 0, 0)
            self._boxes[place] = GlyphBox(*sides)
        return self._boxes[place]

    def gap(self, place: int, other: int) -> float | None:
        return self.box(place).gap_to(self.box(other))

    def visible(self, start: int, end: int) -> list[int]:
        return [place for place in range(start, end) if self[place].strip()]

    def close_up(self, place: int, following: int) -> None:
        for between in range(place + 1, following):
            self[between] = ""

    def lines_with(
        self, sign: re.Pattern[str], is_confirmed: Callable[[int], bool] = lambda place: True
    ) -> Iterator[tuple[int, int]]:
        """The start and end of each line with a match of the pattern whose place is confirmed."""
        end = 0
        for found in sign.finditer(self.text):
            if (place := found.start()) >= end and is_confirmed(place):
                end = self.text.find("\r", place)
                end = len(self.text) if end < 0 else end
                yield self.text.rfind("\n", 0, place) + 1, end


def spread(start: int, end: int, count: int) -> range:
    """About so many places at even steps, to sample a text by."""
    return range(start, end, (end - start) // count + 1)


def _surrogate_pair(character: re.Match[str]) -> str:
    high, low = divmod(ord(character[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
