"""Finds the EXIF and XMP of a HEIC or AVIF photo.

The decoder would read all of each photo for them, and it crashes on some damaged ones.
"""

import io
from collections.abc import Iterator
from typing import IO

_EXIF, _XMP = b"Exif", b"mime"
_IN_THE_HEADER = 1


def heif_tags(stream: IO[bytes]) -> dict[str, bytes]:
    """Under the names that Pillow gives them in a picture's `info`."""
    # The boxes in this one follow its version and flags.
    header = next(io.BytesIO(content[4:]) for name, content in _boxes(stream) if name == b"meta")
    boxes = dict(_boxes(header))
    types, found = dict(_item_types(boxes[b"iinf"])), {_EXIF: [b""], _XMP: [b""]}
    for item, method, extents in _item_places(io.BytesIO(boxes[b"iloc"])):
        if types.get(item) in found:
            holder = io.BytesIO(boxes[b"idat"]) if method == _IN_THE_HEADER else stream
            found[types[item]].append(b"".join(_read_at(holder, *extent) for extent in extents))
    exif = max(found[_EXIF], key=len)
    # A phone's depth and gain maps have XMP of their own, without captions.
    xmp = max(found[_XMP], key=lambda packet: (b"purl.org/dc/" in packet, b"/photoshop/" in packet))
    return {"exif": exif[4 + int.from_bytes(exif[:4]) :], "xmp": xmp}


def _boxes(stream: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Each box's name and content, but for the pixels."""
    while len(start := stream.read(8)) == 8:
        size, name = int.from_bytes(start[:4]), start[4:]
        size = _number(stream, 8) - 16 if size == 1 else size - 8
        if size < 0:
            return
        if name == b"mdat":
            stream.seek(size, io.SEEK_CUR)
        else:
            yield name, stream.read(size)


def _item_types(listing: bytes) -> Iterator[tuple[int, bytes]]:
    for _, entry in _boxes(io.BytesIO(listing[8 if listing[0] else 6 :])):
        end = 8 if entry[0] > 2 else 6
        yield int.from_bytes(entry[4:end]), entry[end + 2 : end + 6]


def _item_places(listing: IO[bytes]) -> Iterator[tuple[int, int, list[tuple[int, int]]]]:
    """Each item, what it is stored in, and the start and size of each of its pieces."""
    version = listing.read(4)[0]
    start_bytes, size_bytes = divmod(_number(listing, 1), 16)
    base_bytes, index_bytes = divmod(_number(listing, 1), 16)
    item_bytes = 4 if version > 1 else 2
    for _ in range(_number(listing, item_bytes)):
        item, method = _number(listing, item_bytes), _number(listing, 2 if version else 0) & 15
        listing.read(2)
        base, extents = _number(listing, base_bytes), []
        for _ in range(_number(listing, 2) if size_bytes else 0):
            listing.read(index_bytes if version else 0)
            extents.append((base + _number(listing, start_bytes), _number(listing, size_bytes)))
        yield item, method, extents


def _number(stream: IO[bytes], size: int) -> int:
    if len(digits := stream.read(size)) < size:
        raise EOFError
    return int.from_bytes(digits)


def _read_at(stream: IO[bytes], start: int, size: int) -> bytes:
    stream.seek(start)
    return stream.read(size)
