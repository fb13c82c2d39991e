"""What each character is to the scanner."""

import re
import unicodedata

from desktop_search.loops.layout import Character

# Scripts written without spaces, and Korean, whose particles cling to the word. Each character takes
# a position of its own, and a query finds a run of them as a phrase.
_UNSPACED = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1100, 0x115F),  # leading Hangul jamo
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x9FFF),  # kana, Han
    (0xAC00, 0xD7AF),  # Hangul
    (0xF900, 0xFAFF),
    (0x20000, 0x3FFFF),
)

EMOJI = re.compile(
    "[\u2139\u231a\u231b\u23e9-\u23fa\u24c2\u2600-\u2767\u2795-\u2797\u27a1\u27b0\u27bf\u2b05-\u2b07"
    "\u2b1b\u2b1c\u2b50\u2b55\U0001f000-\U0001f0ff\U0001f170-\U0001f1ff\U0001f300-\U0001f3fa"
    "\U0001f400-\U0001faff]"
)
EMOJI_MODIFIERS = "\u20e3\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
"""The keycap and the skin tones."""


def classify(character: str) -> Character:
    if character in "_\u200c":  # the Persian half space is also typed as a space, or left out
        return Character.CONNECTOR
    if character in "ʻʽʾʿʹ":  # the okina, and the hamza and ayn of transliterations
        return Character.APOSTROPHE
    if character == "/":
        return Character.SLASH
    if character in EMOJI_MODIFIERS:
        return Character.MARK
    return Character.SINGLE if EMOJI.match(character) else classify_basic(character)


def classify_basic(character: str) -> Character:
    """The library's saved indexes have no files to read again, so this must never change."""
    if character in "'’‘ʼ´′＇&":
        return Character.APOSTROPHE
    if character in "\u00ad\u200c\u200d\u2060\ufeff" or "\u1160" <= character <= "\u11ff":
        return Character.MARK  # invisible joiners, and the vowels and finals of decomposed Hangul
    if character in ",\u00a0\u2009\u202f":
        return Character.THOUSANDS
    normal = unicodedata.normalize("NFKC", character)
    category = unicodedata.category(character)
    if len(normal) == 1:
        character, category = normal, unicodedata.category(normal)
    if category[0] == "M":
        return Character.MARK
    if category == "Nd":
        return Character.DIGIT
    if category[0] == "L" or category in ("Nl", "Cn"):
        if is_unspaced(character):
            return Character.SINGLE
        return Character.UPPER if category in ("Lu", "Lt") else Character.LOWER
    if character in "-‐":
        return Character.HYPHEN
    if character == ".":
        return Character.DOT
    return Character.STOP if character in "!?。।؟" else Character.GAP


def is_unspaced(character: str) -> bool:
    point = ord(character)
    return point >= 0x0E00 and any(low <= point <= high for low, high in _UNSPACED)
