"""The numbered properties of an Outlook item, recipient or attachment. See [MS-OXPROPS]."""

import struct
from collections.abc import Callable

from desktop_search.readers.decoding import decode

INTEGER, OBJECT, NARROW_STRING, WIDE_STRING, TIME, BLOB = 0x03, 0x0D, 0x1E, 0x1F, 0x40, 0x102
FIRST_NAMED_KEY = 0x8000
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600

Fetch = Callable[[int], bytes]
"""Gives the value that has a tag, or no bytes if there is none."""


def tag_of(key: int, value_type: int) -> int:
    return key << 16 | value_type


def keys_by_name(entries: bytes) -> dict[int, int]:
    """Each file lists the keys that it gives to named properties. These are the ones named by a number."""
    listed = struct.iter_unpack("<IHH", entries[: len(entries) // 8 * 8])
    return {name: FIRST_NAMED_KEY + index for name, flags, index in listed if not flags & 1}


class Properties:
    """A set of properties, whichever format stores it. A missing one is empty or zero."""

    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch

    def blob(self, key: int, value_type: int = BLOB) -> bytes:
        return self._fetch(tag_of(key, value_type))

    def number(self, key: int) -> int:
        return int.from_bytes(self.blob(key, INTEGER)[:4], "little")

    def time(self, key: int) -> float | None:
        ticks = int.from_bytes(self.blob(key, TIME)[:8], "little")
        return ticks / 10_000_000 - _SECONDS_FROM_1601_TO_1970 if ticks else None

    def string(self, key: int, codec: str | None = None) -> str:
        if wide := self.blob(key, WIDE_STRING):
            return decode(wide, "utf-16-le").rstrip("\0")
        narrow = self.blob(key, NARROW_STRING).rstrip(b"\0")
        return decode(narrow, codec) if narrow else ""
