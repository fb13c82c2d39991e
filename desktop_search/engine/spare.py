"""An engine for a process that stays up and answers other programs now and then."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from desktop_search.engine.engine import Engine
from desktop_search.errors import DesktopSearchError
from desktop_search.settings.home import Home
from desktop_search.systems import file_system, processes

_IDLE_SECONDS = 60
_LOOK_SECONDS = 1


class SpareEngine:
    """An engine that is open only while it is in demand, and is lent to one thread at a time.

    The window's engine never waits for its turn, nor loses what it remembers of the latest keystroke.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._engine: Engine | None = None
        self._returned_at = 0.0

    @contextmanager
    def borrowed(self, patience: float = -1) -> Iterator[Engine]:
        """Raises TimeoutError if another thread keeps it for `patience` seconds."""
        if not self._lock.acquire(timeout=patience):
            raise TimeoutError
        try:
            if not self._engine:
                self._engine = Engine(self._home)
                threading.Thread(target=self._mind, args=(self._engine,), name="spare", daemon=True).start()
            yield self._engine
        finally:
            if file_system.locks_open_files and self._engine:
                self._engine.close()  # Windows will not delete a file that is mapped
            self._returned_at = time.monotonic()
            self._lock.release()

    def _mind(self, engine: Engine) -> None:
        while True:
            time.sleep(_LOOK_SECONDS)
            with self._lock:
                if time.monotonic() > self._returned_at + _IDLE_SECONDS:
                    self._engine = None
                    break
                if not file_system.locks_open_files:
                    with suppress(DesktopSearchError, OSError):  # the next search reports it
                        engine.generation()  # which lets go of the files that have been erased
        engine.close()
        processes.release_free_memory()
