"""What a snapshot holds of each file, found by its path, its inode or its content."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from desktop_search.folders.rules import Rules
from desktop_search.readers.catalogue import current_readers
from desktop_search.segments.schema import ANALYZER, FileEnd, Role, label_key, path_key
from desktop_search.store.snapshot import Snapshot

EXCLUSIONS = "exclusions"
"""The manifest's note of the patterns that the index obeys."""
RULES = "rules"
"""And its note of the digest of all the rules."""
_LOOKUPS_BEFORE_SORTING = 16


def outdated_rows(snapshot: Snapshot, rows: np.ndarray) -> np.ndarray:
    """Which of these rows were made by a reader or an analyzer that has since improved."""
    in_old_segment = snapshot.rows_where(lambda segment: segment.analyzer != ANALYZER)[rows]
    current = list(map(label_key, current_readers()))
    outdated: np.ndarray = in_old_segment | ~np.isin(snapshot.column("reader")[rows], current)
    return outdated


def rows_of_files(snapshot: Snapshot, keys: Collection[int]) -> np.ndarray:
    """A mask of the rows of the files with these `path_key`s, dead ones too."""
    mask: np.ndarray = np.isin(snapshot.column("file"), np.fromiter(keys, np.uint64, len(keys)))
    return mask


class StoredFile:
    """The live rows of one file, in order."""

    def __init__(self, snapshot: Snapshot, rows: list[int]) -> None:
        self.snapshot = snapshot
        self.rows = rows

    @cached_property
    def path(self) -> str:
        return self.snapshot.describe(self.rows[0])[0]

    @cached_property
    def end(self) -> FileEnd:
        return FileEnd(*[self.snapshot.column(name).item(self.rows[-1]) for name in FileEnd._fields])

    @property
    def size(self) -> int:
        own_rows = np.array(self.rows)[~self.having(Role.MEMBER)]
        return int(self.snapshot.column("size")[own_rows[-1]]) if len(own_rows) else 0

    @property
    def has_pieces(self) -> bool:
        return any(map(self.snapshot.piece, self.rows[:2]))

    def having(self, role: Role) -> np.ndarray:
        """A mask of the file's rows that have this role."""
        mask: np.ndarray = self.snapshot.column("role")[self.rows] & np.uint8(role) != 0
        return mask

    def is_as_read_today(self) -> bool:
        """Whether it has all its rows, and reading the same bytes again would give the same ones."""
        last = self.rows[-1]
        return (
            self.snapshot.column("sequence").item(last) == len(self.rows) - 1
            and bool(self.snapshot.column("role").item(last) & Role.ENDS_FILE)
            and not self.end.failures
            and not outdated_rows(self.snapshot, np.array(self.rows)).any()
        )

    def suits(self, rules: Rules, root: str, path: str) -> bool:
        """Whether the rules would leave out just the same of it at `path`."""
        if self.end.rules not in (0, rules.digest):
            return False
        if not rules.patterns or path == self.path:
            return True
        members = (self.snapshot.describe(row)[1].member for row in self.rows[1:])
        return not self.end.rules and not any(
            rules.excludes_member(root, path, member) for member in members if member
        )


class Catalog:
    """A lookup of a snapshot's files. Each column is indexed when it is first needed."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._indexes = {name: _ColumnIndex(snapshot, name) for name in ("file", "inode", "content", "size")}

    def at(self, path: str) -> StoredFile | None:
        rows = self.rows_at(path_key(path))
        return StoredFile(self.snapshot, rows) if rows else None

    def where(self, column: str, value: int) -> Iterator[StoredFile]:
        """The files that have a row with this value, which zero never is."""
        for row in self._indexes[column].rows(value):
            is_alone = self.snapshot.column("sequence").item(row) == 0 and column != "size"
            yield StoredFile(
                self.snapshot, [row] if is_alone else self.rows_at(self.snapshot.column("file").item(row))
            )

    def rows_at(self, key: int) -> list[int]:
        """The rows of the file with this `path_key`, in order."""
        rows = self._indexes["file"].rows(key)
        if len(rows) > 1:
            rows.sort(key=self.snapshot.column("sequence").data.__getitem__)
        return rows


class _ColumnIndex:
    """A lookup of the live rows by one column's value.

    It sorts the column only after several lookups, because one save makes too few to repay that.
    """

    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self._snapshot = snapshot
        self._name = name
        self._lookups = 0

    def rows(self, value: int) -> list[int]:
        self._lookups += 1
        if not value:
            return []
        if self._lookups <= _LOOKUPS_BEFORE_SORTING:
            found: list[int] = np.flatnonzero(
                (self._snapshot.column(self._name) == value) & self._snapshot.live
            ).tolist()
            return found
        values, rows = self._sorted
        first = bisect_left(values, value)
        if first == len(values) or values[first] != value:
            return []
        is_single = first + 1 == len(values) or values[first + 1] != value
        return [rows[first]] if is_single else rows[first : bisect_right(values, value, first)].tolist()

    @cached_property
    def _sorted(self) -> tuple[memoryview, memoryview]:
        column = self._snapshot.column(self._name)
        rows = np.flatnonzero(self._snapshot.live & (column != 0)).astype(np.uint32)
        rows = rows[np.argsort(column[rows])]
        return column[rows].data, rows.data
