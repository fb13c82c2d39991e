"""PDF pages and pictures for the preview, drawn by a worker that may crash or hang without harm."""

import logging
import queue
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

from desktop_search.child import Child
from desktop_search.errors import DesktopSearchError

_WORKER = "desktop_search.drawing.worker"

Box = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the page."""


class PictureError(DesktopSearchError):
    """A file cannot be drawn."""


class PageText(NamedTuple):
    """A page's text as the index holds it, and the ranges to mark on the page."""

    text: str
    highlights: list[tuple[int, int]]


@dataclass(frozen=True)
class PictureRequest:
    """A page or a picture to be drawn, and its size."""

    path: str
    member: str | None
    width: int
    """In pixels. A page is drawn this wide, and a picture no wider."""
    page: int | None = None
    """A PDF's page, from 1. None for a picture file."""
    text: PageText | None = None
    frame: int = 1
    """Which of a picture file's pages: a scanner's TIFF has several."""


@dataclass(frozen=True)
class Picture:
    """A drawn page or picture, with the places of its matches and letters."""

    width: int
    height: int
    rgba: bytes
    page_count: int = 1
    marks: list[list[Box]] = field(default_factory=list)
    """For each highlight, a box on each line that it covers."""
    letters: str = ""
    """The page's own text, in which to select. Only for a request that has `text`."""
    letter_boxes: list[Box] = field(default_factory=list)


class Pictures:
    """The client of the drawing worker, which starts on demand and ends when idle.

    Call `draw` from one thread that lasts.
    """

    def __init__(self, patience: float = 15, idle_seconds: float = 15) -> None:
        self._patience = patience
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._worker: _DrawingProcess | None = None
        self._idle_timer: threading.Timer | None = None

    def draw(self, request: PictureRequest) -> Picture:
        with self._lock:
            if self._idle_timer:
                self._idle_timer.cancel()
            if not self._worker or self._worker.has_ended:
                self._worker = _DrawingProcess()
            worker = self._worker
        try:
            return worker.draw(request, self._patience)
        finally:
            self._idle_timer = threading.Timer(self._idle_seconds, self.close)
            self._idle_timer.daemon = True
            self._idle_timer.start()

    def close(self) -> None:
        """Ends the worker. Any thread may call it, and the next `draw` starts another."""
        with self._lock:
            if self._worker:
                self._worker.end()


class _DrawingProcess:
    """One run of the worker, from its start until it ends or is killed."""

    def __init__(self) -> None:
        self.has_ended = False
        self._replies: queue.SimpleQueue[Picture | str] = queue.SimpleQueue()
        self._child = Child(_WORKER, self._replies.put, self._on_exit)

    def draw(self, request: PictureRequest, patience: float) -> Picture:
        self._child.send(request)
        try:
            reply = self._replies.get(timeout=patience)
        except queue.Empty:
            self.end()
            reply = "It takes too long to draw."
        if isinstance(reply, str):
            raise PictureError(reply)
        return reply

    def end(self) -> None:
        self.has_ended = True
        self._child.kill()

    def _on_exit(self, ending: str) -> None:
        if not self.has_ended:
            logging.getLogger(__name__).error("The process that draws pages stopped. %s", ending)
        self.has_ended = True
        self._replies.put("Drawing it failed.")
