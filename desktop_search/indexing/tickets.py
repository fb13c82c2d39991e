"""The requests that are waiting, and whether the folders that each waits for are caught up."""

import time
from dataclasses import dataclass, field

from desktop_search.indexing.crawler import Crawler
from desktop_search.indexing.dispatch import Dispatcher
from desktop_search.indexing.requests import RequestKind, Ticket
from desktop_search.indexing.roots import Roots

_PATIENCE_SECONDS = 5.0
"""How long a request waits for files that keep changing, once the rest of their folder is done."""


@dataclass(eq=False)
class Wait:
    """A request, which waits first for its folders and then for whatever must follow them."""

    ticket: Ticket
    is_begun: bool = False
    roots: set[str] = field(default_factory=set)
    """The folders that it still waits for."""
    caught_up_at: float | None = None
    quiet_since: dict[str, float] = field(default_factory=dict)


class TicketQueue:
    """The open tickets."""

    def __init__(self, roots: Roots, crawler: Crawler, dispatcher: Dispatcher) -> None:
        self.waits: list[Wait] = []
        self._roots = roots
        self._crawler = crawler
        self._dispatcher = dispatcher

    def has(self, *kinds: RequestKind) -> bool:
        return any(wait.ticket.request.kind in kinds for wait in self.waits)

    def add(self, ticket: Ticket) -> None:
        self.waits.append(Wait(ticket))

    def start_over(self) -> None:
        """Makes each `index` request wait again, because a folder that was caught up no longer is."""
        for wait in self.waits:
            if wait.ticket.request.kind == "index":
                wait.roots, wait.caught_up_at = set(self._roots.by_path), None

    def follow_folders(self) -> None:
        for wait in self.waits:
            wait.roots = {root for root in wait.roots if not self._is_caught_up(root, wait)}
            if not wait.roots:
                wait.caught_up_at = wait.caught_up_at or time.time()

    def answer(self, wait: Wait) -> None:
        self.waits.remove(wait)
        wait.ticket.is_answered.set()

    def _is_caught_up(self, path: str, wait: Wait) -> bool:
        if path not in self._roots.by_path or self._roots.records[path].is_offline:
            return True
        if self._crawler.is_crawling(path) or self._dispatcher.has_bulk_work(path):
            return False
        if not self._dispatcher.pending(path) and not self._crawler.is_looking(path):
            return True
        if self._dispatcher.setback.message:
            return False
        return time.monotonic() > wait.quiet_since.setdefault(path, time.monotonic()) + _PATIENCE_SECONDS
