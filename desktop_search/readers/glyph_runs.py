"""Joins the runs of glyphs on an XPS page into words and lines, by where they stand.

A run ends wherever the colour or font changes, so it may be half a word, or several cells of a table.
Points are complex numbers, and widths are in ems.
"""

import io
import re
import statistics
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from PIL import ImageFont

_NARROWEST_SPACE = 0.17
_USUAL_WIDTH = 0.5
_MEASURING_SIZE = 1000
# How many characters and glyphs begin a cluster here, the glyph's number, and its advance in hundredths.
_GLYPH = re.compile(r"\s*(?:\((\d+)(?::(\d+))?\))?(\d*)(?:,([^,]*))?")


class FontWidths:
    """The widths of a TrueType font's glyphs. A page states only those that differ."""

    def __init__(self, font: bytes) -> None:
        self._font = font
        self._by_glyph: list[float] = []
        self._by_characters: dict[str, float] = {}
        with suppress(struct.error, KeyError, ZeroDivisionError):  # The text is worth having without them.
            directory = font[12 : 12 + 16 * int.from_bytes(font[4:6])]
            tables = dict(struct.iter_unpack(">4s4xI4x", directory))
            (em,) = struct.unpack_from(">H", font, tables[b"head"] + 18)
            (count,) = struct.unpack_from(">H", font, tables[b"hhea"] + 34)
            metrics = struct.unpack_from(f">{2 * count}H", font, tables[b"hmtx"])
            self._by_glyph = [width / em for width in metrics[::2]]

    def of(self, glyph: str, characters: str) -> float:
        """A glyph's width, found by its number if the page gives that, and otherwise by its characters."""
        if glyph and self._by_glyph:
            return self._by_glyph[min(int(glyph), len(self._by_glyph) - 1)]
        if characters not in self._by_characters:
            self._by_characters[characters] = (
                self._face.getlength(characters) / _MEASURING_SIZE
                if self._face
                else _USUAL_WIDTH * len(characters)
            )
        return self._by_characters[characters]

    @cached_property
    def _face(self) -> ImageFont.FreeTypeFont | None:
        with suppress(OSError):
            engine = ImageFont.Layout.BASIC
            return ImageFont.FreeTypeFont(io.BytesIO(self._font), _MEASURING_SIZE, layout_engine=engine)
        return None


class _Transform(NamedTuple):
    """An affine transform, given by where it takes the two unit vectors and the origin."""

    across: complex = 1
    down: complex = 1j
    origin: complex = 0

    @classmethod
    def parse(cls, matrix: str) -> "_Transform":
        numbers = [float(number) for number in matrix.split(",")]
        return cls(*map(complex, numbers[::2], numbers[1::2]))

    def apply(self, point: complex) -> complex:
        return point.real * self.across + point.imag * self.down + self.origin


class GlyphRunReader:
    """An `XmlHandler` for a page. Runs are taken in the order of drawing, which is that of reading."""

    def __init__(self, widths_of: Callable[[str], FontWidths]) -> None:
        self._widths_of = widths_of
        self._pieces: list[str] = []
        self._transforms: list[_Transform] = []
        self._named: dict[str, _Transform] = {}
        self._parent = ""
        self._run: dict[str, str] = {}
        self._last_end = 0j

    def text_read(self) -> str:
        return "\n".join(filter(None, (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))))

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name in ("Canvas", "Glyphs"):
            stated = attributes.get("RenderTransform", "")
            named = self._named.get(stated.strip("{} ").rpartition(" ")[2], _Transform())
            self._transforms.append(_Transform.parse(stated) if "," in stated else named)
            self._run = attributes
        elif name == "MatrixTransform" and "x:Key" in attributes:
            self._named[attributes["x:Key"]] = _Transform.parse(attributes["Matrix"])
        elif name == "MatrixTransform" and self._parent.startswith(("Canvas.", "Glyphs.")):
            self._transforms[-1] = _Transform.parse(attributes["Matrix"])
        self._parent = name

    def end(self, name: str) -> None:
        if name == "Glyphs" and self._run.get("UnicodeString"):
            self._add(self._run)
        if name in ("Canvas", "Glyphs"):
            self._transforms.pop()

    def text(self, text: str) -> None:
        """A page's text is all in attributes."""

    def _add(self, run: dict[str, str]) -> None:
        text, width = _spaced(run, self._widths_of(run.get("FontUri", "")))
        is_leftward = int(run.get("BidiLevel", "0")) % 2
        origin = complex(float(run.get("OriginX", "0")), float(run.get("OriginY", "0")))
        size = float(run.get("FontRenderingEmSize", "1"))
        start = self._on_page(origin)
        em = self._on_page(origin + (-size if is_leftward else size)) - start
        gap = (start - self._last_end) / (em or 1)
        if abs(gap.imag) > 0.6:
            self._pieces.append("\n")
        # Kerning may overlap two runs a little. A raised run is the number of a note.
        elif not -0.5 < gap.real < _NARROWEST_SPACE or abs(gap.imag) > 0.2:
            self._pieces.append(" ")
        self._pieces.append(text)
        self._last_end = start + em * width

    def _on_page(self, point: complex) -> complex:
        for transform in reversed(self._transforms):
            point = transform.apply(point)
        return point


def _spaced(run: dict[str, str], widths: FontWidths) -> tuple[str, float]:
    """A run's text, with a space wherever a glyph is followed by a gap, and its width."""
    text, glyphs = run["UnicodeString"].removeprefix("{}"), run.get("Indices", "").split(";")
    clusters, gaps, width, position, pending = [], [], 0.0, 0, 0
    for entry in glyphs + [""] * len(text):
        if position >= len(text) and not pending:
            break
        fields = _GLYPH.match(entry)
        assert fields, "the pattern matches the empty string"
        character_count, glyph_count, glyph, advance = fields.groups("")
        length = 0 if pending else int(character_count or 1)
        pending = (pending or int(glyph_count or 1) or 1) - 1
        clusters.append(text[position : position + length])
        position += length
        natural = widths.of(glyph, clusters[-1])
        stated = float(advance) / 100 if advance else natural
        gaps.append(stated - natural)
        width += stated
    tracking = max(0, statistics.median_low(gaps))  # A heading may be spaced out throughout.
    spaced = (
        each + " " * (gap - tracking > _NARROWEST_SPACE) for each, gap in zip(clusters, gaps, strict=True)
    )
    return "".join(spaced), width + tracking * (gaps[-1] == 0)
