"""One window for each home. A lock decides who it is, and a later launch leaves it a message.

The writer's socket wakes the window for it. The message itself is a file, so that it also arrives, a little
later, when the writer is suspended or cannot start.
"""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import filelock

from desktop_search.disk import Disk
from desktop_search.errors import DesktopSearchError
from desktop_search.indexing.news import wake_followers
from desktop_search.settings.home import Home
from desktop_search.systems import processes

TOKEN_VARIABLE = "XDG_ACTIVATION_TOKEN"
_PATIENCE_SECONDS = 10
_PREFIX = "message-"


class Wish(StrEnum):
    """What a later launch asks of the running window."""

    SHOW = "show"
    TOGGLE = "toggle"
    STAY = "stay"
    SEARCH = "search"


class Message(NamedTuple):
    """What a launch asks of the window."""

    wish: Wish
    query: str = ""
    activation_token: str = ""
    """Wayland's leave to take the focus, which the desktop gave to that launch."""


class Instance:
    """A claim to be the window of a home. It lasts as long as the process."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = filelock.FileLock(home.runtime / "window.lock", mode=0o600, thread_local=False)

    def claim_or_tell(self, message: Message) -> bool:
        """True if this process is now the instance, and False if the running one has taken the message."""
        Disk().make_folder(self._home.runtime)
        if self._claim():
            return True
        processes.allow_others_the_focus()
        # Without a query or a token the file is empty, so a full disk has room for it.
        draft = self._home.runtime / f"draft-{secrets.token_hex(8)}"
        file = draft.with_name(f"{_PREFIX}{secrets.token_hex(8)}.{message.wish}")
        try:
            with Disk().create(draft) as content:
                content.write(os.fsencode(f"{message.query}\0{message.activation_token}".rstrip("\0")))
            draft.rename(file)
            wake_followers(self._home)
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while file.exists():
                if self._claim():  # the other one was just quitting
                    return True
                if time.monotonic() > deadline:
                    raise DesktopSearchError(
                        "Desktop Search is running but does not answer. End it and try again."
                    )
                time.sleep(0.005)
        finally:
            draft.unlink(missing_ok=True)
            file.unlink(missing_ok=True)
        return False

    def take_messages(self) -> Iterator[Message]:
        for file in waiting_messages(self._home):
            with suppress(OSError, ValueError):
                age, content = time.time() - file.stat().st_mtime, os.fsdecode(file.read_bytes())
                Disk().remove(file)
                if age < _PATIENCE_SECONDS:  # an older one is from a launch that was killed
                    query, _, token = content.partition("\0")
                    yield Message(Wish(file.suffix[1:]), query, token)

    def _claim(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            return False
        return True


def waiting_messages(home: Home) -> list[Path]:
    try:
        return [home.runtime / name for name in os.listdir(home.runtime) if name.startswith(_PREFIX)]
    except OSError:
        return []
