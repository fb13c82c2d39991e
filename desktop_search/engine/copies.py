"""Takes messages and archive members out of their files, for other programs to open."""

import logging
import os
import queue
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from desktop_search.child import Child
from desktop_search.disk import Disk
from desktop_search.errors import MemberError
from desktop_search.indexing.opened_copies import copy_prefix, remove_stale_copies
from desktop_search.readers.kinds import unpacked_name
from desktop_search.settings.home import Home
from desktop_search.store.change import ERASE_DELETED_WITHIN
from desktop_search.store.snapshot import Snapshot
from desktop_search.systems import file_system

_EXTRACTION_SECONDS = 120
_CANCEL_SECONDS = 0.1
_UNPORTABLE = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_STEM_BYTES = 180


def private_copy(home: Home, snapshot: Snapshot, path: str, member: str) -> Path:
    """It is read-only, and is erased with its text."""
    remove_stale_copies(home.opened, snapshot, ERASE_DELETED_WITHIN)
    Disk().make_folder(home.opened)
    indexed = member.removesuffix("/")  # The slash, or no member at all, asks for the content unpacked.
    name = indexed.rpartition("/")[2] or os.path.basename(path)
    prefix = copy_prefix(snapshot, snapshot.find(path, indexed or None))
    folder = tempfile.mkdtemp(prefix=prefix, dir=home.opened)
    stem, extension = os.path.splitext(
        portable_name(name if member and member == indexed else unpacked_name(name))
    )
    copy = Path(folder, stem[:50] + extension)  # the folder's name is long, and Windows limits a whole path
    try:
        with closing(Unpacker()) as unpacker:
            unpacker.unpack(path, member, copy)
    except MemberError as fault:
        shutil.rmtree(folder, ignore_errors=True)
        raise MemberError(f"{indexed or 'Its content'} could not be taken out of {path}: {fault}") from None
    copy.chmod(stat.S_IRUSR)
    return copy


def portable_name(name: str) -> str:
    """One that every system takes, with room for a number to be added."""
    stem, extension = os.path.splitext(_UNPORTABLE.sub("_", name).rstrip(". ") or "unnamed")
    if len(extension) > 12:
        stem, extension = stem + extension, ""
    stem = stem.encode()[:_STEM_BYTES].decode(errors="ignore")
    return "_" * bool(_WINDOWS_DEVICE.match(stem)) + stem + extension


class Unpacker:
    """A helper process that takes out one member after another. It is started when it is first needed."""

    def __init__(self, is_cancelled: Callable[[], bool] = lambda: False) -> None:
        self._is_cancelled = is_cancelled
        self._child: Child | None = None
        self._answers: queue.SimpleQueue[str | ChildProcessError] = queue.SimpleQueue()

    def unpack(self, path: str, member: str, copy: Path) -> None:
        """Raises a `MemberError` that holds only the reason."""
        if not self._child:
            self._answers = queue.SimpleQueue()  # the last child's ending may still come
            answer_with = self._answers.put
            self._child = Child(__name__, answer_with, lambda ending: answer_with(ChildProcessError(ending)))
        self._child.send((path, member, copy))
        answer, deadline = None, time.monotonic() + _EXTRACTION_SECONDS
        while answer is None and time.monotonic() < deadline and not self._is_cancelled():
            with suppress(queue.Empty):
                answer = self._answers.get(timeout=_CANCEL_SECONDS)
        if isinstance(answer, ChildProcessError):
            logging.getLogger(__name__).error("The process that unpacks a member stopped. %s", answer)
            self.close()
            answer = "its reader crashed"
        elif answer is None:
            self.close()
            answer = (
                "cancelled" if self._is_cancelled() else f"it took more than {_EXTRACTION_SECONDS} seconds"
            )
        if answer:
            raise MemberError(answer)

    def close(self) -> None:
        if self._child:
            self._child.kill()
        self._child = None


def handle(request: tuple[str, str, Path], send: Callable[[str], None]) -> None:
    """In a child, since the window's process never parses a file. Answers with the fault, if any."""
    from desktop_search import readers

    path, member, copy = request
    try:
        with file_system.open(path) as container, Disk().create(copy) as destination:
            readers.extract_member(os.path.basename(path), container, member, destination)
        file_system.quarantine(copy)
    except (OSError, MemberError) as error:
        send(getattr(error, "strerror", None) or str(error))
    else:
        send("")
