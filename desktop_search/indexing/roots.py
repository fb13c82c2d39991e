"""The chosen folders: which there are, whether each is present, and the erasure of what is not wanted."""

import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from desktop_search.folders.rules import Rules
from desktop_search.folders.walk import Walk
from desktop_search.indexing.catalog import EXCLUSIONS, RULES
from desktop_search.indexing.presence import observe
from desktop_search.indexing.root import Root
from desktop_search.indexing.unwanted import unwanted_rows
from desktop_search.settings.values import Settings
from desktop_search.store.change import Change
from desktop_search.store.manifest import FolderRecord
from desktop_search.store.snapshot import innermost, is_within
from desktop_search.store.writer import StoreWriter
from desktop_search.systems import drives, file_system


class Roots:
    """The chosen folders, each with a `Root` and a stored `FolderRecord` that follow the settings.

    `on_restart` is told of a folder for which whatever is under way must be dropped.
    """

    def __init__(
        self,
        writer: StoreWriter,
        own_paths: Collection[str],
        is_watching: bool,
        wake: Callable[[], None],
        on_restart: Callable[[str], None],
    ) -> None:
        self.by_path: dict[str, Root] = {}
        self._writer = writer
        self._own_paths = own_paths
        self._is_watching = is_watching
        self._wake = wake
        self._on_restart = on_restart
        self._settings = Settings()
        self._rules = Rules((), own_paths)

    @property
    def records(self) -> dict[str, FolderRecord]:
        return self._writer.snapshot.manifest.folders

    def online(self) -> list[Root]:
        return [root for path, root in self.by_path.items() if not self.records[path].is_offline]

    def walk(self, path: str) -> Walk:
        walk = Walk(path, self._rules, self.by_path.keys() - {path}, drives.mount_points())
        if watcher := self.by_path[path].watcher:
            walk.on_enter = watcher.enter
        return walk

    def look_again(self, paths: Iterable[str]) -> None:
        for path in paths:
            if (root := innermost(path, self.by_path)) and not self.records[root].is_offline:
                self.by_path[root].look_again([path])

    def apply(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        if settings.exclude != old.exclude:
            self._rules = Rules(settings.exclude, self._own_paths)
        changed = set(old.folders) ^ set(settings.folders)
        for path in old.folders:
            # Adding or removing a folder hands files to, or takes them from, the one around it.
            if settings.exclude != old.exclude or any(is_within(other, path) for other in changed):
                self.restart(path)
        self.by_path = {path: self.by_path.get(path) or Root(path, self._wake) for path in settings.folders}
        notes = {EXCLUSIONS: list(settings.exclude), RULES: self._rules.digest}
        have_rules_changed = notes != self._writer.snapshot.manifest.notes
        if self.records.keys() - self.by_path.keys() or (have_rules_changed and self.by_path):
            self._erase_unwanted(notes, have_rules_changed)
        self.check_presence(is_first_look=True)

    def accept_as_it_is(self, path: str) -> None:
        """Accepts a folder that is added again, even if it looked like a bare mount point."""
        if self.records[path].is_offline:
            self.update(path, FolderRecord())
            self.check_presence()

    def check_presence(self, is_first_look: bool = False, only: str | None = None) -> None:
        """`only` spares a save the wait for another folder's unreachable drive."""
        records = dict(self.records) if only else {}
        for path, root in [(only, self.by_path[only])] if only else self.by_path.items():
            before = self.records.get(path, FolderRecord())
            record = records[path] = observe(path, before, self._settings.show_offline, is_first_look)
            if (record.identity, record.is_offline) != (before.identity, before.is_offline):
                self.restart(path)
            if self._is_watching and not record.is_offline:
                root.keep_watching(record.is_remote)
        if records != self.records:
            snapshot, erased = self._writer.snapshot, {path for path in records if records[path].is_erased}
            rows = snapshot.in_folders(lambda folder: innermost(folder, records) in erased)
            self._writer.commit(Change(snapshot).delete(rows, time.time()), records)

    def update(self, path: str, record: FolderRecord) -> None:
        if record != self.records[path]:
            self._writer.commit(folders=self.records | {path: record})

    def note_caught_up(self, path: str) -> None:
        if not self.records[path].is_scanned:
            self.update(path, replace(self.records[path], is_scanned=True))

    def restart(self, path: str) -> None:
        self._on_restart(path)
        self.by_path[path].stop()
        self.by_path[path].recrawl()

    def close(self) -> None:
        for root in self.by_path.values():
            root.stop()

    def _erase_unwanted(self, notes: dict[str, object], have_rules_changed: bool) -> None:
        snapshot, walks = self._writer.snapshot, {path: self.walk(path) for path in self.by_path}
        with file_system.without_downloads():
            change = Change(snapshot).delete(unwanted_rows(snapshot, walks, have_rules_changed), time.time())
        records = {path: record for path, record in self.records.items() if path in self.by_path}
        self._writer.commit(change, records, notes)
