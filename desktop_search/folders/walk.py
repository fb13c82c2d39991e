"""Lists the files and folders under a place. It follows no links, and a package document is a file."""

import os
import stat
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field

from desktop_search.folders.apple import main_file_of
from desktop_search.folders.rules import Rules
from desktop_search.systems import file_system


@dataclass
class Walk:
    """One pass over some places in a chosen folder."""

    root: str
    rules: Rules
    other_roots: Set[str]
    """Chosen folders inside this one are walked on their own."""
    mounts: Set[str]
    on_enter: Callable[[str], None] = lambda folder: None
    """Called before a folder is listed, so that a watch on it misses no change."""
    skipped_mounts: list[str] = field(default_factory=list)
    unreadable: dict[str, OSError] = field(default_factory=dict)
    """Folders that could not be listed."""
    _entered: dict[str, bool] = field(default_factory=dict)

    def entries(self, path: str) -> Iterator[tuple[str, os.stat_result]]:
        """The file or folder at `path`, and all below it. Nothing if it is gone or excluded."""
        if path != self.root and not self.enters(os.path.dirname(path)):
            return
        if file_system.spelling(self.root, path) != path:
            return  # The disk still answers to a name whose letter case has changed.
        try:
            status = os.stat(file_system.reachable(path)) if path == self.root else file_system.lstat(path)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self.unreadable[path] = error
            return
        if stat.S_ISDIR(status.st_mode):
            if path == self.root or not self._is_shut(path):
                yield from self._below(path, status)
        elif stat.S_ISREG(status.st_mode) and not self.rules.for_entry(
            self.root, path, os.path.basename(path), False
        ):
            yield path, status

    def enters(self, folder: str) -> bool:
        """Whether a walk from the root would come into this folder."""
        unknown = []
        while len(folder) > len(self.root) and folder not in self._entered:
            unknown.append(folder)
            folder = os.path.dirname(folder)
        is_entered = self._entered.get(folder, True)
        for folder in reversed(unknown):
            is_entered = self._entered[folder] = is_entered and not (
                self._is_shut(folder) or main_file_of(folder)
            )
        return is_entered

    def _is_shut(self, folder: str) -> bool:
        return (
            folder in self.mounts
            or file_system.is_link(folder)
            or bool(self.rules.for_entry(self.root, folder, os.path.basename(folder), True))
        )

    def _below(self, top: str, status: os.stat_result) -> Iterator[tuple[str, os.stat_result]]:
        folders = [(top, status)]
        while folders:
            folder, status = folders.pop()
            self.on_enter(folder)
            if folder != self.root and (main_file := main_file_of(folder)):
                yield folder, main_file[1]
                continue
            yield folder, status
            prefix = os.path.join(folder, "")
            try:
                with os.scandir(file_system.reachable(folder)) as entries:
                    for entry in entries:
                        path, is_folder = prefix + (name := entry.name), entry.is_dir(follow_symlinks=False)
                        if self.rules.for_entry(self.root, path, name, is_folder):
                            continue
                        try:
                            status = entry.stat(follow_symlinks=False)
                        except FileNotFoundError:
                            continue
                        if stat.S_ISREG(status.st_mode):
                            yield path, status
                        elif not is_folder or path in self.other_roots or file_system.is_junction(status):
                            continue
                        elif path in self.mounts:
                            self.skipped_mounts.append(path)
                        else:
                            folders.append((path, status))
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                self.unreadable[folder] = error
