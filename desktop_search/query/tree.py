"""A parsed query."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from desktop_search.records.document import Kind


class Scope(StrEnum):
    """The field in which a word is looked for, by the name that is typed before it."""

    NAME = "name"
    TITLE = "title"
    TEXT = "text"
    AUTHOR = "author"
    FROM = "from"
    TO = "to"
    SUBJECT = "subject"
    TAG = "tag"


@dataclass(slots=True)
class Word:
    """What stands between spaces. It may have parts, as XK-4471/B has."""

    text: str
    scope: Scope | None = None
    is_prefix: bool = False
    start: int = 0
    """Where `text` starts in the query."""
    is_fuzzy: bool = False
    """For word~, which also finds the words that are a slip or two from it."""


@dataclass(slots=True)
class Wildcard:
    """A word with wildcards in it."""

    text: str
    scope: Scope | None = None


@dataclass(slots=True)
class Phrase:
    """A quoted run of words."""

    text: str
    scope: Scope | None = None
    is_prefix: bool = False
    slack: int | None = None
    """For "a b"~N: how many other words may stand among these, in any order."""


@dataclass(slots=True)
class Pattern:
    """A regular expression."""

    text: str
    is_valid: bool = True
    """One that is still being typed may not be, and then matches nothing."""


@dataclass(slots=True)
class Like:
    """A request for the files that resemble this one."""

    path: str


@dataclass(slots=True)
class Extension:
    """A value that is unfinished is taken as a prefix only for near misses. Likewise `InFolder`."""

    value: str
    is_prefix: bool = False
    is_unfinished: bool = False


@dataclass(slots=True)
class OfKind:
    """A filter on the kind of file."""

    kinds: tuple[Kind, ...]


@dataclass(slots=True)
class InFolder:
    """A filter on the folder that a file is in."""

    value: str
    is_prefix: bool = False
    is_unfinished: bool = False


@dataclass(slots=True)
class Modified:
    """A filter on the time of the last change, from `low` up to but not including `high`."""

    low: float
    high: float


@dataclass(slots=True)
class Dated:
    """A filter on a document's own date, from `low` up to but not including `high`."""

    low: float
    high: float


@dataclass(slots=True)
class HasAttachment:
    """A filter for the messages that have an attachment."""


@dataclass(slots=True)
class Size:
    """A filter on the size in bytes, from `low` up to but not including `high`."""

    low: float
    high: float


@dataclass(slots=True)
class All:
    """A group that matches when all of its children do."""

    children: list["Node"]


@dataclass(slots=True)
class Either:
    """A group that matches when any of its children does."""

    children: list["Node"]


@dataclass(slots=True)
class Not:
    """A clause that matches when its child does not."""

    child: "Node"


Filter: TypeAlias = Extension | OfKind | InFolder | Modified | Dated | HasAttachment | Size
Node: TypeAlias = Word | Wildcard | Phrase | Pattern | Like | Filter | All | Either | Not


@dataclass(slots=True)
class Query:
    """A parsed query: its clauses, and what the parser has to say about them."""

    text: str
    clauses: list[Node]
    """A match must meet all of these."""
    notices: list[str] = field(default_factory=list)
    has_bad_filter: bool = False
    is_being_typed: bool = False
    is_pasted: bool = False
    """Whether it is a passage of text, in which no word stands for a kind or a date."""


def is_filter(node: Node) -> bool:
    """Whether it only narrows by what is known of a file, whatever the file says."""
    if isinstance(node, All | Either):
        return all(map(is_filter, node.children))
    return is_filter(node.child) if isinstance(node, Not) else isinstance(node, Filter)


def has_pattern(node: Node) -> bool:
    if isinstance(node, All | Either):
        return any(map(has_pattern, node.children))
    return has_pattern(node.child) if isinstance(node, Not) else isinstance(node, Pattern)
