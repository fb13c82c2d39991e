"""The row of filters under the search box."""

import os
from itertools import zip_longest

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_search.records.counting import counted
from desktop_search.records.results import Facet, Facets
from desktop_search.ui.finding.filters import filters_in
from desktop_search.ui.look.controls import Button
from desktop_search.ui.wording import legible, tooltip

_MOST_CHIPS = 10
_WIDEST_TITLE = 150
_GAP = 6


class Chips(QWidget):
    """First the filters in force, then as many of the offered ones as fit."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Filters")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._filters: list[str] = []
        self.buttons = [Button("Chip", role="chip") for _ in range(_MOST_CHIPS)]
        for number, button in enumerate(self.buttons):
            button.setParent(self)
            button.setCheckable(True)
            button.clicked.connect(lambda _=False, number=number: self.chosen.emit(self._filters[number]))
            button.hide()
        self._active: list[str] = []
        self._groups: list[list[Facet]] = []

    def show_facets(self, query: str, facets: Facets, total: int) -> None:
        self._active = list(dict.fromkeys(filters_in(query)))
        self._groups = [_worth_offering(group, total, self._active) for group in facets]
        if not self._active and not any(self._groups):
            self._groups = [group[:1] for group in facets]  # they still say what was found
        self._arrange()

    def sizeHint(self) -> QSize:
        return QSize(0, self.buttons[0].sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        chips = [
            (text, f"{self._short(_title_of(text))}  ×", f"Remove the filter {text}") for text in self._active
        ]
        room = self.width() - sum(self._width_of(title) for _, title, _ in chips)
        fitting: list[Facet] = []
        # The groups take turns, so that a narrow window still offers a type, a date and a folder.
        for facet in filter(None, (facet for rank in zip_longest(*self._groups) for facet in rank)):
            room -= self._width_of(self._counted(facet))
            if room >= 0 and len(chips) + len(fitting) < _MOST_CHIPS:
                fitting.append(facet)
        chips += [
            (
                facet.filter,
                self._counted(facet),
                f"{facet.filter}, {counted(facet.matches, 'match', 'matches')}",
            )
            for group in self._groups
            for facet in group
            if facet in fitting
        ]
        self._filters, left = [text for text, _, _ in chips], 0
        for button, (text, title, description) in zip(self.buttons, chips, strict=False):
            button.set_text(title)
            button.setChecked(text in self._active)
            button.setToolTip(tooltip(description))
            button.setAccessibleName(legible(description))
            button.setGeometry(left, 0, self._width_of(title) - _GAP, self.height())
            button.setVisible(button.geometry().right() < self.width())  # none is shown cut in half
            left += self._width_of(title)
        for button in self.buttons[len(chips) :]:
            button.hide()

    def _counted(self, facet: Facet) -> str:
        return f"\u200e{self._short(facet.label)}\u200e  {facet.matches:,}"  # the count stays on the right

    def _short(self, title: str) -> str:
        metrics = self.buttons[0].fontMetrics()
        return metrics.elidedText(legible(title), Qt.TextElideMode.ElideMiddle, _WIDEST_TITLE)

    def _width_of(self, title: str) -> int:
        return self.buttons[0].fontMetrics().horizontalAdvance(title) + 24 + _GAP


def _worth_offering(group: list[Facet], total: int, active: list[str]) -> list[Facet]:
    """A filter that every match passes would change nothing."""
    return [facet for facet in group if facet.matches < total and facet.filter not in active]


def _title_of(text: str) -> str:
    name, _, value = text.partition(":")
    return f"{name}:" + os.path.basename(value.strip('"').rstrip("/\\"))
