"""A read-only view of one segment, on disk or in memory."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from desktop_search.disk import Disk
from desktop_search.loops.decode import ListBytes
from desktop_search.loops.lookup import Dictionary
from desktop_search.segments.file import MappedFile, Seal, Section, SectionWriter
from desktop_search.segments.schema import ANALYZER, ROW_TYPES
from desktop_search.segments.upgrade import is_first_format, upgraded_terms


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
    def __init__(self, sections: Mapping[str, Section], file: MappedFile | None = None) -> None:
        self.sections = sections
        self.file = file
        self.analyzer = file.analyzer if file else ANALYZER
        self.view = _Views(sections).__getitem__
        """A whole section, verified. Single items come from a view much faster than from an array."""

    @classmethod
    def open(cls, path: Path, seal: Seal) -> "Segment":
        file = MappedFile(path, seal)
        return cls(file.sections, file)

    @classmethod
    def in_memory(cls, arrays: Mapping[str, np.ndarray]) -> "Segment":
        return cls({name: Section.in_memory(array) for name, array in arrays.items()})

    def __getitem__(self, name: str) -> np.ndarray:
        """A whole section, verified."""
        return np.asarray(self.view(name))

    def column(self, name: str) -> np.ndarray:
        """A field of `schema.Row`. Zeros if the segment has none, as the library's have no names or times."""
        return self[name] if name in self.sections else np.zeros(self.row_count, ROW_TYPES[name])

    @cached_property
    def row_count(self) -> int:
        return len(self["length"])

    @property
    def is_outdated(self) -> bool:
        """Whether its terms have to be converted each time that it is opened for searching."""
        return is_first_format(self.sections)

    def dictionary(self) -> Dictionary:
        """A new cursor."""
        terms, term_index, initials = (
            self._term_sections[name].array() for name in ("terms", "term_index", "initials")
        )
        sums = {
            initial.to_bytes(2, "little").rstrip(b"\0"): (start, end)
            for initial, start, end in initials.reshape(-1, 3).tolist()
        }
        return Dictionary(terms.data, term_index.data, self.view("stems"), sums)

    @property
    def postings(self) -> Section:
        return self._term_sections["postings"]

    def list_bytes(self) -> ListBytes:
        return ListBytes(self.postings.unverified, self.postings.verified_pages, self.postings.read)

    @cached_property
    def folders(self) -> list[str]:
        return str(self["folders"].data, "utf-8", "surrogatepass").split("\0")[:-1]

    def strings(self, row: int) -> list[str]:
        """A row's folder, ending in a separator, and then the fields of its `Details`."""
        details, starts, folders, prefixes = self._string_tables
        return [
            prefixes[folders[row]],
            *str(details[starts[row] : starts[row + 1]], "utf-8", "surrogatepass").split("\0"),
        ]

    def compressed_block(self, block: int) -> memoryview:
        starts = self.view("text_starts")
        return self.sections["text"].read(starts[block], starts[block + 1])

    def release_pages(self) -> None:
        if self.file:
            self.file.release_pages()

    @cached_property
    def _term_sections(self) -> Mapping[str, Section]:
        if not self.is_outdated:
            return self.sections
        return {name: Section.in_memory(array) for name, array in upgraded_terms(self.__getitem__).items()}

    @cached_property
    def _string_tables(self) -> tuple[memoryview, memoryview, memoryview, list[str]]:
        prefixes = [
            folder if folder.endswith(os.sep) or not folder else folder + os.sep for folder in self.folders
        ]
        return self.view("details"), self.view("detail_starts"), self.view("folder"), prefixes


class _Views(dict[str, memoryview]):
    def __init__(self, sections: Mapping[str, Section]) -> None:
        self._sections = sections

    def __missing__(self, name: str) -> memoryview:
        view = self[name] = self._sections[name].array().data
        return view
