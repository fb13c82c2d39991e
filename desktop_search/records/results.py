"""What a search returns. The names are those of the JSON output."""

import os
import re
from dataclasses import dataclass, field
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from desktop_search.records.document import Kind, Unit


class Match(StrEnum):
    """The way in which a hit matches: in full, or as one of the kinds of near miss."""

    FULL = "full"
    SPELLING = "spelling"
    INSIDE = "inside"
    LITERAL = "literal"
    PARTIAL = "partial"
    MEANING = "meaning"


MATCH_LABELS = MappingProxyType(
    {
        Match.SPELLING: "other spelling",
        Match.INSIDE: "inside a word",
        Match.LITERAL: "as typed",
        Match.MEANING: "by meaning",
    }
)


class Order(StrEnum):
    """An order of hits: best first, newest first, from A to Z, or largest first.

    In the last three, full matches always come before near misses.
    """

    RELEVANCE = "relevance"
    DATE = "date"
    NAME = "name"
    SIZE = "size"


@dataclass(slots=True)
class Snippet:
    """A short passage of a hit, with the ranges to highlight and its place in the file."""

    text: str = ""
    """The file's own characters, line breaks included."""
    highlights: list[tuple[int, int]] = field(default_factory=list)
    """Half-open ranges of code points, ascending and disjoint."""
    page: int | None = None
    """The page, slide or sheet, from 1."""
    line: int | None = None
    page_name: str | None = None

    def pieces(self) -> list[tuple[str, bool]]:
        """The text on one line, as (piece, is it highlighted)."""
        cuts = [0, *(cut for highlight in self.highlights for cut in highlight), len(self.text)]
        pieces = [
            (self.text[cuts[index] : cuts[index + 1]], index % 2 == 1) for index in range(len(cuts) - 1)
        ]
        return [(re.sub(r"\s+", " ", piece), is_highlighted) for piece, is_highlighted in pieces if piece]


@dataclass(slots=True)
class Hit:
    """A document that a search found."""

    path: str
    member: str | None
    title: str
    """The document's own title, or else its name."""
    score: float
    match: Match
    missing: list[str]
    snippet: Snippet | None
    """None when snippets were not asked for."""
    kind: Kind
    unit: Unit
    size: int
    modified: float
    author: str
    date: float | None = None
    """When it was sent or taken, if it says."""
    tags: tuple[str, ...] = ()
    sender: str = ""
    """This and `subject` come from the message that the hit is, or is attached to."""
    subject: str = ""
    has_attachments: bool = False
    explanation: dict[str, float] | None = None
    """The parts that add up to `score`, when asked for."""
    copies: tuple[str, ...] = ()
    """Other matching files with the same text, when copies are folded."""
    title_highlights: list[tuple[int, int]] = field(default_factory=list)
    """Like a snippet's, and filled when snippets are asked for."""
    path_highlights: list[tuple[int, int]] = field(default_factory=list)
    """The ranges to highlight in the path, which a slash and the member follow if there is one."""

    @property
    def name(self) -> str:
        return os.path.basename(self.path) if self.member is None else self.member.rpartition("/")[2]


@dataclass(slots=True)
class Interpretation:
    """A run of plain words in a query that also matched as a kind or a date."""

    words: str
    filter: str
    """The filter, written in the query language."""


@dataclass(slots=True)
class Results:
    """One page of hits, with the count of full matches and any notices about the query."""

    total: int = 0
    """The exact number of full matches."""
    hits: list[Hit] = field(default_factory=list)
    has_more: bool = False
    """Whether more hits, of any match, follow these."""
    corrected: str | None = None
    """The query with its spelling corrected, when that finds something."""
    outside_filters: int = 0
    """When filters hide every full match, how many they hide."""
    notices: list[str] = field(default_factory=list)
    """Sentences about the query, such as a filter's bad value."""
    has_bad_filter: bool = False
    interpretations: list[Interpretation] = field(default_factory=list)
    as_filters: str | None = None
    """The query with those words replaced by their filters."""
    generation: int = 0
    is_unfinished: bool = False
    """Whether `patience` ran out, so that these are only the full matches found so far."""


class Relatives(NamedTuple):
    """What a hit leads to."""

    message: Hit | None
    """The message that it is attached to."""
    contents: list[Hit]
    """A message's attachments, or the first folders and files in a folder."""
    total: int
    """How many it has in all."""


class Facet(NamedTuple):
    """A filter that would narrow the results, and the number of full matches it would leave."""

    label: str
    filter: str
    """The filter, written in the query language."""
    matches: int


class Facets(NamedTuple):
    """The filters that would narrow a query's matches, by type, date and folder."""

    types: list[Facet]
    dates: list[Facet]
    folders: list[Facet]


class PreviewSection(NamedTuple):
    """A stretch of a document's text. One after another, the sections are the whole text."""

    text: str
    """With "\\n" between lines and "\\f" between pages, slides or sheets."""
    highlights: list[tuple[int, int]]
    first_match: int
    """The number of the match that the first highlight shows. The others follow in order."""
    line: int
    """Where its first character lies, from 1. Likewise `page`."""
    page: int
