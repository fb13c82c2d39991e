"""Shows a message's attachments in a row under it."""

from functools import cache

from PySide6.QtCore import QEvent, QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from desktop_search.records.extensions import extension_of
from desktop_search.records.results import Hit
from desktop_search.ui.keymap import takes_enter
from desktop_search.ui.look.icons import file_icon
from desktop_search.ui.preview.focus import make_tab_stop
from desktop_search.ui.wording import legible, size_text

_ICON, _WIDEST_NAME = 28, 200


class AttachmentStrip(QListWidget):
    """A row of a message's attachments. Enter or a double click opens one."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._hits: list[Hit] = []
        make_tab_stop(self, "Attachments")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setIconSize(QSize(_ICON, _ICON))
        self.setSpacing(4)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setFixedHeight(2 * self.fontMetrics().height() + 36)
        self.doubleClicked.connect(self._choose)

    def show_attachments(self, hits: list[Hit]) -> None:
        if hits != self._hits:
            self._hits, icon_of = hits, cache(file_icon)
            self.clear()
            for hit in hits:
                name = self.fontMetrics().elidedText(
                    legible(hit.name), Qt.TextElideMode.ElideMiddle, _WIDEST_NAME
                )
                icon = QIcon(icon_of(hit.kind, extension_of(hit.name), _ICON, self.devicePixelRatioF()))
                item = QListWidgetItem(icon, f"{name}\n{size_text(hit.size)}", self)
                item.setData(
                    Qt.ItemDataRole.AccessibleTextRole, f"{legible(hit.name)}, {size_text(hit.size)}"
                )
        self.setVisible(bool(hits))

    def event(self, event: QEvent) -> bool:
        return takes_enter(event, self._choose) or super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.setCurrentRow(max(0, self.currentRow()), QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _choose(self) -> None:
        self.chosen.emit(self._hits[self.currentRow()])
