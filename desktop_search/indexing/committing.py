"""Publishes new rows, moves and deletions as one generation, so that a renamed file is never missing."""

import math
import os
import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from desktop_search.indexing.catalog import Catalog, rows_of_files
from desktop_search.indexing.dispatch import Assignment
from desktop_search.indexing.jobs import KeptRows, Move
from desktop_search.records.document import Kind
from desktop_search.segments.schema import FileEnd, Role, path_key
from desktop_search.store.change import ERASE_DELETED_WITHIN, ERASE_REPLACED_WITHIN, Change
from desktop_search.store.writer import StoreWriter

_MEMBER, _FOLDER = int(Role.MEMBER), int(Kind.FOLDER)


class Receipt(NamedTuple):
    """The files that a commit wrote, and the paths that must be looked at again."""

    written: list[int]
    """The keys of the paths whose rows are now up to date."""
    doubtful: list[str]
    """Paths whose stored rows were not as expected, and that need another look."""


def commit(
    writer: StoreWriter, finished: Sequence[Assignment], moves: list[Move], gone: Collection[int]
) -> Receipt:
    """Publishes one generation. `gone` has the keys of deleted files."""
    editor, read, left = _Editor(Change(writer.snapshot)), [], set(gone)
    for assignment in finished:
        result = assignment.result
        assert result
        editor.change.added += result.segments
        moved = {move.path for move in result.moves}
        read += [path_key(task.path) for task in assignment.tasks if task.path not in moved]
        moves = moves + result.moves
        left.update(
            path_key(path) for path, fingerprint in result.vacated.items() if editor.holds(path, fingerprint)
        )
        for path, kept in result.kept.items():
            editor.keep(path, kept)
    # Where a reading has a file's new rows, a move to that path is out of date.
    sources, targets = editor.move(moves, unless=set(read))
    snapshot, now = writer.snapshot, time.time()
    stays = np.zeros(snapshot.row_count, bool)
    stays[editor.staying] = True
    replaced = rows_of_files(snapshot, read + targets) & snapshot.live & ~stays
    editor.change.delete(replaced, now + ERASE_REPLACED_WITHIN)
    # The earlier versions under a path that is left can no longer be found by it, so they go soon.
    deleted = rows_of_files(snapshot, left) | (rows_of_files(snapshot, sources) & ~snapshot.live)
    editor.change.delete(deleted & ~stays, now + ERASE_DELETED_WITHIN)
    writer.commit(editor.change)
    return Receipt(read + targets, editor.doubtful)


class _Editor:
    """A translator of moves and kept pieces, which name files, into edits of the current rows."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.staying: list[int] = []
        self.doubtful: list[str] = []
        self._snapshot = change.snapshot
        self._catalog = Catalog(change.snapshot)

    def holds(self, path: str, fingerprint: int) -> bool:
        return bool((stored := self._catalog.at(path)) and stored.end.stamp == fingerprint)

    def keep(self, path: str, kept: KeptRows) -> None:
        stored = self._catalog.at(path)
        if not stored or len(stored.rows) != kept.stored_count:
            self.doubtful.append(path)
            return
        self.staying += stored.rows[: kept.leading]
        offsets = self._snapshot.column("offset").data
        for old_sequence, sequence, offset in kept.shifted:
            self.staying.append(row := stored.rows[old_sequence])
            if sequence != old_sequence:
                self.change.edit("sequence", [row], [sequence])
            if offset != offsets[row]:
                member = self._snapshot.describe(row)[1].member.partition("/")[2]
                self.change.edit("offset", [row], [offset])
                self.change.edit("document", [row], [path_key(path, f"{offset}/{member}")])

    def move(self, moves: list[Move], unless: set[int]) -> tuple[list[int], list[int]]:
        """Returns the keys of the paths that were left, and of those that were taken."""
        snapshot, sources, targets, moved = self._snapshot, [], [], set()
        fingerprints, roles, kinds, dates = (
            snapshot.column(name).data for name in ("stamp", "role", "kind", "date")
        )
        places: list[tuple[int, int, int, str]] = []
        times: list[tuple[int, float]] = []
        ends: list[tuple[int, ...]] = []
        for source, fingerprint, path, modified, end in moves:
            key, rows = path_key(path), self._catalog.rows_at(source_key := path_key(source))
            if not rows or fingerprints[rows[-1]] != fingerprint or key in unless or rows[0] in moved:
                self.doubtful += (source, path)
                continue
            unless.add(key)
            moved.add(rows[0])
            targets.append(key)
            ends.append((rows[-1], *end))
            sources += [source_key] * (source != path)
            is_folder = kinds[rows[0]] == _FOLDER
            for row in rows:
                is_member = roles[row] & _MEMBER
                if source != path:
                    document = path_key(path, snapshot.describe(row)[1].member) if is_member else key
                    places.append((row, key, document, path if is_folder else os.path.dirname(path)))
                if not is_folder and (not is_member or math.isnan(dates[row])):
                    times.append((row, modified))
            self.staying += rows
        self._edit(("file", "document", "folder"), places)
        self._edit(("modified",), times)
        self._edit(FileEnd._fields, ends)
        return sources, targets

    def _edit(self, names: Sequence[str], table: Sequence[tuple[Any, ...]]) -> None:
        """Each line of the table has a row, and then its values."""
        if table:
            rows, *columns = zip(*table, strict=True)
            for name, values in zip(names, columns, strict=True):
                self.change.edit(name, rows, values)
