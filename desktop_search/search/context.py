"""Matchers that look beyond a document's text: at its people and tags, its folders and its message."""

from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from desktop_search.loops.layout import ZONE_POSITIONS, Field, Zone, field_position
from desktop_search.loops.packed import position_of
from desktop_search.query.facts import FactFinder
from desktop_search.query.tree import Scope
from desktop_search.query.vocabulary import ENGLISH
from desktop_search.records.document import Kind
from desktop_search.search.matchers import AllOf, AnyOf, Mask, Matcher
from desktop_search.search.span_matchers import CheckedSpans, SpanMatcher
from desktop_search.store.family import Family

_FIELDS = {
    Scope.TEXT: Field.TEXT,
    Scope.NAME: Field.NAME,
    Scope.TITLE: Field.TITLE,
    Scope.SUBJECT: Field.TITLE,
}
_ZONES = {Scope.AUTHOR: Zone.AUTHOR, Scope.FROM: Zone.AUTHOR, Scope.TO: Zone.RECIPIENTS, Scope.TAG: Zone.TAGS}
_OF_MESSAGES = (Scope.FROM, Scope.TO, Scope.SUBJECT)
_TITLE_POSITION = field_position(Field.TITLE)


class Inheritance(NamedTuple):
    """The rows that have a word from a folder that they are in, or from their message."""

    word: SpanMatcher
    steps: np.ndarray
    """For each row, how far up the word is, from 1. Zero if it is nowhere."""
    mask: np.ndarray


def fields_of(scope: Scope) -> int:
    return 1 << _FIELDS.get(scope, Field.CONTEXT)


class Context:
    """What stands around the documents of one snapshot."""

    def __init__(self, family: Family) -> None:
        self.family = family
        self.fact_finder = FactFinder(ENGLISH)
        self._snapshot = family.snapshot
        # A keystroke changes only the last word, and the others' matchers live on.
        self._steps: WeakKeyDictionary[SpanMatcher, tuple[np.ndarray, np.ndarray] | None] = (
            WeakKeyDictionary()
        )

    def scoped(self, word: SpanMatcher, scope: Scope) -> Matcher:
        """`word` was built for `fields_of(scope)`."""
        matcher: Matcher = _in_zones(word, _ZONES[scope].first_position) if scope in _ZONES else word
        if scope not in _OF_MESSAGES:
            return matcher
        messages = matcher.match(self._snapshot.documents & self._of_kind(Kind.EMAIL))
        messages[self.family.attached_to(messages)] = True
        return Mask(messages)

    def hashtag(self, word: SpanMatcher) -> Matcher:
        tags = _in_zones(
            word.narrowed(1 << Field.CONTEXT), Zone.TAGS.first_position, Zone.HASHTAGS.first_position
        )
        return AnyOf([AllOf([word, Mask(self._of_kind(Kind.CODE))]), tags])

    def inherited(self, word: SpanMatcher) -> Inheritance | None:
        if word not in self._steps:
            self._steps[word] = None if (steps := self._steps_from(word)) is None else (steps, steps != 0)
        return Inheritance(word, *known) if (known := self._steps[word]) else None

    def _steps_from(self, word: SpanMatcher) -> np.ndarray | None:
        family, steps = self.family, None
        folders = word.census.folders if word.is_exact else np.flatnonzero(word.match(self._snapshot.folders))
        if len(folders):
            steps = family.steps_below(np.asarray(folders))
        if len(family.attachments[0]):
            heading = word.narrowed(1 << Field.TITLE | 1 << Field.CONTEXT)
            messages = _in_zones(heading, _TITLE_POSITION, Zone.AUTHOR.first_position).match(family.messages)
            if len(attachments := family.attached_to(messages)):
                steps = np.zeros(self._snapshot.row_count, np.uint8) if steps is None else steps
                steps[attachments] = 1
        return steps

    def _of_kind(self, kind: Kind) -> np.ndarray:
        mask: np.ndarray = self._snapshot.column("kind") == np.uint8(kind)
        return mask


def _in_zones(word: SpanMatcher, *first_positions: int) -> SpanMatcher:
    return CheckedSpans(word, partial(_spans_in_zones, first_positions))


def _spans_in_zones(first_positions: tuple[int, ...], spans: np.ndarray) -> np.ndarray:
    starts = position_of(spans) // ZONE_POSITIONS * ZONE_POSITIONS
    kept: np.ndarray = spans[np.logical_or.reduce([starts == first for first in first_positions])]
    return kept
