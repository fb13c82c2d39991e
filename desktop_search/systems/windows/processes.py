"""Processes on Windows."""

import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from desktop_search.systems.portable import Processes

assert sys.platform == "win32"

from desktop_search.systems.windows.kernel import kernel  # noqa: E402

_NO_CONSOLE_WINDOW = 0x08000000
_ANY_PROCESS = -1


class WindowsProcesses(Processes):
    creation_flags = _NO_CONSOLE_WINDOW
    signal_seconds = 0.5  # a signal does not end a wait

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def allow_others_the_focus(self) -> None:
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)

    def windowless(self, program: str) -> str:
        twin = Path(program).with_name(
            "desktop-search-gui.exe" if getattr(sys, "frozen", False) else "pythonw.exe"
        )
        return str(twin) if twin.exists() else program

    @contextmanager
    def outside_bundle(self) -> Iterator[dict[str, str]]:
        """The shell passes on our own environment and folder of DLLs, so those change meanwhile."""
        with self._lock, super().outside_bundle() as environment:
            if not (bundle := getattr(sys, "_MEIPASS", None)):
                yield environment
                return
            folders = environment.get("PATH", "").split(os.pathsep)
            environment["PATH"] = os.pathsep.join(
                each for each in folders if not Path(each).is_relative_to(bundle)
            )
            ours = {name: value for name, value in os.environ.items() if environment.get(name) != value}
            # Unlike SetDllDirectory this is not inherited, and it lets our other threads go on importing.
            with os.add_dll_directory(bundle):
                try:
                    kernel.SetDllDirectoryW(None)
                    for name in ours.keys() - environment.keys():
                        del os.environ[name]
                    os.environ["PATH"] = environment["PATH"]
                    yield environment
                finally:
                    os.environ.update(ours)
                    kernel.SetDllDirectoryW(bundle)

    def _lower_priority(self, process: Any, to_idle: bool) -> None:
        import psutil

        process.nice(psutil.IDLE_PRIORITY_CLASS if to_idle else psutil.BELOW_NORMAL_PRIORITY_CLASS)
        process.ionice(psutil.IOPRIO_VERYLOW if to_idle else psutil.IOPRIO_LOW)
