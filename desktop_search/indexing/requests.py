"""What can be asked of the indexer, from this process or another."""

import threading
from dataclasses import dataclass, field
from typing import Literal

RequestKind = Literal["settings", "erase", "add", "index"]


@dataclass
class Request:
    """The settings say what should be indexed. A request has them read again, and waits for the outcome.

    settings  nothing more
    erase     until unwanted text has left the disk
    add       until `folders` are searchable
    index     until every folder is caught up, the index verified, and all old text erased
    """

    kind: RequestKind
    folders: list[str] = field(default_factory=list)
    retries_problems: bool = False
    """For `index`: read again every file that has a problem."""


@dataclass
class Outcome:
    """The indexer's answer to a request."""

    error: str | None = None
    is_erasure_pending: bool = False
    """Another program holds a file that should be deleted."""
    notice: str | None = None
    """What the person should know although the request was met."""
    repairs: list[str] = field(default_factory=list)


@dataclass
class Ticket:
    """A request, with the event that is set once its outcome is filled in."""

    request: Request
    outcome: Outcome = field(default_factory=Outcome)
    is_answered: threading.Event = field(default_factory=threading.Event)
