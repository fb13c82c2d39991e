"""Shows rows of a spreadsheet as a grid, with the matches marked in their cells."""

import textwrap
from bisect import bisect_left
from dataclasses import asdict, replace

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    QObject,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import (
    QApplication,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from desktop_search.records.counting import counted
from desktop_search.ui.finding.hit_model import Index
from desktop_search.ui.finding.labels import Label
from desktop_search.ui.finding.line_painter import CUT_END, LinePainter
from desktop_search.ui.look.theme import SMALL, Theme, scaled_font
from desktop_search.ui.preview.excerpt import ONLY_A_PART
from desktop_search.ui.preview.focus import make_tab_stop
from desktop_search.ui.preview.grid import Grid, column_letters, is_number
from desktop_search.ui.wording import tooltip

Role = Qt.ItemDataRole
_PADDING, _WIDEST_LETTERS, _SHOWN_LETTERS = 7, 44, 1000
_LOOK = """
CellTable {{ background: {background}; gridline-color: {line}; }}
QHeaderView, QTableCornerButton::section {{ background: {panel}; border: none; }}
QHeaderView {{ font-size: {size:.1f}pt; }}
QHeaderView::section {{
    background: {panel}; color: {muted}; padding: 2px 7px;
    border: none; border-right: 1px solid {line}; border-bottom: 1px solid {line};
}}
"""


class _CellModel(QAbstractTableModel):
    """A `Grid` as a table model."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.grid = Grid()
        self.shows_names = False

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.grid.column_count

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = self.grid.cell(index.row(), index.column())[:_SHOWN_LETTERS]
        if role == Role.DisplayRole:
            return text
        return tooltip(*textwrap.wrap(text, 80)) if len(text) > _WIDEST_LETTERS else None

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        if role != Role.DisplayRole:
            return None
        if way == Qt.Orientation.Vertical:
            return str(self.grid.numbers[section] or "")
        name = self.grid.names[section] if self.shows_names and section < len(self.grid.names) else ""
        return " ".join(name.split())[:_WIDEST_LETTERS] or column_letters(section)


class _CellDelegate(QStyledItemDelegate):
    """A delegate that paints a cell with its matches marked."""

    def __init__(self, view: "CellTable", theme: Theme) -> None:
        super().__init__(view)
        self._view, self._theme = view, theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, colors, at = self._view, self._theme.colors, (index.row(), index.column())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colors.selection))
        if index == view.currentIndex():
            painter.setPen(QPen(QColor(colors.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))
        if not (text := view.grid.cell(*at)):
            return
        marks, box = view.grid.marks.get(at, []), option.rect.adjusted(_PADDING, 0, -_PADDING, 0)
        current = [mark for mark in marks if mark.match in view.matches]
        line_painter = LinePainter(
            view.font(), replace(colors, mark=colors.current_mark) if current else colors
        )
        label = Label(text.replace("\n", " ").replace("\t", " "), [mark[:2] for mark in current or marks])
        start = max(0, label.marks[0][0] - _SHOWN_LETTERS // 2) if label.marks else 0
        label = line_painter.fitted(label.part(start, start + _SHOWN_LETTERS), box.width(), CUT_END)
        left = box.right() - line_painter.width_of(label.text) if is_number(text) else box.left()
        painter.setPen(QColor(colors.text))
        line_painter.draw(painter, label, left, line_painter.baseline_in(box))


class CellTable(QTableView):
    """The cells. Once the first row has scrolled away, its names take the place of the columns' letters."""

    edge_reached = Signal(int, int)
    """Asks for a sheet's rows around a line."""
    said = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme, self._model = theme, _CellModel(self)
        self._is_placing = False
        self.matches = range(0)
        make_tab_stop(self, "Preview cells")
        self._ring = self.styleSheet()
        self.setModel(self._model)
        self.setItemDelegate(_CellDelegate(self, theme))
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        theme.changed.connect(self._restyle)
        self._restyle()

    @property
    def grid(self) -> Grid:
        return self._model.grid

    def set_zoom(self, zoom: float) -> None:
        self.setFont(scaled_font(SMALL * zoom))
        self._restyle()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self._size_columns()
        self.updateGeometries()
        self.scrollTo(self.currentIndex())

    def show_grid(self, grid: Grid, matches: range) -> None:
        self._is_placing, self.matches = True, matches
        self._fill(grid)
        self._size_columns()
        self.updateGeometries()
        self.horizontalScrollBar().setValue(0)
        self.setCurrentIndex(index := self._model.index(*(grid.cell_of(matches) or (0, 0))))
        self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
        self._is_placing = False
        self._name_columns()

    def slide_to(self, grid: Grid | None) -> None:
        """Swaps in rows that overlap these, leaving the view and the selection where they are."""
        if not grid or not grid.rows:
            return
        lines, widths = (
            self.grid.lines,
            [self.columnWidth(each) for each in range(len(self.grid.widest_cells))],
        )

        def moved(index: Index) -> QModelIndex:
            number = min(bisect_left(grid.lines, lines[index.row()]), len(grid.rows) - 1)
            return self._model.index(number, min(index.column(), grid.column_count - 1))

        top, current = self._model.index(max(0, self.rowAt(0)), 0), self.currentIndex()
        anchor, across = self._anchor(), self.horizontalScrollBar().value()
        self._is_placing = True
        self._fill(grid)
        for number, width in enumerate(widths):
            self.setColumnWidth(number, width)
        self.updateGeometries()
        self.setCurrentIndex(moved(anchor))
        flags, selection = QItemSelectionModel.SelectionFlag, self.selectionModel()
        selection.setCurrentIndex(moved(current), flags.NoUpdate)
        selection.select(QItemSelection(moved(anchor), moved(current)), flags.SelectCurrent | flags.Clear)
        self.verticalScrollBar().setValue(moved(top).row())
        self.horizontalScrollBar().setValue(across)
        self._is_placing = False
        self._name_columns()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_whole = self.grid.is_first and self.grid.is_last
        if event.matches(QKeySequence.StandardKey.SelectAll) and not is_whole:
            self.said.emit(ONLY_A_PART)
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
        elif area := self._selected_area():
            rows, columns = range(area.top(), area.bottom() + 1), range(area.left(), area.right() + 1)
            QApplication.clipboard().setText(self.grid.copy(rows, columns))
            self.said.emit(f"Copied {counted(area.width() * area.height(), 'cell')}")

    def _selected_area(self) -> QItemSelectionRange | None:
        selection = self.selectionModel().selection()
        return None if selection.isEmpty() else selection.first()

    def _anchor(self) -> QModelIndex:
        """The corner of the selection that is opposite the current cell."""
        current, area = self.currentIndex(), self._selected_area()
        if not area:
            return current
        return self._model.index(
            area.bottom() if current.row() == area.top() else area.top(),
            area.right() if current.column() == area.left() else area.left(),
        )

    def _fill(self, grid: Grid) -> None:
        self._model.beginResetModel()
        self._model.grid = grid
        self._model.endResetModel()

    def _size_columns(self) -> None:
        metrics = self.fontMetrics()
        for number, cell in enumerate(self.grid.widest_cells):
            width = metrics.horizontalAdvance(cell[:_WIDEST_LETTERS]) + 2 * metrics.averageCharWidth()
            width = max(min(width, self.width() * 2 // 3), 4 * metrics.averageCharWidth())
            self.setColumnWidth(number, width + 2 * _PADDING)

    def _on_scrolled(self, value: int) -> None:
        if self._is_placing or not self.grid.rows:
            return
        self._name_columns()
        bar = self.verticalScrollBar()
        is_near_start = value < bar.pageStep() and not self.grid.is_first
        if is_near_start or (value > bar.maximum() - bar.pageStep() and not self.grid.is_last):
            self.edge_reached.emit(self.grid.sheet, self.grid.lines[value])

    def _name_columns(self) -> None:
        shows_names = not self.grid.is_first or self.verticalScrollBar().value() > 0
        if shows_names != self._model.shows_names:
            self._model.shows_names = shows_names
            self.horizontalHeader().viewport().update()

    def _restyle(self) -> None:
        self.setStyleSheet(
            self._ring + _LOOK.format(size=self.font().pointSizeF(), **asdict(self._theme.colors))
        )
