"""Works out which pieces of a changed mailbox or long text need not be read again."""

from typing import BinaryIO

import numpy as np

from desktop_search.indexing.catalog import StoredFile
from desktop_search.indexing.jobs import KeptRows
from desktop_search.readers.limits import PART_LENGTH
from desktop_search.readers.source import Resumption
from desktop_search.records.document import Piece
from desktop_search.segments.builder import FileCursor
from desktop_search.segments.schema import BLOCK_COLUMNS, Role

_TAIL_BYTES = 8 * 1024
"""An append rewrites up to twice this much. It is enough to tell a text's language and encoding by."""


class Pieces:
    """The stored pieces of one file, beside the file as it is now."""

    def __init__(self, stored: StoredFile, stream: BinaryIO, file: FileCursor, for_ocr: bool) -> None:
        self.kept = KeptRows(len(stored.rows), 0)
        self._stored = stored
        self._stream = stream
        self._file = file
        self._needs_ocr = stored.having(Role.HAS_SCANS) & for_ocr
        rows = np.array(stored.rows)
        # A piece is known here by the sequence of its first row.
        self._firsts: list[int] = np.flatnonzero(stored.snapshot.column("piece_digest")[rows]).tolist()
        self._is_mailbox = bool(self._firsts) and self._piece(0).is_message
        self._ends = [*self._firsts[1:], len(rows) - self._is_mailbox]
        self._messages: dict[int, list[int]] = {}

    def is_appended_to(self) -> bool:
        """Judged by its old end alone, so an edit further up would go unseen.

        It never holds for an Outlook data file, whose pieces are not ranges of its bytes.
        """
        number = len(self._firsts) - 1
        if number < 0 or self._file.size <= self._stored.size:
            return False
        while self._is_intact(number):
            if number == 0 or self._piece(number).start <= self._stored.size - _TAIL_BYTES:
                return True
            number -= 1
        return False

    def resume(self, is_appended_to: bool) -> Resumption:
        """Sets the cursor to where reading goes on. `kept` then grows as messages are recognised."""
        if self._is_mailbox:
            number = len(self._firsts) - 1 if is_appended_to else 0
            for later in range(len(self._firsts) - 1, number - 1, -1):
                if not self._needs_ocr[self._firsts[later] : self._ends[later]].any():
                    self._messages.setdefault(self._piece(later).digest, []).append(later)
            return Resumption(self._skip_to(number), self._keep_message)
        count = len(self._firsts)
        intact = count if is_appended_to else next((n for n in range(count) if not self._is_intact(n)), count)
        if intact < count or self._file.size <= self._stored.size or not count:
            return Resumption(self._skip_to(min(intact, count - 1)) if count else 0)
        return Resumption(self._skip_to(self._first_to_rewrite()), tail=_TAIL_BYTES)

    def _first_to_rewrite(self) -> int:
        """Small pieces are joined as in a tiered merge, so a text that keeps growing keeps few."""
        number = len(self._firsts) - 1
        closing = self._file.size - self._piece(number).start - _TAIL_BYTES
        while number and closing > _TAIL_BYTES:
            size = self._piece(number - 1).size
            if size > closing or size + closing > PART_LENGTH:
                break
            number, closing = number - 1, closing + size
        return number

    def _skip_to(self, number: int) -> int:
        """Keeps every row before a piece, and returns where that piece starts."""
        if number == 0:
            return 0
        file, sequence = self._file, self._firsts[number]
        if not self._is_mailbox:
            segment, row = self._stored.snapshot.locate(self._stored.rows[sequence])
            block, end = segment.view("block_starts")[row : row + 2]
            if block == end:  # it has no text, and so no record of its place
                return self._skip_to(number - 1)
            file.position, file.line, file.page = (segment.view(name)[block] for name in BLOCK_COLUMNS)
        file.sequence = self.kept.leading = sequence
        return self._piece(number).start

    def _keep_message(self, piece: Piece) -> bool:
        if not (numbers := self._messages.get(piece.digest)):
            return False
        number = numbers.pop()
        for sequence in range(self._firsts[number], self._ends[number]):
            self.kept.shifted.append((sequence, self._file.sequence, piece.start))
            self._file.sequence += 1
        self._file.is_in_message = True
        return True

    def _piece(self, number: int) -> Piece:
        piece = self._stored.snapshot.piece(self._stored.rows[self._firsts[number]])
        assert piece
        return piece

    def _is_intact(self, number: int) -> bool:
        piece = self._piece(number)
        try:
            self._stream.seek(piece.start)
            return Piece.of(piece.start, self._stream.read(piece.size)).digest == piece.digest
        except OSError:
            return False  # The reader meets the same fault, and reports it.
