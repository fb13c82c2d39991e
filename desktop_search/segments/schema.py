"""The sections of a segment. `file` describes how they are stored.

A row is a folder, a document, or a further part of a long document. A file's rows are numbered by
`sequence` and may lie in several segments. A section `x_starts` has one more entry than what it divides.

terms, term_index           the sorted dictionary (loops/encode.py). A term with a huge list may repeat
postings                    each term's rows, occurrences and positions (loops/encode.py)
initials                    for each common first letter, its UTF-8 as a number, and the start and end in
                            `postings` of a list that sums the words of the text that start with it
stems                       sorted entries that lead from a stem to the terms that are not the stem itself
text, text_starts           the distinct texts of the blocks, each a Zstandard frame
block_starts                each row's blocks, each of which the scanner takes alone
block_texts                 each block's number in `text`
block_positions, block_lines, block_pages    how many words, lines and pages precede each block
details, detail_starts      each row's `Details`, NUL between them
outlines, outline_starts    each row's headings, NUL, and its emphasis, a line each, as a Zstandard frame
boxes, box_starts           each row's `LineBox`es, as 32-bit floats
folders                     the distinct folders, NUL after each
and a column for each field of `Row` and of `FileEnd`. A column of zeros is left out.
"""

import unicodedata
import zlib
from enum import IntEnum
from types import MappingProxyType
from typing import Annotated, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from desktop_search.analysis.forms import STEMMER_VERSION

ANALYZER = f"words/2 snowball/{STEMMER_VERSION}"
"""Files in a segment made by another analyzer stay searchable, and are read again."""
BLOCK_COLUMNS = ("block_positions", "block_lines", "block_pages")
BLOBS = MappingProxyType({"details": "detail_starts", "outlines": "outline_starts", "boxes": "box_starts"})
"""The sections that hold some bytes for each row, and the sections that divide them."""

U8 = Annotated[int, "u1"]
U32 = Annotated[int, "u4"]
U64 = Annotated[int, "u8"]
I64 = Annotated[int, "i8"]
F64 = Annotated[float, "f8"]


class Role(IntEnum):
    """The flags in a row's `role` column."""

    CONTINUES = 1
    MEMBER = 2
    HAS_PROBLEM = 4
    HAS_SCANS = 8
    HOLDS_SECRET = 16
    HAS_ATTACHMENTS = 32
    IN_MAILBOX = 64
    """Its member's path starts with its `offset`, which `Details` leaves out so that it can change."""
    ENDS_FILE = 128


class Row(NamedTuple):
    """The columns that describe a row."""

    file: U64
    """The `path_key` of its file."""
    document: U64
    """The `path_key` of its file and member."""
    sequence: U32
    size: I64
    modified: F64
    date: F64
    """The date that it states itself, or NaN."""
    digest: U64
    """Of the text, to recognise copies. Zero without text."""
    name_order: U64
    """The start of its name, as a number that sorts like it."""
    offset: U64
    """Where the `Piece` that it was read from starts. Only a piece's first row has the next two."""
    piece_size: U64
    piece_digest: U64
    length: U32
    extension: U32
    reader: U32
    folder: U32
    """The folder that it is in, as a number in `folders`. A folder's row counts as in that folder itself."""
    kind: U8
    unit: U8
    role: U8
    attachment_depth: U8
    message_distance: U32
    """For an attachment, how far its `sequence` is past its message's. Otherwise zero."""
    languages: U64 = 0


class FileEnd(NamedTuple):
    """The columns that describe a whole file. Only its last row has them, so a lost row shows."""

    stamp: U64 = 0
    """Its fingerprint, or zero if it changed while it was read. Indexes store the column by this name."""
    inode: U64 = 0
    content: U64 = 0
    """The digest of its bytes, or zero if they were not all looked at."""
    rules: U64 = 0
    """The digest of the rules of exclusion, if they had a say in what its rows hold."""
    due: U32 = 0
    """When it must be looked at again even if it seems the same, in seconds since the epoch."""
    failures: U8 = 0
    """How many readings in a row were stopped by a fault that may pass."""


ROW_TYPES = MappingProxyType(
    {
        name: annotation.__metadata__[0]
        for table in (Row, FileEnd)
        for name, annotation in table.__annotations__.items()
    }
)


class Details(NamedTuple):
    """A row's strings. Empty ones are left off the end, so a new one can be appended."""

    name: str = ""
    member: str = ""
    title: str = ""
    author: str = ""
    problem: str = ""
    """An encoded `Reason`."""
    page_names: str = ""
    """The names of the pages, with a form feed between them."""
    sender: str = ""
    recipients: str = ""
    subject: str = ""
    tags: str = ""
    """The tags, one on each line."""

    def encode(self) -> bytes:
        return encode_name("\0".join([field.replace("\0", " ") for field in self]).rstrip("\0"))


def encode_name(text: str) -> bytes:
    """Keeps the lone surrogates that stand for bytes of a name that are not UTF-8."""
    return text.encode("utf-8", "surrogatepass")


def folder_section(folders: list[str]) -> np.ndarray:
    return np.frombuffer(encode_name("".join(f"{folder}\0" for folder in folders)), np.uint8)


def is_stored(name: str, column: np.ndarray) -> bool:
    """A column of zeros is left out, except the one that gives the number of rows."""
    return name == "length" or bool(column.any())


def path_key(path: str, member: str | None = None) -> int:
    return xxh3_64_intdigest(encode_name(path if member is None else f"{path}\0{member}"))


def label_key(label: str) -> int:
    """A column's stand-in for an extension or a reader's name."""
    return zlib.crc32(encode_name(label))


def sort_key(name: str) -> bytes:
    return encode_name(name.lower() if name.isascii() else unicodedata.normalize("NFKD", name).casefold())
