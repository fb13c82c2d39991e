"""The properties and tables that the nodes of a pst or ost file hold. See [MS-PST] 2.3."""

import struct
from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from desktop_search.readers.outlook.node_database import Node, NodeDatabase
from desktop_search.readers.outlook.properties import INTEGER, Fetch, tag_of
from desktop_search.readers.problems import ReadError
from desktop_search.records.reasons import Code

NODE_TYPE_BITS = 5
NODE_TYPE_MASK = (1 << NODE_TYPE_BITS) - 1
"""The low bits of a node's id give its type. They are zero in the id of a value on a heap."""
_SIGNATURE = 0xEC


class Heap:
    """A node whose data is a heap of small values. Its large values are subnodes."""

    def __init__(self, database: NodeDatabase, node: Node) -> None:
        self.blocks = database.blocks(node.data)
        self._database = database
        self._node = node
        signature, self._root = struct.unpack_from("<2xBxI", self.blocks[0])
        if signature != _SIGNATURE:
            raise ReadError(Code.MALFORMED)

    @cached_property
    def subnodes(self) -> dict[int, Node]:
        return self._database.subnodes(self._node.subnodes)

    def below(self, node_id: int) -> "Heap":
        return Heap(self._database, self.subnodes[node_id])

    def value(self, value_id: int) -> bytes:
        return b"".join(self._parts(value_id))

    def properties(self) -> Fetch:
        """Reads this heap as the properties of a message or an attachment."""
        levels, root = struct.unpack_from("<3xBI", self.value(self._root))
        records = self.value(root)
        for _ in range(levels):
            children = dict.fromkeys(child for (child,) in struct.iter_unpack("<2xI", records))
            records = b"".join(map(self.value, children))
        cells = {tag_of(key, kind): cell for key, kind, cell in struct.iter_unpack("<HH4s", records)}
        return partial(self._fetch, cells)

    def rows(self) -> Iterator[Fetch]:
        """Reads this heap as the rows of a table."""
        header = self.value(self._root)
        count, flags_at, width, rows = struct.unpack_from("<xB4xHH4xI", header)
        columns = list(struct.iter_unpack("<IHBB", header[22 : 22 + 8 * count]))
        for block in self._parts(rows):  # No row spans two blocks.
            for start in range(0, len(block) - width + 1, width):
                row = block[start : start + width]
                cells = {
                    tag: row[at : at + size]
                    for tag, at, size, flag in columns
                    if row[flags_at + flag // 8] & 0x80 >> flag % 8
                }
                yield partial(self._fetch, cells)

    def _fetch(self, cells: Mapping[int, bytes], tag: int) -> bytes:
        cell = cells.get(tag, b"")
        is_in_place = len(cell) != 4 or tag & 0xFFFF == INTEGER
        return cell if is_in_place else self.value(int.from_bytes(cell, "little"))

    def _parts(self, value_id: int) -> list[bytes]:
        if value_id & NODE_TYPE_MASK:
            data = self.subnodes[value_id].data
            return self._database.blocks(data) if data else []
        if not value_id:
            return []
        number, index = divmod(value_id >> NODE_TYPE_BITS, 1 << self._database.layout.heap_index_bits)
        block = self.blocks[number]
        start, end = struct.unpack_from("<HH", block, int.from_bytes(block[:2], "little") + 2 + 2 * index)
        return [block[start:end]]
