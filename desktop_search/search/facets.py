"""Counts the matches by type, date and folder, and words each count as a filter."""

import os
from collections import Counter

import numpy as np

from desktop_search.query.filters import parse_filter
from desktop_search.query.parser import quoted
from desktop_search.records.document import Kind
from desktop_search.records.results import Facet, Facets
from desktop_search.search.filtering import filter_mask
from desktop_search.store.family import Family
from desktop_search.store.snapshot import Snapshot

_PERIODS = {"Today": "today", "Past week": "week", "Past month": "month", "Past year": "year"}
_MOST_FOLDERS = 8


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
        [facet for facet in dates if facet.matches],
        _largest(_folders(snapshot, mask & snapshot.documents))[:_MOST_FOLDERS],
    )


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
