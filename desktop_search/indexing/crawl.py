"""Compares the disk with the index. Start-up, recrawls and single saves all go through here."""

import errno
import os
import stat
import time
from collections.abc import Collection, Iterator, Set
from itertools import islice

import numpy as np

from desktop_search.folders.fingerprint import fingerprint, inode_of
from desktop_search.folders.walk import Walk
from desktop_search.indexing.catalog import Catalog, outdated_rows, rows_of_files
from desktop_search.indexing.jobs import Cause, FileTask, Move
from desktop_search.indexing.presence import is_offline
from desktop_search.segments.schema import Role, path_key
from desktop_search.store.snapshot import Snapshot, innermost
from desktop_search.systems import file_system

_STEP_FILES = 1000


class CrawlScope:
    """The places that a crawl covers, and everything below them."""

    def __init__(self, places: Collection[str]) -> None:
        self.places = frozenset(places)
        self._prefixes = tuple(os.path.join(place, "") for place in places) if len(places) <= 16 else None

    def __contains__(self, path: str) -> bool:
        if self._prefixes is not None:
            return path in self.places or path.startswith(self._prefixes)
        while path not in self.places:
            if path == (path := os.path.dirname(path)):
                return False
        return True


class Crawl:
    """One comparison, of some places in one chosen folder, made a step at a time."""

    def __init__(
        self,
        snapshot: Snapshot,
        walk: Walk,
        places: Collection[str],
        forced: Set[str] = frozenset(),
        retries_problems: bool = False,
    ) -> None:
        """`forced` files are looked into even if their fingerprint is the same."""
        self.walk = walk
        self.scope = CrawlScope(places)
        self.is_whole = walk.root in places
        self.is_done = False
        self.started = time.monotonic()
        self.seconds = 0.0
        """The time spent on this crawl, not counting its waits."""
        self.moves: list[Move] = []
        """Files that are known by their inode and fingerprint to have only changed folder."""
        self.links: list[str] = []
        """Other names of changed files, about which no event will come."""
        self.latest_keys: list[int] = []
        """The keys of the files that the last step saw."""
        self._forced = forced
        self._catalog = Catalog(snapshot)
        self._gone_folders: dict[str, bool] = {}
        inner = CrawlScope(
            [root for root in walk.other_roots if root.startswith(os.path.join(walk.root, ""))]
        )
        rows = snapshot.in_folders(lambda folder: folder in self.scope and folder not in inner)
        rows |= rows_of_files(snapshot, list(map(path_key, places)))
        self._rows = np.flatnonzero(rows & snapshot.live)
        self._files, self._fingerprints, self._causes = self._known_files(retries_problems)
        self._seen = np.zeros(len(self._files), bool)
        self._found = self._walk_places(places)

    def step(self) -> list[FileTask]:
        """The next files that need reading."""
        started, tasks = time.monotonic(), []
        found = list(islice(self._found, _STEP_FILES))
        self.is_done = len(found) < _STEP_FILES
        self.latest_keys = [path_key(path) for path, _ in found]
        at, is_known = self.mark_seen(self.latest_keys)
        known = zip(
            is_known.tolist(), self._fingerprints[at].tolist(), self._causes[at].tolist(), strict=True
        )
        for (path, status), (is_stored, stored_fingerprint, cause) in zip(found, known, strict=True):
            new_fingerprint, origin = fingerprint(status), path * is_stored
            if not is_stored or stored_fingerprint != new_fingerprint or path in self._forced:
                if (origin := self._trace(path, status, new_fingerprint, origin)) is None:
                    continue
                cause = Cause.DIFFERS if self.is_whole else Cause.HEARD
            if cause:
                size = 0 if stat.S_ISDIR(status.st_mode) else status.st_size
                tasks.append(FileTask(path, size, status.st_mtime, Cause(cause), origin))
        self.seconds += time.monotonic() - started
        return tasks

    def mark_seen(self, keys: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Keeps these files from counting as gone. Returns their places in the table, and which are there."""
        wanted = np.array(keys, np.uint64)
        at = self._files[:-1].searchsorted(wanted)
        is_known = self._files[at] == wanted
        self._seen[at[is_known]] = True
        return at, is_known

    def gone(self) -> dict[int, int]:
        """Once done: the key and size of each file that is gone or no longer wanted."""
        snapshot = self._catalog.snapshot
        keys = snapshot.column("file")[self._rows]
        is_gone = ~self._seen[self._files[:-1].searchsorted(keys)]
        # Only a plain refusal is sure to last. macOS's privacy guard and failing drives answer otherwise.
        if unsure := [path for path, error in self.walk.unreadable.items() if error.errno != errno.EACCES]:
            spared = snapshot.in_folders(CrawlScope(unsure).__contains__)
            is_gone &= ~(spared | rows_of_files(snapshot, list(map(path_key, unsure))))[self._rows]
        rows = self._rows[is_gone]
        # Of a file's own rows, the last has its size, and they come after its members here.
        rows = rows[np.lexsort((snapshot.column("sequence")[rows], ~snapshot.having(Role.MEMBER)[rows]))]
        return dict(zip(*(snapshot.column(name)[rows].tolist() for name in ("file", "size")), strict=True))

    def _known_files(self, retries_problems: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The sorted keys of the stored files, their fingerprints, and a `Cause` to read each regardless.

        A file that has lost rows gets fingerprint zero. Each array ends in a zero, for unknown files.
        """
        snapshot, rows = self._catalog.snapshot, self._rows

        def column(name: str) -> np.ndarray:
            values: np.ndarray = snapshot.column(name)[rows]
            return values

        files, owners, counts = np.unique(column("file"), return_inverse=True, return_counts=True)
        fingerprints, causes = np.zeros(len(files) + 1, np.uint64), np.zeros(len(files) + 1, np.uint8)
        is_last = column("sequence") == counts[owners] - 1
        fingerprints[owners[is_last]] = column("stamp")[is_last]
        # Converting a segment comes first, since the disk may have room for nothing more.
        is_converted = snapshot.rows_where(lambda segment: not segment.needs_upgrade)[rows]
        causes[owners[outdated_rows(snapshot, rows) & is_converted]] = Cause.OUTDATED
        has_failed = column("failures") > 0
        causes[owners[has_failed]] = 0
        is_due = (column("due") > 0) & ((column("due") <= time.time()) | (self.is_whole & ~has_failed))
        has_other_rules = (column("rules") != 0) & (column("rules") != self.walk.rules.digest)
        causes[owners[is_due | has_other_rules]] = Cause.DIFFERS
        if retries_problems:
            causes[owners[snapshot.having(Role.HAS_PROBLEM)[rows] | has_failed]] = Cause.RETRY
        return np.append(files, np.uint64(0)), fingerprints, causes

    def _trace(self, path: str, status: os.stat_result, new_fingerprint: int, origin: str) -> str | None:
        """The path under which the index knows a new or changed file. None if a move says it all."""
        inode = inode_of(status)
        for stored in self._catalog.where("inode", inode):
            if (source := stored.path) == path:
                continue
            if self._is_still_at(source, inode):
                self.links += [source] * (stored.end.stamp != new_fingerprint)
            elif (
                stored.end.stamp == new_fingerprint
                and source.rpartition(os.sep)[2] == path.rpartition(os.sep)[2]
                and stored.suits(self.walk.rules, self.walk.root, path)
            ):
                self.moves.append(Move(source, new_fingerprint, path, status.st_mtime, stored.end))
                return None
            elif stored.size == status.st_size:
                origin = source
        return origin

    def _is_still_at(self, path: str, inode: int) -> bool:
        """Also true in a folder that is offline, where nothing can be known to have left."""
        folder = path.rpartition(os.sep)[0]
        if folder not in self._gone_folders:
            root = innermost(path, records := self._catalog.snapshot.manifest.folders)
            if root and root != self.walk.root and is_offline(root, records[root]):
                return True
            self._gone_folders[folder] = not os.path.isdir(file_system.reachable(folder or os.sep))
        try:
            return not self._gone_folders[folder] and inode_of(file_system.lstat(path)) == inode
        except OSError as error:
            return error.errno not in (errno.ENOENT, errno.ENOTDIR)

    def _walk_places(self, places: Collection[str]) -> Iterator[tuple[str, os.stat_result]]:
        for place in places:
            if place == self.walk.root or os.path.dirname(place) not in self.scope:
                yield from self.walk.entries(place)
