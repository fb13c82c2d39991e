"""Finds again the hit that was opened the last time that a query was typed."""

from collections.abc import Callable
from typing import NamedTuple, Self

from desktop_search.records.results import Hit, Match, Results
from desktop_search.segments.schema import path_key

_DEEPEST = 200


class OpenedHit(NamedTuple):
    """The history's record of a hit that was opened."""

    key: int
    """A hash, so that the history holds no path."""
    was_full_match: bool

    @classmethod
    def of(cls, hit: Hit) -> Self:
        return cls(path_key(hit.path, hit.member), hit.match is Match.FULL)

    def is_met_by(self, hit: Hit) -> bool:
        """A full match that has become a near miss no longer has what it was opened for."""
        now = self.of(hit)
        return now.key == self.key and (now.was_full_match or not self.was_full_match)


def find_opened(opened: OpenedHit, first: Results, search: Callable[[int, int, bool], Results]) -> Hit | None:
    """`search` takes an offset, a limit, and whether to make snippets, which are most of a hit's cost."""
    hits = first.hits
    if first.has_more and not any(map(opened.is_met_by, hits)):
        rest = enumerate(search(len(hits), _DEEPEST, False).hits, len(hits))
        place = next((place for place, hit in rest if opened.is_met_by(hit)), None)
        hits = [] if place is None else search(place, 1, True).hits
    return next(filter(opened.is_met_by, hits), None)
