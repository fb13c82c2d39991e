"""What is left out of the index: secrets and clutter by default, then the user's patterns."""

import os
import stat
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from desktop_search.folders import apple, names
from desktop_search.folders.fingerprint import is_placeholder
from desktop_search.folders.mail_rules import MailRules, is_trashed
from desktop_search.folders.names import NameRules, originals_of
from desktop_search.folders.patterns import Patterns, Ruling
from desktop_search.systems import file_system

MARKERS = {"CACHEDIR.TAG": "caches", "pyvenv.cfg": "dependency folders", "conda-meta": "dependency folders"}
"""A folder that holds one of these is left out."""


class Exclusion(NamedTuple):
    rule: str
    """In words."""
    is_built_in: bool = True


class Rules:
    """Says which files, folders and members are excluded, and by which rule."""

    def __init__(self, patterns: Sequence[str] = (), own_paths: Iterable[str] = ()) -> None:
        self.patterns = Patterns(patterns)
        self.digest = xxh3_64_intdigest(ascii((names.VERSION, self.patterns.whole_paths)).encode()) | 1
        """Equal for rules that would leave out the same things, and never zero."""
        self._own_paths = frozenset(own_paths)
        self._files = NameRules(for_folders=False)
        self._folders = NameRules(for_folders=True)
        self._mail = MailRules()

    def for_entry(self, root: str, path: str, name: str, is_folder: bool) -> Exclusion | None:
        """For a file or folder whose parent is known not to be excluded."""
        if path in self._own_paths:
            return Exclusion("the rule that keeps Desktop Search's own files out")
        if self.patterns and (ruling := self._ruling(root, path, name, is_folder)):
            return Exclusion(f"your pattern {ruling.pattern}", False) if ruling.is_excluded else None
        if rule := self._mail.rule_for(path, name):
            return Exclusion(rule)
        if "Library" in path and apple.is_library_clutter(root, path):
            return Exclusion(apple.LIBRARY_RULE)
        if not is_folder:
            rule = self._files.rule_for(name)
            return None if not rule or (_is_keynote_name(name) and _may_be_zip(path)) else Exclusion(rule)
        if apple.is_inside_of_app(path):
            return Exclusion(apple.APP_RULE)
        path = file_system.reachable(path)
        if name.startswith(".") and all(os.path.isdir(os.path.join(path, part)) for part in ("cur", "new")):
            return None  # a Maildir's folder
        for marker, kind in MARKERS.items():
            if os.access(os.path.join(path, marker), os.F_OK):
                return Exclusion(f"the built-in rule for {kind} (it holds {marker})")
        return Exclusion(rule) if (rule := self._folders.rule_for(name)) else None

    def first_excluded(self, root: str, path: str, is_folder: bool) -> tuple[str, Exclusion] | None:
        """The outermost excluded part of a path below `root`."""
        place = root
        for name in filter(None, path[len(root) :].split(os.sep)):
            place = os.path.join(place, name)
            if exclusion := self.for_entry(root, place, name, is_folder or place != path):
                return place, exclusion
        return None

    def excludes_member(self, root: str, path: str, member: str, is_zip: bool = True) -> bool:
        """The rules see an archive or a message as a folder."""
        steps = member.split("/")
        maildir = len(steps) - 3 if steps[-2:-1] in (["cur"], ["new"]) else None
        for index, name in enumerate(steps):
            path, is_folder = path + os.sep + name, index + 1 < len(steps)
            if self.patterns and (ruling := self._ruling(root, path, name, is_folder)):
                if ruling.is_excluded:
                    return True
            elif is_folder:
                if apple.is_inside_of_app(path) or (index != maildir and self._folders.rule_for(name)):
                    return True
            elif maildir is not None and is_trashed(name):
                return True
            elif self._files.rule_for(name):
                return not (is_zip and _is_keynote_name(name))
        return False

    def allows_secrets(self, root: str, path: str, member: str | None) -> bool:
        """Whether a `!` pattern names this very file or member."""
        place = os.sep.join([path, *member.split("/")]) if member else path
        ruling = self.patterns.ruling(root, place, False)
        return ruling is not None and not ruling.is_excluded

    def _ruling(self, root: str, path: str, name: str, is_folder: bool) -> Ruling | None:
        if ruling := self.patterns.ruling(root, path, is_folder):
            return ruling
        for original in originals_of(name):
            ruling = self.patterns.ruling(root, path.removesuffix(name) + original, is_folder)
            if ruling and ruling.is_excluded:
                return ruling
        return None


def _is_keynote_name(name: str) -> bool:
    return name.lower().endswith(".key")


def _may_be_zip(path: str) -> bool:
    """True also for a file that cannot be looked into, since then only its name is indexed."""
    try:
        if is_placeholder(status := file_system.lstat(path)) or not stat.S_ISREG(status.st_mode):
            return True
        with file_system.open(path) as file:
            return file.read(4) == b"PK\x03\x04"
    except OSError:
        return True
