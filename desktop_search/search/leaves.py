"""Picks what finds each leaf of a query: a word, a phrase or a wildcard."""

from typing import TypeAlias

from desktop_search.query import tree
from desktop_search.search.context import fields_of
from desktop_search.search.words import WordBuilder, Words

Leaf: TypeAlias = tree.Word | tree.Phrase | tree.Wildcard


class Leaves:
    """For one query."""

    def __init__(self, builder: WordBuilder, fields: int) -> None:
        self._builder = builder
        self._fields = fields

    def words(self, node: Leaf) -> Words | None:
        fields = self._fields if node.scope is None else fields_of(node.scope)
        if isinstance(node, tree.Word):
            return self._builder.word(node.text, fields, node.is_prefix)
        if isinstance(node, tree.Wildcard):
            return self._builder.wildcard(node.text, fields)
        if node.slack is None:
            return self._builder.phrase(node.text, fields, node.is_prefix)
        return self._builder.near(node.text, fields, node.slack, node.is_prefix)
