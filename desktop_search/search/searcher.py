"""Answers queries from one snapshot: ranks each tier in turn, until the page is full."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import chain

import numpy as np

from desktop_search.analysis.forms import WordForms
from desktop_search.loops.scan import Scanner
from desktop_search.query.facts import with_filters
from desktop_search.query.parser import parse
from desktop_search.query.tree import Query
from desktop_search.ranking.scorer import Scorer
from desktop_search.records.results import Interpretation, Results
from desktop_search.search.context import Context
from desktop_search.search.expansion import PLAIN_FIELDS, WEIGHTED_FIELDS, Expander
from desktop_search.search.hits import tie_order
from desktop_search.search.likeness import Likeness
from desktop_search.search.matchers import AllOf, Mask, Matcher
from desktop_search.search.options import Options
from desktop_search.search.page import Pager
from desktop_search.search.patterns import PatternFinder
from desktop_search.search.plan import Plan, Planner, holding_any_of
from desktop_search.search.promotion import leading, outscoring
from desktop_search.search.rank import Ranker
from desktop_search.search.snippets import Snippets
from desktop_search.search.surroundings import Surroundings
from desktop_search.search.tiers import Tier, Tiers
from desktop_search.search.words import WordBuilder
from desktop_search.store.family import Family
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.terms import TermReader

_FEEDBACK_DOCUMENTS = 5
_FEEDBACK_WORDS = 20
_QUERY_SHARE = 0.7


class Searcher:
    """All that is needed to search one snapshot. One thread at a time.

    It keeps the latest query's tiers, so the hits, the counts, the preview and the next page share one plan.
    """

    def __init__(self, snapshot: Snapshot, forms: WordForms, scanner: Scanner) -> None:
        self.snapshot = snapshot
        self.snippets = Snippets(snapshot, scanner)
        self.family = Family(snapshot)
        reader = self._reader = TermReader(snapshot)
        self.expander = Expander(reader, forms)
        self._scanner = scanner
        self._context = Context(self.family)
        self._patterns = PatternFinder(reader, self.snippets.text, scanner)
        self._surroundings = Surroundings(reader, self.snippets.text, scanner)
        self._likeness = Likeness(self.expander, self.snippets.text, scanner)
        ties = tie_order(snapshot)
        self._scorer = Scorer(snapshot.lengths, snapshot.documents, ties, reader.document_frequencies)
        self._latest_builder: WordBuilder | None = None
        self._latest_tiers: tuple[object, Tiers] | None = None

    def search(self, query: Query, options: Options) -> Results:
        tiers = self.tiers(query, options)
        with self._patterns.deadline.after(options.patience) as unread:
            full = tiers.full
        if unread:
            self._latest_tiers = None
            full.mask[np.concatenate(unread)] = False
            full, options = Tier.of(full.match, full.plan, full.mask), replace(options, near_misses=False)
            results = Results(full.size, generation=self.snapshot.manifest.generation, is_unfinished=True)
        else:
            results = self._summary(tiers)
        skipped = options.offset
        for tier, ranker in self._listing(full, tiers, options):
            if tier.plan.query.text != query.text:
                results.corrected = tier.plan.query.text
            room = options.limit - len(results.hits)
            pager = Pager(self.family, self.snippets, tier, ranker, options)
            hits, listed = pager.page(skipped, skipped + room)
            results.hits += hits
            results.has_more = listed > skipped + room
            skipped = max(0, skipped - listed)
            if results.has_more:
                break
        results.notices = list(dict.fromkeys(tiers.query.notices + results.notices))
        return results

    def tiers(self, query: Query, options: Options) -> Tiers:
        key = (
            query.text,
            query.clauses,
            query.is_being_typed,
            query.is_pasted,
            options.matching,
            _here_and_now(),
        )
        if not self._latest_tiers or self._latest_tiers[0] != key:
            planner, vectors = self._planner(query, options), self._likeness.vector_index(options.meaning)
            self._latest_tiers = (key, Tiers(query, options, planner, self.snippets, vectors))
        return self._latest_tiers[1]

    def matchers(self, query: Query, options: Options) -> Callable[[str], Matcher]:
        """For queries much like this one, what their full matches must meet. They share its words' work."""
        planner = self._planner(query, options)

        def matcher_of(text: str) -> Matcher:
            clauses = planner.plan(parse(text)).clauses
            return AllOf([clause.matcher for clause in clauses] or [Mask(~self.snapshot.documents)])

        return matcher_of

    def ranker(self, plan: Plan, options: Options) -> Ranker:
        ranker = Ranker(self._reader, self._scorer, options.recipe, options.parameters, plan)
        if options.recipe.has_feedback and plan.scored:
            holding = holding_any_of(plan.scored, self.snapshot) & self.snapshot.documents
            top = ranker.best(holding, 0, _FEEDBACK_DOCUMENTS)
            weighted = list(zip(top.documents, top.scores, strict=True))
            ranker.expand(self._likeness.telling_words(weighted, _FEEDBACK_WORDS), _QUERY_SHARE)
        return ranker

    def _summary(self, tiers: Tiers) -> Results:
        manifest, query, full = self.snapshot.manifest, tiers.query, tiers.full
        results = Results(full.size, has_bad_filter=query.has_bad_filter, generation=manifest.generation)
        if not full.size:
            results.outside_filters = tiers.count_without_filters()
            offline = [path for path, record in manifest.folders.items() if record.is_hidden]
            results.notices = [f"{path} is offline, so its files were not searched." for path in offline]
        elif facts := [met.fact for met in full.plan.facts]:
            results.interpretations = [Interpretation(fact.text, fact.filter) for fact in facts]
            results.as_filters = with_filters(query.text, facts)
        return results

    def _listing(self, full: Tier, tiers: Tiers, options: Options) -> Iterator[tuple[Tier, Ranker]]:
        """The tiers that are not empty, in the order in which they are listed."""
        literal = tiers.literal if options.near_misses else None
        promoted = None
        if literal and options.is_best_first:  # a pasted message must put its file first
            ranker = self.ranker(literal.plan, options)
            yield (promoted := leading(literal, ranker)), ranker
        if full.size:
            ranker = self.ranker(full.plan, options)
            if not promoted and (promoted := outscoring(full, ranker, self.snapshot.documents, options)):
                yield promoted, ranker
            yield full, ranker
        listed = promoted.mask if promoted else None
        for other in chain(filter(None, [literal]), tiers.looser()) if options.near_misses else ():
            tier = other if listed is None else Tier.of(other.match, other.plan, other.mask & ~listed)
            if other is literal:
                listed = other.mask if listed is None else listed | other.mask
            if tier.size:
                yield tier, self.ranker(tier.plan, options)

    def _planner(self, query: Query, options: Options) -> Planner:
        builder = WordBuilder(
            self.expander, self._scanner, self._surroundings, options.synonyms, query.is_pasted
        )
        if self._latest_builder:
            builder.follow(self._latest_builder)
        self._latest_builder = builder
        return Planner(
            builder,
            WEIGHTED_FIELDS if options.recipe.field_bonuses else PLAIN_FIELDS,
            self._context,
            partial(self._likeness.resembling, options.meaning, query.notices),
            self._patterns.matcher,
        )


def _here_and_now() -> tuple[str, date]:
    """What gives `in:.` and yesterday their meaning."""
    try:
        return os.getcwd(), date.today()
    except FileNotFoundError:
        return "", date.today()
