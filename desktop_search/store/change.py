"""What one generation changes in the rows of the last."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from desktop_search.segments.patch import Values, column_values
from desktop_search.segments.schema import ROW_TYPES
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.snapshot import Snapshot

ERASE_DELETED_WITHIN = 10 * 60
ERASE_REPLACED_WITHIN = 23 * 60 * 60
"""On a desktop every save replaces a file, and erasing its old text means rewriting a whole segment."""


class Change:
    """New segments, deleted rows and edited columns, gathered to be committed together.

    Rows are numbered as in `snapshot`, which must still be the current one at the commit.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.added: list[SegmentEntry] = []
        self._deletions: list[tuple[np.ndarray, float]] = []
        self._edits: defaultdict[str, dict[int, object]] = defaultdict(dict)

    def delete(self, rows: np.ndarray, erase_by: float) -> "Change":
        """`rows` is a mask. One that is dead already gets the deadline too."""
        if rows.any():
            self._deletions.append((rows, erase_by))
        return self

    def edit(self, name: str, rows: Sequence[int], values: Sequence[object]) -> None:
        """Gives rows new values in one column. Those of `folder` are paths."""
        self._edits[name].update(zip(rows, values, strict=True))

    def by_segment(self) -> Iterator[tuple[SegmentEntry, dict[str, Values]]]:
        """Each old segment with its deletions made, and the edits that would make a difference to it."""
        snapshot, edits = self.snapshot, {}
        for name, edited in self._edits.items():
            dtype = object if name == "folder" else ROW_TYPES[name]
            edits[name] = Values(np.fromiter(edited, np.int64), np.array(list(edited.values()), dtype))
        for index, (entry, segment) in enumerate(
            zip(snapshot.manifest.segments, snapshot.segments, strict=True)
        ):
            first, end = snapshot.first_rows[index : index + 2]
            for mask, erase_by in self._deletions:
                if mask[first:end].any():
                    entry = entry.without(mask[first:end], erase_by)
            own = {}
            for name, (rows, new) in edits.items():
                if (inside := (first <= rows) & (rows < end)).any():
                    values = Values(rows[inside] - first, new[inside])
                    if (column_values(segment, name)[values.rows] != values.values).any():
                        own[name] = values
            yield entry, own
