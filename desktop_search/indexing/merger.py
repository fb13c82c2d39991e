"""Starts merges and commits them. A merge is also how text is erased and how an old segment is converted."""

import shutil

from desktop_search.errors import NoRoomError
from desktop_search.indexing.jobs import Death, Failure, MergeJob, MergeResult
from desktop_search.indexing.merge_policy import choose_merge
from desktop_search.indexing.pool import Pool
from desktop_search.indexing.setback import MOST_DEATHS, Setback
from desktop_search.store.directory import new_batch
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.writer import StoreWriter

_LONGEST_WAIT_SECONDS = 10 * 60
_UPGRADE_HEADROOM = 1.25
"""A converted segment has a few more columns, and its dictionary is written twice."""


class Merger:
    """The merges under way."""

    def __init__(self, writer: StoreWriter, pool: Pool) -> None:
        self.setback = Setback(_LONGEST_WAIT_SECONDS)
        self._writer = writer
        self._pool = pool
        self._deaths = 0

    @property
    def jobs(self) -> list[MergeJob]:
        return [job for job in self._pool.jobs if isinstance(job, MergeJob)]

    def due(self, erase_due: float) -> list[SegmentEntry]:
        return [entry for entry in self._writer.snapshot.manifest.segments if entry.is_due(erase_due)]

    def unconverted(self) -> list[SegmentEntry]:
        snapshot = self._writer.snapshot
        return [entry for entry in snapshot.manifest.segments if snapshot.files[entry.name].needs_upgrade]

    def start(self, erase_due: float, is_busy: bool, is_paused: bool = False) -> None:
        """A pause holds back neither erasure nor conversion, which erases secrets."""
        while self._pool.free_slots() > 0 and not self.setback.seconds_left:
            merging = {source.name for job in self.jobs for source in job.sources}
            old = self.unconverted()
            # Conversions go one at a time, so that they need room for one segment only.
            pressing = [*self.due(erase_due), *(old if not merging else ())]
            sources = [entry for entry in pressing if entry.name not in merging][:1]
            if not sources and not is_paused:
                entries = self._writer.snapshot.manifest.segments
                free = [entry for entry in entries if entry.name not in merging and entry not in old]
                sources = choose_merge(free, is_busy, self._pool.free_slots())
            if not sources:
                if not merging:
                    self.setback.clear()
                return
            if sources[0] not in old or self._has_room_to_convert(sources[0]):
                self._pool.start(MergeJob(self._writer.directory.root, new_batch(), sources))

    def hold_back(self, erase_due: float) -> None:
        """Stops the merges that could wait."""
        pressing = {entry.name for entry in (*self.due(erase_due), *self.unconverted())}
        self._pool.cancel(
            lambda job: isinstance(job, MergeJob) and not any(each.name in pressing for each in job.sources)
        )

    def finish(self, job: MergeJob, outcome: object) -> None:
        if isinstance(outcome, MergeResult):
            self._writer.commit_merge(job.sources, *outcome)
            self._deaths = 0
            self.setback.clear()
        elif isinstance(outcome, Death):
            self._deaths += 1
            if self._deaths >= MOST_DEATHS:
                self.setback.record(outcome)
        elif isinstance(outcome, Failure):
            # A source that is emptied or patched anew loses a file even while it is being merged.
            files = self._writer.snapshot.files
            if all(name in files for source in job.sources for name in source.file_names):
                self.setback.record(outcome.error)

    def _has_room_to_convert(self, entry: SegmentEntry) -> bool:
        needed = int(_UPGRADE_HEADROOM * entry.seal.size)
        if shutil.disk_usage(self._writer.directory.root).free >= needed:
            return True
        self.setback.record(
            NoRoomError(
                f"Upgrading the index needs {needed // 10**6 + 1:,} MB of free space. The old index keeps "
                "working until there is room."
            )
        )
        return False
