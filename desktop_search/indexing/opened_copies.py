"""The copies of messages and archive members that were opened, which must not outlive their text."""

import shutil
import stat
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from desktop_search.store.snapshot import Snapshot

_KEPT_SECONDS = 23 * 60 * 60


def copy_prefix(snapshot: Snapshot, document: int | None) -> str:
    """The start of the name of a copy's folder, which says what document and text it is a copy of."""
    if document is None:
        return "unindexed-"
    return f"{snapshot.column('document')[document]:016x}-{snapshot.digests[document]:016x}-"


def remove_stale_copies(folder: Path, snapshot: Snapshot, spared_seconds: float = 0.0) -> None:
    """Removes old copies, and copies of text that has left the index unless they were only just opened."""
    for copy in folder.glob("*"):
        with suppress(OSError):  # on Windows, while the other program has it open
            age = time.time() - copy.stat().st_mtime
            if age > _KEPT_SECONDS or (age >= spared_seconds and not _is_indexed(copy.name, snapshot)):
                for file in copy.iterdir():
                    file.chmod(stat.S_IRUSR | stat.S_IWUSR)
                shutil.rmtree(copy)


def _is_indexed(name: str, snapshot: Snapshot) -> bool:
    try:
        key = int(name.partition("-")[0], 16)
    except ValueError:
        return False
    documents = np.flatnonzero((snapshot.column("document") == key) & snapshot.documents).tolist()
    return any(name.startswith(copy_prefix(snapshot, document)) for document in documents)
