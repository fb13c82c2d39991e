"""Holds the preview's views, and shows a passage of one hit in the view that suits it."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QStackedWidget, QWidget

from desktop_search.records.document import Kind
from desktop_search.records.results import Hit
from desktop_search.ui.look.controls import centered_message, label
from desktop_search.ui.preview.contents_view import ContentsView
from desktop_search.ui.preview.drawing import draw_page, text_between
from desktop_search.ui.preview.excerpt import Excerpt
from desktop_search.ui.preview.grid import Grid
from desktop_search.ui.preview.grid_view import GridView
from desktop_search.ui.preview.hit_text import HitText, Spot
from desktop_search.ui.preview.letters import Caret
from desktop_search.ui.preview.page_selection import SelectablePages
from desktop_search.ui.preview.text_view import TextView
from desktop_search.ui.preview.zoom import Zoom
from desktop_search.ui.services import Services
from desktop_search.ui.wording import legible_text

T = TypeVar("T")
_WHEEL_NOTCH = 120


class ViewStack(QStackedWidget):
    """The preview's views, of which one shows: text, pages, a grid, a folder's contents or a message."""

    arrived = Signal(object)
    """With the spot that is now on show, or None for the start of the file."""
    noted = Signal(str)
    failed = Signal(str)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services, theme, memory = services, services.theme, services.memory
        self.shown: tuple[Hit, HitText] | None = None
        self.passage: int | None = None
        self._prefers_text = self._can_draw = self._is_locating = False
        self._wheel_angle = 0
        self.text, self.pages, self.grid = TextView(theme), SelectablePages(theme), GridView(theme)
        self.contents = ContentsView(theme)
        self.message = label(role="muted", wraps=True)
        self._blank = centered_message(self.message)
        for view in (self._blank, self.text, self.pages, self.grid, self.contents):
            self.addWidget(view)
        self._text_zoom = Zoom(memory, "text_zoom", self.text.set_zoom, self.grid.cells.set_zoom)
        self._page_zoom = Zoom(memory, "page_zoom", self.pages.set_zoom)
        self._picture_zoom = Zoom(memory, None, self.pages.set_zoom)
        self._text_zoom.apply()
        for area in (self.text, self.pages, self.grid.cells):
            area.viewport().installEventFilter(self)
        self.text.edge_reached.connect(lambda at: self._read(lambda it: it.excerpt(at), self.text.slide_to))
        self.grid.cells.edge_reached.connect(
            lambda sheet, line: self._read(lambda it: it.grid(sheet, line), self.grid.cells.slide_to)
        )
        self.grid.sheets.activated.connect(
            lambda at: self._read(lambda it: it.grid(at + 1), self._show_sheet)
        )
        self.grid.cells.said.connect(services.say)
        self.text.said.connect(services.say)
        self.pages.wanted.connect(self._draw)
        self.pages.copy_asked.connect(self._copy)

    @property
    def readable(self) -> QWidget | None:
        """The view on show, if it has text or pages."""
        return view if (view := self.currentWidget()) in (self.text, self.pages, self.grid) else None

    def clear(self, message: str) -> None:
        self.shown = self.passage = None
        self._stop()
        self.text.show_excerpt(Excerpt())
        self.grid.show_grid(Grid())
        self.say(message)

    def open(self, hit: Hit, hit_text: HitText) -> None:
        self.shown, self.passage = (hit, hit_text), hit_text.best_passage
        self._can_draw = hit.kind in (Kind.PDF, Kind.IMAGE)
        self._open_view()

    def go_to(self, passage: int) -> None:
        self.passage = passage
        self._locate(is_opening=False)

    def toggle_pages(self) -> None:
        self._prefers_text = not self._prefers_text
        self._open_view()

    def turn(self, screens: int) -> None:
        view = self.grid.cells if self.currentWidget() is self.grid else self.currentWidget()
        if isinstance(view, QAbstractScrollArea):
            bar = view.verticalScrollBar()
            bar.setValue(bar.value() + screens * max(1, bar.pageStep() * 4 // 5))

    def zoom(self, steps: int) -> None:
        """Zero steps mean the usual size."""
        if not self.shown or not self.readable:
            return
        name, zoom = "Text", self._text_zoom
        if self.currentWidget() is self.pages:
            is_picture = self.shown[0].kind is Kind.IMAGE
            name, zoom = ("Picture", self._picture_zoom) if is_picture else ("Pages", self._page_zoom)
        zoom.step(steps)
        self._services.say(f"{name} at {zoom.percentage}%")

    def say(self, message: str) -> None:
        self.message.setText(legible_text(message))
        self.setCurrentWidget(self._blank)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QWheelEvent) or not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        self._wheel_angle += event.angleDelta().y()  # a touchpad sends many small turns
        if steps := int(self._wheel_angle / _WHEEL_NOTCH):
            self._wheel_angle = 0
            self.zoom(steps)
        return True

    def _stop(self, is_picture: bool = False) -> None:
        self._services.drawing.cancel("page")
        self._services.searches.cancel("excerpt")
        self.pages.reset(is_picture)

    def _draws(self, hit_text: HitText) -> bool:
        return self._can_draw and not (self._prefers_text and hit_text.has_text)

    def _open_view(self) -> None:
        if not self.shown:
            return
        hit, hit_text = self.shown
        self._stop(is_picture=hit.kind is Kind.IMAGE)
        if hit.kind is Kind.IMAGE:
            self._picture_zoom.step(0)
        elif hit.kind is Kind.PDF:
            self._page_zoom.apply()
        if self._draws(hit_text) or hit_text.has_text:
            self._locate(is_opening=True)
            return
        self.arrived.emit(None)
        if hit.kind is not Kind.FOLDER:
            clues = "name and tags" if hit.tags or hit.author else "name"
            self.say(f"There is no text to show. This file is found by its {clues}.")
        elif self.contents.rows:
            self.setCurrentWidget(self.contents)
        else:
            self.say("Nothing in this folder is in the index.")

    def _locate(self, is_opening: bool) -> None:
        assert self.shown
        (hit, hit_text), passage = self.shown, self.passage
        draws, has_cells = self._draws(hit_text), hit.kind is Kind.SPREADSHEET and not self._prefers_text
        # Until a job is done, the text on show may still be another file's.
        is_fresh = is_opening or self._is_locating or self.currentWidget() is not self.text
        at_hand = set() if is_fresh else {mark.match for mark in self.text.excerpt.marks}

        def locate() -> tuple[Spot | None, Grid | Excerpt | None]:
            spot = None if passage is None else hit_text.spots([passage])[0]
            if has_cells:
                grid = hit_text.grid(spot.page, spot.line) if spot else hit_text.first_grid()
                if grid and (not spot or (any(grid.numbers) and grid.cell_of(spot.matches))):
                    return spot, grid
            is_at_hand = spot and at_hand.issuperset(spot.matches)
            return spot, None if draws or is_at_hand else hit_text.excerpt(spot.section if spot else 0)

        def show(found: tuple[Spot | None, Grid | Excerpt | None]) -> None:
            (spot, content), self._is_locating = found, False
            matches = spot.matches if spot else range(0)
            self.arrived.emit(spot)
            if draws:
                self.setCurrentWidget(self.pages)
                self.pages.go_to(spot.page if spot else 1, matches)
            elif isinstance(content, Grid) and not content.rows:
                self.say("Its cells are all empty.")
            elif isinstance(content, Grid):
                self.grid.name_sheets(hit_text.page_names)
                self.setCurrentWidget(self.grid)
                self.grid.show_grid(content, matches)
            else:
                self.setCurrentWidget(self.text)
                if content:
                    self.text.show_excerpt(content)
                self.text.go_to(matches)

        self._is_locating = True
        self._services.searches.run(locate, show, failed=self.failed.emit, topic="excerpt")

    def _read(self, work: Callable[[HitText], T], then: Callable[[T], object]) -> None:
        if self.shown and not self._is_locating:
            self._services.searches.run(partial(work, self.shown[1]), then, topic="excerpt")

    def _show_sheet(self, grid: Grid | None) -> None:
        if grid:
            self.grid.show_grid(grid)
        else:
            self._services.say("This sheet’s rows are too long for a grid")

    def _draw(self, page: int) -> None:
        if not self.shown:
            return
        hit, hit_text = self.shown

        def fall_back(reason: str) -> None:
            self._can_draw = False
            self._open_view()
            if hit_text.has_text:
                self.noted.emit(f"Shown as text. {reason}")
            else:
                self.say(f"There is no preview. {reason}")

        draw = partial(draw_page, self._services.pictures, hit, hit_text, page, self.pages.pixel_width)
        self._services.drawing.run(draw, self.pages.add, failed=fall_back, topic="page")

    def _copy(self, ends: list[Caret] | None) -> None:
        def copy(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._services.say("Copied the selection")

        if ends and self.shown:
            self._services.searches.run(partial(text_between, self.shown[1], *ends), copy)
        else:
            self._services.say("Select some text to copy it")
