"""What GNOME's overview and KRunner ask over D-Bus, and our answers."""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from desktop_search.desktop_entry import app_command
from desktop_search.engine.engine import Engine
from desktop_search.engine.spare import SpareEngine
from desktop_search.errors import DesktopSearchError
from desktop_search.opening.desktop import OpeningError, start
from desktop_search.opening.files import reveal
from desktop_search.opening.hits import open_hit
from desktop_search.records.document import Kind
from desktop_search.records.printable import printable
from desktop_search.records.results import Hit
from desktop_search.settings.home import Home

_MOST_HITS = 10
_PATIENCE_SECONDS = 0.3
"""After this a pattern's sweep gives the hits that it has, so that the next keystroke is not kept waiting."""
_GNOME_LEAD, _KRUNNER_LEAD = 24, 0
"""GNOME cuts the end off a passage, and KRunner its middle."""
_MODERATE_RELEVANCE = 50
"""KRunner's rank for our group as a whole, which keeps it below a program of that name."""
_ICONS = {
    Kind.DOCUMENT: "x-office-document", Kind.PDF: "application-pdf", Kind.BOOK: "x-office-document",
    Kind.SPREADSHEET: "x-office-spreadsheet", Kind.PRESENTATION: "x-office-presentation",
    Kind.EMAIL: "mail-unread", Kind.WEB: "text-html", Kind.CODE: "text-x-script", Kind.FOLDER: "folder",
    Kind.ARCHIVE: "package-x-generic", Kind.IMAGE: "image-x-generic", Kind.AUDIO: "audio-x-generic",
    Kind.VIDEO: "video-x-generic",
}  # fmt: skip


class BusMethod(NamedTuple):
    """A method of a D-Bus interface."""

    takes: tuple[str, ...]
    gives: str
    run: Callable[..., object]


class LauncherSearch:
    """The hits that a launcher lists. An id holds its query, so it outlives this process."""

    def __init__(self, home: Home, on_failure: Callable[[str], None]) -> None:
        """`on_failure` is told, on another thread, what could not be opened."""
        self._spare = SpareEngine(home)
        self._home = home
        self._on_failure = on_failure
        self._latest: dict[str, Hit] = {}

    def interfaces(self) -> dict[str, dict[str, BusMethod]]:
        return {
            "org.gnome.Shell.SearchProvider2": {
                "GetInitialResultSet": BusMethod(("as",), "as", self._gnome_ids),
                # A longer word can find more, as when it completes a filter.
                "GetSubsearchResultSet": BusMethod(
                    ("as", "as"), "as", lambda _, terms: self._gnome_ids(terms)
                ),
                "GetResultMetas": BusMethod(("as",), "aa{sv}", self._gnome_rows),
                "ActivateResult": BusMethod(("s", "as", "u"), "", lambda hit_id, *_: self._run(hit_id, "")),
                "LaunchSearch": BusMethod(("as", "u"), "", lambda terms, _: self._show(" ".join(terms))),
            },
            "org.kde.krunner1": {
                "Match": BusMethod(("s",), "a(sssida{sv})", self._krunner_rows),
                "Actions": BusMethod((), "a(sss)", lambda: [("reveal", "Show in folder", "folder-open")]),
                "Run": BusMethod(("s", "s"), "", self._run),
                "Teardown": BusMethod((), "", lambda: None),
            },
        }

    def _search(self, query: str) -> dict[str, Hit]:
        """Only full matches, since a launcher asks about every program's name that is typed in it."""
        with self._spare.borrowed() as engine:
            hits = engine.search(
                query,
                _MOST_HITS,
                as_you_type=True,
                fold_copies=engine.settings.fold_copies,
                near_misses=False,
                meaning=False,
                patience=_PATIENCE_SECONDS,
            ).hits
        self._latest = {json.dumps([query, hit.path, hit.member]): hit for hit in hits}
        return self._latest

    def _hit(self, hit_id: str) -> Hit | None:
        if hit_id not in self._latest:
            with suppress(ValueError, TypeError, LookupError):  # it is not one of ours
                self._search(json.loads(hit_id)[0])
        return self._latest.get(hit_id)

    def _gnome_ids(self, terms: list[str]) -> list[str]:
        return list(self._search(" ".join(terms)))

    def _gnome_rows(self, hit_ids: list[str]) -> list[dict[str, tuple[str, str]]]:
        rows = []
        for hit_id in hit_ids:  # the shell drops them all unless each has a row
            row = {"id": hit_id, "name": "No longer in the index"}
            if hit := self._hit(hit_id):
                row |= {
                    "name": printable(hit.name),
                    "description": _passage(hit, _GNOME_LEAD),
                    "gicon": _icon(hit),
                }
            rows.append({key: ("s", value) for key, value in row.items()})
        return rows

    def _krunner_rows(self, query: str) -> list[tuple[Any, ...]]:
        rows = []
        for rank, (hit_id, hit) in enumerate(self._search(query).items()):
            details: dict[str, tuple[str, object]] = {"subtext": ("s", _passage(hit, _KRUNNER_LEAD))}
            if hit.member is None:  # for dragging it out of the list
                details["urls"] = ("as", [Path(hit.path).as_uri()])
            relevance = 0.7 * (1 - rank / _MOST_HITS)
            rows.append((hit_id, printable(hit.name), _icon(hit), _MODERATE_RELEVANCE, relevance, details))
        return rows

    def _run(self, hit_id: str, action: str) -> None:
        hit = self._hit(hit_id)

        def run() -> None:
            if not hit:
                raise OpeningError("That hit has left the results. Search again.")
            if action == "reveal":
                reveal(Path(hit.path))
            else:
                with Engine(self._home) as engine:
                    open_hit(engine, hit)

        self._in_background(run)

    def _show(self, query: str) -> None:
        def show() -> None:
            if not start([*app_command(), f"--query={query}"]):
                raise OpeningError("The window could not be opened.")

        self._in_background(show)

    def _in_background(self, work: Callable[[], None]) -> None:
        """Taking a member out of a large archive must not keep the launcher waiting."""

        def run() -> None:
            try:
                work()
            except (DesktopSearchError, OSError) as error:
                self._on_failure(printable(str(error)))

        threading.Thread(target=run, name="opening").start()


def _icon(hit: Hit) -> str:
    return _ICONS.get(hit.kind, "text-x-generic")


def _passage(hit: Hit, lead: int) -> str:
    """A launcher has room for little of it, so at most `lead` characters come before the match."""
    if not (hit.snippet and hit.snippet.highlights):
        return printable(hit.path if hit.member else os.path.dirname(hit.path))
    text, start = hit.snippet.text, hit.snippet.highlights[0][0]
    before = text[:start] if start <= lead else "…" + text[start - lead : start].partition(" ")[2]
    return printable(" ".join((before + text[start:]).split()))
