"""A searchable list laid over the window: the palette of actions, and every other choice among things."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from desktop_search.ui.keymap import Keymap
from desktop_search.ui.look.controls import column, frame, rule
from desktop_search.ui.wording import legible

DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole
_MOST_ROWS = 11
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Choice(NamedTuple):
    """An item of the picker, and what choosing it does."""

    title: str
    detail: str
    choose: Callable[[], object]


class DetailDelegate(QStyledItemDelegate):
    """A delegate that paints an item's `DETAIL` at its right end."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        metrics, box = option.fontMetrics, option.rect.adjusted(10, 0, -10, 0)
        option.widget.style().drawPrimitive(
            option.widget.style().PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        detail = metrics.elidedText(index.data(DETAIL) or "", Qt.TextElideMode.ElideMiddle, box.width() // 2)
        room = box.width() - metrics.horizontalAdvance(detail) - 16
        title = metrics.elidedText(index.data(), Qt.TextElideMode.ElideMiddle, room)
        painter.setPen(option.palette.text().color())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, title)
        painter.setPen(QApplication.palette().placeholderText().color())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, detail)


class Picker(QWidget):
    """A searchable list of choices, laid over the window."""

    def __init__(self, keymap: Keymap, window: QWidget) -> None:
        super().__init__(window)
        self._choices: Sequence[Choice] = ()
        self._listed: list[Choice] = []
        self._came_from: QWidget | None = None
        self.field = QLineEdit()
        self.field.setProperty("role", "bare")
        self.field.textEdited.connect(self._narrow)
        self.field.installEventFilter(self)
        keymap.outrank(self.field)
        self.list = QListWidget()
        self.list.setAccessibleName("Choices")
        self.list.setItemDelegate(DetailDelegate(self.list))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._choose)
        self._sheet = frame(column(self.field, rule(), self.list, spacing=4, margins=(6, 4, 6, 6)), "sheet")
        self._sheet.setParent(self)
        self.hide()

    def offer(self, prompt: str, choices: Sequence[Choice]) -> None:
        if self.isHidden():
            self._came_from = self.window().focusWidget()
        self._choices = choices
        self.field.setPlaceholderText(legible(prompt))
        self.field.setAccessibleName(legible(prompt))
        self.field.clear()
        self.setGeometry(self.window().rect())
        self.show()
        self.raise_()
        self._narrow("")
        self.field.setFocus()

    def dismiss(self) -> None:
        if not self.isHidden():
            if self._came_from:
                self._came_from.setFocus()
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in _LIST_KEYS:
            self.list.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            return event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)  # the focus stays here
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._sheet.geometry().contains(event.position().toPoint()):
            self.dismiss()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(10, 12, 20, 90))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_sheet()

    def _narrow(self, typed: str) -> None:
        typed = typed.casefold()
        matching = (
            choice
            for choice in self._choices
            if all(word in f"{choice.title} {choice.detail}".casefold() for word in typed.split())
        )
        self._listed = sorted(matching, key=lambda choice: not choice.title.casefold().startswith(typed))
        self.list.clear()
        for choice in self._listed:
            QListWidgetItem(legible(choice.title), self.list).setData(DETAIL, legible(choice.detail))
        if not self._listed:
            QListWidgetItem("Nothing matches", self.list).setFlags(Qt.ItemFlag.NoItemFlags)
        self.list.setCurrentRow(0)
        self._place_sheet()

    def _place_sheet(self) -> None:
        width, top = min(560, self.width() - 32), min(72, self.height() // 8)
        rows = self.list.sizeHintForRow(0) * min(self.list.count(), _MOST_ROWS)
        height = min(self.field.sizeHint().height() + rows + 22, self.height() - top - 16)
        self.list.setMinimumHeight(1)
        self._sheet.setGeometry((self.width() - width) // 2, top, width, height)

    def _choose(self) -> None:
        if self._listed:
            choice = self._listed[self.list.currentRow()]
            self.dismiss()
            choice.choose()
