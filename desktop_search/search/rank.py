"""Orders the documents that match: all of them by their words, then the best by where the words stand."""

import math
from typing import NamedTuple

import numpy as np

from desktop_search.loops.layout import Field
from desktop_search.loops.score import Scoreboard
from desktop_search.ranking.recipes import Parameters, Recipe
from desktop_search.ranking.scorer import Scorer, WeightedTally
from desktop_search.search.plan import Plan, ScoredWord
from desktop_search.search.proximity import Proximity
from desktop_search.search.weights import Weights
from desktop_search.store.terms import TermReader

CANDIDATES = 400
"""How many of the best get the bonuses that need positions."""
_LEADING_FOLDERS = 3
_OTHER_FOLDERS_SHARE = 0.1
"""A name such as Invoices recurs in every project, and those folders must not bury the files."""


class Ranking(NamedTuple):
    """Documents and their scores, best first."""

    documents: list[int]
    scores: list[float]
    is_led_by_a_stretch: bool = False
    """Whether the best document has all the words in one stretch."""

    def first(self, count: int) -> "Ranking":
        return Ranking(self.documents[:count], self.scores[:count], self.is_led_by_a_stretch)


class Ranker:
    """The scores and the order that one plan gives to any documents."""

    def __init__(
        self, reader: TermReader, scorer: Scorer, recipe: Recipe, parameters: Parameters, plan: Plan
    ) -> None:
        self._snapshot = reader.snapshot
        self._scorer = scorer
        self._recipe = recipe
        self._parameters = parameters
        self._plan = plan
        # Something that starts with s stands next to every word, so where it stands says nothing.
        left_out = plan.fact_words if recipe.uses_context else set()
        sequence = [
            (word, is_stop) for word, is_stop in plan.sequence if not word.is_wide and word not in left_out
        ]
        has_proximity = (recipe.closeness or recipe.stretch) and len(sequence) > 1
        self._proximity = Proximity(reader, sequence, plan.inherited) if has_proximity else None
        # The heavier the stretch, the further apart scores lie, so facts and margins grow with it.
        scale = 1 + (self._proximity.weight(recipe.stretch) if self._proximity and recipe.stretch else 0)
        self.margin = scale * recipe.stretch.margin if recipe.stretch else math.inf
        """By how much a near miss must outscore the best full match to be listed before it."""
        self._weights = Weights(scorer, recipe, parameters, plan, scale)
        self._words = self._weights.of_words(plan.scored)
        self._feedback: list[WeightedTally] = []
        self._bonuses: list[tuple[str, np.ndarray, np.ndarray]] = []
        """The name of a part of the score, some rows, and what each of them earned. The latest counts."""
        self._reranked: list[tuple[np.ndarray, Ranking]] = []

    def expand(self, feedback: list[ScoredWord], query_share: float) -> None:
        """RM3: the query's own words keep `query_share` of their weight, and the feedback gets the rest."""
        total = len(self._words) * (1 - query_share) / (sum(weight for _, weight in feedback) or 1)
        self._words = [WeightedTally(cells, weight * query_share) for cells, weight in self._words]
        self._feedback = self._weights.of_words(
            [ScoredWord(word, weight * total) for word, weight in feedback]
        )
        self._reranked.clear()

    def best(self, mask: np.ndarray, count: int, limit: int) -> Ranking:
        """`count` is the number of documents and folders in `mask`."""
        for ranked_mask, ranked in self._reranked:
            if ranked_mask is mask and limit <= len(ranked.documents):
                return ranked.first(limit)
        board = self._board(mask)
        if board.count() < count:
            board.enter(np.flatnonzero(mask).astype(np.uint32).data)
        named = self._weigh_folders(board, mask)
        is_reranked = self._proximity or self._plan.meaning
        ranked = self._rerank(board, mask, limit) if is_reranked else Ranking(*board.best(max(limit, 1)))
        if named:
            ranked = self._led_by(named, board.scores_of(named), ranked)
        if is_reranked:
            self._reranked.append((mask, ranked))
        return ranked.first(limit)

    def scores_of(self, documents: list[int]) -> list[float]:
        """Without the bonuses that need positions."""
        return self._board(self._mask_of(documents)).scores_of(documents)

    def explain(self, documents: list[int]) -> list[dict[str, float]]:
        """The scores of documents that have been ranked, as parts that add up."""
        mask = self._mask_of(documents)
        explanations: dict[int, dict[str, float]] = {document: {} for document in documents}
        parts = [("words", self._words, Field.TEXT), ("feedback", self._feedback, None)]
        parts[1:1] = [(place.name.lower(), self._words, place) for place in self._recipe.field_bonuses]
        for name, words, place in parts:
            table = self._recipe.flag_table_of(place)
            board = self._scorer.score(self._recipe, self._parameters, words, mask.data.cast("B"), table)
            for document, score in zip(documents, board.scores_of(documents), strict=True):
                explanations[document][name] = score
        for name, rows, scores in self._weights.of_context(mask):
            for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
                explanations[row][name] = explanations[row].get(name, 0) + score
        for name, rows, scores in self._bonuses:
            for row, score in zip(rows[mask[rows]].tolist(), scores[mask[rows]].tolist(), strict=True):
                explanations[row][name] = score
        return [
            {name: value for name, value in explanations[document].items() if value or name == "words"}
            for document in documents
        ]

    def _mask_of(self, documents: list[int]) -> np.ndarray:
        mask = np.zeros(self._snapshot.row_count, bool)
        mask[documents] = True
        return mask

    def _board(self, mask: np.ndarray) -> Scoreboard:
        words = self._words + self._feedback
        board = self._scorer.score(self._recipe, self._parameters, words, mask.data.cast("B"))
        for _, rows, scores in self._weights.of_context(mask):
            board.add_scores(rows.astype(np.uint32).data, scores.data)
        return board

    def _weigh_folders(self, board: Scoreboard, mask: np.ndarray) -> list[int]:
        """Leaves their scores to the best few folders, and returns those of them that the query names."""
        words = [word for word in dict(self._plan.scored) if word.census.folders]
        if not words or self._plan.asks_for_folders or not self._recipe.uses_context:
            return []
        folders, met = np.unique(np.concatenate([word.census.folders for word in words]), return_counts=True)
        folders, met = folders[mask[folders]].astype(np.uint32), met[mask[folders]]
        scores = np.array(board.scores_of(folders.tolist()))
        order = np.lexsort((self._scorer.tie_order[folders], -scores))
        leading, others = order[:_LEADING_FOLDERS], order[_LEADING_FOLDERS:]
        if not any(fact.mask[folders].any() for fact in self._plan.facts):
            losses = scores[others] * (_OTHER_FOLDERS_SHARE - 1)
            board.add_scores(folders[others].data, losses.data)
            self._bonuses.append(("folder", folders[others], losses))
        if any(word.is_wide for word in words):
            return []
        named: list[int] = folders[
            leading[2 * met[leading] >= self._snapshot.lengths[folders[leading]]]
        ].tolist()
        return named

    def _led_by(self, folders: list[int], own_scores: list[float], ranked: Ranking) -> Ranking:
        """The folders go first, and gain the best score so that scores still fall down the list."""
        rest = [
            entry for entry in zip(ranked.documents, ranked.scores, strict=True) if entry[0] not in folders
        ]
        gain, rows = ranked.scores[0], np.array(folders)
        self._bonuses.append(("folder", rows, np.full(len(rows), gain)))
        return Ranking(
            folders + [document for document, _ in rest],
            [gain + score for score in own_scores] + [score for _, score in rest],
            ranked.is_led_by_a_stretch,
        )

    def _rerank(self, board: Scoreboard, mask: np.ndarray, limit: int) -> Ranking:
        meaning, (documents, scores) = self._plan.meaning, board.best(max(limit, CANDIDATES))
        top, rest = (
            documents[:CANDIDATES],
            list(zip(documents[CANDIDATES:], scores[CANDIDATES:], strict=True)),
        )
        if meaning and board.count() > CANDIDATES:
            related = set(meaning.related(mask, mask).tolist()).difference(top)
            top, rest = top + sorted(related), [entry for entry in rest if entry[0] not in related]
        candidates = np.sort(np.array(top, np.uint32))
        totals, is_whole = np.array(board.scores_of(candidates.tolist())), np.zeros(len(top), bool)
        parts: dict[str, np.ndarray] = {}
        if self._proximity and self._recipe.stretch:
            parts, is_whole = self._proximity.stretches(self._recipe.stretch, candidates)
        elif self._proximity and self._recipe.closeness:
            parts, is_whole = self._proximity.closeness(self._recipe.closeness, self._weights.idf, candidates)
        if meaning:
            parts["meaning"] = meaning.bonuses(candidates, sum(parts.values(), totals))
        for name, bonuses in parts.items():
            earned = bonuses * self._snapshot.documents[candidates]  # folders have rules of their own
            self._bonuses.append((name, candidates, earned))
            totals += earned
        order = np.lexsort((self._scorer.tie_order[candidates], -totals))
        return Ranking(
            candidates[order].tolist() + [entry[0] for entry in rest],
            totals[order].tolist() + [entry[1] for entry in rest],
            bool(is_whole[order[:1]].any()),
        )
