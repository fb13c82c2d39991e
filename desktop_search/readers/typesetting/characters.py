"""Mends hyphens, ligatures and accents."""

import re
import unicodedata
from itertools import groupby
from types import MappingProxyType

from pypdfium2 import raw

from desktop_search.readers.typesetting.glyphs import Glyphs
from desktop_search.readers.typesetting.spacing import NARROWEST_SPACE

_ACCENTS = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛"
_COMBINING = MappingProxyType(
    dict(
        zip(
            _ACCENTS,
            "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
            strict=True,
        )
    )
)
_ACCENTS_BELOW = "¸˛"
# Fonts with no Unicode table give their own codes: these are from TeX's two encodings, and from macOS.
_LIGATURES = MappingProxyType(
    dict(
        zip(
            "\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f↵",
            ("ff", "fi", "ffi", "ffl", "ff", "fi", "fl", "ffi", "ffl", "ff"),
            strict=True,
        )
    )
)
_HYPHEN_OR_UNKNOWN = "\ufffe"
_SUSPECT = re.compile(f"[{_ACCENTS}{''.join(_LIGATURES)}{_HYPHEN_OR_UNKNOWN}]")
# Mathematical fonts use the same codes for Greek letters, which stand beside one letter at most.
_IN_WORD = re.compile(r".(?:[a-z]{2}|(?<=[A-Za-z].)[a-z]|(?<=[A-Za-z][a-z].))")
_WIDEST_HOLE = 8
"""In characters: a few accents in a row, with their spaces."""
_ALEF_LAM = re.compile("[آأإا]ل")
_ARABIC_WORD = re.compile("[\u0620-\u06d3]{2,}")


def mend_characters(glyphs: Glyphs) -> None:
    attached = []
    for suspect in _SUSPECT.finditer(glyphs.text):
        place, character = suspect.start(), suspect[0]
        if character == _HYPHEN_OR_UNKNOWN:
            glyphs[place] = _hyphen_or_unknown(glyphs, place)
        elif character in _LIGATURES:
            glyphs[place] = _LIGATURES[character] if _IN_WORD.match(glyphs.text, place) else " "
        elif _attach_accent(glyphs, place):
            attached.append(place)
    for place in attached:
        _close_hole(glyphs, place)


def mend_right_to_left_ligatures(glyphs: Glyphs) -> None:
    """PDFium turns Arabic round letter by letter, and so reverses the letters that share a glyph.

    It spares the ligatures that a font names by a single code. No ligature starts with alef and goes on with
    lam, so that pair tells the two kinds of font apart.
    """
    if "ل" not in glyphs.text:
        return
    if any(
        glyphs.box(pair.start()) == glyphs.box(pair.end() - 1) for pair in _ALEF_LAM.finditer(glyphs.text)
    ):
        for word in _ARABIC_WORD.finditer(glyphs.text):
            for _, sharing in groupby(range(*word.span()), glyphs.box):
                places = list(sharing)
                letters = "".join(glyphs.text[place] for place in reversed(places))
                if len(letters) > 1 and not _ALEF_LAM.fullmatch(letters):
                    for place, letter in zip(places, letters, strict=True):
                        glyphs[place] = letter


def _hyphen_or_unknown(glyphs: Glyphs, place: int) -> str:
    """PDFium has one mark for a hyphen at a line end, real or not, and for a glyph that it cannot name."""
    if raw.FPDFText_GetUnicode(glyphs.layer, glyphs.index(place)):
        return "-\n"
    before, after = glyphs.text[place - 1 : place], glyphs.text[place + 1 : place + 2]
    # The glyph that programs most often fail to name inside a word is this ligature.
    return "ffi" if before.isalpha() and after.isascii() and after.islower() else " "


def _attach_accent(glyphs: Glyphs, place: int) -> bool:
    """TeX's old fonts have no accented letters, so it draws an accent over a plain one.

    The accent may come before the letter in the text or well after it, and people type the same characters as
    quotation marks. Only the page's geometry says which letter, if any, it belongs to.
    """
    accent, layer, index = glyphs.text[place], glyphs.layer, glyphs.index(place)
    if index < 0:
        return False
    left, bottom, right, top = layer.get_charbox(index)
    reach = 0.6 * (right - left + top - bottom)  # About a quarter of the type size.
    height = top + reach if accent in _ACCENTS_BELOW else bottom - reach
    under = raw.FPDFText_GetCharIndexAtPos(layer, (left + right) / 2, height, 0, 0)
    letter_place = raw.FPDFText_GetTextIndexFromCharIndex(layer, under)
    if not 0 <= letter_place < len(glyphs.text):
        return False
    composed = unicodedata.normalize("NFC", glyphs[letter_place].replace("ı", "i") + _COMBINING[accent])
    if len(composed) != 1 or not composed.isalpha():
        return False
    glyphs[letter_place], glyphs[place] = composed, ""
    return True


def _close_hole(glyphs: Glyphs, place: int) -> None:
    """PDFium takes the jump to an accent and back for spaces, even in the middle of a word."""
    before = glyphs.visible(max(0, place - _WIDEST_HOLE), place)
    after = glyphs.visible(place, min(len(glyphs.text), place + _WIDEST_HOLE))
    if before and after and (gap := glyphs.gap(before[-1], after[0])) is not None:
        glyphs.close_up(before[-1], after[0])
        if gap > NARROWEST_SPACE:
            glyphs[place] = " "
