"""vCard and iCalendar: folded words made whole, values decoded, and photos and attachments left out."""

import binascii
import re
from itertools import accumulate, pairwise

from desktop_search.readers.decoding import codec_for_charset, decode, signed_codec
from desktop_search.readers.syntaxes.lines import emptied, with_line_feeds, within_line

# Some programs count bytes, and fold in the middle of a character.
_SPLIT_CHARACTER = re.compile(rb"(\r?\n[ \t])([\x80-\xbf]{1,3})")
_PROPERTY = re.compile(
    r"""^(?:(?P<quoted_name>(?=[^:\n]*QUOTED-PRINTABLE)[^:\n]*+:)
        (?P<quoted>(?:.*=[ \t]*+\n(?!END:)|.*+\n(?=[ \t]))*+.*+)
    |(?P<binary_name>(?=[^:\n]*;(?:ENCODING=B|(?:ENCODING=)?BASE64)\b)[^:\n]*+:|[^:\n]*+:data:[^,\n]*;base64,)
        .*+(?:\n[ \t].*+|\n[a-z0-9+/=]++$)*+
    |.*+(?:\n[ \t].*+)++
    |[^\\\n]*+\\.*+)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_REST_OF_BINARY = re.compile(r"(?:[ \t]*+[A-Za-z0-9+/=]{60,}+\n)++(?:[ \t]++[A-Za-z0-9+/=]++\n)?")
_CHARSET = re.compile(r'CHARSET="?([\w-]+)', re.IGNORECASE)
_FOLD = re.compile(r"\n[ \t]")
_QUOTED_FOLD = re.compile(r"=[ \t]*+\n|\n(?=[ \t])")
_ESCAPE = re.compile(r"\\(\n*+)(?:[nN]|([,;:\\]))")
_REST_OF_WORD = re.compile(r"\n(?<=[^ ;:\n]\n)[^ ;]*+")


def shown(block: bytes, codec: str | None) -> str:
    if not (codec or signed_codec(block[:64]) or "").startswith(("utf-16", "utf-32")):
        block = _SPLIT_CHARACTER.sub(rb"\2\1", block)
    text = with_line_feeds(decode(block, codec))
    if rest := _REST_OF_BINARY.match(text):
        text = emptied(rest[0]) + text[rest.end() :]
    return _PROPERTY.sub(_shown_property, text)


def _shown_property(found: re.Match[str]) -> str:
    if found["binary_name"]:
        return found["binary_name"] + emptied(found[0])
    if name := found["quoted_name"]:
        text = name + _unquoted(found["quoted"], name)
    else:
        text = _FOLD.sub("\n", found[0])
    text = _ESCAPE.sub(lambda escape: (escape[2] or " ") + escape[1], text)
    # A word belongs to the line on which it starts.
    return _REST_OF_WORD.sub(lambda rest: rest[0].replace("\n", "") + emptied(rest[0]), text)


def _unquoted(value: str, name: str) -> str:
    lines = [binascii.a2b_qp(line.encode()) for line in _QUOTED_FOLD.split(value)]
    charset, whole = _CHARSET.search(name), b"".join(lines)
    text = within_line(decode(whole, codec_for_charset(charset[1]) if charset else None))
    # A character's bytes may lie on two lines, so it is decoded whole and then cut in the same proportions.
    ends = [len(text) * size // max(1, len(whole)) for size in accumulate(map(len, lines), initial=0)]
    return "\n".join(text[start:end] for start, end in pairwise(ends))
