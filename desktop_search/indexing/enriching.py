"""The work that follows word indexing, one job at a time at idle priority: tidying vectors, embedding,
OCR."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from desktop_search.errors import DamagedIndexError, ModelError
from desktop_search.indexing.dispatch import Dispatcher
from desktop_search.indexing.embedding import awaiting_vectors
from desktop_search.indexing.jobs import Death, EmbedJob, Failure, FileTask, MergeResult, VectorMergeJob
from desktop_search.indexing.merge_policy import choose_merge
from desktop_search.indexing.pool import Pool
from desktop_search.indexing.setback import MOST_DEATHS, Setback
from desktop_search.readers.recognition import missing_ocr
from desktop_search.records.document import Kind
from desktop_search.segments.schema import Role
from desktop_search.semantic.install import model_folder
from desktop_search.semantic.model import model_identity
from desktop_search.settings.values import Settings
from desktop_search.store.directory import new_batch
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.snapshot import innermost
from desktop_search.store.writer import StoreWriter

_JOB_DOCUMENTS = 4000
_JOB_SCANS = 16
_REUSE_SECONDS = 60
"""How long the vectors of a replaced text wait, in case its successor can use them."""
_LONGEST_WAIT_SECONDS = 10 * 60


class Enricher:
    """The idle work under way."""

    def __init__(self, writer: StoreWriter, dispatcher: Dispatcher, pool: Pool, models: Path) -> None:
        self.activity: str | None = None
        self.setback = Setback(_LONGEST_WAIT_SECONDS)
        self._obstacle: str | None = None
        """Why meaning or OCR, though turned on, cannot be used."""
        self._writer = writer
        self._dispatcher = dispatcher
        self._pool = pool
        self._models = models
        self._settings = Settings()
        self._model = ""
        """The identity of the model to embed with, if any."""
        self._reads_scans = False
        self._settled: object = None
        self._garbage_since: float | None = None
        self._deaths = 0

    @property
    def notice(self) -> str | None:
        return self._obstacle or self.setback.message

    @property
    def is_busy(self) -> bool:
        return any(job.is_idle_work for job in self._pool.jobs) or self._dispatcher.is_doing_ocr

    @property
    def is_tidying(self) -> bool:
        return any(isinstance(job, VectorMergeJob) for job in self._pool.jobs)

    def apply(self, settings: Settings) -> None:
        """Takes up new settings, and tries again after a failure."""
        if (settings.meaning, settings.meaning_model, settings.ocr) != (
            self._settings.meaning,
            self._settings.meaning_model,
            self._settings.ocr,
        ):
            self.stop()
        self.setback.clear()
        self._settings, self._model, self._settled, self._deaths = settings, "", None, 0
        self._obstacle = missing_ocr() if settings.ocr else None
        self._reads_scans = settings.ocr and not self._obstacle
        try:
            self._model = model_identity(self._folder) if settings.meaning else ""
        except ModelError as error:
            self._obstacle = str(error)

    def try_again(self) -> None:
        self.setback.try_now()
        self._settled = None

    def stop(self) -> None:
        """Stops OCR and embedding. Merges of vector files go on, since they may be erasing."""
        self._pool.cancel(lambda job: isinstance(job, EmbedJob))
        self._dispatcher.cancel_ocr()
        self.activity = self._settled = None

    def step(self, may_work: bool, must_erase: bool) -> None:
        """Without `may_work` it only tidies, and only what cannot wait."""
        snapshot = self._writer.snapshot
        state = (
            snapshot.manifest.generation,
            may_work,
            must_erase,
            not self._dispatcher.setback.seconds_left,
        )
        if self.is_busy or self.setback.seconds_left:
            return
        if state == self._settled and not self._is_garbage_overdue():
            return
        self._settled, self.activity = state, None
        waiting, total = (
            awaiting_vectors(snapshot, self._model) if self._model and may_work else (np.empty(0, int), 0)
        )
        if len(waiting):
            self.activity = f"Learning meaning: {total - len(waiting):,} of {total:,} documents"
        if self._tidy(is_pressing=must_erase or (may_work and not len(waiting))):
            self._settled = None
        elif len(waiting):
            job = EmbedJob(
                self._writer.directory.root,
                new_batch(),
                snapshot.manifest,
                waiting[:_JOB_DOCUMENTS].tolist(),
                self._folder,
                self._pool.slots,
            )
            self._pool.start(job)
        elif may_work and self._reads_scans:
            self._read_scans()

    def finish(self, job: EmbedJob | VectorMergeJob, outcome: object) -> None:
        self._settled = None
        current = self._writer.snapshot.manifest
        if isinstance(outcome, Death):
            self._deaths += 1
            if self._deaths >= MOST_DEATHS:
                self.setback.record(outcome)
        elif isinstance(outcome, Failure):
            # A merge may have replaced a file before the worker had opened it.
            if not isinstance(outcome.error, DamagedIndexError):
                self.setback.record(outcome.error)
        elif isinstance(
            made := outcome.segment if isinstance(outcome, MergeResult) else outcome, SegmentEntry
        ):
            replaced = {source.name for source in job.sources} if isinstance(job, VectorMergeJob) else set()
            self._writer.commit_vectors(
                [*(each for each in current.vectors if each.name not in replaced), made]
            )
            self._deaths = 0
            self.setback.clear()

    @property
    def _folder(self) -> Path:
        return model_folder(self._settings.meaning_model, self._models)

    def _is_garbage_overdue(self) -> bool:
        return self._garbage_since is not None and time.monotonic() > self._garbage_since + _REUSE_SECONDS

    def _tidy(self, is_pressing: bool) -> bool:
        """Erases the vectors of texts that have left the disk, and merges small files.

        True if it did or began any.
        """
        snapshot = self._writer.snapshot
        if not snapshot.vectors:
            return False
        digests = np.concatenate((snapshot.column("digest"), snapshot.digests))
        entries = [
            replace(entry, live=np.isin(file["digest"], digests) & (self._model in ("", file.analyzer)))
            for entry, file in zip(snapshot.manifest.vectors, snapshot.vectors, strict=True)
        ]
        stale = [entry for entry in entries if not entry.live.all()]
        self._garbage_since = (self._garbage_since or time.monotonic()) if stale else None
        if stale and not (is_pressing or self._is_garbage_overdue()):
            return False
        if empty := {entry.name for entry in stale if not entry.live.any()}:
            self._writer.commit_vectors(
                [entry for entry in snapshot.manifest.vectors if entry.name not in empty]
            )
            self._tidy(is_pressing=True)
            return True
        if sources := stale[:1] or (choose_merge(entries, is_busy=False) if self._model else []):
            self._pool.start(VectorMergeJob(self._writer.directory.root, new_batch(), sources))
        return bool(sources)

    def _read_scans(self) -> None:
        snapshot, folders = self._writer.snapshot, self._writer.snapshot.manifest.folders
        rows = np.flatnonzero(snapshot.visible & snapshot.having(Role.HAS_SCANS))
        # Scanned documents come first, and in jobs of their own, since most pictures hold no words.
        is_picture = snapshot.column("kind")[snapshot.owners[rows]] == Kind.IMAGE
        order = np.lexsort((-snapshot.column("modified")[rows], is_picture))
        root, tasks, first_picture = None, dict[str, FileTask](), np.count_nonzero(~is_picture)
        for number, row in enumerate(rows[order].tolist()):
            if tasks and number == first_picture:
                break
            path = snapshot.describe(row)[0]
            folder = innermost(path, folders)
            if (
                folder
                and root in (None, folder)
                and not folders[folder].is_offline
                and self._dispatcher.may_ocr(path)
            ):
                root, tasks[path] = folder, FileTask(path, int(snapshot.sizes[row]), origin=path)
                if len(tasks) == _JOB_SCANS:
                    break
        if root:
            self.activity = f"Reading scans and pictures: {len(rows):,} left"
            self._dispatcher.start_ocr(root, list(tasks.values()))
            self._settled = None
