"""Counts the matches by type, date and folder, and words each count as a filter."""

import os
from collections import Counter
from datetime import date, datetime

import numpy as np

from desktop_search.query.filters import parse_filter
from desktop_search.query.parser import quoted
from desktop_search.records.document import DATED_BY_EVENT, Kind
from desktop_search.records.results import Facet, Facets
from desktop_search.search.filtering import filter_mask
from desktop_search.store.family import Family
from desktop_search.store.snapshot import Snapshot

_PERIODS = {"Today": "today", "Past week": "week", "Past month": "month", "Past year": "year"}
_MOST_FOLDERS = 8
_FIRST_YEAR = 1971
"""Earlier times are mostly unset clocks, and Windows cannot convert them."""


def count_facets(family: Family, mask: np.ndarray) -> Facets:
    snapshot = family.snapshot
    kinds = np.bincount(snapshot.column("kind")[mask], minlength=len(Kind)).tolist()
    types = [
        Facet("PDF" if kind is Kind.PDF else kind.name.title(), f"type:{kind.name.lower()}", kinds[kind])
        for kind in Kind
    ]
    dates = [
        Facet(
            label,
            f"modified:{value}",
            int(np.count_nonzero(mask & filter_mask(family, parse_filter("modified", value)[0]))),
        )
        for label, value in _PERIODS.items()
    ]
    return Facets(
        _largest(types),
        [facet for facet in dates if facet.matches] + _years(snapshot, mask & snapshot.documents),
        _largest(_folders(snapshot, mask & snapshot.documents))[:_MOST_FOLDERS],
    )


def _years(snapshot: Snapshot, mask: np.ndarray) -> list[Facet]:
    """Newest first. As with `date:`, a file that no event dates also counts in the year it was saved."""
    years = range(_FIRST_YEAR, date.today().year + 2)
    starts = np.array([datetime(year, 1, 1).timestamp() for year in years])
    is_twice_dated = mask & (snapshot.dates != snapshot.times)
    is_twice_dated[is_twice_dated] = ~np.isin(snapshot.column("kind")[is_twice_dated], DATED_BY_EVENT)
    stated, saved = (
        starts.searchsorted(times[is_twice_dated], "right") for times in (snapshot.dates, snapshot.times)
    )
    slots = np.concatenate((starts.searchsorted(snapshot.dates[mask], "right"), saved[saved != stated]))
    counts = np.bincount(slots, minlength=len(years) + 1)[1:-1].tolist()
    return [
        Facet(str(year), f"date:{year}", count) for year, count in zip(years, counts, strict=False) if count
    ][::-1]


def _folders(snapshot: Snapshot, mask: np.ndarray) -> list[Facet]:
    """The folders just below the deepest one that holds every match."""
    counts: Counter[str] = Counter()
    for segment, part in zip(snapshot.segments, np.split(mask, snapshot.first_rows[1:-1]), strict=False):
        numbers = np.bincount(segment.column("folder")[part])
        for number in np.flatnonzero(numbers).tolist():
            counts[segment.folders[number] + os.sep] += int(numbers[number])
    depth = os.path.commonprefix(list(counts)).rfind(os.sep) + 1  # noqa: RUF071, as drives may differ
    children: Counter[str] = Counter()
    for folder, count in counts.items():
        if (end := folder.find(os.sep, depth)) >= 0:
            children[folder[:end]] += count
    home = os.path.expanduser("~") + os.sep
    return [
        Facet(
            os.path.basename(path) or path,
            "in:" + quoted("~" + path[len(home) - 1 :] if path.startswith(home) else path),
            count,
        )
        for path, count in children.items()
    ]


def _largest(facets: list[Facet]) -> list[Facet]:
    return sorted(
        (facet for facet in facets if facet.matches), key=lambda facet: (-facet.matches, facet.label)
    )
