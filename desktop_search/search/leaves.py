"""Picks what finds each leaf of a query: a word, a phrase or a wildcard."""

import re
from typing import TypeAlias

from desktop_search.analysis.folding import plain, written
from desktop_search.analysis.tokens import encode
from desktop_search.loops.layout import Grade
from desktop_search.query import tree
from desktop_search.search.context import fields_of
from desktop_search.search.slips import close_spellings
from desktop_search.search.span_matchers import Edge, Lattice, Near
from desktop_search.search.symbols import symbol_check
from desktop_search.search.words import WordBuilder, Words
from desktop_search.store.terms import Rule

Leaf: TypeAlias = tree.Word | tree.Phrase | tree.Wildcard

_WILDCARD_IN_PHRASE = re.compile(r"(?<![^\s(])([^\W_]{3,}(?:\*[^\W_]*|\?+[^\W_]+)+)(?![^\s,.;:)])")
"""Any other star is a symbol, as in `a*b` and `int *count`."""


class Leaves:
    """The source of `Words` for the leaves of one query."""

    def __init__(self, builder: WordBuilder, fields: int) -> None:
        self._expander = builder.expander
        self._builder = builder
        self._fields = fields

    def words(self, node: Leaf) -> Words | None:
        fields = self._fields if node.scope is None else fields_of(node.scope)
        if isinstance(node, tree.Word) and node.is_fuzzy:
            return self._fuzzy(node.text, fields)
        if isinstance(node, tree.Word):
            return self._builder.word(node.text, fields, node.is_prefix)
        if isinstance(node, tree.Wildcard):
            return self._builder.wildcard(node.text, fields)
        words = self._phrase(node, fields)
        if words and node.slack is None and (check := symbol_check(self._builder.scanner, node.text)):
            words.matcher = self._builder.surroundings.checked(words.matcher, check)
        return words

    def _phrase(self, node: tree.Phrase, fields: int) -> Words | None:
        if _WILDCARD_IN_PHRASE.search(node.text):
            return self._with_wildcards(node, fields)
        if node.slack is None:
            return self._builder.phrase(node.text, fields, node.is_prefix)
        return self._builder.near(node.text, fields, node.slack, node.is_prefix)

    def _fuzzy(self, text: str, fields: int) -> Words:
        spelling = written(encode(text))
        slips = close_spellings(self._expander, plain(spelling))
        rules = self._expander.any_form(spelling, {})
        term = self._expander.term(
            [*rules, *(Rule(f"{slip}\0".encode(), Grade.LOOSE) for slip, _ in slips)], fields
        )
        return Words(term, [(spelling, term)])

    def _with_wildcards(self, node: tree.Phrase, fields: int) -> Words:
        texts = _WILDCARD_IN_PHRASE.split(node.text) if node.slack is None else node.text.split()
        pieces = []
        for number, text in enumerate(texts, 1):
            if wildcard := _WILDCARD_IN_PHRASE.search(text):
                pieces.append(self._builder.wildcard(wildcard[1], fields))
            else:
                pieces.append(self._builder.phrase(text, fields, node.is_prefix and number == len(texts)))
        found, reader = list(filter(None, pieces)), self._expander.reader
        parts = [part for words in found for part in words.parts]
        if node.slack is None:
            edges = [Edge(index, index + 1, words.matcher) for index, words in enumerate(found)]
            return Words(Lattice(reader, edges, len(edges)), parts)
        return Words(Near(reader, [words.matcher for words in found], node.slack), parts)
