"""Mends words whose letters stand too far apart, too close to the next word, or on top of each other.

PDFium judges each gap by itself. Here a gap is compared with the others in its line.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from pypdfium2 import raw

from desktop_search.readers.typesetting.glyphs import Glyphs, spread

NARROWEST_SPACE = 0.1
"""What a space adds to the gap between letters, in type sizes, as are all the distances here."""
_SAFE_SPACE = 0.19
"""PDFium seldom overlooks a space as wide as this."""
_LETTER_SPACING = (0.06, 0.8)
"""Letters further apart than this stand in the columns of a table."""
_LONGEST_SHADOW = 0.15
_FEWEST_SPACED_LETTERS = 4
_SAMPLED_SPACES = 8
_LINE_LENGTH = 100
_FIRST_UNSPACED_SCRIPT = "\u2e80"

# PDFium drops a copy that covers most of its original, which may leave only the narrow letters doubled.
_DOUBLED = re.compile(r"(.)\1(?:(?<=[ij])|(?<=[lt])\1|(?<=[^\W\d_])\1{0,2}+(\w)\2{1,3}+(\w)\3)")
# Capitals that are spaced only a little fall apart in uneven pieces.
_SPACED = re.compile(r" (?=[^\W\d_] [^\W\d_] [^\W\d_]|(?<=[A-Z] )[A-Z]{2})")
_WORD_SPACE = re.compile(r" (?<=[^\W\d_]{2} )[^\W\d_]{2}")
_LONG_WORD = re.compile(r"[^\W\d_]{4}")
_LATIN_VOWEL = re.compile(r"[aeiouy]|[^\0-\x7f]", re.IGNORECASE)


def drop_overprinting(glyphs: Glyphs) -> None:
    """Shadows and false bold are made by drawing each letter again, a little to one side."""
    for start, end in glyphs.lines_with(_DOUBLED, lambda place: _is_copy(glyphs, place, place + 1)):
        original, *places = glyphs.visible(start, end)
        for place in places:
            if _is_copy(glyphs, original, place):
                glyphs.close_up(original, place + 1)
            else:
                original = place
        _add_spaces(glyphs, glyphs.visible(start, end))


def join_spaced_letters(glyphs: Glyphs) -> None:
    for start, end in glyphs.lines_with(_SPACED, lambda space: _is_apart(glyphs, space + 1)):
        for run in _lone_glyphs(glyphs, glyphs.visible(start, end)):
            gaps = [glyphs.gap(*pair) or 0 for pair in pairwise(run)]
            spacing = median_low(gaps)
            words = [[run[0]]]
            for place, gap in zip(run[1:], gaps, strict=True):
                if gap > spacing + 1.5 * NARROWEST_SPACE:
                    words.append([])
                words[-1].append(place)
            spellings = ["".join(glyphs[place] for place in word) for word in words]
            if spacing < _LETTER_SPACING[1] and any(map(_is_word, spellings)):
                for word in words:
                    for pair in pairwise(word):
                        glyphs.close_up(*pair)
                for word, following in pairwise(words):
                    glyphs.close_up(word[-1], following[0])
                    glyphs[word[-1]] += " "


def part_tight_words(glyphs: Glyphs) -> None:
    """Some programs draw no spaces and place each word by itself. In a tight line PDFium misses the gaps."""
    sample = spread(0, len(glyphs.text), _SAMPLED_SPACES)
    if any(_is_tight(glyphs, place, place + _LINE_LENGTH) for place in sample):
        for start, end in glyphs.lines_with(_LONG_WORD):
            if _is_tight(glyphs, start, end) or " " not in glyphs.text[start:end].strip():
                _add_spaces(glyphs, glyphs.visible(start, end))


def _is_copy(glyphs: Glyphs, place: int, following: int) -> bool:
    if glyphs.text[place] != glyphs.text[following]:
        return False
    box, other = glyphs.box(place), glyphs.box(following)
    shift = max(abs(box.left - other.left), abs(box.bottom - other.bottom))
    # The two letters of the ligature ff have the very same box.
    return 0 < shift < min(_LONGEST_SHADOW * box.height, 0.6 * (box.right - box.left))


def _is_apart(glyphs: Glyphs, place: int) -> bool:
    following = place + 2 if glyphs.text[place + 1] == " " else place + 1
    return (glyphs.gap(place, following) or 0) >= _LETTER_SPACING[0]


def _lone_glyphs(glyphs: Glyphs, places: list[int]) -> Iterator[list[int]]:
    """The runs of glyphs in which no letter touches another."""
    runs: list[list[int]] = [places[:1]]
    for place, following in pairwise(places):
        gap = glyphs.gap(place, following)
        is_ligature = glyphs.box(place) == glyphs.box(following)
        if gap is None:
            runs.append([following])
        elif gap < _LETTER_SPACING[0] and (glyphs[place] + glyphs[following]).isalnum() and not is_ligature:
            del runs[-1][-1:]
            runs.append([])
        else:
            runs[-1].append(following)
    return (run for run in runs if len(run) >= _FEWEST_SPACED_LETTERS)


def _is_word(spelling: str) -> bool:
    """Whether it is a word, and not a formula, the labels A B C D, or the initials of the weekdays."""
    letters = spelling.strip(".,:;!?()\"'“”‘’").replace("-", "")
    if len(letters) < _FEWEST_SPACED_LETTERS or not letters.isalpha() or not _LATIN_VOWEL.search(letters):
        return False
    steps = [ord(second) - ord(first) for first, second in pairwise(letters.lower())]
    is_alphabet = 2 * sum(step in (0, 1) for step in steps) > len(steps)
    return not is_alphabet and letters[1:] in (letters[1:].lower(), letters[1:].upper())


def _is_tight(glyphs: Glyphs, start: int, end: int) -> bool:
    """Whether the first space here is a narrow gap between two words that were placed separately."""
    if not (found := _WORD_SPACE.search(glyphs.text, start, end)):
        return False
    space = found.start()
    if raw.FPDFText_GetTextObject(glyphs.layer, glyphs.index(space)):
        return False
    gap = glyphs.gap(space - 1, space + 1)
    return gap is not None and gap < _SAFE_SPACE


def _add_spaces(glyphs: Glyphs, places: list[int]) -> None:
    gaps = {pair: gap for pair in pairwise(places) if (gap := glyphs.gap(*pair)) is not None}
    spacing = max(0, median_low(gaps.values())) if gaps else 0
    for (place, following), gap in gaps.items():
        is_joined = not any(glyphs[between] for between in range(place + 1, following))
        # Scripts that have no spaces are justified by spreading their characters.
        if gap > spacing + NARROWEST_SPACE and is_joined and glyphs.text[place] < _FIRST_UNSPACED_SCRIPT:
            glyphs[place] += " "
