"""Runs the indexer on a thread, and replaces it if it fails. Only the holder of the writer's lock has one."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from desktop_search.errors import DesktopSearchError
from desktop_search.faults import LogFile, frames_of
from desktop_search.indexing.indexer import Indexer
from desktop_search.indexing.news import Announcer
from desktop_search.indexing.pool import WorkerLimits
from desktop_search.indexing.requests import Outcome, Request, Ticket
from desktop_search.indexing.setback import Setback
from desktop_search.records.status import Progress
from desktop_search.settings.file import file_version
from desktop_search.settings.home import Home
from desktop_search.store.directory import IndexDirectory

_LONGEST_WAIT_SECONDS = 30
_POLL_SECONDS = 0.1
_STUCK_SECONDS = 90
_STOPPING_SECONDS = 10
_STUCK = "The indexer is stuck, most likely on a drive that does not answer."


class Service:
    """The indexer's supervisor. Every ticket that it takes gets an answer. Any thread may call it."""

    def __init__(
        self, home: Home, limits: WorkerLimits, is_watching: bool, on_end: Callable[[], None]
    ) -> None:
        """`on_end` is called once nothing more will be written."""
        self.announcer = Announcer()
        self._home = home
        self._published = (IndexDirectory(home.index).pointer, home.settings)
        self._limits = limits
        self._is_watching = is_watching
        self._on_end = on_end
        self._progress = Progress(is_busy=True)
        self._setback = Setback(_LONGEST_WAIT_SECONDS)
        self._step_began: float | None = None
        self._new_tickets: queue.SimpleQueue[Ticket] = queue.SimpleQueue()
        self._open_tickets: list[Ticket] = []
        self._wakeup = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)
        self._thread.start()

    @property
    def progress(self) -> Progress:
        return replace(self._progress, notice=_STUCK, has_failed=True) if self._is_stuck() else self._progress

    def ask(self, request: Request, on_progress: Callable[[Progress], None]) -> Outcome | None:
        """Waits for the answer to a request. Returns None if the service stopped first."""
        ticket = Ticket(request)
        self._new_tickets.put(ticket)
        self._wakeup.set()
        while not ticket.is_answered.wait(_POLL_SECONDS):
            if not self._thread.is_alive():
                return None
            if self._is_stuck():
                return Outcome(error=_STUCK)
            on_progress(self._progress)
        return ticket.outcome

    def stop(self) -> None:
        self._stopping.set()
        self._wakeup.set()
        self._thread.join(_STOPPING_SECONDS)
        self.announcer.close()

    def _is_stuck(self) -> bool:
        return (began := self._step_began) is not None and time.monotonic() > began + _STUCK_SECONDS

    def _run(self) -> None:
        log, handler = logging.getLogger("desktop_search"), LogFile(self._home.logs / "indexer.log")
        log.addHandler(handler)
        try:
            while self._wait_for_work():
                try:
                    self._run_indexer()
                except Exception as error:
                    self._fail(error)
            self._remove_leftovers()
        finally:
            log.removeHandler(handler)
            handler.close()
            self._on_end()

    def _wait_for_work(self) -> bool:
        self._step_began = None
        while not self._stopping.is_set() and self._new_tickets.empty():
            if self._is_watching and not self._setback.seconds_left:
                break
            self._wakeup.wait(self._setback.seconds_left if self._is_watching else None)
            self._wakeup.clear()
        return not self._stopping.is_set()

    def _run_indexer(self) -> None:
        self._step_began = time.monotonic()
        with closing(Indexer(self._home, self._limits, self._wakeup, self._is_watching)) as indexer:
            while not self._stopping.is_set():
                self._wakeup.clear()
                self._step_began = time.monotonic()
                wait = indexer.step(self._take_tickets())
                self._step_began = None
                if not indexer.progress.is_busy:
                    self._setback.clear()
                self._progress = replace(
                    indexer.progress, notice=indexer.progress.notice or self._setback.message
                )
                news_due = self.announcer.note(list(map(file_version, self._published)), self._progress)
                if not self._stopping.is_set():
                    self._wakeup.wait(min(wait, news_due or wait))

    def _take_tickets(self) -> list[Ticket]:
        new = [self._new_tickets.get() for _ in range(self._new_tickets.qsize())]
        self._open_tickets = [
            ticket for ticket in self._open_tickets + new if not ticket.is_answered.is_set()
        ]
        return new

    def _fail(self, error: Exception) -> None:
        self._remove_leftovers()
        logging.getLogger(__name__).error("The indexer failed. %s", frames_of(error))
        self._setback.record(error)
        self._progress = Progress(notice=self._setback.message, has_failed=True)
        self.announcer.announce()
        self._take_tickets()
        for ticket in self._open_tickets:
            ticket.outcome.error = self._setback.message
            ticket.is_answered.set()

    def _remove_leftovers(self) -> None:
        """Deletes what stopped workers were writing, once the outcome of the last publish is settled."""
        directory = IndexDirectory(self._home.index)
        with suppress(OSError, DesktopSearchError):
            if (manifest := directory.read()).generation or not directory.read_spare().generation:
                directory.create()
                directory.collect_garbage(manifest)
