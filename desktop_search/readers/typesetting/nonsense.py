"""Recognises a text layer of nonsense, which a font gives when it does not say which letters it draws."""

import re
from collections import Counter

from pypdfium2 import raw

from desktop_search.readers.typesetting.glyphs import Glyphs, spread

_FEWEST_DIFFERENT_GLYPHS = 12
_SHORTEST_MEAN_LINE = 6
_SAMPLE_SIZES = (7, 100)
"""The first clears nearly every sound page at little cost."""
# Fonts that number their glyphs as they are needed start from zero, from "!" or in the private use area.
_UNLIKE_A_LETTER = re.compile("[\0-\x1f!-'*+\x7f-\x9f\ue000-\uf8ff\ufffd\ufffe]")
_IN_WORDS = r"""[^\s.,:;?!'"()\[\]{}‘’“”/\\=-]"""
_WORD_CHARACTER = re.compile(_IN_WORDS)
_WORD_OR_NUMBER = re.compile(
    rf"(?<!{_IN_WORDS})(?:[A-Z]?[a-z]++|[A-Z]++|[$+]?\d++%?)(?!{_IN_WORDS})"
    "|[a-z]{3,}+"
)
_LETTER = re.compile("[a-zA-Z]")
_COMMON_LETTER = re.compile("[aeinorstAEINORST]")
"""These make up half or more of a text in the languages that are written in Latin letters."""
_LINE = re.compile(r"(?s).+?(?:\r\n|\Z)")


def drop_nonsense(glyphs: Glyphs) -> bool:
    """True if the page is mostly nonsense. A heading or a footer in a sound font is kept."""
    if not _is_nonsense(glyphs, 0, len(glyphs.text)) or not _is_laid_out_as_writing(glyphs.text):
        return False
    for line in _LINE.finditer(glyphs.text):
        if _is_nonsense(glyphs, *line.span()):
            glyphs.close_up(line.start() - 1, line.end())
    return True


def _is_nonsense(glyphs: Glyphs, start: int, end: int) -> bool:
    """Many fonts without a Unicode table keep their letters where ASCII has them, so the words decide."""
    return all(
        _lacks_names(glyphs, spread(start, end, size)) for size in _SAMPLE_SIZES
    ) and not _reads_as_words(glyphs.text[start:end])


def _lacks_names(glyphs: Glyphs, places: range) -> bool:
    drawn = [place for place in places if glyphs.text[place] not in " \r\n"]
    unnamed = sum(
        bool(_UNLIKE_A_LETTER.match(glyphs.text, place))
        or raw.FPDFText_HasUnicodeMapError(glyphs.layer, glyphs.index(place)) == 1
        for place in drawn
    )
    return 3 * unnamed > len(drawn)


def _is_laid_out_as_writing(text: str) -> bool:
    """Whether it looks like writing, and not an ornament, the dots of a plot, or a table of symbols."""
    counts = Counter(text.replace("\r\n", "").replace(" ", ""))
    return (
        len(counts) >= _FEWEST_DIFFERENT_GLYPHS
        and 3 * max(counts.values()) < counts.total()
        and counts.total() > _SHORTEST_MEAN_LINE * text.count("\r\n")
    )


def _reads_as_words(text: str) -> bool:
    in_words = sum(map(len, _WORD_OR_NUMBER.findall(text)))
    letters = len(_LETTER.findall(text))
    # Letters that stand for other letters make words too, but of the rarer letters.
    is_cipher = 2 * letters > in_words and len(_COMMON_LETTER.findall(text)) < 0.4 * letters
    return 3 * in_words >= len(_WORD_CHARACTER.findall(text)) and not is_cipher
