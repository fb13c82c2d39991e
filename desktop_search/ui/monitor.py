"""Notices what changes by itself or from the command line: the index, the writer's progress, the settings."""

import sys
import threading
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Qt, Signal

from desktop_search.engine.engine import Engine
from desktop_search.errors import DesktopSearchError
from desktop_search.indexing.news import Follower
from desktop_search.records.status import Progress
from desktop_search.settings.values import Settings
from desktop_search.ui.system.instance import waiting_messages
from desktop_search.ui.wording import explain_error

_BUSY_SECONDS = 0.2
_HIDDEN_SECONDS = 3.0
"""The least time between looks, while many files are being indexed and while nobody sees the window."""
_MANY_FILES = 20


@dataclass(frozen=True)
class _State:
    """The settings, the progress and the generation, as they were at one look."""

    settings: Settings = field(default_factory=Settings)
    progress: Progress = field(default_factory=Progress)
    generation: int | None = None
    trouble: str | None = None


class Monitor(QObject):
    """What the window knows of the index.

    It looks again, on a thread of its own, when the writer has news, and wakes the GUI thread only when
    something differs.
    """

    settings_changed = Signal()
    index_changed = Signal()
    progress_changed = Signal()
    launched_again = Signal()
    _observed = Signal(object)

    def __init__(self, engine: Engine, parent: QObject) -> None:
        super().__init__(parent)
        self._engine = engine
        try:
            self._state = _State(engine.settings)  # the first paint needs the theme and the folders
        except (DesktopSearchError, OSError) as error:
            self._state = _State(trouble=explain_error(error))
        self._is_visible = False
        self._is_closed = False
        self._has_news = threading.Event()
        self._is_urgent = threading.Event()
        self._follower = Follower(engine.home, self._hear)
        self._observed.connect(self._announce, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._keep_looking, name="monitor", daemon=True)

    @property
    def settings(self) -> Settings:
        return self._state.settings

    @property
    def progress(self) -> Progress:
        return self._state.progress

    @property
    def notice(self) -> str | None:
        """What is wrong with the index, if anything."""
        return self._state.progress.notice or self._state.trouble

    def start(self) -> None:
        self._thread.start()
        self._follower.start()

    def set_visible(self, is_visible: bool) -> None:
        self._is_visible = is_visible
        self.look_now()

    def look_now(self) -> None:
        self._is_urgent.set()
        self._has_news.set()

    def close(self) -> None:
        self._is_closed = True
        self._follower.close()
        self.look_now()

    def join(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _hear(self) -> None:
        self._has_news.set()
        if waiting_messages(self._engine.home) and not self._is_closed:
            self.launched_again.emit()

    def _keep_looking(self) -> None:
        state, is_watching = self._state, False
        while True:
            self._has_news.clear()
            self._is_urgent.clear()
            if self._is_closed:
                return
            new = state
            try:
                new = replace(new, settings=self._engine.settings, trouble=None)
                if not is_watching:
                    self._engine.watch()
                    is_watching = True
                new = replace(new, progress=self._engine.progress())
                new = replace(new, generation=self._engine.generation())
            except Exception as error:  # whatever it is, the window must hear of it, and of its end
                new = replace(new, generation=None, trouble=explain_error(error))
                if new != state and not isinstance(error, DesktopSearchError | OSError):
                    sys.excepthook(type(error), error, error.__traceback__)
            if new != state and not self._is_closed:
                self._observed.emit(state := new)
            if not self._is_visible:
                self._is_urgent.wait(_HIDDEN_SECONDS)
            elif state.progress.total - state.progress.done > _MANY_FILES:
                self._is_urgent.wait(_BUSY_SECONDS)
            self._has_news.wait()

    def _announce(self, new: _State) -> None:
        if self._is_closed:
            return
        old, self._state = self._state, new
        if new.settings != old.settings:
            self.settings_changed.emit()
        if new.generation != old.generation:
            self.index_changed.emit()
        self.progress_changed.emit()
