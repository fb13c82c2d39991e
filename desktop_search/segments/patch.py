"""A patch gives some of a segment's rows new places and times, and leaves their words and text alone.

It is a small segment file that holds every change since its segment was written. The next merge folds it in.

NAME, NAME_rows     for each changed column, the new values and their rows
folders             further folders, numbered on from the segment's own
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from desktop_search.segments.schema import FileEnd, folder_section
from desktop_search.segments.segment import Segment

EDITABLE = ("file", "document", "folder", "sequence", "offset", "modified", *FileEnd._fields)
"""The columns on which no word depends."""
_ROWS = "_rows"


class Values(NamedTuple):
    """The new values for some rows of one column. Those of `folder` are paths."""

    rows: np.ndarray
    values: np.ndarray


def patched(segment: Segment, patch: Segment) -> Segment:
    arrays = {"folders": np.concatenate((segment["folders"], patch["folders"]))}
    for name in patch.sections.keys() & EDITABLE:
        arrays[name] = segment.column(name).copy()
        arrays[name][patch[name + _ROWS]] = patch[name]
    return segment.replacing(arrays, patch.files)


def patch_sections(
    original: Segment, current: Segment, changes: Mapping[str, Values]
) -> tuple[dict[str, np.ndarray], int]:
    """The patch that turns `original` into `current` with these changes, and how many rows it touches."""
    sections, is_touched = {"folders": folder_section([])}, np.zeros(original.row_count, bool)
    for name in EDITABLE:
        if name not in changes and current.sections.get(name) is original.sections.get(name):
            continue
        if name == "folder":
            column, sections["folders"] = _numbered_folders(original, current, changes.get(name))
        else:
            column = current.column(name).copy()
            if name in changes:
                column[changes[name].rows] = changes[name].values
        if len(rows := np.flatnonzero(column != original.column(name))):
            sections[name], sections[name + _ROWS] = column[rows], rows.astype(np.uint32)
            is_touched[rows] = True
    return sections, int(np.count_nonzero(is_touched))


def column_values(segment: Segment, name: str) -> np.ndarray:
    """A column as `Values` would give it."""
    column = segment.column(name)
    return np.array(segment.folders, object)[column] if name == "folder" else column


def _numbered_folders(
    original: Segment, current: Segment, change: Values | None
) -> tuple[np.ndarray, np.ndarray]:
    paths = column_values(current, "folder")
    if change:
        paths[change.rows] = change.values
    numbers = {folder: number for number, folder in enumerate(original.folders)}
    column = np.array([numbers.setdefault(path, len(numbers)) for path in paths.tolist()], np.uint32)
    return column, folder_section(list(numbers)[len(original.folders) :])
