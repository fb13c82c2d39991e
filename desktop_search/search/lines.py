"""Reads the stored text of many documents as whole lines, wherever their blocks are cut."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from desktop_search.loops.packed import place, place_of
from desktop_search.records.document import Unit
from desktop_search.store.terms import TermReader
from desktop_search.store.text import BlockList, TextReader

_DOCUMENTS_AT_ONCE = 1 << 14


class Lines(NamedTuple):
    """Some whole lines of a document. The end of a page is a newline in them."""

    document: int
    text: bytes
    blocks: Sequence[bytes]
    """Those that they lie in."""
    offset: int
    """Where `text` starts in the first of them."""
    position: int
    """How many of the document's words precede that block."""


class LineReader:
    """A source of `Lines`. One thread at a time. A cancelled search stops before the next block."""

    def __init__(self, reader: TermReader, text: TextReader) -> None:
        self._reader = reader
        self._text = text

    def lines(
        self,
        documents: np.ndarray,
        places: np.ndarray | None,
        is_settled: memoryview,
        first_positions: np.ndarray | None = None,
    ) -> Iterator[Lines]:
        """At least the lines in which some sorted spans start, or else all. Each line comes once, in order.

        `is_settled` and `first_positions` have an entry for each row. The rest of a document is passed over
        once it is settled, and so are its blocks that start before its first position.
        """
        starts = None if places is None else place_of(places).astype(np.int64)
        for first in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            blocks = self._text.block_list(documents[first : first + _DOCUMENTS_AT_ONCE])
            numbers, words = _wanted(blocks, starts)
            if first_positions is not None:
                is_late = blocks.positions[numbers] >= first_positions[blocks.documents[numbers]]
                numbers, words = numbers[is_late], words[is_late]
            yield from self._around(blocks, numbers, words, is_settled)

    def _around(
        self, blocks: BlockList, numbers: np.ndarray, words: np.ndarray, is_settled: memoryview
    ) -> Iterator[Lines]:
        owners, positions = [*blocks.documents.tolist(), -1], blocks.positions.tolist()
        read = self._reader_of(blocks)
        next_block = next_byte = 0  # where the first line starts that has not been passed
        for number, word in zip(numbers.tolist(), words.tolist(), strict=True):
            document = owners[number]
            if number < next_block or is_settled[document]:
                continue
            held, first, last = deque([read(number)]), number, number
            start = next_byte if number == next_block else 0
            if number > next_block and owners[number - 1] == document:
                start = held[0].find(b"\n") + 1
                start *= start <= word  # a line has fewer words than bytes
                while not start and first > next_block and owners[first - 1] == document:
                    first -= 1
                    held.appendleft(read(first))
                    start = held[0].rfind(b"\n") + 1
            end = held[-1].endswith(b"\n") and len(held[-1])
            while not end and owners[last + 1] == document:
                last += 1
                held.append(read(last))
                end = held[-1].find(b"\n") + 1
            rest = len(held[-1]) - end if end else 0
            next_block, next_byte = (last, end) if rest else (last + 1, 0)
            if text := b"".join(held)[start : -rest or None]:
                yield Lines(document, text, held, start, positions[first])

    def _reader_of(self, blocks: BlockList) -> Callable[[int], bytes]:
        unpack, stop_if_cancelled = self._text.reader_of(blocks), self._reader.stop_if_cancelled
        has_pages = (self._reader.snapshot.column("unit")[blocks.documents] != Unit.LINE).tolist()

        def read(block: int) -> bytes:
            stop_if_cancelled()
            return unpack(block).replace(b"\f", b"\n") if has_pages[block] else unpack(block)

        return read


def _wanted(blocks: BlockList, starts: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """The blocks that hold some ascending places, and how many words of each precede its first."""
    if starts is None or not len(blocks.documents):
        return np.arange(len(blocks.documents)), np.zeros_like(blocks.documents)
    keys = place(blocks.documents, blocks.positions)
    firsts = starts.searchsorted(keys)
    is_wanted = firsts < np.minimum(
        np.append(firsts[1:], len(starts)), starts.searchsorted(place(blocks.documents + 1, 0))
    )
    numbers = np.flatnonzero(is_wanted)
    return numbers, starts[firsts[numbers]] - keys[numbers]
