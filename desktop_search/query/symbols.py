"""Tells the symbols of a quoted phrase, which must be in the text, from its loose punctuation."""

import re
import unicodedata

_MARKS = "#%&*/@[\\]_{}§¶†‡‰"
"""Unicode calls these punctuation, but no sentence needs them."""
_CODE = re.compile(r"\(\)|::")
_LOOSE_START = re.compile(r"^(?:[,;'’‘`´)]|\((?!\))|\.(?!/))+")
_LOOSE_END = re.compile(r"(?:[,.;!?'’‘`´(-]|(?<!:):|(?<!\()\))+$")
_APOSTROPHES = "`´"
_PLAIN = re.compile(r"[a-zA-Z0-9\s.,;!?'’-]*")
_BRACKETS = "()[]{}"
_BEFORE_EQUALS = "=!<>+*/%&|^~:-"


def may_have_symbols(text: str) -> bool:
    return not _PLAIN.fullmatch(text) and any(map(_is_firm, text.split()))


def gap_patterns(gaps: list[str], words: list[str]) -> dict[int, re.Pattern[str]]:
    """For each gap that has symbols, what the text's gap must hold. Gap `i` stands before word `i`."""
    patterns = {}
    for number, gap in enumerate(gaps):
        before, after = words[number - 1] if number else "", words[number] if number < len(words) else ""
        if gap == "/" and before.isdigit() and after.isdigit():  # it only groups a date or a number
            continue
        # A star that touches a word is a wildcard.
        gap = gap.lstrip("*") if before else gap
        gap = gap.rstrip("*") if after else gap
        runs = [_LOOSE_END.sub("", _LOOSE_START.sub("", run)) for run in normal(gap).split() if _is_firm(run)]
        if runs := [run for run in runs if run]:
            patterns[number] = _pattern(runs, bool(before), bool(after))
    return patterns


def normal(gap: str) -> str:
    """A full-width ＝ is an =."""
    return gap if gap.isascii() else unicodedata.normalize("NFKC", gap.replace("´", "'"))


def _is_firm(run: str) -> bool:
    return bool(_CODE.search(run)) or any(
        each in _MARKS or (unicodedata.category(each)[0] == "S" and each not in _APOSTROPHES) for each in run
    )


def _pattern(runs: list[str], has_word_before: bool, has_word_after: bool) -> re.Pattern[str]:
    """Inside the phrase, a symbol may not be part of a longer operator: = is not in !=."""
    pieces = []
    for before, run, after in zip(["", *runs], runs, [*runs[1:], ""], strict=False):
        start = _BEFORE_EQUALS if run[0] == "=" else run[0].strip(_BRACKETS)
        end = "=" + run[-1] if run[-1] not in _BRACKETS else ""
        # What was typed next to it may touch it, since spacing is loose.
        start = start.replace(before[-1:], "") if before or has_word_before else ""
        end = end.replace(after[:1], "") if after or has_word_after else ""
        spaced = r"\s*+".join(map(re.escape, run))
        pieces.append(
            f"(?<![{re.escape(start)}])" * bool(start) + spaced + f"(?![{re.escape(end)}])" * bool(end)
        )
    # Each run takes its earliest place and keeps it, so that a long gap is read only once.
    return re.compile("".join(f"(?>.*?{piece})" for piece in pieces), re.DOTALL)
