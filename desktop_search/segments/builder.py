"""Collects documents in memory and turns them into a segment's sections."""

import math
import os
from dataclasses import dataclass

import numpy as np
import zstandard
from xxhash import xxh3_64_intdigest

from desktop_search.analysis.detection import detect_languages
from desktop_search.analysis.forms import WordForms
from desktop_search.analysis.tokens import encode, new_scanner
from desktop_search.loops.intern import TermTable
from desktop_search.loops.keys import alphabetic_spellings
from desktop_search.loops.layout import FIELD_POSITIONS, PADDING, TEXT_POSITIONS, Field
from desktop_search.records.document import Document, Kind
from desktop_search.segments import schema
from desktop_search.segments.blocks import block_ranges
from desktop_search.segments.packing import term_sections
from desktop_search.segments.schema import Details, Role, Row
from desktop_search.segments.terms import fold_keys, invert_stream, starts_from_ends

_OPENING_SENTENCES = 2
_OPENING_TOKENS = 48
_TOO_MANY_WORDS = f"too large: only its first {TEXT_POSITIONS // 1_000_000} million words are searchable"


@dataclass(slots=True)
class Source:
    """A file being added, and how far into it the builders have come. It may outlast one builder."""

    path: str
    size: int = 0
    modified: float = 0.0
    sequence: int = 0
    position: int = 0
    line: int = 0
    page: int = 0


class SegmentBuilder:
    def __init__(self, assumed_languages: int = 0, expected_tokens: int = 1 << 16) -> None:
        self._assumed_languages = assumed_languages
        self._scanner = new_scanner()
        self._terms = TermTable(expected_tokens)
        self._compress = zstandard.ZstdCompressor(level=1).compress
        self._runs: list[int] = []
        self._rows: list[Row] = []
        self._stamps: dict[int, int] = {}
        self._details: list[bytes] = []
        self._boxes: list[bytes] = []
        self._folders: dict[str, int] = {}
        self._blocks: list[bytes] = []
        self._block_places: list[tuple[int, int, int]] = []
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

    def add(self, source: Source, document: Document, resume_digest: int = 0) -> None:
        folder, file_name = os.path.split(source.path)
        member = document.member
        name = file_name if member is None else member.rpartition("/")[2]
        if not document.continues:
            source.position = source.line = source.page = 0
        text = encode(document.text) + PADDING
        length, is_whole = self._add_text(source, text)
        if not document.continues:
            length += self._add_field(Field.NAME, name)
        if document.title or document.author or document.headings or document.emphasis:
            length += self._add_field(Field.TITLE, document.title)
            self._add_field(Field.AUTHOR, document.author)
            self._add_field(Field.HEADING, "\n".join(document.headings))
            self._add_field(Field.EMPHASIS, "\n".join(document.emphasis))
        problem = (document.problem or "") if is_whole else _TOO_MANY_WORDS
        pages = "\f".join(document.page_names)
        self._details.append(
            Details(file_name, member or "", document.title, document.author, problem, pages).encode()
        )
        self._boxes.append(np.array(document.boxes, "<f4").tobytes() if document.boxes else b"")
        self._block_ends.append(len(self._blocks))
        date = math.nan if document.date is None else document.date
        self._rows.append(
            Row(
                file=schema.path_key(source.path),
                document=schema.path_key(source.path, member),
                sequence=source.sequence,
                stamp=0,
                size=source.size if member is None else document.size or 0,
                modified=source.modified if member is None or document.date is None else date,
                date=date,
                digest=xxh3_64_intdigest(text, source.position) if length and document.text else 0,
                name_order=int.from_bytes(schema.sort_key(name)[:8].ljust(8, b"\0")),
                resume_at=document.resume_at or 0,
                resume_digest=resume_digest,
                length=length,
                extension=schema.label_key(schema.extension_of(name)),
                reader=schema.label_key(document.reader),
                folder=self._folders.setdefault(folder, len(self._folders)),
                kind=document.kind,
                unit=document.unit,
                role=Role.CONTINUES * document.continues
                | Role.MEMBER * (member is not None)
                | Role.HAS_PROBLEM * bool(problem)
                | Role.HAS_SCANS * document.has_scans,
            )
        )
        source.sequence += 1

    def stamp(self, fingerprint: int) -> None:
        """Marks the last row as the end of its file."""
        self._stamps[len(self._rows) - 1] = fingerprint

    def finish(self) -> dict[str, np.ndarray]:
        runs = np.array(self._runs, np.uint32)
        dictionary, lists = invert_stream(*fold_keys(self._terms.keys()), self._terms.stream(), runs)
        self._terms = TermTable(0)
        sections = term_sections(dictionary, lists, len(self._rows))
        for name, values in zip(Row._fields, zip(*self._rows, strict=True), strict=True):
            sections[name] = np.array(values, schema.ROW_TYPES[name])
        sections["stamp"][list(self._stamps)] = np.array(list(self._stamps.values()), np.uint64)

        words, lines = alphabetic_spellings(dictionary.data.data, dictionary.starts.data)
        spellings = lines.decode().split("\n")[:-1]
        languages = detect_languages(
            lists, words, spellings, sections["kind"] == Kind.CODE, self._assumed_languages
        )
        sections["languages"] = languages
        term_languages = np.bitwise_or.reduceat(languages[lists.rows], lists.starts[:-1].astype(np.intp))
        sections["stems"] = WordForms().table(words, spellings, term_languages[words])

        sections["text"], sections["text_starts"] = _joined(self._blocks)
        sections["details"], sections["detail_starts"] = _joined(self._details)
        sections["boxes"], sections["box_starts"] = _joined(self._boxes)
        sections["block_starts"] = starts_from_ends(self._block_ends, "u4")
        places = np.array(self._block_places, np.uint32).reshape(-1, 3)
        sections.update(zip(schema.BLOCK_COLUMNS, places.T, strict=True))
        sections["folders"] = folder_section(list(self._folders))
        return sections

    def _add_text(self, source: Source, text: bytes) -> tuple[int, bool]:
        """Returns the number of words, and whether all of the text was taken."""
        first_position, view, is_whole = source.position, memoryview(text), True
        for start, end in block_ranges(text, len(text) - len(PADDING)):
            tokens, words, lines = self._scanner.scan(view[start:end])
            if source.position + words >= TEXT_POSITIONS:
                is_whole = False
                break
            if source.position == 0 == start:
                self._terms.add(view[start : end + len(PADDING)], _opening(tokens), Field.OPENING)
                self._end_run(0)
            self._terms.add(view[start : end + len(PADDING)], tokens, Field.TEXT)
            self._blocks.append(self._compress(view[start:end]))
            self._text_bytes += len(self._blocks[-1])
            self._block_places.append((source.position, source.line, source.page))
            source.position += words
            source.line += lines
            if text.find(b"\f", start, end) >= 0:
                source.page += text.count(b"\f", start, end)
        self._end_run(first_position)
        return source.position - first_position, is_whole

    def _add_field(self, field: Field, text: str) -> int:
        if not text:
            return 0
        data = encode(text[: FIELD_POSITIONS // 2])
        tokens, words, _ = self._scanner.scan(data)
        self._terms.add(data + PADDING, tokens, field)
        self._end_run(0)
        return words

    def _end_run(self, first_position: int) -> None:
        self._runs += (len(self._rows), first_position, self._terms.token_count())


def folder_section(folders: list[str]) -> np.ndarray:
    return np.frombuffer(schema.encode_name("".join(f"{folder}\0" for folder in folders)), np.uint8)


def _opening(tokens: memoryview) -> memoryview:
    """The tokens of the first sentences."""
    widths = tokens[1:_OPENING_TOKENS].tobytes()[::8]  # a token's lowest byte; a break's is zero
    return tokens[: 1 + len(b"\0".join(widths.split(b"\0")[:_OPENING_SENTENCES]))]


def _joined(pieces: list[bytes]) -> tuple[np.ndarray, np.ndarray]:
    return np.frombuffer(b"".join(pieces), np.uint8), starts_from_ends(
        np.cumsum(list(map(len, pieces))), "u4"
    )
