"""A generation's manifest: everything about the index that is not inside a segment.

It is JSON that starts with its format, its generation and a checksum of the rest.
"""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from desktop_search.errors import DamagedIndexError, NewerFormatError, ObsoleteIndexError
from desktop_search.segments.file import FORMAT, Seal

_OLDEST_FORMAT = 2


class PatchEntry(NamedTuple):
    """A segment's patch as a manifest lists it."""

    name: str
    seal: Seal
    rows: int
    """How many rows it changes."""


@dataclass(frozen=True, eq=False)
class SegmentEntry:
    """A segment as a manifest lists it."""

    name: str
    seal: Seal
    live: np.ndarray
    """A mask of the rows that have not been deleted."""
    erase_by: float | None = None
    """The time by which a merge must have removed its dead rows, and the old values of patched ones."""
    patch: PatchEntry | None = None

    @property
    def file_names(self) -> tuple[str, ...]:
        return (self.name, self.patch.name) if self.patch else (self.name,)

    def is_due(self, time: float) -> bool:
        return self.erase_by is not None and self.erase_by <= time

    def without(self, rows: np.ndarray, erase_by: float) -> "SegmentEntry":
        live = self.live.copy()
        live[rows] = False
        return replace(self, live=live).due_by(erase_by)

    def due_by(self, time: float) -> "SegmentEntry":
        return replace(self, erase_by=time if self.erase_by is None else min(time, self.erase_by))


@dataclass(frozen=True)
class FolderRecord:
    """What was last seen of a chosen folder, to tell an absent drive from deleted files."""

    identity: str = ""
    mount: str = ""
    is_encrypted: bool = False
    is_remote: bool = False
    is_offline: bool = False
    missing_since: float | None = None
    """Since when it has been gone from a drive that is present."""
    is_hidden: bool = False
    is_erased: bool = False
    """Whether its text has been given up while it is offline."""
    is_scanned: bool = False
    skipped_mounts: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)
    """The folders below it that could not be listed, and why."""


@dataclass(frozen=True, eq=False)
class Manifest:
    """One generation: its segments, its vector files, and what was last seen of each folder."""

    generation: int = 0
    segments: tuple[SegmentEntry, ...] = ()
    folders: dict[str, FolderRecord] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    """JSON that belongs to whoever published it, such as the library's recipe."""
    vectors: tuple[SegmentEntry, ...] = ()

    @property
    def entries(self) -> tuple[SegmentEntry, ...]:
        return self.segments + self.vectors

    def encode(self) -> bytes:
        content = {
            "segments": list(map(_encode_entry, self.segments)),
            "vectors": list(map(_encode_entry, self.vectors)),
            "folders": {path: asdict(record) for path, record in self.folders.items()},
            "notes": self.notes,
        }
        checksum = _checksum(FORMAT, self.generation, content)
        return json.dumps(
            {"format": FORMAT, "generation": self.generation, "checksum": checksum, **content}
        ).encode()

    @classmethod
    def decode(cls, data: bytes, label: str) -> "Manifest":
        try:
            content = json.loads(data)
            version = int(content.pop("format"))
            generation, checksum = content.pop("generation", None), content.pop("checksum", None)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise DamagedIndexError(label, "cannot be read") from None

        def is_whole_as(known: int) -> bool:
            return known <= FORMAT and checksum == _checksum(known, generation, content)

        # Our own manifest with one bit of its version flipped is damage, not news from the future.
        flipped = (known for known in range(_OLDEST_FORMAT, FORMAT + 1) if (version ^ known).bit_count() == 1)
        if version > FORMAT and not any(map(is_whole_as, flipped)):
            raise NewerFormatError(
                f"The index has format {version}, from a newer Desktop Search, and was left "
                "untouched. Upgrade to use it."
            )
        if version < _OLDEST_FORMAT and not any(map(is_whole_as, flipped)):
            raise ObsoleteIndexError(label)
        if not is_whole_as(version):
            raise DamagedIndexError(label, "fails its checksum")
        segments, vectors = (tuple(map(_decode_entry, content[name])) for name in ("segments", "vectors"))
        folders = {path: FolderRecord(**record) for path, record in content["folders"].items()}
        return cls(generation, segments, folders, content["notes"], vectors)


def _checksum(version: int, generation: object, content: object) -> str:
    return xxh3_64_hexdigest(json.dumps([version, generation, content]).encode())


def _encode_entry(entry: SegmentEntry) -> dict[str, Any]:
    live = base64.b64encode(zlib.compress(np.packbits(entry.live).data, 1)).decode()
    return {
        "name": entry.name,
        "seal": entry.seal,
        "rows": len(entry.live),
        "live": live,
        "erase_by": entry.erase_by,
        "patch": entry.patch,
    }


def _decode_entry(stored: dict[str, Any]) -> SegmentEntry:
    bits = np.frombuffer(zlib.decompress(base64.b64decode(stored["live"])), np.uint8)
    live = np.unpackbits(bits, count=stored["rows"]).view(bool)
    patch = (patch := stored.get("patch")) and PatchEntry(patch[0], Seal(*patch[1]), patch[2])
    return SegmentEntry(stored["name"], Seal(*stored["seal"]), live, stored["erase_by"], patch)
