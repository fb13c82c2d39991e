"""Writes small Outlook data files, in the two layouts of [MS-PST] and that of newer ost files.

They have what a reader needs: no allocation maps, and no tables of a folder's contents.
"""

import struct
import zlib
from dataclasses import dataclass, field
from itertools import accumulate, count

from desktop_search.readers.outlook.scrambling import PERMUTED, unscramble

ANSI, UNICODE, LARGE_PAGES = 14, 23, 36
_FIRST_BLOCK, _MOST_IN_BLOCK, _MOST_IN_HEAP = 0x400, 8176, 500
_STORE, _NAME_MAP, _ROOT, _ATTACHMENT_TABLE, _RECIPIENT_TABLE = 0x21, 0x61, 0x122, 0x671, 0x692
_FOLDER, _MESSAGE, _ATTACHMENT, _VALUE = 2, 4, 5, 0x1F
_ROW_ID, _ATTACHED, _ATTACHMENT_METHOD = 0x67F2, 0x3701, 0x3705


@dataclass
class Item:
    """A message. Each attachment is a name with bytes or another `Item`."""

    properties: dict
    recipients: list = field(default_factory=list)
    attachments: dict = field(default_factory=dict)


def typed(value):
    """A property's type and bytes. A pair is taken as it is."""
    if isinstance(value, tuple):
        return value
    if isinstance(value, int):
        return (0x03, struct.pack("<I", value)) if value < 1 << 32 else (0x40, struct.pack("<Q", value))
    return (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)


def name_map(numbers):
    """The streams that give these named properties the ids from 0x8000 on."""
    appointment = bytes.fromhex("0220060000000000c000000000000046")
    entries = b"".join(struct.pack("<IHH", number, 3 << 1, index) for index, number in enumerate(numbers))
    return {2: appointment, 3: entries, 4: bytes(4)}


def pst_of(folders, named=(0x8208,), version=UNICODE, cipher=0):
    """`folders` maps a path to its messages, which are numbered in order."""
    file, numbers = _File(version, cipher), count(0x10000)
    file.add_node(_STORE, 0, _Node(file).properties({0x3001: "Archive"}))
    file.add_node(_NAME_MAP, 0, _Node(file).properties({1: 251} | name_map(named)))
    file.add_node(_ROOT, _ROOT, _Node(file).properties({0x3001: ""}))
    ids = {"": _ROOT}
    for index, (path, items) in enumerate(folders.items(), 0x400):
        parent, _, name = path.rpartition("/")
        folder = ids[path] = index << 5 | _FOLDER
        file.add_node(folder, ids[parent], _Node(file).properties({0x3001: name}))
        for item, number in zip(items, numbers, strict=False):
            file.add_node(number << 5 | _MESSAGE, folder, _message(file, item))
    return file.finish()


def _message(file, item):
    node, rows = _Node(file), []
    for name, content in item.attachments.items():
        attachment = _Node(file)
        if isinstance(content, Item):
            inner = attachment.add_subnode(_MESSAGE, _message(file, content))
            values = {_ATTACHMENT_METHOD: 5, _ATTACHED: (0x0D, struct.pack("<II", inner, 0)), 0x3001: name}
        else:
            values = {_ATTACHMENT_METHOD: 1, _ATTACHED: content, 0x3707: name}
        rows.append({_ROW_ID: node.add_subnode(_ATTACHMENT, attachment.properties(values))})
    if rows:
        node.subnodes[_ATTACHMENT_TABLE] = _Node(file).table(rows)
    if rows := [{_ROW_ID: number} | row for number, row in enumerate(item.recipients)]:
        node.subnodes[_RECIPIENT_TABLE] = _Node(file).table(rows)
    return node.properties({0x1A: "IPM.Note"} | item.properties)


def _checksum(data):
    return zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF


def _batches(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


class _Node:
    """A heap of small values, with subnodes for the large ones. It ends up as the ids of two blocks."""

    def __init__(self, file):
        self._file, self._heap, self.subnodes = file, [], {}

    def add_subnode(self, node_type, blocks):
        self.subnodes[number := next(self._file.subnode_numbers) << 5 | node_type] = blocks
        return number

    def properties(self, values):
        records = [
            struct.pack("<HH", key, typed(values[key])[0]) + self._cell(values[key]) for key in sorted(values)
        ]
        return self._finish(0xBC, self._tree(2, 6, records))

    def table(self, rows):
        """Every row has the same columns."""
        width, present = 4 * len(rows[0]), b"\xff" * -(-len(rows[0]) // 8)
        columns = [
            struct.pack("<HHHBB", typed(value)[0], key, 4 * index, 4, index)
            for index, (key, value) in enumerate(rows[0].items())
        ]
        index = self._tree(4, 4, [struct.pack("<II", row[_ROW_ID], at) for at, row in enumerate(rows)])
        cells = self._allocate(b"".join(b"".join(map(self._cell, row.values())) + present for row in rows))
        ends = (width, width, width, width + len(present))
        header = struct.pack("<BB4H3I", 0x7C, len(columns), *ends, index, cells, 0)
        return self._finish(0x7C, self._allocate(header + b"".join(columns)))

    def _cell(self, value):
        value_type, data = typed(value)
        if value_type == 0x03:
            return data
        if len(data) > _MOST_IN_HEAP:
            return struct.pack("<I", self.add_subnode(_VALUE, (self._file.add_data(data), 0)))
        return struct.pack("<I", self._allocate(data) if data else 0)

    def _allocate(self, data):
        self._heap.append(data)
        return len(self._heap) << 5

    def _tree(self, key_size, value_size, records):
        leaves = self._allocate(b"".join(records))
        return self._allocate(struct.pack("<4BI", 0xB5, key_size, value_size, 0, leaves))

    def _finish(self, signature, root):
        offsets = list(accumulate(map(len, self._heap), initial=12))
        padding = bytes(offsets[-1] % 2)
        header = struct.pack("<HBBI4x", offsets[-1] + len(padding), 0xEC, signature, root)
        page_map = struct.pack(f"<HH{len(offsets)}H", len(self._heap), 0, *offsets)
        heap = self._file.add_block(header + b"".join(self._heap) + padding + page_map)
        if not self.subnodes:
            return heap, 0
        entries = [self._file.words(number, *blocks) for number, blocks in sorted(self.subnodes.items())]
        return heap, self._file.add_block(self._file.words(2 | len(entries) << 16) + b"".join(entries), True)


class _File:
    """Blocks, and the two trees that find blocks and nodes by their ids."""

    def __init__(self, version, cipher):
        self.subnode_numbers, self._ids = count(0x400), count(4, 4)
        self._version, self._cipher = version, cipher
        self._content, self._blocks, self._nodes = bytearray(_FIRST_BLOCK), [], []
        self._page_size, self._page_room = {ANSI: (512, 496), UNICODE: (512, 488)}.get(version, (4096, 4056))

    def words(self, *numbers):
        return struct.pack(f"<{len(numbers)}{'I' if self._version == ANSI else 'Q'}", *numbers)

    def add_node(self, number, parent, blocks):
        self._nodes.append((number, self.words(number, *blocks, parent)))

    def add_data(self, data):
        blocks = [self.add_block(part) for part in _batches(data, _MOST_IN_BLOCK)]
        if len(blocks) == 1:
            return blocks[0]
        return self.add_block(struct.pack("<BBHI", 1, 1, len(blocks), len(data)) + self.words(*blocks), True)

    def add_block(self, data, is_internal=False):
        block, full_size = next(self._ids) | 2 * is_internal, len(data)
        if self._cipher == PERMUTED and not is_internal:
            data = data.translate(bytes.maketrans(unscramble(every := bytes(range(256)), PERMUTED, 0), every))
        elif not is_internal:
            data = unscramble(data, self._cipher, block)  # The cyclic cipher is its own inverse.
        is_large = self._version == LARGE_PAGES
        data = min(data, zlib.compress(data), key=len) if is_large else data
        sizes = self.words(len(data) | (full_size | 2 << 16 if is_large else 2) << 16)
        self._blocks.append((block, self.words(block, len(self._content)) + sizes))
        trailer = struct.pack("<H", len(data)) + self._seal(data, block, full_size)
        self._content += data + bytes(-(len(data) + len(trailer)) % (512 if is_large else 64)) + trailer
        return block

    def finish(self):
        self._content += bytes(-len(self._content) % self._page_size)
        trees = self._add_tree(0x81, sorted(self._nodes)) + self._add_tree(0x80, self._blocks)
        is_ansi, content_type = self._version == ANSI, b"SO" if self._version == LARGE_PAGES else b"SM"
        header = (content_type + struct.pack("<HHBB", self._version, 19, 1, 1)).ljust(
            160 if is_ansi else 176, b"\0"
        )
        header += self.words(len(self._content), _FIRST_BLOCK, 0, 0) + trees + self.words(0) + b"\xff" * 256
        header += struct.pack("<BB10x", 0x80, self._cipher)
        header = header.ljust(516, b"\0")
        checksums = [struct.pack("<I", _checksum(part)) for part in (header[:471], header)]
        self._content[:528] = b"!BDN" + checksums[0] + header + checksums[1]
        return bytes(self._content)

    def _add_tree(self, page_type, entries, level=0):
        size, pages = len(entries[0][1]), []
        summary = {ANSI: "<4B", UNICODE: "<4B4x", LARGE_PAGES: "<HHBB10x"}[self._version]
        for batch in _batches(entries, self._page_room // size):
            page, key = next(self._ids), batch[0][0]
            pages.append((key, self.words(key, page, len(self._content))))
            data = b"".join(entry for _, entry in batch).ljust(self._page_room, b"\0")
            data += struct.pack(summary, len(batch), self._page_room // size, size, level)
            self._content += data + bytes([page_type] * 2) + self._seal(data, page)
        if len(pages) > 1:
            return self._add_tree(page_type, pages, level + 1)
        return pages[0][1][len(self.words(0)) :]

    def _seal(self, data, block, full_size=0):
        mixed = len(self._content) ^ block
        signature = (mixed >> 16 ^ mixed) & 0xFFFF
        if self._version == ANSI:
            return struct.pack("<HII", signature, block, _checksum(data))
        seal = struct.pack("<HIQ", signature, _checksum(data), block)
        return seal + struct.pack("<HH4x", 2, full_size) * (self._version == LARGE_PAGES)
