"""What concerns the whole process: Qt's event loop, signals, the garbage collector, the log and the exit."""

import gc
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

from desktop_search.desktop_entry import APP_ID, APP_NAME
from desktop_search.engine.engine import Engine
from desktop_search.faults import LogFile
from desktop_search.settings.home import Home
from desktop_search.ui.application import Application
from desktop_search.ui.system.instance import Instance, Message

_CLOSING_SECONDS = 0.6
_COLLECTION_MS = 5_000
_SWITCH_SECONDS = 0.0002


def run(home: Home, instance: Instance, message: Message, prepare: Callable[[Engine], None]) -> int:
    qt = start_qt()
    _log_faults(home)
    application = Application(engine := Engine(home), qt)
    application.quit_requested.connect(lambda: qt.exit(0))

    def obey_later_launches() -> None:
        for later in instance.take_messages():
            application.obey(later)

    def start() -> None:
        prepare(engine)
        application.start()

    application.services.monitor.launched_again.connect(obey_later_launches)
    with _quitting_on_signals(qt):
        application.obey(message)
        QTimer.singleShot(50, application, start)
        code = qt.exec()
    application.stop()
    closing = threading.Thread(target=application.services.finish, daemon=True)
    closing.start()
    closing.join(_CLOSING_SECONDS)
    if closing.is_alive():
        os._exit(code)  # the index survives a crash, so it survives this
    return code


def start_qt() -> QApplication:
    # A paint gives up the interpreter's lock many times, and by default may wait 5 ms to get it back.
    sys.setswitchinterval(_SWITCH_SECONDS)
    qt = QApplication([APP_ID])
    qt.setApplicationName(APP_ID)
    qt.setApplicationDisplayName(APP_NAME)
    qt.setDesktopFileName(APP_ID)
    qt.setQuitOnLastWindowClosed(False)
    qt.setStyle("Fusion")  # the one style that takes our colours alike on every system
    _collect_garbage_on_this_thread(qt)
    return qt


def _collect_garbage_on_this_thread(qt: QApplication) -> None:
    """The collector runs on whichever thread allocates, and destroying a Qt object there crashes."""
    gc.disable()
    gc.freeze()  # the modules, which would be most of every full collection

    def collect() -> None:
        young, middle, old = gc.get_count()
        if young > gc.get_threshold()[0]:
            is_unseen = qt.activeWindow() is None
            gc.collect(2 if old > 3 and is_unseen else 1 if middle > 3 else 0)

    timer = QTimer(qt, interval=_COLLECTION_MS)
    timer.timeout.connect(collect)
    timer.start()


@contextmanager
def _quitting_on_signals(qt: QApplication) -> Iterator[None]:
    """Python handles a signal only when it next runs, so the signal has to wake Qt's loop."""
    receiver, sender = socket.socketpair()
    with receiver, sender:
        sender.setblocking(False)
        signal.set_wakeup_fd(sender.fileno())
        notifier = QSocketNotifier(receiver.fileno(), QSocketNotifier.Type.Read, qt)
        notifier.activated.connect(lambda: qt.exit(0))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        yield
        notifier.setEnabled(False)
        signal.set_wakeup_fd(-1)


def _log_faults(home: Home) -> None:
    log, handler = logging.getLogger(__name__), LogFile(home.logs / "window.log")
    for name in (__name__, "desktop_search.engine", "desktop_search.drawing"):
        logging.getLogger(name).addHandler(handler)

    def record(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("Unexpected error", exc_info=(kind, error, trace))
        sys.__excepthook__(kind, error, trace)

    sys.excepthook = record
