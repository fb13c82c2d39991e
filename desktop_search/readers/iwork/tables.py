"""The cells of a table in an iWork document since 2013."""

import struct
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from desktop_search.readers.iwork.objects import Fields, ObjectStore
from desktop_search.readers.iwork.values import shown_date, shown_duration, shown_number

_NUMBER, _TEXT, _DATE, _BOOLEAN, _DURATION, _RICH_TEXT, _CURRENCY = 2, 3, 5, 6, 7, 9, 10
_PERCENTAGE = 258
_DECIMAL_BIAS = 6176
# A cell has some of these values, in this order: the flag that says so, the name, and the size.
_LAYOUT_SINCE_2019 = (
    (0x1, "decimal", 16),
    (0x2, "double", 8),
    (0x4, "seconds", 8),
    (0x8, "text", 4),
    (0x10, "rich text", 4),
    *((1 << bit, "", 4) for bit in range(5, 13)),
    (0x2000, "number format", 4),
    (0x4000, "currency format", 4),
    (0x8000, "date format", 4),
)
_LAYOUT_BEFORE = (
    *((flag, "", 4) for flag in (0x2, 0x80, 0x100, 0x400, 0x800, 0x4, 0x8)),
    (0x200, "rich text", 4),
    (0x1000, "", 4),
    (0x2000, "", 4),
    (0x10, "text", 4),
    (0x20, "double", 8),
    (0x40, "seconds", 8),
)


class _StoredCell(NamedTuple):
    """A cell's type, and its values by name."""

    type: int
    values: dict[str, bytes]

    @classmethod
    def at(cls, row: bytes, start: int) -> "_StoredCell":
        version, values, position = row[start], {}, start + 12
        (flags,) = struct.unpack_from("<I", row, start + (8 if version >= 5 else 4))
        for flag, name, size in _LAYOUT_SINCE_2019 if version >= 5 else _LAYOUT_BEFORE:
            if flags & flag:
                values[name] = row[position : position + size]
                position += size
        return cls(row[start + (1 if version >= 4 else 2)], values)

    def key(self, name: str) -> int:
        return int.from_bytes(self.values.get(name, b""), "little")

    def double(self, name: str) -> float:
        return float(struct.unpack("<d", self.values.get(name, bytes(8)))[0])

    def number(self) -> Decimal | float:
        if "decimal" not in self.values:
            return self.double("double")
        sign, rest = divmod(self.key("decimal"), 1 << 127)
        exponent, digits = divmod(rest, 1 << 113)
        return Decimal(-digits if sign else digits).scaleb(exponent - _DECIMAL_BIAS)


class IworkTable:
    """A table's cells. Their texts and formats are kept once each, in lists that the cells have keys to."""

    def __init__(self, store: ObjectStore, model: Fields) -> None:
        self._store = store
        self._data = model.child(4)
        self._texts = {key: entry.string(3) for key, entry in self._entries(4)}
        self._rich_texts = {
            key: store.follow(store.follow(entry, 9), 1).string(3) for key, entry in self._entries(17)
        }
        self._formats = {key: entry.child(6) for key, entry in self._entries(22)}

    def rows(self) -> Iterator[list[str]]:
        for tile in sorted(self._data.child(3).children(1), key=lambda tile: tile.number(1)):
            self._store.source.on_progress()
            for row in self._store.follow(tile, 2).children(5):
                cells, offsets = (row.blob(6), row.blob(7)) if row.blob(7) else (row.blob(3), row.blob(4))
                scale = 4 if row.number(8) else 1
                starts = (start for (start,) in struct.iter_unpack("<H", offsets) if start != 0xFFFF)
                texts = [self._shown(_StoredCell.at(cells, start * scale)) for start in starts]
                self._store.source.allowance.spend_bytes(sum(map(len, texts)))  # A text may fill many cells.
                yield texts

    def _entries(self, field: int) -> Iterator[tuple[int, Fields]]:
        listing = self._store.follow(self._data, field)
        for segment in (listing, *map(self._store.fields, listing.references(4))):
            yield from ((entry.number(1), entry) for entry in segment.children(3))

    def _shown(self, cell: _StoredCell) -> str:
        if cell.type == _TEXT:
            return self._texts.get(cell.key("text"), "")
        if cell.type == _RICH_TEXT:
            return self._rich_texts.get(cell.key("rich text"), "")
        if cell.type == _DATE:
            style = self._formats.get(cell.key("date format"))
            return shown_date(cell.double("seconds"), style.string(14) if style else "")
        if cell.type == _DURATION:
            return shown_duration(cell.double("double"))
        if cell.type == _BOOLEAN:
            return "TRUE" if cell.double("double") else "FALSE"
        if cell.type not in (_NUMBER, _CURRENCY):
            return ""
        style = self._formats.get(cell.key("currency format" if cell.type == _CURRENCY else "number format"))
        if style and style.number(1) == _PERCENTAGE:
            return shown_number(cell.number() * 100, style.number(2)) + "%"
        if style and style.has_number(2):
            return shown_number(cell.number(), style.number(2), bool(style.number(5)))
        return shown_number(cell.number())
