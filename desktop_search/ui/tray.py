"""The tray icon. Nothing depends on it: some desktops have no tray."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from desktop_search.desktop_entry import APP_NAME
from desktop_search.ui.services import Services
from desktop_search.ui.wording import progress_text

_RETRY_MS = 5000


class Tray(QSystemTrayIcon):
    """The icon in the system tray, with its menu."""

    def __init__(self, services: Services, window: QWidget, show_window: Callable[[], None]) -> None:
        super().__init__(window.windowIcon(), window)
        self._monitor = services.monitor
        menu = QMenu(window)
        self._status = menu.addAction("")
        self._status.setEnabled(False)
        menu.addSeparator()
        menu.addAction("Search…", show_window)
        self._pause = menu.addAction("", services.keymap["pause"].trigger)
        for name in ("folders", "settings"):
            menu.addAction(services.keymap[name].text(), services.keymap[name].trigger)
        menu.addSeparator()
        menu.addAction("Quit", services.keymap["quit"].trigger)
        self.setContextMenu(menu)
        self.activated.connect(lambda why: show_window() if why == self.ActivationReason.Trigger else None)
        services.monitor.progress_changed.connect(self._describe)
        self._describe()

    def appear(self, tries: int = 12) -> None:
        """At login the tray may start after us."""
        if self.isSystemTrayAvailable():
            self.show()
        elif tries:
            QTimer.singleShot(_RETRY_MS, self, lambda: self.appear(tries - 1))

    def _describe(self) -> None:
        status = "Needs attention" if self._monitor.notice else progress_text(self._monitor.progress)
        self._status.setText(status or "Up to date")
        self._pause.setText("Resume indexing" if self._monitor.settings.paused else "Pause indexing")
        self.setToolTip(f"{APP_NAME}: {self._status.text()}")
