"""The search box, which shows the likeliest completion in grey. Only Tab takes it."""

import unicodedata
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QInputMethodEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from desktop_search.ui.look.theme import SMALL, Theme, scaled_font
from desktop_search.ui.wording import legible


class SearchBox(QLineEdit):
    """The box in which the query is typed."""

    def __init__(self, theme: Theme, takes_key: Callable[[QKeyEvent], bool]) -> None:
        """`takes_key` gets first refusal of each key that is pressed with the cursor at the end."""
        super().__init__()
        self._takes_key = takes_key
        self._theme = theme
        self.completion = ""
        self.setProperty("role", "search")
        self.setPlaceholderText("Search your files")
        self.setAccessibleName("Search")
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.setMaxLength(1_000_000)  # the engine says when a query is too long; Qt would cut it silently
        self.textChanged.connect(lambda: self.suggest(""))

    def suggest(self, completion: str) -> None:
        """`completion` is the whole query."""
        self.completion = completion
        self.update()

    def write(self, text: str) -> None:
        """Unlike `setText`, it can be undone."""
        self.selectAll()
        self.insert(text)
        self.setFocus()

    def focusNextPrevChild(self, is_next: bool) -> bool:
        if is_next and self._is_offering():
            self.write(self.completion + ("" if self.completion.endswith(":") else " "))
            return True
        return super().focusNextPrevChild(is_next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self._is_at_end() and self._takes_key(event)):
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.suggest("")  # it would overlap the text being composed
        super().inputMethodEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # Right-to-left text ends at its left, where there is no room to continue it.
        if not self._is_offering() or unicodedata.bidirectional(self.text()[-1:] or " ") in ("R", "AL"):
            return
        typed, box = self.text(), self.rect()
        if self.completion.casefold().startswith(typed.casefold()):
            rest = self.completion[len(typed) :]
        else:
            rest = "  " + self.completion[typed.rfind(" ") + 1 :]
        box.setLeft(self.cursorRect().center().x() + 1)
        with QPainter(self) as painter:
            painter.setPen(QColor(self._theme.colors.muted))
            painter.setOpacity(0.75)
            drawn = painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, legible(rest))
            painter.setFont(scaled_font(SMALL))
            box.setLeft(drawn.right() + 14)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, "Tab")

    def _is_offering(self) -> bool:
        return bool(self.completion) and self.hasFocus() and self._is_at_end()

    def _is_at_end(self) -> bool:
        return not self.hasSelectedText() and self.cursorPosition() >= len(self.text())
