"""Tells a folder whose drive is absent from one whose files were deleted."""

import os
import time
from collections.abc import Container
from dataclasses import replace

from desktop_search.store.manifest import FolderRecord
from desktop_search.systems import drives, file_system

KEPT_WHILE_MISSING = 7 * 24 * 60 * 60
"""A folder that is gone from a drive that is present may only have been renamed."""


def is_offline(path: str, record: FolderRecord) -> bool:
    """It costs one `stat` while the folder is the one that was recorded."""
    try:
        if (identity := _identity(path)) == record.identity and not record.is_offline:
            return False
        with os.scandir(file_system.reachable(path)) as entries:
            is_empty = next(entries, None) is None
    except OSError:
        return True
    # What lies under a mount point is another folder, usually an empty one.
    return record.identity not in ("", identity) and (
        is_empty or len(drives.mount_of(path).path) < len(record.mount)
    )


def observe(
    path: str, record: FolderRecord, shown_offline: Container[str], is_first_look: bool
) -> FolderRecord:
    """The record as it should be now."""
    try:
        if not is_offline(path, record):
            if (identity := _identity(path)) == record.identity and not (record.is_offline or is_first_look):
                return record
            mount = drives.mount_of(path)
            fresh = FolderRecord(identity, mount.path, mount.is_encrypted, mount.is_remote)
            return replace(
                fresh,
                is_scanned=record.is_scanned and not record.is_erased,
                skipped_mounts=record.skipped_mounts,
                unreadable=record.unreadable,
            )
    except OSError:
        pass  # it left between two looks
    missing_since = (record.missing_since or time.time()) if _is_missing(path, record) else None
    is_hidden = path not in shown_offline
    has_expired = missing_since is not None and time.time() > missing_since + KEPT_WHILE_MISSING
    return replace(
        record,
        is_offline=True,
        is_hidden=is_hidden,
        missing_since=missing_since,
        is_erased=record.is_erased or (is_hidden and (record.is_encrypted or has_expired)),
    )


def _identity(path: str) -> str:
    status = os.stat(file_system.reachable(path))
    return f"{status.st_dev}:{status.st_ino}"


def _is_missing(path: str, record: FolderRecord) -> bool:
    """Whether an offline folder's drive is there, and answers that it has no such folder."""
    if record.mount in ("", path) or drives.mount_of(path).path != record.mount:
        return False
    try:
        return not os.listdir(file_system.reachable(path))
    except (FileNotFoundError, NotADirectoryError):
        return os.path.isdir(record.mount)
    except OSError:
        return False
