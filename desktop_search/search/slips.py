"""Finds the indexed words that are a typing slip or two from a word."""

from desktop_search.search.expansion import Expander


def close_spellings(expander: Expander, word: str, edits: int = 0, start: str = "") -> list[tuple[str, int]]:
    """The other indexed words with this start that are some slips from a plain spelling, and how many.

    Unless `edits` is given, a short word may have one slip and a longer one two.
    """
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    edits = edits or (2 if len(word) >= 6 else 1)
    candidates: set[str] = set()
    for dictionary in expander.reader.dictionaries:
        first, last = dictionary.terms_starting(start.encode())
        first = max(first, dictionary.terms_starting(b"a" if word.isalpha() else b"0")[0])
        candidates.update(map(bytes.decode, dictionary.alike(first, last, word.encode(), edits)))
    matches = process.extract(word, candidates - {word}, scorer=OSA.distance, score_cutoff=edits, limit=None)
    return [(other, distance) for other, distance, _ in matches]
