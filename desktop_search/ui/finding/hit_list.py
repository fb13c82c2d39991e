"""The list of hits."""

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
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
    QResizeEvent,
)
from PySide6.QtWidgets import QHeaderView, QTableView

from desktop_search.records.results import Hit
from desktop_search.ui.finding.hit_delegate import HitDelegate
from desktop_search.ui.finding.hit_model import HitModel, Index
from desktop_search.ui.finding.row_painter import TILE_WIDTH, Form, RowPainter
from desktop_search.ui.finding.rows import ListRow, PastSearch, spoken
from desktop_search.ui.finding.selection import Selection
from desktop_search.ui.look.theme import Theme
from desktop_search.ui.thumbnails import Thumbnails

Modifier = Qt.KeyboardModifier
_SELECTING = Modifier.ShiftModifier | Modifier.ControlModifier
_SIDEWAYS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_LINES_IN_RESERVE = 4


class HitList(QTableView):
    """The hits, as a list or a grid.

    It is a table because a list view measures every row again whenever one is added.
    """

    moved = Signal()
    """The user selected another row."""
    selection_changed = Signal()
    all_wanted = Signal()
    nearing_end = Signal()
    dragged = Signal()

    def __init__(self, theme: Theme, thumbnails: Thumbnails | None = None) -> None:
        super().__init__()
        self._theme = theme
        self._model = HitModel(self)
        self._is_refilling = False
        self._kept: tuple[int, ListRow, int] | None = None
        """The row that is selected, the row that the user chose, and where that was."""
        self._unusual_lines: set[int] = set()
        self.selected_number = -1
        """The current row, which is the one that is previewed and opened."""
        self.selection = Selection()
        self.row_painter = RowPainter(theme.colors)
        self.setAccessibleName("Results")
        self.setModel(self._model)
        self.setItemDelegate(HitDelegate(self, self._model, thumbnails))
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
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
    def rows(self) -> list[ListRow]:
        return self._model.rows

    @property
    def selected(self) -> Hit | PastSearch | None:
        return self.rows[self.selected_number].item if self.selected_number >= 0 else None

    @property
    def selected_hits(self) -> list[Hit]:
        """The selected hits among those that are listed, in the list's order."""
        rows = [row for row in self.rows if row in self.selection] or self.rows[self.selected_number :][:1]
        return [row.item for row in rows if isinstance(row.item, Hit)]

    @property
    def is_all_selected(self) -> bool:
        """Whether every full match of the query is selected, also those that are not listed yet."""
        return self.selection.is_all

    def show_rows(self, rows: list[ListRow], keeps_place: bool) -> None:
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
        self.selected_number = -1
        self._model.fill(rows, self._columns())
        self._size_lines()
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

    def step_lines(self, lines: int, held: Qt.KeyboardModifier = Modifier.NoModifier) -> None:
        if self.rows:
            self.step(self._model.number_below(self.selected_number, lines) - self.selected_number, held)

    def step_sideways(self, event: QKeyEvent) -> bool:
        """Takes Left or Right, if this is a grid and there is a hit on that side."""
        step = _SIDEWAYS.get(event.key(), 0) if self.row_painter.form is Form.GRID else 0
        if is_taken := bool(step) and 0 <= self.selected_number + step < len(self.rows):
            self.step(step, event.modifiers())
        return is_taken

    def toggle_selected(self) -> None:
        if self.rows:
            self.selection.toggle(self.rows, self.selected_number)
            self._show_selection()

    def select_all(self, has_matches: bool) -> None:
        """Every full match or, if there is none, the hits that are listed."""
        self.selection.select_matches() if has_matches else self.selection.select_listed(self.rows)
        self._show_selection()

    def turn_page(self, pages: int) -> None:
        self.step_lines(pages * max(1, self.viewport().height() // self.row_painter.hit_height))

    def check_reserve(self) -> None:
        bar = self.verticalScrollBar()
        is_near = bar.maximum() - bar.value() < _LINES_IN_RESERVE * self.row_painter.hit_height
        if is_near and not self._is_refilling:
            self.nearing_end.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._columns() != self._model.columns and not self._is_refilling:
            self.show_rows(self.rows, keeps_place=True)

    def currentChanged(self, current: Index, previous: Index) -> None:
        self.selected_number = self._model.number_at(current)
        super().currentChanged(current, previous)
        if not self._is_refilling and current.isValid():
            self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.all_wanted.emit()
        elif not self.step_sideways(event):
            event.ignore()  # moving is done by actions, and typing belongs to the search box

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._model.number_at(self.indexAt(event.position().toPoint()))) < 0:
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
        if self.selection and not QGuiApplication.keyboardModifiers() & _SELECTING:
            self.step(0)

    def _show_selection(self) -> None:
        self.viewport().update()
        self.selection_changed.emit()
        if QAccessible.isActive() and self.selected:  # with the focus in the box, nothing else would say it
            row = self.rows[self.selected_number]
            state = ("Selected, " if row in self.selection else "Not selected, ") if self.selection else ""
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, state + spoken(row)))

    def _columns(self) -> int:
        return max(1, self.viewport().width() // TILE_WIDTH) if self.row_painter.form is Form.GRID else 1

    def _size_lines(self) -> None:
        """The view keeps a line's height through a reset of the model."""
        rows, usual, height_of = self.rows, self.row_painter.hit_height, self.row_painter.height_of
        if usual != self.verticalHeader().defaultSectionSize():
            self.verticalHeader().setDefaultSectionSize(usual)
        heights = enumerate(height_of(rows[start]) for start in self._model.starts)
        unusual = {line: height for line, height in heights if height != usual}
        for line in self._unusual_lines | unusual.keys():
            self.setRowHeight(line, unusual.get(line, usual))
        self._unusual_lines = set(unusual)

    def _select(self, number: int) -> None:
        if self.rows:
            self.setCurrentIndex(self._model.index_of(max(0, min(number, len(self.rows) - 1))))

    def _show_handle_if_needed(self, lowest: int, highest: int) -> None:
        self.verticalScrollBar().setEnabled(highest > lowest)

    def _recolor(self) -> None:
        old, self.row_painter = self.row_painter, RowPainter(self._theme.colors)
        self.row_painter.order, self.row_painter.form = old.order, old.form
        self.viewport().update()


def _successor(chosen: ListRow, rows: list[ListRow], place: int) -> int:
    """Where a row is now: itself, or else the same file under another folder, or else its old place."""

    def is_moved(row: ListRow) -> bool:
        old, new = chosen.item, row.item
        return (
            isinstance(old, Hit)
            and isinstance(new, Hit)
            and (old.name, old.size, old.modified) == (new.name, new.size, new.modified)
        )

    same = (at for at, row in enumerate(rows) if row.key == chosen.key)
    return next(same, next((at for at, row in enumerate(rows) if is_moved(row)), place))
