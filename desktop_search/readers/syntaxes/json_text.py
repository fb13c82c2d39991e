"""JSON with the escapes in its strings decoded."""

import re

from desktop_search.readers.decoding import decode
from desktop_search.readers.syntaxes.lines import within_line

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|([\\/\"])|[bfnrt])")


def shown(block: bytes, codec: str | None) -> str:
    text = _ESCAPE.sub(_unescaped, decode(block, codec))
    try:
        # Facebook's and Instagram's exports escape each byte of UTF-8 as if it were a character.
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def _unescaped(escape: re.Match[str]) -> str:
    return within_line(chr(int(escape[1], 16))) if escape[1] else escape[2] or " "
