"""The running app: the window, and what carries on while it is hidden."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from desktop_search.desktop_entry import set_start_at_login
from desktop_search.disk import Disk
from desktop_search.engine.engine import Engine
from desktop_search.opening.files import open_file
from desktop_search.query.synonyms import TEMPLATE
from desktop_search.systems import conventions
from desktop_search.ui.hotkey.hotkey import Hotkey
from desktop_search.ui.idle_watch import IdleWatch
from desktop_search.ui.services import Services
from desktop_search.ui.system.instance import Message, Wish
from desktop_search.ui.tray import Tray
from desktop_search.ui.window import Window


class Application(QObject):
    """The running app, which owns the window and all that carries on while it is hidden."""

    quit_requested = Signal()

    def __init__(self, engine: Engine, parent: QObject) -> None:
        super().__init__(parent)
        self.services = services = Services(engine, self)
        self.hotkey = Hotkey(self)
        self.window = Window(services, self.hotkey)
        self.tray = Tray(services, self.window, self.summon)
        self._idle_watch = IdleWatch(services, self.window)
        self.hotkey.pressed.connect(self._toggle)
        services.keymap.handle(
            self.window,
            pause=lambda: services.change(lambda: engine.configure("paused", not engine.settings.paused)),
            catch_up=lambda: services.catching_up.run(
                engine.index, lambda _: services.say("The index is up to date"), topic="index"
            ),
            clear_history=self._clear_history,
            synonyms=lambda: services.opening.run(lambda: _edit_synonyms(engine.home.synonyms)),
            quit=self.quit_requested.emit,
        )

    def start(self) -> None:
        """Everything that can wait until the window has been painted."""
        services = self.services
        services.monitor.start()
        services.follow_settings(lambda settings: self.hotkey.bind(settings.hotkey))
        self.tray.appear()
        if services.settings.start_at_login:  # the app may have moved since the entry was written
            services.errands.run(lambda: set_start_at_login(services.engine.home, True))
        if conventions.has_dock:
            qt = QGuiApplication.instance()
            assert isinstance(qt, QGuiApplication)
            qt.applicationStateChanged.connect(self._on_state)

    def summon(self) -> None:
        self.window.summon()

    def obey(self, message: Message) -> None:
        if message.wish is Wish.TOGGLE:
            self._toggle(message.activation_token)
        elif message.wish is not Wish.STAY:
            self.window.summon(message.activation_token)
        if message.wish is Wish.SEARCH:
            self.window.search.box.write(message.query)

    def stop(self) -> None:
        """Returns at once. `services.finish` waits for the rest."""
        self.window.hide()
        self.tray.hide()
        self.hotkey.release()
        self.services.stop()

    def _toggle(self, activation_token: str) -> None:
        if self.window.isVisible() and self.window.isActiveWindow():
            self.window.hide()
        else:
            self.window.summon(activation_token)

    def _on_state(self, state: Qt.ApplicationState) -> None:
        """All that Qt says of a click on the Dock's icon is that the app became active."""
        if state == Qt.ApplicationState.ApplicationActive and not self.window.isVisible():
            self.summon()

    def _clear_history(self) -> None:
        self.services.memory.clear_history()
        self.services.say("The search history is cleared")


def _edit_synonyms(path: Path) -> None:
    if not path.exists():
        Disk().make_folder(path.parent)
        Disk().write_atomically(path, TEMPLATE.encode())
    open_file(path)
