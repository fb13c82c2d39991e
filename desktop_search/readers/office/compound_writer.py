"""Writes a compound file, which olefile cannot, so that an embedded storage becomes a file of its own.

The layout is version 4 of [MS-CFB]: a header, then 4 KB sectors chained through a table. Streams shorter
than a sector lie in 64-byte sectors of one shared stream, with a table of their own.
"""

import struct
from dataclasses import dataclass

from desktop_search.readers.office.compound import Tree
from desktop_search.readers.problems import ReadError
from desktop_search.records.reasons import Code

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_SECTOR, _SMALL_SECTOR = 4096, 64
_LINKS_PER_SECTOR = _SECTOR // 4
_TABLE_SECTORS_IN_HEADER = 109
_NONE, _END_OF_CHAIN, _TABLE_SECTOR = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
_STORAGE, _STREAM, _ROOT = 1, 2, 5
_BLACK = 1


class _Sectors:
    """The sectors of a compound file that is being written, and the table that chains them."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.content = bytearray()
        self.links: list[int] = []

    def add(self, data: bytes | bytearray) -> int:
        """Store data as a chain of sectors, and return the first."""
        if not data:
            return _END_OF_CHAIN
        first = len(self.links)
        self.content += data + bytes(-len(data) % self._size)
        self.links += [*range(first + 1, len(self.content) // self._size), _END_OF_CHAIN]
        return first

    def table(self) -> bytes:
        links = self.links + [_NONE] * (-len(self.links) % _LINKS_PER_SECTOR)
        return struct.pack(f"<{len(links)}I", *links)


@dataclass
class _Entry:
    """An entry in the directory of a compound file."""

    name: str
    type: int
    left: int = _NONE
    right: int = _NONE
    child: int = _NONE
    start: int = 0
    size: int = 0

    def pack(self) -> bytes:
        name = self.name.encode("utf-16-le")[:62]
        links = (self.left, self.right, self.child)
        return struct.pack(
            "<64sHBB3I36xIQ", name, len(name) + 2, self.type, _BLACK, *links, self.start, self.size
        )


def write_compound(tree: Tree) -> bytes:
    sectors, small_sectors = _Sectors(_SECTOR), _Sectors(_SMALL_SECTOR)
    root = _Entry("Root Entry", _ROOT)
    entries = [root]

    def add_storage(storage: Tree) -> int:
        return add_siblings(storage, sorted(storage, key=lambda name: (len(name), name.upper())))

    def add_siblings(storage: Tree, names: list[str]) -> int:
        """Siblings form a binary search tree. Returns the number of its top entry."""
        if not names:
            return _NONE
        middle, number = len(names) // 2, len(entries)
        entry, content = _Entry(names[middle], _STORAGE), storage[names[middle]]
        entries.append(entry)
        if isinstance(content, bytes):
            entry.type, entry.size = _STREAM, len(content)
            entry.start = (small_sectors if len(content) < _SECTOR else sectors).add(content)
        else:
            entry.child = add_storage(content)
        entry.left = add_siblings(storage, names[:middle])
        entry.right = add_siblings(storage, names[middle + 1 :])
        return number

    root.child = add_storage(tree)
    root.start, root.size = sectors.add(small_sectors.content), len(small_sectors.content)
    small_table, directory = small_sectors.table(), b"".join(entry.pack() for entry in entries)
    small_table_start, directory_start = sectors.add(small_table), sectors.add(directory)

    # The table comes last, and has to list its own sectors too.
    table_start = len(sectors.links)
    table_count = -(-table_start // (_LINKS_PER_SECTOR - 1))
    if table_count > _TABLE_SECTORS_IN_HEADER:
        raise ReadError(Code.MEMBER_SIZE_LIMIT, 400)
    sectors.links += [_TABLE_SECTOR] * table_count
    table_sectors = [*range(table_start, table_start + table_count)]
    table_sectors += [_NONE] * (_TABLE_SECTORS_IN_HEADER - table_count)

    version_and_sector_sizes = struct.pack("<5H6x", 0x3E, 4, 0xFFFE, 12, 6)
    header = SIGNATURE + bytes(16) + version_and_sector_sizes
    header += struct.pack("<5I", table_start - directory_start, table_count, directory_start, 0, _SECTOR)
    header += struct.pack("<4I", small_table_start, len(small_table) // _SECTOR, _END_OF_CHAIN, 0)
    header += struct.pack(f"<{_TABLE_SECTORS_IN_HEADER}I", *table_sectors)
    return header.ljust(_SECTOR, b"\0") + sectors.content + sectors.table()
