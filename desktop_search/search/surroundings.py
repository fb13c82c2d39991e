"""Checks spans against the stored text, since the index does not say what stands between two words."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from desktop_search.analysis.tokens import word_bounds
from desktop_search.loops.layout import TEXT_POSITIONS, ZONE_POSITIONS
from desktop_search.loops.packed import document_of, place, place_of, position_of, span_width
from desktop_search.loops.scan import Scanner
from desktop_search.search.span_matchers import CheckedSpans, SpanMatcher, documents_of
from desktop_search.store.terms import TermReader
from desktop_search.store.text import TextReader


class Check(NamedTuple):
    """A test of a span's text, and how many bytes it needs to see."""

    passes: Callable[[str, str, str], bool]
    """Takes what stands just before a span, the span's own text, and what stands just after it."""
    before: int
    after: int
    longest: int
    """A longer span fails."""


class _ScannedText(NamedTuple):
    """The text around some spans."""

    text: bytes
    starts: np.ndarray
    """The byte at which each word starts, from the one at `position`. Likewise `ends`."""
    ends: np.ndarray
    position: int


class Surroundings:
    """The judge of what the index cannot tell. For one snapshot, and one thread at a time."""

    def __init__(self, reader: TermReader, text: TextReader, scanner: Scanner) -> None:
        self._reader = reader
        self._text = text
        self._scanner = scanner

    def checked(self, matcher: SpanMatcher, check: Check) -> SpanMatcher:
        return CheckedSpans(matcher, partial(self._passing, check))

    def _passing(self, check: Check, spans: np.ndarray) -> np.ndarray:
        """Of sorted spans, those that pass. Each block is read once for all the spans that start in it."""

        @cache  # a table repeats itself
        def passes(excerpt: bytes, start: int, end: int) -> bool:
            pieces = (excerpt[:start], excerpt[start:end], excerpt[end:])
            return check.passes(*(piece.decode(errors="ignore") for piece in pieces))

        keep = np.zeros(len(spans), bool)
        firsts = position_of(spans).astype(np.int64)
        ends = firsts + span_width(spans).astype(np.int64)
        for low, high, excerpt in self._excerpts(check, spans, firsts, ends):
            at = low + np.flatnonzero(ends[low:high] - excerpt.position <= len(excerpt.starts))
            starts = excerpt.starts[firsts[at] - excerpt.position]
            stops = excerpt.ends[ends[at] - excerpt.position - 1]
            lefts = np.maximum(starts - check.before, 0)
            keep[at] = [
                stop - start <= check.longest
                and passes(excerpt.text[left : stop + check.after], start - left, stop - left)
                for left, start, stop in zip(lefts.tolist(), starts.tolist(), stops.tolist(), strict=True)
            ]
        return spans[keep]

    def _excerpts(
        self, check: Check, spans: np.ndarray, firsts: np.ndarray, ends: np.ndarray
    ) -> Iterator[tuple[int, int, _ScannedText]]:
        """Ranges of spans that start in one block, field or zone, and the text around them."""
        if not len(spans):
            return
        blocks = self._text.block_list(documents_of(spans))
        read, owners = self._text.reader_of(blocks), [*blocks.documents.tolist(), -1]
        keys = place_of(spans).astype(np.int64)
        numbers = place(blocks.documents, blocks.positions).searchsorted(keys, "right") - 1
        sources = np.where(firsts < TEXT_POSITIONS, ~numbers, keys - firsts % ZONE_POSITIONS)
        edges = np.flatnonzero(sources[1:] != sources[:-1]) + 1
        for low, high in pairwise([0, *edges.tolist(), len(sources)]):
            self._reader.stop_if_cancelled()
            if (source := sources.item(low)) >= 0:
                position = firsts.item(low) // ZONE_POSITIONS * ZONE_POSITIONS
                label = self._text.label_at(document_of(spans.item(low)), position)
                yield low, high, _ScannedText(label, *word_bounds(self._scanner, [label]), position)
                continue
            number = last = ~source
            position, end = blocks.positions.item(number), ends[low:high].max()
            while owners[last + 1] == owners[number] and blocks.positions.item(last + 1) < end:
                last += 1
            text = b"".join(held := [read(block) for block in range(number, last + 1)])
            starts, stops = word_bounds(self._scanner, held)
            # A segment of an older analyzer may count more words in a block than the scanner now finds.
            room_before = starts[firsts[low] - position :].min(initial=len(text))
            room_after = len(text) - stops[: end - position].max(initial=0)
            if owners[last + 1] == owners[number] and room_after < check.after:
                text += read(last + 1)
            if owners[number - 1] == owners[number] and room_before < check.before:
                lead = read(number - 1)
                text, starts, stops = lead + text, starts + len(lead), stops + len(lead)
            yield low, high, _ScannedText(text, starts, stops, position)
