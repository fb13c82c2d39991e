"""The index's folder, and the order of writes that keeps it whole through a power cut.

    current.json                        the pointer: a copy of the current generation's manifest
    generation-00000012/manifest.json   the spare copy, from which a damaged pointer is restored
    segments/0123456789abcdef.segment   a segment, a patch or a vector file

One process at a time may change it.
"""

import os
import re
from collections.abc import Container, Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from desktop_search.disk import Disk
from desktop_search.errors import DamagedIndexError
from desktop_search.segments.patch import patched
from desktop_search.segments.schema import ANALYZER
from desktop_search.segments.segment import Segment, write_segment
from desktop_search.store.manifest import Manifest, SegmentEntry
from desktop_search.store.snapshot import Snapshot

POINTER = "current.json"
MANIFEST = "manifest.json"
_GENERATION = re.compile(r"generation-\d{8,}")
_SEGMENT = re.compile(r"[0-9a-f]{16}\.segment")


def new_segment_name(batch: str | None = None, number: int = 0) -> str:
    """Names that start with the same `batch`, from `new_batch`, are spared together while being written."""
    return f"{batch or new_batch()}{number:04x}.segment"


def new_batch() -> str:
    return os.urandom(6).hex()


class IndexDirectory:
    """The folder that holds an index."""

    def __init__(self, root: Path, disk: Disk | None = None) -> None:
        self.root = root
        self.disk = disk or Disk()
        self.pointer = root / POINTER
        self.segments = root / "segments"

    def generation_folder(self, generation: int) -> Path:
        return self.root / f"generation-{generation:08}"

    def create(self) -> None:
        """Also settles a publish whose outcome was unknown, so that what is seen now outlasts a power cut."""
        self.disk.make_folder(self.segments)
        self.disk.sync_folder(self.root)
        self.disk.sync_folder(self.root.parent)

    def read(self) -> Manifest:
        """The current generation. Generation 0 is the empty index before the first publish."""
        try:
            return read_manifest(self.pointer)
        except DamagedIndexError:
            # A first publish makes its folder before the pointer, so only a later one proves a loss.
            if self.pointer.exists() or any(
                folder > self.generation_folder(1) for folder in self._generations()
            ):
                return read_manifest(self.pointer)
            return Manifest()

    def read_spare(self) -> Manifest:
        """The newest manifest that is whole, or an empty one numbered after every generation seen."""
        folders = self._generations()
        for folder in reversed(folders):
            with suppress(DamagedIndexError):
                return read_manifest(folder / MANIFEST)
        return Manifest(int(folders[-1].name.partition("-")[2]) if folders else 0)

    def add_segment(
        self, name: str, sections: Mapping[str, np.ndarray], rows: int, analyzer: str = ANALYZER
    ) -> SegmentEntry:
        """Writes a file that is not yet part of any generation."""
        seal = write_segment(self.disk, self.segments / name, sections, analyzer)
        return SegmentEntry(name, seal, np.ones(rows, bool))

    def open_segment(
        self, entry: SegmentEntry, opened: MutableMapping[str, Segment] | None = None
    ) -> Segment:
        """With its patch applied. `opened` holds what is open already, by file name, and gains the rest."""
        opened = {} if opened is None else opened
        if entry.name not in opened:
            opened[entry.name] = Segment.open(self.segments / entry.name, entry.seal)
        if entry.patch and entry.patch.name not in opened:
            patch = Segment.open(self.segments / entry.patch.name, entry.patch.seal)
            opened[entry.patch.name] = patched(opened[entry.name], patch)
        return opened[entry.file_names[-1]]

    def open_snapshot(self, manifest: Manifest, opened: Mapping[str, Segment] | None = None) -> Snapshot:
        """`opened` are files that are open already, by name."""
        files = dict(opened or {})
        for entry in manifest.entries:
            self.open_segment(entry, files)
        return Snapshot(manifest, files)

    def publish(self, manifest: Manifest, published: Container[str] = ()) -> None:
        """Makes `manifest` current. If this raises, either it or the generation before it is current.

        `published` names the files that an earlier generation has made durable.
        """
        new = [entry for entry in manifest.entries if entry.file_names[-1] not in published]
        for entry in new:
            for name in entry.file_names:
                if name not in published:
                    self.disk.sync_file(self.segments / name)
            self.open_segment(entry)
        if new:
            self.disk.sync_folder(self.segments)
        content = manifest.encode()
        folder = self.generation_folder(manifest.generation)
        self.disk.make_folder(folder)
        self.disk.write(folder / MANIFEST, content)
        self.disk.sync_folder(folder)
        self.disk.sync_folder(self.root)
        read_manifest(folder / MANIFEST)
        self.disk.write_atomically(self.pointer, content)

    def collect_garbage(
        self, current: Manifest, batches_in_progress: Container[str] = (), keep_previous: bool = False
    ) -> bool:
        """Deletes our own files that `current` does not need. False if another program holds one."""
        needed = {name for entry in current.entries for name in entry.file_names}
        garbage = [
            path
            for path in _segments_in(self.segments)
            if path.name not in needed and path.name[:12] not in batches_in_progress
        ]
        kept = {self.generation_folder(current.generation - back) for back in range(1 + keep_previous)}
        for folder in self._generations():
            if folder not in kept:
                garbage += (*_segments_in(folder), folder / MANIFEST, folder)
        is_clean = True
        for path in garbage:
            try:
                self.disk.remove(path)
            except OSError:
                is_clean = False
        return is_clean

    def _generations(self) -> list[Path]:
        names = os.listdir(self.root) if self.root.is_dir() else []
        return [self.root / name for name in sorted(names) if _GENERATION.fullmatch(name)]


def _segments_in(folder: Path) -> list[Path]:
    return [folder / name for name in os.listdir(folder) if _SEGMENT.fullmatch(name)]


def read_manifest(path: Path) -> Manifest:
    try:
        return Manifest.decode(path.read_bytes(), path.name)
    except FileNotFoundError:
        raise DamagedIndexError(path.name, "is missing") from None
