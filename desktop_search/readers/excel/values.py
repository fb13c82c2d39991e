"""Encodings that several of Excel's file formats share."""

import re
import struct
from types import MappingProxyType

_ERRORS = MappingProxyType(
    {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}
)
_PRINT_CODE = re.compile(r'&(?:(&)|("[^"]*"|\d+|K[\w+-]{6}|[BEHIOSUXY])|[A-Za-z])')


def packed_number(packed: int) -> float:
    """An "RK" number, given as a signed integer: 30 bits of an integer or a double, perhaps of hundredths."""
    value: float = packed >> 2 if packed & 2 else struct.unpack("<d", struct.pack("<4xi", packed & ~3))[0]
    return value / 100 if packed & 1 else value


def truth_text(value: int) -> str:
    return "TRUE" if value else "FALSE"


def error_text(code: int) -> str:
    return _ERRORS.get(code, "")


def print_header_text(header: str) -> str:
    """Codes for fonts and colours vanish. Sections, and fields such as the page number, part words."""
    return _PRINT_CODE.sub(lambda code: code[1] or ("" if code[2] else " "), header)
