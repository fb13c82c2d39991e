"""Changes the index one generation at a time. Only the process that holds the writer's lock has one."""

import time
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from desktop_search.errors import DamagedIndexError, IndexingError
from desktop_search.loops.layout import MAX_DOCUMENTS
from desktop_search.segments.patch import EDITABLE, Values, column_values, patch_sections
from desktop_search.segments.segment import Segment
from desktop_search.store.change import ERASE_REPLACED_WITHIN, Change
from desktop_search.store.directory import MANIFEST, IndexDirectory, new_segment_name, read_manifest
from desktop_search.store.manifest import FolderRecord, Manifest, PatchEntry, SegmentEntry


class StoreWriter:
    """Publishes each change as a generation, and holds the latest as `snapshot`. One thread at a time."""

    def __init__(self, directory: IndexDirectory) -> None:
        """Opens whatever is sound, and publishes that if anything was lost."""
        self.directory = directory
        self.damage: list[DamagedIndexError] = []
        """What was found wrong, and has been dropped or restored."""
        try:
            manifest = directory.read()
            if manifest.generation:
                read_manifest(directory.generation_folder(manifest.generation) / MANIFEST)
            else:
                manifest = directory.read_spare()
        except DamagedIndexError as error:
            self.damage.append(error)
            manifest = directory.read() if error.file == MANIFEST else directory.read_spare()
        directory.create()
        opened: dict[str, Segment] = {}
        for entry in manifest.entries:
            try:
                directory.open_segment(entry, opened)
            except DamagedIndexError as error:
                self.damage.append(error)
        self.snapshot = directory.open_snapshot(_keeping(manifest, opened), opened)
        if self.damage or (manifest.generation and not directory.pointer.exists()):
            self._publish(self.snapshot.manifest)

    def commit(
        self,
        change: Change | None = None,
        folders: dict[str, FolderRecord] | None = None,
        notes: dict[str, Any] | None = None,
    ) -> None:
        """Publishes nothing if nothing would differ."""
        snapshot, old = self.snapshot, self.snapshot.manifest
        change = change or Change(snapshot)
        assert change.snapshot is snapshot, "its rows are numbered for another generation"
        if snapshot.row_count + sum(len(entry.live) for entry in change.added) > MAX_DOCUMENTS:
            raise IndexingError(
                f"The index is full at {MAX_DOCUMENTS:,} documents. Remove or exclude some folders."
            )
        entries = [self._edited(entry, edits) for entry, edits in change.by_segment()]
        new = replace(
            old,
            segments=(*entries, *change.added),
            folders=old.folders if folders is None else folders,
            notes=notes or old.notes,
        )
        if (new.segments, new.folders, new.notes) != (old.segments, old.folders, old.notes):
            self._publish(new)

    def commit_vectors(self, vectors: Sequence[SegmentEntry]) -> None:
        self._publish(replace(self.snapshot.manifest, vectors=tuple(vectors)))

    def commit_merge(
        self, sources: Sequence[SegmentEntry], merged: SegmentEntry, origins: np.ndarray
    ) -> None:
        """`sources` are as they were when the merge began. What has changed since is carried over.

        `origins` gives each merged row's number among all the rows of the sources.
        """
        others = {entry.name: entry for entry in self.snapshot.manifest.segments}
        current = [others.pop(source.name, None) for source in sources]
        live, deadlines = [], []
        for source, entry in zip(sources, current, strict=True):
            live.append(entry.live if entry else np.zeros_like(source.live))
            if not np.array_equal(live[-1], source.live):
                deadlines.append((entry and entry.erase_by) or 0.0)
        merged = replace(merged, live=np.concatenate(live)[origins], erase_by=min(deadlines, default=None))
        merged = self._edited(merged, self._edits_since(sources, current, merged, origins))
        self._publish(replace(self.snapshot.manifest, segments=(merged, *others.values())))

    def drop(self, names: Container[str]) -> None:
        """Gives up the segments that have these files. Their rows are then missing, and so are read again."""
        kept = {name for name in self.snapshot.files if name not in names}
        self._publish(_keeping(self.snapshot.manifest, kept))

    def reopen_touched(self) -> None:
        """Opens afresh what another program has written to, since reading a shortened map is fatal."""
        untouched = {name: file for name, file in self.snapshot.files.items() if file.is_untouched()}
        if len(untouched) < len(self.snapshot.files):
            self.snapshot = self.directory.open_snapshot(self.snapshot.manifest, untouched)

    def check_pointer(self) -> None:
        """Raises DamagedIndexError if the pointer or its spare has been damaged since it was written."""
        if generation := self.snapshot.manifest.generation:
            read_manifest(self.directory.pointer)
            read_manifest(self.directory.generation_folder(generation) / MANIFEST)

    def collect_garbage(self, batches_in_progress: Container[str] = ()) -> bool:
        return self.directory.collect_garbage(self.snapshot.manifest, batches_in_progress)

    def _edits_since(
        self,
        sources: Sequence[SegmentEntry],
        current: Sequence[SegmentEntry | None],
        merged: SegmentEntry,
        origins: np.ndarray,
    ) -> dict[str, Values]:
        """What the sources' patches have gained while they were being merged."""
        found: dict[str, list[Values]] = {}
        first = 0
        for source, entry in zip(sources, current, strict=True):
            if entry and entry.patch != source.patch:
                old, new = self.directory.open_segment(merged), self.snapshot.files[entry.file_names[-1]]
                rows = np.flatnonzero((first <= origins) & (origins < first + len(source.live)))
                for name in EDITABLE:
                    values = column_values(new, name)[origins[rows] - first]
                    if (differs := values != column_values(old, name)[rows]).any():
                        found.setdefault(name, []).append(Values(rows[differs], values[differs]))
            first += len(source.live)
        return {name: Values(*map(np.concatenate, zip(*parts, strict=True))) for name, parts in found.items()}

    def _edited(self, entry: SegmentEntry, edits: Mapping[str, Values]) -> SegmentEntry:
        if not edits or not entry.live.any():
            return entry
        opened = dict(self.snapshot.files)
        current = self.directory.open_segment(entry, opened)
        sections, rows = patch_sections(opened[entry.name], current, edits)
        file = self.directory.add_segment(new_segment_name(), sections, 0)
        patched = replace(entry, patch=PatchEntry(file.name, file.seal, rows))
        # A folder's old name is text too.
        return patched.due_by(time.time() + ERASE_REPLACED_WITHIN) if "folder" in edits else patched

    def _publish(self, manifest: Manifest) -> None:
        """After a failure the outcome is unknown, so delete nothing: make a new writer, which looks first."""
        wanted = {name for entry in manifest.entries if entry.live.any() for name in entry.file_names}
        manifest = replace(_keeping(manifest, wanted), generation=manifest.generation + 1)
        self.directory.publish(manifest, self.snapshot.files)
        self.snapshot = self.directory.open_snapshot(manifest, self.snapshot.files)


def _keeping(manifest: Manifest, names: Container[str]) -> Manifest:
    segments, vectors = (
        tuple(entry for entry in entries if all(name in names for name in entry.file_names))
        for entries in (manifest.segments, manifest.vectors)
    )
    return replace(manifest, segments=segments, vectors=vectors)
