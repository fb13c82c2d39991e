"""Worker processes: started when needed, stopped when idle, killed when they hang or swell."""

import logging
import os
import queue
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import psutil

from desktop_search.child import Child
from desktop_search.indexing.jobs import Death, Failure, Heartbeat, Job, ReadJob
from desktop_search.records.reasons import Code, Reason

StartChild = Callable[[str, Callable[[Any], None], Callable[[str], None]], Child]


@dataclass(frozen=True)
class WorkerLimits:
    """The time and memory that a worker may take, and the way to start one."""

    silent_seconds: int = 60
    memory: int = 1536 << 20
    idle_seconds: float = 20
    patience: int = 3
    """OCR may take this many times the time and memory, and a merge this many times as long to sync."""
    module: str = "desktop_search.indexing.worker"
    start_child: StartChild = Child


class _Worker:
    """One process, and what is known of its job."""

    def __init__(
        self, limits: WorkerLimits, is_for_idle_work: bool, post: Callable[["_Worker", object], None]
    ) -> None:
        self.is_for_idle_work = is_for_idle_work
        self.job: Job | None = None
        self.heartbeat: Heartbeat | None = None
        self.silent_seconds = self.processor_seconds = 0.0
        self.child = limits.start_child(limits.module, partial(post, self), partial(post, self))

    def death(self, reason: Reason | None, frames: str) -> Death:
        return Death(
            self.heartbeat is not None, self.heartbeat.suspect if self.heartbeat else None, reason, frames
        )


class Pool:
    """The indexer's workers. Only its thread may call it, and `wake` is called on others."""

    def __init__(self, limits: WorkerLimits, wake: Callable[[], None]) -> None:
        self.slots = self.cores = (
            len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        )
        """How many workers may do bulk work. One more is allowed, so that a fresh save never waits."""
        self._limits = limits
        self._wake = wake
        self._workers: list[_Worker] = []
        self._messages: queue.SimpleQueue[tuple[_Worker, object]] = queue.SimpleQueue()
        self._checked = time.monotonic()

    @property
    def jobs(self) -> list[Job]:
        return [worker.job for worker in self._workers if worker.job]

    def free_slots(self, for_fresh: bool = False) -> int:
        jobs = [job for job in self.jobs if not job.is_idle_work]
        is_spare_slot_used = for_fresh or any(isinstance(job, ReadJob) and job.is_fresh for job in jobs)
        return self.slots - len(jobs) + is_spare_slot_used

    def mind_the_battery(self) -> None:
        with suppress(AttributeError, OSError):  # not every system can tell
            battery = psutil.sensors_battery()
            self.slots = 1 if battery and battery.power_plugged is False else self.cores

    def warm_up(self) -> None:
        """Starting takes a fifth of a second, which can pass while the folders are walked."""
        while len(self._workers) < self.slots:
            self._workers.append(_Worker(self._limits, False, self._post))

    def start(self, job: Job) -> None:
        free = (
            worker
            for worker in self._workers
            if not worker.job and worker.is_for_idle_work == job.is_idle_work
        )
        if not (worker := next(free, None)):
            self._workers.append(worker := _Worker(self._limits, job.is_idle_work, self._post))
        worker.job, worker.heartbeat, worker.silent_seconds = job, None, 0.0
        worker.child.send(job)

    def collect(self) -> list[tuple[Job, object]]:
        """The jobs that have ended, each with its result, a `Failure` or a `Death`. Faults are logged."""
        ended: list[tuple[Job, object]] = []
        while not self._messages.empty():
            worker, message = self._messages.get()
            if worker not in self._workers:
                continue
            worker.silent_seconds = 0.0
            if isinstance(message, Heartbeat):
                worker.heartbeat = message
                continue
            if isinstance(message, str):  # how its process ended
                self._workers.remove(worker)
                message = worker.death(None, message)
            if worker.job:
                ended.append((worker.job, message))
                worker.job = None
        ended += self._enforce_limits()
        for job, outcome in ended:
            if isinstance(outcome, Failure | Death):
                why = f" ({outcome.reason})" if isinstance(outcome, Death) and outcome.reason else ""
                logging.getLogger(__name__).error(
                    "A %s failed%s. %s", type(job).__name__, why, outcome.frames
                )
        return ended

    def cancel(self, is_unwanted: Callable[[Job], bool]) -> None:
        for worker in list(self._workers):
            if worker.job and is_unwanted(worker.job):
                self._kill(worker)

    def close(self) -> None:
        for worker in list(self._workers):
            self._kill(worker)

    def _post(self, worker: _Worker, message: object) -> None:
        self._messages.put((worker, message))
        if not isinstance(message, Heartbeat):
            self._wake()

    def _kill(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.child.kill()

    def _enforce_limits(self) -> list[tuple[Job, object]]:
        elapsed = time.monotonic() - self._checked
        if elapsed < 0.1:
            return []
        self._checked += elapsed
        ended: list[tuple[Job, object]] = []
        for worker in list(self._workers):
            worker.silent_seconds += min(elapsed, 2.0)  # a laptop's sleep is not the worker's silence
            if worker.job is None and worker.silent_seconds > self._limits.idle_seconds:
                self._kill(worker)
            elif worker.job and (reason := self._excess(worker)):
                self._workers.remove(worker)
                ended.append((worker.job, worker.death(reason, worker.child.kill_for_frames())))
        return ended

    def _excess(self, worker: _Worker) -> Reason | None:
        is_reading = isinstance(worker.job, ReadJob)
        factor = 1 if is_reading and not worker.is_for_idle_work else self._limits.patience
        with suppress(psutil.Error):
            process = psutil.Process(worker.child.pid)
            if is_reading and process.memory_info().rss > (memory := self._limits.memory * factor):
                return Reason(Code.MEMORY_LIMIT, (memory >> 20,))
            # Other jobs run only our own code, so they are alive as long as they use the processor.
            if not is_reading and (used := sum(process.cpu_times()[:2])) != worker.processor_seconds:
                worker.processor_seconds, worker.silent_seconds = used, 0.0
        seconds = self._limits.silent_seconds * factor
        return Reason(Code.STALLED, (seconds,)) if worker.silent_seconds > seconds else None
