"""What the window remembers between runs: recent and saved searches, what they led to, and its size."""

import json
from typing import Any

from PySide6.QtCore import QObject, Signal

from desktop_search.disk import Disk
from desktop_search.records.results import Hit
from desktop_search.segments.schema import path_key
from desktop_search.settings.home import Home
from desktop_search.ui.finding.opened import OpenedHit
from desktop_search.ui.lanes import Lane

_MOST_RECENT = 30
_MOST_OPENED = 300
_SEARCHES, _LAYOUT = "searches.json", "layout.json"


class Memory(QObject):
    """The window's store of past searches and of its own size.

    It is read once, before the window shows, and written on a lane.
    """

    searches_changed = Signal()

    def __init__(self, home: Home, lane: Lane, parent: QObject) -> None:
        super().__init__(parent)
        self._folder = home.window
        self._lane = lane
        searches = self._read(_SEARCHES)
        self.recent = _texts(searches.get("recent"))
        """Newest first. Likewise `saved`."""
        self.saved = _texts(searches.get("saved"))
        self._opened = _openings(searches.get("opened"))
        """The hit that each query led to, by the query's hash, oldest first."""
        self.layout = {key: text for key, text in self._read(_LAYOUT).items() if isinstance(text, str)}

    def note_search(self, query: str) -> None:
        if query := query.strip():
            self._keep_searches([query, *_without(self.recent, query)][:_MOST_RECENT], self.saved)

    def note_opened(self, query: str, hit: Hit) -> None:
        if query.strip():
            entries = [*self._opened_without(query).items(), (_query_key(query), OpenedHit.of(hit))]
            self._keep_searches(self.recent, self.saved, dict(entries[-_MOST_OPENED:]))

    def opened_for(self, query: str) -> OpenedHit | None:
        return self._opened.get(_query_key(query))

    def save_search(self, query: str) -> None:
        self._keep_searches(self.recent, [query, *_without(self.saved, query)])

    def forget_search(self, query: str) -> None:
        self._keep_searches(
            _without(self.recent, query), _without(self.saved, query), self._opened_without(query)
        )

    def clear_history(self) -> None:
        self._keep_searches([], self.saved, {})

    def keep_layout(self, **parts: str) -> None:
        if (layout := self.layout | parts) != self.layout:
            self.layout = layout
            self._write(_LAYOUT, layout)

    def _opened_without(self, query: str) -> dict[str, OpenedHit]:
        unwanted = _query_key(query)
        return {key: opened for key, opened in self._opened.items() if key != unwanted}

    def _keep_searches(
        self, recent: list[str], saved: list[str], opened: dict[str, OpenedHit] | None = None
    ) -> None:
        opened = self._opened if opened is None else opened
        if (recent, saved, opened) != (self.recent, self.saved, self._opened):
            self.recent, self.saved, self._opened = recent, saved, opened
            self._write(_SEARCHES, {"recent": recent, "saved": saved, "opened": opened})
            self.searches_changed.emit()

    def _read(self, name: str) -> dict[str, Any]:
        try:
            stored = json.loads((self._folder / name).read_bytes())
        except (OSError, ValueError):
            return {}  # nothing here is worth refusing to start for
        return stored if isinstance(stored, dict) else {}

    def _write(self, name: str, value: object) -> None:
        content = json.dumps(value, indent=2).encode()

        def write() -> None:
            Disk().make_folder(self._folder)
            Disk().write_atomically(self._folder / name, content)

        self._lane.run(write)


def _texts(stored: object) -> list[str]:
    return [text for text in stored if isinstance(text, str)] if isinstance(stored, list) else []


def _openings(stored: object) -> dict[str, OpenedHit]:
    entries = stored.items() if isinstance(stored, dict) else ()
    return {key: OpenedHit(*pair) for key, pair in entries if isinstance(pair, list) and len(pair) == 2}


def _query_key(query: str) -> str:
    """Capitals and spacing do not make it another query."""
    return f"{path_key(ascii(query.casefold().split())):x}"


def _without(queries: list[str], query: str) -> list[str]:
    return [other for other in queries if other != query]
