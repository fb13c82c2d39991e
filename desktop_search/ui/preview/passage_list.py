"""Lists every passage of one file. Only the rows in view are read, so their number does not matter."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QAbstractListModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QStyleOptionViewItem, QTableView, QWidget

from desktop_search.records.counting import counted
from desktop_search.ui.finding.hit_model import Index
from desktop_search.ui.finding.labels import Label, snippet_label
from desktop_search.ui.finding.line_painter import CUT_END, LinePainter
from desktop_search.ui.look.controls import Button, Line, column, row, rule
from desktop_search.ui.look.theme import SMALL, Theme, scaled_font
from desktop_search.ui.preview.focus import make_tab_stop
from desktop_search.ui.preview.hit_text import HitText, Spot
from desktop_search.ui.services import Services

_ROWS_IN_VIEW, _ROWS_IN_RESERVE = 7, 20


def spoken_passage(spot: Spot) -> str:
    return ": ".join(filter(None, (spot.place, snippet_label(spot.snippet, 200).text.strip())))


class _PassageModel(QAbstractListModel):
    """A file's passages as a list model."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.order: Sequence[int] = ()
        self.spots: dict[int, Spot] = {}
        """The passages near the view, by row."""

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.order)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_text = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
        return spoken_passage(spot) if is_text and (spot := self.spots.get(index.row())) else None


class _PassageDelegate(QAbstractItemDelegate):
    """A delegate that paints one passage in the list."""

    def __init__(self, view: QTableView, model: _PassageModel, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._model, self._theme = view, model, theme
        self.widest_place = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colors, box = self._theme.colors, option.rect.adjusted(6, 1, 0, -1)
        if index.row() == self._view.currentIndex().row():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.selection))
            painter.drawRoundedRect(box, 6, 6)
        if not (spot := self._model.spots.get(index.row())):
            return
        line_painter, box = LinePainter(scaled_font(SMALL), colors), box.adjusted(8, 0, -8, 0)
        metrics = line_painter.metrics
        baseline = line_painter.baseline_in(box)
        if spot.place:
            width = min(metrics.horizontalAdvance(self.widest_place) + 8, box.width() // 3)
            painter.setPen(QColor(colors.muted))
            line_painter.draw(painter, line_painter.fitted(Label(spot.place), width), box.left(), baseline)
            box.setLeft(box.left() + width + 8)
        label = snippet_label(spot.snippet, box.width() // metrics.averageCharWidth())
        painter.setPen(QColor(colors.text))
        line_painter.draw(painter, line_painter.fitted(label, box.width(), CUT_END), box.left(), baseline)


class PassageTable(QTableView):
    """A table of one column, because a list view would measure every row."""

    turned = Signal()
    """Left or Right asks for the other order."""
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        make_tab_stop(self, "Passages")
        self.setAccessibleDescription("Left and Right change the order. Enter opens the file at the passage.")
        self.viewport().setAutoFillBackground(False)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(height := self.fontMetrics().height() + 8)
        self.setMinimumHeight(2 * height)
        self.setMaximumHeight(_ROWS_IN_VIEW * height + 4)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.turned.emit()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            last = self.model().rowCount() - 1
            self.setCurrentIndex(self.model().index(last if event.key() == Qt.Key.Key_End else 0, 0))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


class PassageList(QWidget):
    """The passages under a line that counts them and names their order."""

    chosen = Signal(int)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.hit_text: HitText | None = None
        self._current = 0
        self._is_best_first = services.memory.layout.get("passages") != "in order"
        self.table, self._model = PassageTable(), _PassageModel(self)
        self._delegate = _PassageDelegate(self.table, self._model, services.theme)
        self.table.setModel(self._model)
        self.table.setItemDelegate(self._delegate)
        self.summary = Line("small")
        self._orders = {
            is_best_first: Button(title, partial(self._sort, is_best_first), "chip")
            for is_best_first, title in ((True, "Best first"), (False, "In order"))
        }
        for button in self._orders.values():
            button.setCheckable(True)
        heading = row(self.summary, *self._orders.values(), spacing=6, margins=(16, 6, 12, 4))
        self.setLayout(column(heading, self.table, rule(), spacing=0))
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentChanged.connect(self._choose)
        self.table.verticalScrollBar().valueChanged.connect(self._read_rows)
        self.table.resized.connect(self._read_rows)
        self.table.turned.connect(lambda: self._sort(not self._is_best_first))
        self.table.doubleClicked.connect(lambda: services.keymap["open"].trigger())
        self.hide()

    def fill(self, hit_text: HitText | None, current: int | None) -> None:
        self._services.searches.cancel("passage order", "passage rows")
        self.hit_text, self._current = hit_text, current or 0
        for is_best_first, button in self._orders.items():
            button.setChecked(is_best_first == self._is_best_first)
        self._show_order(((), 0))
        if hit_text and not self.isHidden():
            count = hit_text.passage_count
            self.summary.setText(counted(count, "passage") if count else "Nothing in its text matches")
            order = partial(hit_text.order, self._is_best_first, self._current)
            self._services.searches.run(order, self._show_order, topic="passage order")

    def step(self, rows: int) -> None:
        if count := len(self._model.order):
            self.table.setCurrentIndex(self._model.index((self.table.currentIndex().row() + rows) % count))

    def _sort(self, is_best_first: bool) -> None:
        self._is_best_first = is_best_first
        self._services.memory.keep_layout(passages="best first" if is_best_first else "in order")
        self.fill(self.hit_text, self._current)

    def _show_order(self, found: tuple[Sequence[int], int]) -> None:
        self._model.beginResetModel()
        self._model.order, self._model.spots, self._delegate.widest_place = found[0], {}, ""
        self._model.endResetModel()
        if self._model.order:
            self.table.updateGeometries()
            self.table.setCurrentIndex(index := self._model.index(found[1]))
            self.table.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
            self._read_rows()

    def _choose(self, index: Index) -> None:
        if index.isValid() and (passage := self._model.order[index.row()]) != self._current:
            self._current = passage
            self.chosen.emit(passage)

    def _read_rows(self) -> None:
        hit_text, order, top = self.hit_text, self._model.order, max(0, self.table.rowAt(0))
        rows = range(max(0, top - _ROWS_IN_RESERVE), min(len(order), top + _ROWS_IN_VIEW + _ROWS_IN_RESERVE))

        def show(spots: list[Spot]) -> None:
            self._model.spots = dict(zip(rows, spots, strict=True))
            places = (self._delegate.widest_place, *(spot.place for spot in spots))
            self._delegate.widest_place = max(places, key=len)
            self._model.dataChanged.emit(self._model.index(rows[0]), self._model.index(rows[-1]))

        if hit_text and rows:
            passages = [order[each] for each in rows]
            self._services.searches.run(lambda: hit_text.spots(passages), show, topic="passage rows")
