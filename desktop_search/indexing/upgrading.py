"""Converts a segment of format 2 from what it stores, so an offline folder loses nothing but its secrets."""

from functools import partial

import numpy as np

from desktop_search.analysis.languages import user_languages
from desktop_search.folders.rules import Rules
from desktop_search.indexing.catalog import EXCLUSIONS
from desktop_search.readers.secrets.screening import screen
from desktop_search.records.document import Document
from desktop_search.records.reasons import Code
from desktop_search.segments.builder import FileCursor, SegmentBuilder
from desktop_search.segments.schema import BLOCK_COLUMNS, FileEnd, Role, path_key
from desktop_search.segments.segment import Segment
from desktop_search.segments.upgrade import with_problem_codes
from desktop_search.store.manifest import Manifest, SegmentEntry
from desktop_search.store.snapshot import Snapshot, innermost
from desktop_search.store.text import TextReader


def converted(
    index: Snapshot, entry: SegmentEntry, segment: Segment
) -> tuple[list[Segment], list[np.ndarray], np.ndarray]:
    """Segments and masks whose merge replaces the old segment, and the old number of each merged row."""
    own = Snapshot(Manifest(segments=(entry,)), {entry.file_names[-1]: segment, entry.name: segment})
    screener, text, builder = _Screener(index), TextReader(own), SegmentBuilder(user_languages())
    is_kept = entry.live.copy()
    for row in np.flatnonzero(entry.live).tolist():
        path, document = segment.describe(row)[0], text.document(row)
        if screener.changes(path, document):
            is_kept[row] = False
            builder.add(_cursor(segment, row, path), document)
            builder.end_file(FileEnd(segment.column("stamp").item(row)))
    segments, masks = [with_problem_codes(segment)], [is_kept]
    if builder.row_count:
        masks.append(np.ones(builder.row_count, bool))
        segments.append(Segment.in_memory(builder.finish()))
    return segments, masks, np.concatenate((np.flatnonzero(is_kept), np.flatnonzero(entry.live & ~is_kept)))


def _cursor(segment: Segment, row: int, path: str) -> FileCursor:
    size, modified, sequence = (segment.column(name).item(row) for name in ("size", "modified", "sequence"))
    position, line, page = (segment.view(name)[segment.view("block_starts")[row]] for name in BLOCK_COLUMNS)
    return FileCursor(path, size, modified, sequence, position, line, page)


class _Screener:
    """A check of stored documents for the secrets that a reader would have left out."""

    def __init__(self, index: Snapshot) -> None:
        self._index = index
        self._rules = Rules(index.manifest.notes.get(EXCLUSIONS, ()))
        self._is_all_secret: dict[tuple[str, str | None], bool] = {}

    def changes(self, path: str, document: Document) -> bool:
        length = len(document.text)
        if length and document.continues and self._continues_a_secret(path, document.member):
            document.text = ""
        self._screen(path, document)
        return len(document.text) != length or document.holds_secret

    def _screen(self, path: str, document: Document) -> None:
        root = innermost(path, self._index.manifest.folders) or ""
        screen(document, partial(self._rules.allows_secrets, root, path))

    def _continues_a_secret(self, path: str, member: str | None) -> bool:
        """The first part may lie in another segment, converted or not."""
        if (path, member) not in self._is_all_secret:
            index, is_secret = self._index, False
            is_first = (index.column("document") == path_key(path, member)) & ~index.having(Role.CONTINUES)
            for row in np.flatnonzero(is_first & index.live).tolist():
                self._screen(path, first := TextReader(index).document(row))
                is_secret = bool(first.problem and first.problem.code in (Code.PASSWORDS, Code.CREDENTIALS))
            self._is_all_secret[path, member] = is_secret
        return self._is_all_secret[path, member]
