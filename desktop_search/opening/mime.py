"""A file's types, by the shared MIME database of freedesktop.org."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from desktop_search.opening.programs import is_text

_PLAIN_TEXT = "text/plain"
_WILDCARDS = frozenset("*?[")


def mime_types(path: Path, data_folders: Sequence[Path]) -> list[list[str]]:
    """Its own type and then the more general ones, each as its name and its aliases."""

    def table(name: str, separator: str) -> Iterator[list[str]]:
        for folder in data_folders:
            with suppress(OSError):
                lines = (folder / "mime" / name).read_text("utf-8", "replace").splitlines()
                yield from (line.split(separator) for line in lines if separator in line and line[0] != "#")

    if path.is_dir():
        return [["inode/directory"]]
    parents, aliases, holds_text = list(table("subclasses", " ")), list(table("aliases", " ")), is_text(path)

    def lineage(own: str) -> list[str]:
        types = [own]
        for each in types:  # which grows as it goes
            types += [row[1] for row in parents if row[0] == each and row[1] not in types]
        is_textual = any(each.startswith("text/") for each in types)
        return [each for each in types if each != _PLAIN_TEXT] + [_PLAIN_TEXT] * is_textual

    globs = [row for row in table("globs2", ":") if row[2:] and row[0].isdecimal() and _fits(path.name, row)]
    best = max(map(_rank, globs), default=None)
    lineages = [lineage(row[1]) for row in globs if _rank(row) == best] or [[_PLAIN_TEXT] * holds_text]
    # Where an extension has several meanings, as .ts has, the content decides.
    types = next((types for types in lineages if (_PLAIN_TEXT in types) == holds_text), lineages[0])
    return [[each, *(row[0] for row in aliases if row[1] == each)] for each in types]


def _rank(glob: Sequence[str]) -> tuple[int, int, bool]:
    """A glob is its weight, its type, its pattern and its flags."""
    return int(glob[0]), len(glob[2]), "cs" in glob[3:]


def _fits(name: str, glob: Sequence[str]) -> bool:
    name, pattern = (name, glob[2]) if "cs" in glob[3:] else (name.lower(), glob[2].lower())
    if pattern.startswith("*") and _WILDCARDS.isdisjoint(pattern[1:]):
        return name.endswith(pattern[1:])  # a thousand patterns would take long to compile
    return fnmatchcase(name, pattern)
