"""A word's two spellings: as written (case and width folded), and plain (without accents or leading zeros).

The dictionary is sorted by the plain one, so all the spellings of a word lie side by side.
"""

import unicodedata
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

from desktop_search.analysis.characters import EMOJI, EMOJI_MODIFIERS, classify, classify_basic
from desktop_search.loops.layout import MAX_TERM_BYTES, Character

# Letters that people type for one another, and that Unicode does not decompose.
_STAND_INS = dict(zip("łøđðħıŧёѐѝأإآٱىیکة", "loddhitееиااااييكه", strict=True), æ="ae", œ="oe", þ="th")


def written(token: bytes) -> str:
    """The spelling as written of a token's bytes, without whatever links its parts."""
    text = token[:MAX_TERM_BYTES].decode(errors="ignore")
    if text.isascii() and text.isalnum():
        return text.lower()
    if "%" in text:
        text = unquote_to_bytes(text).decode(errors="ignore")
    text = text.translate(_INSIDE_WORD)
    return text if EMOJI.fullmatch(text) else _folded(text, _INSIDE_WORD)  # Ⓜ would fold to a letter


def written_basic(token: bytes) -> str:
    """What `written` gives, for a token that was cut by `classify_basic`."""
    text = token[:MAX_TERM_BYTES].decode(errors="ignore")
    if text.isascii() and text.isalnum():
        return text.lower()
    return _folded(text.translate(_INSIDE_BASIC_WORD), _INSIDE_BASIC_WORD)


def plain(spelling: str) -> str:
    if not spelling.isascii():
        spelling = spelling.translate(_PLAIN)
    return (spelling.lstrip("0") or "0") if spelling.isdigit() else spelling


def key_prefix(spelling: str) -> bytes:
    """What the keys of exactly this spelling start with, in every field and width."""
    bare = plain(spelling)
    return f"{bare}\0{spelling if spelling != bare else ''}\0".encode()


def spelling_of(key: bytes) -> str:
    bare, spelling, _ = key.split(b"\0")
    return (spelling or bare).decode()


def _folded(text: str, inside_word: dict[int, str]) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    # NFKC can bring in spaces, and İ folds to an i that has a second dot.
    return unicodedata.normalize("NFC", folded.translate(inside_word).replace("i\u0307", "i"))


def _inside_word(character: str, class_of: Callable[[str], Character]) -> str:
    is_invisible = unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
    if is_invisible or character == "\u0640":  # the Arabic tatweel only stretches a word
        return ""
    is_part = Character.SINGLE <= class_of(character) <= Character.UPPER
    return character if is_part or character in "+#" else ""


def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if _is_accent(character):
        return ""
    # Only in Latin and Greek is a marked letter the same letter: й is not и, and ガ is not カ.
    base = unicodedata.normalize("NFD", character)[0]
    letter = base if base < "\u0400" else character
    return _STAND_INS.get(letter, letter)


def _is_accent(character: str) -> bool:
    """Stress marks, and the optional vowels of Hebrew and Arabic. Indic signs are letters' own."""
    return character < "\u0700" and unicodedata.category(character) == "Mn"


class _Translation(dict[int, str]):
    """A table for `str.translate` that is filled in as characters are met."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, point: int) -> str:
        return self.setdefault(point, self._translate(chr(point)))


_INSIDE_WORD = _Translation(lambda character: _inside_word(character, classify).strip(EMOJI_MODIFIERS))
_INSIDE_BASIC_WORD = _Translation(lambda character: _inside_word(character, classify_basic))
_PLAIN = _Translation(_plain_character)
