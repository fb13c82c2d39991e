"""A document's stored text as whole lines, or as the gaps between its words, wherever its blocks are cut."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from desktop_search.loops.layout import TEXT_POSITIONS
from desktop_search.loops.scan import Scanner
from desktop_search.store.terms import TermReader
from desktop_search.store.text import Block, TextReader

Gaps = Callable[[int], bytes]
"""What stands before the word at a position. One past the last word, what ends the text."""


class Lines(NamedTuple):
    """Some whole lines."""

    text: bytes
    blocks: Sequence[bytes]
    """Those that they lie in."""
    offset: int
    """Where `text` starts in the first of them."""
    position: int
    """How many of the document's words precede that block."""


class StoredText:
    """One thread at a time. A cancelled search stops before the next block."""

    def __init__(self, reader: TermReader, text: TextReader, scanner: Scanner) -> None:
        self._reader = reader
        self._text = text
        self._scanner = scanner

    def lines(self, document: int, positions: Sequence[int] | None, has_pages: bool) -> Iterator[Lines]:
        """At least the lines with the words at some ascending positions, or else all, each line once.

        With `has_pages`, the end of a page ends a line.
        """

        def ended(text: bytes) -> bytes:
            return text.replace(b"\f", b"\n") if has_pages else text

        blocks = list(self._text.blocks(document))
        next_block = next_byte = 0  # where the first line starts that has not been passed
        for number, word in _first_words(blocks, positions):
            if number < next_block:
                continue
            held, first, last = deque([self._read(blocks[number])]), number, number
            start = next_byte if number == next_block else ended(held[0]).find(b"\n") + 1
            if number > next_block and not 0 < start <= word:  # a line has fewer words than bytes
                start = 0
                while not start and first > next_block:
                    first -= 1
                    held.appendleft(self._read(blocks[first]))
                    start = ended(held[0]).rfind(b"\n") + 1
            end = len(held[-1]) if ended(held[-1][-1:]) == b"\n" else 0
            while not end and last + 1 < len(blocks):
                last += 1
                held.append(self._read(blocks[last]))
                end = ended(held[-1]).find(b"\n") + 1
            rest = len(held[-1]) - end if end else 0
            next_block, next_byte = (last, end) if rest else (last + 1, 0)
            text = ended(b"".join(held))
            yield Lines(text[start : len(text) - rest], held, start, blocks[first].position)

    def word_bounds(self, blocks: Sequence[bytes]) -> tuple[memoryview, memoryview]:
        """Where each word starts, and where it ends. Blocks are scanned one by one, as when indexing."""
        starts, ends, offset = [], [], 0
        for data in blocks:
            tokens = np.asarray(self._scanner.scan(data)[0]).view(np.int64)
            words = tokens[tokens & 255 == 1]
            starts.append((words >> 32) + offset)
            ends.append(starts[-1] + (words >> 8 & 0xFFFFFF))
            offset += len(data)
        return np.concatenate(starts).data, np.concatenate(ends).data

    def gaps_in(self, data: bytes) -> Gaps:
        starts, ends = self.word_bounds([data])

        def gap(word: int) -> bytes:
            start = ends[word - 1] if 0 < word <= len(ends) else len(data) * bool(word)
            return data[start : starts[word] if word < len(starts) else None]

        return gap

    def gaps_of(self, document: int) -> Gaps:
        blocks = list(self._text.blocks(document))
        positions = [block.position for block in blocks]

        @lru_cache(4)
        def gaps_in_block(number: int) -> Gaps:
            return self.gaps_in(self._read(blocks[number]))

        def gap(position: int) -> bytes:
            number = bisect_right(positions, position) - 1
            pieces = [gaps_in_block(number)(position - positions[number])]
            while number and positions[number] == position:  # the gap starts in an earlier block
                number -= 1
                pieces.append(gaps_in_block(number)(position - positions[number]))
            return b"".join(reversed(pieces))

        return gap

    def _read(self, block: Block) -> bytes:
        self._reader.stop_if_cancelled()
        return self._text.read(block)


def _first_words(blocks: list[Block], positions: Sequence[int] | None) -> Iterator[tuple[int, int]]:
    """The number of each block that has one of the positions, and of the first such word in it."""
    if positions is None or len(blocks) == 1:
        yield from zip(range(len(blocks)), repeat(0))
        return
    bases, at = [*(block.position for block in blocks), TEXT_POSITIONS], 0
    while at < len(positions):
        number = bisect_right(bases, positions[at]) - 1
        yield number, positions[at] - bases[number]
        at = bisect_left(positions, bases[number + 1], at)
