"""Verifies an index: every checksum, and the structure of every segment."""

from collections.abc import Iterator

from desktop_search.errors import DamagedIndexError
from desktop_search.segments.check import check_rows, check_terms
from desktop_search.segments.segment import Segment
from desktop_search.store.directory import MANIFEST, IndexDirectory, read_manifest
from desktop_search.store.manifest import SegmentEntry

_STEP_BYTES = 16 << 20


def verify(directory: IndexDirectory, entry: SegmentEntry, with_structure: bool) -> Iterator[None]:
    """Reads a segment and its patch afresh, pausing every few megabytes. Raises DamagedIndexError."""
    segment = directory.open_segment(entry)
    for _ in _steps(segment, entry, with_structure):
        yield
        for file in segment.files:
            file.check_size()


def _steps(segment: Segment, entry: SegmentEntry, with_structure: bool) -> Iterator[None]:
    for section in (section for file in segment.files for section in file.sections.values()):
        size = len(section.unverified)
        for start in range(0, size, _STEP_BYTES):
            section.read(start, min(start + _STEP_BYTES, size))
            if size > _STEP_BYTES:
                segment.release_pages()
                yield
    if with_structure:
        check_rows(segment, entry.name, len(entry.live))
        yield from check_terms(segment, entry.name)


def find_damage(directory: IndexDirectory) -> list[DamagedIndexError]:
    """Empty for a sound index. A writer may be at work meanwhile."""
    while True:
        try:
            manifest = directory.read()
        except DamagedIndexError as error:
            return [error]
        damage = []
        for entry in (None, *manifest.entries) if manifest.generation else ():
            try:
                if entry is None:
                    read_manifest(directory.generation_folder(manifest.generation) / MANIFEST)
                else:
                    list(verify(directory, entry, with_structure=entry in manifest.segments))
            except DamagedIndexError as error:
                damage.append(error)
        if not damage or directory.read().generation == manifest.generation:
            return damage
