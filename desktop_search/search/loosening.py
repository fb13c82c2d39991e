"""Looser readings of a query. They are guesses, so what they find is labelled as a near miss."""

import string
from dataclasses import replace

import numpy as np

from desktop_search.analysis.characters import is_unspaced
from desktop_search.query.tree import Either, Extension, InFolder, Node, Not, Query, Wildcard, Word, is_filter
from desktop_search.search.plan import Plan
from desktop_search.search.snippets import Snippets
from desktop_search.search.span_matchers import SpanMatcher

_SHORTEST_INSIDE = 4
_MOST_INSIDE = 2
"""Each word costs a pass over the dictionary."""
_QUICK_DICTIONARY = 50_000
"""Past so many terms, the pass costs more than the search, and is made only if nothing matches in full."""
_FEWEST_PASTED_WORDS = 3
_MOST_CHECKED = 20


def inside_longer_words(plan: Plan, has_hits: bool, is_corrected: bool, term_count: int) -> Query | None:
    """The query in which the rarest words may stand inside longer ones, and a filter be unfinished."""
    nodes = plan.query.clauses
    words = sorted(
        (clause.matcher.census.documents, index)
        for clause in ([] if plan.query.is_pasted else plan.clauses)
        for index, node in enumerate(nodes)
        if clause.node is node and isinstance(clause.matcher, SpanMatcher) and _may_be_inside(node)
    )
    if has_hits and term_count > _QUICK_DICTIONARY:
        words = []
    elif plan.query.is_being_typed:
        # A keystroke can afford the pass only for a word that nothing else explains.
        words = [entry for entry in words if not entry[0] and not is_corrected][:1]
    loosened = nodes if has_hits else list(map(_with_prefix, nodes))
    for _, index in words[:_MOST_INSIDE]:
        word = nodes[index]
        assert isinstance(word, Word)
        loosened = [
            *loosened[:index],
            Either([word, Wildcard(f"*{word.text}*", word.scope)]),
            *loosened[index + 1 :],
        ]
    return Query(plan.query.text, loosened, plan.query.notices) if loosened != nodes else None


def may_be_pasted(query: Query, has_hits: bool) -> bool:
    """As `cannot find -lssl` is, whose operators are only its text."""
    if len(query.text.split()) < _FEWEST_PASTED_WORDS:
        return False
    return any(
        (isinstance(node, Not) and not is_filter(node)) or not (has_hits or isinstance(node, Word))
        for node in query.clauses
    )


def holding_to_the_letter(phrase: Plan, candidates: np.ndarray, snippets: Snippets) -> np.ndarray:
    """Of a mask of documents that have the query as a phrase, the first few that have its punctuation too."""
    wanted = " ".join(phrase.query.text.split()).rstrip(string.punctuation)
    documents, mask = np.flatnonzero(candidates)[:_MOST_CHECKED].tolist(), np.zeros_like(candidates)
    for document, snippet in zip(
        documents, snippets.make(documents, phrase.shown) if documents else (), strict=True
    ):
        mask[document] = wanted in " ".join(snippet.text.split())
    return mask


def _may_be_inside(node: Node) -> bool:
    return (
        isinstance(node, Word)
        and len(node.text) >= _SHORTEST_INSIDE
        and node.text.isalnum()
        and not any(map(is_unspaced, node.text))
    )


def _with_prefix(node: Node) -> Node:
    if isinstance(node, Either):
        return Either(list(map(_with_prefix, node.children)))
    return replace(node, is_prefix=node.is_unfinished) if isinstance(node, Extension | InFolder) else node
