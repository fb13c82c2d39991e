"""Runs work off the GUI thread and brings the result back to it."""

import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from desktop_search.errors import DesktopSearchError
from desktop_search.ui.wording import explain_error

T = TypeVar("T")


@dataclass(eq=False, slots=True)
class _Job:
    """A piece of work for a lane, with its callbacks and its outcome."""

    work: Callable[[], Any]
    then: Callable[[Any], object] | None
    failed: Callable[[str], object]
    topic: str | None
    cancel: threading.Event
    result: Any = None
    error: Exception | None = None


class Lane(QObject):
    """One thread that does its jobs in order. Call it from the GUI thread, where the callbacks run too."""

    _finished = Signal(object)

    def __init__(self, name: str, on_failure: Callable[[str], object], parent: QObject) -> None:
        super().__init__(parent)
        self._on_failure = on_failure
        self._queue: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._open_jobs: list[_Job] = []
        self._is_closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._open_jobs

    def run(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        *,
        failed: Callable[[str], object] | None = None,
        topic: str | None = None,
        cancel: threading.Event | None = None,
    ) -> None:
        """A job replaces earlier ones of its topic: they are skipped, or their results are dropped.

        `cancel` is set when that happens to this job, so that work which watches it can stop early.
        """
        if topic:
            self.cancel(topic)
        job = _Job(work, then, failed or self._on_failure, topic, cancel or threading.Event())
        self._open_jobs.append(job)
        self._queue.put(job)

    def cancel(self, *topics: str) -> None:
        for job in self._open_jobs:
            if job.topic in topics:
                job.cancel.set()

    def keep(self, topic: str) -> None:
        """Lets the topic's present job finish, whatever follows it."""
        for job in self._open_jobs:
            if job.topic == topic:
                job.topic = None

    def close(self) -> None:
        """Jobs without a topic are still done, but nothing is delivered."""
        self._is_closed = True
        self.cancel(*(job.topic for job in self._open_jobs if job.topic))
        self._queue.put(None)

    def join(self) -> None:
        self._thread.join()

    def _serve(self) -> None:
        while job := self._queue.get():
            try:
                job.result = None if job.cancel.is_set() else job.work()
            except Exception as error:
                job.error = error
            if not self._is_closed:
                self._finished.emit(job)
            del job  # or its result would keep an old generation of the index open

    def _deliver(self, job: _Job) -> None:
        self._open_jobs.remove(job)
        if self._is_closed or job.cancel.is_set():
            return
        if job.error:
            job.failed(explain_error(job.error))
            if not isinstance(job.error, DesktopSearchError | OSError):
                raise job.error  # a fault of ours, which belongs in the log
        elif job.then:
            job.then(job.result)
