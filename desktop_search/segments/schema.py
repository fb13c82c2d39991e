"""The sections of a segment. `file` describes how they are stored.

A row is a document, or a further part of a long one. A file's rows are numbered by `sequence` and may lie
in several segments. A section named `x_starts` has one more entry than what it divides.

terms, term_index           the sorted dictionary (loops/encode.py). A term with a huge list may repeat
postings                    each term's rows, occurrences and positions (loops/encode.py)
initials                    for each common first letter, its UTF-8 as a number, and the start and end in
                            `postings` of a list that sums the words of the text that start with it
stems                       sorted entries that lead from a stem to the terms that are not the stem itself
text, text_starts           the text in Zstandard blocks, each of which the scanner takes alone
block_starts                each row's blocks
block_positions, block_lines, block_pages    how many words, lines and pages precede each block
details, detail_starts      each row's `Details`, NUL between them
boxes, box_starts           each row's `LineBox`es, as 32-bit floats
folders                     the distinct folders, NUL after each
and one section for each field of `Row`, with an entry for each row.
"""

import unicodedata
import zlib
from enum import IntEnum
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from desktop_search.analysis.forms import STEMMER_VERSION

ANALYZER = f"words/1 snowball/{STEMMER_VERSION}"
"""Files in a segment made by another analyzer stay searchable, and are read again."""
BLOCK_COLUMNS = ("block_positions", "block_lines", "block_pages")


class Role(IntEnum):
    CONTINUES = 1
    MEMBER = 2
    HAS_PROBLEM = 4
    HAS_SCANS = 8


class Row(NamedTuple):
    file: int
    """The `path_key` of its file."""
    document: int
    """The `path_key` of its file and member."""
    sequence: int
    stamp: int
    """The file's fingerprint.

    Only its last row has one, so a file that lost a row is seen to be incomplete.
    """
    size: int
    modified: float
    date: float
    digest: int
    """Of the text, to recognise copies. Zero without text."""
    name_order: int
    """The start of its name, as a number that sorts like it."""
    resume_at: int
    resume_digest: int
    """Of the file's bytes before `resume_at`."""
    length: int
    extension: int
    reader: int
    folder: int
    kind: int
    unit: int
    role: int


ROW_TYPES = dict(
    zip(
        Row._fields,
        [
            "u8",
            "u8",
            "u4",
            "u8",
            "i8",
            "f8",
            "f8",
            "u8",
            "u8",
            "u8",
            "u8",
            "u4",
            "u4",
            "u4",
            "u4",
            "u1",
            "u1",
            "u1",
        ],
        strict=True,
    ),
    languages="u8",
)


class Details(NamedTuple):
    name: str
    member: str
    title: str
    author: str
    problem: str
    page_names: str
    """With a form feed between them."""

    def encode(self) -> bytes:
        return encode_name("\0".join([field.replace("\0", " ") for field in self]))


def encode_name(text: str) -> bytes:
    """Keeps the lone surrogates that stand for bytes of a name that are not UTF-8."""
    return text.encode("utf-8", "surrogatepass")


def path_key(path: str, member: str | None = None) -> int:
    return xxh3_64_intdigest(encode_name(path if member is None else f"{path}\0{member}"))


def label_key(label: str) -> int:
    """A column's stand-in for an extension or a reader's name."""
    return zlib.crc32(encode_name(label))


def extension_of(name: str) -> str:
    stem, _, extension = name.rpartition("/")[2].rpartition(".")
    return extension.casefold() if stem.strip(".") else ""


def sort_key(name: str) -> bytes:
    return encode_name(name.lower() if name.isascii() else unicodedata.normalize("NFKD", name).casefold())
