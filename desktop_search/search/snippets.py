"""Finds the best passage of each hit, and where its matches lie in the file's own characters."""

import math
import re
from collections.abc import Sequence

import numpy as np

from desktop_search.analysis.tokens import encode
from desktop_search.loops.layout import MAX_LABEL, Field, Zone, field_position
from desktop_search.loops.packed import document_of, event_width, position_of, span
from desktop_search.loops.scan import Scanner
from desktop_search.loops.stretches import PassageFinder
from desktop_search.ranking.stretch import REACH
from desktop_search.records.document import Kind
from desktop_search.records.results import Snippet
from desktop_search.search.span_matchers import sorted_events
from desktop_search.search.weights import rarity
from desktop_search.search.words import Words
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.text import TextReader

_WIDTHS = (20, REACH)
"""Of a passage that fits in a snippet, and of a whole stretch."""
_SNIPPET_WORDS = 28
_LEAD_WORDS = 6
_FEWEST_WORDS = 3
_CONTEXT_BYTES = 160
_LONGEST_BYTES = 1000
_START = re.compile(rb".*(?:[\n\f]|[.!?] |\xe3\x80\x82)\s*", re.DOTALL)
_WORD_END = re.compile(rb"[!-/:-@\[-`{-~]{0,3}(?=\s|$)")
_TOKEN_START = re.compile(rb"\s\S+\Z")


def shown_events(
    shown: Sequence[Words], rows: np.ndarray, for_snippets: bool = False
) -> tuple[np.ndarray, list[float]]:
    """The events to highlight in some rows, and the rarity of each label."""
    shown = list({words.matcher: words for words in shown}.values())
    runs: list[np.ndarray] = []
    rarities: list[float] = []
    for words in shown if len(shown) <= MAX_LABEL else sorted(shown, key=_rarity, reverse=True)[:MAX_LABEL]:
        find = words.matcher.snippet_events if for_snippets else words.matcher.events
        runs.append(events := find(rows, len(rarities)))
        rarities.append(_rarity(words))
        if words.is_divisible and len(words.parts) > 1 and len(lacking := _rows_without(rows, events)):
            # A near miss lacks the whole, so it shows the parts that it has.
            pieces = (
                [other for other, _ in words.others]
                if len(words.others) > len(words.parts) / 2
                else [part for _, part in words.parts]
            )
            for piece in pieces[: max(0, MAX_LABEL - len(shown) - len(rarities))]:
                runs.append(piece.events(lacking, len(rarities)))
                rarities.append(rarity(piece))
    return sorted_events(runs), rarities


def best_passages(events: np.ndarray, rarities: list[float], margin: int) -> dict[int, list[int]]:
    """See `PassageFinder.passages`."""
    weights = np.array([surprise(odds, width) for width in _WIDTHS for odds in rarities])
    return PassageFinder(events.data, weights.data, np.array(_WIDTHS, np.uint32).data).passages(margin)


def surprise(rarity: float, width: int) -> float:
    """What a word is worth in a stretch of so many words."""
    return 0.5 + math.log1p(rarity / width)


def _rows_without(rows: np.ndarray, events: np.ndarray) -> np.ndarray:
    return np.array(sorted(set(rows.tolist()).difference(document_of(events).tolist())), np.uint32)


def _rarity(words: Words) -> float:
    return max(rarity(part) for _, part in words.parts or [("", words.matcher)])


def character_ranges(text: bytes, ranges: list[tuple[int, int]]) -> tuple[str, list[tuple[int, int]]]:
    """Decodes the text, and turns byte ranges in order of their start into disjoint ranges of code points."""
    merged: list[tuple[int, int]] = []
    for start, end in ranges:
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    decoded = text.decode()
    if len(decoded) != len(text):
        at = points = 0
        for index, (start, end) in enumerate(merged):
            points += len(text[at:start].decode())
            merged[index] = (points, points := points + len(text[start:end].decode()))
            at = end
    return decoded, merged


class Snippets:
    """The maker of snippets. For one snapshot, and one thread at a time."""

    def __init__(self, snapshot: Snapshot, scanner: Scanner) -> None:
        self._snapshot = snapshot
        self._scanner = scanner
        self._latest: dict[tuple[int, ...], Snippet] = {}
        self.text = TextReader(snapshot)

    def make(self, documents: list[int], shown: Sequence[Words]) -> list[Snippet]:
        """Each has its page and its line, whichever of them means something for its document."""
        return self.around(documents, *self.events(documents, shown))

    def events(self, documents: list[int], shown: Sequence[Words]) -> tuple[np.ndarray, list[float]]:
        return shown_events(shown, self._snapshot.rows_of(np.array(sorted(documents), np.uint32)), True)

    def around(self, documents: list[int], events: np.ndarray, rarities: list[float]) -> list[Snippet]:
        passages = best_passages(events, rarities, _SNIPPET_WORDS)
        # The next letter of a word mostly finds the same passages.
        keys = {document: (document, *positions) for document, positions in passages.items()}
        made = self._latest = {
            key: self._latest.get(key) or self.passage(document, passages[document])
            for document, key in keys.items()
        }
        return [
            _copied(made[keys[document]]) if document in keys else self._without_passage(document, events)
            for document in documents
        ]

    def passage(self, document: int, positions: list[int]) -> Snippet:
        """`positions` are the passage's first and end, then those of each match in or near it."""
        block = self.text.block_at(document, positions[0])
        data, base = self.text.read(block), block.position
        anchor = positions[0] - base
        first = max(0, anchor - _LEAD_WORDS)
        last = max(first + _SNIPPET_WORDS, positions[1] - base + 2)
        is_cut_short = self._scanner.scan(data, last + 1)[1] < positions[1] - base
        if is_cut_short and (following := self.text.block_at(document, positions[1] - 1)) != block:
            data += self.text.read(following)
            self._scanner.scan(data, last + 1)
        bounds = self._scanner.word_bounds(first, last)
        anchor_byte = bounds[2 * (anchor - first)]

        # Start at the line or sentence if that is near, and otherwise at a word.
        start = bounds[0] if first else 0
        lead = _START.match(data, max(0, start - 4), anchor_byte)
        if lead and lead.end() <= bounds[-2 * _FEWEST_WORDS :][0]:
            start = lead.end()
        elif joined := _TOKEN_START.search(data, max(0, start - 24), start):  # not in the middle of 10:30:11
            start = joined.start() + 1
        if anchor_byte - start > _CONTEXT_BYTES:
            start = anchor_byte
        while len(bounds) > 2 * (anchor - first + 1) and bounds[-1] - start > _LONGEST_BYTES:
            del bounds[-2:]
        end = min(bounds[-1], _character_start(data, start + 2 * _LONGEST_BYTES))
        if tail := _WORD_END.match(data, end):
            end = tail.end()

        ranges, offset, words = [], base + first, len(bounds) // 2
        for index in range(2, len(positions), 2):
            low, high = positions[index] - offset, min(positions[index + 1] - offset, words)
            if 0 <= low < high and bounds[2 * low] >= start:
                ranges.append((bounds[2 * low] - start, min(bounds[2 * high - 1], end) - start))
        text, highlights = character_ranges(data[start:end], ranges)
        page = block.page + (data.count(b"\f", 0, anchor_byte) if b"\f" in data else 0) + 1
        return Snippet(text, highlights, page, block.line + data.count(b"\n", 0, anchor_byte) + 1)

    def _without_passage(self, document: int, events: np.ndarray) -> Snippet:
        """Its title, author and tags, if they hold the match or it has no text. Otherwise its opening."""
        bounds = events.searchsorted(np.array([span(document), span(document + 1)], np.uint64))
        details, opening = self._snapshot.describe(document)[1], self._opening(document)
        labels = [
            (details.title if not opening.text else "", field_position(Field.TITLE)),
            ("" if details.author == details.sender else details.author, Zone.AUTHOR.first_position),
            (details.tags.replace("\n", ", "), Zone.TAGS.first_position),
        ]
        data, ranges = b"", []
        for label, first in labels:
            if label:
                data += " · ".encode() * bool(data)
                part = encode(label[:_LONGEST_BYTES])
                ranges += self.byte_ranges(part, first, events[bounds[0] : bounds[1]].tolist(), len(data))
                data += part
        return Snippet(*character_ranges(data, ranges)) if ranges or not opening.text else opening

    def byte_ranges(
        self, text: bytes, first: int, events: list[int], offset: int = 0
    ) -> list[tuple[int, int]]:
        """The bytes of the events in a text that starts at the position `first` and the byte `offset`."""
        count = self._scanner.scan(text)[1]
        bounds = self._scanner.word_bounds(0, count)
        words = ((position_of(event) - first, event_width(event)) for event in events)
        return [
            (offset + bounds[2 * start], offset + bounds[2 * min(start + width, count) - 1])
            for start, width in words
            if 0 <= start < count
        ]

    def _opening(self, document: int) -> Snippet:
        block = next(self.text.blocks(document), None)
        text = self.text.read(block)[: 4 * _CONTEXT_BYTES].decode(errors="ignore").strip() if block else ""
        if self._snapshot.column("kind")[document] == Kind.EMAIL:  # its hit names the sender and the subject
            text = text.partition("\n\n")[2].lstrip() or text
        if len(text) > _CONTEXT_BYTES:
            text = text[: _CONTEXT_BYTES + 1].rsplit(None, 1)[0]
        return Snippet(text)


def _copied(snippet: Snippet) -> Snippet:
    return Snippet(snippet.text, snippet.highlights.copy(), snippet.page, snippet.line)


def _character_start(data: bytes, at: int) -> int:
    while at < len(data) and data[at] & 0xC0 == 0x80:
        at -= 1
    return at
