"""What a worker process does with a job."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from desktop_search.errors import DamagedIndexError, ModelError
from desktop_search.faults import frames_of
from desktop_search.indexing.batch import Batch
from desktop_search.indexing.embedding import Embedder
from desktop_search.indexing.file_indexer import index_file
from desktop_search.indexing.jobs import (
    EmbedJob,
    Failure,
    Heartbeat,
    Job,
    MergeJob,
    MergeResult,
    ReadJob,
    ReadResult,
    VectorMergeJob,
)
from desktop_search.readers.recognition import Recognizer
from desktop_search.segments.merge import merge_segments
from desktop_search.semantic.model import Model
from desktop_search.semantic.vectors import merge_vectors
from desktop_search.store.check import verify
from desktop_search.store.directory import IndexDirectory, new_segment_name
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.reader import StoreReader
from desktop_search.systems import processes

Send = Callable[[object], None]


def handle(job: Job, send: Send) -> None:
    if job.is_idle_work:
        processes.lower_priority(to_idle=True)
    perform(job, IndexDirectory(job.index), send)


def perform(job: Job, directory: IndexDirectory, send: Send) -> None:
    """Sends heartbeats, and then the result or a `Failure`. Any other exception ends the worker."""
    send(Heartbeat())
    try:
        if isinstance(job, ReadJob):
            send(read(job, directory, send))
        elif isinstance(job, EmbedJob):
            embedder = Embedder(directory.open_snapshot(job.manifest), _model(job.model, job.threads))
            send(embedder.write(job.documents, directory, job.batch, job.seconds))
        else:
            processes.release_free_memory()  # what building left would add to the mapped sources
            send(merge(job, directory))
    except (DamagedIndexError, ModelError, OSError) as error:
        send(Failure(error, frames_of(error)))


def read(job: ReadJob, directory: IndexDirectory, send: Send) -> ReadResult:
    batch = Batch(job, directory, send, _recognizer(job.ocr_threads) if job.ocr_threads else None)
    for task in job.files:
        batch.report(is_suspect=task.strikes > 0)
        try:
            index_file(batch, task)
        except Exception:
            batch.report()
            raise
        batch.result.files_read += 1
        if batch.is_full:
            break
    return batch.finish()


def merge(job: MergeJob | VectorMergeJob, directory: IndexDirectory) -> MergeResult:
    name, masks = new_segment_name(job.batch), [source.live for source in job.sources]
    segments = [directory.open_segment(source) for source in job.sources]
    origins = np.flatnonzero(np.concatenate(masks))
    if is_upgrade := isinstance(job, MergeJob) and segments[0].needs_upgrade:
        from desktop_search.indexing.upgrading import converted

        segments, masks, origins = converted(StoreReader(directory).snapshot(), job.sources[0], segments[0])
    write = merge_segments if isinstance(job, MergeJob) else merge_vectors
    seal = write(directory.disk, directory.segments / name, segments, masks)
    # Publishing syncs it too, but by then there must be nothing left to wait for.
    directory.disk.sync_file(directory.segments / name)
    merged = SegmentEntry(name, seal, np.ones(len(origins), bool))
    if is_upgrade:  # the old segment may hold the only copy of an offline folder's text
        list(verify(directory, merged, with_structure=True))
    return MergeResult(merged, origins)


@lru_cache(1)
def _model(folder: Path, threads: int) -> Model:
    return Model(folder, threads)


@lru_cache(1)
def _recognizer(threads: int) -> Recognizer:
    return Recognizer(threads)
