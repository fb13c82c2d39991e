"""Ranks the documents of one tier, and makes hits of a page of them."""

import numpy as np

from desktop_search.loops.score import holding_any
from desktop_search.records.results import Hit, Match, Order
from desktop_search.search import hits as listing
from desktop_search.search.labels import LabelMarker
from desktop_search.search.meaning import Meaning
from desktop_search.search.options import Options
from desktop_search.search.rank import Ranker, Ranking
from desktop_search.search.snippets import Snippets
from desktop_search.search.tiers import Tier
from desktop_search.semantic.passages import LONGEST_WORDS
from desktop_search.store.family import Family


class Pager:
    """The maker of one tier's hits."""

    def __init__(
        self, family: Family, snippets: Snippets, tier: Tier, ranker: Ranker, options: Options
    ) -> None:
        self._family = family
        self._snapshot = family.snapshot
        self._snippets = snippets
        self._tier = tier
        self._ranker = ranker
        self._options = options

    def page(self, start: int, end: int) -> tuple[list[Hit], int]:
        """Some of the hits, and how many the tier lists. That count is exact unless it is past `end`."""
        ranked, listed = self._ranked(end)
        documents = ranked.documents[start:end]
        groups = []
        if self._options.fold_copies:
            # In any other order, a copy's own date or name would be out of place.
            may_swap = self._options.order is Order.RELEVANCE
            groups = listing.copies_of(self._snapshot, self._tier.mask, documents, may_swap)
        documents = [group[0][0] for group in groups] or documents
        hits = listing.make_hits(self._family, documents, ranked.scores[start:end], self._tier.match)
        for hit, group in zip(hits, groups, strict=False):
            hit.copies = tuple(sorted(place for _, place in group[1:]))
        if hits:
            self._describe(documents, hits)
        return hits, listed

    def _ranked(self, limit: int) -> tuple[Ranking, int]:
        if not self._options.fold_copies:
            return self._first(limit), self._tier.size
        depth = 2 * limit + 1
        while True:
            documents, scores, _ = self._first(depth)
            kept = listing.without_copies(self._snapshot, documents)
            if len(kept) > limit or depth >= self._tier.size:
                return Ranking([documents[at] for at in kept], [scores[at] for at in kept]), len(kept)
            depth *= 4

    def _first(self, count: int) -> Ranking:
        _, _, mask, size = self._tier
        order, reverse, count = self._options.order, self._options.reverse, min(count, size)
        if order is Order.RELEVANCE and reverse:
            ranked = self._ranker.best(mask, size, size)
            return Ranking(ranked.documents[::-1][:count], ranked.scores[::-1][:count])
        if order is Order.RELEVANCE:
            return self._ranker.best(mask, size, count)
        documents = listing.first_in_order(self._family, mask, order, count, reverse)
        return Ranking(documents, self._ranker.scores_of(documents))

    def _describe(self, documents: list[int], hits: list[Hit]) -> None:
        plan, options = self._tier.plan, self._options
        if options.snippets:
            events, rarities = self._snippets.events(documents, plan.shown)
            snippets = self._snippets.around(documents, events, rarities)
            for document, hit, snippet in zip(documents, hits, snippets, strict=True):
                listing.attach_snippet(self._snapshot, document, hit, snippet)
            by_document = dict(zip(documents, hits, strict=True))
            LabelMarker(self._family, self._snippets).mark(by_document, events, plan.inherited)
        if self._tier.match is Match.PARTIAL:
            self._say_what_is_missing(documents, hits)
            if plan.meaning:
                self._label_by_meaning(plan.meaning, documents, hits)
        if options.explain:
            for hit, explanation in zip(hits, self._ranker.explain(documents), strict=True):
                hit.explanation = explanation

    def _say_what_is_missing(self, documents: list[int], hits: list[Hit]) -> None:
        within = np.zeros(self._snapshot.row_count, bool)
        within[documents] = True
        loose = {clause.label: clause.matcher for clause in self._tier.plan.clauses if clause.may_be_missing}
        for label, matcher in loose.items():
            for index in np.flatnonzero(~matcher.match(within)[documents]).tolist():
                hits[index].missing.append(label)

    def _label_by_meaning(self, meaning: Meaning, documents: list[int], hits: list[Hit]) -> None:
        """A hit that has none of the words that may be missing is there by its meaning alone."""
        plan = self._tier.plan
        has_a_word = holding_any(
            [word.cells for word, _ in plan.scored if word not in plan.firm_words], self._snapshot.row_count
        )
        for inherited in plan.inherited:
            has_a_word |= inherited.mask
        for document, hit in zip(documents, hits, strict=True):
            if not has_a_word[document] and meaning.is_related(document):
                hit.match, hit.missing = Match.MEANING, []
                if hit.snippet:
                    first = meaning.position(document)
                    passage = self._snippets.passage(document, [first, first + LONGEST_WORDS])
                    listing.attach_snippet(self._snapshot, document, hit, passage)
