"""Corrects words from the vocabulary of the user's own files."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from desktop_search.analysis.characters import is_unspaced
from desktop_search.analysis.folding import plain, written
from desktop_search.analysis.tokens import encode
from desktop_search.loops.layout import Grade
from desktop_search.loops.packed import flag_bits
from desktop_search.query.tree import Query, Word
from desktop_search.search.expansion import PLAIN_FIELDS, Expander
from desktop_search.search.plan import Plan
from desktop_search.search.slips import close_spellings
from desktop_search.search.span_matchers import SpanMatcher

_MOST_CORRECTED = 3
_MOST_TRIED = 24
_LENGTHS = range(3, 33)
_RARE = 2
"""A word in so few files may be a slip that someone else made too."""
_FAR_MORE_COMMON = 5
_AS_TYPED = flag_bits(Grade.TYPED)


def corrected(
    plan: Plan, expander: Expander, has_hits: bool, is_real: Callable[[str], bool] | None
) -> Query | None:
    """The query with its likely slips mended, or None if it seems to have none.

    `is_real` knows words that the user's files may lack, so that car is not taken for a slip of cat.
    """
    loose = [
        (clause, _frequency(clause.matcher, clause.node))
        for clause in plan.clauses
        if isinstance(clause.node, Word)
        and isinstance(clause.matcher, SpanMatcher)
        and _is_plain(clause.node)
        and not (is_real and is_real(clause.label))
    ]
    unknown = [entry for entry in loose if entry[1] == 0][:_MOST_CORRECTED]
    suspects = (
        unknown
        or sorted(
            (
                entry
                for entry in loose
                if entry[1] <= _RARE and _may_be_a_shared_slip(entry[0].node, has_hits)
            ),
            key=lambda entry: entry[1],
        )[:1]
    )
    if not suspects:
        return None
    context = expander.reader.snapshot.documents
    for clause in plan.clauses:
        if (
            not any(clause is suspect for suspect, _ in suspects)
            and (narrowed := context & clause.matcher.bound()).any()
        ):
            context = narrowed
    changes = {}
    for clause, frequency in suspects:
        assert isinstance(clause.node, Word)
        if word := _correction(expander, clause.node.text.strip(",.;:!?"), frequency, has_hits, context):
            changes[id(clause.node)] = word
    if not changes:
        return None
    text, clauses = plan.query.text, list(plan.query.clauses)
    for index, node in reversed(list(enumerate(clauses))):
        if isinstance(node, Word) and id(node) in changes:
            word = node.text.replace(node.text.strip(",.;:!?"), changes[id(node)])
            text = text[: node.start] + word + text[node.start + len(node.text) :]
            clauses[index] = replace(node, text=word, is_prefix=False)
    return Query(text, clauses)


def _may_be_a_shared_slip(node: object, has_hits: bool) -> bool:
    """A short or unfinished word that finds something is nearly always the one that was meant."""
    return isinstance(node, Word) and not (has_hits and (node.is_prefix or len(node.text) < 6))


def _is_plain(node: Word) -> bool:
    text = node.text.strip(",.;:!?")
    return (
        not node.is_fuzzy
        and len(text) in _LENGTHS
        and not any(character < "A" or character in "_*" or is_unspaced(character) for character in text)
    )


def _frequency(word: SpanMatcher, node: Word) -> int:
    """A slip can share its stem with a real word, as invoce does with invocable, and is still a slip."""
    if node.is_prefix or len(word.cells) <= _RARE or (word.cells & _AS_TYPED).any():
        return len(word.cells)
    return _RARE


def _correction(
    expander: Expander, text: str, frequency: int, has_hits: bool, context: np.ndarray
) -> str | None:
    word = plain(written(encode(text)))
    # A word that exists is only doubted when a look at its neighbours in the dictionary is enough.
    nearby = close_spellings(expander, word, 1, word[:2]) if frequency else close_spellings(expander, word)
    close = sorted((distance, other[0] != word[:1], other) for other, distance in nearby if other >= "a")
    best, best_value = None, (False, 0, 0, 0)
    tried = 0
    for distance, _, other in close:
        if tried == _MOST_TRIED or (best_value[0] and distance > -best_value[1]):
            break
        term = expander.term(expander.exact_form(other), PLAIN_FIELDS)
        tried += len(term.cells) > 0
        if len(term.cells) > frequency * _FAR_MORE_COMMON * has_hits:
            together = int(np.count_nonzero(term.bound() & context))
            if (value := (together > 0, -distance, together, len(term.cells))) > best_value or best is None:
                best, best_value = other, value
    return best and expander.commonest_spelling(best)
