"""What it means for a part of the preview to have the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from desktop_search.ui.keymap import is_typing

Key = Qt.Key
MOVING_KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_PageUp, Key.Key_PageDown)
_RING = """
{name} {{ border: 2px solid transparent; border-radius: 0; padding: 0; }}
{name}::corner {{ border: none; background: transparent; }}
{name}:focus {{ border-color: palette(highlight); }}
"""


def make_tab_stop(view: QWidget, name: str) -> None:
    """It gets a spoken name, a ring while it has the focus, and its keys."""
    view.setAccessibleName(name)
    view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    view.setStyleSheet(_RING.format(name=type(view).__name__))
    claim_keys(view)


def claim_keys(view: QWidget) -> None:
    """While it has the focus, it has the keys that otherwise move through the hits."""
    view.installEventFilter(_OwnKeys(view))


class _OwnKeys(QObject):
    """An event filter that lets a focused view have its keys ahead of the window's actions."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            is_own = event.key() in MOVING_KEYS and not event.modifiers() & Qt.KeyboardModifier.AltModifier
            event.setAccepted(is_own)
            return is_own
        if event.type() == QEvent.Type.KeyPress and is_typing(event.keyCombination()):
            event.ignore()  # so that it goes on to the search box
            return True
        return False
