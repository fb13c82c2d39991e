"""The process behind `Pictures`. It answers each request with a picture, or with a sentence on why not."""

import io
import os
import stat
import unicodedata
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache
from typing import BinaryIO

import pypdfium2
from PIL import Image, ImageOps
from pypdfium2 import raw

from desktop_search.engine.pictures import Box, PageText, Picture, PictureError, PictureRequest
from desktop_search.errors import DesktopSearchError
from desktop_search.folders.fingerprint import is_placeholder

# Not every format that Pillow knows: it draws EPS by running Ghostscript.
_FORMATS = ("AVIF", "BMP", "GIF", "ICO", "JPEG", "JPEG2000", "PNG", "PSD", "TIFF", "WEBP")
_TALLEST = 3
"""Times the width. It bounds the memory for a picture of any shape."""
_GRID = 100_000
"""PDFium maps a page to whole pixels, so boxes are measured on a fine grid."""


def handle(request: PictureRequest, send: Callable[[object], None]) -> None:
    try:
        with _open(request.path, request.member) as file:
            send(_page(file, request.page, request) if request.page else _picture(file, request))
    except DesktopSearchError as error:
        send(str(error))
    except Exception as error:  # each decoder fails in its own way
        cause = getattr(error, "strerror", None)
        send(f"It cannot be read: {cause}." if cause else "It is damaged, locked or in an unknown format.")


def _open(path: str, member: str | None) -> BinaryIO:
    status = os.stat(path)
    if is_placeholder(status):
        raise PictureError("It is stored only in the cloud. Opening it downloads it.")
    if not stat.S_ISREG(status.st_mode):
        raise PictureError("It is no longer an ordinary file.")
    return open(path, "rb") if member is None else io.BytesIO(_member(path, member, status.st_mtime_ns))


@lru_cache(maxsize=1)
def _member(path: str, member: str, version: int) -> bytes:
    """Kept, so that turning a page does not unpack the archive again."""
    from desktop_search.readers import extract_member

    with open(path, "rb") as container, io.BytesIO() as content:
        extract_member(os.path.basename(path), container, member, content)
        return content.getvalue()


def _picture(file: BinaryIO, request: PictureRequest) -> Picture:
    width = request.width
    with Image.open(file, formats=_FORMATS) as image:
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1  # the others' are animation
        if count > 1:
            image.seek(min(request.frame, count) - 1)
        image.draft(None, (width, width))  # JPEG can skip the detail while it decodes
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    upright.thumbnail((width, width * _TALLEST))
    return Picture(upright.width, upright.height, upright.tobytes(), count)


def _page(file: BinaryIO, number: int, request: PictureRequest) -> Picture:
    with closing(pypdfium2.PdfDocument(file)) as pdf:
        pdf.init_forms()
        page = pdf[min(number, len(pdf)) - 1]
        width, height = page.get_size()
        image = page.render(request.width / max(width, height / _TALLEST)).to_pil().convert("RGBA")
        marks = _marks(page, request.text) if request.text and request.text.highlights else []
        return Picture(image.width, image.height, image.tobytes(), len(pdf), marks)


def _marks(page: pypdfium2.PdfPage, stored: PageText) -> list[list[Box]]:
    """The stored text was mended, so offsets differ. The nth occurrence of some letters is still the nth."""
    layer = page.get_textpage()
    drawn, glyphs = "", []
    for glyph in range(layer.count_chars()):
        letters = _letters(chr(raw.FPDFText_GetUnicode(layer, glyph)))
        drawn += letters
        glyphs += [glyph] * len(letters)

    marks: list[list[Box]] = []
    before, read_to = "", 0
    for start, end in stored.highlights:
        before += _letters(stored.text[read_to:start])
        read_to, wanted = start, _letters(stored.text[start:end])
        earlier = before.count(wanted)
        if not wanted or len(pieces := drawn.split(wanted, earlier + 1)) <= earlier + 1:
            marks.append([])  # it lies in a comment or a form field
            continue
        stop = len(drawn) - len(pieces[-1])
        first, last = glyphs[stop - len(wanted)], glyphs[stop - 1]
        lines = range(layer.count_rects(first, last - first + 1))
        marks.append([_box(page, *layer.get_rect(line)) for line in lines])
    return marks


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _box(page: pypdfium2.PdfPage, left: float, bottom: float, right: float, top: float) -> Box:
    """Allows for the page's rotation and crop."""
    converter = pypdfium2.PdfPosConv(page, (0, 0, _GRID, _GRID, 0))
    (x1, y1), (x2, y2) = converter.to_bitmap(left, top), converter.to_bitmap(right, bottom)
    return min(x1, x2) / _GRID, min(y1, y2) / _GRID, abs(x2 - x1) / _GRID, abs(y2 - y1) / _GRID
