"""Sorts the documents by how they match a query: in full, or as one of the kinds of near miss."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from desktop_search.query.tree import Phrase, Query, Wildcard, Word, is_filter
from desktop_search.records.results import Match
from desktop_search.search.loosening import holding_to_the_letter, inside_longer_words, may_be_pasted
from desktop_search.search.matchers import AllOf
from desktop_search.search.meaning import Meaning
from desktop_search.search.options import Options
from desktop_search.search.plan import Clause, Plan, Planner, ScoredWord, holding_any_of
from desktop_search.search.snippets import Snippets
from desktop_search.search.spelling import corrected
from desktop_search.semantic.nearest import VectorIndex


class Tier(NamedTuple):
    """The documents that match in one way."""

    match: Match
    plan: Plan
    mask: np.ndarray
    size: int

    @classmethod
    def of(cls, match: Match, plan: Plan, mask: np.ndarray) -> "Tier":
        return cls(match, plan, mask, int(np.count_nonzero(mask)))


class Tiers:
    """All the tiers of one query. Each is worked out when it is first asked for, and then kept."""

    def __init__(
        self,
        query: Query,
        options: Options,
        planner: Planner,
        snippets: Snippets,
        vectors: VectorIndex | None,
    ) -> None:
        self.query = query
        self._options = options
        self._planner = planner
        self._snapshot = planner.family.snapshot
        self._snippets = snippets
        self._vectors = vectors

    def __iter__(self) -> Iterator[Tier]:
        """Best first."""
        yield self.full
        if self.literal:
            yield self.literal
        yield from self.looser()

    def looser(self) -> Iterator[Tier]:
        """The near misses that do not overlap each other, best first."""
        if self._spelling:
            yield self._spelling
        if self._inside:
            yield self._inside
        if self._partial:
            yield self._partial

    def holding(self, document: int) -> Tier:
        """The tier that lists a document, or else the full matches."""
        return next((tier for tier in self if tier.mask[document]), self.full)

    @cached_property
    def full(self) -> Tier:
        plan, meaning = self._planner.plan(self.query), self._options.meaning
        if self._vectors and meaning and meaning.vector is not None:
            plan.meaning = plan.meaning or Meaning(self._vectors, meaning.vector)
        full = Tier.of(Match.FULL, plan, _meeting(plan.clauses, self._eligible(plan)))
        if full.size and plan.facts:  # a reading that fits no full match must not disturb the ranking
            plan.facts = [met for met in plan.facts if (met.mask & full.mask).any()]
        return full

    @cached_property
    def literal(self) -> Tier | None:
        """The files that hold the query's own text, operators and all."""
        if not may_be_pasted(self.query, self.full.size > 0):
            return None
        plan = self._planner.plan(Query(self.query.text, [Phrase(self.query.text)]))
        mask = holding_to_the_letter(plan, _meeting(plan.clauses, self._unlisted()), self._snippets)
        return Tier.of(Match.LITERAL, plan, mask) if mask.any() else None

    def count_without_filters(self) -> int:
        words = [clause for clause in self.full.plan.clauses if not is_filter(clause.node)]
        if words == self.full.plan.clauses:
            return 0
        return int(np.count_nonzero(_meeting(words, self._snapshot.documents)))

    @cached_property
    def _spelling(self) -> Tier | None:
        full, meaning = self.full, self._options.meaning
        if not (
            mended := corrected(full.plan, self._planner.expander, full.size > 0, meaning and meaning.knows)
        ):
            return None
        plan = self._planner.plan(mended)
        return Tier.of(Match.SPELLING, plan, _meeting(plan.clauses, self._eligible(plan) & ~full.mask))

    @cached_property
    def _inside(self) -> Tier | None:
        full, term_count = self.full, sum(map(len, self._planner.expander.reader.dictionaries))
        if not (loosened := inside_longer_words(full.plan, full.size > 0, bool(self._spelling), term_count)):
            return None
        plan = self._planner.plan(loosened)
        return Tier.of(Match.INSIDE, plan, _meeting(plan.clauses, self._unlisted(self._spelling)))

    @cached_property
    def _partial(self) -> Tier | None:
        plan = self.full.plan
        if self._spelling and any(
            clause.may_be_missing and not clause.matcher.bound().any() for clause in plan.clauses
        ):
            plan = self._spelling.plan  # a word that no file has cannot help to rank the rest
        if not ((len(plan.scored) > 1 or plan.meaning) and any(each.may_be_missing for each in plan.clauses)):
            return None
        unlisted = self._unlisted(self._spelling, self._inside)
        firm = AllOf([clause.matcher for clause in plan.clauses if not clause.may_be_missing])
        mask = firm.match(unlisted & self._holding_some(plan))
        if plan.meaning:
            mask[plan.meaning.related(unlisted, firm.match(self._snapshot.documents))] = True
        return Tier.of(Match.PARTIAL, plan, mask)

    def _unlisted(self, *near_misses: Tier | None) -> np.ndarray:
        mask: np.ndarray = self._snapshot.documents & ~self.full.mask
        for tier in filter(None, near_misses):
            mask &= ~tier.mask
        return mask

    def _eligible(self, plan: Plan) -> np.ndarray:
        """The documents, and the folders that have a word of the query in their own name.

        A query that asks for folders and needs no word may have any.
        """
        snapshot = self._snapshot
        if not (self._options.folders or plan.asks_for_folders):
            return snapshot.documents
        facts = [met.fact for met in plan.facts if met.mask[self._planner.family.folder_rows[:1]].any()]
        if (plan.asks_for_folders or facts) and not any(
            isinstance(clause.node, Word | Phrase | Wildcard)
            and not any(clause.node in fact.words for fact in facts)
            for clause in plan.clauses
        ):
            return snapshot.findable
        if not (named := [row for word in dict(plan.scored) for row in word.census.folders]):
            return snapshot.documents
        eligible = snapshot.documents.copy()
        eligible[named] = True
        return eligible

    def _holding_some(self, plan: Plan) -> np.ndarray:
        """The documents that meet some word. To be of the kind or the date alone is not enough."""
        fact_words = plan.fact_words
        mask = holding_any_of(
            [entry for entry in plan.scored if entry.word not in fact_words], self._snapshot
        )
        for inherited in plan.inherited:
            mask |= inherited.mask if inherited.word not in fact_words else False
        for met in plan.facts:
            mask |= holding_any_of([ScoredWord(word) for word in met.words], self._snapshot) & ~met.mask
        return mask


def _meeting(clauses: list[Clause], within: np.ndarray) -> np.ndarray:
    return AllOf([clause.matcher for clause in clauses]).match(within) if clauses else np.zeros_like(within)
