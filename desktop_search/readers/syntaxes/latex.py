"""LaTeX and BibTeX with their escaped characters decoded. Commands, keys and comments stay."""

import re
import unicodedata
from types import MappingProxyType

from desktop_search.readers.decoding import decode

_ACCENTS = MappingProxyType(
    dict(
        zip(
            "`'^~=u.\"hrHvdckb",
            "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u0309\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
            strict=True,
        )
    )
)
_LOWER_CASE = {
    "aa": "å",
    "ae": "æ",
    "dh": "ð",
    "dj": "đ",
    "l": "ł",
    "ng": "ŋ",
    "o": "ø",
    "oe": "œ",
    "th": "þ",
}
_LETTERS = MappingProxyType(
    {"i": "ı", "ss": "ß"} | _LOWER_CASE | {name.upper(): each.upper() for name, each in _LOWER_CASE.items()}
)
# A command's name swallows the spaces after it.
_NAME_END = r"(?![A-Za-z@])(?:\{\}|[ \t]++(?=[A-Za-z}]))?"
_ACCENT = r"""(?:[`'^~=."]|[uhrHvdckb](?![A-Za-z]))"""
_ESCAPE = re.compile(
    rf"""\\\\|\\verb(?P<bar>[^\w\s]).{{0,200}}?(?P=bar)
    |\\begin\{{(?:[vV]erbatim|lstlisting|minted)(?s:.*?)(?:\\end\{{|\Z)
    |\\(?P<symbol>[&%$\#_])|\\(?P<hyphenation>-)
    |\{{(?<=[\s{{"-]\{{)(?P<capitals>[A-Z]++)\}}(?=[a-z])
    |(?P<group>\{{)?\\
        (?:(?P<accent>{_ACCENT})[ \t]*+(?P<argument>\{{)?
            (?:(?P<base>[^\W\d_])|\\(?P<dotless>[ij]){_NAME_END})(?(argument)\}})
        |(?P<letter>{"|".join(_LETTERS)}){_NAME_END})
    (?(group)\}})""",
    re.VERBOSE,
)
_COMMAND_END = re.compile(r"\\[A-Za-z]+\Z")
_LONGEST_COMMAND = 40


def shown(block: bytes, codec: str | None) -> str:
    return _ESCAPE.sub(_unescaped, decode(block, codec))


def _unescaped(escape: re.Match[str]) -> str:
    if escape["hyphenation"]:
        return ""
    if plain := escape["symbol"] or escape["capitals"]:
        return plain
    if escape["accent"]:
        letter = unicodedata.normalize(
            "NFC", (escape["base"] or escape["dotless"]) + _ACCENTS[escape["accent"]]
        )
    else:
        letter = _LETTERS.get(escape["letter"], "")
    if len(letter) != 1:
        return escape[0]
    command = _COMMAND_END.search(escape.string, max(0, escape.start() - _LONGEST_COMMAND), escape.start())
    if command and command[0][1:] not in _LETTERS and command[0][1:] not in _ACCENTS:
        return f"{{{letter}}}" if escape["group"] else f" {letter}"  # or it would lengthen the command's name
    return letter
