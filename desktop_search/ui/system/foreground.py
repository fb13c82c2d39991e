"""Gives a window the keyboard, which each window system guards in its own way."""

import os
import warnings

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from desktop_search.ui.system.instance import TOKEN_VARIABLE

_FOCUS_MS = 60


def bring_forward(window: QWidget, activation_token: str = "") -> None:
    """The token is Wayland's proof that the user asked for this, where the desktop gave one."""
    platform = QGuiApplication.platformName()
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    if platform.startswith("wayland"):
        if activation_token:
            os.putenv(TOKEN_VARIABLE, activation_token)  # Qt takes it from there, and removes it.
        if QGuiApplication.focusWindow() is None:
            _appear_anew(window)
    window.show()
    window.raise_()
    window.activateWindow()
    # Just after a hide, Qt has not yet heard that the focus left, so it would not hear it return.
    if QApplication.focusWindow() is window.windowHandle() and not window.isActiveWindow():
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            QApplication.setActiveWindow(window)
    if platform == "xcb":
        QTimer.singleShot(_FOCUS_MS, window, lambda: _insist(window))


def _appear_anew(window: QWidget) -> None:
    """Without a token, Wayland gives the focus only to a window that has just appeared."""
    # A dialog that stayed behind would block the window unseen.
    stack = [window, *filter(None, [QApplication.activeModalWidget()])]
    for each in reversed(stack):
        each.hide()
    for each in stack:
        each.show()


def _insist(window: QWidget) -> None:
    """X11 window managers refuse the focus to a program that Qt saw no input for."""
    if window.isVisible() and not window.isActiveWindow():
        from desktop_search.ui.hotkey.x11 import activate

        activate(window.winId())
