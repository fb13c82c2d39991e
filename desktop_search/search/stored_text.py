"""A document's stored text as whole lines, or as the gaps between its words, wherever its blocks are cut."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from desktop_search.loops.scan import Scanner
from desktop_search.store.terms import TermReader
from desktop_search.store.text import Block, TextReader

Gaps = Callable[[int], bytes]
"""What stands before the word at a position. One past the last word, what ends the text."""


class Lines(NamedTuple):
    """Some whole lines."""

    text: bytes
    blocks: list[bytes]
    """Those that they lie in."""
    offset: int
    """Where `text` starts in the first of them."""
    first: Block
    skipped: int
    """How many of the document's blocks precede that one."""

    @property
    def position(self) -> int:
        return self.first.position


class StoredText:
    """One thread at a time. A cancelled search stops before the next block."""

    def __init__(self, reader: TermReader, text: TextReader, scanner: Scanner) -> None:
        self._reader = reader
        self._text = text
        self._scanner = scanner

    def lines(self, document: int, skipped: int, has_pages: bool) -> Iterator[Lines]:
        """From the first line that starts in or after a block. With `has_pages`, a page ends a line."""

        def ended(text: bytes) -> bytes:
            return text.replace(b"\f", b"\n") if has_pages else text

        held: list[bytes] = []
        blocks = islice(self._text.blocks(document), max(skipped - 1, 0), None)
        is_in_earlier_line = skipped > 0 and not ended(self._read(next(blocks))).endswith(b"\n")
        for number, block in enumerate(blocks, skipped):
            stored = self._read(block)
            data = ended(stored)
            if not held:
                offset = data.find(b"\n") + 1 if is_in_earlier_line else 0
                if is_in_earlier_line and offset in (0, len(data)):
                    is_in_earlier_line = not offset
                    continue
                start, is_in_earlier_line = (offset, block, number), False
            held.append(stored)
            if end := data.rfind(b"\n", start[0] if len(held) == 1 else 0) + 1:
                joined = ended(b"".join(held)) if len(held) > 1 else data
                yield Lines(joined[start[0] : len(joined) - len(data) + end], held, *start)
                held, start = [stored] if end < len(data) else [], (end, block, number)
        if held:
            yield Lines(ended(b"".join(held))[start[0] :], held, *start)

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
