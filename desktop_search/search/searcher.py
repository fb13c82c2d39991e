"""Answers queries from one snapshot: full matches, then corrected spellings, then files that lack a word."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from desktop_search.analysis.forms import WordForms
from desktop_search.loops.scan import Scanner
from desktop_search.loops.score import holding_any
from desktop_search.query.facts import FactFinder, with_filters
from desktop_search.query.parser import parse
from desktop_search.query.tree import Phrase, Query, Wildcard, Word, is_filter
from desktop_search.query.vocabulary import ENGLISH
from desktop_search.ranking.scorer import Scorer
from desktop_search.records.results import Interpretation, Match, Results
from desktop_search.search import hits as listing
from desktop_search.search.expansion import PLAIN_FIELDS, WEIGHTED_FIELDS, Expander
from desktop_search.search.feedback import telling_words
from desktop_search.search.loosening import holding_to_the_letter, inside_longer_words, may_be_pasted
from desktop_search.search.matchers import AllOf, Mask, Matcher
from desktop_search.search.meaning import Meaning
from desktop_search.search.options import Options
from desktop_search.search.page import Pager, Tier
from desktop_search.search.patterns import Patterns
from desktop_search.search.plan import Clause, Plan, Planner, Scored
from desktop_search.search.promotion import leading, outscoring
from desktop_search.search.rank import Ranker
from desktop_search.search.snippets import Snippets
from desktop_search.search.spelling import corrected
from desktop_search.search.symbols import Symbols
from desktop_search.search.words import WordBuilder
from desktop_search.semantic.nearest import VectorIndex
from desktop_search.store.family import Family
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.terms import TermReader

_FEEDBACK_DOCUMENTS = 5
_FEEDBACK_WORDS = 20
_QUERY_SHARE = 0.7
_LIKE_WORDS = 25


class Searcher:
    """One thread at a time."""

    def __init__(self, snapshot: Snapshot, forms: WordForms, scanner: Scanner) -> None:
        self.snapshot = snapshot
        self.scanner = scanner
        self._vector_indexes: dict[str, VectorIndex | None] = {}
        self.snippets = Snippets(snapshot, scanner)
        reader = self._reader = TermReader(snapshot)
        self._latest_builder: WordBuilder | None = None
        self._patterns = Patterns(reader, self.snippets.text, scanner)
        self.family = Family(snapshot)
        self._fact_finder = FactFinder(ENGLISH)
        self.expander = Expander(reader, forms)
        ties = listing.tie_order(snapshot)
        self._scorer = Scorer(snapshot.lengths, snapshot.documents, ties, reader.document_frequencies)

    def search(self, query: Query, options: Options) -> Results:
        tiers = self.tiers(query, options)
        with self._patterns.deadline.after(options.patience) as unread:
            full = next(tiers)
        if unread:
            full.mask[np.concatenate(unread)] = False
            full, options = Tier.of(full.match, full.plan, full.mask), replace(options, near_misses=False)
            results = Results(full.size, generation=self.snapshot.manifest.generation, is_unfinished=True)
        else:
            results = self._summary(query, full)
        skipped = options.offset
        for tier, ranker in self._listing(full, tiers if options.near_misses else (), options):
            if tier.plan.query.text != query.text:
                results.corrected = tier.plan.query.text
            room = options.limit - len(results.hits)
            hits, listed = Pager(self.family, self.snippets, tier, ranker, options).page(
                skipped, skipped + room
            )
            results.hits += hits
            results.has_more = listed > skipped + room
            skipped = max(0, skipped - listed)
            if results.has_more:
                break
        results.notices = list(dict.fromkeys(query.notices + results.notices))
        return results

    def tiers(self, query: Query, options: Options) -> Iterator[Tier]:
        """Best first. Each is worked out only when it is asked for."""
        planner = self._planner(query, options)
        plan = planner.plan(query)
        if options.meaning and options.meaning.vector is not None and (index := self._vector_index(options)):
            plan.meaning = plan.meaning or Meaning(index, options.meaning.vector)
        full = Tier.of(Match.FULL, plan, self._meeting(plan.clauses, self._eligible(plan, options)))
        if full.size:  # a reading that fits no full match must not disturb the ranking of the words
            plan.facts = [met for met in plan.facts if (met.mask & full.mask).any()]
        yield full
        unlisted = self.snapshot.documents & ~full.mask
        if mended := corrected(plan, self.expander, full.size > 0, options.meaning and options.meaning.knows):
            mended_plan = planner.plan(mended)
            within = self._eligible(mended_plan, options) & ~full.mask
            yield (
                spelling := Tier.of(Match.SPELLING, mended_plan, self._meeting(mended_plan.clauses, within))
            )
            unlisted &= ~spelling.mask
            if any(clause.may_be_missing and not clause.matcher.bound().any() for clause in plan.clauses):
                plan = mended_plan  # a word that no file has cannot help to rank the rest
        term_count = sum(map(len, self._reader.dictionaries))
        if loosened := inside_longer_words(full.plan, full.size > 0, mended is not None, term_count):
            inside_plan = planner.plan(loosened)
            yield (inside := Tier.of(Match.INSIDE, inside_plan, self._meeting(inside_plan.clauses, unlisted)))
            unlisted &= ~inside.mask
        if (len(plan.scored) > 1 or plan.meaning) and any(clause.may_be_missing for clause in plan.clauses):
            firm = AllOf([clause.matcher for clause in plan.clauses if not clause.may_be_missing])
            mask = firm.match(unlisted & self._holding_some(plan))
            if plan.meaning:
                mask[plan.meaning.related(unlisted, firm.match(self.snapshot.documents))] = True
            yield Tier.of(Match.PARTIAL, plan, mask)

    def matchers(self, text: str, options: Options) -> Callable[[str], Matcher]:
        """For queries much like `text`, what their full matches must meet. They share its words' work."""
        planner = self._planner(parse(text), options)

        def matcher_of(query: str) -> Matcher:
            clauses = planner.plan(parse(query)).clauses
            return AllOf([clause.matcher for clause in clauses] or [Mask(~self.snapshot.documents)])

        return matcher_of

    def tier_of(self, document: int, query: Query, options: Options) -> Tier:
        """The tier that lists a document, or else the full matches."""
        tiers = self.tiers(query, options)
        full = next(tiers)
        if full.mask[document]:
            return full
        others = chain(filter(None, [self._literal(full, options)]), tiers)
        return next((tier for tier in others if tier.mask[document]), full)

    def ranker(self, plan: Plan, options: Options) -> Ranker:
        ranker = Ranker(self._reader, self._scorer, options.recipe, options.parameters, plan)
        if options.recipe.has_feedback and plan.scored:
            top = ranker.best(
                self._holding_any(plan.scored) & self.snapshot.documents, 0, _FEEDBACK_DOCUMENTS
            )
            ranker.expand(self._telling(list(zip(*top, strict=True)), _FEEDBACK_WORDS), _QUERY_SHARE)
        return ranker

    def _summary(self, query: Query, full: Tier) -> Results:
        manifest = self.snapshot.manifest
        results = Results(full.size, has_bad_filter=query.has_bad_filter, generation=manifest.generation)
        if not full.size:
            results.outside_filters = self._count_without_filters(full.plan)
            offline = [path for path, record in manifest.folders.items() if record.is_hidden]
            results.notices = [f"{path} is offline, so its files were not searched." for path in offline]
        elif facts := [met.fact for met in full.plan.facts]:
            results.interpretations = [Interpretation(fact.text, fact.filter) for fact in facts]
            results.as_filters = with_filters(query.text, facts)
        return results

    def _listing(self, full: Tier, others: Iterable[Tier], options: Options) -> Iterator[tuple[Tier, Ranker]]:
        """The tiers that are not empty, in the order in which they are listed."""
        literal = self._literal(full, options) if options.near_misses else None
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
        for other in chain(filter(None, [literal]), others):
            tier = other if listed is None else Tier.of(other.match, other.plan, other.mask & ~listed)
            if other is literal:
                listed = other.mask if listed is None else listed | other.mask
            if tier.size:
                yield tier, self.ranker(tier.plan, options)

    def _eligible(self, plan: Plan, options: Options) -> np.ndarray:
        """The documents, and the folders that have a word of the query in their own name.

        A query that asks for folders and needs no word may have any.
        """
        snapshot = self.snapshot
        if not (options.folders or plan.asks_for_folders):
            return snapshot.documents
        facts = [met.fact for met in plan.facts if met.mask[self.family.folder_rows[:1]].any()]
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

    def _literal(self, full: Tier, options: Options) -> Tier | None:
        """The files that hold the query's own text, operators and all."""
        text = full.plan.query.text
        if not may_be_pasted(full.plan.query, full.size > 0):
            return None
        phrase = Query(text, [Phrase(text)])
        plan = self._planner(phrase, options).plan(phrase)
        mask = holding_to_the_letter(
            plan, self._meeting(plan.clauses, self.snapshot.documents & ~full.mask), self.snippets
        )
        return Tier.of(Match.LITERAL, plan, mask) if mask.any() else None

    def _planner(self, query: Query, options: Options) -> Planner:
        builder = WordBuilder(self.expander, self.scanner, options.synonyms, query.is_pasted)
        if self._latest_builder:
            builder.follow(self._latest_builder)
        self._latest_builder = builder
        fields = WEIGHTED_FIELDS if options.recipe.field_bonuses else PLAIN_FIELDS
        return Planner(
            self.expander,
            builder,
            fields,
            options.synonyms,
            lambda path: self._resembling(path, query.notices, options),
            self.family,
            self._fact_finder,
            lambda node: self._patterns.matcher(node, options.marks_every_match),
            Symbols(self._reader, self.snippets.text, self.scanner),
        )

    def _meeting(self, clauses: list[Clause], within: np.ndarray) -> np.ndarray:
        return (
            AllOf([clause.matcher for clause in clauses]).match(within) if clauses else np.zeros_like(within)
        )

    def _holding_any(self, scored: list[Scored]) -> np.ndarray:
        return holding_any([word.cells for word in dict(scored)], self.snapshot.row_count)

    def _holding_some(self, plan: Plan) -> np.ndarray:
        """The documents that meet some word. To be of the kind or the date alone is not enough."""
        fact_words = plan.fact_words
        mask = self._holding_any([entry for entry in plan.scored if entry.word not in fact_words])
        for inherited in plan.inherited:
            mask |= inherited.mask if inherited.word not in fact_words else False
        for met in plan.facts:
            mask |= self._holding_any([Scored(word) for word in met.words]) & ~met.mask
        return mask

    def _count_without_filters(self, plan: Plan) -> int:
        words = [clause for clause in plan.clauses if not is_filter(clause.node)]
        return (
            int(np.count_nonzero(self._meeting(words, self.snapshot.documents)))
            if words != plan.clauses
            else 0
        )

    def _telling(self, documents: list[tuple[int, float]], count: int) -> list[Scored]:
        return telling_words(self.expander, self.snippets.text, self.scanner, documents, count)

    def _vector_index(self, options: Options) -> VectorIndex | None:
        if not options.meaning:
            return None
        if (model := options.meaning.model) not in self._vector_indexes:
            files = [file for file in self.snapshot.vectors if file.analyzer == model]
            self._vector_indexes[model] = VectorIndex(files, self.snapshot.digests) if files else None
        return self._vector_indexes[model]

    def _resembling(
        self, place: str, notices: list[str], options: Options
    ) -> tuple[Matcher, list[Scored], Meaning | None]:
        if (document := self._document_at(place)) is None:
            notices.append(f"like: takes the path of an indexed file, and “{place}” is not one.")
            return Mask(np.zeros(self.snapshot.row_count, bool)), [], None
        words, meaning = self._telling([(document, 1.0)], _LIKE_WORDS), None
        mask, others = self._holding_any(words), self.snapshot.documents.copy()
        others[document] = False
        if (index := self._vector_index(options)) and index.is_embedded[document]:
            meaning = Meaning(index, index.centre(document))
            mask[meaning.related(others, others)] = True
        heaviest = max((weight for _, weight in words), default=1)
        return (
            Mask(mask & others),
            [Scored(word, (weight / heaviest) ** 0.5) for word, weight in words],
            meaning,
        )

    def _document_at(self, place: str) -> int | None:
        """A member's place is its file's path, a slash, and its own path inside."""
        try:
            path, member = os.path.realpath(os.path.expanduser(place)), None
        except ValueError:
            return None
        while (document := self.snapshot.find(path, member)) is None and os.path.basename(path):
            path, name = os.path.split(path)
            member = f"{name}/{member}" if member else name
        return document
