"""Lists the files and folders under a place. It follows no links."""

import os
import stat
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field

from desktop_search.folders.rules import Rules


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
        try:
            status = os.stat(path) if path == self.root else os.lstat(path)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self.unreadable[path] = error
            return
        if stat.S_ISDIR(status.st_mode):
            if self.enters(path):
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
            is_entered = self._entered[folder] = (
                is_entered
                and not (folder in self.mounts or os.path.islink(folder))
                and not self.rules.for_entry(self.root, folder, os.path.basename(folder), True)
            )
        return is_entered

    def _below(self, top: str, status: os.stat_result) -> Iterator[tuple[str, os.stat_result]]:
        folders = [(top, status)]
        while folders:
            folder, status = folders.pop()
            yield folder, status
            self.on_enter(folder)
            try:
                with os.scandir(folder) as entries:
                    for entry in entries:
                        is_folder = entry.is_dir(follow_symlinks=False)
                        if self.rules.for_entry(self.root, entry.path, entry.name, is_folder):
                            continue
                        try:
                            status = entry.stat(follow_symlinks=False)
                        except FileNotFoundError:
                            continue
                        if stat.S_ISREG(status.st_mode):
                            yield entry.path, status
                        elif is_folder and entry.path not in self.other_roots and not _is_junction(status):
                            if entry.path in self.mounts:
                                self.skipped_mounts.append(entry.path)
                            else:
                                folders.append((entry.path, status))
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                self.unreadable[folder] = error


def _is_junction(status: os.stat_result) -> bool:
    """A Windows link to a folder or a drive, which does not count as a symbolic link there."""
    return getattr(status, "st_reparse_tag", 0) == 0xA0000003
