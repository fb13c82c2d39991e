"""The real indexer, stepped by the test, with its workers' jobs done in the test's own process.

That makes thousands of steps cheap, and lets a faulty disk see every write.
"""

import os
import threading
from unittest import mock

from desktop_search import readers
from desktop_search.errors import IndexingError
from desktop_search.indexing import worker
from desktop_search.indexing.indexer import Indexer
from desktop_search.indexing.jobs import MergeJob, ReadJob
from desktop_search.indexing.pool import WorkerLimits
from desktop_search.indexing.requests import Request, Ticket
from desktop_search.readers import catalogue
from desktop_search.settings.file import SettingsFile
from desktop_search.settings.home import Home
from desktop_search.store.directory import IndexDirectory, new_batch
from desktop_search.store.reader import StoreReader


def snapshot_of(home):
    return StoreReader(IndexDirectory(home / "index")).snapshot()


def choose_folder(home, folder):
    settings = SettingsFile(Home.locate(home))
    if str(folder) not in settings.load().folders:
        settings.update(lambda old: old.changed("folders", [*old.folders, str(folder)]))


def improve_readers(monkeypatch, *formats):
    """Raises their versions, in this process."""
    versions = {name: version + (name in formats) for name, version in catalogue._VERSIONS.items()}
    monkeypatch.setattr(catalogue, "_VERSIONS", versions)


class _InlineChild:
    pid = os.getpid()

    def __init__(self, perform, on_message):
        self.send = lambda job: perform(job, on_message)

    def kill(self):
        pass


class SteppedIndexer:
    def __init__(self, home, disk=None, memory=1 << 22):
        self.home, self.directory = home, IndexDirectory(home / "index", disk)
        self.parsed = []
        """The names of the files that the latest request gave to a reader."""
        self.after_step = lambda: None
        self._memory = memory
        self._held_batch, self._held_messages = None, []
        limits = WorkerLimits(
            start_child=lambda _, on_message, on_exit: _InlineChild(self._perform, on_message)
        )
        self._indexer = Indexer(Home.locate(home), limits, threading.Event(), is_watching=False, disk=disk)
        self._indexer._pool.slots = self._indexer._pool.cores = 2
        self._indexer._pool.mind_the_battery = lambda: None

    @property
    def snapshot(self):
        return snapshot_of(self.home)

    def catch_up(self, folder):
        """As `add` does. Returns the names of the files that were parsed."""
        choose_folder(self.home, folder)
        self.ask(Request("add", [str(folder)]))
        return sorted(self.parsed)

    def index(self, retry=False):
        return self.ask(Request("index", retries_problems=retry))

    def ask(self, request):
        self.parsed, tickets = [], [ticket := Ticket(request)]
        while not ticket.is_answered.is_set():
            self._indexer.step(tickets)
            self.after_step()
            tickets = []
            if self._held_batch and not any(wait.roots for wait in self._indexer._tickets.waits):
                break
        if ticket.outcome.error:
            raise IndexingError(ticket.outcome.error)
        return ticket.outcome

    def start_merge(self, chosen=slice(None)):
        """Returns the function that lets the merge's result reach the indexer."""
        if sources := list(self.snapshot.manifest.segments[chosen]):
            self._held_batch = new_batch()
            self._indexer._pool.start(MergeJob(self.directory.root, self._held_batch, sources))
        return self._finish_merge

    def _finish_merge(self):
        while self._held_messages:
            send, message = self._held_messages.pop(0)
            send(message)
        self._held_batch = None
        self.ask(Request("add"))

    def _perform(self, job, send):
        def read(name, *arguments, read=readers.read, **options):
            self.parsed.append(name)
            return read(name, *arguments, **options)

        def hold(message):
            self._held_messages.append((send, message))

        if isinstance(job, ReadJob):
            job.memory, job.seconds = self._memory, 600
        with mock.patch.object(readers, "read", read):
            worker.perform(job, self.directory, hold if job.batch == self._held_batch else send)
