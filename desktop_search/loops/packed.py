"""Packs and unpacks the integers that layout.py describes, one at a time or as arrays of `np.uint64`."""

# NumPy's stubs do not say what a shift returns.
# mypy: warn-return-any=False

from typing import TypeVar

import numpy as np

from desktop_search.loops import layout
from desktop_search.loops.layout import Field, Grade

Packed = TypeVar("Packed", int, np.ndarray)

OCCURRENCE_BITS = np.uint64(layout.MAX_OCCURRENCES)
"""Of a cell. Likewise `DOCUMENT_BITS`."""
DOCUMENT_BITS = np.uint64(layout.MAX_DOCUMENTS << layout.DOCUMENT_SHIFT)


def document_of(value: Packed) -> Packed:
    """Of a cell, a span or an event."""
    return value >> layout.DOCUMENT_SHIFT


def place_of(span: Packed) -> Packed:
    """Of a span or an event. Likewise `position_of`."""
    return span >> layout.PLACE_SHIFT


def position_of(span: Packed) -> Packed:
    return span >> layout.PLACE_SHIFT & layout.POSITION_MASK


def span_width(span: Packed) -> Packed:
    return span & layout.MAX_SPAN_WORDS


def event_width(event: Packed) -> Packed:
    return event & layout.MAX_EVENT_WORDS


def label_of(event: Packed) -> Packed:
    return event >> layout.LABEL_SHIFT & layout.MAX_LABEL


def place(document: Packed, position: Packed | int) -> Packed:
    return document << layout.POSITION_BITS | position


def span(document: Packed, position: int = 0, width: int = 0) -> Packed:
    return place(document, position) << layout.PLACE_SHIFT | width


def labelled(spans: np.ndarray, label: int) -> np.ndarray:
    """The spans as events."""
    widths = np.minimum(span_width(spans), layout.MAX_EVENT_WORDS)
    return place_of(spans) << layout.PLACE_SHIFT | widths | label << layout.LABEL_SHIFT


def unlabelled(events: np.ndarray) -> np.ndarray:
    """The events as spans."""
    return events & ~np.uint64(layout.MAX_LABEL << layout.LABEL_SHIFT)


def flag_bits(grade: int = Grade.LOOSE, field: Field | None = None) -> np.uint64:
    """The bits of a cell that stand for a grade and a field."""
    return np.uint64((grade | (0 if field is None else 1 << field)) << layout.FLAGS_SHIFT)


def cells(documents: np.ndarray, flags: np.uint64, occurrences: np.ndarray) -> np.ndarray:
    return documents << layout.DOCUMENT_SHIFT | flags | occurrences


def token_start(token: Packed) -> Packed:
    return token >> layout.TOKEN_START_SHIFT


def token_end(token: Packed) -> Packed:
    return token_start(token) + (token >> layout.TOKEN_LENGTH_SHIFT & layout.MAX_TOKEN_BYTES)


def token_width(token: Packed) -> Packed:
    return token & layout.MAX_TERM_WORDS


def selection_without_positions(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For lists of the first segment that have rows alone."""
    languages = np.full(len(starts), layout.ANY_LANGUAGE, np.uint64)
    return np.column_stack((ends, starts << layout.HIGH_HALF_SHIFT | starts, languages)).ravel()


def list_sizes(selection: np.ndarray) -> np.ndarray:
    """The bytes that each selected list takes."""
    entries = selection.reshape(-1, 3)
    ends, starts = entries[:, 0].astype(np.uint32), entries[:, 1] >> layout.HIGH_HALF_SHIFT
    return (ends - starts).astype(np.int64)
