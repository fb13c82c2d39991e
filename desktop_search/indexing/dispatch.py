"""Hands the backlog and the merges to workers, and commits what they make."""

import logging
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from desktop_search.errors import IndexingError
from desktop_search.indexing.backlog import Backlog
from desktop_search.indexing.jobs import FileTask, Job, MergeJob, ReadJob, ReadResult
from desktop_search.indexing.merging import ERASE_REPLACED_WITHIN, choose_merge
from desktop_search.indexing.plan import EXCLUSIONS, Scope, replaced_rows, resume_points
from desktop_search.indexing.pool import Death, Pool
from desktop_search.store.directory import new_batch
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.writer import StoreWriter

_BUILDING_MEMORY = 170 << 20
"""For all the workers together."""
_LEAST_BUILDING_MEMORY = 32 << 20
_MOST_UNEXPLAINED_DEATHS = 8


@dataclass
class Reading:
    """A read job, from its start until its commit."""

    root: str
    job: ReadJob
    is_fresh: bool
    rescanned: list[Scope] = field(default_factory=list)
    """What was scanned meanwhile. Those scans could not know of these files."""
    result: ReadResult | None = None

    @property
    def tasks(self) -> list[FileTask]:
        return self.job.files[: self.result.files_read] if self.result else self.job.files

    def doubtful_paths(self) -> list[str]:
        rescanned = [task.path for scope in self.rescanned for task in self.tasks if task.path in scope]
        return rescanned + (self.result.unsettled if self.result else [])


class Dispatcher:
    def __init__(self, writer: StoreWriter, backlog: Backlog, pool: Pool) -> None:
        self.readings: dict[str, Reading] = {}
        self.lanes = self._cores = (
            len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        )
        """Workers for bulk work. One more is allowed, so that a fresh save never waits."""
        self._writer = writer
        self._backlog = backlog
        self._pool = pool
        self._busy_paths: set[str] = set()
        self._unexplained_deaths = 0
        self._failed_scans: set[str] = set()

    @property
    def is_reading_scans(self) -> bool:
        return any(reading.job.is_idle_work for reading in self.readings.values())

    @property
    def merges(self) -> list[MergeJob]:
        return [job for job in self._pool.jobs if isinstance(job, MergeJob)]

    @property
    def batches(self) -> set[str]:
        return {job.batch for job in self._pool.jobs} | self.readings.keys()

    def pending(self, root: str) -> int:
        return self._backlog.count(root) + sum(len(reading.tasks) for reading in self._word_readings(root))

    def has_bulk_work(self, root: str) -> bool:
        return self._backlog.has_bulk(root) or any(
            not reading.is_fresh for reading in self._word_readings(root)
        )

    def may_read_scans(self, path: str) -> bool:
        return path not in self._failed_scans and path not in self._busy_paths

    def read_scans(self, root: str, tasks: list[FileTask]) -> None:
        self._read(root, [task._replace(strikes=1) for task in tasks], is_fresh=False, ocr_threads=self.lanes)

    def cancel_scans(self) -> None:
        self._cancel([batch for batch, reading in self.readings.items() if reading.job.is_idle_work])

    def mind_the_battery(self) -> None:
        with suppress(AttributeError, OSError):  # not every system can tell
            battery = psutil.sensors_battery()
            self.lanes = 1 if battery and battery.power_plugged is False else self._cores

    def start_reading(self, is_scanning: bool) -> None:
        if any(
            task.path in self._backlog
            for reading in self.readings.values()
            if reading.job.is_idle_work
            for task in reading.tasks
        ):
            self.cancel_scans()  # its file has changed
        while len(self._jobs()) <= self.lanes and (taken := self._backlog.take_fresh(self._busy_paths)):
            self._read(*taken, is_fresh=True)
        while (free := self._free_lanes()) > 0:
            shares = free if is_scanning else self.lanes
            if not (taken := self._backlog.take_bulk(shares, self._busy_paths)):
                break
            self._read(*taken, is_fresh=False)

    def start_merging(self, erase_due: float, is_busy: bool, only_erase: bool = False) -> None:
        while self._free_lanes() > 0:
            merging = {source.name for job in self.merges for source in job.sources}
            entries = [
                entry for entry in self._writer.snapshot.manifest.segments if entry.name not in merging
            ]
            sources = [entry for entry in entries if entry.is_due(erase_due)][:1]
            if not sources and not only_erase:
                files = self._writer.snapshot.files
                outdated = [entry for entry in entries if files[entry.name].is_outdated]
                # One at a time, since each is converted in memory.
                sources = outdated[:1] if not merging else []
                if not outdated:
                    sources = choose_merge(entries, is_busy, self._free_lanes())
            if not sources:
                break
            self._pool.start(MergeJob(self._writer.directory.root, new_batch(), sources))

    def finish(self, job: ReadJob | MergeJob, outcome: object) -> None:
        """Reads are left for `commit`, so that the workers get new jobs first."""
        if isinstance(outcome, Exception):
            self._on_error(job, outcome)
        elif isinstance(outcome, Death):
            self._on_death(job, outcome)
        elif isinstance(job, MergeJob) and isinstance(outcome, SegmentEntry):
            self._writer.commit_merge(job.sources, outcome)
        elif isinstance(job, ReadJob) and isinstance(outcome, ReadResult):
            self._unexplained_deaths = 0
            self.readings[job.batch].result = outcome
            self._put_back(self.readings[job.batch], job.files[outcome.files_read :])

    def commit(self) -> list[Reading]:
        committed = []
        for reading in list(self.readings.values()):
            if result := reading.result:
                paths = [task.path for task in reading.tasks]
                replaced = replaced_rows(self._writer.snapshot, paths, result.kept_rows)
                self._writer.commit(result.segments, replaced, time.time() + ERASE_REPLACED_WITHIN)
                self._busy_paths.difference_update(paths)
                if reading.job.is_idle_work and not result.segments:  # they are gone, and a scan will say so
                    self._failed_scans.update(paths)
                committed.append(self.readings.pop(reading.job.batch))
        return committed

    def note_scan(self, scope: Scope) -> None:
        for reading in self.readings.values():
            reading.rescanned.append(scope)

    def cancel_reading(self, root: str) -> None:
        """The files go back to the backlog."""
        self._cancel([batch for batch, reading in self.readings.items() if reading.root == root])

    def cancel_merging(self, erase_due: float) -> None:
        """Stops the merges that erase nothing that is due."""
        self._pool.cancel(
            lambda job: (
                isinstance(job, MergeJob) and not any(source.is_due(erase_due) for source in job.sources)
            )
        )

    def _jobs(self) -> list[Job]:
        return [job for job in self._pool.jobs if not job.is_idle_work]

    def _word_readings(self, root: str) -> list[Reading]:
        return [
            reading
            for reading in self.readings.values()
            if reading.root == root and not reading.job.is_idle_work
        ]

    def _cancel(self, batches: list[str]) -> None:
        self._pool.cancel(lambda job: job.batch in batches)
        for reading in map(self.readings.pop, batches):
            self._put_back(reading, reading.tasks)

    def _free_lanes(self) -> int:
        jobs = self._jobs()
        fresh = sum(job.batch in self.readings and self.readings[job.batch].is_fresh for job in jobs)
        return self.lanes - len(jobs) + min(fresh, 1)

    def _read(self, root: str, tasks: list[FileTask], is_fresh: bool, ocr_threads: int = 0) -> None:
        memory = max(_LEAST_BUILDING_MEMORY, _BUILDING_MEMORY // max(2, self._cores))
        resumes = resume_points(self._writer.snapshot, tasks, for_ocr=ocr_threads > 0)
        job = ReadJob(
            self._writer.directory.root,
            new_batch(),
            tasks,
            resumes,
            memory,
            ocr_threads=ocr_threads,
            root=root,
            exclude=self._writer.snapshot.manifest.notes.get(EXCLUSIONS, ()),
        )
        self.readings[job.batch] = Reading(root, job, is_fresh)
        self._busy_paths.update(task.path for task in tasks)
        self._pool.start(job)

    def _put_back(self, reading: Reading, tasks: list[FileTask]) -> None:
        self._busy_paths.difference_update(task.path for task in tasks)
        if not reading.job.is_idle_work:  # the index itself says which scans are still to be read
            self._backlog.put_back(reading.root, tasks)

    def _on_error(self, job: Job, error: Exception) -> None:
        current = {entry.name for entry in self._writer.snapshot.manifest.segments}
        # A source whose last row was deleted is collected even while it is being merged.
        if not isinstance(job, MergeJob) or all(source.name in current for source in job.sources):
            raise error

    def _on_death(self, job: Job, death: Death) -> None:
        logging.getLogger(__name__).warning(
            "A worker stopped: %s", death.problem or "it crashed or was killed"
        )
        if isinstance(job, ReadJob) and job.is_idle_work:  # the file keeps the text that it has
            self._failed_scans.add(job.files[death.suspect or 0].path)
        elif death.suspect is None:
            self._unexplained_deaths += 1
            if self._unexplained_deaths > _MOST_UNEXPLAINED_DEATHS:
                raise IndexingError(
                    "The indexer's worker processes keep stopping. Is the machine out of memory?"
                )
        if isinstance(job, ReadJob):
            tasks = [task._replace(strikes=max(task.strikes, 1)) for task in job.files]
            if death.suspect is not None:
                # One crash may be someone else's doing, so a file gets a second try.
                suspect = tasks[death.suspect]
                problem = death.problem or (
                    "damaged: it crashes its reader" if suspect.strikes == 2 else None
                )
                tasks[death.suspect] = suspect._replace(strikes=2, problem=problem)
            self._put_back(self.readings.pop(job.batch), tasks)
