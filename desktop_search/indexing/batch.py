"""Reads a job's files into new segments. It runs in a worker process."""

import errno
import os
import stat
import time
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

import numpy as np
from xxhash import xxh3_64

from desktop_search import readers
from desktop_search.analysis.languages import user_languages
from desktop_search.folders.rules import Rules
from desktop_search.folders.walk import fingerprint, is_placeholder
from desktop_search.indexing.jobs import FileTask, Heartbeat, ReadJob, ReadResult
from desktop_search.readers.recognition import Recognize
from desktop_search.records.document import Document
from desktop_search.segments.builder import SegmentBuilder, Source
from desktop_search.segments.segment import write_segment
from desktop_search.store.directory import IndexDirectory, new_segment_name
from desktop_search.store.manifest import SegmentEntry

# A file may have become a link or a pipe since it was listed.
_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_CLOCK_TICK = 0.02
_COARSE_CLOCK_TICK = 2.0
_RESUMABLE_FROM = 1 << 20


def every_reader() -> str:
    """The reader of a file that stopped a worker: it is tried again when any reader improves."""
    return " ".join(sorted(readers.current_readers()))


class BatchReader:
    def __init__(
        self,
        job: ReadJob,
        directory: IndexDirectory,
        beat: Callable[[Heartbeat], None],
        recognize: Recognize | None = None,
    ) -> None:
        self._recognize = recognize
        self._job = job
        self._directory = directory
        self._beat = beat
        self._last_beat = (Heartbeat(), time.monotonic())
        self._rules = Rules(job.exclude)
        self._salt = 0
        """The rules' digest, once they have left out a member of the file being read."""
        self._result = ReadResult()
        self._builder = self._new_builder()

    def run(self) -> ReadResult:
        deadline = time.monotonic() + self._job.seconds
        for task in self._job.files:
            self._report(is_suspect=task.strikes > 0)
            self._read_file(task)
            self._result.files_read += 1
            if (
                self._result.segments
                or self._builder.peak_bytes > self._job.memory
                or time.monotonic() > deadline
            ):
                break
        self._report(is_suspect=False)
        self._flush()
        return self._result

    def _report(self, is_suspect: bool = True) -> None:
        heartbeat, now = Heartbeat(self._result.files_read if is_suspect else None), time.monotonic()
        if heartbeat != self._last_beat[0] or now > self._last_beat[1] + 1:
            self._last_beat = (heartbeat, now)
            self._beat(heartbeat)

    def _read_file(self, task: FileTask) -> None:
        try:
            status = _settled_status(task.path)
        except OSError:
            return
        if not stat.S_ISREG(status.st_mode):
            return
        source = Source(task.path, status.st_size, status.st_mtime)
        if task.problem or is_placeholder(status):
            self._add_name(
                source, task.problem or "cloud only: it is not stored on this computer", fingerprint(status)
            )
            return
        try:
            stream = open(task.path, "rb", opener=lambda name, flags: os.open(name, flags | _OPEN_FLAGS))  # noqa: SIM115
        except FileNotFoundError:
            return
        except OSError as error:
            # A change of permissions changes the fingerprint. Other faults pass unseen, so scans try again.
            stamp = fingerprint(status) if error.errno == errno.EACCES and os.name != "nt" else 0
            self._add_name(source, f"unreadable: {error.strerror}", stamp)
            return
        self._salt = 0
        with stream:
            self._add_documents(source, stream)
            after = os.fstat(stream.fileno())
        if fingerprint(after) == fingerprint(status) and not _may_change_unseen(status):
            self._builder.stamp(fingerprint(status) ^ self._salt)
        else:
            self._result.unsettled.append(task.path)

    def _add_name(self, source: Source, problem: str, stamp: int) -> None:
        kind = readers.kind_of(os.path.basename(source.path))
        self._builder.add(source, Document(kind=kind, problem=problem, reader=every_reader()))
        self._builder.stamp(stamp)

    def _add_documents(self, source: Source, stream: BinaryIO) -> None:
        start, prefix = 0, _PrefixDigest(stream, self._report)
        if resume := self._job.resumes.get(source.path):
            if self._rules.agree(resume.digest, digest := prefix.up_to(resume.offset)):
                self._salt = resume.digest ^ digest
                start, _, source.sequence, source.position, source.line, source.page = resume
                self._result.kept_rows[source.path] = resume.sequence
            else:
                prefix = _PrefixDigest(stream, self._report)
        first_sequence = source.sequence
        name = os.path.basename(source.path)
        for document in readers.read(
            name,
            stream,
            start=start,
            is_private=partial(self._is_left_out, source.path),
            on_slow=self._report,
            recognize=self._recognize,
        ):
            if source.sequence > first_sequence:
                self._report()
                if self._builder.peak_bytes > self._job.memory:
                    self._flush()
            if document.resume_at and document.resume_at >= _RESUMABLE_FROM:
                self._builder.add(source, document, prefix.up_to(document.resume_at) ^ self._salt)
            else:
                document.resume_at = None
                self._builder.add(source, document)
        if start:  # the file's first row was kept, so this one carries its new size and time
            self._builder.add(source, Document(continues=True, reader=every_reader()))

    def _is_left_out(self, path: str, member: str) -> bool:
        if self._rules.excludes_member(self._job.root, path, member):
            self._salt = self._rules.digest
            return True
        return self._rules.is_private_member(member)

    def _new_builder(self) -> SegmentBuilder:
        return SegmentBuilder(user_languages(), self._job.memory // 10)

    def _flush(self) -> None:
        if rows := self._builder.row_count:
            name = new_segment_name(self._job.batch, len(self._result.segments))
            seal = write_segment(
                self._directory.disk, self._directory.segments / name, self._builder.finish()
            )
            self._result.segments.append(SegmentEntry(name, seal, np.ones(rows, bool)))
            self._builder = self._new_builder()


class _PrefixDigest:
    """Hashes ever longer beginnings of a file without disturbing its reader."""

    def __init__(self, stream: BinaryIO, on_progress: Callable[[], None]) -> None:
        self._stream = stream
        self._on_progress = on_progress
        self._hash = xxh3_64()
        self._hashed = 0

    def up_to(self, offset: int) -> int:
        """Zero if the file cannot be read that far."""
        try:
            place = self._stream.tell()
            self._stream.seek(self._hashed)
            while self._hashed < offset and (chunk := self._stream.read(min(1 << 20, offset - self._hashed))):
                self._hash.update(chunk)
                self._hashed += len(chunk)
                self._on_progress()
            self._stream.seek(place)
        except OSError:
            return 0
        return self._hash.intdigest() if self._hashed == offset else 0


def _age(status: os.stat_result) -> float:
    return abs(time.time() - (status.st_mtime if os.name == "nt" else status.st_ctime))


def _settled_status(path: str) -> os.stat_result:
    """A second write within one tick of the file system's clock would leave the fingerprint as it is."""
    status = os.lstat(path)
    if (age := _age(status)) < _CLOCK_TICK:
        time.sleep(_CLOCK_TICK - age)
        status = os.lstat(path)
    return status


def _may_change_unseen(status: os.stat_result) -> bool:
    """FAT's clock ticks too slowly to wait for."""
    is_coarse = status.st_mtime_ns % 10**9 == 0 and status.st_ctime_ns % 10**7 == 0
    return is_coarse and _age(status) < _COARSE_CLOCK_TICK
