"""Keeps the chosen folders' scans going: it fills the backlog, and deletes what is gone or unwanted."""

import math
import time
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from desktop_search.folders.mounts import list_mounts, mount_of
from desktop_search.folders.rules import Rules
from desktop_search.folders.walk import Walk
from desktop_search.indexing.backlog import FRESH_FILES, Backlog
from desktop_search.indexing.dispatch import Dispatcher, Reading
from desktop_search.indexing.merging import ERASE_DELETED_WITHIN
from desktop_search.indexing.plan import EXCLUSIONS, Scan, Scope
from desktop_search.indexing.presence import observe
from desktop_search.indexing.root import Root
from desktop_search.settings.values import Settings
from desktop_search.store.manifest import FolderRecord
from desktop_search.store.snapshot import innermost
from desktop_search.store.writer import StoreWriter

_MOST_QUEUED = 100_000
"""A walk waits beyond this, so that memory does not grow with the number of files."""


class Scanning:
    def __init__(
        self,
        writer: StoreWriter,
        backlog: Backlog,
        dispatcher: Dispatcher,
        own_paths: Collection[str],
        is_watching: bool,
        wake: Callable[[], None],
    ) -> None:
        self.roots: dict[str, Root] = {}
        self._writer = writer
        self._backlog = backlog
        self._own_paths = own_paths
        self._wake = wake
        self._dispatcher = dispatcher
        self._settings = Settings()
        self._rules = Rules((), own_paths)
        self._is_watching = is_watching
        self._scans: list[Scan] = []

    @property
    def records(self) -> dict[str, FolderRecord]:
        return self._writer.snapshot.manifest.folders

    def online(self) -> list[Root]:
        return [root for path, root in self.roots.items() if not self.records[path].is_offline]

    def is_scanning(self, path: str | None = None) -> bool:
        """Whether a scan of this whole folder, or of any, is due or under way."""
        return any(
            root.is_rescan_due or self._has_whole_scan(root.path)
            for root in self.online()
            if path in (None, root.path)
        )

    def seconds_until_due(self) -> float:
        if any(map(self._can_step, self._scans)):
            return 0.0
        return min((root.next_due for root in self.online()), default=math.inf) - time.monotonic()

    def apply(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        if settings.exclude != old.exclude:
            self._rules = Rules(settings.exclude, self._own_paths)
        changed = set(old.folders) ^ set(settings.folders)
        for path in old.folders:
            # Adding or removing a folder hands files to, or takes them from, the one around it.
            if settings.exclude != old.exclude or any(other in Scope([path]) for other in changed):
                self.restart(path)
        self.roots = {path: self.roots.get(path) or Root(path, self._wake) for path in settings.folders}
        obeyed = self._writer.snapshot.manifest.notes.get(EXCLUSIONS, [])
        if self.records.keys() - self.roots.keys() or obeyed != list(settings.exclude):
            self._erase_unwanted()
        self.check_presence()

    def catch_up(self, path: str, is_added: bool) -> None:
        """Adding a folder again accepts it as it is now, even if it looked like a bare mount point."""
        if is_added and self.records[path].is_offline:
            self._writer.commit(folders=self.records | {path: FolderRecord()})
            self.check_presence()
        self._scans = [scan for scan in self._scans if not (scan.is_whole and scan.walk.root == path)]
        self.roots[path].rescan()

    def check_presence(self) -> None:
        records = {}
        for path, root in self.roots.items():
            before = self.records.get(path, FolderRecord())
            record = observe(path, before)
            records[path] = replace(
                record, is_hidden=record.is_offline and path not in self._settings.show_offline
            )
            if (record.identity, record.is_offline) != (before.identity, before.is_offline):
                self.restart(path)
            if self._is_watching and not record.is_offline:
                root.keep_watching(lambda path: mount_of(path, list_mounts()).is_remote)
        if records != self.records:
            kept = {
                path for path, record in records.items() if not (record.is_hidden and record.is_encrypted)
            }
            unwanted = self._writer.snapshot.in_folders(lambda folder: innermost(folder, records) not in kept)
            self._writer.commit(deleted=unwanted, erase_by=time.time(), folders=records)

    def advance(self) -> None:
        """Starts the scans that are due, and takes a step of each."""
        for root in self.online():
            if places := root.take_places(self._walk):
                mine = [place for place in places if innermost(place, self.roots) == root.path]
                if root.path in mine:
                    root.rescan()
                    mine.remove(root.path)
                if mine:
                    self._start(root.path, mine, {place for place in mine if places[place]})
            if root.take_rescan(can_start=not self._has_whole_scan(root.path)):
                self._start(root.path, [root.path], set())
        for scan in list(self._scans):
            if scan in self._scans and self._can_step(scan):
                self._backlog.add(scan.walk.root, scan.step(), is_fresh=not scan.is_whole)
                if scan.is_done:
                    self._finish(scan)

    def note_committed(self, reading: Reading) -> None:
        root, tasks = self.roots[reading.root], reading.tasks
        for scan in self._scans:
            if scan.walk.root == root.path:  # these files are newer than anything that the scan knows
                scan.mark_seen([task.path for task in tasks])
        for task in tasks if len(tasks) <= FRESH_FILES else ():
            root.rest(task.path, task.size)
        root.look_again(reading.doubtful_paths())

    def note_caught_up(self, path: str) -> None:
        if not self.records[path].is_scanned:
            self._writer.commit(folders=self.records | {path: replace(self.records[path], is_scanned=True)})

    def close(self) -> None:
        for root in self.roots.values():
            root.stop()

    def _has_whole_scan(self, path: str) -> bool:
        return any(scan.is_whole and scan.walk.root == path for scan in self._scans)

    def _can_step(self, scan: Scan) -> bool:
        return not scan.is_whole or self._backlog.count(scan.walk.root) < _MOST_QUEUED // len(self.roots)

    def _walk(self, root: str) -> Walk:
        return Walk(root, self._rules, self.roots.keys() - {root}, list_mounts().keys())

    def _start(self, root: str, places: list[str], forced: set[str]) -> None:
        self._scans.append(Scan(self._writer.snapshot, self._walk(root), places, forced))
        self._dispatcher.note_scan(self._scans[-1].scope)

    def restart(self, path: str) -> None:
        """Drops all that is under way for a folder, and starts it afresh."""
        self._scans = [scan for scan in self._scans if scan.walk.root != path]
        self._dispatcher.cancel_reading(path)
        self._backlog.forget(path)
        self.roots[path].stop()
        self.roots[path].rescan()

    def _erase_unwanted(self) -> None:
        """Judges by the index and not by a scan, so that it is quick and reaches offline folders too."""
        snapshot, walks = self._writer.snapshot, {root: self._walk(root) for root in self.roots}
        unwanted = snapshot.in_folders(
            lambda folder: not (root := innermost(folder, walks)) or not walks[root].enters(folder)
        )
        if self._settings.exclude or snapshot.manifest.notes.get(EXCLUSIONS):
            for row in np.flatnonzero(~unwanted).tolist():
                path, details = snapshot.describe(row)
                root = innermost(path, walks) or ""
                unwanted[row] = self._rules.for_entry(root, path, details.name, False) is not None or bool(
                    details.member and self._rules.excludes_member(root, path, details.member)
                )
        records = {path: record for path, record in self.records.items() if path in self.roots}
        self._writer.commit((), unwanted, time.time(), records, {EXCLUSIONS: list(self._settings.exclude)})

    def _finish(self, scan: Scan) -> None:
        path = scan.walk.root
        self.check_presence()  # a drive that left during the scan has not deleted its files
        if scan not in self._scans:
            return
        self._scans.remove(scan)
        record = self.records[path]
        unreadable = {folder: why for folder, why in record.unreadable.items() if folder not in scan.scope}
        unreadable |= {
            folder: error.strerror or "unknown error" for folder, error in scan.walk.unreadable.items()
        }
        record = replace(record, unreadable=unreadable)
        if scan.is_whole:
            record = replace(record, skipped_mounts=sorted(scan.walk.skipped_mounts))
            self.roots[path].finished_whole_scan(scan.seconds)
        elif scan.covers_a_known_folder:  # on Windows a folder leaves as if it were a deleted file
            self.roots[path].watch_again_soon()
        gone = scan.gone_rows(self._writer.snapshot)
        if gone.any() or record != self.records[path]:
            self._writer.commit((), gone, time.time() + ERASE_DELETED_WITHIN, self.records | {path: record})
