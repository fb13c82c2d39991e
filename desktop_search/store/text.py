"""A document's stored text, a block at a time. No search opens a user's file."""

import math
import struct
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import zstandard

from desktop_search.analysis.tokens import encode
from desktop_search.loops.layout import Field, Zone, field_position
from desktop_search.records.document import Document, Kind, LineBox, Unit
from desktop_search.segments.schema import Role
from desktop_search.segments.segment import Segment
from desktop_search.store.snapshot import Snapshot

_DOCUMENT_COLUMNS = ("role", "attachment_depth", "kind", "unit", "date", "size")


class Block(NamedTuple):
    """About 16 KB of a document's text, compressed alone."""

    segment: Segment
    number: int

    @property
    def position(self) -> int:
        """How many of the document's words precede it. Likewise `line` and `page`."""
        return self.segment.view("block_positions")[self.number]

    @property
    def line(self) -> int:
        return self.segment.view("block_lines")[self.number]

    @property
    def page(self) -> int:
        return self.segment.view("block_pages")[self.number]


class BlockList(NamedTuple):
    """The blocks of many documents, in the order of their text. Each array has an entry for each block."""

    documents: np.ndarray
    positions: np.ndarray
    """How many of its document's words precede it."""
    segments: np.ndarray
    starts: np.ndarray
    """Where its frame starts in its segment's text. Likewise `ends`."""
    ends: np.ndarray


class TextReader:
    """The stored text of a snapshot. One thread at a time."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._decompress = zstandard.ZstdDecompressor().decompress

    def read(self, block: Block) -> bytes:
        return self._decompress(block.segment.compressed_block(block.number))

    def blocks(self, document: int) -> Iterator[Block]:
        for segment, first, end in self._block_ranges(document):
            for number in range(first, end):
                yield Block(segment, number)

    def block_list(self, documents: np.ndarray) -> BlockList:
        """For ascending documents. It costs far less for each block than `blocks` does."""
        snapshot, columns = self._snapshot, [np.empty((5, 0), np.int64)]
        rows = snapshot.rows_of(documents.astype(np.uint32)).astype(np.int64)
        for index, own in enumerate(np.split(rows, rows.searchsorted(snapshot.first_rows[1:-1]))):
            if len(own):
                segment, local = snapshot.segments[index], own - snapshot.first_rows[index]
                firsts = segment["block_starts"][local].astype(np.int64)
                counts = segment["block_starts"][local + 1] - firsts
                blocks = np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
                texts, starts = segment.block_texts[blocks], segment["text_starts"]
                values = own.repeat(counts), segment["block_positions"][blocks], np.full_like(blocks, index)
                columns.append(np.array([*values, starts[texts], starts[texts + 1]], np.int64))
        table = np.concatenate(columns, axis=1)
        if snapshot.parts:
            table = table[:, np.lexsort((snapshot.values("sequence", table[0]), snapshot.owners[table[0]]))]
        return BlockList(snapshot.owners[table[0]].astype(np.int64), *table[1:])

    def reader_of(self, blocks: BlockList) -> Callable[[int], bytes]:
        """Reads a block by its place in the list. Each thread may have a reader of its own."""
        frames = [segment.sections["text"].read for segment in self._snapshot.segments]
        segments, starts, ends = (column.tolist() for column in (blocks.segments, blocks.starts, blocks.ends))
        decompress = zstandard.ZstdDecompressor().decompress
        return lambda block: decompress(frames[segments[block]](starts[block], ends[block]))

    def block_at(self, document: int, position: int) -> Block:
        """The block that holds a word of the document."""
        for segment, first, end in reversed(self._block_ranges(document)):
            if (number := bisect_right(segment.view("block_positions"), position, first, end)) > first:
                return Block(segment, number - 1)
        raise LookupError(position)

    def label_at(self, document: int, first_position: int) -> bytes:
        """The field or zone that starts at a position. Empty for those that only repeat words of the text."""
        details = self._snapshot.describe(document)[1]
        labels = {
            field_position(Field.NAME): details.member.rpartition("/")[2] or details.name,
            field_position(Field.TITLE): details.title,
            Zone.AUTHOR.first_position: details.author,
            Zone.RECIPIENTS.first_position: details.recipients,
            Zone.TAGS.first_position: details.tags,
        }
        return encode(labels.get(first_position, ""))

    def boxes(self, document: int) -> list[LineBox]:
        segment, row = self._snapshot.locate(document)
        data = segment.blob("boxes", row)
        return [LineBox(int(line), *corners) for line, *corners in struct.iter_unpack("<5f", data)]

    def outline(self, row: int) -> tuple[list[str], list[str]]:
        """A row's headings and its emphasis."""
        segment, local = self._snapshot.locate(row)
        outline = self._decompress(frame).decode() if (frame := segment.blob("outlines", local)) else ""
        headings, _, emphasis = outline.partition("\0")
        return _lines(headings), _lines(emphasis)

    def document(self, row: int) -> Document:
        """What a row was built from, so that it can be built again without its file."""
        (segment, local), details = self._snapshot.locate(row), self._snapshot.describe(row)[1]
        value = {name: self._snapshot.column(name).item(row) for name in _DOCUMENT_COLUMNS}
        role, is_member = value["role"], bool(value["role"] & Role.MEMBER)
        blocks = range(*segment.view("block_starts")[local : local + 2])
        headings, emphasis = self.outline(row)
        return Document(
            text=b"".join([self.read(Block(segment, number)) for number in blocks]).decode(),
            member=details.member if is_member else None,
            title=details.title,
            author=details.author,
            sender=details.sender,
            recipients=details.recipients,
            subject=details.subject,
            tags=_lines(details.tags),
            has_attachments=bool(role & Role.HAS_ATTACHMENTS),
            attachment_depth=value["attachment_depth"],
            kind=Kind(value["kind"]),
            unit=Unit(value["unit"]),
            page_names=details.page_names.split("\f") if details.page_names else (),
            headings=headings,
            emphasis=emphasis,
            date=None if math.isnan(value["date"]) else value["date"],
            size=value["size"] if is_member else None,
            has_scans=bool(role & Role.HAS_SCANS),
            boxes=self.boxes(row),
            problem=self._snapshot.problem(row),
            holds_secret=bool(role & Role.HOLDS_SECRET),
            continues=bool(role & Role.CONTINUES),
            piece=self._snapshot.piece(row),
        )

    def _block_ranges(self, document: int) -> list[tuple[Segment, int, int]]:
        ranges = []
        for part in self._snapshot.parts.get(document, (document,)):
            segment, row = self._snapshot.locate(part)
            starts = segment.view("block_starts")
            ranges.append((segment, starts[row], starts[row + 1]))
        return ranges


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []
