"""Outlook's data files, pst and ost. Each item is a member in the form of an .eml file."""

import io
from collections.abc import Iterator, Mapping
from functools import partial

from desktop_search.readers.letters import file_name
from desktop_search.readers.limits import MAX_NESTING
from desktop_search.readers.office.embedded import embedded_member
from desktop_search.readers.outlook.folders import FolderPaths
from desktop_search.readers.outlook.heap import NODE_TYPE_MASK, Heap
from desktop_search.readers.outlook.item import ATTACHED, OutlookItem
from desktop_search.readers.outlook.mime import as_mime
from desktop_search.readers.outlook.node_database import LostNodes, Node, NodeDatabase
from desktop_search.readers.outlook.properties import OBJECT, Properties, keys_by_name
from desktop_search.readers.problems import ReadError, fail
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind, Piece
from desktop_search.records.reasons import Code

_NAME_MAP, _ATTACHMENT_TABLE, _RECIPIENT_TABLE = 0x61, 0x671, 0x692
_MESSAGE_NODE = 4
_NAME_ENTRIES, _ATTACHMENT_METHOD, _ROW_ID = 0x0003, 0x3705, 0x67F2
_ATTACHED_ITEM = 5


def read(source: Source) -> Iterator[Document | Member]:
    database = NodeDatabase(source)
    if not source.resumption.start:
        yield Document(kind=Kind.EMAIL)
    named, folders = _named_keys(database), FolderPaths(database)
    for node in database.nodes(source.resumption.start):
        source.on_progress()
        if isinstance(node, LostNodes):
            yield _lost("messages.eml", node.id, ReadError(Code.MALFORMED))
        elif node.id & NODE_TYPE_MASK == _MESSAGE_NODE:
            faults: list[Exception] = []
            try:
                heap, folder = Heap(database, node), folders[node.parent]
                if source.resumption.is_kept(piece := _piece(node, heap, folder)):
                    continue
                message = _StoredMessage(heap, named, faults)
            except Exception as error:
                yield _lost("message.eml", node.id, error)
                continue
            yield Member(message.name, partial(message.open, folder), piece=piece)
            if faults:
                yield Member(f"{node.id}/attachment", partial(fail, faults[0]))


class _StoredMessage:
    """A message in a data file. Opening it leaves out a damaged attachment, and adds to `faults`."""

    def __init__(self, heap: Heap, named: Mapping[int, int], faults: list[Exception], depth: int = 0) -> None:
        if depth > MAX_NESTING:
            raise ReadError(Code.NESTING_LIMIT, MAX_NESTING)
        self._heap = heap
        self._named = named
        self._faults = faults
        self._depth = depth
        self._item = OutlookItem(Properties(heap.properties()), _table(heap, _RECIPIENT_TABLE), named)
        self.name = file_name(self._item.subject, "eml")

    def open(self, folder: str = "") -> io.BytesIO:
        return io.BytesIO(as_mime(self._item, self._attachments(), folder))

    def _attachments(self) -> Iterator[Member]:
        for row in _table(self._heap, _ATTACHMENT_TABLE):
            try:
                yield from self._attachment(self._heap.below(row.number(_ROW_ID)))
            except Exception as error:
                self._faults.append(error)

    def _attachment(self, heap: Heap) -> Iterator[Member]:
        attachment = Properties(heap.properties())
        subnode = int.from_bytes(attachment.blob(ATTACHED, OBJECT)[:4], "little")
        if not subnode:
            yield Member.holding(self._item.name_of(attachment), attachment.blob(ATTACHED))
        elif attachment.number(_ATTACHMENT_METHOD) == _ATTACHED_ITEM:
            inner = _StoredMessage(heap.below(subnode), self._named, self._faults, self._depth + 1)
            yield Member.holding(inner.name, inner.open().getvalue())
        else:
            yield from embedded_member(self._item.name_of(attachment), heap.value(subnode))


def _named_keys(database: NodeDatabase) -> dict[int, int]:
    try:
        node = database.node(_NAME_MAP)
        return keys_by_name(Properties(Heap(database, node).properties()).blob(_NAME_ENTRIES)) if node else {}
    except Exception:
        return {}  # Messages need none of them.


def _table(heap: Heap, node_id: int) -> Iterator[Properties]:
    if node_id in heap.subnodes:
        yield from map(Properties, heap.below(node_id).rows())


def _piece(node: Node, heap: Heap, folder: str) -> Piece:
    """A node's id stands for its place. Any edit changes the heap, which holds the time of the last one."""
    place = f"{node.id} {node.subnodes} {folder} ".encode(errors="replace")
    return Piece.of(node.id, b"".join([place, *heap.blocks]), is_message=True)


def _lost(name: str, node_id: int, error: Exception) -> Member:
    """A piece of its own, or its problem would be kept along with the message before it."""
    return Member(name, partial(fail, error), piece=Piece.of(node_id, b"", is_message=True))
