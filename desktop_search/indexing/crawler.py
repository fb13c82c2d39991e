"""Keeps the chosen folders' crawls going. It fills the backlog, and gathers what has moved or gone."""

import errno
import math
import os
import time
from collections.abc import Callable, Set
from dataclasses import replace

import numpy as np

from desktop_search.folders.apple import outermost_package_name
from desktop_search.folders.rules import MARKERS
from desktop_search.folders.watcher import Hint
from desktop_search.indexing.backlog import FRESH_FILES, Backlog
from desktop_search.indexing.committing import commit
from desktop_search.indexing.crawl import Crawl
from desktop_search.indexing.departures import Departures
from desktop_search.indexing.dispatch import Assignment, Dispatcher
from desktop_search.indexing.jobs import Move
from desktop_search.indexing.root import Root
from desktop_search.indexing.roots import Roots
from desktop_search.segments.schema import path_key
from desktop_search.store.snapshot import innermost, is_within
from desktop_search.store.writer import StoreWriter
from desktop_search.systems import file_system

_MOST_QUEUED = 100_000
"""A walk waits beyond this, so that memory does not grow with the number of files."""
_IN_THE_CLOUD = "It is stored only in the cloud"


class Crawler:
    """The crawls under way, and what they have found that is not yet committed."""

    def __init__(self, writer: StoreWriter, roots: Roots, backlog: Backlog, dispatcher: Dispatcher) -> None:
        self.is_paused = False
        self.departures = Departures()
        self._writer = writer
        self._roots = roots
        self._backlog = backlog
        self._dispatcher = dispatcher
        self._crawls: list[Crawl] = []
        self._moves: list[Move] = []
        self._retried_roots: set[str] = set()

    def is_crawling(self, path: str | None = None) -> bool:
        """Whether a crawl of this whole folder, or of any, is due or under way."""
        return any(
            root.is_recrawl_due or self._has_whole_crawl(root.path)
            for root in self._roots.online()
            if path in (None, root.path)
        )

    def is_looking(self, path: str) -> bool:
        """Whether some change in a folder has yet to be looked into or settled."""
        has_crawl = any(crawl.walk.root == path for crawl in self._crawls)
        return has_crawl or self._roots.by_path[path].has_hints or bool(self.departures)

    def seconds_until_due(self) -> float:
        if any(map(self._can_step, self._crawls)):
            return 0.0
        due = min((root.next_due for root in self._roots.online()), default=math.inf)
        return min(due, self.departures.next_due) - time.monotonic()

    def catch_up(self, path: str, retries_problems: bool = False) -> None:
        self._end_crawls(lambda crawl: crawl.is_whole and crawl.walk.root == path)
        self._roots.by_path[path].recrawl()
        if retries_problems:
            self._retried_roots.add(path)

    def drop(self, path: str) -> None:
        """Forgets all that is under way for a folder."""
        self._crawls = [crawl for crawl in self._crawls if crawl.walk.root != path]
        self._moves = [move for move in self._moves if not is_within(move.path, path)]
        self._dispatcher.cancel_root(path)
        self._backlog.forget(path)

    def look_at_due_files(self) -> None:
        """Looks at the files that are due to be tried again, or checked in full."""
        snapshot = self._writer.snapshot
        if snapshot.next_due <= time.time():
            due = snapshot.column("due")
            rows = np.flatnonzero((due > 0) & (due <= time.time()) & snapshot.live).tolist()
            self._look_again([snapshot.describe(row)[0] for row in rows])

    def advance(self) -> None:
        """Starts the crawls that are due, and takes a step of each."""
        with file_system.without_downloads():
            self._advance()

    def _advance(self) -> None:
        for root in self._roots.online():
            if hints := root.take_hints():
                self._follow(root, hints)
            if root.take_recrawl(can_start=not self._has_whole_crawl(root.path)):
                self._start(root.path, [root.path], retries_problems=root.path in self._retried_roots)
                self._retried_roots.discard(root.path)
        for crawl in list(self._crawls):
            if crawl in self._crawls and self._can_step(crawl):
                self._step(crawl)

    def commit(self) -> list[Assignment]:
        """Publishes whatever is ready. Returns the read jobs that it held."""
        finished = self._dispatcher.take_finished()
        awaited = self._dispatcher.hasten(self.departures.sizes, self.is_paused)
        # A crawl that is about to start may be the one that finds a vanished file.
        is_about_to_crawl = any(root.is_recrawl_due for root in self._roots.online())
        gone = [] if is_about_to_crawl else self.departures.release(self._crawls, awaited)
        if not (finished or gone or self._moves):
            return []
        for crawl in self._crawls:  # or a deletion or a new file could take the rows that a move needs
            self._take_moves(crawl)
        moves, self._moves = self._moves, []
        receipt = commit(self._writer, finished, moves, gone)
        self.departures.discard(receipt.written)
        for crawl in self._crawls:  # these files are newer than anything that it knows
            crawl.mark_seen(receipt.written)
        self._roots.look_again(receipt.doubtful)
        for assignment in finished:
            self._note_committed(assignment)
        return finished

    def _follow(self, root: Root, hints: dict[str, Hint]) -> None:
        walk, unreadable = self._roots.walk(root.path), self._roots.records[root.path].unreadable
        places, forced = set(), set()
        for place, hint in hints.items():
            # Of a folder's attributes, only whether it can be listed matters.
            if hint is Hint.FOLDER_ATTRIBUTES and os.access(file_system.reachable(place), os.R_OK | os.X_OK):
                if not any(is_within(path, place) for path in unreadable):
                    continue
            elif hint is Hint.CLOSED:
                forced.add(place)
            parent, name = os.path.split(place := outermost_package_name(root.path, place))
            # These decide whether the folder that holds them is wanted.
            if name in MARKERS and parent != root.path:
                place, parent = parent, os.path.dirname(parent)
                if root.watcher and not walk.enters(place):
                    root.watcher.leave(place)
            if place == root.path:
                root.recrawl()
            elif innermost(place, self._roots.by_path) == root.path and walk.enters(parent):
                # An event may spell a name as the program that wrote the file did.
                places |= {place, file_system.spelling(root.path, place)}
        if places:
            self._start(root.path, list(places), forced)

    def _start(
        self, root: str, places: list[str], forced: Set[str] = frozenset(), retries_problems: bool = False
    ) -> None:
        crawl = Crawl(self._writer.snapshot, self._roots.walk(root), places, forced, retries_problems)
        self._crawls.append(crawl)
        self._dispatcher.note_crawl(crawl.scope)

    def _step(self, crawl: Crawl) -> None:
        tasks = crawl.step()
        # A paused crawl goes on for the sake of deletions, and resuming starts another.
        if self._has_room(crawl.walk.root) or not self.is_paused:
            self._backlog.add(crawl.walk.root, tasks)
        self.departures.discard(crawl.latest_keys)
        self._look_again(crawl.links)
        crawl.links.clear()
        if crawl.is_done:
            self._finish(crawl)

    def _finish(self, crawl: Crawl) -> None:
        path = crawl.walk.root
        self._roots.check_presence(only=path)  # a drive that left during the crawl has not deleted its files
        if crawl not in self._crawls:
            return
        self._end_crawls(lambda other: other is crawl)
        self.departures.add(crawl)
        record = self._roots.records[path]
        unreadable = {folder: why for folder, why in record.unreadable.items() if folder not in crawl.scope}
        for folder, error in crawl.walk.unreadable.items():
            unreadable[folder] = (
                _IN_THE_CLOUD if error.errno == errno.EDEADLK else error.strerror or "unknown error"
            )
        record = replace(record, unreadable=unreadable)
        if crawl.is_whole:
            record = replace(record, skipped_mounts=sorted(crawl.walk.skipped_mounts))
            self._roots.by_path[path].finished_whole_crawl(crawl.seconds)
        self._roots.update(path, record)

    def _end_crawls(self, is_ended: Callable[[Crawl], bool]) -> None:
        for crawl in list(filter(is_ended, self._crawls)):
            self._crawls.remove(crawl)
            self._take_moves(crawl)

    def _take_moves(self, crawl: Crawl) -> None:
        crawl.mark_seen([path_key(move.source) for move in crawl.moves])
        self._moves += crawl.moves
        crawl.moves.clear()

    def _note_committed(self, assignment: Assignment) -> None:
        root, result, tasks = self._roots.by_path[assignment.job.root], assignment.result, assignment.tasks
        assert result
        for task in tasks if len(tasks) <= FRESH_FILES else ():
            has_grown = task.path in result.grown
            root.rest(task.path, 0 if has_grown and task.path in result.kept else task.size, has_grown)
        root.look_again(assignment.doubtful_paths())

    def _look_again(self, paths: list[str]) -> None:
        self._roots.look_again(path for path in paths if not self._dispatcher.is_pending(path))

    def _has_whole_crawl(self, path: str) -> bool:
        return any(crawl.is_whole and crawl.walk.root == path for crawl in self._crawls)

    def _has_room(self, root: str) -> bool:
        return self._backlog.count(root) < _MOST_QUEUED // len(self._roots.by_path)

    def _can_step(self, crawl: Crawl) -> bool:
        return not crawl.is_whole or self.is_paused or self._has_room(crawl.walk.root)
