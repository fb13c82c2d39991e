"""The process behind `Pictures`. It answers each request with a picture, or with a sentence on why not."""

import io
import os
import stat
import unicodedata
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from typing import BinaryIO

import pypdfium2
from PIL import ImageOps

from desktop_search.drawing.pictures import Box, PageText, Picture, PictureError, PictureRequest
from desktop_search.errors import DesktopSearchError
from desktop_search.folders.fingerprint import is_placeholder
from desktop_search.readers.formats.pdf import annotations
from desktop_search.readers.kinds import member_with_content
from desktop_search.readers.picture import open_picture
from desktop_search.readers.text_layer import mended_glyphs
from desktop_search.readers.typesetting.glyphs import Glyphs
from desktop_search.systems import file_system

_TALLEST = 3
"""Times the width. It bounds the memory for a picture of any shape."""
_GRID = 100_000
"""PDFium maps a page to whole pixels, so boxes are measured on a fine grid."""
_Placer = Callable[[float, float, float, float], Box]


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
    member, status = member_with_content(path, member), os.stat(file_system.reachable(path))
    if is_placeholder(status):
        raise PictureError("It is stored only in the cloud. Opening it downloads it.")
    if not stat.S_ISREG(status.st_mode):
        raise PictureError("It is no longer an ordinary file.")
    return file_system.open(path) if member is None else io.BytesIO(_member(path, member, status.st_mtime_ns))


@lru_cache(maxsize=1)
def _member(path: str, member: str, version: int) -> bytes:
    """Kept, so that turning a page does not unpack the archive again."""
    from desktop_search.readers import extract_member

    with file_system.open(path) as container, io.BytesIO() as content:
        extract_member(os.path.basename(path), container, member, content)
        return content.getvalue()


def _picture(file: BinaryIO, request: PictureRequest) -> Picture:
    width = request.width
    with open_picture(file) as image:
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
        picture = Picture(image.width, image.height, image.tobytes(), len(pdf))
        if request.text is None:
            return picture
        glyphs, to_box = mended_glyphs(page.get_textpage()), _placer(page)
        places = range(len(glyphs.text))
        boxes = [box for place in places for box in [to_box(*glyphs.box(place))] * len(glyphs[place])]
        marks = (
            _marks(glyphs, to_box, request.text, _notes(page, pdf, to_box)) if request.text.highlights else []
        )
        return replace(picture, marks=marks, letters=str(glyphs), letter_boxes=boxes)


def _marks(
    glyphs: Glyphs, to_box: _Placer, stored: PageText, notes: list[tuple[str, Box]]
) -> list[list[Box]]:
    """Offsets in the stored text differ, but the nth occurrence of some letters is still the nth."""
    drawn, places = "", []
    for place in range(len(glyphs.text)):
        letters = _letters(glyphs[place])
        drawn += letters
        places += [place] * len(letters)

    marks: list[list[Box]] = []
    before, read_to = "", 0
    for start, end in stored.highlights:
        before += _letters(stored.text[read_to:start])
        read_to, wanted = start, _letters(stored.text[start:end])
        earlier = before.count(wanted)
        if not wanted:
            marks.append([])
            continue
        if len(pieces := drawn.split(wanted, earlier + 1)) <= earlier + 1:
            # It lies in a comment or a form field, whose letters have no places of their own.
            holders = [box for letters, box in notes for _ in range(letters.count(wanted))]
            marks.append(holders[earlier + 1 - len(pieces) :][:1])
            continue
        stop = len(drawn) - len(pieces[-1])
        first, last = glyphs.index(places[stop - len(wanted)]), glyphs.index(places[stop - 1])
        lines = range(glyphs.layer.count_rects(first, last - first + 1))
        marks.append([to_box(*glyphs.layer.get_rect(line)) for line in lines])
    return marks


def _notes(page: pypdfium2.PdfPage, pdf: pypdfium2.PdfDocument, to_box: _Placer) -> list[tuple[str, Box]]:
    return [(_letters(text), to_box(*sides)) for text, sides in annotations(page, pdf)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _placer(page: pypdfium2.PdfPage) -> _Placer:
    """Turns PDF coordinates into a box, allowing for the page's rotation and crop."""
    converter, span = pypdfium2.PdfPosConv(page, (0, 0, _GRID, _GRID, 0)), max(page.get_size())
    # The mapping is linear, so three points spare two calls into PDFium for every letter.
    origin, across, up = (
        complex(*converter.to_bitmap(x, y)) / _GRID for x, y in ((0, 0), (span, 0), (0, span))
    )
    across, up = (across - origin) / span, (up - origin) / span

    def to_box(left: float, bottom: float, right: float, top: float) -> Box:
        one, other = origin + left * across + top * up, origin + right * across + bottom * up
        size = other - one
        return min(one.real, other.real), min(one.imag, other.imag), abs(size.real), abs(size.imag)

    return to_box
