"""The half of a merge that copies the live rows: their columns, strings and text."""

from collections.abc import Iterator, Sequence

import numpy as np
from xxhash import xxh3_128_intdigest

from desktop_search.loops.keys import copy_ranges
from desktop_search.segments.file import SectionWriter
from desktop_search.segments.schema import BLOBS, BLOCK_COLUMNS, ROW_TYPES, folder_section, is_stored
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import starts_from_ends

_ITEMS_AT_ONCE = 2048


def write_rows(writer: SectionWriter, segments: Sequence[Segment], live: Sequence[np.ndarray]) -> None:
    sources = list(zip(segments, live, strict=True))
    folders: dict[str, int] = {}
    for name, dtype in ROW_TYPES.items():
        columns = [segment.column(name)[mask] for segment, mask in sources]
        if name == "folder":
            columns = [
                np.array([folders.setdefault(segment.folders[old], len(folders)) for old in column.tolist()])
                for segment, column in zip(segments, columns, strict=True)
            ]
        if is_stored(name, column := np.concatenate(columns).astype(dtype)):
            writer.add(name, column)
        for segment in segments:
            segment.release_pages()
    writer.add("folders", folder_section(list(folders)))
    for name, starts_name in BLOBS.items():
        writer.add(
            starts_name, _starts([np.diff(segment.blob_starts(name))[mask] for segment, mask in sources])
        )
        chunks = (
            chunk
            for segment, mask in sources
            if name in segment.sections
            for chunk in _items(segment, name, segment.blob_starts(name), np.flatnonzero(mask))
        )
        writer.add_chunks(name, chunks)
    _write_blocks(writer, sources)


def _write_blocks(writer: SectionWriter, sources: list[tuple[Segment, np.ndarray]]) -> None:
    writer.add("block_starts", _starts([np.diff(segment["block_starts"])[mask] for segment, mask in sources]))
    blocks = [(segment, np.repeat(mask, np.diff(segment["block_starts"]))) for segment, mask in sources]
    for name in BLOCK_COLUMNS:
        writer.add(name, np.concatenate([segment[name][mask] for segment, mask in blocks]))
    texts = _DistinctTexts()
    writer.add_chunks("text", (chunk for segment, mask in blocks for chunk in texts.take(segment, mask)))
    writer.add("text_starts", _starts([np.array(texts.sizes, np.uint32)]))
    writer.add("block_texts", np.concatenate(texts.block_texts))


class _DistinctTexts:
    """A numbering of the blocks' compressed texts, so that equal ones are stored once."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        self.block_texts: list[np.ndarray] = []
        self._numbers: dict[int, int] = {}

    def take(self, segment: Segment, blocks: np.ndarray) -> Iterator[np.ndarray]:
        """Yields the texts that are new among a mask of blocks."""
        used, places = np.unique(segment.block_texts[blocks], return_inverse=True)
        section, starts, numbers = segment.sections["text"], segment.view("text_starts"), []
        for first in range(0, len(used), _ITEMS_AT_ONCE):
            new = []
            for old in used[first : first + _ITEMS_AT_ONCE].tolist():
                text = section.read(starts[old], starts[old + 1])
                numbers.append(self._numbers.setdefault(xxh3_128_intdigest(text), len(self._numbers)))
                if numbers[-1] == len(self.sizes):
                    self.sizes.append(len(text))
                    new.append(text)
            yield np.frombuffer(b"".join(new), np.uint8)
            segment.release_pages()
        self.block_texts.append(np.array(numbers, np.uint32)[places])


def _starts(sizes: list[np.ndarray]) -> np.ndarray:
    return starts_from_ends(np.cumsum(np.concatenate(sizes)), "u4")


def _items(segment: Segment, name: str, starts: np.ndarray, items: np.ndarray) -> Iterator[np.ndarray]:
    section, starts = segment.sections[name], starts.astype(np.uint64)
    for first in range(0, len(items), _ITEMS_AT_ONCE):
        some = items[first : first + _ITEMS_AT_ONCE]
        begins, ends = starts[some], starts[some + 1]
        section.read(int(begins[0]), int(ends[-1]))
        yield copy_ranges(section.unverified, begins.data, ends.data)
        segment.release_pages()
