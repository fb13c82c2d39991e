"""The window's last line: what was found or done, how indexing is going, and the way to every action."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from desktop_search.ui.keymap import Keymap
from desktop_search.ui.look.controls import Button, Line, frame, label, row
from desktop_search.ui.services import Services
from desktop_search.ui.wording import progress_text

_MESSAGE_MS = 4000
_ROOMY_WIDTH = 760
_BUTTON_PADDING = 16


class Footer(QFrame):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._monitor = services.monitor
        self._summary = ""
        self._is_searching = True
        self.message = Line("small")
        self._unread_wordings: list[str] = []
        # It lies over the message and in no layout, so a new count costs a keystroke no arranging.
        self.unread = Button(on_press=services.keymap["unread_files"].trigger, role="quiet")
        self.unread.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.unread.setParent(self)
        self.unread.hide()
        self.activity = Button(on_press=services.keymap["folders"].trigger, role="quiet")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Indexing progress")
        self._bar.setFixedWidth(90)
        self._open = _hint(services.keymap, "open", "Open")
        actions = _hint(services.keymap, "palette", "Actions")
        self.activity.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._line = row(self.message, self._bar, self.activity, self._open, actions, margins=(18, 5, 14, 5))
        self._line.setStretch(0, 1)
        self.setLayout(self._line)
        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._message_timer.timeout.connect(self._show_summary)
        services.said.connect(self._say)
        services.monitor.progress_changed.connect(self._arrange)
        self._arrange()

    def set_summary(self, summary: str) -> None:
        if summary != self._summary:
            self._summary = summary
            self._show_summary()

    def set_unread(self, wordings: list[str]) -> None:
        """The longest first."""
        self._unread_wordings = wordings
        self._place_unread()

    def set_searching(self, is_searching: bool) -> None:
        self._is_searching = is_searching
        self._show_summary()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _show_summary(self) -> None:
        self.message.setText(self._summary if self._is_searching else "")
        self._place_unread()

    def _say(self, message: str) -> None:
        self.message.setText(message)
        self._message_timer.start()
        self._place_unread()

    def _place_unread(self) -> None:
        fitting = None
        if self._unread_wordings and self._summary and self.message.text() == self._summary:
            width_of, line = self.message.fontMetrics().horizontalAdvance, self.message.geometry()
            left = line.left() + width_of(self._summary) + 6
            room = line.right() - left - _BUTTON_PADDING
            if fitting := next((text for text in self._unread_wordings if width_of(text) <= room), None):
                self.unread.set_text(fitting)
                self.unread.adjustSize()
                self.unread.move(left, (self.height() - self.unread.height()) // 2)
                self.unread.raise_()
        self.unread.setVisible(bool(fitting))

    def _arrange(self) -> None:
        progress, is_roomy = self._monitor.progress, self.width() >= _ROOMY_WIDTH
        text = progress_text(progress)
        self.activity.set_text(text if is_roomy else text.partition(", ")[0])
        self.activity.setVisible(bool(text))
        self._bar.setVisible(is_roomy and progress.total > 0 and not progress.is_paused)
        self._bar.setValue(100 * progress.done // max(1, progress.total))
        self._open.setVisible(is_roomy and self._is_searching)
        self._line.activate()
        self._place_unread()


def _hint(keymap: Keymap, name: str, title: str) -> QFrame:
    button, key = Button(title, keymap[name].trigger, "quiet"), label(role="key")
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    key.setSizePolicy(button.sizePolicy())

    def show_key() -> None:
        key.setText(keymap.key_text(name) or "no key")

    keymap.changed.connect(show_key)
    show_key()
    return frame(row(button, key, spacing=0))
