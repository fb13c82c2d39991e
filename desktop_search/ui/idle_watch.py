"""Makes the app nearly free while nobody is using it."""

from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QGuiApplication

from desktop_search.errors import DesktopSearchError
from desktop_search.systems import processes
from desktop_search.ui.services import Services
from desktop_search.ui.window import Window

_IDLE_MS = 10_000
_HIDDEN_MS = 1_000


class IdleWatch(QObject):
    """A timer that stills the caret and gives memory back once the window is left alone."""

    def __init__(self, services: Services, window: Window) -> None:
        super().__init__(window)
        self._services = services
        self._blink_ms = QGuiApplication.styleHints().cursorFlashTime()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._rest)
        self._timer.start(_IDLE_MS)
        window.installEventFilter(self)
        window.search.box.cursorPositionChanged.connect(self._wake)
        window.search.hits.moved.connect(self._wake)
        services.monitor.index_changed.connect(lambda: self._timer.start(_IDLE_MS))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide:
            self._timer.start(_HIDDEN_MS)
        elif event.type() == QEvent.Type.WindowActivate:
            self._wake()
        return False

    def _wake(self) -> None:
        self._timer.start(_IDLE_MS)
        QGuiApplication.styleHints().setCursorFlashTime(self._blink_ms)

    def _rest(self) -> None:
        QGuiApplication.styleHints().setCursorFlashTime(0)  # each blink repaints the box
        self._services.errands.run(self._release_memory, topic="rest")

    def _release_memory(self) -> None:
        with suppress(DesktopSearchError):  # the monitor reports it
            self._services.engine.rest()
        processes.release_free_memory()
