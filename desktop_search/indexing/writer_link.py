"""Gets work done by the one writer: this process if the lock is free, otherwise the one that holds it."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial

import filelock

from desktop_search.disk import Disk
from desktop_search.errors import IndexingError
from desktop_search.indexing.channel import REQUEST, SILENT, answer_request, ask_writer
from desktop_search.indexing.news import FOLLOW, WAKE
from desktop_search.indexing.pool import WorkerLimits
from desktop_search.indexing.requests import Outcome, Request
from desktop_search.indexing.server import Responder, Server
from desktop_search.indexing.service import Service
from desktop_search.indexing.setback import Setback
from desktop_search.records.status import Progress
from desktop_search.settings.home import Home

_TAKEOVER_SECONDS = 0.5
_SILENT_WRITER_SECONDS = 30
_LONGEST_WAIT_SECONDS = 5


class WriterLink:
    """A way to the writer, which this process may become. Any thread may call it."""

    def __init__(
        self,
        home: Home,
        limits: WorkerLimits | None = None,
        responders: Mapping[str, Responder] | None = None,
    ) -> None:
        """`responders` take further topics of the socket, if this process becomes the writer."""
        self._responders = responders or {}
        self._home = home
        self._limits = limits or WorkerLimits()
        self._watching_service: Service | None = None
        self._setback = Setback(_LONGEST_WAIT_SECONDS)
        self._watcher: threading.Thread | None = None
        self._repairer: threading.Thread | None = None
        self._closing = threading.Event()

    def ask(self, request: Request, on_progress: Callable[[Progress], None]) -> Outcome:
        silent_since = time.monotonic()

        def hear(progress: Progress) -> None:
            nonlocal silent_since
            silent_since = time.monotonic()
            if self._closing.is_set():
                raise IndexingError("Desktop Search is closing.")
            on_progress(progress)

        while not (outcome := self._ask_once(request, hear)):
            if self._closing.wait(0.05):
                raise IndexingError("Desktop Search is closing.")
            if time.monotonic() > silent_since + _SILENT_WRITER_SECONDS:
                raise IndexingError(SILENT)
        if outcome.error:
            raise IndexingError(outcome.error)
        return outcome

    def watch(self) -> None:
        """Watches from now until `close`. If another process is the writer, takes over when it ends."""
        if not self._watcher:
            self._watcher = threading.Thread(target=self._watch, name="writer's lock", daemon=True)
            self._watcher.start()

    def progress(self) -> Progress | None:
        """None unless this process is the one that watches."""
        if service := self._watching_service:
            return service.progress
        return Progress(notice=self._setback.message, has_failed=True) if self._setback.message else None

    def request_repair(self) -> None:
        """Returns at once. Only a process that watches repairs unasked."""
        if self._watcher and not (self._repairer and self._repairer.is_alive()):
            self._repairer = threading.Thread(target=self._repair, name="repair", daemon=True)
            self._repairer.start()

    def close(self) -> None:
        self._closing.set()
        if self._watcher:
            self._watcher.join()

    def _repair(self) -> None:
        with suppress(IndexingError):  # the service reports it in its progress
            self.ask(Request("index"), lambda progress: None)

    def _ask_once(self, request: Request, on_progress: Callable[[Progress], None]) -> Outcome | None:
        if service := self._watching_service:
            return service.ask(request, on_progress)
        if self._setback.message:
            return Outcome(error=self._setback.message)
        with ExitStack() as stack:
            if not self._watcher and (service := self._become_writer(stack, is_watching=False)):
                return service.ask(request, on_progress)
        return ask_writer(self._home, request, on_progress)

    def _watch(self) -> None:
        while not self._closing.is_set():
            try:
                with ExitStack() as stack:
                    self._watching_service = self._become_writer(stack, is_watching=True)
                    self._setback.clear()
                    self._closing.wait(None if self._watching_service else _TAKEOVER_SECONDS)
            except OSError as error:
                self._setback.record(error)
                self._closing.wait(self._setback.seconds_left)
        self._watching_service = None

    def _become_writer(self, stack: ExitStack, is_watching: bool) -> Service | None:
        Disk().make_folder(self._home.runtime)
        lock = filelock.FileLock(self._home.runtime / "writer.lock", mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            return None
        # A thread that is stuck may yet write, so it keeps the lock until it has ended.
        service = Service(self._home, self._limits, is_watching, on_end=lock.release)
        stack.callback(service.stop)
        own: dict[str, Responder] = {
            REQUEST: partial(answer_request, service),
            FOLLOW: lambda follower, _: service.announcer.inform(follower),
            WAKE: lambda *_: service.announcer.announce(),
        }
        stack.callback(Server(self._home, {**self._responders, **own}).close)
        return service
