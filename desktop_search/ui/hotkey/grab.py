"""What each window system's module is given, and what it must offer."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from desktop_search.errors import DesktopSearchError


class HotkeyError(DesktopSearchError):
    """The system would not give us the key."""


class Chord(NamedTuple):
    key: str
    """Qt's name for it: "Space", "F", "F12"."""
    modifiers: frozenset[str]
    """Among "Ctrl", "Alt", "Shift" and "Meta"."""

    @property
    def function_number(self) -> int | None:
        return int(self.key[1:]) if self.key[0] == "F" and self.key[1:].isdigit() else None


class Press(Protocol):
    """What is called for each press of the hotkey, with Wayland's leave to take the focus if there is one."""

    def __call__(self, activation_token: str = "") -> None: ...


class Listener(NamedTuple):
    """Any thread may call these."""

    pressed: Press
    failed: Callable[[str], None]


class Grab(Protocol):
    """Made from a `Chord` and a `Listener`. It raises `HotkeyError`, or reports a later failure."""

    def release(self) -> None: ...


TAKEN = "Another program has that hotkey."
UNSUPPORTED = "That key cannot be a hotkey: choose a letter, a digit, Space or a function key."
