"""Finds armoured private keys, however they are indented, quoted or escaped."""

import re

MARKER = "PRIVATE KEY"
LONGEST_KEY = 32 * 1024
"""In characters. An OpenPGP key with several subkeys takes about a third of this."""

_ARMOUR = r"-{{4,5}} ?{} [A-Z0-9 ]{{0,40}}PRIVATE KEY(?: BLOCK)? ?-{{4,5}}"
_BEGIN, _END = _ARMOUR.format("BEGIN"), _ARMOUR.format("END")
_GAP = rf"(?:(?!{_BEGIN}|{_END}).)"
_BASE64 = "[A-Za-z0-9+/=]"
_RANDOM = rf"(?<!{_BASE64})(?=[A-Za-z+/]*+\d)(?=[a-z\d+/]*+[A-Z])"
_FULL_LINE = rf"{_RANDOM}{_BASE64}{{60,}}+"
_LONGEST_PREFIX = 2000
"""Of what a log puts before each line."""
# Armour alone proves nothing: manuals and parsers mention it. It must be followed by the key's base64.
_KEY = re.compile(
    rf"{_BEGIN}"
    rf"(?:(?:[ \t]*+[\r\n]\s*+{_BASE64}++)++\s*+{_END}"
    rf"|(?>{_GAP}{{0,400}}?{_RANDOM}{_BASE64}{{32,}}+|{_GAP}{{0,{_LONGEST_PREFIX}}}?{_FULL_LINE})"
    rf"(?:{_GAP}{{0,{LONGEST_KEY}}}+{_END}"
    # A key that is cut short ends where its lines stop.
    rf"|(?:{_GAP}{{1,80}}?{_BASE64}{{24,}}+"
    rf"|[^\n]{{0,80}}+\n(?:(?!\n){_GAP}){{0,{_LONGEST_PREFIX}}}?{_FULL_LINE})*+"
    rf"(?:{_GAP}{{0,200}}?{_END}|\r?\n{_BASE64}++(?=[\r\n]|\Z))?))",
    re.DOTALL,
)
_ALL_BUT_BREAKS = re.compile(r"[^\r\n\f]+")


def without_private_keys(text: str) -> str:
    """The text with each key's lines left empty, so that the others keep their numbers."""
    if MARKER not in text:
        return text
    return _KEY.sub(lambda key: _ALL_BUT_BREAKS.sub("", key[0]) or " ", text)
