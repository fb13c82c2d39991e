"""Decides when each request has been met."""

import time
from dataclasses import dataclass, field

from desktop_search.indexing.dispatch import Dispatcher
from desktop_search.indexing.requests import RequestKind, Ticket
from desktop_search.indexing.scanning import Scanning

_PATIENCE_SECONDS = 5.0
"""How long a request waits for files that keep changing, once the rest of their folder is done."""


@dataclass
class _Wait:
    ticket: Ticket
    roots: set[str]
    """The folders that it still waits for."""
    quiet_since: dict[str, float] = field(default_factory=dict)


class Waiting:
    """A request waits first for its folders, and then for whatever must follow them."""

    def __init__(self, scanning: Scanning, dispatcher: Dispatcher) -> None:
        self._scanning = scanning
        self._dispatcher = dispatcher
        self._waits: list[_Wait] = []

    @property
    def tickets(self) -> list[Ticket]:
        return [wait.ticket for wait in self._waits]

    def has(self, *kinds: RequestKind) -> bool:
        return any(wait.ticket.request.kind in kinds for wait in self._waits)

    def add(self, ticket: Ticket, roots: list[str]) -> None:
        self._waits.append(_Wait(ticket, set(roots)))

    def start_over(self) -> None:
        """After damage, a folder that was caught up no longer is."""
        for wait in self._waits:
            if wait.ticket.request.kind == "index":
                wait.roots = set(self._scanning.roots)

    def past_their_folders(self) -> list[Ticket]:
        for wait in self._waits:
            wait.roots = {root for root in wait.roots if not self._is_caught_up(root, wait)}
        return [wait.ticket for wait in self._waits if not wait.roots]

    def answer(self, ticket: Ticket) -> None:
        self._waits = [wait for wait in self._waits if wait.ticket is not ticket]
        ticket.is_answered.set()

    def _is_caught_up(self, path: str, wait: _Wait) -> bool:
        root = self._scanning.roots.get(path)
        if root is None or self._scanning.records[path].is_offline:
            return True
        if self._scanning.is_scanning(path) or self._dispatcher.has_bulk_work(path):
            return False
        if not self._dispatcher.pending(path) and not root.has_hints:
            return True
        return time.monotonic() > wait.quiet_since.setdefault(path, time.monotonic()) + _PATIENCE_SECONDS
