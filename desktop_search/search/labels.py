"""Finds the matches in what a hit is known by: its title, its name and its folders' names."""

from collections.abc import Sequence

import numpy as np

from desktop_search.analysis.tokens import encode
from desktop_search.loops.layout import FIELD_POSITIONS, Field, field_position
from desktop_search.loops.packed import document_of, position_of
from desktop_search.records.results import Hit
from desktop_search.search.context import Inheritance
from desktop_search.search.snippets import Snippets, character_ranges
from desktop_search.search.span_matchers import sorted_events
from desktop_search.store.family import Family

_NAME = field_position(Field.NAME)
_TITLE = field_position(Field.TITLE)


class LabelMarker:
    """The source of `Hit.title_highlights` and `Hit.path_highlights`."""

    def __init__(self, family: Family, snippets: Snippets) -> None:
        self._family = family
        self._snippets = snippets

    def mark(self, hits: dict[int, Hit], events: np.ndarray, inherited: Sequence[Inheritance]) -> None:
        """`hits` are by document, and `events` are those of their snippets."""
        for document, own in _in_labels(events).items():
            hit = hits[document]
            in_name = self._highlights(hit.name, _NAME, own)
            hit.title_highlights = (
                in_name if hit.title == hit.name else self._highlights(hit.title, _TITLE, own)
            )
            end = len(hit.path) + (len(hit.member) + 1 if hit.member else 0)
            hit.path_highlights = _shifted(in_name, end - len(hit.name))
        if telling := [each for each in inherited if not each.word.is_wide]:
            self._mark_folders(hits, telling)

    def _mark_folders(self, hits: dict[int, Hit], inherited: Sequence[Inheritance]) -> None:
        """Each word is marked in the nearest folder that has it."""
        family = self._family
        above = {
            document: {
                family.ancestor(document, steps) for each in inherited if (steps := each.steps.item(document))
            }
            for document in hits
        }
        if not len(rows := np.array(sorted(set().union(*above.values())), np.uint32)):
            return
        marks = {}
        for row, own in _in_labels(
            sorted_events([each.word.narrowed(1 << Field.NAME).events(rows, 0) for each in inherited])
        ).items():
            path, details = family.snapshot.describe(row)
            marks[row] = _shifted(self._highlights(details.name, _NAME, own), len(path) - len(details.name))
        for document, hit in hits.items():
            hit.path_highlights[:0] = sorted(
                mark for row in marks.keys() & above[document] for mark in marks[row]
            )

    def _highlights(self, label: str, first_position: int, events: list[int]) -> list[tuple[int, int]]:
        data = encode(label)
        return character_ranges(data, self._snippets.byte_ranges(data, first_position, events))[1]


def _in_labels(events: np.ndarray) -> dict[int, list[int]]:
    """The events that lie in a name or a title, by document."""
    positions = position_of(events)
    found: dict[int, list[int]] = {}
    for event in events[(positions >= _NAME) & (positions < _TITLE + FIELD_POSITIONS)].tolist():
        found.setdefault(document_of(event), []).append(event)
    return found


def _shifted(ranges: list[tuple[int, int]], offset: int) -> list[tuple[int, int]]:
    return [(start + offset, end + offset) for start, end in ranges]
