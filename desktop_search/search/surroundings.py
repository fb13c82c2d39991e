"""Checks spans against the stored text, since the index does not say what stands between two words."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from desktop_search.loops.layout import (
    POSITION_MASK,
    TEXT_POSITIONS,
    ZONE_POSITIONS,
)
from desktop_search.loops.scan import Scanner
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.text import TextReader

Test = Callable[[str, str, str], bool]
"""Takes what stands just before a span, the span's own text, and what stands just after it."""

_BYTES_BEFORE = 12
_BYTES_AFTER = 8
_LONGEST_BYTES = 200


class Surroundings:
    """For one snapshot, and one thread at a time."""

    def __init__(self, snapshot: Snapshot, scanner: Scanner) -> None:
        self._scanner = scanner
        self._text = TextReader(snapshot)

    def passing(self, test: Test, spans: np.ndarray) -> np.ndarray:
        """Of sorted spans, those that pass. Each block is read once for all the spans that start in it."""

        @cache  # a table repeats itself
        def passes(excerpt: bytes, start: int, end: int) -> bool:
            pieces = (excerpt[:start], excerpt[start:end], excerpt[end:])
            return test(*(piece.decode(errors="ignore") for piece in pieces))

        keep = np.zeros(len(spans), bool)
        firsts = (spans >> np.uint64(12) & np.uint64(POSITION_MASK)).astype(np.int64)
        ends = firsts + (spans & np.uint64(4095)).astype(np.int64)
        for low, high, base, texts in self._sources(spans, firsts):
            data, word_starts, word_ends = self._words(texts, int(ends[low:high].max()) - base)
            at = low + np.flatnonzero(ends[low:high] - base <= len(word_starts))
            starts, stops = word_starts[firsts[at] - base], word_ends[ends[at] - base - 1]
            lefts = np.maximum(starts - _BYTES_BEFORE, 0)
            keep[at] = [
                stop - start <= _LONGEST_BYTES
                and passes(data[left : stop + _BYTES_AFTER], start - left, stop - left)
                for left, start, stop in zip(lefts.tolist(), starts.tolist(), stops.tolist(), strict=True)
            ]
        return spans[keep]

    def _sources(
        self, spans: np.ndarray, firsts: np.ndarray
    ) -> Iterator[tuple[int, int, int, Iterator[bytes]]]:
        """Ranges of spans that start in one text, with its first position, and it and the texts after it."""
        documents = spans >> np.uint64(40)
        edges = np.flatnonzero(documents[1:] != documents[:-1]) + 1
        for low, end in pairwise([0, *edges.tolist(), len(spans)] if len(spans) else []):
            document = int(documents[low])
            blocks = list(self._text.blocks(document)) if firsts[low] < TEXT_POSITIONS else []
            bases = np.array([*(block.position for block in blocks), TEXT_POSITIONS])
            while low < end:
                if (position := int(firsts[low])) < TEXT_POSITIONS:
                    number = int(bases.searchsorted(position, "right")) - 1
                    base, limit = int(bases[number]), int(bases[number + 1])
                    texts = (self._text.read(blocks[later]) for later in range(number, len(blocks)))
                else:
                    base = position - position % ZONE_POSITIONS
                    limit, texts = (
                        base + ZONE_POSITIONS,
                        (text for text in [self._text.label_at(document, base)]),
                    )
                high = low + int(firsts[low:end].searchsorted(limit))
                yield low, high, base, texts
                low = high

    def _words(self, texts: Iterator[bytes], count: int) -> tuple[bytes, np.ndarray, np.ndarray]:
        """As many of the texts as hold `count` words, joined, and the bytes where words start and end."""
        data, starts, lengths = b"", [], []
        for text in texts:
            tokens = np.asarray(self._scanner.scan(text)[0]).view(np.int64)
            words = tokens[tokens & 255 == 1]
            starts.append((words >> 32) + len(data))
            lengths.append(words >> 8 & 0xFFFFFF)
            data += text
            if (count := count - len(words)) <= 0:
                break
        return data, np.concatenate(starts), np.concatenate(starts) + np.concatenate(lengths)
