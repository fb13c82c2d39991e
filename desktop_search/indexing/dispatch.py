"""Hands the backlog to workers, and decides what becomes of the files of a job that fails."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field

from desktop_search.indexing.backlog import Backlog
from desktop_search.indexing.catalog import EXCLUSIONS
from desktop_search.indexing.crawl import CrawlScope
from desktop_search.indexing.jobs import Death, Failure, FileTask, ReadJob, ReadResult
from desktop_search.indexing.pool import Pool
from desktop_search.indexing.setback import MOST_DEATHS, Setback
from desktop_search.records.reasons import Code, Reason
from desktop_search.store.directory import new_batch
from desktop_search.store.writer import StoreWriter

_BUILDING_MEMORY = 170 << 20
"""For all the workers together."""
_LEAST_BUILDING_MEMORY = 32 << 20
_LONGEST_WAIT_SECONDS = 30


@dataclass
class Assignment:
    """A read job, from its start until its commit."""

    job: ReadJob
    runs_while_paused: bool = False
    crawled: list[CrawlScope] = field(default_factory=list)
    """What was crawled meanwhile. Those crawls could not know of these files."""
    result: ReadResult | None = None

    @property
    def tasks(self) -> list[FileTask]:
        return self.job.files[: self.result.files_read] if self.result else self.job.files

    def doubtful_paths(self) -> list[str]:
        crawled = [task.path for scope in self.crawled for task in self.tasks if task.path in scope]
        return crawled + (self.result.unsettled if self.result else [])


class Dispatcher:
    """The read jobs under way. No file is in two of them."""

    def __init__(self, writer: StoreWriter, backlog: Backlog, pool: Pool) -> None:
        self.assignments: dict[str, Assignment] = {}
        """The assignments, by the name of their batch."""
        self.setback = Setback(_LONGEST_WAIT_SECONDS)
        self._writer = writer
        self._backlog = backlog
        self._pool = pool
        self._busy_paths: set[str] = set()
        self._blameless_deaths = 0
        self._failed_ocr: set[str] = set()

    @property
    def is_doing_ocr(self) -> bool:
        return any(assignment.job.is_idle_work for assignment in self.assignments.values())

    def pending(self, root: str) -> int:
        return self._backlog.count(root) + sum(len(assignment.tasks) for assignment in self._of_root(root))

    def is_pending(self, path: str) -> bool:
        return path in self._busy_paths or path in self._backlog

    def has_bulk_work(self, root: str) -> bool:
        return self._backlog.has_bulk(root) or any(not each.job.is_fresh for each in self._of_root(root))

    def hasten(self, sizes: Set[int], is_paused: bool) -> set[int]:
        """Puts the files with these sizes first. Returns the sizes of those that are yet to be read."""
        if not sizes:
            return set()
        under_way = (
            task.size
            for each in self.assignments.values()
            if not each.job.is_idle_work
            for task in each.tasks
        )
        return self._backlog.promote(sizes, with_fresh=is_paused) | (sizes & set(under_way))

    def start(self, is_crawling: bool) -> None:
        if self.setback.seconds_left:
            return
        ocr_tasks = (
            task for each in self.assignments.values() if each.job.is_idle_work for task in each.tasks
        )
        if any(task.path in self._backlog for task in ocr_tasks):
            self.cancel_ocr()  # its file has changed
        while self._pool.free_slots(for_fresh=True) > 0 and (
            taken := self._backlog.take_fresh(self._busy_paths)
        ):
            self._assign(*taken, is_fresh=True)
        while (free := self._pool.free_slots()) > 0:
            if not (
                taken := self._backlog.take_bulk(free if is_crawling else self._pool.slots, self._busy_paths)
            ):
                break
            self._assign(*taken)

    def hold_back(self) -> None:
        """While indexing is paused, reads only what tells a renamed file from a deleted one."""
        self._cancel(lambda assignment: not assignment.runs_while_paused)
        while self._pool.free_slots() > 0 and not self.setback.seconds_left:
            if not (taken := self._backlog.take_successors(self._busy_paths)):
                break
            self._assign(*taken).runs_while_paused = True

    def may_ocr(self, path: str) -> bool:
        return path not in self._failed_ocr and path not in self._busy_paths and not self.setback.seconds_left

    def start_ocr(self, root: str, tasks: list[FileTask]) -> None:
        self._assign(root, [task._replace(strikes=1) for task in tasks], ocr_threads=self._pool.slots)

    def cancel_ocr(self) -> None:
        self._cancel(lambda assignment: assignment.job.is_idle_work)

    def try_again(self) -> None:
        self.setback.try_now()
        self._failed_ocr.clear()

    def cancel_root(self, root: str) -> None:
        """Stops a folder's jobs, and puts their files back in the backlog."""
        self._cancel(lambda assignment: assignment.job.root == root)

    def note_crawl(self, scope: CrawlScope) -> None:
        for assignment in self.assignments.values():
            assignment.crawled.append(scope)

    def finish(self, job: ReadJob, outcome: object) -> None:
        """A result is left for `take_finished`, so that the workers get new jobs first."""
        if isinstance(outcome, ReadResult):
            self._blameless_deaths = 0
            self.assignments[job.batch].result = outcome
            self._put_back(job, job.files[outcome.files_read :])
            return
        del self.assignments[job.batch]
        self._put_back(job, self._after_death(job, outcome) if isinstance(outcome, Death) else job.files)
        if isinstance(outcome, Failure):
            self.setback.record(outcome.error)

    def take_finished(self) -> list[Assignment]:
        finished = [assignment for assignment in self.assignments.values() if assignment.result]
        for assignment in finished:
            del self.assignments[assignment.job.batch]
            paths, result = [task.path for task in assignment.tasks], assignment.result
            self._busy_paths.difference_update(paths)
            if assignment.job.is_idle_work and result and not result.segments:
                self._failed_ocr.update(paths)  # they are gone, and a crawl will say so
            self.setback.clear()
        return finished

    def _of_root(self, root: str) -> list[Assignment]:
        return [
            each for each in self.assignments.values() if each.job.root == root and not each.job.is_idle_work
        ]

    def _assign(
        self, root: str, tasks: list[FileTask], is_fresh: bool = False, ocr_threads: int = 0
    ) -> Assignment:
        job = ReadJob(
            self._writer.directory.root,
            new_batch(),
            tasks,
            root,
            self._writer.snapshot.manifest.notes.get(EXCLUSIONS, ()),
            max(_LEAST_BUILDING_MEMORY, _BUILDING_MEMORY // max(2, self._pool.cores)),
            is_fresh=is_fresh,
            ocr_threads=ocr_threads,
        )
        self.assignments[job.batch] = assignment = Assignment(job)
        self._busy_paths.update(task.path for task in tasks)
        self._pool.start(job)
        return assignment

    def _cancel(self, is_unwanted: Callable[[Assignment], bool]) -> None:
        batches = [batch for batch, assignment in self.assignments.items() if is_unwanted(assignment)]
        self._pool.cancel(lambda job: job.batch in batches)
        for assignment in map(self.assignments.pop, batches):
            self._put_back(assignment.job, assignment.tasks)

    def _put_back(self, job: ReadJob, tasks: list[FileTask]) -> None:
        self._busy_paths.difference_update(task.path for task in tasks)
        if not job.is_idle_work:  # the index itself says which scans are still to be read
            self._backlog.put_back(job.root, tasks)

    def _after_death(self, job: ReadJob, death: Death) -> list[FileTask]:
        """The job's tasks, marked so that the next tries close in on the file at fault."""
        if job.is_idle_work:  # the file keeps the text that it has
            self._failed_ocr.add(job.files[death.suspect or 0].path)
            return job.files
        suspect = 0 if len(job.files) == 1 else death.suspect
        if not death.had_begun or (suspect is not None and job.files[suspect].problem):
            self._blameless_deaths += 1
            if self._blameless_deaths >= MOST_DEATHS:
                self.setback.record(death)
            return job.files
        tasks = [task._replace(strikes=max(task.strikes, 1)) for task in job.files]
        if suspect is None:
            return [task._replace(company=len(tasks) // 2) for task in tasks]
        # One crash may be someone else's doing, so a file gets a second try.
        problem = death.reason or (Reason(Code.CRASHED) if tasks[suspect].strikes == 2 else None)
        tasks[suspect] = tasks[suspect]._replace(strikes=2, problem=problem)
        return tasks
