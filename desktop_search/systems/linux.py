"""What Linux adds to POSIX."""

import signal
import sys
from typing import Any

from desktop_search.systems.portable import Conventions, Processes

LINUX_CONVENTIONS = Conventions(has_menu_entries=True)
_SET_PARENT_DEATH_SIGNAL = 1

assert sys.platform != "win32" and sys.platform != "darwin"


class LinuxProcesses(Processes):
    def release_free_memory(self) -> None:
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)

    def die_with_parent(self) -> None:
        import ctypes

        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, int(signal.SIGKILL))

    def _lower_priority(self, process: Any, to_idle: bool) -> None:
        import psutil

        super()._lower_priority(process, to_idle)
        process.ionice(*((psutil.IOPRIO_CLASS_IDLE, None) if to_idle else (psutil.IOPRIO_CLASS_BE, 7)))
