"""The two ways in which a Mobipocket book packs each record of its text."""

import re
import struct
from collections.abc import Sequence

from desktop_search.readers.problems import ReadError
from desktop_search.records.reasons import Code

_LONGEST_RECORD = 1 << 17
"""Records unpack to 4 KB. This stops phrases that are made of each other from swelling."""
# Plain bytes, a copy of earlier bytes, a space with a letter, or a count with that many bytes.
_PALMDOC_TOKEN = re.compile(
    rb"([\x00\x09-\x7f]+)|([\x80-\xbf].)|([\xc0-\xff])|"
    + b"|".join(rb"\x%02x.{%d}" % (count, count) for count in range(1, 9)),
    re.DOTALL,
)


def unpack_palmdoc(record: bytes) -> bytes:
    text = bytearray()
    for token in _PALMDOC_TOKEN.finditer(record):
        plain, copy, letter = token.groups()
        if copy:
            distance, length = (copy[0] & 0x3F) << 5 | copy[1] >> 3, (copy[1] & 7) + 3
            start = len(text) - distance
            if not 0 < distance <= len(text):
                raise ReadError(Code.MALFORMED)
            text += text[start : start + length] if length <= distance else (text[start:] * length)[:length]
        else:
            text += plain or (b" %c" % (letter[0] & 0x7F) if letter else token[0][1:])
    return bytes(text)


class PhraseBook:
    """A Huffman code whose symbols are phrases, some of which are themselves coded."""

    def __init__(self, records: Sequence[bytes]) -> None:
        codes, *dictionaries = records
        by_first_byte, by_length = struct.unpack_from(">II", codes, 8)
        self._by_first_byte = struct.unpack_from(">256I", codes, by_first_byte)
        bounds = struct.unpack_from(">64I", codes, by_length)
        self._lowest, self._highest = (0, *bounds[::2]), (0, *bounds[1::2])
        self._phrases: list[tuple[bytes, bool]] = []
        """Each with whether it is plain."""
        for record in dictionaries:
            total, bits = struct.unpack_from(">II", record, 8)
            count = min(1 << min(bits, 16), total - len(self._phrases))
            for offset in struct.unpack_from(f">{count}H", record, 16):
                is_plain, size = divmod(struct.unpack_from(">H", record, 16 + offset)[0], 0x8000)
                self._phrases.append((record[18 + offset : 18 + offset + size], bool(is_plain)))

    def unpack(self, record: bytes) -> bytes:
        text, position, padded = bytearray(), 0, record + bytes(5)
        while len(text) <= _LONGEST_RECORD:
            window = int.from_bytes(padded[position >> 3 : (position >> 3) + 5]) >> (8 - (position & 7))
            length, number = self._code(window & 0xFFFFFFFF)
            position += length
            if position > 8 * len(record):
                return bytes(text)
            phrase, is_plain = self._phrases[number]
            if not is_plain:
                self._phrases[number] = (b"", True)  # in case it is made of itself
                self._phrases[number] = (phrase := self.unpack(phrase), True)
            text += phrase
        raise ReadError(Code.PARSER_LIMIT)

    def _code(self, window: int) -> tuple[int, int]:
        """The length of the code with which 32 bits begin, and the number of its phrase."""
        entry = self._by_first_byte[window >> 24]
        length, highest = entry & 0x1F, entry >> 8
        if not length:
            raise ReadError(Code.MALFORMED)
        if not entry & 0x80:  # The first byte does not settle it.
            while window >> (32 - length) < self._lowest[length]:
                length += 1
            highest = self._highest[length]
        return length, highest - (window >> (32 - length))
