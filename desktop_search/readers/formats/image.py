"""Pictures: found by name, caption and keywords, and with OCR on, by the words in them."""

from collections.abc import Iterator

from desktop_search.readers.kinds import ICON_EXTENSIONS
from desktop_search.readers.parts import join_pages
from desktop_search.readers.photo import described_picture
from desktop_search.readers.picture import open_picture
from desktop_search.readers.problems import ReadError, reason_for
from desktop_search.readers.recognition import LONGEST_SIDE, Lines, Recognize, placed
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Unit
from desktop_search.records.extensions import extension_of
from desktop_search.records.reasons import Code

_SMALLEST_BYTES = 300
_LARGEST_ICON = 256
_LOWEST_LINE = 16


def read(source: Source) -> Iterator[Document]:
    may_hold_text = source.size >= _SMALLEST_BYTES and extension_of(source.name) not in ICON_EXTENSIONS
    document = described_picture(source.stream)
    if source.recognize and may_hold_text:
        try:
            texts, document.boxes = placed([("", lines) for lines in _pages(source, source.recognize)])
            document.text, document.unit = join_pages(texts), Unit.PAGE
        except Exception as error:
            document.problem = reason_for(error)  # Raising it would lose the caption.
    else:
        document.has_scans = may_hold_text
    yield document


def _pages(source: Source, recognize: Recognize) -> Iterator[Lines]:
    from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

    try:
        with open_picture(source.stream) as image:
            longer, shorter = max(image.size), min(image.size)
            if shorter < _LOWEST_LINE or (longer <= _LARGEST_ICON and longer < 2 * shorter):
                return
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            # A TIFF's frames are pages. Those of other formats are an animation.
            for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
                source.on_progress()
                upright = ImageOps.exif_transpose(frame).convert("RGBA")
                yield recognize(
                    Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
                )
    except Image.DecompressionBombError as error:
        raise ReadError(Code.PIXEL_LIMIT) from error
    except UnidentifiedImageError:
        return  # a format that is only ever found by name
    except (OSError, SyntaxError) as error:
        raise ReadError(Code.MALFORMED) from error
