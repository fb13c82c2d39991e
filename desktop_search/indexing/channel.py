"""Carries a request, its progress and its outcome between the writer and another process."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from desktop_search.indexing.connection import Connection, call
from desktop_search.indexing.requests import Outcome, Request
from desktop_search.records.status import Progress
from desktop_search.settings.home import Home

if TYPE_CHECKING:
    from desktop_search.indexing.service import Service

REQUEST = "request"
_SILENT_SECONDS = 15
"""A writer that is at work on a request reports ten times a second."""
_STATUS_SECONDS = 2
SILENT = "Another Desktop Search process holds the index and does not answer. Resume it or quit it."


def answer_request(service: "Service", connection: Connection, request: dict[str, Any] | None) -> None:
    """The writer's side of `ask_writer`."""

    def report(progress: Progress) -> None:
        connection.send({"progress": asdict(progress)})

    report(service.progress)
    if request and (outcome := service.ask(Request(**request), report)):
        connection.send({"outcome": asdict(outcome)})


def ask_writer(
    home: Home, request: Request | None, on_progress: Callable[[Progress], None]
) -> Outcome | None:
    """None if no writer is running, or it stopped first."""
    patience = _SILENT_SECONDS if request else _STATUS_SECONDS
    try:
        with call(str(home.runtime), REQUEST, request and asdict(request)) as connection:
            while "outcome" not in (message := connection.receive(patience)):
                on_progress(Progress(**message["progress"]))
            return Outcome(**message["outcome"])
    except TimeoutError:
        return Outcome(error=SILENT)
    except (OSError, KeyError, TypeError):
        return None


def writer_progress(home: Home) -> Progress | None:
    """None if no writer is running."""
    heard: list[Progress] = []
    silence = ask_writer(home, None, heard.append)
    if silence:
        heard.append(Progress(notice=silence.error, has_failed=True))
    return heard[0] if heard else None
