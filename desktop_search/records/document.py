"""What a reader hands to the index."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from desktop_search.records.reasons import Reason


class Kind(IntEnum):
    """The values of the `type:` filter. The numbers are stored in segments."""

    OTHER = 0
    TEXT = 1
    CODE = 2
    DOCUMENT = 3
    PDF = 4
    SPREADSHEET = 5
    PRESENTATION = 6
    EMAIL = 7
    WEB = 8
    BOOK = 9
    ARCHIVE = 10
    IMAGE = 11
    AUDIO = 12
    VIDEO = 13
    FOLDER = 14


DATED_BY_EVENT = (Kind.EMAIL, Kind.IMAGE, Kind.TEXT)
"""The other kinds state when they were created, which may be long before the work that is remembered."""


class Unit(IntEnum):
    """What a place in a document is counted in. The numbers are stored in segments."""

    NONE = 0
    LINE = 1
    PAGE = 2
    SLIDE = 3
    SHEET = 4


class LineBox(NamedTuple):
    """The place of a recognised line on its page or picture, in shares of the width and height."""

    line: int
    """From 0, through the whole document."""
    left: float
    top: float
    right: float
    bottom: float


class Piece(NamedTuple):
    """A range of a file's bytes that is read by itself: a message of a mailbox, or a block of a long text.

    When the file changes, the rows of the pieces that did not are kept.
    """

    start: int
    size: int
    digest: int
    is_message: bool = False
    """A message reads the same wherever it stands. A block's positions and lines follow on from the last."""

    @classmethod
    def of(cls, start: int, content: bytes, is_message: bool = False) -> "Piece":
        return cls(start, len(content), xxh3_64_intdigest(content) | 1, is_message)


@dataclass(slots=True)
class Document:
    """One possible hit (a file, a message or an archive member), or a further part of a long one."""

    text: str = ""
    """What a person sees, with "\\n" between lines and "\\f" between pages, slides or sheets."""
    member: str | None = None
    """Where it lies inside its file, with "/" between levels. None for the file itself."""
    title: str = ""
    author: str = ""
    sender: str = ""
    """This, `recipients` and `subject` come from the message that the document is, or is attached to."""
    recipients: str = ""
    subject: str = ""
    tags: Sequence[str] = ()
    has_attachments: bool = False
    attachment_depth: int = 0
    """How many of the last steps of `member` lie below its message. Zero if it is attached to none."""
    kind: Kind = Kind.OTHER
    unit: Unit = Unit.NONE
    page_names: Sequence[str] = ()
    headings: Sequence[str] = ()
    """Copies of the headings in `text`, which weigh more in ranking. Likewise `emphasis`."""
    emphasis: Sequence[str] = ()
    date: float | None = None
    """The date it states (sent, created, archived) in seconds since the epoch."""
    size: int | None = None
    """A member's own size in bytes."""
    has_scans: bool = False
    """True if it has pictures that OCR might find words in, and OCR was not used."""
    boxes: Sequence[LineBox] = ()
    problem: Reason | None = None
    """Why its text is missing or incomplete."""
    holds_secret: bool = False
    """True if `text` has a key or passwords in it, because the user asked for them."""
    reader: str = ""
    """Name and version of the reader, such as "pdf/1". A file is read again once this is outdated."""
    continues: bool = False
    """True when `text` goes on from the document yielded just before, which ended between words."""
    piece: Piece | None = None
    """The piece that it and the documents after it were read from, if it is the first of them."""
