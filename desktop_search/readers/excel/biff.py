"""The records and strings of an xls file's main stream, which [MS-XLS] calls BIFF."""

import struct
from collections.abc import Iterator, Sequence

from desktop_search.readers.decoding import decode

_CONTINUE = 0x3C
_HEADER = struct.Struct("<HH")
_IS_WIDE, _HAS_PHONETICS, _HAS_RUNS = 1, 4, 8


def records(stream: bytes) -> Iterator[tuple[int, int, list[bytes]]]:
    """Each record's offset, type and pieces. Long data goes on in further records, a piece in each."""
    offset = start = record = 0
    pieces: list[bytes] = []
    last_header, unpack = len(stream) - 4, _HEADER.unpack_from
    while offset <= last_header:
        following, size = unpack(stream, offset)
        end = offset + 4 + size
        if following == _CONTINUE:
            pieces.append(stream[offset + 4 : end])
        else:
            if pieces:
                yield start, record, pieces
            start, record, pieces = offset, following, [stream[offset + 4 : end]]
        offset = end
    if pieces:
        yield start, record, pieces


class StringCursor:
    """A place in the pieces of a record, from which the Unicode strings of Excel 97 are read."""

    def __init__(self, pieces: Sequence[bytes], offset: int) -> None:
        self._pieces = pieces
        self._data, self._offset = pieces[0], offset
        self.pieces_read = 1

    def has_more(self) -> bool:
        while self._offset >= len(self._data) and self.pieces_read < len(self._pieces):
            self._offset -= len(self._data)
            self._data = self._pieces[self.pieces_read]
            self.pieces_read += 1
        return self._offset < len(self._data)

    def string(self, length_size: int = 2) -> str:
        """A length, flags, the sizes of any formatting and phonetics, the characters, and then those."""
        length, flags = self._integer(length_size), self._integer(1)
        after = 4 * self._integer(2) if flags & _HAS_RUNS else 0
        after += self._integer(4) if flags & _HAS_PHONETICS else 0
        text = self.characters(length, flags)
        self._offset += after
        return text

    def characters(self, length: int, flags: int = 0) -> str:
        """UTF-16, with or without its high bytes. Each further piece begins with a flag that says which."""
        runs = []
        while True:
            is_wide = flags & _IS_WIDE
            data = self._data[self._offset : self._offset + (length << is_wide)]
            self._offset += len(data)
            length -= len(data) >> is_wide
            # The halves of a surrogate pair can be in different pieces. They are joined when text is cleaned.
            runs.append(data.decode("utf-16-le", "surrogatepass") if is_wide else decode(data, "latin-1"))
            if not length or not self.has_more():
                return "".join(runs)
            flags = self._integer(1)

    def _integer(self, size: int) -> int:
        self._offset += size
        return int.from_bytes(self._data[self._offset - size : self._offset], "little")
