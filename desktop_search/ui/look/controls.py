"""Small controls and layouts. A `role` picks a look from window.qss. No text here is ever read as markup."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from desktop_search.ui.keymap import Keymap, takes_enter
from desktop_search.ui.look.icons import outline
from desktop_search.ui.look.theme import Theme

STRETCH = None
Part = QWidget | QLayout | None
Margins = tuple[int, int, int, int]
_GLYPH_GREY = "#80838f"


def row(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def _box(way: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margins: Margins) -> QBoxLayout:
    box = QBoxLayout(way)
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for part in parts:
        if isinstance(part, QWidget):
            box.addWidget(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addStretch(1)
    return box


def frame(layout: QLayout, role: str = "") -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def rule() -> QFrame:
    line = QFrame()
    line.setProperty("role", "rule")
    line.setFixedHeight(1)
    return line


def label(text: str = "", role: str = "", wraps: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wraps)
    widget.setText(text)
    if wraps:  # or one long path would widen the window
        widget.setMinimumWidth(60)
        policy = widget.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Expanding)
        widget.setSizePolicy(policy)
    return widget


def glyph(name: str, size: int) -> QPushButton:
    """An outline as decoration. A label's pixmap would not follow the window to a sharper screen."""
    widget = icon_button(name, "", size)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return widget


def grey_icon(name: str, size: int) -> QIcon:
    icon = QIcon()
    for ratio in (1, 2, 3):
        icon.addPixmap(outline(name, _GLYPH_GREY, size, ratio))
    return icon


def icon_button(name: str, title: str, size: int = 16) -> "Button":
    button = Button(role="quiet")
    button.setIcon(grey_icon(name, size))
    button.setIconSize(QSize(size, size))
    button.setFixedSize(size + 12, size + 12)
    button.setAccessibleName(title)
    button.setToolTip(title)
    return button


def action_button(keymap: Keymap, name: str, title: str, role: str = "") -> "Button":
    """Runs an action and teaches its key."""
    button = Button(title, keymap[name].trigger, role)

    def relabel() -> None:
        button.set_text(f"{title}   {keymap.key_text(name)}".strip())

    keymap.changed.connect(relabel)
    relabel()
    return button


class Button(QPushButton):
    """A button that Enter presses when it has the focus, ahead of the action that has that key."""

    def __init__(self, text: str = "", on_press: Callable[[], object] | None = None, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set_text(text)
        if on_press:
            self.clicked.connect(lambda: on_press())

    def set_text(self, text: str) -> None:
        self.setText(text.replace("&", "&&"))

    def event(self, event: QEvent) -> bool:
        return takes_enter(event, self.click) or super().event(event)


class Line(QLabel):
    """One line of text that is shortened to fit, and whose changes never resize anything."""

    def __init__(self, role: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> None:
        super().__init__()
        self._cut = cut
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            text = self.fontMetrics().elidedText(self.text(), self._cut, self.width())
            painter.drawText(self.rect(), self.alignment(), text)


class Switch(QCheckBox):
    """A check box that is drawn as a switch."""

    def __init__(self, title: str, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setAccessibleName(title)
        self.setFixedSize(42, 26)

    def hitButton(self, position: QPoint) -> bool:
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = self._theme.colors
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(QPen(QColor(colors.accent_text), 1.5))
                painter.drawRoundedRect(QRectF(1, 1, 40, 24), 12, 12)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors.accent if self.isChecked() else colors.edge))
            painter.drawRoundedRect(QRectF(3, 3, 36, 20), 10, 10)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(QRectF(21 if self.isChecked() else 5, 5, 16, 16))


def centered_message(*parts: QWidget) -> QFrame:
    """What fills a pane that has nothing else to show."""
    layout = column(STRETCH, margins=(28, 12, 28, 28))
    for part in parts:
        if isinstance(part, QLabel):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(part)
        else:
            layout.addWidget(part, alignment=Qt.AlignmentFlag.AlignHCenter)
    layout.addStretch(1)
    return frame(layout)
