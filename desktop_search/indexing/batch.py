"""Indexes a job's files into new segments. It runs in a worker process."""

import time
from collections.abc import Callable
from functools import cached_property

from desktop_search.analysis.languages import user_languages
from desktop_search.folders.rules import Rules
from desktop_search.indexing.catalog import Catalog
from desktop_search.indexing.jobs import Heartbeat, ReadJob, ReadResult
from desktop_search.readers.recognition import Recognize
from desktop_search.records.document import Document
from desktop_search.segments.builder import FileCursor, SegmentBuilder
from desktop_search.segments.schema import FileEnd
from desktop_search.store.directory import IndexDirectory, new_segment_name
from desktop_search.store.reader import StoreReader


class Batch:
    """What the files of one job share: the segment being built, the stored index, and the heartbeat."""

    def __init__(
        self,
        job: ReadJob,
        directory: IndexDirectory,
        beat: Callable[[Heartbeat], None],
        recognize: Recognize | None = None,
    ) -> None:
        self.job = job
        self.recognize = recognize
        self.rules = Rules(job.exclude)
        self.result = ReadResult()
        self._directory = directory
        self._beat = beat
        self._last_beat = (Heartbeat(), time.monotonic())
        self._deadline = time.monotonic() + job.seconds
        self._builder = self._new_builder()
        self._latest_file: FileCursor | None = None

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(StoreReader(self._directory).snapshot())

    @property
    def is_full(self) -> bool:
        return bool(self.result.segments) or self._is_builder_full or time.monotonic() > self._deadline

    def report(self, is_suspect: bool = True) -> None:
        """Shows that the worker is alive, and whether the present file is to blame if it dies."""
        heartbeat, now = Heartbeat(self.result.files_read if is_suspect else None), time.monotonic()
        if heartbeat != self._last_beat[0] or now > self._last_beat[1] + 1:
            self._last_beat = (heartbeat, now)
            self._beat(heartbeat)

    def add(self, file: FileCursor, document: Document) -> None:
        if file is self._latest_file:
            self.report()
            if self._is_builder_full:
                self._flush()
        self._latest_file = file
        self._builder.add(file, document)

    def end_file(self, end: FileEnd) -> None:
        self._builder.end_file(end)

    def finish(self) -> ReadResult:
        self.report(is_suspect=False)
        self._flush()
        return self.result

    @property
    def _is_builder_full(self) -> bool:
        return self._builder.peak_bytes > self.job.memory

    def _new_builder(self) -> SegmentBuilder:
        return SegmentBuilder(user_languages(), self.job.memory // 10)

    def _flush(self) -> None:
        if rows := self._builder.row_count:
            name = new_segment_name(self.job.batch, len(self.result.segments))
            self.result.segments.append(self._directory.add_segment(name, self._builder.finish(), rows))
            self._builder = self._new_builder()
