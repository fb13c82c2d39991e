"""The user's gitignore patterns, which may be relative to each chosen folder or name a whole path."""

import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec, PathSpec

from desktop_search.errors import SettingError
from desktop_search.systems import file_system

_SPECIAL = re.compile(r"[\\*?\[\]]")


class Ruling(NamedTuple):
    """The pattern that has the last word on a path."""

    pattern: str
    is_excluded: bool


class _Line(NamedTuple):
    """One reading of a pattern, as a line of a gitignore file."""

    text: str
    pattern: str


class Patterns:
    """Each pattern is rewritten to start from the top of the disk, so that one list decides in order."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = [pattern for pattern in patterns if pattern.strip() and not pattern.startswith("#")]
        self.whole_paths = {pattern: _whole_paths(pattern) for pattern in self._patterns}
        """For each pattern, the places that it names when it is read as a whole path."""
        self._specs: dict[str, tuple[list[_Line], GitIgnoreSpec, PathSpec[Any]]] = {}
        self._specs_for(os.sep)

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def ruling(self, root: str, path: str, is_folder: bool) -> Ruling | None:
        lines, for_files, for_folders = self._specs.get(root) or self._specs_for(root)
        place = _composed(path).replace(os.sep, "/").lstrip("/")
        result = for_folders.check_file(f"{place}/") if is_folder else for_files.check_file(place)
        if result.index is None:
            return None
        line = lines[result.index]
        # Only a pattern for this very name lifts a built-in rule, so including a folder includes no secrets.
        name = re.sub(r"\\(.)", r"[\1]", line.text.rstrip("/").rpartition("/")[2])
        if result.include or (name.strip("*") and fnmatchcase(place.rpartition("/")[2], name)):
            return Ruling(line.pattern, bool(result.include))
        return None

    def _specs_for(self, root: str) -> tuple[list[_Line], GitIgnoreSpec, PathSpec[Any]]:
        lines = [
            _Line("!" * pattern.lstrip().startswith("!") + _composed(text), pattern)
            for pattern in self._patterns
            for text in (
                *_below(root, pattern),
                *(whole for whole in self.whole_paths[pattern] if not _covers(whole, root)),
            )
        ]
        texts = [line.text for line in lines]
        try:
            # For a folder the last matching pattern decides. GitIgnoreSpec ranks them as if it were a file.
            specs = (lines, GitIgnoreSpec.from_lines(texts), PathSpec.from_lines("gitignore", texts))
        except (ValueError, re.error) as error:
            raise SettingError(f"An exclusion is not a valid gitignore pattern: {error}") from None
        self._specs[root] = specs
        return specs


def pattern_for(path: str) -> str:
    """A pattern that names just this place."""
    escaped = _SPECIAL.sub(r"\\\g<0>", path.replace(os.sep, "/").lstrip("/"))
    return "/" + re.sub(" $", r"\\ ", escaped)


def _body(pattern: str) -> str:
    body = pattern.lstrip().removeprefix("!")
    if os.sep == "\\":
        body = re.sub(r"\\(?![\[\]])", "/", body)
    return re.sub(r"(?<=.)/(?:\.?/)+", "/", body)


def _below(root: str, pattern: str) -> list[str]:
    """Brackets may be a wildcard or part of a name."""
    body = re.sub(r"^\./", "/", _body(pattern))
    start = pattern_for(root).rstrip("/") + ("/" if "/" in body.rstrip("/ ") else "/**/")
    readings = dict.fromkeys((body, re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", body)))
    return [start + reading.lstrip("/") for reading in readings]


def _whole_paths(pattern: str) -> list[str]:
    """With links resolved, since the walk follows none. Brackets may be a wildcard or part of a name."""
    body = _body(pattern)
    if os.sep == "\\" and re.match("/[^/]", body):
        return [body]  # `pattern_for` puts a slash before the drive's letter or the server's name.
    body = os.path.expandvars(body) if body.startswith(("$", "%")) else os.path.expanduser(body)
    body, slash = body.replace(os.sep, "/"), "/" * body.endswith("/")
    if not os.path.isabs(body) or "\0" in body or not body.strip("/"):
        return []
    literal = pattern_for(file_system.real_path(body)) + slash
    if not (special := _SPECIAL.search(body)):
        return [literal]
    cut = body.rfind("/", 0, special.start())
    return [pattern_for(file_system.real_path(body[: cut + 1])).rstrip("/") + body[cut:], literal]


def _covers(whole: str, root: str) -> bool:
    """A folder that was chosen inside an excluded one is wanted all the same."""
    place = root.replace(os.sep, "/").strip("/") + "/"
    with suppress(ValueError, re.error):  # the whole list reports it
        return not whole.endswith("*") and PathSpec.from_lines("gitignore", [whole]).match_file(place)
    return False


def _composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)
