"""One generation, open for reading. It never changes, so the write path and the read path can share it.

Rows are numbered through all its segments, and a document's number is that of its first row.
"""

import math
import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import accumulate

import numpy as np

from desktop_search.loops.score import having_values
from desktop_search.records.document import Kind, Piece
from desktop_search.records.reasons import Reason
from desktop_search.segments.file import Seal
from desktop_search.segments.schema import ROW_TYPES, Details, Role, path_key
from desktop_search.segments.segment import Segment
from desktop_search.segments.upgrade import reason_from_sentence
from desktop_search.store.manifest import Manifest, SegmentEntry

_FOLDER = np.uint8(Kind.FOLDER)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def innermost(path: str, folders: Iterable[str]) -> str | None:
    """The chosen folder that `path` belongs to. Folders may be nested."""
    return max((folder for folder in folders if is_within(path, folder)), key=len, default=None)


class Snapshot:
    """The segments of one generation, seen as one table of rows."""

    def __init__(self, manifest: Manifest, files: Mapping[str, Segment]) -> None:
        """`files` are by name. Under a patch's name stands its segment with the patch applied."""
        self.manifest = manifest
        self.files = {name: files[name] for entry in manifest.entries for name in entry.file_names}
        self.segments = [files[entry.file_names[-1]] for entry in manifest.segments]
        self.vectors = [files[entry.name] for entry in manifest.vectors]
        self.first_rows = [0, *accumulate(len(entry.live) for entry in manifest.segments)]
        self.row_count = self.first_rows[-1]
        self._columns: dict[str, np.ndarray] = {}

    @classmethod
    def of_segment(cls, segment: Segment) -> "Snapshot":
        """For a segment that was never published."""
        return cls(
            Manifest(0, (SegmentEntry("", Seal(0, 0), np.ones(segment.row_count, bool)),)), {"": segment}
        )

    def column(self, name: str) -> np.ndarray:
        """One of `schema.ROW_TYPES`, for every row."""
        if (column := self._columns.get(name)) is None:
            column = self._columns[name] = _joined(
                [segment.column(name) for segment in self.segments], ROW_TYPES[name]
            )
        return column

    def values(self, name: str, rows: np.ndarray) -> np.ndarray:
        """A column at some ascending rows. Unlike `column`, it copies nothing of the others."""
        parts = np.split(rows, rows.searchsorted(self.first_rows[1:-1]))
        places = zip(self.segments, self.first_rows, parts, strict=False)
        return _joined([segment.column(name)[own - first] for segment, first, own in places], ROW_TYPES[name])

    def rows_with(self, name: str, wanted: set[int], within: np.ndarray) -> list[int]:
        """The rows of a mask that have one of a few keys in a column."""
        return [
            first + row
            for segment, first in zip(self.segments, self.first_rows, strict=False)
            for row in having_values(
                within[first : first + segment.row_count].data.cast("B"), segment.column(name).data, wanted
            )
        ]

    def having(self, role: Role) -> np.ndarray:
        """A mask of the rows with this role, dead ones too."""
        mask: np.ndarray = self.column("role") & np.uint8(role) != 0
        return mask

    @cached_property
    def live(self) -> np.ndarray:
        return _joined([entry.live for entry in self.manifest.segments], "?")

    @cached_property
    def visible(self) -> np.ndarray:
        """The live rows, less those of offline folders."""
        folders = self.manifest.folders
        if hidden := {path for path, record in folders.items() if record.is_hidden}:
            mask: np.ndarray = self.live & ~self.in_folders(
                lambda folder: innermost(folder, folders) in hidden
            )
            return mask
        return self.live

    @cached_property
    def documents(self) -> np.ndarray:
        """A mask of the visible rows that start a document."""
        mask: np.ndarray = self.visible & ~self.having(Role.CONTINUES) & (self.column("kind") != _FOLDER)
        return mask

    @cached_property
    def folders(self) -> np.ndarray:
        """A mask of the visible folders."""
        mask: np.ndarray = self.visible & (self.column("kind") == _FOLDER)
        return mask

    @cached_property
    def findable(self) -> np.ndarray:
        """A mask of all that can be a hit."""
        mask: np.ndarray = self.documents | self.folders
        return mask

    @cached_property
    def first_rows_of_files(self) -> np.ndarray:
        """A mask with one live row for each file. Folders do not count."""
        mask: np.ndarray = self.live & (self.column("sequence") == 0) & (self.column("kind") != _FOLDER)
        return mask

    @cached_property
    def document_count(self) -> int:
        return int(np.count_nonzero(self.documents))

    @cached_property
    def parts(self) -> dict[int, list[int]]:
        """For each document that has several rows, all of them in order."""
        later = np.flatnonzero(self.visible & self.having(Role.CONTINUES))
        if not len(later):
            return {}
        keys, order = self.values("document", later), np.argsort(self.values("sequence", later))
        firsts = self.rows_with("document", set(keys.tolist()), self.documents)
        first_keys = self.values("document", np.array(firsts, np.intp))
        by_key = {key: [row] for key, row in zip(first_keys.tolist(), firsts, strict=True)}
        for key, row in zip(keys[order].tolist(), later[order].tolist(), strict=True):
            by_key.get(key, []).append(row)
        return {rows[0]: rows for rows in by_key.values()}

    @cached_property
    def owners(self) -> np.ndarray:
        """Each row's document or folder, or `row_count` for a row that is not visible."""
        owners = np.arange(self.row_count, dtype=np.uint32)
        owners[~self.findable] = self.row_count
        for document, rows in self.parts.items():
            owners[rows] = document
        return owners

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each document's length in words."""
        return self._per_document("length", np.sum, "f8")

    @cached_property
    def word_count(self) -> float:
        return float(np.sum(self.lengths, where=self.documents))

    @cached_property
    def sizes(self) -> np.ndarray:
        return self._per_document("size", _latest)

    @cached_property
    def times(self) -> np.ndarray:
        return self._per_document("modified", _latest)

    @cached_property
    def dates(self) -> np.ndarray:
        """The date that each document states, or else its file's."""
        return np.where(np.isnan(stated := self.column("date")), self.times, stated)

    @cached_property
    def digests(self) -> np.ndarray:
        return self._per_document("digest", np.bitwise_xor.reduce)

    @cached_property
    def copy_keys(self) -> np.ndarray:
        """Equal for documents that are copies of each other. Zero for those without text.

        Different pictures may show the same few words, so theirs must agree in size too.
        """
        pictures = np.flatnonzero(self.column("kind") == np.uint8(Kind.IMAGE))
        if not len(read := pictures[self.digests[pictures] != 0]):
            return self.digests
        keys = self.digests.copy()
        keys[read] += self.values("size", read).astype(np.uint64)
        return keys

    @cached_property
    def next_due(self) -> float:
        """The earliest time at which a file is to be looked at again."""
        due = self.column("due")[self.live]
        return float(due[due > 0].min()) if due.any() else math.inf

    def rows_of(self, documents: np.ndarray) -> np.ndarray:
        """All the rows of some ascending documents, ascending."""
        if not self.parts:
            return documents
        heads, later = self._later_rows
        at = np.minimum(documents.searchsorted(heads), len(documents) - 1)
        if not len(documents) or not len(extra := later[documents[at] == heads]):
            return documents
        return np.sort(np.concatenate((documents, extra)))

    def locate(self, row: int) -> tuple[Segment, int]:
        """A row's segment, and its number there."""
        index = bisect_right(self.first_rows, row) - 1
        return self.segments[index], row - self.first_rows[index]

    def describe(self, row: int) -> tuple[str, Details]:
        """A row's path and details."""
        segment, row = self.locate(row)
        return segment.describe(row)

    def problem(self, row: int) -> Reason | None:
        segment, row = self.locate(row)
        if not (stored := segment.describe(row)[1].problem):
            return None
        return reason_from_sentence(stored) if segment.needs_upgrade else Reason.decode(stored)

    def piece(self, row: int) -> Piece | None:
        """The piece that starts with this row."""
        if not (digest := self.column("piece_digest").item(row)):
            return None
        start, size, role = (self.column(name).item(row) for name in ("offset", "piece_size", "role"))
        return Piece(start, size, digest, bool(role & Role.IN_MAILBOX))

    def find(self, path: str, member: str | None = None) -> int | None:
        """The number of the visible document or folder at this place."""
        return next(iter(self.rows_with("document", {path_key(path, member)}, self.findable)), None)

    def in_folders(self, is_wanted: Callable[[str], bool]) -> np.ndarray:
        """A mask of the rows whose file lies directly in a wanted folder."""
        masks = [
            np.array(list(map(is_wanted, segment.folders)), bool)[segment.column("folder")]
            for segment in self.segments
        ]
        return _joined(masks, "?")

    def in_root(self, root: str, roots: Iterable[str]) -> np.ndarray:
        """A mask of the rows that belong to one of the chosen folders."""
        return self.in_folders(lambda folder: innermost(folder, roots) == root)

    def rows_where(self, is_wanted: Callable[[Segment], bool]) -> np.ndarray:
        """A mask of all the rows of the wanted segments."""
        return np.repeat(np.array(list(map(is_wanted, self.segments)), bool), np.diff(self.first_rows))

    def release_pages(self) -> None:
        for file in self.files.values():
            file.release_pages()

    @cached_property
    def _later_rows(self) -> tuple[np.ndarray, np.ndarray]:
        pairs = np.array(
            [(head, row) for head, rows in self.parts.items() for row in rows[1:]], np.uint32
        ).reshape(-1, 2)
        return pairs[:, 0].copy(), pairs[:, 1].copy()

    def _per_document(
        self, name: str, combine: Callable[[np.ndarray], object], dtype: str = ""
    ) -> np.ndarray:
        if not (self.parts or dtype):
            return self.column(name)
        dtype = dtype or ROW_TYPES[name]
        column = np.concatenate(
            [np.empty(0, dtype), *(each.column(name) for each in self.segments)], dtype=dtype
        )
        for document, rows in self.parts.items():
            column[document] = combine(column[rows])
        return column


def _latest(values: np.ndarray) -> object:
    """A file that has grown keeps its first row, so only the last knows its size and time."""
    return values[-1]


def _joined(arrays: list[np.ndarray], dtype: str) -> np.ndarray:
    return arrays[0] if len(arrays) == 1 else np.concatenate([np.empty(0, dtype), *arrays])
