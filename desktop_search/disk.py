"""Every operation that changes our own files, so that tests can replace it with one that loses power."""

import os
from pathlib import Path
from typing import BinaryIO

from desktop_search.systems import file_system


class Disk:
    """The gateway for every write to the index and the settings. Tests replace it to cut the power."""

    def make_folder(self, path: Path) -> None:
        """Missing parents are made too. All are the owner's alone."""
        if not path.is_dir():
            self.make_folder(path.parent)
            path.mkdir(mode=0o700, exist_ok=True)

    def create(self, path: Path) -> BinaryIO:
        return open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600))

    def sync_file(self, path: Path) -> None:
        with open(path, "r+b", buffering=0) as file:
            file_system.sync(file.fileno())

    def sync_folder(self, path: Path) -> None:
        """Makes the names in a folder durable."""
        file_system.sync_folder(path)

    def replace(self, source: Path, target: Path) -> None:
        file_system.replace(source, target)

    def remove(self, path: Path) -> None:
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink(missing_ok=True)

    def write(self, path: Path, content: bytes) -> None:
        with self.create(path) as file:
            file.write(content)
        self.sync_file(path)

    def write_atomically(self, path: Path, content: bytes) -> None:
        """After a crash, the file holds all of its old content or all of the new."""
        temporary = path.with_name(path.name + ".new")
        try:
            self.write(temporary, content)
        except OSError:
            self.remove(temporary)
            raise
        self.replace(temporary, path)
        self.sync_folder(path.parent)
