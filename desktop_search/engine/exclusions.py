"""Edits the list of exclusions, and counts what a change hides and brings back."""

import os
import stat
from collections.abc import Sequence

import numpy as np

from desktop_search.errors import SettingError
from desktop_search.folders.rules import Rules
from desktop_search.folders.walk import Walk
from desktop_search.records.document import Kind
from desktop_search.records.reasons import Category
from desktop_search.segments.schema import Role
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.snapshot import Snapshot, innermost
from desktop_search.systems import drives, file_system


def edited_patterns(settings: Settings, add: Sequence[str], remove: Sequence[str]) -> list[str]:
    """A pattern that is added again goes to the end, where it has the last word."""
    add, remove = (
        [item for text in texts for item in Settings().changed("exclude", text).exclude]
        for texts in (add, remove)
    )
    if unknown := [pattern for pattern in remove if pattern not in settings.exclude]:
        raise SettingError(f"{unknown[0]} is not one of the exclusions: {settings.as_text('exclude')}")
    if comments := [pattern for pattern in add if pattern.startswith("#")]:
        raise SettingError(
            f"{comments[0]} would be a comment. Write \\{comments[0]} for a name that starts so."
        )
    return [*(pattern for pattern in settings.exclude if pattern not in (*add, *remove)), *add]


class Census:
    """The documents of an index at one moment, held without keeping its files open."""

    def __init__(self, snapshot: Snapshot) -> None:
        rows = snapshot.live & ~snapshot.having(Role.CONTINUES) & (snapshot.column("kind") != Kind.FOLDER)
        self._documents, self._files = (snapshot.column(name)[rows] for name in ("document", "file"))

    def count_missing_from(self, later: "Census") -> int:
        """An archive that has gone counts once, whatever it held."""
        is_gone = ~np.isin(self._documents, later._documents)
        is_own = self._documents == self._files
        return int(np.count_nonzero(is_gone & (is_own | np.isin(self._files, later._files))))


def count_restored(home: Home, old: Settings, new: Settings, snapshot: Snapshot) -> int:
    """The files that the old patterns kept out, in whole or in part, and that the new ones let in."""
    added = set(new.exclude) - set(old.exclude)
    is_stricter = new.exclude[: len(old.exclude)] == old.exclude and not any(
        each.startswith("!") for each in added
    )
    if is_stricter:
        return 0
    before, after = (Rules(settings.exclude, home.own_paths()) for settings in (old, new))
    count, mounts = 0, drives.mount_points()
    for root in new.folders:
        old_walk, walk = (Walk(root, rules, set(new.folders) - {root}, mounts) for rules in (before, after))
        with file_system.without_downloads():
            for path, status in walk.entries(root):
                folder, name = os.path.split(path)
                if stat.S_ISREG(status.st_mode):
                    count += not old_walk.enters(folder) or bool(before.for_entry(root, path, name, False))
    for row in np.flatnonzero(snapshot.visible & snapshot.having(Role.HAS_PROBLEM)).tolist():
        (path, details), reason = snapshot.describe(row), snapshot.problem(row)
        if reason and reason.category is Category.SECRET:
            count += after.allows_secrets(innermost(path, new.folders) or "", path, details.member)
    return count
