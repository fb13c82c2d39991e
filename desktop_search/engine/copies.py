"""Takes messages and archive members out of their files, for other programs to open."""

import logging
import os
import queue
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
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
    with closing(Unpacker()) as unpacker:
        _, fault = next(unpacker.unpack(path, {member: copy}))
    if fault:
        shutil.rmtree(folder, ignore_errors=True)
        raise MemberError(f"{indexed or 'Its content'} could not be taken out of {path}: {fault}")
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
    """A helper process that takes members out of their files. It is started when it is first needed."""

    def __init__(self, is_cancelled: Callable[[], bool] = lambda: False) -> None:
        self._is_cancelled = is_cancelled
        self._child: Child | None = None
        self._answers: queue.SimpleQueue[tuple[str, str] | ChildProcessError] = queue.SimpleQueue()

    def unpack(self, path: str, copies: dict[str, Path]) -> Iterator[tuple[str, str]]:
        """Yields each member once, in the file's own order, with the reason if it has no copy."""
        if not self._child:
            self._answers = queue.SimpleQueue()  # the last child's ending may still come
            answer_with = self._answers.put
            self._child = Child(__name__, answer_with, lambda ending: answer_with(ChildProcessError(ending)))
        self._child.send((path, copies))
        waiting = dict(copies)
        try:
            while waiting:
                member, fault = self._next_answer()
                del waiting[member]
                yield member, fault
        except MemberError as error:
            self.close()
            yield from ((member, str(error)) for member in waiting)

    def _next_answer(self) -> tuple[str, str]:
        deadline = time.monotonic() + _EXTRACTION_SECONDS
        while time.monotonic() < deadline:
            if self._is_cancelled():
                raise MemberError("cancelled")
            with suppress(queue.Empty):
                answer = self._answers.get(timeout=_CANCEL_SECONDS)
                if isinstance(answer, ChildProcessError):
                    logging.getLogger(__name__).error("The process that unpacks a member stopped. %s", answer)
                    raise MemberError("its reader crashed")
                return answer
        raise MemberError(f"it took more than {_EXTRACTION_SECONDS} seconds")

    def close(self) -> None:
        if self._child:
            self._child.kill()
        self._child = None


def handle(request: tuple[str, dict[str, Path]], send: Callable[[tuple[str, str]], None]) -> None:
    """In a child, since the window's process never parses a file. Answers for each member in turn."""
    from desktop_search import readers

    path, waiting = request
    wanted = {member: partial(Disk().create, copy) for member, copy in waiting.items()}
    try:
        with file_system.open(path) as container:
            for member, fault in readers.extract_members(os.path.basename(path), container, wanted):
                if not fault:
                    file_system.quarantine(waiting[member])
                del waiting[member]
                send((member, str(fault or "")))
    except OSError as error:
        for member in waiting:
            send((member, error.strerror or str(error)))
