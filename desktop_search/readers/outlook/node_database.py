"""The lower layer of a pst or ost file: nodes and their blocks, found through B-trees. See [MS-PST] 2.2.

Only the pages on the way to a node are read, so neither memory nor a look-up grows with the file. libpff
builds a tree of all items when it opens a file, in time that is quadratic in a folder's size, and its Python
binding cannot open an attached message.
"""

import struct
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from desktop_search.readers.limits import check_loadable
from desktop_search.readers.outlook.scrambling import CYCLIC, unscramble
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.reasons import Code

_HEADER_SIZE = 514
_CACHED_PAGES = 256
_LARGEST_BLOCK = 1 << 16
_IS_INTERNAL = 2
"""The bit of a block's id that says that it lists other blocks."""
_NODE_ID_MASK = 0xFFFFFFFF
"""A node's id is padded to the width of a block's, and not always with zeros."""


class Layout(NamedTuple):
    """What differs between the three generations of the format."""

    word: str
    """The struct code of an id or an offset."""
    roots_at: int
    cipher_at: int
    page_size: int
    page_summary: str
    """The struct format of a page's count of entries, their size, and its level."""
    heap_index_bits: int = 11
    is_compressed: bool = False


_ANSI = Layout("I", 184, 461, 512, "<496xBxBB")
_UNICODE = Layout("Q", 216, 513, 512, "<488xBxBB")
_LARGE_PAGES = Layout("Q", 216, 513, 4096, "<4056xH2xBB", 14, True)
"""The ost files of Outlook 2013 and later."""


class Node(NamedTuple):
    """An id, with the ids of the blocks that hold its data and list its subnodes."""

    id: int
    data: int
    subnodes: int
    parent: int = 0
    """The id of the folder that holds a message or a folder."""


class LostNodes(NamedTuple):
    """A stand-in for the nodes of a page that cannot be read."""

    id: int
    """The lowest that they may have."""


class _TreePage(NamedTuple):
    """A page of either B-tree. Each entry starts with its key."""

    level: int
    entries: list[tuple[int, ...]]


class NodeDatabase:
    """An open pst or ost file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        header = self._read(0, _HEADER_SIZE)
        version = int.from_bytes(header[10:12], "little")
        self.layout = layout = _ANSI if version < 21 else _UNICODE if version < 36 else _LARGE_PAGES
        self._cipher = header[layout.cipher_at]
        if self._cipher > CYCLIC:  # Windows Information Protection
            raise ReadError(Code.NEEDS_KEY)
        self._node_root, self._block_root = struct.unpack_from(f"<4{layout.word}", header, layout.roots_at)[
            1::2
        ]
        self._page = lru_cache(_CACHED_PAGES)(self._read_page)
        self._page(self._node_root, False)

    def nodes(self, first: int = 0) -> Iterator[Node | LostNodes]:
        """Yields the nodes in the order of their ids, from `first` on."""
        return self._nodes_below(self._page(self._node_root, False), first, _NODE_ID_MASK + 1)

    def node(self, node_id: int) -> Node | None:
        found = next(self.nodes(node_id), None)
        return found if isinstance(found, Node) and found.id == node_id else None

    def blocks(self, block_id: int, most_levels: int = 2) -> list[bytes]:
        """The data of a node, in the blocks that it was cut into."""
        block = self._block(block_id)
        if not block_id & _IS_INTERNAL:
            return [block]
        level, count, size = struct.unpack_from("<xBHI", block)
        check_loadable(size)
        blocks: list[bytes] = []
        for child in struct.unpack_from(f"<{count}{self.layout.word}", block, 8):
            if not 0 < level <= most_levels or size < 0:
                raise ReadError(Code.MALFORMED)
            blocks += (below := self.blocks(child, level - 1))
            size -= sum(len(each) or 1 for each in below)
        return blocks

    def subnodes(self, block_id: int, most_levels: int = 1) -> dict[int, Node]:
        if not block_id:
            return {}
        block, word = self._block(block_id), self.layout.word
        level, count = struct.unpack_from("<xBH", block)
        if level > most_levels:
            raise ReadError(Code.MALFORMED)
        entry, start = struct.Struct(f"<{2 if level else 3}{word}"), struct.calcsize(word)
        entries = entry.iter_unpack(block[start : start + count * entry.size])
        if level:
            return {key: node for _, child in entries for key, node in self.subnodes(child, 0).items()}
        return {key & _NODE_ID_MASK: Node(key & _NODE_ID_MASK, *blocks) for key, *blocks in entries}

    def _nodes_below(self, page: _TreePage, first: int, end: int) -> Iterator[Node | LostNodes]:
        """Each page gets a range of ids of its own, so no node comes twice even if the tree is damaged."""
        keys = [entry[0] & _NODE_ID_MASK for entry in page.entries]
        for entry, key, following in zip(page.entries, keys, [*keys[1:], end], strict=False):
            low, high = max(key, first), min(following, end)
            if low >= high:
                continue
            first = high
            if page.level:
                try:
                    child = self._child(page, entry, False)
                except ReadError:
                    yield LostNodes(low)
                else:
                    yield from self._nodes_below(child, low, high)
            elif key == low:
                yield Node(key, *entry[1:])

    def _block(self, block_id: int) -> bytes:
        block_id &= ~1  # The lowest bit is reserved.
        page = self._page(self._block_root, True)
        while True:
            entry = page.entries[bisect_right(page.entries, (block_id + 1,)) - 1]
            if not page.level:
                break
            page = self._child(page, entry, True)
        found, offset, size, full_size = entry
        if found != block_id:
            raise ReadError(Code.PART_MISSING)
        data = self._read(offset, size)
        if self.layout.is_compressed and full_size != size:
            data = zlib.decompressobj().decompress(data, _LARGEST_BLOCK)
        self._source.allowance.spend_bytes(len(data))
        return data if block_id & _IS_INTERNAL else unscramble(data, self._cipher, block_id)

    def _child(self, page: _TreePage, entry: tuple[int, ...], lists_blocks: bool) -> _TreePage:
        child = self._page(entry[2], lists_blocks)
        if child.level != page.level - 1:
            raise ReadError(Code.MALFORMED)
        return child

    def _read_page(self, offset: int, lists_blocks: bool) -> _TreePage:
        layout = self.layout
        data = self._read(offset, layout.page_size)
        count, size, level = struct.unpack_from(layout.page_summary, data)
        leaf = f"<2{layout.word}HH" if lists_blocks else f"<3{layout.word}I"
        entry = struct.Struct(f"<3{layout.word}" if level else leaf)
        if size < entry.size or not 0 < count * size <= len(data):
            raise ReadError(Code.MALFORMED)
        return _TreePage(level, [entry.unpack_from(data, start) for start in range(0, count * size, size)])

    def _read(self, offset: int, size: int) -> bytes:
        if offset + size > self._source.size:
            raise ReadError(Code.MALFORMED)
        self._source.stream.seek(offset)
        return self._source.stream.read(size)
