"""What a worker process does with a job."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from desktop_search.child import lower_priority, release_free_memory
from desktop_search.errors import DamagedIndexError, ModelError
from desktop_search.indexing.embedding import Embedder
from desktop_search.indexing.jobs import EmbedJob, Job, MergeJob, ReadJob, VectorMergeJob
from desktop_search.indexing.reading import BatchReader
from desktop_search.readers.recognition import Recognizer
from desktop_search.segments.merge import merge_segments
from desktop_search.semantic.model import Model
from desktop_search.semantic.vectors import merge_vectors
from desktop_search.store.directory import IndexDirectory, new_segment_name
from desktop_search.store.manifest import SegmentEntry


def handle(job: Job, send: Callable[[object], None]) -> None:
    directory = IndexDirectory(job.index)
    if job.is_idle_work:
        lower_priority(to_idle=True)
    try:
        if isinstance(job, ReadJob):
            send(
                BatchReader(
                    job, directory, send, _recognizer(job.ocr_threads) if job.ocr_threads else None
                ).run()
            )
        elif isinstance(job, EmbedJob):
            embedder = Embedder(directory.open_snapshot(job.manifest), _model(job.model, job.threads))
            send(embedder.write(job.documents, directory, job.batch, job.seconds))
        else:
            release_free_memory()  # what building left, which would add to the mapped sources
            merged = merge(job, directory)
            # Publishing syncs it too, but by then there must be nothing left to wait for.
            directory.disk.sync_file(directory.segments / merged.name)
            send(merged)
    except (DamagedIndexError, ModelError, OSError) as error:
        send(error)


def merge(job: MergeJob | VectorMergeJob, directory: IndexDirectory) -> SegmentEntry:
    name = new_segment_name(job.batch)
    masks = [source.live for source in job.sources]
    files = [directory.open_segment(source) for source in job.sources]
    write = merge_segments if isinstance(job, MergeJob) else merge_vectors
    seal = write(directory.disk, directory.segments / name, files, masks)
    return SegmentEntry(name, seal, np.ones(sum(map(np.count_nonzero, masks)), bool))


@lru_cache(1)
def _model(folder: Path, threads: int) -> Model:
    return Model(folder, threads)


@lru_cache(1)
def _recognizer(threads: int) -> Recognizer:
    return Recognizer(threads)
