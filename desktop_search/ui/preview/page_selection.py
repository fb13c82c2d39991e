"""Selects and copies the text on a page, with the mouse or with a caret."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from desktop_search.ui.look.theme import LIGHT, Theme
from desktop_search.ui.preview.focus import MOVING_KEYS
from desktop_search.ui.preview.letters import Caret
from desktop_search.ui.preview.page_view import DrawnPage, PageView, placed

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_WAYS = {
    Key.Key_Left: -1,
    Key.Key_Up: -1,
    Key.Key_Home: -1,
    Key.Key_Right: 1,
    Key.Key_Down: 1,
    Key.Key_End: 1,
}

_SELECTED = "#cfdaff"


class SelectablePages(PageView):
    """A view of pages whose text can be selected."""

    copy_asked = Signal(object)
    """With the selection's two ends in order, or None."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self._ends: tuple[Caret, Caret] | None = None
        """Where the selection began, and the caret."""
        self._menu = QMenu(self)
        self._menu.addAction("Copy", self._copy)
        self._menu.addAction("Select the page", self._select_page)

    def reset(self, is_picture: bool = False) -> None:
        self._ends = None
        super().reset(is_picture)

    def go_to(self, page: int, matches: range) -> None:
        self._ends = None
        super().go_to(page, matches)

    def add(self, sheet: DrawnPage) -> None:
        super().add(sheet)
        self.viewport().setCursor(
            Qt.CursorShape.IBeamCursor if self._pages_with_text() else Qt.CursorShape.ArrowCursor
        )

    def paint_over(self, painter: QPainter, sheet: DrawnPage, page: QRectF) -> None:
        super().paint_over(painter, sheet, page)
        if (ends := self._selection()) and ends[0].page <= sheet.number <= ends[1].page:
            start = ends[0].offset if ends[0].page == sheet.number else 0
            end = ends[1].offset if ends[1].page == sheet.number else len(sheet.letters.text)
            for box in sheet.letters.boxes_between(start, end):
                painter.fillRect(placed(box, page), QColor(_SELECTED))
        if self.hasFocus() and (caret := self._caret()) and caret.page == sheet.number:
            box = placed(caret.letters.caret_box(caret.offset), page)
            painter.fillRect(box.adjusted(-1, -1, 1, 1), QColor(LIGHT.accent))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._move_to(self._caret_at(event.position()), bool(event.modifiers() & Modifier.ShiftModifier))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._move_to(self._caret_at(event.position()), extends=True)
            self.reveal(QRectF(event.position() + self.scrolled, QSizeF(1, 1)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if caret := self._caret_at(event.position()):
            self._select(caret, *caret.letters.word_at(caret.offset))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._pages_with_text():
            self._menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self._select_page()
        elif event.key() in _WAYS and (caret := self._caret()) and (moved := self._moved(caret, event)):
            self._move_to(moved, bool(event.modifiers() & Modifier.ShiftModifier))
            self.reveal(placed(moved.letters.caret_box(moved.offset), self.box_of(moved.page)), margin=24)
        else:
            if event.key() in MOVING_KEYS and not self._selection():
                self._ends = None  # the caret follows the view
            super().keyPressEvent(event)

    def _moved(self, caret: Caret, event: QKeyEvent) -> Caret | None:
        """None if the page that it would move to is not drawn yet."""
        key, letters, way = event.key(), caret.letters, _WAYS[Key(event.key())]
        offset: int | None
        if key in (Key.Key_Home, Key.Key_End):
            line = letters.line_of(caret.offset)
            offset = line.stop if way > 0 else line.start
        elif key in (Key.Key_Up, Key.Key_Down):
            offset = letters.step_line(caret.offset, way)
        else:
            by_word = bool(event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier))
            offset = letters.step(caret.offset, way, by_word)
        if offset is not None:
            return caret._replace(offset=offset)
        for sheet in self._pages_with_text()[::way]:
            if (sheet.number - caret.page) * way > 0:
                lines = sheet.letters.lines
                return Caret(sheet.number, lines[0].start if way > 0 else lines[-1].stop, sheet.letters)
        return None

    def _caret(self) -> Caret | None:
        """Until it is moved, it is at the current passage if that is in view, or else at the top."""
        if self._ends:
            return self._ends[1]
        if found := self.current_mark():
            (sheet, mark), view = found, QRectF(self.scrolled, self.viewport().size())
            is_in_view = view.intersects(placed(mark, self.box_of(sheet.number)))
            if is_in_view and (offset := sheet.letters.start_of(mark)) is not None:
                return Caret(sheet.number, offset, sheet.letters)
        return self._caret_at(QPointF(0, 24))

    def _caret_at(self, point: QPointF) -> Caret | None:
        if not (sheets := self._pages_with_text()):
            return None
        point = point + self.scrolled
        sheet = min(sheets, key=lambda each: abs(self.box_of(each.number).center().y() - point.y()))
        page = self.box_of(sheet.number)
        share = QPointF((point.x() - page.x()) / page.width(), (point.y() - page.y()) / page.height())
        return Caret(sheet.number, sheet.letters.index_at(share), sheet.letters)

    def _pages_with_text(self) -> list[DrawnPage]:
        return [sheet for _, sheet in sorted(self.sheets.items()) if sheet.letters.lines]

    def _move_to(self, caret: Caret | None, extends: bool) -> None:
        if caret:
            anchor = self._ends[0] if self._ends else self._caret()
            self._ends = (anchor if extends and anchor else caret, caret)
            self.viewport().update()

    def _select(self, caret: Caret, start: int, end: int) -> None:
        self._ends = (caret._replace(offset=start), caret._replace(offset=end))
        self.viewport().update()

    def _select_page(self) -> None:
        if caret := self._caret():
            self._select(caret, 0, caret.letters.lines[-1].stop)

    def _selection(self) -> list[Caret] | None:
        if not self._ends or self._ends[0][:2] == self._ends[1][:2]:
            return None
        return sorted(self._ends, key=lambda caret: caret[:2])

    def _copy(self) -> None:
        self.copy_asked.emit(self._selection())
