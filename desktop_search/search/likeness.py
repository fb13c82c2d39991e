"""Finds what resembles some documents: for `like:`, and for the feedback of a ranker."""

import os

import numpy as np

from desktop_search.loops.scan import Scanner
from desktop_search.search.expansion import Expander
from desktop_search.search.feedback import telling_words
from desktop_search.search.matchers import Mask, Matcher
from desktop_search.search.meaning import Meaning, QueryMeaning
from desktop_search.search.plan import ScoredWord, holding_any_of
from desktop_search.semantic.nearest import VectorIndex
from desktop_search.store.text import TextReader
from desktop_search.systems import file_system

_LIKE_WORDS = 25


class Likeness:
    """The words and vectors that characterise documents. For one snapshot, and one thread at a time."""

    def __init__(self, expander: Expander, text: TextReader, scanner: Scanner) -> None:
        self._snapshot = expander.reader.snapshot
        self._expander = expander
        self._text = text
        self._scanner = scanner
        self._vector_indexes: dict[str, VectorIndex | None] = {}

    def telling_words(self, documents: list[tuple[int, float]], count: int) -> list[ScoredWord]:
        return telling_words(self._expander, self._text, self._scanner, documents, count)

    def vector_index(self, meaning: QueryMeaning | None) -> VectorIndex | None:
        if not meaning:
            return None
        if (model := meaning.model) not in self._vector_indexes:
            files = [file for file in self._snapshot.vectors if file.analyzer == model]
            self._vector_indexes[model] = VectorIndex(files, self._snapshot.digests) if files else None
        return self._vector_indexes[model]

    def resembling(
        self, query_meaning: QueryMeaning | None, notices: list[str], place: str
    ) -> tuple[Matcher, list[ScoredWord], Meaning | None]:
        if (document := self._document_at(place)) is None:
            notices.append(f"like: takes the path of an indexed file, and “{place}” is not one.")
            return Mask(np.zeros(self._snapshot.row_count, bool)), [], None
        words, meaning = self.telling_words([(document, 1.0)], _LIKE_WORDS), None
        mask, others = holding_any_of(words, self._snapshot), self._snapshot.documents.copy()
        others[document] = False
        if (index := self.vector_index(query_meaning)) and index.is_embedded[document]:
            meaning = Meaning(index, index.centre(document))
            mask[meaning.related(others, others)] = True
        heaviest = max((weight for _, weight in words), default=1)
        return (
            Mask(mask & others),
            [ScoredWord(word, (weight / heaviest) ** 0.5) for word, weight in words],
            meaning,
        )

    def _document_at(self, place: str) -> int | None:
        """A member's place is its file's path, a slash, and its own path inside."""
        try:
            path, member = file_system.real_path(place), None
        except ValueError:
            return None
        while (document := self._snapshot.find(path, member)) is None and os.path.basename(path):
            path, name = os.path.split(path)
            member = f"{name}/{member}" if member else name
        return document
