"""Collects documents in memory and turns them into a segment's sections."""

import math
import os
import re
from dataclasses import dataclass, field

import numpy as np
import zstandard
from xxhash import xxh3_64_intdigest

from desktop_search.analysis.detection import detect_languages
from desktop_search.analysis.forms import WordForms
from desktop_search.analysis.tokens import encode, new_scanner
from desktop_search.loops.intern import TermTable
from desktop_search.loops.keys import alphabetic_spellings
from desktop_search.loops.layout import FIELD_POSITIONS, PADDING, TEXT_POSITIONS, ZONE_POSITIONS, Field, Zone
from desktop_search.records.document import Document, Kind
from desktop_search.records.extensions import extension_of
from desktop_search.records.reasons import Code, Reason
from desktop_search.segments import schema
from desktop_search.segments.blocks import block_ranges
from desktop_search.segments.packing import term_sections
from desktop_search.segments.schema import Details, FileEnd, Role, Row
from desktop_search.segments.terms import fold_keys, invert_stream, joined, starts_from_ends

_OPENING_SENTENCES = 2
_OPENING_TOKENS = 48
_LARGEST_SIZE = (1 << 63) - 1
"""An archive may state any size for a member."""
_HASHTAG = re.compile(r"#(?<![\w#&/]#)[^\W\d_][\w/-]*")
_TOO_MANY_WORDS = Reason(Code.WORD_LIMIT, (TEXT_POSITIONS // 1_000_000,))


@dataclass(slots=True)
class FileCursor:
    """A file being added, and how far into it the builders have come. It may outlast one builder."""

    path: str
    size: int = 0
    modified: float = 0.0
    sequence: int = 0
    position: int = 0
    line: int = 0
    page: int = 0
    offset: int = 0
    is_in_message: bool = False
    messages: dict[str, int] = field(default_factory=dict)
    """The sequence of each message with attachments in the current piece, by its member's path."""

    def message_distance(self, document: Document) -> int:
        if not document.attachment_depth or document.continues:
            return 0
        message = "/".join((document.member or "").split("/")[: -document.attachment_depth])
        return self.sequence - self.messages.get(message, self.sequence)


class SegmentBuilder:
    """A segment in the making. One thread at a time."""

    def __init__(self, assumed_languages: int = 0, expected_tokens: int = 1 << 16) -> None:
        self._assumed_languages = assumed_languages
        self._scanner = new_scanner()
        self._terms = TermTable(expected_tokens)
        self._compress = zstandard.ZstdCompressor(level=1).compress
        self._runs: list[int] = []
        self._rows: list[Row] = []
        self._file_ends: dict[int, FileEnd] = {}
        self._blobs: dict[str, list[bytes]] = {name: [] for name in schema.BLOBS}
        self._folders: dict[str, int] = {}
        self._texts: dict[bytes, int] = {}
        """The number of each distinct compressed block."""
        self._blocks: list[tuple[int, int, int, int]] = []
        self._block_ends: list[int] = []
        self._text_bytes = 0

    @property
    def row_count(self) -> int:
        return len(self._rows)

    @property
    def peak_bytes(self) -> int:
        """Roughly the memory that finishing now would take."""
        tokens, terms = self._terms.token_count(), self._terms.term_count()
        return 14 * tokens + 220 * terms + 800 * len(self._rows) + 2 * self._text_bytes

    def add(self, file: FileCursor, document: Document) -> None:
        folder, file_name = os.path.split(file.path)
        if document.kind is Kind.FOLDER:
            folder = file.path
        member, piece = document.member, document.piece
        name = file_name if member is None else member.rpartition("/")[2]
        if piece:
            file.offset, file.is_in_message = piece.start, piece.is_message
            file.messages.clear()
        if document.has_attachments and not document.continues:
            file.messages[member or ""] = file.sequence
        if not document.continues:
            file.position = file.line = file.page = 0
        text = encode(document.text) + PADDING
        length, is_whole = self._add_text(file, text)
        length += self._add_fields(name, document)
        problem = document.problem if is_whole else _TOO_MANY_WORDS
        is_in_mailbox = member is not None and file.is_in_message
        self._add_blobs(
            file_name, member.partition("/")[2] if member and is_in_mailbox else member, document, problem
        )
        self._block_ends.append(len(self._blocks))
        date = math.nan if document.date is None else document.date
        key = schema.path_key(file.path)
        self._rows.append(
            Row(
                file=key,
                document=key if member is None else schema.path_key(file.path, member),
                sequence=file.sequence,
                size=file.size if member is None else min(max(document.size or 0, 0), _LARGEST_SIZE),
                modified=file.modified if member is None or document.date is None else date,
                date=date,
                digest=xxh3_64_intdigest(text, file.position) if length and document.text else 0,
                name_order=int.from_bytes(schema.sort_key(name)[:8].ljust(8, b"\0")),
                offset=file.offset,
                piece_size=piece.size if piece else 0,
                piece_digest=piece.digest if piece else 0,
                length=length,
                extension=schema.label_key("" if folder is file.path else extension_of(name)),
                reader=schema.label_key(document.reader),
                folder=self._folders.setdefault(folder, len(self._folders)),
                kind=document.kind,
                unit=document.unit,
                role=Role.CONTINUES * document.continues
                | Role.MEMBER * (member is not None)
                | Role.HAS_PROBLEM * (problem is not None)
                | Role.HAS_SCANS * document.has_scans
                | Role.HOLDS_SECRET * document.holds_secret
                | Role.HAS_ATTACHMENTS * document.has_attachments
                | Role.IN_MAILBOX * is_in_mailbox,
                attachment_depth=min(document.attachment_depth, 255),
                message_distance=file.message_distance(document),
            )
        )
        file.sequence += 1

    def end_file(self, end: FileEnd) -> None:
        """Marks the last row as the end of its file."""
        self._file_ends[len(self._rows) - 1] = end

    def finish(self) -> dict[str, np.ndarray]:
        runs = np.array(self._runs, np.uint32)
        dictionary, lists = invert_stream(*fold_keys(self._terms.keys()), self._terms.stream(), runs)
        self._terms = TermTable(0)
        sections, columns = term_sections(dictionary, lists, len(self._rows)), self._columns()

        words, lines = alphabetic_spellings(dictionary.data.data, dictionary.starts.data)
        spellings = lines.decode().split("\n")[:-1]
        languages = columns["languages"] = detect_languages(
            lists, words, spellings, columns["kind"], self._assumed_languages
        )
        term_languages = np.bitwise_or.reduceat(languages[lists.rows], lists.starts[:-1].astype(np.intp))
        sections["stems"] = WordForms().table(words, spellings, term_languages[words])

        sections |= {name: column for name, column in columns.items() if schema.is_stored(name, column)}
        for name, starts_name in schema.BLOBS.items():
            sections[name], sections[starts_name] = joined(self._blobs[name])
        sections["text"], sections["text_starts"] = joined(list(self._texts))
        sections["block_starts"] = starts_from_ends(self._block_ends, "u4")
        blocks = np.array(self._blocks, np.uint32).reshape(-1, 4)
        sections.update(zip(("block_texts", *schema.BLOCK_COLUMNS), blocks.T, strict=True))
        sections["folders"] = schema.folder_section(list(self._folders))
        return sections

    def _columns(self) -> dict[str, np.ndarray]:
        columns = {name: np.zeros(len(self._rows), dtype) for name, dtype in schema.ROW_TYPES.items()}
        for name, values in zip(Row._fields, zip(*self._rows, strict=True), strict=True):
            columns[name] = np.array(values, schema.ROW_TYPES[name])
        last_rows = list(self._file_ends)
        for name, values in zip(FileEnd._fields, zip(*self._file_ends.values(), strict=True), strict=False):
            columns[name][last_rows] = np.array(values, schema.ROW_TYPES[name])
        columns["role"][last_rows] |= np.uint8(Role.ENDS_FILE)
        return columns

    def _add_fields(self, name: str, document: Document) -> int:
        """Returns the number of words that count towards its length."""
        length = 0 if document.continues else self._add_field(Field.NAME, name)
        length += self._add_field(Field.TITLE, document.title)
        self._add_context(name, document)
        if document.headings or document.emphasis:
            self._add_field(Field.HEADING, "\n".join(document.headings))
            self._add_field(Field.EMPHASIS, "\n".join(document.emphasis))
        return length

    def _add_context(self, name: str, document: Document) -> None:
        # Code has a # on every other line, and there a search for #word looks for the word.
        texts = (name, document.title, "" if document.kind is Kind.CODE else document.text)
        hashtags = [tag for text in texts if "#" in text for tag in _HASHTAG.findall(text)]
        if not (document.author or document.recipients or document.tags or hashtags):
            return
        tags = {f"#{tag}" for tag in document.tags}
        zones = {
            Zone.AUTHOR: document.author,
            Zone.RECIPIENTS: document.recipients if document.kind is Kind.EMAIL else "",
            Zone.TAGS: "\n".join(document.tags),
            Zone.HASHTAGS: "\n".join(tag for tag in dict.fromkeys(hashtags) if tag not in tags),
        }
        for zone, text in zones.items():
            self._add_field(Field.CONTEXT, text[: ZONE_POSITIONS // 2], zone.value * ZONE_POSITIONS)

    def _add_blobs(self, name: str, member: str | None, document: Document, problem: Reason | None) -> None:
        details = Details(
            name,
            member or "",
            document.title,
            document.author,
            problem.encode() if problem else "",
            "\f".join(document.page_names),
            document.sender,
            document.recipients,
            document.subject,
            "\n".join(document.tags),
        )
        outline = b""
        if document.headings or document.emphasis:
            outline = self._compress(
                encode("\0".join(map("\n".join, (document.headings, document.emphasis))))
            )
        self._blobs["details"].append(details.encode())
        self._blobs["outlines"].append(outline)
        self._blobs["boxes"].append(np.array(document.boxes, "<f4").tobytes() if document.boxes else b"")

    def _add_text(self, file: FileCursor, text: bytes) -> tuple[int, bool]:
        """Returns the number of words, and whether all of the text was taken."""
        first_position, view, is_whole = file.position, memoryview(text), True
        for start, end in block_ranges(text, len(text) - len(PADDING)):
            tokens, words, lines = self._scanner.scan(view[start:end])
            if file.position + words >= TEXT_POSITIONS:
                is_whole = False
                break
            if file.position == 0 == start:
                self._terms.add(view[start : end + len(PADDING)], _opening(tokens), Field.OPENING)
                self._end_run(0)
            self._terms.add(view[start : end + len(PADDING)], tokens, Field.TEXT)
            compressed = self._compress(view[start:end])
            self._text_bytes += len(compressed)
            number = self._texts.setdefault(compressed, len(self._texts))
            self._blocks.append((number, file.position, file.line, file.page))
            file.position += words
            file.line += lines
            if text.find(b"\f", start, end) >= 0:
                file.page += text.count(b"\f", start, end)
        self._end_run(first_position)
        return file.position - first_position, is_whole

    def _add_field(self, place: Field, text: str, first_position: int = 0) -> int:
        if not text:
            return 0
        data = encode(text[: FIELD_POSITIONS // 2])
        tokens, words, _ = self._scanner.scan(data)
        self._terms.add(data + PADDING, tokens, place)
        self._end_run(first_position)
        return words

    def _end_run(self, first_position: int) -> None:
        self._runs += (len(self._rows), first_position, self._terms.token_count())


def _opening(tokens: memoryview) -> memoryview:
    """The tokens of the first sentences."""
    widths = tokens[1:_OPENING_TOKENS].tobytes()[::8]  # a token's lowest byte; a break's is zero
    return tokens[: 1 + len(b"\0".join(widths.split(b"\0")[:_OPENING_SENTENCES]))]
