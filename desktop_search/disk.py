"""Every operation that changes our own files, so that tests can replace it with one that loses power."""

import os
import sys
from pathlib import Path
from typing import BinaryIO


class Disk:
    def make_folder(self, path: Path) -> None:
        """Missing parents are made too. All are the owner's alone."""
        if not path.is_dir():
            self.make_folder(path.parent)
            path.mkdir(mode=0o700, exist_ok=True)

    def create(self, path: Path) -> BinaryIO:
        return open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600))

    def sync_file(self, path: Path) -> None:
        _sync(path, os.O_RDWR)

    def sync_folder(self, path: Path) -> None:
        """Makes the names in a folder durable. Windows has no such call."""
        if sys.platform != "win32":
            _sync(path, os.O_RDONLY)

    def replace(self, source: Path, target: Path) -> None:
        if sys.platform == "win32":
            import time

            # Windows refuses while a reader has the target open, which lasts microseconds.
            for attempt in range(10):
                try:
                    return os.replace(source, target)
                except PermissionError:
                    time.sleep(0.001 * 2**attempt)
        return os.replace(source, target)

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


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        if sys.platform == "darwin":
            import fcntl

            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # fsync stops at the drive's cache there
        else:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
