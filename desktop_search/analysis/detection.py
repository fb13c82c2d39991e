"""Tells which languages each row is in, from the postings of its stop words and telltale letters."""

from functools import reduce
from itertools import repeat
from operator import or_

import numpy as np

from desktop_search.analysis.languages import LANGUAGES, letter_mask, stop_word_masks
from desktop_search.loops.invert import PostingLists
from desktop_search.records.document import Kind

_ENOUGH = 3.0
"""Evidence that settles a file's language: about three stop words that no other language shares."""
_SECOND_LANGUAGE_SHARE = 0.45
_CODE_NOISE = 12.0
"""Short names in source code look like every language's stop words."""
_LETTER_WEIGHT = 0.25
_SHORTEST_NAME = 3
"""In code and in folders' names, shorter words such as de and go are seldom words of a language."""


def detect_languages(
    lists: PostingLists, terms: np.ndarray, spellings: list[str], kinds: np.ndarray, assumed: int
) -> np.ndarray:
    """A mask for each row. `spellings` are those of `terms`; `assumed` goes to rows too short to tell."""
    rows, is_code = len(kinds), kinds == Kind.CODE
    masks = np.fromiter(map(stop_word_masks().get, spellings, repeat(0)), np.uint64, len(terms))
    weights = np.ones(len(terms))
    for index in np.flatnonzero(
        ~np.fromiter(map(str.isascii, spellings), bool, len(terms)) & (masks == 0)
    ).tolist():
        masks[index] = reduce(or_, map(letter_mask, spellings[index]))
        weights[index] = _LETTER_WEIGHT
    telling = np.flatnonzero(masks)
    evidence = _evidence(lists, terms[telling], masks[telling], weights[telling], rows)
    trusted = evidence.copy()
    long = telling[[len(spellings[at].encode()) >= _SHORTEST_NAME for at in telling.tolist()]]
    # In code, letters of other languages are mostly test data.
    for judged, used in ((kinds == Kind.FOLDER, long), (is_code, long[weights[long] == 1])):
        if judged.any():
            trusted[:, judged] = _evidence(lists, terms[used], masks[used], weights[used], rows)[:, judged]

    found = np.zeros(rows, np.uint64)
    for script in {language.script for language in LANGUAGES}:
        bits = [bit for bit, language in enumerate(LANGUAGES) if language.script == script]
        votes, best = trusted[bits], evidence[bits].max(axis=0)
        leading = (votes > _CODE_NOISE * is_code) & (votes >= _SECOND_LANGUAGE_SHARE * best)
        is_assumed = np.array([[bit == bits[0] or bool(assumed >> bit & 1)] for bit in bits])
        chosen = leading | (is_assumed & ((best < _ENOUGH) | is_code | ~leading.any(axis=0)))
        found |= np.array([1 << bit for bit in bits], np.uint64) @ chosen.astype(np.uint64)
    return found


def _evidence(
    lists: PostingLists, terms: np.ndarray, masks: np.ndarray, weights: np.ndarray, rows: int
) -> np.ndarray:
    """Votes by language and row. A word that several languages share is split between them."""
    evidence = np.zeros((len(LANGUAGES), rows))
    firsts = lists.starts[terms].astype(np.int64)
    counts = lists.starts[terms + 1] - firsts
    postings = np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    votes = np.minimum(lists.occurrences[postings], 2) * np.repeat(weights / np.bitwise_count(masks), counts)
    posting_masks, posting_rows = np.repeat(masks, counts), lists.rows[postings]
    present = int(np.bitwise_or.reduce(masks))
    for bit in range(present.bit_length()):
        if present >> bit & 1:
            chosen = posting_masks & np.uint64(1 << bit) != 0
            evidence[bit] = np.bincount(posting_rows[chosen], votes[chosen], rows)
    return evidence
