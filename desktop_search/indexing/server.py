"""The writer's end of its socket: the one place where other processes of the same user reach the app."""

import hmac
import os
import secrets
import shutil
import socket
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from desktop_search.disk import Disk
from desktop_search.indexing.connection import (
    KEY_PREFIX,
    SOCKET,
    Connection,
    SocketTransport,
    address_of,
    connect,
)
from desktop_search.settings.home import Home

if TYPE_CHECKING:
    from desktop_search.indexing.connection import Transport

Responder = Callable[[Connection, Any], None]
"""Takes a call and its body, and returns when the call is over."""
_BACKLOG = 16
_GREETING_SECONDS = 5


class Server:
    """A listener that hands each call to the responder for its topic, on a thread of its own.

    A caller proves itself with a key. That is the name of an empty file, which even a full disk has room for.
    """

    def __init__(self, home: Home, responders: Mapping[str, Responder]) -> None:
        self._responders = responders
        name, key = secrets.token_hex(8), secrets.token_hex(16)
        self._key = key.encode()
        self._key_file = home.runtime / f"{KEY_PREFIX}{name}-{key}"
        self._is_closed = False
        self._address = address_of(str(home.runtime), name)
        for stale in (*home.runtime.glob(f"{KEY_PREFIX}*"), home.runtime / SOCKET):
            Disk().remove(stale)
        folder = Path(self._address).parent
        self._spare_folder = None if os.name == "nt" or folder == home.runtime else folder
        if self._spare_folder:
            os.mkdir(self._spare_folder, 0o700)
        self._accept, self._stop_listening = _listen(self._address)
        self._key_file.touch(0o600)
        self._thread = threading.Thread(target=self._serve, name="writer's socket", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_closed = True
        with suppress(OSError):
            self._key_file.unlink()
        with suppress(OSError):
            connect(self._address).close()  # nothing else ends a wait in accept() on every system
        self._thread.join(1)
        with suppress(OSError):
            self._stop_listening()
        if self._spare_folder:
            shutil.rmtree(self._spare_folder, ignore_errors=True)

    def _serve(self) -> None:
        while not self._is_closed:
            with suppress(OSError):
                threading.Thread(target=self._answer, args=(self._accept(),), daemon=True).start()

    def _answer(self, transport: "Transport") -> None:
        # A caller of another version may send anything. It finds the line dead, and works by itself.
        with (
            suppress(OSError, EOFError, ValueError, KeyError, TypeError),
            Connection(transport) as connection,
        ):
            if hmac.compare_digest(transport.recv_bytes(len(self._key)), self._key):
                topic, body = connection.receive(_GREETING_SECONDS)
                self._responders[topic](connection, body)


def _listen(address: str) -> tuple[Callable[[], "Transport"], Callable[[], None]]:
    """A way to wait for the next caller, and a way to stop."""
    if sys.platform == "win32":
        from multiprocessing.connection import Listener

        pipe = Listener(address, backlog=_BACKLOG)
        return pipe.accept, pipe.close
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address)
    os.chmod(address, 0o600)
    listener.listen(_BACKLOG)

    def stop() -> None:
        listener.close()
        os.unlink(address)

    return lambda: SocketTransport(listener.accept()[0]), stop
