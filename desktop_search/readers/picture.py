"""Opens a picture, in the same way for OCR and for the preview."""

from typing import IO

from PIL import Image
from PIL.ImageFile import ImageFile

# Not every format that Pillow knows: it draws EPS by running Ghostscript.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP", "ICO", "JPEG2000", "PSD")


def open_picture(stream: IO[bytes]) -> ImageFile:
    """Its pixels are decoded when they are first used."""
    stream.seek(0)
    if not stream.read(8).endswith(b"ftyp"):
        return Image.open(stream, formats=_FORMATS)
    from pi_heif import register_heif_opener  # type: ignore[import-untyped]

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return Image.open(stream, formats=("AVIF", "HEIF"))
