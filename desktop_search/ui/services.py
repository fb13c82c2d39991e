"""What every part of the window shares."""

import os
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from desktop_search.drawing.pictures import Pictures
from desktop_search.engine.engine import Engine
from desktop_search.settings.values import Settings
from desktop_search.ui.keymap import Keymap
from desktop_search.ui.lanes import Lane
from desktop_search.ui.look.theme import Theme
from desktop_search.ui.memory import Memory
from desktop_search.ui.monitor import Monitor
from desktop_search.ui.thumbnails import Thumbnails
from desktop_search.ui.wording import legible


class Services(QObject):
    """The engine, the lanes and the other things that every part of the window shares."""

    said = Signal(str)
    warned = Signal(str)

    def __init__(self, engine: Engine, parent: QObject) -> None:
        super().__init__(parent)
        self.engine = engine
        self.pictures = Pictures()
        # Apart, so that nothing slow (a long erasure, a hung PDF, a dead drive) delays a search or an Enter.
        self.lanes: list[Lane] = []
        self.searches, self.drawing, self.opening = map(self._add_lane, ("searches", "drawing", "opening"))
        self.changes, self.errands, self.copying = map(self._add_lane, ("changes", "errands", "copying"))
        self.catching_up = self._add_lane("catching up")
        self.monitor = Monitor(engine, self)
        self.thumbnails = Thumbnails(engine, self._add_lane("thumbnails"), self)
        self.monitor.index_changed.connect(self.thumbnails.drop_departed)
        self.memory = Memory(engine.home, self.errands, self)
        self.keymap = Keymap(self)
        self.theme = Theme(self)
        self.follow_settings(self._apply)

    @property
    def settings(self) -> Settings:
        return self.monitor.settings

    def follow_settings(self, apply: Callable[[Settings], object]) -> None:
        """Calls `apply` now, after every change, and after a refused one, so that controls go back."""
        self.monitor.settings_changed.connect(lambda: apply(self.settings))
        apply(self.settings)

    def configure(self, key: str, value: object) -> None:
        self.change(lambda: self.engine.configure(key, value))

    def change(self, work: Callable[[], object], then: Callable[[], object] | None = None) -> None:
        """Runs work that changes the settings or the folders."""

        def done(_: object) -> None:
            self.monitor.look_now()
            if then:
                then()

        def refused(message: str) -> None:
            self.monitor.settings_changed.emit()
            self.warn(message)

        self.changes.run(work, done, failed=refused)

    def add_folders(self, *folders: str) -> None:
        names = ", ".join(os.path.basename(folder) or folder for folder in folders)
        self.change(lambda: self.engine.add_folder(*folders, wait=False), lambda: self.say(f"Added {names}"))

    def say(self, message: str) -> None:
        """A passing word that something was done."""
        self.said.emit(legible(message))

    def warn(self, message: str) -> None:
        """A failure, which stays on show until the user moves on."""
        self.warned.emit(legible(message))

    def stop(self) -> None:
        self.monitor.close()
        # A worker dies with the lane that started it, which would be logged as a crash.
        self.pictures.close()
        self.thumbnails.close()
        for lane in self.lanes:
            lane.close()

    def finish(self) -> None:
        """After `stop`, waits for the threads and closes the engine."""
        self.monitor.join()
        self.engine.close()
        for lane in self.lanes:
            lane.join()

    def _add_lane(self, name: str) -> Lane:
        self.lanes.append(lane := Lane(name, self.warn, self))
        return lane

    def _apply(self, settings: Settings) -> None:
        self.theme.choose(settings.theme)
        self.keymap.rebind(settings.keys)
        if not settings.history:
            self.memory.clear_history()
