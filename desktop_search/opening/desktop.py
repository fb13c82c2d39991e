"""What each system's desktop must offer, and the starting of its programs."""

import subprocess
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from desktop_search.errors import DesktopSearchError
from desktop_search.systems import processes

_REFUSAL_SECONDS = 0.3
"""A program that fails does so at once. One that works may last for hours."""


class OpeningError(DesktopSearchError):
    """A failure to hand a file to any program."""


class Handler(Protocol):
    """A program that the system lists for a type of file."""

    @property
    def name(self) -> str:
        """The program's name as the user knows it."""

    @property
    def program(self) -> str:
        """Its file or its bundle identifier, by which `places` knows it."""

    def open(self, path: Path) -> bool:
        """False if it failed at once. Likewise `run`."""

    def run(self, arguments: Sequence[str]) -> bool:
        """The last argument names the file."""


class Desktop(Protocol):
    """One system's associations and file manager. Each system has a module with these functions."""

    def default_handler(self, path: Path) -> Handler | None:
        """None if there is none that we can start ourselves."""

    def handlers(self, path: Path) -> Sequence[Handler]: ...

    def open_as_usual(self, path: Path) -> bool:
        """Opens a file as a double click does, so it may run a program."""

    def reveal(self, paths: Sequence[Path]) -> bool:
        """They are all in one folder."""


def start(command: Sequence[str | Path], folder: str | None = None) -> bool:
    """False if the program is missing or fails at once."""
    try:
        with processes.outside_bundle() as environment:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
    except OSError:
        return False
    reaper = threading.Thread(target=process.wait, daemon=True)
    reaper.start()
    reaper.join(_REFUSAL_SECONDS)
    return not process.returncode
