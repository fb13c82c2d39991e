"""Spells out the characters of a name or a text that could act as control codes."""

import re

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control characters, and the bytes of a name that are not UTF-8, are spelt out."""
    return UNPRINTABLE.sub(lambda match: _escape(ord(match[0])), text)


def _escape(point: int) -> str:
    return f"\\x{point & 0xFF:02x}" if point < 0x100 or 0xDC80 <= point <= 0xDCFF else f"\\u{point:04x}"
