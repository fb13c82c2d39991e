"""Tells the pages of a PDF that are scans from those that have text, are blank, or hold a figure."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

if TYPE_CHECKING:
    from PIL.Image import Image

_MARGINAL_CHARACTERS = 40
_HEADER_CHARACTERS = 200
_MOST_OBJECTS = 200
"""A scan is among the first things drawn on its page, while a plot may have a million."""
_MOST_GLANCES = 8
"""Drawing a page takes as long as reading dozens."""
_GLANCE_SIDE = 800
"""In pixels, as are the sizes below. Small print still falls into lines at this size."""
_LINE_HEIGHTS = range(3, 64)
_STRIP_WIDTH = 100
_FEWEST_EDGES = 6
"""Of ink, in one row of a strip that crosses writing. The rules of a table or a chart make fewer."""
_INK_CONTRAST = 30


def may_be_scan(page: pypdfium2.PdfPage, text: str) -> bool:
    """No text but perhaps a page number or a stamp, and a picture that fills much of the page."""
    if len(text) > 2 * _HEADER_CHARACTERS:
        return False
    length = len("".join(text.split()))
    if not length:
        return bool(raw.FPDFPage_CountObjects(page))  # letters may also be drawn as outlines
    width, height = page.get_size()
    # Courts stamp a whole line on a scan. A slide has as few words on its background, but is wide.
    if length > (_HEADER_CHARACTERS if height > width else _MARGINAL_CHARACTERS):
        return False
    pictures = (picture.get_bounds() for picture in _pictures(page))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return bool(area > 0.5 * width * height)


def count_written(pdf: pypdfium2.PdfDocument, numbers: list[int], on_progress: Callable[[], None]) -> int:
    """How many of these pages are neither blank nor a figure. Of many, it is estimated from a few."""

    def holds(test: Callable[[pypdfium2.PdfPage], bool], number: int) -> bool:
        on_progress()
        with closing(pdf[number]) as page:
            return test(page)

    # Among pages of text, a drawing is a figure. Where most pages are drawn, so are their letters.
    if 2 * len(numbers) <= len(pdf):
        numbers = [number for number in numbers if holds(_has_pictures, number)]
    sample = numbers[:: (len(numbers) - 1) // _MOST_GLANCES + 1] if numbers else []
    return (
        len(numbers) * sum(holds(_shows_unread_writing, number) for number in sample) // max(1, len(sample))
    )


def picture_of(page: pypdfium2.PdfPage, longest_side: int) -> "Image":
    picture: Image = _rendered(page, longest_side).to_pil().convert("RGB")
    return picture


def _has_pictures(page: pypdfium2.PdfPage) -> bool:
    return bool(_pictures(page))


def _pictures(page: pypdfium2.PdfPage) -> list[pypdfium2.PdfObject]:
    return [each for each in islice(page.get_objects(), _MOST_OBJECTS) if each.type == raw.FPDF_PAGEOBJ_IMAGE]


def _shows_unread_writing(page: pypdfium2.PdfPage) -> bool:
    """Whether most of the ink that its text layer does not explain lies in lines, with paper between them."""
    ink = _unread_ink(page)
    return _lies_in_lines(ink) or _lies_in_lines(ink.T)  # It may have been scanned on its side.


def _lies_in_lines(ink: NDArray[np.bool_]) -> bool:
    edges = ink[:, 1:] != ink[:, :-1]
    line_edges = []
    # Within a narrow strip, the lines of a crooked scan do not run into each other.
    for start in range(0, edges.shape[1], _STRIP_WIDTH):
        counts = edges[:, start : start + _STRIP_WIDTH].sum(axis=1)
        bounds = np.flatnonzero(np.diff(counts >= _FEWEST_EDGES, prepend=False, append=False))
        for top, bottom in bounds.reshape(-1, 2):
            if (height := bottom - top) in _LINE_HEIGHTS:
                line = counts[top:bottom]
                margins = counts[max(0, top - height) : top], counts[bottom : bottom + height]
                if all(4 * margin.min(initial=line.max()) < line.mean() for margin in margins):
                    line_edges.append(line.sum())
    return bool(len(line_edges) > 1 and 2 * sum(line_edges) > edges.sum())


def _unread_ink(page: pypdfium2.PdfPage) -> NDArray[np.bool_]:
    from PIL import ImageFilter

    bitmap = _rendered(page, _GLANCE_SIDE)
    shades = bitmap.to_pil().convert("L")
    # Ink is darker than what is around it, however the paper is lit.
    surroundings = np.asarray(shades.filter(ImageFilter.BoxBlur(_LINE_HEIGHTS.stop // 4)), np.int16)
    ink: NDArray[np.bool_] = surroundings - np.asarray(shades) > _INK_CONTRAST
    converter = bitmap.get_posconv(page)
    with closing(page.get_textpage()) as layer:
        for left, bottom, right, top in map(layer.get_rect, range(layer.count_rects())):
            corners = np.array([converter.to_bitmap(left, top), converter.to_bitmap(right, bottom)])
            (x1, y1), (x2, y2) = (corners.min(axis=0) - 2).clip(0), (corners.max(axis=0) + 2).clip(0)
            ink[y1:y2, x1:x2] = False
    return ink


def _rendered(page: pypdfium2.PdfPage, longest_side: int) -> pypdfium2.PdfBitmap:
    return page.render(longest_side / max(*page.get_size(), 1))
