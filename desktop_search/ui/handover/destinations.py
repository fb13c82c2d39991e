"""The folder or the zip that copies go into. Neither ever overwrites a file."""

import os
import shutil
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Protocol

from desktop_search.engine.copies import portable_name
from desktop_search.readers.kinds import kind_of
from desktop_search.records.document import Kind

_ALREADY_COMPRESSED = (Kind.ARCHIVE, Kind.IMAGE, Kind.AUDIO, Kind.VIDEO)


class Destination(Protocol):
    """A folder or a zip file that copies go into."""

    path: Path
    is_one_file: bool
    """If so, it is of no use unless it is finished, and a file cannot be taken out again."""

    def has(self, name: str) -> bool:
        """Whether something was there before."""

    def add(self, name: str, blocks: Iterable[bytes], model: Path) -> None:
        """The new file gets the time and the permissions of `model`."""

    def close(self, is_finished: bool) -> None: ...


class FolderDestination:
    """A `Destination` that is a folder which exists."""

    is_one_file = False

    def __init__(self, path: Path) -> None:
        self.path = path

    def has(self, name: str) -> bool:
        return os.path.lexists(self.path / name)

    def add(self, name: str, blocks: Iterable[bytes], model: Path) -> None:
        copy = self.path / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        file = copy.open("xb")
        try:
            with file:
                file.writelines(blocks)
        except BaseException:
            copy.unlink()
            raise
        with suppress(OSError):  # a FAT drive has no permissions
            shutil.copystat(model, copy)

    def close(self, is_finished: bool) -> None:
        pass


class ZipDestination:
    """A `Destination` that is a new zip file. If the name is taken, it gets a number."""

    is_one_file = True

    def __init__(self, path: Path) -> None:
        self.path = next(
            free for free in map(path.with_name, _numbered(path.name)) if not os.path.lexists(free)
        )
        self._zip = zipfile.ZipFile(self.path, "x")

    def has(self, name: str) -> bool:
        return False

    def add(self, name: str, blocks: Iterable[bytes], model: Path) -> None:
        entry = zipfile.ZipInfo.from_file(model, name, strict_timestamps=False)
        if kind_of(name) not in _ALREADY_COMPRESSED:
            entry.compress_type = zipfile.ZIP_DEFLATED
        with self._zip.open(entry, "w") as file:
            file.writelines(blocks)

    def close(self, is_finished: bool) -> None:
        is_whole = False
        try:
            self._zip.close()
            is_whole = is_finished
        finally:
            if not is_whole:
                self.path.unlink()


class FreeNames:
    """The names for the copies in one destination. They differ on every system, whatever their case."""

    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._taken: set[str] = set()
        self._candidates: dict[str, Iterator[str]] = {}
        """Kept for each name, so that the thousandth README does not try all the numbers before it."""

    def take(self, name: str, folder: str = "") -> str:
        """`folder` is a name that was taken before. The result starts with it."""
        prefix, name = f"{folder}/" if folder else "", portable_name(name)
        candidates = self._candidates.setdefault(prefix + name, _numbered(name))
        while True:
            candidate = prefix + next(candidates)
            key = unicodedata.normalize("NFC", candidate).casefold()
            if key not in self._taken and not self._destination.has(candidate):
                self._taken.add(key)
                return candidate


def _numbered(name: str) -> Iterator[str]:
    stem, extension = os.path.splitext(name)
    yield name
    yield from (f"{stem} ({number}){extension}" for number in count(2))
