"""Opens a picture, in the same way for its tags, for OCR and for the preview."""

from typing import IO

from PIL import Image
from PIL.ImageFile import ImageFile

# Not every format that Pillow knows: it draws EPS by running Ghostscript.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP", "ICO", "JPEG2000", "PSD")


def open_picture(stream: IO[bytes], formats: tuple[str, ...] = _FORMATS) -> ImageFile:
    """A picture in one of `formats`, or in HEIC or AVIF. Its pixels are decoded when they are first used."""
    stream.seek(0)
    if stream.read(8).endswith(b"ftyp"):
        from pi_heif import register_heif_opener  # type: ignore[import-untyped]

        register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        formats = ("AVIF", "HEIF")
    return Image.open(stream, formats=formats)
