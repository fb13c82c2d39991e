"""Finds the best passage of each hit, and where its matches lie in the file's own characters."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from desktop_search.loops.layout import MAX_LABEL, POSITION_MASK, TEXT_POSITIONS
from desktop_search.loops.positions import best_passages
from desktop_search.loops.scan import Scanner
from desktop_search.records.results import Snippet
from desktop_search.search.matchers import Placed, sorted_events
from desktop_search.search.words import Words
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.text import TextReader

PASSAGE_WORDS = 20
_SNIPPET_WORDS = 28
_LEAD_WORDS = 6
_FEWEST_WORDS = 3
_CONTEXT_BYTES = 160
_LONGEST_BYTES = 1000
_MOST_CHECKED = 200
_START = re.compile(rb".*(?:[\n\f]|[.!?] |\xe3\x80\x82)\s*", re.DOTALL)
_WORD_END = re.compile(rb"[!-/:-@\[-`{-~]{0,3}(?=\s|$)")
_TOKEN_START = re.compile(rb"\s\S+\Z")
_SPACE = re.compile(rb"\s")


def shown_events(
    shown: Sequence[Words], rows: np.ndarray, idf: Callable[[Placed], float]
) -> tuple[np.ndarray, np.ndarray]:
    """The events to highlight in some rows, and the weight of each label."""
    runs: list[np.ndarray] = []
    weights: list[float] = []
    for words in (
        shown
        if len(shown) <= MAX_LABEL
        else sorted(shown, key=lambda words: -_weight(words, idf))[:MAX_LABEL]
    ):
        runs.append(events := words.matcher.events(rows, len(weights)))
        weights.append(_weight(words, idf))
        if words.is_divisible and len(words.parts) > 1 and len(lacking := _rows_without(rows, events)):
            # A near miss lacks the whole, so it shows the parts that it has.
            pieces = (
                [other for other, _ in words.others]
                if len(words.others) > len(words.parts) / 2
                else [part for _, part in words.parts]
            )
            for piece in pieces[: max(0, MAX_LABEL - len(shown) - len(weights))]:
                runs.append(piece.events(lacking, len(weights)))
                weights.append(max(0.01, idf(piece)))
    return sorted_events(runs), np.array(weights, np.float64)


def _rows_without(rows: np.ndarray, events: np.ndarray) -> np.ndarray:
    return np.array(sorted(set(rows.tolist()).difference((events >> np.uint64(40)).tolist())), np.uint32)


def _weight(words: Words, idf: Callable[[Placed], float]) -> float:
    return max(0.01, sum(idf(part) for _, part in words.parts) or idf(words.matcher))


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
    """For one snapshot, and one thread at a time."""

    def __init__(self, snapshot: Snapshot, scanner: Scanner) -> None:
        self._snapshot = snapshot
        self._scanner = scanner
        self.text = TextReader(snapshot)

    def make(
        self, documents: list[int], shown: Sequence[Words], idf: Callable[[Placed], float]
    ) -> list[Snippet]:
        """Each has its page and its line, whichever of them means something for its document."""
        events, weights = shown_events(
            shown, self._snapshot.rows_of(np.array(sorted(documents), np.uint32)), idf
        )
        passages = best_passages(events.data, weights.data, PASSAGE_WORDS, _SNIPPET_WORDS)
        return [
            self.passage(document, passages[document]) if document in passages else self._opening(document)
            for document in documents
        ]

    def unbroken(self, spans: np.ndarray) -> np.ndarray:
        """The spans with no space inside.

        So many that checking would be slow are a common name, and all pass.
        """
        if len(spans) > _MOST_CHECKED:
            return spans
        keep, scanned = np.ones(len(spans), bool), None
        for index, span in enumerate(spans.tolist()):
            if (position := span >> 12 & POSITION_MASK) < TEXT_POSITIONS:
                if (block := self.text.block_at(span >> 40, position)) != scanned:
                    data, scanned = self.text.read(block), block
                    self._scanner.scan(data)
                first = position - block.position
                bounds = self._scanner.word_bounds(first, first + (span & 4095))
                keep[index] = not _SPACE.search(data, bounds[0], bounds[-1])
        return spans[keep]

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

    def _opening(self, document: int) -> Snippet:
        block = next(self.text.blocks(document), None)
        text = self.text.read(block)[: 4 * _CONTEXT_BYTES].decode(errors="ignore").strip() if block else ""
        if len(text) > _CONTEXT_BYTES:
            text = text[: _CONTEXT_BYTES + 1].rsplit(None, 1)[0]
        return Snippet(text)


def _character_start(data: bytes, at: int) -> int:
    while at < len(data) and data[at] & 0xC0 == 0x80:
        at -= 1
    return at
