"""Turns a parsed query into what must match, what is scored, and what is highlighted."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.languages import stop_word_masks
from desktop_search.loops.score import holding_any
from desktop_search.query import tree
from desktop_search.query.facts import Fact
from desktop_search.query.filters import parse_filter
from desktop_search.query.synonyms import synonym_key
from desktop_search.query.values import has_digit, runs_of_values
from desktop_search.records.document import Kind
from desktop_search.search.context import Context, Inheritance
from desktop_search.search.filtering import filter_mask
from desktop_search.search.leaves import Leaves
from desktop_search.search.matchers import AllOf, AnyOf, Mask, Matcher, Without
from desktop_search.search.meaning import Meaning
from desktop_search.search.span_matchers import SpanMatcher
from desktop_search.search.stop_words import is_stop_word, stop_languages
from desktop_search.search.words import WordBuilder, Words
from desktop_search.store.snapshot import Snapshot

_SYNONYM_WEIGHT = 0.4
_LONGEST_SYNONYM = 4
_HASHTAG = re.compile(r"#[^\W\d_]")


class Clause(NamedTuple):
    """One condition of a query, as it was parsed and as it is matched."""

    node: tree.Node
    matcher: Matcher

    @property
    def may_be_missing(self) -> bool:
        """Phrases, exclusions and filters hold for near misses too."""
        return _is_loose(self.node)

    @property
    def label(self) -> str:
        return _label(self.node)


class ScoredWord(NamedTuple):
    """A word that counts towards the score, and by how much."""

    word: SpanMatcher
    weight: float = 1.0


class MetFact(NamedTuple):
    """A kind or a date that some words of the query stand for, and that some document has."""

    fact: Fact
    mask: np.ndarray
    words: list[SpanMatcher]


@dataclass
class Plan:
    """What a query must match, what of it is scored, and what is highlighted."""

    query: tree.Query
    clauses: list[Clause] = field(default_factory=list)
    scored: list[ScoredWord] = field(default_factory=list)
    sequence: list[tuple[SpanMatcher, bool]] = field(default_factory=list)
    """The query's words in order, and whether each is a stop word."""
    shown: list[Words] = field(default_factory=list)
    firm_words: set[SpanMatcher] = field(default_factory=set)
    """The scored words that a near miss must have too."""
    inherited: list[Inheritance] = field(default_factory=list)
    facts: list[MetFact] = field(default_factory=list)
    asks_for_folders: bool = False
    """Whether it has type:folder."""
    is_exclusion: bool = False
    """Excluded words count only where they are a document's own."""
    meaning: Meaning | None = None

    @property
    def fact_words(self) -> set[SpanMatcher]:
        return {word for met in self.facts for word in met.words}


Resemble = Callable[[str], tuple[Matcher, list[ScoredWord], Meaning | None]]


def holding_any_of(scored: list[ScoredWord], snapshot: Snapshot) -> np.ndarray:
    return holding_any([word.cells for word in dict(scored)], snapshot.row_count)


class Planner:
    """The maker of plans for one query, and for its looser readings."""

    def __init__(
        self,
        builder: WordBuilder,
        fields: int,
        context: Context,
        resemble: Resemble,
        find_pattern: Callable[[tree.Pattern], SpanMatcher],
    ) -> None:
        self.expander = builder.expander
        self.family = context.family
        self._snapshot = context.family.snapshot
        self._builder = builder
        self._leaves = Leaves(builder, fields)
        self._fields = fields
        self._context = context
        self._resemble = resemble
        self._find_pattern = find_pattern

    def plan(self, query: tree.Query) -> Plan:
        plan, nodes = Plan(query), query.clauses
        for fact in () if query.is_pasted else self._context.fact_finder.facts(nodes, date.today()):
            filters = parse_filter(*fact.filter.split(":"))
            mask = np.logical_or.reduce([filter_mask(self.family, part) for part in filters])
            if (mask := mask & self._snapshot.findable).any():
                plan.facts.append(MetFact(fact, mask, []))
        languages = stop_languages(nodes, self.expander.own_languages) if len(nodes) > 1 else 0
        stops = [is_stop_word(node, nodes, languages) for node in nodes]
        if not any(_asks_for_words(node) for node, is_stop in zip(nodes, stops, strict=True) if not is_stop):
            stops, languages = [False] * len(nodes), 0
        values = self._values(nodes, plan)
        index = 0
        while index < len(nodes):
            node = nodes[index]
            count, synonyms = self._synonyms_at(nodes, index)
            # Each word of a value is met by the whole of it, however that is written.
            ways = [value for run, value in values if index in run and index + count - 1 in run]
            if synonyms:
                node = tree.All(nodes[index : index + count]) if count > 1 else node
                matchers = [self._matcher(node, plan, languages), *ways]
                matchers += [self._note(words, plan, weight=_SYNONYM_WEIGHT) for words in synonyms]
                plan.clauses.append(Clause(node, AnyOf([matcher for matcher in matchers if matcher])))
            elif stops[index] and isinstance(node, tree.Word):
                self._add_stop_word(node, plan, languages, ways)
            elif matcher := self._matcher(node, plan, languages):
                plan.clauses.append(Clause(node, AnyOf([matcher, *ways]) if ways else matcher))
            index += count
        return plan

    def _values(self, nodes: list[tree.Node], plan: Plan) -> list[tuple[range, Matcher]]:
        """The runs of words that are one value, and what finds each."""
        texts = [node.text if isinstance(node, tree.Word) and node.scope is None else "|" for node in nodes]
        if len(texts) < 2 or plan.query.is_pasted or not any(map(has_digit, texts)):
            return []
        found = []
        for run in runs_of_values(texts):
            is_prefix = isinstance(last := nodes[run[-1]], tree.Word) and last.is_prefix
            if words := self._builder.value(" ".join(texts[run.start : run.stop]), self._fields, is_prefix):
                found.append((run, self._note(words, plan, weight=len(run))))
        return found

    def _synonyms_at(self, nodes: list[tree.Node], first: int) -> tuple[int, list[Words]]:
        """How many words from `first` on have synonyms, and those."""
        run: list[tree.Word] = []
        for node in nodes[first : first + _LONGEST_SYNONYM] if self._builder.synonyms else ():
            if not isinstance(node, tree.Word) or node.scope is not None:
                break
            run.append(node)
        for count in range(len(run), 0, -1):
            key = synonym_key(self._builder.scanner, " ".join(word.text for word in run[:count]))
            # A plain word's plain synonyms are already among its terms.
            texts = [
                text
                for text in self._builder.synonyms.get(key, ())
                if not (key.isalpha() and key.isascii() and text.isalpha() and text.islower())
            ]
            if found := [words for text in texts if (words := self._builder.word(text, self._fields, False))]:
                return count, found
        return 1, []

    def _add_stop_word(self, node: tree.Word, plan: Plan, languages: int, ways: list[Matcher]) -> None:
        """Files in other languages must have it, unless it is a stop word of the user's own."""
        if not languages & self.expander.own_languages:
            is_scored = not languages & self.expander.common_languages
            if matcher := self._matcher(node, plan if is_scored else Plan(plan.query), 0):
                is_excused = self._snapshot.column("languages") & np.uint64(languages) != 0
                others = [*ways, Mask(is_excused)] if is_excused.any() else ways
                plan.clauses.append(Clause(node, AnyOf([*others, matcher]) if others else matcher))
            if is_scored:
                return
        if node.is_prefix:  # "the" may be on its way to "thermostat"
            if words := self._builder.word(node.text, self._fields, True):
                plan.scored += [ScoredWord(term) for _, term in words.parts]
                plan.sequence += [(term, False) for _, term in words.parts]
        elif len(plan.query.clauses) <= 6 and (words := self._builder.phrase(node.text, self._fields, False)):
            plan.sequence += [(term, True) for _, term in words.parts]

    def _matcher(self, node: tree.Node, plan: Plan, languages: int) -> Matcher | None:
        """None for a node with nothing to find in it."""
        if isinstance(node, tree.Word | tree.Phrase | tree.Wildcard):
            words = self._leaves.words(node)
            if not words:
                return None
            self._note(words, plan, languages, is_in_sequence=True)
            return self._in_context(node, words, plan)
        if isinstance(node, tree.Pattern):
            plan.shown.append(Words(lines := self._find_pattern(node), []))
            return lines
        if isinstance(node, tree.Not):
            child = self._matcher(node.child, Plan(plan.query, is_exclusion=True), 0)
            return child and Without(child, self._snapshot.findable)
        if isinstance(node, tree.All | tree.Either):
            mark = len(plan.sequence)
            values = self._values(node.children, plan) if isinstance(node, tree.All) else []
            children = []
            for index, part in enumerate(node.children):
                if found := self._matcher(part, plan, languages):
                    ways = [value for run, value in values if index in run]
                    children.append(AnyOf([found, *ways]) if ways else found)
            if isinstance(node, tree.Either):
                del plan.sequence[mark:]  # alternatives are not expected side by side
            return (AllOf if isinstance(node, tree.All) else AnyOf)(children) if children else None
        if isinstance(node, tree.Like):
            matcher, scored, plan.meaning = self._resemble(node.path)
            plan.scored += scored
            plan.shown += [Words(word, []) for word, _ in scored]
            return matcher
        mask = filter_mask(self.family, node)
        plan.asks_for_folders |= isinstance(node, tree.OfKind) and Kind.FOLDER in node.kinds
        if isinstance(node, tree.InFolder) and not mask.any() and (node.is_prefix or not node.is_unfinished):
            plan.query.notices.append(f"No indexed folder has “{node.value}” as whole words of its name.")
        return Mask(mask)

    def _in_context(self, node: tree.Word | tree.Phrase | tree.Wildcard, words: Words, plan: Plan) -> Matcher:
        """Every way to meet a word. Most have only their own matcher."""
        if not _is_loose(node):
            plan.firm_words.update(part for _, part in words.parts)
        if node.scope is not None:
            return self._context.scoped(words.matcher, node.scope)
        if isinstance(node, tree.Word) and _HASHTAG.match(node.text) and not plan.query.is_pasted:
            return self._context.hashtag(words.matcher)
        if isinstance(node, tree.Phrase) or plan.is_exclusion:
            return words.matcher
        masks = []
        if inherited := self._context.inherited(words.matcher):
            plan.inherited.append(inherited)
            masks.append(inherited.mask)
        for met in plan.facts:
            if any(word is node for word in met.fact.words):
                met.words.extend(part for _, part in words.parts)
                masks.append(met.mask)
        return AnyOf([*map(Mask, masks), words.matcher]) if masks else words.matcher

    def _note(
        self, words: Words, plan: Plan, languages: int = 0, weight: float = 1.0, is_in_sequence: bool = False
    ) -> Matcher:
        """Has the words scored and highlighted, and returns their matcher."""
        stops = [
            len(words.parts) > 1 and bool(stop_word_masks().get(spelling, 0) & languages)
            for spelling, _ in words.parts
        ]
        for (_, part), is_stop in zip(words.parts, stops, strict=True):
            if not is_stop or all(stops):
                plan.scored.append(ScoredWord(part, weight * words.part_weight))
            if is_in_sequence:
                plan.sequence.append((part, is_stop and not all(stops)))
        plan.scored += [ScoredWord(other, weight * share) for other, share in words.others]
        plan.shown.append(words)
        return words.matcher


def _asks_for_words(node: tree.Node) -> bool:
    return not isinstance(node, tree.Not) and not tree.is_filter(node)


def _is_loose(node: tree.Node) -> bool:
    if isinstance(node, tree.All | tree.Either):
        return all(map(_is_loose, node.children))
    return isinstance(node, tree.Word | tree.Wildcard) and node.scope is None


def _label(node: tree.Node) -> str:
    if isinstance(node, tree.All | tree.Either):
        return (" OR " if isinstance(node, tree.Either) else " ").join(map(_label, node.children))
    return node.text.strip(",.;:!?") if isinstance(node, tree.Word | tree.Wildcard) else ""
