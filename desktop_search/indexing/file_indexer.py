"""Brings the rows of one file up to date, with as little reading as will do. It runs in a worker process.

In order of preference: keep its rows, rebuild them from a stored copy, read the pieces that changed, read it.
"""

import errno
import os
import stat
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice

from desktop_search import readers
from desktop_search.folders.apple import main_file_of
from desktop_search.folders.fingerprint import fingerprint, inode_of, is_placeholder
from desktop_search.indexing.batch import Batch
from desktop_search.indexing.catalog import StoredFile
from desktop_search.indexing.file_access import OpenFile, settled_status
from desktop_search.indexing.jobs import Cause, FileTask, Move
from desktop_search.indexing.pieces import Pieces
from desktop_search.indexing.privacy import FilePrivacy
from desktop_search.indexing.recall import stored_documents, with_recognised_text
from desktop_search.readers.catalogue import label_of
from desktop_search.readers.limits import MEGABYTE, PART_LENGTH
from desktop_search.readers.source import FROM_THE_START
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code, Reason
from desktop_search.segments.builder import FileCursor
from desktop_search.segments.schema import FileEnd, Role
from desktop_search.systems import file_system

_FIRST_RETRY_SECONDS = 10 * 60
_RETRY_GROWTH = 6
_LONGEST_RETRY_SECONDS = 7 * 24 * 60 * 60
_VERIFIED_BYTES_PER_SECOND = MEGABYTE
"""A file that was only read at its end is checked in full after a second for each of these."""
_CHEAP_KINDS = (Kind.TEXT, Kind.CODE)
"""Parsing these costs no more than rebuilding them from a copy."""
_MOST_TWINS = 8


def index_file(batch: Batch, task: FileTask) -> None:
    path = task.path
    if task.cause is Cause.HEARD and file_system.spelling(batch.job.root, path) != path:
        return  # Its name's letter case has changed since.
    try:
        status = settled_status(path)
        if (
            (is_folder := stat.S_ISDIR(status.st_mode))
            and path != batch.job.root
            and (main := main_file_of(path))
        ):
            path, status, is_folder = main[0], settled_status(main[0]), False
    except OSError:
        return
    if is_folder:
        batch.add(FileCursor(path), Document(kind=Kind.FOLDER, reader=label_of("opaque")))
        batch.end_file(FileEnd(fingerprint(status), inode_of(status)))
    elif stat.S_ISREG(status.st_mode):
        _FileIndexer(batch, task, status).run(path)


def _is_there(path: str) -> bool:
    """False for a name that has only changed its letter case."""
    return (
        os.path.lexists(file_system.reachable(path))
        and file_system.spelling(os.path.dirname(path), path) == path
    )


class _FileIndexer:
    """The indexing of one ordinary file."""

    def __init__(self, batch: Batch, task: FileTask, status: os.stat_result) -> None:
        self._batch = batch
        self._task = task
        self._status = status
        self._name = task.path.rpartition(os.sep)[2]
        self._file = FileCursor(task.path, status.st_size, status.st_mtime)
        self._end = FileEnd(fingerprint(status), inode_of(status))
        self._stored = batch.catalog.at(task.origin) if task.origin else None
        self._previous = self._stored if task.origin == task.path else None
        """Its stored rows, if they are under the same path."""

    def run(self, path: str) -> None:
        """`path` is the task's own, or that of the main file in a package document."""
        result, task = self._batch.result, self._task
        if self._stored and not self._previous and not _is_there(task.origin):
            result.vacated[task.origin] = self._stored.end.stamp
        if self._previous and self._previous.size < self._file.size:
            result.grown.add(task.path)
        if task.problem:
            return self._give_up(task.problem)
        if is_placeholder(self._status):
            return self._add_name(Reason(Code.PLACEHOLDER), self._end)
        try:
            opened = OpenFile(path, self._status)
        except FileNotFoundError:
            return None
        except OSError as error:
            # A change of permissions changes the fingerprint. Other faults pass unseen, so crawls try again.
            will_show = error.errno == errno.EACCES and file_system.has_change_time
            return self._add_name(
                Reason(Code.REFUSED, (str(error.strerror),)), self._end if will_show else FileEnd()
            )
        with closing(opened):
            return self._index(opened)

    def _index(self, opened: OpenFile) -> None:
        batch, previous, pieces = self._batch, self._previous, None
        if previous and previous.has_pieces and self._may_use(previous):
            pieces = Pieces(previous, opened.stream, self._file, for_ocr=batch.recognize is not None)
        if previous and pieces and self._may_skim(previous) and pieces.is_appended_to():
            # Later appends keep the first deadline, or a file that never rests would never be checked.
            due = previous.end.due or int(time.time()) + self._file.size // _VERIFIED_BYTES_PER_SECOND
            self._end = self._end._replace(due=due)
            return self._parse(opened, pieces, is_appended_to=True)
        content = opened.content_digest(batch.report, self._may_hold_ocr)
        self._end = FileEnd(self._end.stamp, self._end.inode, content)
        if (twin := next(self._twins(), None)) and opened.has_held_still():
            return self._take_from(twin)
        return self._parse(opened, pieces, is_appended_to=False)

    def _may_use(self, stored: StoredFile) -> bool:
        batch, task = self._batch, self._task
        return (
            task.cause is not Cause.RETRY
            and stored.is_as_read_today()
            and stored.suits(batch.rules, batch.job.root, task.path)
        )

    def _may_skim(self, previous: StoredFile) -> bool:
        """Whether the file is too long to check in full at every append, and no such check is due."""
        return (
            self._task.cause is Cause.HEARD
            and self._file.size > PART_LENGTH
            and previous.end.inode == self._end.inode
            and not 0 < previous.end.due <= time.time()
        )

    def _may_hold_ocr(self) -> bool:
        same_size = self._batch.catalog.where("size", self._file.size)
        return bool(self._batch.recognize) or any(stored.end.content for stored in same_size)

    def _twins(self) -> Iterator[StoredFile]:
        """The stored files with the same content whose rows would do."""
        content, candidates = self._end.content, iter([self._stored] if self._stored else [])
        if readers.kind_of(self._name) not in _CHEAP_KINDS:
            candidates = chain(candidates, islice(self._batch.catalog.where("content", content), _MOST_TWINS))
        for stored in candidates if content else ():
            lacks_ocr = self._batch.recognize and stored.having(Role.HAS_SCANS).any()
            if stored.end.content == content and not lacks_ocr and self._may_use(stored):
                yield stored

    def _take_from(self, twin: StoredFile) -> None:
        result, end = self._batch.result, self._end._replace(rules=twin.end.rules)
        has_left = twin is self._previous or (twin is self._stored and twin.path in result.vacated)
        # Its name is among its words, so only rows of the same name can stay.
        if has_left and twin.path.rpartition(os.sep)[2] == self._name:
            result.vacated.pop(twin.path, None)
            result.moves.append(Move(twin.path, twin.end.stamp, self._task.path, self._file.modified, end))
            return
        for document in stored_documents(twin):
            self._batch.add(self._file, document)
        self._batch.end_file(end)

    def _parse(self, opened: OpenFile, pieces: Pieces | None, is_appended_to: bool) -> None:
        batch, file, stored, end = self._batch, self._file, self._stored, self._end
        privacy = FilePrivacy(batch.rules, batch.job.root, file.path)
        documents = readers.read(
            self._name,
            opened.stream,
            resumption=pieces.resume(is_appended_to) if pieces else FROM_THE_START,
            privacy=privacy,
            on_slow=batch.report,
            recognize=batch.recognize,
        )
        if stored and not batch.recognize and self._is_unchanged(stored):
            documents = with_recognised_text(documents, stored)
        for document in documents:
            batch.add(file, document)
            if document.problem and document.problem.code is Code.REFUSED:
                end = self._with_failure(self._end)
        if file.is_in_message:  # any message may be kept next time, so none of them ends the file
            batch.add(file, Document(kind=Kind.EMAIL, continues=True, reader=label_of("mbox")))
        if pieces and (pieces.kept.leading or pieces.kept.shifted):
            batch.result.kept[file.path] = pieces.kept
            privacy.has_had_a_say |= bool(stored and stored.end.rules)
        if privacy.has_had_a_say:
            end = end._replace(rules=batch.rules.digest)
        if not opened.has_held_still():
            end = end._replace(stamp=0, content=0)
            batch.result.unsettled.append(file.path)
        batch.end_file(end)

    def _is_unchanged(self, stored: StoredFile) -> bool:
        if stored.end.rules not in (0, self._batch.rules.digest):
            return False
        return stored.end.stamp == self._end.stamp or stored.end.content == self._end.content != 0

    def _give_up(self, reason: Reason) -> None:
        """Records the failure of a file that has stopped a worker, without parsing it again."""
        previous = self._previous
        if previous and previous.end.stamp == self._end.stamp and not previous.having(Role.HAS_PROBLEM).any():
            end = self._with_failure(previous.end)  # the text that it has is better than none
            self._batch.result.moves.append(
                Move(previous.path, end.stamp, previous.path, self._file.modified, end)
            )
        else:
            self._add_name(reason, self._with_failure(self._end))

    def _with_failure(self, end: FileEnd) -> FileEnd:
        previous = self._previous
        failures = previous.end.failures if previous and previous.end.stamp == end.stamp else 0
        wait = min(_LONGEST_RETRY_SECONDS, _FIRST_RETRY_SECONDS * _RETRY_GROWTH**failures)
        return end._replace(content=0, due=int(time.time() + wait), failures=min(failures + 1, 255))

    def _add_name(self, reason: Reason, end: FileEnd) -> None:
        document = Document(kind=readers.kind_of(self._name), problem=reason, reader=label_of("opaque"))
        self._batch.add(self._file, document)
        self._batch.end_file(end)
