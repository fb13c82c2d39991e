"""The messages between the indexer and its workers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from desktop_search.store.manifest import Manifest, SegmentEntry


class Resume(NamedTuple):
    """Where reading can go on if the file has only grown: the state before one of its rows."""

    offset: int
    digest: int
    sequence: int
    position: int
    line: int
    page: int


class FileTask(NamedTuple):
    path: str
    size: int
    strikes: int = 0
    """1 if it was in a job whose worker died, 2 if it was being read then."""
    problem: str | None = None
    """Set once it has stopped a worker. It is then indexed by name, without being opened."""


@dataclass
class ReadJob:
    index: Path
    batch: str
    files: list[FileTask]
    resumes: dict[str, Resume] = field(default_factory=dict)
    memory: int = 128 << 20
    """What one segment may take to build."""
    seconds: float = 2.0
    """No file is begun after this long, so that results show early."""
    ocr_threads: int = 0
    """Zero for no OCR."""
    root: str = ""
    exclude: Sequence[str] = ()
    """The user's patterns, which hold below `root`."""

    @property
    def is_idle_work(self) -> bool:
        return self.ocr_threads > 0


@dataclass
class ReadResult:
    segments: list[SegmentEntry] = field(default_factory=list)
    files_read: int = 0
    """How many of the job's files, from its first."""
    kept_rows: dict[str, int] = field(default_factory=dict)
    """For each file that had only grown, how many of its old rows still hold."""
    unsettled: list[str] = field(default_factory=list)
    """Files that changed while they were read."""


@dataclass
class MergeJob:
    index: Path
    batch: str
    sources: list[SegmentEntry]
    is_idle_work = False


@dataclass
class VectorMergeJob:
    index: Path
    batch: str
    sources: list[SegmentEntry]
    is_idle_work = True


@dataclass
class EmbedJob:
    index: Path
    batch: str
    manifest: Manifest
    documents: list[int]
    model: Path
    threads: int
    seconds: float = 5.0
    is_idle_work = True


class Heartbeat(NamedTuple):
    suspect: int | None = None
    """The file to blame if the worker dies now."""


Job = ReadJob | MergeJob | VectorMergeJob | EmbedJob
