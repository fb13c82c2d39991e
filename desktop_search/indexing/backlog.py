"""The files waiting to be read. The most useful go first, and the folders take turns."""

import time
from bisect import bisect
from collections import OrderedDict
from collections.abc import Container, Iterable, Iterator

from desktop_search.indexing.jobs import Cause, FileTask

FRESH_FILES = 64
_FRESH_BYTES = 4 << 20
_JOB_FILES = 20_000
_JOB_BYTES = 64 << 20
_LEAST_JOB_BYTES = 2 << 20
_FILE_COST = 4096
"""What a file costs beyond its bytes, in bytes."""
_DAY = 24 * 60 * 60
# A file goes one rank back for each of these ages and sizes that it exceeds.
_AGES = (7 * _DAY, 60 * _DAY, 365 * _DAY)
_SIZES = (1 << 20, 8 << 20, 32 << 20, 128 << 20)

_FRESH = 0
_SUCCESSOR = 1
"""It has the size of a file that has vanished, and may be that file under a new name."""
_URGENT = 2
_ORDINARY = 3
_OUTDATED = _ORDINARY + len(_AGES) + len(_SIZES) + 1


class _Queue:
    """One folder's tasks. Those of one rank stay in the order of the walk."""

    def __init__(self) -> None:
        self.ranks: dict[str, int] = {}
        self.tasks: list[OrderedDict[str, FileTask]] = [OrderedDict() for _ in range(_OUTDATED + 1)]
        self.cost = 0

    def put(self, task: FileTask, rank: int) -> None:
        if task.path in self.ranks:
            self.pop(task.path)
        self.ranks[task.path] = rank
        self.tasks[rank][task.path] = task
        self.cost += _cost(task)

    def pop(self, path: str) -> FileTask:
        task = self.tasks[self.ranks.pop(path)].pop(path)
        self.cost -= _cost(task)
        return task

    def each(self, ranks: slice) -> Iterator[FileTask]:
        return (task for tasks in self.tasks[ranks] for task in tasks.values())

    def take(self, ranks: slice, budget: int, busy: Container[str]) -> list[FileTask]:
        taken: list[FileTask] = []
        most = _JOB_FILES
        for task in self.each(ranks):
            if task.path not in busy:
                if len(taken) >= (most := min(most, task.company or most)) or budget <= 0:
                    break
                taken.append(task)
                budget -= _cost(task)
        return [self.pop(task.path) for task in taken]


class Backlog:
    """The tasks that no worker has yet, with at most one for each path."""

    def __init__(self) -> None:
        self._queues: dict[str, _Queue] = {}

    def __contains__(self, path: str) -> bool:
        return any(path in queue.ranks for queue in self._queues.values())

    def count(self, root: str) -> int:
        return len(self._queue(root).ranks)

    def has_bulk(self, root: str) -> bool:
        return any(self._queue(root).tasks[_FRESH + 1 :])

    def add(self, root: str, tasks: list[FileTask]) -> None:
        queue, now = self._queue(root), time.time()
        for task in tasks:
            if task.cause is Cause.HEARD and len(tasks) <= FRESH_FILES:
                rank = _FRESH if task.size <= _FRESH_BYTES else _URGENT
            elif task.cause is Cause.OUTDATED:
                rank = _OUTDATED
            elif not task.modified:  # a folder, whose name helps to find each of its files
                rank = _ORDINARY
            else:
                rank = _ORDINARY + bisect(_AGES, now - task.modified) + bisect(_SIZES, task.size)
            if (old_rank := queue.ranks.get(task.path)) is not None:
                old, rank = queue.pop(task.path), min(rank, old_rank)
                if (old.size, old.modified) == (task.size, task.modified) and old.strikes:
                    task, rank = old, old_rank
            queue.put(task, rank)

    def put_back(self, root: str, tasks: Iterable[FileTask]) -> None:
        """They go before the other bulk work, in their order."""
        queue = self._queue(root)
        for task in reversed(list(tasks)):
            queue.put(task, _URGENT)
            queue.tasks[_URGENT].move_to_end(task.path, last=False)

    def promote(self, sizes: Container[int], with_fresh: bool) -> set[int]:
        """Makes successors of the files with these sizes. Returns the sizes that it found."""
        found = set()
        for queue in self._queues.values():
            for task in [task for task in queue.each(slice(_OUTDATED)) if task.size in sizes]:
                found.add(task.size)
                if queue.ranks[task.path] not in (_SUCCESSOR, _SUCCESSOR if with_fresh else _FRESH):
                    queue.put(task, _SUCCESSOR)
        return found

    def take_fresh(self, busy: Container[str]) -> tuple[str, list[FileTask]] | None:
        """A folder and some of its files, none of them `busy`."""
        return self._take(slice(_FRESH + 1), _FRESH_BYTES, busy)

    def take_successors(self, busy: Container[str]) -> tuple[str, list[FileTask]] | None:
        return self._take(slice(_SUCCESSOR, _SUCCESSOR + 1), _JOB_BYTES, busy)

    def take_bulk(self, shares: int, busy: Container[str]) -> tuple[str, list[FileTask]] | None:
        """No more than one of `shares` equal parts, so that the workers finish together."""
        share = sum(queue.cost for queue in self._queues.values()) // shares
        return self._take(slice(_FRESH + 1, None), max(_LEAST_JOB_BYTES, min(_JOB_BYTES, share)), busy)

    def forget(self, root: str) -> None:
        self._queues.pop(root, None)

    def _queue(self, root: str) -> _Queue:
        return self._queues.get(root) or self._queues.setdefault(root, _Queue())

    def _take(self, ranks: slice, budget: int, busy: Container[str]) -> tuple[str, list[FileTask]] | None:
        for root in list(self._queues):
            if tasks := self._queues[root].take(ranks, budget, busy):
                self._queues[root] = self._queues.pop(root)  # to the back of the line
                return root, tasks
        return None


def _cost(task: FileTask) -> int:
    return min(task.size, _JOB_BYTES) + _FILE_COST
