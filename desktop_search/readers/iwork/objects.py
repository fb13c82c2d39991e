"""The objects of an iWork document since 2013: Protocol Buffers in Snappy blocks, in files named .iwa.

Apple publishes no schema, so fields are read by number. The few that hold text have kept theirs since 2013.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cramjam import snappy

from desktop_search.readers.package import Package
from desktop_search.readers.problems import ReadError
from desktop_search.records.reasons import Code

_VARINT, _DELIMITED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


class Fields:
    """A Protocol Buffers message. A field that is absent reads as empty or zero."""

    def __init__(self, data: bytes) -> None:
        self._numbers: dict[int, int] = {}
        self._blobs: dict[int, list[bytes]] = {}
        position = 0
        while position < len(data):
            key, position = _varint(data, position)
            field, wire_type = divmod(key, 8)
            if wire_type == _VARINT:
                self._numbers[field], position = _varint(data, position)
            elif wire_type == _DELIMITED:
                size, start = _varint(data, position)
                position = start + size
                self._blobs.setdefault(field, []).append(data[start:position])
            else:
                position += _FIXED_SIZES[wire_type]

    def has_number(self, field: int) -> bool:
        return field in self._numbers

    def number(self, field: int) -> int:
        return self._numbers.get(field, 0)

    def blob(self, field: int) -> bytes:
        return b"".join(self._blobs.get(field, ()))

    def strings(self, field: int) -> list[str]:
        return [blob.decode(errors="replace") for blob in self._blobs.get(field, ())]

    def string(self, field: int) -> str:
        return self.blob(field).decode(errors="replace")

    def children(self, field: int) -> list["Fields"]:
        return [Fields(blob) for blob in self._blobs.get(field, ())]

    def child(self, field: int) -> "Fields":
        return Fields(self.blob(field))

    def references(self, field: int) -> list[int]:
        """The identifiers of the objects that a field points to."""
        return [reference.number(1) for reference in self.children(field)]

    def packed_numbers(self, field: int) -> list[int]:
        data, position, numbers = self.blob(field), 0, []
        while position < len(data):
            number, position = _varint(data, position)
            numbers.append(number)
        return numbers


class StoredObject(NamedTuple):
    """An object whose fields have not been decoded. Most are styles, and never need to be."""

    type: int
    content: bytes
    owned: list[int]
    """The objects that it refers to, without its parent."""


class ObjectStore:
    """The objects of a document, by identifier."""

    def __init__(self, package: Package) -> None:
        self.objects: dict[int, StoredObject] = {}
        self.source = package.source
        for part in package:
            if part.endswith(".iwa") and not part.rpartition("/")[2].startswith("._"):
                self.objects.update(_objects(_unpacked(package, part)))

    def fields(self, identifier: int) -> Fields:
        found = self.objects.get(identifier)
        return Fields(found.content if found else b"")

    def follow(self, fields: Fields, field: int) -> Fields:
        """The object that a field points to."""
        return self.fields(fields.child(field).number(1))


def _unpacked(package: Package, part: str) -> bytes:
    packed, position, blocks = package.load(part), 0, []
    # The editing history of a shared document is packed in another way, and holds nothing that is shown.
    while packed.startswith(b"\0", position):
        package.source.on_progress()
        start = position + 4
        position = start + int.from_bytes(packed[position + 1 : start], "little")
        package.source.allowance.spend_bytes(snappy.decompress_raw_len(packed[start:position]))
        blocks.append(snappy.decompress_raw(packed[start:position]))
    return b"".join(blocks)


def _objects(data: bytes) -> Iterator[tuple[int, StoredObject]]:
    position = 0
    while position < len(data):
        size, start = _varint(data, position)
        position = start + size
        header = Fields(data[start:position])
        # The first message is the object, and any others are changes to it for older programs.
        for index, message in enumerate(header.children(2)):
            start, position = position, position + message.number(3)
            if index == 0:
                stored = StoredObject(message.number(1), data[start:position], message.packed_numbers(5))
                yield header.number(1), stored


def _varint(data: bytes, position: int) -> tuple[int, int]:
    """The number, and the position after it."""
    value = 0
    for shift in range(0, 70, 7):
        byte = data[position]
        position += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, position
    raise ReadError(Code.MALFORMED)
