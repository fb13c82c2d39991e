"""Shows an excerpt with its matches, and line or page numbers in the margin."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from desktop_search.ui.look.theme import Theme, monospace_font, scaled_font
from desktop_search.ui.preview.excerpt import ONLY_A_PART, Excerpt
from desktop_search.ui.preview.focus import make_tab_stop

_HEADING = 1.25


class _Margin(QWidget):
    """The strip beside the text that shows line or page numbers."""

    def __init__(self, view: "TextView") -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._view.paint_numbers(painter, self.width() - 4)


class TextView(QPlainTextEdit):
    """A view of an excerpt, with its matches marked."""

    edge_reached = Signal(int)
    """Asks for the excerpt around this section."""
    said = Signal(str)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.excerpt = Excerpt()
        self._matches = range(0)
        self._zoom = 1.0
        self._is_placing = False
        self._margin = _Margin(self)
        self.setProperty("role", "bare")
        make_tab_stop(self, "Preview text")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setAcceptDrops(False)
        selectable = Qt.TextInteractionFlag
        self.setTextInteractionFlags(selectable.TextSelectableByMouse | selectable.TextSelectableByKeyboard)
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(10)
        self.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        theme.changed.connect(self._mark_what_is_in_view)

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        if self.excerpt.starts:
            was_in_view = self.viewport().rect().intersects(self.cursorRect())
            self.slide_to(self.excerpt)
            if was_in_view:
                self.centerCursor()

    def show_excerpt(self, excerpt: Excerpt) -> None:
        self._is_placing = True
        self.excerpt, self._matches = excerpt, range(0)
        self.setExtraSelections([])
        self.clear()  # or the old text would be laid out again
        font = monospace_font() if excerpt.is_code else scaled_font(1)
        font.setPointSizeF(font.pointSizeF() * self._zoom)
        self.setFont(font)
        self._margin.setFont(font)
        widest = str(max(excerpt.numbers.values(), default=""))
        margin = self.fontMetrics().horizontalAdvance(widest) + 20 if widest else 6
        self.setViewportMargins(margin, 0, 0, 0)
        self._margin.setGeometry(0, self.frameWidth(), margin, self.height())
        self._set_tabs()
        self.setCurrentCharFormat(QTextCharFormat())
        self.setPlainText(excerpt.text)
        self._set_styles()
        self._is_placing = False
        self._mark_what_is_in_view()

    def slide_to(self, excerpt: Excerpt) -> None:
        """Swaps in an excerpt that overlaps this one, leaving the view and the selection where they are."""
        old, matches, selected, top = self.excerpt, self._matches, self.textCursor(), self._top()
        shared = min(old.starts.keys() & excerpt.starts.keys(), default=None)
        shift = 0 if shared is None else excerpt.starts[shared] - old.starts[shared]
        anchor, position = selected.anchor() + shift, selected.position() + shift
        self.show_excerpt(excerpt)
        self._matches, self._is_placing = matches, True
        self.setTextCursor(self._cursor_at(anchor, position))
        cursor = self._cursor_at(top + shift)
        self.blockBoundingRect(cursor.block())  # lays it out
        line = cursor.block().layout().lineForTextPosition(cursor.positionInBlock())
        within = line.lineNumber() if line.isValid() else 0
        self.verticalScrollBar().setValue(cursor.block().firstLineNumber() + within)
        self._is_placing = False
        self._mark_what_is_in_view()

    def go_to(self, matches: range) -> None:
        self._matches, self._is_placing = matches, True
        if mark := next((mark for mark in self.excerpt.marks if mark.match in matches), None):
            self.setTextCursor(self._cursor_at(mark.start))
            self.centerCursor()
        self._is_placing = False
        self._mark_what_is_in_view()

    def paint_numbers(self, painter: QPainter, right: int) -> None:
        painter.setPen(QColor(self._theme.colors.muted))
        painter.setOpacity(0.8)
        block, offset = self.firstVisibleBlock(), self.contentOffset()
        while (
            block.isValid() and (top := self.blockBoundingGeometry(block).top() + offset.y()) < self.height()
        ):
            if number := self.excerpt.numbers.get(block.blockNumber()):
                painter.drawText(QRect(0, round(top), right, 100), Qt.AlignmentFlag.AlignRight, str(number))
            block = block.next()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_whole = self.excerpt.is_first and self.excerpt.is_last
        if event.matches(QKeySequence.StandardKey.SelectAll) and not is_whole:
            self.said.emit(ONLY_A_PART)
        super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._margin.resize(self._margin.width(), self.height())
        self._mark_what_is_in_view()

    def _on_scrolled(self, value: int) -> None:
        if self._is_placing or not self.excerpt.starts:
            return
        self._mark_what_is_in_view()
        bar = self.verticalScrollBar()
        is_near_start = value < bar.pageStep() and not self.excerpt.is_first
        is_near_end = value > bar.maximum() - bar.pageStep() and not self.excerpt.is_last
        if is_near_start or is_near_end:
            top = self._top()
            self.edge_reached.emit(max(number for number, at in self.excerpt.starts.items() if at <= top))

    def _top(self) -> int:
        return self.cursorForPosition(QPoint(0, 0)).position()

    def _set_tabs(self) -> None:
        """Every excerpt sets its own: code is indented by them, and tables are aligned."""
        metrics, option = self.fontMetrics(), self.document().defaultTextOption()
        space = metrics.horizontalAdvance(" ")
        widths = (metrics.horizontalAdvance(cell) * 1.1 + 6 * space for cell in self.excerpt.widest_cells)
        option.setTabArray(list(accumulate(widths)))
        option.setTabStopDistance(space * (4 if self.excerpt.is_code else 12))
        self.document().setDefaultTextOption(option)

    def _set_styles(self) -> None:
        label, heading = QTextCharFormat(), QTextCharFormat()
        label.setFontWeight(QFont.Weight.DemiBold)
        heading.setFontWeight(QFont.Weight.DemiBold)
        heading.setFontPointSize(self.font().pointSizeF() * _HEADING)
        editing = QTextCursor(self.document())
        editing.beginEditBlock()
        for style, ranges in ((label, self.excerpt.labels), (heading, self.excerpt.headings)):
            for start, end in ranges:
                self._cursor_at(start, end).setCharFormat(style)
        editing.endEditBlock()

    def _mark_what_is_in_view(self) -> None:
        """Only those, since Qt goes through every mark for each paragraph that it paints."""
        if self._is_placing:
            return
        marks, colors = self.excerpt.marks, self._theme.colors
        top = self.firstVisibleBlock().position()
        bottom = self.cursorForPosition(self.viewport().rect().bottomRight()).block()
        first = bisect_left(marks, top, key=lambda mark: mark.end)
        last = bisect_right(marks, bottom.position() + bottom.length(), key=lambda mark: mark.start)
        if last - first > 300:  # one endless line
            first = max(0, bisect_left(marks, self._top(), key=lambda mark: mark.end) - 50)
            last = first + 600
        selections = []
        for mark in marks[first:last]:
            selection = QTextEdit.ExtraSelection()
            selection.cursor = self._cursor_at(mark.start, mark.end)
            color = colors.current_mark if mark.match in self._matches else colors.mark
            selection.format.setBackground(QColor(color))
            selections.append(selection)
        # This lays text out, which can move the scroll bar. Setting them again from there crashes Qt.
        self._is_placing = True
        self.setExtraSelections(selections)
        self._is_placing = False
        self._margin.update()

    def _cursor_at(self, position: int, end: int | None = None) -> QTextCursor:
        cursor, last = QTextCursor(self.document()), self.document().characterCount() - 1
        cursor.setPosition(max(0, min(position, last)))
        if end is not None:
            cursor.setPosition(max(0, min(end, last)), QTextCursor.MoveMode.KeepAnchor)
        return cursor
