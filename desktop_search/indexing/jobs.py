"""The messages between the indexer and its workers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

import numpy as np

from desktop_search.records.reasons import Reason
from desktop_search.segments.schema import FileEnd
from desktop_search.store.manifest import Manifest, SegmentEntry


class Cause(IntEnum):
    """The reason that a file is to be read."""

    DIFFERS = auto()
    """A crawl of its whole folder found it new or changed, or it is due for another look."""
    HEARD = auto()
    """The watcher told of a change."""
    OUTDATED = auto()
    """It is the same, but its reader has improved."""
    RETRY = auto()
    """The user asked, so nothing stored may stand in for reading it."""


class FileTask(NamedTuple):
    """A file or folder to be indexed."""

    path: str
    size: int
    modified: float = 0.0
    cause: Cause = Cause.DIFFERS
    origin: str = ""
    """The path under which the index knows it, if it does."""
    strikes: int = 0
    """1 if it was in a job whose worker died, 2 if it was being read then."""
    company: int = 0
    """If not zero, the most files that a job which holds it may have."""
    problem: Reason | None = None
    """Set once it has stopped a worker. It is then indexed by name, without being opened."""


class Move(NamedTuple):
    """A new path or a new fingerprint for stored rows that otherwise stay as they are."""

    source: str
    stored_fingerprint: int
    """The rows must still have this, or they are another version's."""
    path: str
    modified: float
    end: FileEnd


@dataclass
class KeptRows:
    """The stored rows of a file that still hold beside its new ones."""

    stored_count: int
    leading: int
    """How many rows, counted from the first, stay as they are."""
    shifted: list[tuple[int, int, int]] = field(default_factory=list)
    """The old sequence, the new sequence and the new offset of each of the other kept rows."""


@dataclass
class ReadJob:
    """A job that reads some files of one chosen folder into new segments."""

    index: Path
    batch: str
    files: list[FileTask]
    root: str = ""
    exclude: Sequence[str] = ()
    """The user's patterns, which hold below `root`."""
    memory: int = 128 << 20
    """The bytes of memory that building one segment may take."""
    seconds: float = 2.0
    """No file is begun after this long, so that results show early."""
    is_fresh: bool = False
    """Whether it holds saves that someone may be waiting for."""
    ocr_threads: int = 0
    """The threads that OCR may use. Zero means no OCR."""

    @property
    def is_idle_work(self) -> bool:
        return self.ocr_threads > 0


@dataclass
class ReadResult:
    """The segments that a read job wrote, and the edits that it asks for in older ones."""

    segments: list[SegmentEntry] = field(default_factory=list)
    files_read: int = 0
    """How many of the job's files were read, counted from its first."""
    moves: list[Move] = field(default_factory=list)
    kept: dict[str, KeptRows] = field(default_factory=dict)
    vacated: dict[str, int] = field(default_factory=dict)
    """The old paths of files that have new rows under another name, and their stored fingerprints."""
    grown: set[str] = field(default_factory=set)
    """Files that are longer than they were."""
    unsettled: list[str] = field(default_factory=list)
    """Files that changed while they were read."""


@dataclass
class MergeJob:
    """A job that merges segments into one."""

    index: Path
    batch: str
    sources: list[SegmentEntry]
    is_idle_work = False


class MergeResult(NamedTuple):
    """A merged segment, and where each of its rows came from."""

    segment: SegmentEntry
    origins: np.ndarray
    """Each row's number among all the rows of the sources."""


@dataclass
class VectorMergeJob:
    """A job that merges vector files into one."""

    index: Path
    batch: str
    sources: list[SegmentEntry]
    is_idle_work = True


@dataclass
class EmbedJob:
    """A job that turns the passages of some documents into vectors."""

    index: Path
    batch: str
    manifest: Manifest
    documents: list[int]
    model: Path
    threads: int
    seconds: float = 5.0
    is_idle_work = True


class Heartbeat(NamedTuple):
    """A worker's sign of life."""

    suspect: int | None = None
    """The file to blame if the worker dies now."""


class Failure(NamedTuple):
    """An error that is no file's fault: of the disk that holds the index, of the index, or of the model."""

    error: Exception
    frames: str


class Death(NamedTuple):
    """The end of a worker in the middle of a job."""

    had_begun: bool
    suspect: int | None
    """The file that was being read, if the worker had said."""
    reason: Reason | None
    """Why we killed it. None if it crashed."""
    frames: str


Job = ReadJob | MergeJob | VectorMergeJob | EmbedJob
