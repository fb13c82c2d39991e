"""Looks up terms and reads their postings, across all the segments of a snapshot."""

from threading import Event
from typing import NamedTuple

import numpy as np

from desktop_search.errors import SearchCancelledError
from desktop_search.loops.decode import Postings
from desktop_search.loops.layout import ANY_LANGUAGE, TAG_BASE, Grade
from desktop_search.loops.lookup import Selector
from desktop_search.segments.terms import Keys
from desktop_search.store.snapshot import Snapshot


class Rule(NamedTuple):
    """Names some terms: by key prefix, by the hash of a stem, or by their numbers in each segment."""

    terms: bytes | int | list[memoryview]
    grade: int = Grade.TYPED
    languages: int = ANY_LANGUAGE
    """Only rows in one of these languages count."""


class TermReader:
    """The dictionaries and postings of a snapshot, read as one. One thread at a time."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.cancel: Event | None = None
        """Once it is set, reading raises. Every search reads here, so this stops any of them."""
        segments = snapshot.segments
        self.dictionaries = [segment.dictionary() for segment in segments]
        self.select = Selector(self.dictionaries).select
        self._postings = Postings(
            [segment.list_bytes() for segment in segments],
            np.array(snapshot.first_rows, np.uint32).data,
            snapshot.owners.data,
        )

    def stop_if_cancelled(self) -> None:
        if self.cancel and self.cancel.is_set():
            raise SearchCancelledError("The search was cancelled.")

    def tally(self, selection: np.ndarray) -> np.ndarray:
        """A cell for each visible document that holds a selected term (see loops/layout.py)."""
        self.stop_if_cancelled()
        return self._postings.tally(selection.data)

    def spans(self, selection: np.ndarray, rows: np.ndarray, label: int = 0) -> np.ndarray:
        """Where the selected terms stand in some ascending rows.

        Each term's spans are in a run of their own.
        """
        self.stop_if_cancelled()
        return self._postings.spans(selection.data, rows.data, label)

    def matching(self, prefix: bytes, pattern: bytes) -> list[memoryview]:
        """A rule's terms: those with this prefix that fit a pattern, in which * and ? are wildcards."""
        self.stop_if_cancelled()
        return [
            dictionary.matching(*dictionary.terms_starting(prefix), pattern).data
            for dictionary in self.dictionaries
        ]

    def document_frequencies(self) -> list[int]:
        """For each single word of any visible text, the number of rows that hold it."""
        return self._count_words()[1].tolist()  # type: ignore[no-any-return]

    def vocabulary(self) -> tuple[list[bytes], list[int]]:
        """Those words' keys, and the same numbers."""
        keys, counts = self._count_words()
        return keys.data.tobytes().split(b"\n")[:-1], counts.tolist()

    def _count_words(self) -> tuple[Keys, np.ndarray]:
        lines, counts = [np.empty(0, np.uint8)], [np.empty(0, np.uint32)]
        for number, dictionary in enumerate(self.dictionaries):
            data, selection = dictionary.entries(0, len(dictionary), number)
            keys = Keys.from_lines(data)
            words = np.flatnonzero(keys.tags == TAG_BASE + 1)
            live = self._postings.live_counts(selection.reshape(-1, 3)[words].ravel().data)
            lines.append(keys.take(words[live > 0]).data)
            counts.append(live[live > 0])
        keys, frequencies = Keys.from_lines(np.concatenate(lines)), np.concatenate(counts)
        if not len(frequencies):
            return keys, frequencies
        order, differs = keys.sort(np.arange(len(frequencies)))
        return keys.take(order[differs]), np.add.reduceat(frequencies[order], np.flatnonzero(differs))
