"""Writes one segment that holds the live rows of several, and no trace of the dead ones.

It works through the dictionary a stretch at a time, so its memory does not grow with the segments.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from desktop_search.disk import Disk
from desktop_search.loops.decode import Postings
from desktop_search.loops.layout import STEM_TERM_BITS
from desktop_search.loops.packed import list_sizes
from desktop_search.segments.file import Seal, SectionWriter
from desktop_search.segments.merge_rows import write_rows
from desktop_search.segments.packing import TermPacker
from desktop_search.segments.schema import ANALYZER
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import Keys, starts_from_ends

_STRETCH_TERMS = 1 << 15
_BATCH_BYTES = 1 << 20
_BATCHES_IN_MEMORY = 8
_SPOOLED_BYTES = 16 << 20
_TERM_BITS = np.uint64((1 << STEM_TERM_BITS) - 1)
_DROPPED = np.iinfo(np.uint32).max


def merge_segments(disk: Disk, path: Path, segments: Sequence[Segment], live: Sequence[np.ndarray]) -> Seal:
    """`live` has a mask of rows for each segment."""
    with disk.create(path) as file, SpooledTemporaryFile(_SPOOLED_BYTES, dir=str(path.parent)) as spool:
        writer = SectionWriter(file)
        _TermMerger(segments, live, spool).write(writer)
        write_rows(writer, segments, live)
        analyzers = {segment.analyzer for segment in segments} - {ANALYZER}
        return writer.finish(min(analyzers, default=ANALYZER))


class _TermMerger:
    """The writer of the merged postings, dictionary and stems.

    The dictionary waits in `spool` until the postings are written.
    """

    def __init__(self, segments: Sequence[Segment], live: Sequence[np.ndarray], spool: IO[bytes]) -> None:
        self._segments = segments
        self._dictionaries = [segment.dictionary() for segment in segments]
        is_live = np.concatenate(live)
        new_rows = np.where(is_live, np.cumsum(is_live) - 1, len(is_live)).astype(np.uint32)
        first_rows = starts_from_ends(np.cumsum([len(mask) for mask in live]), "u4")
        lists = [segment.list_bytes() for segment in segments]
        self._postings = Postings(lists, first_rows.data, new_rows.data)
        # Only the terms that have a stem need their new numbers, and a table of figures has few.
        self._stemmed = [_terms_with_stems(segment) for segment in segments]
        self._new_terms = [np.empty_like(terms) for terms in self._stemmed]
        self._packer = TermPacker(int(np.count_nonzero(is_live)), spool)

    def write(self, writer: SectionWriter) -> None:
        writer.add_chunks("postings", self._merged_postings())
        writer.add_chunks("terms", self._packer.terms())
        for name, array in self._packer.tables().items():
            writer.add(name, array)
        stems = []
        for segment, stemmed, new_terms in zip(self._segments, self._stemmed, self._new_terms, strict=True):
            terms = new_terms[stemmed.searchsorted((segment["stems"] & _TERM_BITS).astype(np.uint32))]
            stems.append((segment["stems"] & ~_TERM_BITS | terms)[terms != _DROPPED])
        merged = np.sort(np.concatenate(stems))
        writer.add("stems", merged[np.diff(merged, prepend=np.uint64(0)) != 0])

    def _merged_postings(self) -> Iterator[np.ndarray]:
        for firsts, lasts in pairwise(self._stretch_bounds()):
            if firsts != lasts:
                for number, data in enumerate(self._merge_stretch(firsts, lasts)):
                    yield data
                    if number % _BATCHES_IN_MEMORY == 0:
                        for segment in self._segments:
                            segment.release_pages()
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
        for target, stemmed, first, part in zip(self._new_terms, self._stemmed, firsts, parts, strict=True):
            within = slice(*stemmed.searchsorted(np.array([first, first + len(part)], np.uint32)))
            target[within] = part[stemmed[within] - first]


def _terms_with_stems(segment: Segment) -> np.ndarray:
    return np.flatnonzero(np.bincount((segment["stems"] & _TERM_BITS).astype(np.intp))).astype(np.uint32)


def _batch_bounds(sizes: np.ndarray, starts_term: np.ndarray) -> list[int]:
    """Cuts lists into batches small enough to unpack. Only a term too large for one is cut in two."""
    before, firsts = np.cumsum(sizes) - sizes, np.flatnonzero(starts_term)
    terms = np.cumsum(starts_term) - 1
    is_huge = np.add.reduceat(sizes, firsts) > _BATCH_BYTES
    batches = np.where(is_huge[terms], before, before[firsts][terms]) // _BATCH_BYTES
    bounds: list[int] = np.flatnonzero(np.diff(batches, prepend=-1, append=-1)).tolist()
    return bounds
