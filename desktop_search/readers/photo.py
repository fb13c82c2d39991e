"""What a picture says about itself in EXIF, XMP and IPTC. No pixel is decoded."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, cast

from PIL import ExifTags, Image
from PIL.ImageFile import ImageFile
from PIL.IptcImagePlugin import getiptcinfo

from desktop_search.readers.decoding import decode
from desktop_search.readers.glimpse import glimpse_of
from desktop_search.readers.heif_tags import heif_tags
from desktop_search.readers.limits import MAX_CAPTION_LENGTH
from desktop_search.readers.parts import one_line
from desktop_search.readers.properties import parse_local_date, real_title, split_keywords
from desktop_search.readers.xmp import xmp_properties
from desktop_search.records.document import Document, Kind

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP")
_Tag = ExifTags.Base
_WINDOWS_TEXTS = (_Tag.XPTitle, _Tag.XPSubject, _Tag.XPComment, _Tag.XPAuthor, _Tag.XPKeywords)
_DEVICE_TEXTS = (_Tag.Make, _Tag.Model, _Tag.Software)
_TEXTS = (*_WINDOWS_TEXTS, *_DEVICE_TEXTS, _Tag.ImageDescription, _Tag.Artist)
_IPTC_TITLE, _IPTC_KEYWORDS, _IPTC_AUTHOR, _IPTC_HEADLINE, _IPTC_CAPTION = 5, 25, 80, 105, 120
_IPTC_TEXTS = (_IPTC_TITLE, _IPTC_KEYWORDS, _IPTC_AUTHOR, _IPTC_HEADLINE, _IPTC_CAPTION)
_MOST_CAPTIONS = 100

_WORD = re.compile(r"[^\W\d_]+")
_CAMERA_WORDS = frozenset(
    {"camera", "csc", "default", "digital", "dsc", "dscf", "dscn", "exif", "image", "img", "jpeg", "picture"}
)
# A place on the memory card, a program's settings, or the name of a camera whose make was stripped since.
_CAMERA_CAPTION = re.compile(r"DCIM[\\/].*|\w+=.*|[A-Z ]+ DIGITAL CAMERA")


def described_picture(stream: IO[bytes]) -> Document:
    """A document with the picture's caption, author, keywords and date taken, as far as they can be read."""
    # Pillow warns of damaged tags, which a user can do nothing about.
    with warnings.catch_warnings(action="ignore"):
        try:
            return _describe(_open(stream))
        except Exception:
            return Document(kind=Kind.IMAGE)


def _open(stream: IO[bytes]) -> Image.Image:
    stream.seek(0)
    head = stream.read(8)
    if head.endswith(b"ftyp"):
        bearer = Image.Image()
        bearer.info.update(heif_tags(glimpse_of(stream)).items())
        return bearer
    pixel_limit = Image.MAX_IMAGE_PIXELS
    # Phones take photos past Pillow's limit. Opening a JPEG, unlike a WebP, sets no memory aside for pixels.
    if head.startswith(b"\xff\xd8"):
        Image.MAX_IMAGE_PIXELS = None
    try:
        return Image.open(glimpse_of(stream), formats=_FORMATS)
    finally:
        Image.MAX_IMAGE_PIXELS = pixel_limit


def _describe(image: Image.Image) -> Document:
    packet = image.info.get("xmp")
    exif, iptc, xmp = _exif(image), _iptc(image), xmp_properties(packet if isinstance(packet, bytes) else b"")
    captions = [
        *xmp["dc:title"],
        exif.get(_Tag.XPTitle, ""),
        *iptc.get(_IPTC_TITLE, ()),
        *iptc.get(_IPTC_HEADLINE, ()),
        *xmp["dc:description"],
        *iptc.get(_IPTC_CAPTION, ()),
        *(exif.get(tag, "") for tag in (_Tag.ImageDescription, _Tag.XPSubject, _Tag.XPComment)),
    ]
    authors = (
        xmp["dc:creator"] or iptc.get(_IPTC_AUTHOR) or [exif.get(_Tag.XPAuthor) or exif.get(_Tag.Artist, "")]
    )
    device = " ".join(exif.get(tag, "") for tag in _DEVICE_TEXTS)
    dates = [_date_taken(exif), *xmp["exif:DateTimeOriginal"], *xmp["photoshop:DateCreated"]]
    return Document(
        kind=Kind.IMAGE,
        title=_joined(_written_by_people(captions, device), " – "),
        author=_joined(_written_by_people(authors, device), ", "),
        tags=[
            *xmp["dc:subject"],
            *iptc.get(_IPTC_KEYWORDS, ()),
            *split_keywords(exif.get(_Tag.XPKeywords, "")),
        ],
        date=next(filter(None, map(parse_local_date, dates)), None),
    )


def _exif(image: Image.Image) -> dict[int, str]:
    texts: dict[int, str] = {}
    with suppress(Exception):
        exif = Image.Image.getexif(image)  # PNG's own method decodes the picture to look behind it.
        for tag in _TEXTS:
            texts[tag] = _exif_text(exif, tag)
        exposure = exif.get_ifd(ExifTags.IFD.Exif)
        for tag in (_Tag.DateTimeOriginal, _Tag.OffsetTimeOriginal):
            texts[tag] = _exif_text(exposure, tag)
    return texts


def _exif_text(directory: Mapping[int, object], tag: int) -> str:
    value = directory.get(tag)
    if isinstance(value, str):
        value = value.encode("latin-1", "replace")  # Pillow assumes Latin-1, but most programs write UTF-8.
    if not isinstance(value, bytes):
        return ""
    if tag in _WINDOWS_TEXTS:
        return value.decode("utf-16-le", "ignore").partition("\0")[0]
    return decode(value.partition(b"\0")[0]).strip()


def _iptc(image: Image.Image) -> dict[int, list[str]]:
    texts = {}
    with suppress(Exception):
        for (record, number), stated in (getiptcinfo(cast(ImageFile, image)) or {}).items():
            if record == 2 and number in _IPTC_TEXTS:
                values = stated if isinstance(stated, list) else [stated]
                # One keyword is too short to tell its encoding by.
                texts[number] = decode(b" // ".join(filter(None, values))).split(" // ")
    return texts


def _date_taken(exif: Mapping[int, str]) -> str:
    """In ISO form. A camera that does not know its zone leaves the offset out or fills it with blanks."""
    offset = re.fullmatch(r"[+-]\d\d:\d\d", exif.get(_Tag.OffsetTimeOriginal, ""))
    day, _, time = exif.get(_Tag.DateTimeOriginal, "").partition(" ")
    return f"{day.replace(':', '-')} {time}{offset[0] if offset else ''}"


def _written_by_people(texts: list[str], device: str) -> list[str]:
    """Leaves out what says no more than which camera took the picture, or what its file is called."""
    stock_words = _CAMERA_WORDS.union(_WORD.findall(device.lower()))

    def is_stock(text: str) -> bool:
        words = _WORD.findall(text.lower())
        if not words:
            return not text.strip("0 -_.:?")
        return stock_words.issuperset(words) or bool(_CAMERA_CAPTION.fullmatch(text))

    lines = (one_line(text[:MAX_CAPTION_LENGTH]) for text in texts)
    return [line for line in lines if real_title(line) and not is_stock(line)]


def _joined(texts: list[str], separator: str) -> str:
    """Programs write one caption in several places, of which some cut it short."""
    distinct = list(dict.fromkeys(texts))[:_MOST_CAPTIONS]
    whole = (
        text for text in distinct if not any(other != text and other.startswith(text) for other in distinct)
    )
    return separator.join(whole)[:MAX_CAPTION_LENGTH]
