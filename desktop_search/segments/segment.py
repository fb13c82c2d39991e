"""A read-only view of one segment, on disk or in memory."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

import numpy as np

from desktop_search.disk import Disk
from desktop_search.loops.decode import ListBytes
from desktop_search.loops.lookup import Dictionary
from desktop_search.records.document import Kind
from desktop_search.segments.file import FORMAT, MappedFile, Seal, Section, SectionWriter
from desktop_search.segments.schema import ANALYZER, BLOBS, ROW_TYPES, Details, Role, path_key

T = TypeVar("T")
_IN_MAILBOX, _FOLDER = int(Role.IN_MAILBOX), int(Kind.FOLDER)


def write_segment(
    disk: Disk, path: Path, sections: Mapping[str, np.ndarray], analyzer: str = ANALYZER
) -> Seal:
    """The file is not synced: publishing does that."""
    with disk.create(path) as file:
        writer = SectionWriter(file)
        for name, array in sections.items():
            writer.add(name, array)
        return writer.finish(analyzer)


class Segment:
    """A set of named sections, mapped from the segment's own file and then from its patch."""

    def __init__(self, sections: Mapping[str, Section], files: Sequence[MappedFile] = ()) -> None:
        self.sections = sections
        self.files = files
        self.analyzer = files[0].analyzer if files else ANALYZER
        self.needs_upgrade = bool(files) and files[0].format < FORMAT
        self._derived: dict[object, object] = {}
        self.view = _SectionViews(sections).__getitem__
        """A whole section, verified. Single items come from a view much faster than from an array."""

    @classmethod
    def open(cls, path: Path, seal: Seal) -> "Segment":
        file = MappedFile(path, seal)
        return cls(file.sections, [file])

    @classmethod
    def in_memory(cls, arrays: Mapping[str, np.ndarray]) -> "Segment":
        return cls({}).replacing(arrays)

    def replacing(self, arrays: Mapping[str, np.ndarray], files: Sequence[MappedFile] = ()) -> "Segment":
        """Another view, in which these arrays from these further files stand in for its sections."""
        sections = {name: Section.in_memory(array) for name, array in arrays.items()}
        return Segment({**self.sections, **sections}, [*self.files, *files])

    def __getitem__(self, name: str) -> np.ndarray:
        """A whole section, verified."""
        return np.asarray(self.view(name))

    def column(self, name: str) -> np.ndarray:
        """One of `schema.ROW_TYPES`, which is all zeros if the segment lacks it."""
        return self[name] if name in self.sections else np.zeros(self.row_count, ROW_TYPES[name])

    def derived(self, compute: Callable[["Segment"], T]) -> T:
        """What a function makes of this segment, kept so that later generations need not ask again."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return cast(T, self._derived[compute])

    def blob_starts(self, name: str) -> np.ndarray:
        """Where each item of one of `schema.BLOBS` starts. A blob that the segment lacks is empty."""
        return self[BLOBS[name]] if name in self.sections else np.zeros(self.row_count + 1, np.uint32)

    def blob(self, name: str, row: int) -> bytes:
        if name not in self.sections:
            return b""
        return bytes(self.sections[name].read(*self.view(BLOBS[name])[row : row + 2]))

    @cached_property
    def row_count(self) -> int:
        return len(self["length"])

    def dictionary(self) -> Dictionary:
        """A new cursor over the segment's terms."""
        sums = {
            initial.to_bytes(2, "little").rstrip(b"\0"): (start, end)
            for initial, start, end in self["initials"].reshape(-1, 3).tolist()
        }
        return Dictionary(self.view("terms"), self.view("term_index"), self.view("stems"), sums)

    def list_bytes(self) -> ListBytes:
        postings = self.sections["postings"]
        return ListBytes(
            postings.unverified, postings.verified_pages, postings.read, self.column("languages").data
        )

    @cached_property
    def folders(self) -> list[str]:
        return str(self["folders"].data, "utf-8", "surrogatepass").split("\0")[:-1]

    @cached_property
    def folder_keys(self) -> np.ndarray:
        """For each of `folders`, its `path_key` and then its parent's."""
        keys = [path_key(path) for folder in self.folders for path in (folder, os.path.dirname(folder))]
        return np.array(keys, np.uint64).reshape(-1, 2)

    def describe(self, row: int) -> tuple[str, Details]:
        """A row's path and details."""
        strings, starts, folders, prefixes, kinds, roles = self._string_tables
        details = Details(*str(strings[starts[row] : starts[row + 1]], "utf-8", "surrogatepass").split("\0"))
        if roles[row] & _IN_MAILBOX:
            offset = self.view("offset")[row] if "offset" in self.sections else 0
            details = details._replace(member=f"{offset}/{details.member}")
        if kinds[row] == _FOLDER:
            return self.folders[folders[row]], details
        return prefixes[folders[row]] + details.name, details

    @cached_property
    def block_texts(self) -> np.ndarray:
        """Each block's number in `text`. In format 2 no two blocks shared one."""
        if "block_texts" in self.sections:
            return self["block_texts"]
        return np.arange(len(self["text_starts"]) - 1, dtype=np.uint32)

    def compressed_block(self, block: int) -> memoryview:
        starts, number = self.view("text_starts"), self.block_texts.item(block)
        return self.sections["text"].read(starts[number], starts[number + 1])

    def is_untouched(self) -> bool:
        """False once another program has written to a file of it, after which reading it could crash."""
        return all(file.is_untouched() for file in self.files)

    def release_pages(self) -> None:
        for file in self.files:
            file.release_pages()

    @cached_property
    def _string_tables(self) -> tuple[memoryview, memoryview, memoryview, list[str], memoryview, memoryview]:
        prefixes = [
            folder if folder.endswith(os.sep) or not folder else folder + os.sep for folder in self.folders
        ]
        folders, kinds, roles = (self.column(name).data for name in ("folder", "kind", "role"))
        return self.view("details"), self.view("detail_starts"), folders, prefixes, kinds, roles


class _SectionViews(dict[str, memoryview]):
    """The verified sections, by name."""

    def __init__(self, sections: Mapping[str, Section]) -> None:
        self._sections = sections

    def __missing__(self, name: str) -> memoryview:
        view = self[name] = self._sections[name].array().data
        return view
