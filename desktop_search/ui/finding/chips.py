"""The row of filters under the search box."""

from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_search.records.counting import counted
from desktop_search.records.results import Facet, Facets
from desktop_search.ui.finding.filters import filters_in, spoken_filter, value_of
from desktop_search.ui.look.controls import Button, grey_icon
from desktop_search.ui.wording import legible, tooltip

_MOST_CHIPS = 10
_WIDEST_TITLE = 150
_GAP, _ICON = 6, 13
_SORTS = {"type": "Type", "modified": "Changed", "date": "Year", "in": "Folder"}


class _Chip(NamedTuple):
    """A filter, and the words that its button shows."""

    filter: str
    title: str
    description: str
    is_folder: bool = False


class Chips(QWidget):
    """A row of buttons: first the filters in force, then as many of the offered ones as fit."""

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
            button.setIconSize(QSize(_ICON, _ICON))
            button.clicked.connect(lambda _=False, number=number: self.chosen.emit(self._filters[number]))
            button.hide()
        self._folder_icon = grey_icon("folder", _ICON)
        self._active: list[str] = []
        self._groups: list[list[Facet]] = []

    def show_facets(self, query: str, facets: Facets, total: int) -> None:
        self._active = list(dict.fromkeys(filters_in(query)))
        groups = facets._replace(dates=_distinct_periods(facets.dates))
        self._groups = [_worth_offering(group, total, self._active) for group in groups]
        if not self._active and not any(self._groups):
            self._groups = [group[:1] for group in facets]  # they still say what was found
        self._arrange()

    def sizeHint(self) -> QSize:
        return QSize(0, self.buttons[0].sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        chips = [self._active_chip(text) for text in self._active]
        room = self.width() - sum(map(self._width_of, chips))
        groups = [[self._offered_chip(facet) for facet in group[:_MOST_CHIPS]] for group in self._groups]
        fitting: list[_Chip] = []
        # The groups take turns, so that a narrow window still offers a type, a date and a folder.
        for chip in filter(None, (chip for rank in zip_longest(*groups) for chip in rank)):
            room -= self._width_of(chip)
            if room >= 0 and len(chips) + len(fitting) < _MOST_CHIPS:
                fitting.append(chip)
        chips += [chip for group in groups for chip in group if chip in fitting]
        self._filters, left = [chip.filter for chip in chips], 0
        for button, chip in zip(self.buttons, chips, strict=False):
            button.set_text(chip.title)
            button.setIcon(self._folder_icon if chip.is_folder else QIcon())
            button.setChecked(chip.filter in self._active)
            button.setToolTip(tooltip(chip.description, chip.filter))
            button.setAccessibleName(legible(chip.description))
            button.setGeometry(left, 0, self._width_of(chip) - _GAP, self.height())
            button.setVisible(button.geometry().right() < self.width())  # none is shown cut in half
            left += self._width_of(chip)
        for button in self.buttons[len(chips) :]:
            button.hide()

    def _active_chip(self, text: str) -> _Chip:
        title = self._short(f"{text.partition(':')[0]}:{value_of(text)}")
        return _Chip(text, f"{title}  ×", f"Remove the filter {spoken_filter(text)}")

    def _offered_chip(self, facet: Facet) -> _Chip:
        name = facet.filter.partition(":")[0]
        is_folder = name == "in"  # or the folder Documents would look like the type Document
        label = f"\u200e{self._short(facet.label)}\u200e"  # the count stays on the right
        title = f"{'in ' * is_folder}{label} · {facet.matches:,}"
        description = f"{_SORTS[name]} {facet.label}, {counted(facet.matches, 'match', 'matches')}"
        return _Chip(facet.filter, title, description, is_folder)

    def _short(self, title: str) -> str:
        metrics = self.buttons[0].fontMetrics()
        return metrics.elidedText(legible(title), Qt.TextElideMode.ElideMiddle, _WIDEST_TITLE)

    def _width_of(self, chip: _Chip) -> int:
        icon_width = _ICON + 4 if chip.is_folder else 0
        return self.buttons[0].fontMetrics().horizontalAdvance(chip.title) + icon_width + 24 + _GAP


def _distinct_periods(dates: list[Facet]) -> list[Facet]:
    """Each period holds the one before, so with the same count it has the same files."""
    periods = {facet.matches: facet for facet in reversed(dates) if not facet.label.isdigit()}
    return [facet for facet in dates if facet.label.isdigit() or facet is periods[facet.matches]]


def _worth_offering(group: list[Facet], total: int, active: list[str]) -> list[Facet]:
    """A filter that every match passes would change nothing."""
    return [facet for facet in group if facet.matches < total and facet.filter not in active]
