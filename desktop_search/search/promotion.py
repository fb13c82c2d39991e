"""Picks the near misses that go before the full matches."""

import numpy as np

from desktop_search.records.results import Match
from desktop_search.search.matchers import AllOf
from desktop_search.search.options import Options
from desktop_search.search.rank import Ranker
from desktop_search.search.tiers import Tier

_MOST_PROMOTED = 2
_WORDS = range(3, 13)
"""With fewer, one word is all that a near miss has. More are not a remembered stretch."""


def leading(tier: Tier, ranker: Ranker) -> Tier:
    mask = np.zeros_like(tier.mask)
    mask[ranker.best(tier.mask, tier.size, _MOST_PROMOTED).documents] = True
    return Tier.of(tier.match, tier.plan, mask)


def outscoring(full: Tier, ranker: Ranker, documents: np.ndarray, options: Options) -> Tier | None:
    """Those that lack just one word, likely a wrong one, and clearly outscore every full match."""
    clauses = full.plan.clauses
    loose = [clause.matcher for clause in clauses if clause.may_be_missing]
    if not (
        options.recipe.stretch and options.near_misses and options.is_best_first and len(loose) in _WORDS
    ):
        return None
    best = ranker.best(full.mask, full.size, 1)
    if best.is_led_by_a_stretch or not documents[best.documents[0]]:
        return None
    met = sum(matcher.bound().view(np.uint8) for matcher in loose)
    firm = AllOf([clause.matcher for clause in clauses if not clause.may_be_missing])
    near = firm.match(documents & ~full.mask & (met >= len(loose) - 1))
    if not (count := int(np.count_nonzero(near))):
        return None
    promoted = np.zeros_like(near)
    documents_ahead, scores, _ = ranker.best(near, count, _MOST_PROMOTED)
    for document, score in zip(documents_ahead, scores, strict=True):
        promoted[document] = score > best.scores[0] + ranker.margin
    return Tier.of(Match.PARTIAL, full.plan, promoted) if promoted.any() else None
