"""Hebrew and Arabic write "and", "the", "to" and the like as the first letters of the next word."""

import re
from itertools import product

from desktop_search.analysis.folding import plain
from desktop_search.analysis.languages import mask_of
from desktop_search.loops.layout import ANY_LANGUAGE


def _in_turn(*slots: str) -> list[str]:
    """Every way to take at most one word from each slot."""
    return ["".join(words) for words in product(*(["", *slot.split()] for slot in slots))]


# Only an article is taken off a typed word. The other prefixes are too often the word's own first letter.
_SCRIPTS = (
    (re.compile("(?:ו?ה)?([א-ת]{3,})"), _in_turn("ו", "ש כש", "ה ב ל כ מ מה"), ANY_LANGUAGE),
    (
        re.compile("(?:[وف]?(?:[بك]?ال|لل))?([ء-ي]{3,})"),
        _in_turn("و ف", "ال ب بال ك كال ل لل"),
        mask_of(["ar"]),
    ),
)


def prefixed_forms(spelling: str) -> list[tuple[str, int]]:
    """The word's plain spellings with each prefix, and the languages in which they count."""
    # The plain spelling would not do: it drops the hamza that tells ألمانيا from a word with an article.
    letters = "".join(filter(str.isalpha, spelling))
    return [
        (prefix + word, languages)
        for pattern, prefixes, languages in _SCRIPTS
        if (match := pattern.fullmatch(letters))
        for word in dict.fromkeys((plain(match[1]), plain(letters)))
        for prefix in prefixes
    ]
