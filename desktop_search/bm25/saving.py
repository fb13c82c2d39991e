"""Saves a library index as a generation of the store, and loads it whole into memory.

Its one segment lies in the generation's own folder, so that the folder can be copied. Since it is never
mapped for searching, all but the postings is compressed.
"""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard

from desktop_search.errors import DamagedIndexError, DesktopSearchError, ObsoleteIndexError
from desktop_search.segments.check import check_terms
from desktop_search.segments.segment import Segment, write_segment
from desktop_search.store.directory import MANIFEST, POINTER, IndexDirectory, new_segment_name, read_manifest
from desktop_search.store.manifest import Manifest, SegmentEntry

_PACKED = {"terms": "u1", "term_index": "u4", "initials": "u4", "length": "u4", "stems": "u8"}


class SavedIndex(NamedTuple):
    """All that is saved of a library index."""

    description: dict[str, Any]
    """The recipe, its parameters and the analyzer."""
    sections: dict[str, np.ndarray]
    doc_ids: tuple[str, ...] | None


def save(root: Path, saved: SavedIndex) -> Path:
    import filelock

    packed = {"postings": saved.sections["postings"], "ids": _compressed(json.dumps(saved.doc_ids).encode())}
    packed |= {name: _compressed(saved.sections[name].tobytes()) for name in _PACKED}
    directory = IndexDirectory(root)
    directory.create()
    with filelock.FileLock(root / "save.lock"):
        try:
            previous = directory.read()
        except DamagedIndexError:
            previous = directory.read_spare()
        if previous.generation and "library" not in previous.notes:
            raise ValueError(f"{root} holds the app's own index. Save to another directory.")
        folder = directory.generation_folder(previous.generation + 1)
        directory.disk.make_folder(folder)
        name = new_segment_name()
        seal = write_segment(directory.disk, folder / name, packed)
        entry = SegmentEntry(f"../{folder.name}/{name}", seal, np.ones(len(saved.sections["length"]), bool))
        manifest = Manifest(previous.generation + 1, (entry,), notes={"library": saved.description})
        _unpacked(folder, manifest)
        directory.publish(manifest)
        directory.collect_garbage(manifest, keep_previous=True)
    return folder


def load(path: Path) -> SavedIndex:
    try:
        while (path / POINTER).exists():
            manifest = read_manifest(path / POINTER)
            try:
                return _unpacked(IndexDirectory(path).generation_folder(manifest.generation), manifest)
            except DamagedIndexError:
                if read_manifest(path / POINTER).generation == manifest.generation:
                    raise
        if (path / MANIFEST).exists():
            return _unpacked(path, read_manifest(path / MANIFEST))
    except ObsoleteIndexError:
        raise ValueError(
            f"The index in {path} is from Desktop Search 0.1. Build and save it again."
        ) from None
    except DamagedIndexError as damage:
        raise ValueError(f"The index in {path} is damaged: {damage.summary}.") from None
    except DesktopSearchError as error:
        raise ValueError(str(error)) from None
    raise ValueError(
        f"There is no index in {path}: it has no {POINTER} pointer, and is not a generation's folder."
    )


def _unpacked(folder: Path, manifest: Manifest) -> SavedIndex:
    if "library" not in manifest.notes:
        raise ValueError(f"{folder.parent} holds the app's own index. Open it with desktop_search.Engine.")
    (entry,) = manifest.segments
    segment = Segment.open(folder / os.path.basename(entry.name), entry.seal)
    try:
        sections = {"postings": segment["postings"].view(np.uint8).copy()}
        for name, dtype in _PACKED.items():
            sections[name] = np.frombuffer(zstandard.decompress(segment.view(name)), dtype)
        ids = json.loads(zstandard.decompress(segment.view("ids")))
    except (KeyError, ValueError, zstandard.ZstdError):
        raise DamagedIndexError(entry.name, "has a malformed section") from None
    if len(sections["length"]) != len(entry.live) or (ids and len(ids) != len(entry.live)):
        raise DamagedIndexError(entry.name, "has the wrong number of documents")
    list(check_terms(Segment.in_memory(sections), entry.name))
    return SavedIndex(manifest.notes["library"], sections, ids and tuple(ids))


def _compressed(data: bytes) -> np.ndarray:
    return np.frombuffer(zstandard.compress(data), np.uint8)
