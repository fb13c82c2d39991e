"""Compares the disk with the index. Start-up, rescans and single saves all go through here."""

import errno
import os
import time
from collections.abc import Collection, Iterator, Mapping, Set
from itertools import islice

import numpy as np

from desktop_search import readers
from desktop_search.folders.walk import Walk, fingerprint
from desktop_search.indexing.jobs import FileTask, Resume
from desktop_search.indexing.reading import every_reader
from desktop_search.segments.schema import ANALYZER, BLOCK_COLUMNS, Role, label_key, path_key
from desktop_search.store.snapshot import Snapshot

EXCLUSIONS = "exclusions"
"""The manifest's note of the patterns that the index obeys."""
_STEP_FILES = 1000


class Scope:
    """Some places, and everything below them."""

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


class Scan:
    """One comparison, of some places in one chosen folder, made a step at a time."""

    def __init__(
        self, snapshot: Snapshot, walk: Walk, places: Collection[str], forced: Set[str] = frozenset()
    ) -> None:
        """`forced` files are read again even if their fingerprint is the same."""
        self.walk = walk
        self.scope = Scope(places)
        self.is_whole = walk.root in places
        self.is_done = False
        self.seconds = 0.0
        """Spent on it, not counting its waits."""
        self._forced = forced
        inner = Scope([root for root in walk.other_roots if root.startswith(os.path.join(walk.root, ""))])
        rows = snapshot.in_folders(lambda folder: folder in self.scope and folder not in inner)
        self.covers_a_known_folder = bool(rows.any())
        self._files, self._stamps = _catalogue(snapshot, rows | rows_of_files(snapshot, places))
        self._seen = np.zeros(len(self._files), bool)
        self._found = self._walk_places(places)

    def step(self) -> list[FileTask]:
        """The next files that need reading."""
        started = time.monotonic()
        found = list(islice(self._found, _STEP_FILES))
        self.seconds += time.monotonic() - started
        self.is_done = len(found) < _STEP_FILES
        known = self.mark_seen([path for path, _ in found])
        return [
            FileTask(path, status.st_size)
            for (path, status), stamp in zip(found, known.tolist(), strict=True)
            if not self.walk.rules.agree(stamp, fingerprint(status)) or path in self._forced
        ]

    def mark_seen(self, paths: list[str]) -> np.ndarray:
        """Keeps these files from counting as gone. Returns their indexed fingerprints, or zeros."""
        keys = np.fromiter(map(path_key, paths), np.uint64, len(paths))
        at = self._files[:-1].searchsorted(keys)
        is_known = self._files[at] == keys
        self._seen[at[is_known]] = True
        result: np.ndarray = self._stamps[at] * is_known
        return result

    def gone_rows(self, snapshot: Snapshot) -> np.ndarray:
        """Once done: a mask of the rows, old versions too, of the files that are gone or no longer wanted."""
        gone: np.ndarray = np.isin(snapshot.column("file"), self._files[~self._seen])
        # Only a plain refusal is sure to last. macOS's privacy guard and failing drives answer otherwise.
        if unsure := [path for path, error in self.walk.unreadable.items() if error.errno != errno.EACCES]:
            gone &= ~snapshot.in_folders(Scope(unsure).__contains__) & ~rows_of_files(snapshot, unsure)
        return gone

    def _walk_places(self, places: Collection[str]) -> Iterator[tuple[str, os.stat_result]]:
        for place in places:
            if place == self.walk.root or os.path.dirname(place) not in self.scope:
                yield from self.walk.files(place)


def rows_of_files(snapshot: Snapshot, paths: Collection[str]) -> np.ndarray:
    keys = np.fromiter(map(path_key, paths), np.uint64, len(paths))
    result: np.ndarray = np.isin(snapshot.column("file"), keys) & snapshot.live
    return result


def replaced_rows(snapshot: Snapshot, paths: Collection[str], kept_rows: Mapping[str, int]) -> np.ndarray:
    """A mask of the rows that a new reading of these files takes the place of."""
    rows = rows_of_files(snapshot, paths)
    for path, count in kept_rows.items():
        rows &= (snapshot.column("file") != path_key(path)) | (snapshot.column("sequence") >= count)
    return rows


def resume_points(
    snapshot: Snapshot, tasks: Collection[FileTask], for_ocr: bool = False
) -> dict[str, Resume]:
    """For each long file whose rows are all there and up to date, the last at which reading can go on."""
    points = {}
    for task in tasks:
        if task.size < 1 << 20 or task.problem:
            continue
        rows = np.flatnonzero(rows_of_files(snapshot, [task.path]))
        rows = rows[np.argsort(snapshot.column("sequence")[rows])]
        has_scans = (snapshot.column("role")[rows] & Role.HAS_SCANS != 0) & for_ocr
        resumable = rows[(snapshot.column("resume_at")[rows] > 0) & (np.cumsum(has_scans) - has_scans == 0)]
        if (
            not len(resumable)
            or snapshot.column("sequence")[rows[-1]] >= len(rows)
            or _is_outdated(snapshot, rows).any()
        ):
            continue
        segment, row = snapshot.locate(int(resumable[-1]))
        block, end = segment["block_starts"][row : row + 2]
        if block < end:
            state = [segment[name][row] for name in ("resume_at", "resume_digest", "sequence")]
            points[task.path] = Resume(*map(int, state + [segment[name][block] for name in BLOCK_COLUMNS]))
    return points


def _catalogue(snapshot: Snapshot, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys of the files with these rows, and their fingerprints, then a zero in each.

    A file that has lost rows, or was read by an outdated reader or analyzer, gets fingerprint zero.
    """
    rows = np.flatnonzero(mask & snapshot.live)
    files, owners, counts = np.unique(snapshot.column("file")[rows], return_inverse=True, return_counts=True)
    stamps = np.zeros(len(files) + 1, np.uint64)
    is_last = snapshot.column("sequence")[rows] == counts[owners] - 1
    stamps[owners[is_last]] = snapshot.column("stamp")[rows[is_last]]
    stamps[owners[_is_outdated(snapshot, rows)]] = 0
    return np.append(files, np.uint64(0)), stamps


def _is_outdated(snapshot: Snapshot, rows: np.ndarray) -> np.ndarray:
    current = [label_key(reader) for reader in (*readers.current_readers(), every_reader())]
    is_old = np.array([segment.analyzer != ANALYZER for segment in snapshot.segments], bool)
    in_old_segment = is_old[np.searchsorted(snapshot.first_rows, rows, "right") - 1]
    outdated: np.ndarray = in_old_segment | ~np.isin(snapshot.column("reader")[rows], current)
    return outdated
