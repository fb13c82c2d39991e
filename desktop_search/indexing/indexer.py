"""The one thread that writes the index. Every step is short, so a fresh save or a quit never waits long."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator

from desktop_search.disk import Disk
from desktop_search.errors import DamagedIndexError, ObsoleteIndexError
from desktop_search.faults import frames_of
from desktop_search.indexing.backlog import Backlog
from desktop_search.indexing.crawler import Crawler
from desktop_search.indexing.dispatch import Dispatcher
from desktop_search.indexing.enriching import Enricher
from desktop_search.indexing.jobs import Failure, Job, MergeJob, ReadJob
from desktop_search.indexing.merger import Merger
from desktop_search.indexing.opened_copies import remove_stale_copies
from desktop_search.indexing.pool import Pool, WorkerLimits
from desktop_search.indexing.progress import ProgressMeter
from desktop_search.indexing.requests import RequestKind, Ticket
from desktop_search.indexing.reserve import keep_reserve
from desktop_search.indexing.roots import Roots
from desktop_search.indexing.tickets import TicketQueue, Wait
from desktop_search.records.status import Progress
from desktop_search.settings.file import SettingsFile
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.change import ERASE_DELETED_WITHIN, ERASE_REPLACED_WITHIN
from desktop_search.store.check import verify
from desktop_search.store.directory import IndexDirectory
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.snapshot import innermost
from desktop_search.store.writer import StoreWriter

_TICK_SECONDS = 1.0
_BUSY_TICK_SECONDS = 0.25
_SLEPT_SECONDS = 20
_REPAIRING = "The index was damaged, and what was lost is being read again."
_REBUILDING = "The index was from Desktop Search 0.1, so it is built again from your files."
_DISCARDED = "The disk had no room to rewrite the index, so some other files have to be read again."


class Indexer:
    """The coordinator that takes the steps of the write path in turn, and answers requests.

    Only one thread may call it.
    """

    def __init__(
        self,
        home: Home,
        limits: WorkerLimits,
        wakeup: threading.Event,
        is_watching: bool,
        disk: Disk | None = None,
    ) -> None:
        self.progress = Progress(is_busy=True)
        self._home = home
        self._is_watching = is_watching
        self._settings_file = SettingsFile(home)
        self._settings: Settings | None = None
        writer = self._writer = StoreWriter(IndexDirectory(home.index, disk))
        for damage in writer.damage:
            _log_repair(damage)
        writer.collect_garbage()  # first, since a failed write may have left the disk full
        backlog = Backlog()
        pool = self._pool = Pool(limits, wakeup.set)
        dispatcher = self._dispatcher = Dispatcher(writer, backlog, pool)
        self._roots = Roots(
            writer, home.own_paths(), is_watching, wakeup.set, lambda path: self._crawler.drop(path)
        )
        self._crawler: Crawler = Crawler(writer, self._roots, backlog, dispatcher)
        self._merger = Merger(writer, pool)
        self._enricher = Enricher(writer, dispatcher, pool, home.models)
        self._tickets = TicketQueue(self._roots, self._crawler, dispatcher)
        self._meter = ProgressMeter()
        self._verifying = self._verify(with_structure=False) if is_watching else None
        self._last_tick = 0.0
        self._collected: object = None

    def step(self, tickets: Iterable[Ticket] = ()) -> float:
        """Takes new requests, and does what is due. Returns the seconds until more is, unless woken."""
        for ticket in tickets:
            self._tickets.add(ticket)
        try:
            self._step()
        except DamagedIndexError as damage:
            self._recover(damage)
            return 0.0
        if self._verifying:
            return 0.0
        tick = _BUSY_TICK_SECONDS if self._pool.jobs or self._tickets.waits else _TICK_SECONDS
        return min(tick, self._crawler.seconds_until_due())

    def close(self) -> None:
        self._pool.close()
        self._roots.close()

    def _step(self) -> None:
        self._writer.reopen_touched()
        self._follow_settings()
        for wait in self._tickets.waits:
            if not wait.is_begun:
                self._begin(wait)
        self._tick()
        for job, outcome in self._pool.collect():
            self._finish(job, outcome)
        self._collect_garbage()
        self._read()
        if self._verifying and next(self._verifying, True):
            self._verifying = None
        pending = self._pending()
        self._tickets.follow_folders()
        self._tidy_and_enrich()
        is_clean = self._collect_garbage()
        self._report(pending)
        for wait in list(self._tickets.waits):
            self._answer_if_settled(wait, is_clean)

    def _follow_settings(self) -> None:
        if (settings := self._settings_file.load()) != self._settings:
            self._roots.apply(settings)
            self._enricher.apply(settings)
            self._settings_file.refresh_spare()
            self._settings = settings

    def _begin(self, wait: Wait) -> None:
        request = wait.ticket.request
        self._roots.check_presence()
        wait.roots = {
            root for root in self._roots.by_path if request.kind == "index" or root in request.folders
        }
        for root in wait.roots:
            if request.kind != "index":
                self._roots.accept_as_it_is(root)
            self._crawler.catch_up(root, request.retries_problems)
        if request.kind == "settings":
            wait.roots = set()
        self._dispatcher.try_again()
        self._merger.setback.try_now()
        self._enricher.try_again()
        if request.kind == "index":
            self._verifying = self._verify(with_structure=True)
        elif request.kind == "add":
            self._pool.warm_up()
        elif request.kind == "erase":
            self._enricher.stop()
        wait.is_begun = True

    def _tick(self) -> None:
        before, now = self._last_tick, time.time()
        if abs(now - before) < _TICK_SECONDS:
            return
        self._last_tick = now
        self._roots.check_presence()
        self._crawler.look_at_due_files()
        if before // 60 != now // 60:
            self._pool.mind_the_battery()
            remove_stale_copies(self._home.opened, self._writer.snapshot, ERASE_DELETED_WITHIN)
            self._writer.snapshot.release_pages()
            if not self._tickets.has("erase"):
                keep_reserve(self._home)
        if before and abs(now - before) > _SLEPT_SECONDS:
            self._recrawl_all()

    def _finish(self, job: Job, outcome: object) -> None:
        if isinstance(outcome, Failure) and isinstance(outcome.error, DamagedIndexError):
            if outcome.error.file in self._writer.snapshot.files:
                raise outcome.error
            self._writer.check_pointer()
        if isinstance(job, ReadJob):
            self._dispatcher.finish(job, outcome)
        elif isinstance(job, MergeJob):
            was_upgrading = bool(self._merger.unconverted())
            self._merger.finish(job, outcome)
            if was_upgrading and not self._merger.unconverted():
                self._recrawl_all()  # now its files are read for what the old format lacked
                self._tickets.start_over()
        else:
            self._enricher.finish(job, outcome)

    def _read(self) -> None:
        # A command that the user is waiting on overrides a pause.
        is_paused = bool(self._settings and self._settings.paused) and not self._tickets.has("add", "index")
        if self._crawler.is_paused and not is_paused:
            self._recrawl_all()
        self._crawler.is_paused = is_paused
        if is_paused:
            self._merger.hold_back(time.time())
            self._enricher.stop()
        self._merger.start(time.time(), is_busy=True, is_paused=is_paused)
        # Workers that have just finished get new jobs before their results are published.
        self._dispatch_and_commit()
        self._crawler.advance()
        self._dispatch_and_commit()

    def _dispatch_and_commit(self) -> None:
        self._dispatch()
        for assignment in self._crawler.commit():
            self._meter.add(len(assignment.tasks))
        self._dispatch()

    def _dispatch(self) -> None:
        if self._crawler.is_paused:
            self._dispatcher.hold_back()
        else:
            self._dispatcher.start(self._crawler.is_crawling())

    def _tidy_and_enrich(self) -> None:
        is_paused = self._crawler.is_paused
        is_busy = self._crawler.is_crawling() or any(map(self._dispatcher.has_bulk_work, self._roots.by_path))
        erase_due = max(map(self._erase_due, self._tickets.waits), default=time.time())
        self._merger.start(erase_due, is_busy, is_paused)
        is_wanted = self._tickets.has("add", "index") or (self._is_watching and not is_paused)
        must_erase = self._tickets.has("erase")
        self._enricher.step(may_work=is_wanted and not is_busy and not must_erase, must_erase=must_erase)

    def _erase_due(self, wait: Wait) -> float:
        """After `index` there may be no process left to keep a deadline, so it waits for them all."""
        if wait.ticket.request.kind == "index" and wait.caught_up_at:
            return wait.caught_up_at + ERASE_REPLACED_WITHIN
        return time.time()

    def _answer_if_settled(self, wait: Wait, is_clean: bool) -> None:
        kind, outcome, merger = wait.ticket.request.kind, wait.ticket.outcome, self._merger
        due = merger.due(self._erase_due(wait)) if kind in ("erase", "index") else []
        needs_merge = bool(due or (kind == "index" and merger.unconverted()))
        if wait.roots and self._dispatcher.setback.seconds_left:
            outcome.error = self._dispatcher.setback.message
        elif wait.roots:
            return
        elif needs_merge and merger.setback.seconds_left:
            if kind == "erase" and merger.setback.is_for_want_of_space and self._discard(due):
                outcome.notice = _DISCARDED
                return
            outcome.error = merger.setback.message
        elif needs_merge or self._is_at_work_for(kind):
            return
        elif kind == "erase" and self._enricher.setback.seconds_left:  # vectors are left
            outcome.error = self._enricher.setback.message
        if kind != "settings":
            remove_stale_copies(self._home.opened, self._writer.snapshot)
            keep_reserve(self._home)
        outcome.is_erasure_pending = not is_clean
        outcome.repairs = [damage.summary for damage in self._writer.damage]
        outcome.notice = outcome.notice or self._notice(is_repairing=False)
        self._tickets.answer(wait)

    def _is_at_work_for(self, kind: RequestKind) -> bool:
        if kind in ("settings", "erase"):
            return kind == "erase" and self._enricher.is_tidying
        # A process that is about to exit must finish its merges, or searches would stay slow.
        is_merging = bool(self._merger.jobs) and not self._is_watching
        return is_merging or self._enricher.is_busy or (kind == "index" and self._verifying is not None)

    def _discard(self, entries: list[SegmentEntry]) -> bool:
        """Erases segments whole, unless one has the only copy of an offline folder's text."""
        snapshot, records = self._writer.snapshot, self._roots.records
        offline = {path for path, record in records.items() if record.is_offline}
        doomed = [snapshot.files[entry.file_names[-1]] for entry in entries]
        rows = snapshot.live & snapshot.rows_where(doomed.__contains__)
        if (rows & snapshot.in_folders(lambda folder: innermost(folder, records) in offline)).any():
            return False
        self._drop({entry.name for entry in entries})
        return True

    def _verify(self, with_structure: bool) -> Iterator[None]:
        for name in [entry.name for entry in self._writer.snapshot.manifest.entries]:
            manifest = self._writer.snapshot.manifest
            if entry := next((entry for entry in manifest.entries if entry.name == name), None):
                try:
                    yield from verify(
                        self._writer.directory, entry, with_structure and entry in manifest.segments
                    )
                except DamagedIndexError as damage:
                    if damage.file in self._writer.snapshot.files:
                        raise
        self._writer.check_pointer()

    def _recover(self, damage: DamagedIndexError) -> None:
        _log_repair(damage)
        self._writer.damage.append(damage)
        self._drop({damage.file})
        self._verifying = self._verify(with_structure=self._tickets.has("index"))

    def _drop(self, files: set[str]) -> None:
        for root in self._roots.by_path:  # their jobs may count on rows that are about to go
            self._roots.restart(root)
        self._pool.cancel(lambda job: True)
        self._writer.drop(files)
        self._tickets.start_over()

    def _recrawl_all(self) -> None:
        for root in self._roots.by_path.values():
            root.recrawl()

    def _collect_garbage(self) -> bool:
        batches = {job.batch for job in self._pool.jobs} | self._dispatcher.assignments.keys()
        state = (self._writer.snapshot.manifest.generation, batches)
        if state != self._collected and self._writer.collect_garbage(batches):
            self._collected = state
        return state == self._collected

    def _pending(self) -> dict[str, int]:
        """The waiting files of each folder that is not caught up."""
        pending = {}
        for root in self._roots.online():
            if (count := self._dispatcher.pending(root.path)) or self._crawler.is_crawling(root.path):
                pending[root.path] = count
            else:
                self._roots.note_caught_up(root.path)
        return pending

    def _notice(self, is_repairing: bool) -> str | None:
        damage = self._writer.damage
        repair = _REBUILDING if any(isinstance(each, ObsoleteIndexError) for each in damage) else None
        repair = repair or (_REPAIRING if damage and is_repairing else None)
        return (
            self._dispatcher.setback.message
            or self._merger.setback.message
            or repair
            or self._enricher.notice
        )

    def _report(self, pending: dict[str, int]) -> None:
        if not pending and not self._dispatcher.setback.seconds_left:
            self._dispatcher.setback.clear()
        progress = self._meter.report(pending, self._crawler.is_crawling(), self._crawler.is_paused)
        progress.notice = self._notice(is_repairing=bool(pending))
        is_upgrading = self._merger.jobs and self._merger.unconverted()
        progress.activity = "Upgrading the index" if is_upgrading else self._enricher.activity
        self.progress = progress
        if not (pending or self._tickets.waits or self._verifying):
            self._writer.damage.clear()


def _log_repair(damage: DamagedIndexError) -> None:
    logging.getLogger(__name__).warning("Repairing: %s\n%s", damage.summary, frames_of(damage))
