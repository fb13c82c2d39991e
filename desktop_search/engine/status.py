"""Puts together the state of the folders and the index."""

import os
from contextlib import suppress
from dataclasses import replace

import numpy as np

from desktop_search.engine.compilation import are_loops_compiled
from desktop_search.engine.searchers import upgrade_notice
from desktop_search.indexing.presence import is_offline
from desktop_search.records.reasons import Code, Reason
from desktop_search.records.status import FolderState, FolderStatus, Problem, Progress, Status
from desktop_search.segments.schema import Role
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.manifest import FolderRecord
from desktop_search.store.snapshot import Snapshot


def describe_status(home: Home, settings: Settings, snapshot: Snapshot, progress: Progress) -> Status:
    files = snapshot.first_rows_of_files
    folders, problems = [], _problems(snapshot)
    if upgrade := upgrade_notice(snapshot):
        progress = replace(progress, notice=" ".join(filter(None, (progress.notice, upgrade))))
    for path in settings.folders:
        record = snapshot.manifest.folders.get(path, FolderRecord())
        inside = snapshot.in_root(path, settings.folders)
        state = folder_state(path, record, settings, progress)
        if upgrade and state is FolderState.READY:
            state = FolderState.INDEXING
        count = int(np.count_nonzero(files & inside))
        folders.append(FolderStatus(path, state, count, progress.pending.get(path, 0), record.skipped_mounts))
        problems += [
            Problem(folder, str(Reason(Code.REFUSED, (why,))))
            for folder, why in record.unreadable.items()
            if not record.is_hidden
        ]
    size = 0
    for folder, _, names in os.walk(home.index):
        for name in names:
            with suppress(OSError):  # the writer may have just deleted it
                size += os.path.getsize(os.path.join(folder, name))
    return Status(
        generation=snapshot.manifest.generation,
        files=int(np.count_nonzero(files)),
        folders=folders,
        problems=sorted(problems, key=lambda problem: (problem.path, problem.member or "")),
        index_bytes=size,
        compiled=are_loops_compiled(),
        progress=progress,
    )


def folder_state(path: str, record: FolderRecord, settings: Settings, progress: Progress) -> FolderState:
    if is_offline(path, record):
        return FolderState.OFFLINE
    if settings.paused:
        return FolderState.PAUSED
    is_behind = progress.has_failed or path in progress.pending or not record.is_scanned or record.is_offline
    return FolderState.INDEXING if is_behind else FolderState.READY


def _problems(snapshot: Snapshot) -> list[Problem]:
    problems = []
    for row in np.flatnonzero(snapshot.visible & snapshot.having(Role.HAS_PROBLEM)).tolist():
        path, details = snapshot.describe(row)
        problems.append(Problem(path, str(snapshot.problem(row)), details.member or None))
    return problems
