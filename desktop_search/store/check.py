"""Verifies every checksum, and that the sections of each segment agree with one another."""

from collections.abc import Iterator

import numpy as np

from desktop_search.errors import DamagedIndexError
from desktop_search.loops.layout import STEM_TERM_BITS
from desktop_search.segments.schema import BLOCK_COLUMNS, ROW_TYPES
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import Keys, list_sizes
from desktop_search.store.directory import MANIFEST, IndexDirectory, read_manifest
from desktop_search.store.manifest import SegmentEntry

_STEP_BYTES = 16 << 20


def verify_pages(directory: IndexDirectory, entry: SegmentEntry) -> Iterator[None]:
    """Reads a segment afresh, pausing every few megabytes. Raises DamagedIndexError."""
    segment = directory.open_segment(entry)
    for section in segment.sections.values():
        size = len(section.unverified)
        for start in range(0, size, _STEP_BYTES):
            section.read(start, min(start + _STEP_BYTES, size))
            if size > _STEP_BYTES:
                segment.release_pages()
                yield


def find_damage(directory: IndexDirectory) -> list[DamagedIndexError]:
    """Empty for a sound index. A writer may be at work meanwhile."""
    while True:
        try:
            manifest = directory.read()
        except DamagedIndexError as error:
            return [error]
        damage = []
        for entry in (None, *manifest.files) if manifest.generation else ():
            try:
                if entry is None:
                    read_manifest(directory.generation_folder(manifest.generation) / MANIFEST)
                    continue
                list(verify_pages(directory, entry))
                if entry in manifest.segments and (
                    fault := _structural_fault(directory.open_segment(entry), len(entry.live))
                ):
                    raise DamagedIndexError(entry.name, fault)
            except DamagedIndexError as error:
                damage.append(error)
        if not damage or directory.read().generation == manifest.generation:
            return damage


def _structural_fault(segment: Segment, rows: int) -> str | None:
    def size(name: str) -> int:
        return len(segment.sections[name].unverified)

    dictionary = segment.dictionary()
    terms, blocks = len(dictionary), len(segment["text_starts"]) - 1
    counts = dict.fromkeys(ROW_TYPES.keys() & segment.sections.keys(), rows) | dict.fromkeys(
        BLOCK_COLUMNS, blocks
    )
    counts |= {
        "block_starts": rows + 1,
        "detail_starts": rows + 1,
        "box_starts": rows + 1,
    }
    for name, count in counts.items():
        if len(segment[name]) != count:
            return f"has the wrong number of {name}"
    ends = {"text_starts": size("text"), "block_starts": blocks}
    for name, end in (ends | {"detail_starts": size("details"), "box_starts": size("boxes")}).items():
        if not _ascends(segment[name]) or segment[name][-1] > end:
            return f"has disordered {name}"
    lines, selection = dictionary.entries(0, terms, 0)
    if list_sizes(selection).sum() > len(segment.postings.unverified):
        return "has lists that run past its end"
    order, differs = Keys.from_lines(lines).sort(np.arange(terms))
    ranks = np.empty(terms, np.int64)
    ranks[order] = np.cumsum(differs)
    if not (_ascends(ranks) and _ascends(segment["stems"])):
        return "has an unsorted dictionary"
    if (segment["stems"] & np.uint64((1 << STEM_TERM_BITS) - 1) >= terms).any() or (
        segment["folder"] >= len(segment.folders)
    ).any():
        return "refers to a term or folder that it lacks"
    return None


def _ascends(values: np.ndarray) -> bool:
    return bool((values[1:] >= values[:-1]).all())
