"""Holds the global hotkey through whichever window system is running."""

import os
import sys

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence

from desktop_search.ui.hotkey.grab import UNSUPPORTED, Chord, Grab, HotkeyError, Listener

_FALLBACK = "You can also bind “desktop-search --toggle” to a key in your desktop’s keyboard settings."


class Hotkey(QObject):
    """The global hotkey. `pressed` carries the activation token, which is empty but on Wayland."""

    pressed = Signal(str)
    trouble_changed = Signal()
    _failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.trouble = ""
        self._key = ""
        self._grab: Grab | None = None
        self._failed.connect(self._report)

    def bind(self, key: str) -> None:
        """An empty key means none."""
        if key == self._key:
            return
        self.release()
        self._key = key
        self._report("")
        try:
            self._grab = _grab(chord_of(key), Listener(self._press, self._failed.emit)) if key else None
        except HotkeyError as error:
            self._report(str(error))

    def release(self) -> None:
        if self._grab:
            self._grab.release()
        self._grab, self._key = None, ""

    def _press(self, activation_token: str = "") -> None:
        self.pressed.emit(activation_token)

    def _report(self, trouble: str) -> None:
        self.trouble = f"{trouble} {_FALLBACK}" if trouble else ""
        self.trouble_changed.emit()


def chord_of(key: str) -> Chord:
    *modifiers, name = QKeySequence(key).toString().split("+")
    if not name or not set(modifiers) <= {"Ctrl", "Alt", "Shift", "Meta"}:
        raise HotkeyError(UNSUPPORTED)
    return Chord(name, frozenset(modifiers))


def _grab(chord: Chord, listener: Listener) -> Grab:
    platform = QGuiApplication.platformName()
    if sys.platform == "win32" and platform == "windows":
        from desktop_search.ui.hotkey.windows import WindowsGrab

        return WindowsGrab(chord, listener)
    if platform == "cocoa":
        from desktop_search.ui.hotkey.macos import MacGrab

        return MacGrab(chord, listener)
    # Under XWayland a grab would see only the keys typed into other X11 programs.
    if platform.startswith("wayland") or (platform == "xcb" and os.environ.get("WAYLAND_DISPLAY")):
        from desktop_search.ui.hotkey.portal import PortalGrab

        return PortalGrab(chord, listener)
    if platform == "xcb":
        from desktop_search.ui.hotkey.x11 import X11Grab

        return X11Grab(chord, listener)
    raise HotkeyError("This display has no global hotkeys.")
