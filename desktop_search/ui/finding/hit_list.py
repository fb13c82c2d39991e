"""The list of hits."""

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
)
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QStyleOptionViewItem, QTableView

from desktop_search.records.results import Hit
from desktop_search.ui.finding.row_painter import RowPainter
from desktop_search.ui.finding.rows import PastSearch, Row, full_path, spoken
from desktop_search.ui.finding.selection import Selection
from desktop_search.ui.look.theme import Theme
from desktop_search.ui.wording import tooltip

Index = QModelIndex | QPersistentModelIndex
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_ROWS_IN_RESERVE = 4
Modifier = Qt.KeyboardModifier
_SELECTING = Modifier.ShiftModifier | Modifier.ControlModifier


class _Model(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return spoken(self.rows[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole and isinstance(hit := self.rows[index.row()].item, Hit):
            return tooltip(full_path(hit), *hit.copies[:10])
        return None


class _Delegate(QAbstractItemDelegate):
    def __init__(self, view: "HitList") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, number = self._view, index.row()
        row, is_current = view.rows[number], number == view.selected_number
        is_selected = row in view.selection if view.selection else is_current
        is_outlined = is_current and (bool(view.selection) or view.hasFocus())
        view.row_painter.paint(painter, option.rect, row, is_selected, is_outlined)


class HitList(QTableView):
    """A table of one column, because a list view measures every row again whenever one is added."""

    moved = Signal()
    """The user selected another row."""
    selection_changed = Signal()
    all_wanted = Signal()
    nearing_end = Signal()
    dragged = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._model = _Model(self)
        self._is_refilling = False
        self._kept: tuple[int, Row, int] | None = None
        """The row that is selected, the row that the user chose, and where that was."""
        self._unusual_rows: set[int] = set()
        self.selected_number = -1
        """The current row, which is the one that is previewed and opened."""
        self.selection = Selection()
        self.row_painter = RowPainter(theme.colors)
        self.setAccessibleName("Results")
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.row_painter.hit_height)
        self.setShowGrid(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # the rows keep their width
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.setDragEnabled(True)
        self.verticalScrollBar().setSingleStep(20)
        self.verticalScrollBar().valueChanged.connect(self.check_reserve)
        self.verticalScrollBar().rangeChanged.connect(self._show_handle_if_needed)
        self.clicked.connect(self._on_clicked)
        theme.changed.connect(self._recolor)

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    @property
    def selected(self) -> Hit | PastSearch | None:
        return self.rows[self.selected_number].item if self.selected_number >= 0 else None

    @property
    def selected_hits(self) -> list[Hit]:
        """Those that are listed, in the list's order."""
        rows = [row for row in self.rows if row in self.selection] or self.rows[self.selected_number :][:1]
        return [row.item for row in rows if isinstance(row.item, Hit)]

    @property
    def is_all_selected(self) -> bool:
        """Whether every full match of the query is selected, also those that are not listed yet."""
        return self.selection.is_all

    def show_rows(self, rows: list[Row], keeps_place: bool) -> None:
        """With `keeps_place`, the selected file stays selected and the view stays where it is."""
        number, scrolled, was_in_view = 0, 0, True
        if keeps_place and self.selected_number >= 0:
            if self._kept is None or self._kept[0] != self.selected_number:  # the user has moved
                self._kept = (self.selected_number, self.rows[self.selected_number], self.selected_number)
            _, chosen, place = self._kept
            number = _successor(chosen, rows, place)
            scrolled = self.verticalScrollBar().value()
            was_in_view = self.viewport().rect().intersects(self.visualRect(self.currentIndex()))
        self.selection.keep_listed(rows) if keeps_place else self.selection.clear()
        self._is_refilling = True
        self._model.beginResetModel()
        self._model.rows, self.selected_number = rows, -1
        self._model.endResetModel()
        self._size_rows()
        self.updateGeometries()
        self._select(number)
        # A moved file is out of the index for a moment. What stood in for it must not take over.
        self._kept = (self.selected_number, *self._kept[1:]) if keeps_place and self._kept else None
        self.verticalScrollBar().setValue(scrolled)
        if was_in_view:
            self.scrollTo(self.currentIndex())
        self._is_refilling = False

    def step(self, rows: int, held: Qt.KeyboardModifier = Modifier.NoModifier) -> None:
        """With Shift held, the rows on the way are selected. With Ctrl, the selection stays as it is."""
        if not self.rows:
            return
        number = max(0, min(self.selected_number + rows, len(self.rows) - 1))
        if held & Modifier.ShiftModifier:
            self.selection.extend(self.rows, self.selected_number, number)
        elif held & Modifier.ControlModifier:
            self.selection.hold(self.rows, self.selected_number)
        else:
            self.selection.clear()
        self._select(number)
        self._show_selection()
        self.check_reserve()

    def toggle_selected(self) -> None:
        if self.rows:
            self.selection.toggle(self.rows, self.selected_number)
            self._show_selection()

    def select_all(self, has_matches: bool) -> None:
        """Every full match or, if there is none, the hits that are listed."""
        self.selection.select_matches() if has_matches else self.selection.select_listed(self.rows)
        self._show_selection()

    def turn_page(self, pages: int) -> None:
        self.step(pages * max(1, self.viewport().height() // self.row_painter.hit_height))

    def check_reserve(self) -> None:
        bar = self.verticalScrollBar()
        is_near = bar.maximum() - bar.value() < _ROWS_IN_RESERVE * self.row_painter.hit_height
        if is_near and not self._is_refilling:
            self.nearing_end.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        self.selected_number = current.row()
        super().currentChanged(current, previous)
        if not self._is_refilling and current.isValid():
            self.moved.emit()
            if QAccessible.isActive():  # the focus stays in the search box, so nothing else would say it
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, current.data()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.all_wanted.emit()
        else:
            event.ignore()  # moving is done by actions, and typing belongs to the search box

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self.indexAt(event.position().toPoint()).row()) < 0:
            return
        held = event.modifiers() & _SELECTING
        # A press inside the selection may begin a drag, or ask for the menu. Only a click narrows it.
        is_inside = not held and self.rows[number] in self.selection
        self.step(number - self.selected_number, Modifier.ControlModifier if is_inside else held)
        if held == Modifier.ControlModifier:
            self.toggle_selected()
        super().mousePressEvent(event)

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        return QItemSelectionModel.SelectionFlag.ClearAndSelect  # Qt's selection is the current row

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.dragged.emit()

    def _on_clicked(self) -> None:
        if not QGuiApplication.keyboardModifiers() & _SELECTING:
            self.step(0)

    def _show_selection(self) -> None:
        self.viewport().update()
        self.selection_changed.emit()

    def _size_rows(self) -> None:
        """The view keeps a row's height through a reset of the model."""
        usual = self.row_painter.hit_height
        heights = enumerate(map(self.row_painter.height_of, self.rows))
        unusual = {number: height for number, height in heights if height != usual}
        for number in self._unusual_rows | unusual.keys():
            self.setRowHeight(number, unusual.get(number, usual))
        self._unusual_rows = set(unusual)

    def _select(self, number: int) -> None:
        if self.rows:
            self.setCurrentIndex(self._model.index(max(0, min(number, len(self.rows) - 1))))

    def _show_handle_if_needed(self, lowest: int, highest: int) -> None:
        self.verticalScrollBar().setEnabled(highest > lowest)

    def _recolor(self) -> None:
        order, self.row_painter = self.row_painter.order, RowPainter(self._theme.colors)
        self.row_painter.order = order
        self.viewport().update()


def _successor(chosen: Row, rows: list[Row], place: int) -> int:
    """Where a row is now: itself, or else the same file under another folder, or else its old place."""

    def is_moved(row: Row) -> bool:
        old, new = chosen.item, row.item
        return (
            isinstance(old, Hit)
            and isinstance(new, Hit)
            and (old.name, old.size, old.modified) == (new.name, new.size, new.modified)
        )

    same = (at for at, row in enumerate(rows) if row.key == chosen.key)
    return next(same, next((at for at, row in enumerate(rows) if is_moved(row)), place))
