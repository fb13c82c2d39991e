"""Does the copying, and keeps the account of it."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from desktop_search.engine.copies import Unpacker
from desktop_search.errors import DesktopSearchError
from desktop_search.folders.apple import main_file_of
from desktop_search.records.document import Kind
from desktop_search.records.places import shown_member
from desktop_search.records.results import Hit
from desktop_search.systems import file_system
from desktop_search.ui.handover.destinations import Destination, FreeNames
from desktop_search.ui.spreadsheet import ENCODING, Cells, time_cell, write_table
from desktop_search.ui.system.addresses import exact_text

CANCELLED = "Cancelled"
_LIST_NAME = "sources.csv"
_COLUMNS = ("copy", "path", "member", "size", "modified", "problem")
_BLOCK_BYTES = 1 << 20


class _SourceError(DesktopSearchError):
    """One file cannot be read. The others are still copied."""


@dataclass(slots=True)
class Item:
    """One file to copy."""

    name: str
    """The copy's path from the top of the destination."""
    path: str
    member: str | None = None
    size: int = 0
    modified: float = 0.0
    problem: str = ""
    """Why it was not copied."""


class Handover:
    """One copying of hits. `run` is for a worker thread, and any thread may read the attributes."""

    def __init__(self, destination: Destination, is_cancelled: Callable[[], bool]) -> None:
        self.destination = destination
        self.items: list[Item] = []
        self.done = 0
        """How many items have been copied or have failed."""
        self.share_of_item = 0.0
        self.list_name = ""
        """Empty if the list was not written."""
        self.list_problem = ""
        self._is_cancelled = is_cancelled
        self._names = FreeNames(destination)

    def run(self, hits: Iterable[Hit]) -> None:
        destination, is_finished = self.destination, False
        try:
            list_name = self._names.take(_LIST_NAME)
            # All are listed first, since the destination may lie in one of their folders.
            self.items = [item for hit in hits for item in self._items_of(hit)]
            beside = destination.path.parent if destination.is_one_file else destination.path
            with TemporaryDirectory(prefix=".", dir=beside) as scratch:
                self._copy_all(Path(scratch))
                is_finished = not self._is_cancelled()
                if is_finished or not destination.is_one_file:
                    self._add_list(list_name, Path(scratch, "list"))
        except OSError as error:
            error.filename = destination.path  # the user knows nothing of the scratch folder
            raise
        finally:
            destination.close(is_finished)

    def _items_of(self, hit: Hit) -> Iterator[Item]:
        if hit.kind is Kind.FOLDER or (hit.member is None and main_file_of(hit.path)):
            yield from self._items_in(hit.path, self._names.take(hit.name))
        else:
            yield Item(self._names.take(hit.name), hit.path, hit.member, hit.size, hit.modified)

    def _items_in(self, folder: str, name: str) -> Iterator[Item]:
        try:
            with os.scandir(file_system.reachable(folder)) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            yield Item(name, folder, problem=_reason(error))
            return
        for entry in entries:
            path = os.path.join(folder, entry.name)
            if self._is_cancelled():
                yield Item(name, path, problem=CANCELLED)
            elif file_system.is_link(path):
                yield Item(name, path, problem="It is a link, and links are not followed")
            elif entry.is_dir():
                yield from self._items_in(path, self._names.take(entry.name, name))
            elif Path(path) != self.destination.path:
                yield Item(self._names.take(entry.name, name), path)

    def _copy_all(self, scratch: Path) -> None:
        with closing(self._sources(scratch)) as sources:
            for item, source in sources:
                try:
                    if not item.problem:
                        self._copy(item, source)
                except _SourceError as error:
                    item.problem = str(error)
                except OSError as error:
                    if self.destination.is_one_file:
                        raise
                    item.problem = _reason(error)
                self.done, self.share_of_item = self.done + 1, 0.0

    def _sources(self, scratch: Path) -> Generator[tuple[Item, Path], None, None]:
        """Each item with the file to read. The members of one file are unpacked together, in one pass."""
        containers = defaultdict[str, dict[str, Item]](dict)
        for item in self.items:
            if item.member is None:
                yield item, Path(file_system.reachable(item.path))
            else:
                containers[item.path][item.member] = item
        with closing(Unpacker(self._is_cancelled)) as unpacker:
            for path, items in containers.items():
                copies = {member: scratch / str(number) for number, member in enumerate(items)}
                faults = (
                    dict.fromkeys(items, CANCELLED).items()
                    if self._is_cancelled()
                    else unpacker.unpack(path, copies)
                )
                for member, fault in faults:
                    item, copy = items[member], copies[member]
                    item.problem = CANCELLED if self._is_cancelled() else fault
                    with suppress(OSError, OverflowError):  # an archive may state any date
                        os.utime(copy, (item.modified, item.modified))
                    yield item, copy
                    with suppress(OSError):  # the scratch folder goes in the end
                        copy.unlink()

    def _copy(self, item: Item, source: Path) -> None:
        if self._is_cancelled():
            raise _SourceError(CANCELLED)
        try:
            if not stat.S_ISREG((status := source.stat()).st_mode):
                raise _SourceError("It is not an ordinary file")
            file = file_system.open(source)
        except OSError as error:
            raise _SourceError(_reason(error)) from None
        item.size = status.st_size
        if item.member is None:
            item.modified = status.st_mtime
        with file:
            self.destination.add(item.name, self._blocks(file, item.size), source)
        if item.member is not None and not self.destination.is_one_file:
            with suppress(OSError):  # a FAT drive cannot hold the mark
                file_system.quarantine(self.destination.path / item.name)

    def _blocks(self, file: BinaryIO, size: int) -> Iterator[bytes]:
        try:
            for block in iter(partial(file.read, _BLOCK_BYTES), b""):
                if self._is_cancelled():
                    raise _SourceError(CANCELLED)
                self.share_of_item = file.tell() / max(size, file.tell())
                yield block
        except OSError as error:
            remark = ", so the zip holds only its start" if self.destination.is_one_file else ""
            raise _SourceError(_reason(error) + remark) from None

    def _add_list(self, name: str, draft: Path) -> None:
        try:
            with draft.open("w", encoding=ENCODING, newline="") as file:
                write_table(file, _COLUMNS, map(_cells, self.items))
            self.destination.add(name, [draft.read_bytes()], draft)
        except OSError as error:
            if self.destination.is_one_file:
                raise
            self.list_problem = _reason(error)
        else:
            self.list_name = name


def _cells(item: Item) -> Cells:
    source = (exact_text(item.path), shown_member(item.path, item.member or ""))
    if item.problem:
        return ("", *source, "", "", item.problem)
    return (item.name, *source, item.size, time_cell(item.modified), "")


def _reason(error: OSError) -> str:
    return error.strerror or str(error)
