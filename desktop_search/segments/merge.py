"""Writes one segment that holds the live rows of several, and no trace of the dead ones.

It works through the dictionary a stretch at a time, so its memory does not grow with the segments.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from desktop_search.disk import Disk
from desktop_search.loops.decode import Postings
from desktop_search.loops.keys import copy_ranges
from desktop_search.loops.layout import STEM_TERM_BITS
from desktop_search.segments.builder import folder_section
from desktop_search.segments.file import Seal, SectionWriter
from desktop_search.segments.packing import TermPacker
from desktop_search.segments.schema import ANALYZER, BLOCK_COLUMNS, ROW_TYPES
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import Keys, list_sizes, starts_from_ends

_STRETCH_TERMS = 1 << 15
_BATCH_BYTES = 1 << 20
_BATCHES_IN_MEMORY = 8
_DROPPED = np.iinfo(np.uint32).max


def merge_segments(disk: Disk, path: Path, segments: Sequence[Segment], live: Sequence[np.ndarray]) -> Seal:
    """`live` has a mask of rows for each segment."""
    with disk.create(path) as file:
        writer = SectionWriter(file)
        _TermMerger(segments, live).write(writer)
        _write_rows(writer, segments, live)
        analyzers = {segment.analyzer for segment in segments} - {ANALYZER}
        return writer.finish(min(analyzers, default=ANALYZER))


class _TermMerger:
    def __init__(self, segments: Sequence[Segment], live: Sequence[np.ndarray]) -> None:
        self._segments = segments
        self._dictionaries = [segment.dictionary() for segment in segments]
        is_live = np.concatenate(live)
        new_rows = np.where(is_live, np.cumsum(is_live) - 1, len(is_live)).astype(np.uint32)
        first_rows = starts_from_ends(np.cumsum([len(mask) for mask in live]), "u4")
        lists = [segment.list_bytes() for segment in segments]
        self._postings = Postings(lists, first_rows.data, new_rows.data, np.empty(0, np.uint64).data)
        self._new_terms = [np.empty(len(dictionary), np.uint32) for dictionary in self._dictionaries]
        self._packer = TermPacker(int(np.count_nonzero(is_live)))

    def write(self, writer: SectionWriter) -> None:
        writer.add_chunks("postings", self._merged_postings())
        for name, array in self._packer.sections().items():
            writer.add(name, array)
        stems, term_bits = [], np.uint64((1 << STEM_TERM_BITS) - 1)
        for segment, new_terms in zip(self._segments, self._new_terms, strict=True):
            terms = new_terms[segment["stems"] & term_bits]
            stems.append((segment["stems"] & ~term_bits | terms)[terms != _DROPPED])
        merged = np.sort(np.concatenate(stems))
        writer.add("stems", merged[np.diff(merged, prepend=np.uint64(0)) != 0])

    def _merged_postings(self) -> Iterator[np.ndarray]:
        for firsts, lasts in pairwise(self._stretch_bounds()):
            if firsts != lasts:
                for number, data in enumerate(self._merge_stretch(firsts, lasts)):
                    yield data
                    if number % _BATCHES_IN_MEMORY == 0:
                        _release_pages(self._segments)
        yield self._packer.last_bytes()

    def _stretch_bounds(self) -> Iterator[list[int]]:
        """For each place where the merged dictionary is cut, the first term after it in each segment."""
        samples = [
            dictionary.entries(term, term + 1, 0)[0].tobytes()
            for dictionary in self._dictionaries
            for term in range(0, len(dictionary), _STRETCH_TERMS // len(self._segments) + 1)
        ]
        for key in sorted(samples)[:: len(self._segments)]:
            yield [dictionary.terms_starting(key)[0] for dictionary in self._dictionaries]
        yield list(map(len, self._dictionaries))

    def _merge_stretch(self, firsts: list[int], lasts: list[int]) -> Iterator[np.ndarray]:
        lines, selections = zip(
            *(
                dictionary.entries(firsts[number], lasts[number], number)
                for number, dictionary in enumerate(self._dictionaries)
            ),
            strict=True,
        )
        keys = Keys.from_lines(np.concatenate(lines))
        order, differs = keys.sort(np.arange(len(keys.starts) - 1))
        # Rows must ascend, so within a term the lists go in the order of their segments.
        order = np.sort(np.cumsum(differs) << 32 | order) & 0xFFFFFFFF
        selection = np.concatenate(selections).reshape(-1, 3)[order]
        new_terms = np.empty(len(order), np.uint32)
        for first, last in pairwise(_batch_bounds(list_sizes(selection), differs)):
            starts_term = differs[first:last].copy()
            starts_term[0] = True
            ends = np.append(np.flatnonzero(starts_term)[1:], last - first).astype(np.uint32)
            lists = self._postings.unpack(selection[first:last].ravel().data, ends.data)
            survives = np.diff(lists.starts) > 0
            numbers = np.where(survives, self._packer.term_count + np.cumsum(survives) - 1, _DROPPED)
            new_terms[order[first:last]] = numbers[np.cumsum(starts_term) - 1]
            kept = np.append(survives, True)
            yield self._packer.add(
                keys.take(order[first:last][starts_term][survives]),
                lists._replace(starts=lists.starts[kept], position_starts=lists.position_starts[kept]),
            )
        parts = np.split(new_terms, np.cumsum(np.subtract(lasts, firsts))[:-1])
        for target, first, part in zip(self._new_terms, firsts, parts, strict=True):
            target[first : first + len(part)] = part


def _batch_bounds(sizes: np.ndarray, starts_term: np.ndarray) -> list[int]:
    """Cuts lists into batches small enough to unpack. Only a term too large for one is cut in two."""
    before, firsts = np.cumsum(sizes) - sizes, np.flatnonzero(starts_term)
    terms = np.cumsum(starts_term) - 1
    is_huge = np.add.reduceat(sizes, firsts) > _BATCH_BYTES
    batches = np.where(is_huge[terms], before, before[firsts][terms]) // _BATCH_BYTES
    bounds: list[int] = np.flatnonzero(np.diff(batches, prepend=-1, append=-1)).tolist()
    return bounds


def _release_pages(segments: Sequence[Segment]) -> None:
    for segment in segments:
        segment.release_pages()


def _write_rows(writer: SectionWriter, segments: Sequence[Segment], live: Sequence[np.ndarray]) -> None:
    def kept(name: str, masks: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [segment[name][mask] for segment, mask in zip(segments, masks, strict=True)]

    def kept_starts(name: str, masks: Sequence[np.ndarray]) -> np.ndarray:
        sizes = [np.diff(segment[name])[mask] for segment, mask in zip(segments, masks, strict=True)]
        return starts_from_ends(np.cumsum(np.concatenate(sizes)), segments[0][name].dtype.str)

    for name in sorted(ROW_TYPES.keys() - {"folder"}):
        writer.add(name, np.concatenate(kept(name, live)))
        _release_pages(segments)
    folders: dict[str, int] = {}
    folder_numbers = [
        folders.setdefault(segment.folders[number], len(folders))
        for segment, numbers in zip(segments, kept("folder", live), strict=True)
        for number in numbers.tolist()
    ]
    writer.add("folder", np.array(folder_numbers, np.uint32))
    writer.add("folders", folder_section(list(folders)))
    for name, starts_name in (("details", "detail_starts"), ("boxes", "box_starts")):
        writer.add(starts_name, kept_starts(starts_name, live))
        writer.add_chunks(name, _kept_bytes(segments, live, name, starts_name))

    blocks = [
        np.repeat(mask, np.diff(segment["block_starts"]))
        for segment, mask in zip(segments, live, strict=True)
    ]
    writer.add("block_starts", kept_starts("block_starts", live))
    for name in BLOCK_COLUMNS:
        writer.add(name, np.concatenate(kept(name, blocks)))
    writer.add("text_starts", kept_starts("text_starts", blocks))
    writer.add_chunks("text", _kept_bytes(segments, blocks, "text", "text_starts"))


def _kept_bytes(
    segments: Sequence[Segment], masks: Sequence[np.ndarray], name: str, starts_name: str
) -> Iterator[np.ndarray]:
    for segment, mask in zip(segments, masks, strict=True):
        section, starts, items = (
            segment.sections[name],
            segment[starts_name].astype(np.uint64),
            np.flatnonzero(mask),
        )
        for first in range(0, len(items), 2048):
            begins, ends = starts[items[first : first + 2048]], starts[items[first : first + 2048] + 1]
            section.read(int(begins[0]), int(ends[-1]))
            yield copy_ranges(section.unverified, begins.data, ends.data)
            segment.release_pages()
