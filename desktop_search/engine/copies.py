"""Private, read-only copies of messages and archive members, for other programs to open."""

import logging
import os
import queue
import re
import shutil
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path

from desktop_search.child import Child
from desktop_search.disk import Disk
from desktop_search.engine.quarantine import quarantine
from desktop_search.errors import MemberError
from desktop_search.indexing.opened_copies import copy_prefix, remove_stale_copies
from desktop_search.settings.home import Home
from desktop_search.store.change import ERASE_DELETED_WITHIN
from desktop_search.store.snapshot import Snapshot

_EXTRACTION_SECONDS = 120


def private_copy(home: Home, snapshot: Snapshot, path: str, member: str) -> Path:
    remove_stale_copies(home.opened, snapshot, ERASE_DELETED_WITHIN)
    Disk().make_folder(home.opened)
    stem, extension = os.path.splitext(
        re.sub(r'[\x00-\x1f<>:"\\|?*\ud800-\udfff]', "_", member.rpartition("/")[2])
    )
    folder = tempfile.mkdtemp(prefix=copy_prefix(snapshot, snapshot.find(path, member)), dir=home.opened)
    copy = Path(folder, (stem.strip(". ")[:50] or "member") + extension[:12])
    answers: queue.SimpleQueue[str | ChildProcessError] = queue.SimpleQueue()
    child = Child(__name__, answers.put, lambda ending: answers.put(ChildProcessError(ending)))
    try:
        child.send((path, member, copy))
        if isinstance(fault := answers.get(timeout=_EXTRACTION_SECONDS), ChildProcessError):
            logging.getLogger(__name__).error("The process that unpacks a member stopped. %s", fault)
            fault = "its reader crashed"
    except queue.Empty:
        fault = f"it took more than {_EXTRACTION_SECONDS} seconds"
    finally:
        child.kill()
    if fault:
        shutil.rmtree(copy.parent, ignore_errors=True)
        raise MemberError(f"{member} could not be taken out of {path}: {fault}")
    copy.chmod(stat.S_IRUSR)
    return copy


def handle(request: tuple[str, str, Path], send: Callable[[str], None]) -> None:
    """In a child, since the window's process never parses a file. Answers with the fault, if any."""
    from desktop_search import readers

    path, member, copy = request
    try:
        with open(path, "rb") as container, Disk().create(copy) as destination:
            readers.extract_member(os.path.basename(path), container, member, destination)
        quarantine(copy)
    except (OSError, MemberError) as error:
        send(getattr(error, "strerror", None) or str(error))
    else:
        send("")
