"""JSON with the escapes in its strings decoded."""

import re

from desktop_search.readers.decoding import decode
from desktop_search.readers.syntaxes.lines import within_line

_ESCAPE = re.compile(r"\\(?:(u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*+)|([\\/\"])|[bfnrt])")
_BEYOND_ASCII = re.compile(r"\\u(?!00[0-7])[0-9a-fA-F]{4}(?:\\u(?!00[0-7])[0-9a-fA-F]{4})*+")


def shown(block: bytes, codec: str | None) -> str:
    text = decode(block, codec)
    if "\\" not in text:
        return text
    escapes_bytes = _escapes_bytes(text)

    def unescaped(escape: re.Match[str]) -> str:
        if not escape[1]:
            return escape[2] or " "
        characters = _characters(escape[0])
        return within_line(decode(characters.encode("latin-1"), "utf-8") if escapes_bytes else characters)

    return _ESCAPE.sub(unescaped, text)


def _escapes_bytes(text: str) -> bool:
    """Facebook's and Instagram's exports escape each byte of UTF-8 as if it were a character."""
    try:
        for escapes in _BEYOND_ASCII.finditer(text):
            _characters(escapes[0]).encode("latin-1").decode()
    except UnicodeError:
        return False
    return True


def _characters(escapes: str) -> str:
    return escapes.encode().decode("unicode-escape")
