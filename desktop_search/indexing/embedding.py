"""Embeds documents' passages from their stored text. It runs in a worker process."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from xxhash import xxh3_64_intdigest

from desktop_search.analysis.languages import mask_of
from desktop_search.analysis.tokens import encode, new_scanner
from desktop_search.records.document import Kind
from desktop_search.segments.segment import Segment
from desktop_search.semantic.model import Model
from desktop_search.semantic.passages import Passage, is_latin, passages_of
from desktop_search.semantic.vectors import PassageVector, vector_sections, vectors_at
from desktop_search.store.directory import IndexDirectory, new_segment_name
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.snapshot import Snapshot
from desktop_search.store.text import TextReader

MOST_PASSAGES = 2000
"""About a 900-page book."""
MOST_PASSAGES_OF_DATA = 8
"""Code, tables and logs say what they are at the top, and would otherwise take days."""
_ENGLISH = mask_of(["en"])


def awaiting_vectors(snapshot: Snapshot, model: str) -> tuple[np.ndarray, int]:
    """The documents to embed, prose before code and recent ones first, and how many have text at all."""
    has_text = snapshot.documents & (snapshot.digests != 0)
    done = [file["digest"] for file in snapshot.vectors if file.analyzer == model]
    documents = np.flatnonzero(
        has_text & ~np.isin(snapshot.digests, np.concatenate([np.empty(0, np.uint64), *done]))
    )
    order = np.lexsort((-snapshot.times[documents], snapshot.column("kind")[documents] == Kind.CODE))
    return documents[order], int(np.count_nonzero(has_text))


class Embedder:
    """The maker of vector files for a snapshot's documents."""

    def __init__(self, snapshot: Snapshot, model: Model) -> None:
        self._snapshot = snapshot
        self._model = model
        self._text = TextReader(snapshot)
        self._scanner = new_scanner()
        files = [file for file in snapshot.vectors if file.analyzer == model.identity]
        self._known: list[tuple[Segment, np.ndarray]] = [
            (file, np.argsort(file["passage"])) for file in files
        ]

    def write(
        self, documents: Sequence[int], directory: IndexDirectory, batch: str, seconds: float
    ) -> SegmentEntry:
        """Embeds the first of the documents, for about `seconds`, into a new vector file."""
        rows: list[PassageVector] = []
        deadline, seen = time.monotonic() + seconds, set()
        for document in documents:
            if (digest := int(self._snapshot.digests[document])) not in seen:
                seen.add(digest)
                embedded = [self._embed(digest, passage) for passage in self._passages(document)]
                rows += embedded or [PassageVector(digest, 0, 0, np.zeros(self._model.dimensions))]
            if time.monotonic() > deadline:
                break
        name = new_segment_name(batch)
        return directory.add_segment(name, vector_sections(rows), len(rows), self._model.identity)

    def _passages(self, document: int) -> Iterator[Passage]:
        if self._model.is_english_only and not self._snapshot.column("languages")[document] & _ENGLISH:
            return
        details = self._snapshot.describe(document)[1]
        is_data = self._snapshot.column("kind")[document] in (Kind.CODE, Kind.SPREADSHEET)
        is_data |= (details.member or details.name).lower().endswith(".log")
        blocks = self._text.blocks(document)
        every = (
            passage
            for block in blocks
            for passage in passages_of(self._scanner, self._text.read(block), block.position)
        )
        for position, text in islice(every, MOST_PASSAGES_OF_DATA if is_data else MOST_PASSAGES):
            if is_latin(text) or not self._model.is_english_only:
                yield Passage(
                    position, text if text.startswith(details.title) else f"{details.title}. {text}"
                )

    def _embed(self, digest: int, passage: Passage) -> PassageVector:
        key = xxh3_64_intdigest(encode(passage.text))
        for file, order in self._known:
            at = int(file["passage"].searchsorted(np.uint64(key), sorter=order))
            if at < len(order) and file["passage"][order[at]] == key:
                return PassageVector(digest, key, passage.position, vectors_at(file, order[at : at + 1])[0])
        return PassageVector(digest, key, passage.position, self._model.embed(passage.text))
