"""Lets other processes of the same user reach the one that writes. JSON over a local socket or pipe."""

import hashlib
import hmac
import json
import os
import secrets
import shutil
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any

from desktop_search.disk import Disk
from desktop_search.indexing.requests import Outcome, Request
from desktop_search.records.status import Progress
from desktop_search.settings.home import Home

_KEY_PREFIX = "writer-"
_LONGEST_SOCKET_PATH = 100
_LONGEST_MESSAGE = 1 << 24
_SILENT_SECONDS = 15
"""A writer that is at work on a request reports ten times a second."""
_STATUS_SECONDS = 2
SILENT = "Another Desktop Search process holds the index and does not answer. Resume it or quit it."

Ask = Callable[[Request, Callable[[Progress], None]], Outcome | None]


def _address(home: Home, key: str) -> str:
    name = f"desktop-search-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    if os.name == "nt":
        return rf"\\.\pipe\{name}"
    path = home.runtime / "writer.socket"
    return str(path) if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH else f"/tmp/{name}/writer.socket"


class Server:
    """The writer's end. Its key is the name of an empty file, which even a full disk has room for."""

    def __init__(self, home: Home, ask: Ask, progress: Callable[[], Progress]) -> None:
        self._ask = ask
        self._progress = progress
        self._key = secrets.token_hex(16)
        self._key_file = home.runtime / f"{_KEY_PREFIX}{self._key}"
        self._is_closed = False
        self._address = _address(home, self._key)
        for stale in (*home.runtime.glob(f"{_KEY_PREFIX}*"), home.runtime / "writer.socket"):
            Disk().remove(stale)
        folder = Path(self._address).parent
        self._spare_folder = None if os.name == "nt" or folder == home.runtime else folder
        if self._spare_folder:
            os.mkdir(self._spare_folder, 0o700)
        self._listener = Listener(self._address, backlog=16)
        if os.name != "nt":
            os.chmod(self._address, 0o600)
        self._key_file.touch(0o600)
        self._thread = threading.Thread(target=self._accept, name="writer's socket", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_closed = True
        with suppress(OSError):
            _connect(self._address).close()  # nothing else ends a wait in accept() on every system
        self._thread.join(1)
        with suppress(OSError):
            self._listener.close()
        with suppress(OSError):
            self._key_file.unlink()
        if self._spare_folder:
            shutil.rmtree(self._spare_folder, ignore_errors=True)

    def _accept(self) -> None:
        while not self._is_closed:
            with suppress(OSError):
                threading.Thread(target=self._answer, args=(self._listener.accept(),), daemon=True).start()

    def _answer(self, connection: Connection) -> None:
        with suppress(OSError, EOFError, ValueError, KeyError, TypeError), connection:
            message = _receive(connection)
            if not hmac.compare_digest(message["key"], self._key):
                return
            _send(connection, progress=asdict(self._progress()))
            if message["request"]:
                outcome = self._ask(
                    Request(**message["request"]),
                    lambda progress: _send(connection, progress=asdict(progress)),
                )
                if outcome:
                    _send(connection, outcome=asdict(outcome))


def ask_writer(
    home: Home, request: Request | None, on_progress: Callable[[Progress], None]
) -> Outcome | None:
    """None if no writer is running, or it stopped first."""
    patience = _SILENT_SECONDS if request else _STATUS_SECONDS
    try:
        key = next(home.runtime.glob(f"{_KEY_PREFIX}*")).name.removeprefix(_KEY_PREFIX)
        with _connect(_address(home, key)) as connection:
            _send(connection, key=key, request=request and asdict(request))
            while connection.poll(patience):
                message = _receive(connection)
                if "outcome" in message:
                    return Outcome(**message["outcome"])
                on_progress(Progress(**message["progress"]))
    except (TimeoutError, BlockingIOError):
        pass  # its queue of callers is full
    except (StopIteration, OSError, EOFError, ValueError, KeyError):
        return None
    return Outcome(error=SILENT)


def writer_progress(home: Home) -> Progress | None:
    """None if no writer is running."""
    heard: list[Progress] = []
    silence = ask_writer(home, None, heard.append)
    if silence:
        heard.append(Progress(notice=silence.error, has_failed=True))
    return heard[0] if heard else None


def _connect(address: str) -> Connection:
    if sys.platform == "win32":
        return Client(address)
    with socket.socket(socket.AF_UNIX) as client:
        client.settimeout(_STATUS_SECONDS)
        client.connect(address)
        client.setblocking(True)
        return Connection(client.detach())


def _send(connection: Connection, **message: object) -> None:
    connection.send_bytes(json.dumps(message).encode())


def _receive(connection: Connection) -> Any:
    return json.loads(connection.recv_bytes(_LONGEST_MESSAGE))
