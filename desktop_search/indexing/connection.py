"""Calls the writer's socket, which on Windows is a pipe.

`search` starts with this module, and each import would cost it more than the search does. So it has only what
the interpreter loads anyway: `marshal` in place of `json`, and `_socket` in place of `socket`.
"""

import _socket
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    class Transport(Protocol):
        """What a socket and a Windows pipe have in common."""

        def send_bytes(self, data: bytes, /) -> None: ...
        def recv_bytes(self, longest: int, /) -> bytes: ...
        def poll(self, seconds: float, /) -> bool: ...
        def close(self) -> None: ...


KEY_PREFIX = "writer-"
"""An empty file in the runtime folder is named with this, the socket's public name, a dash, and its key."""
SOCKET = "writer.socket"
LONGEST_MESSAGE = 1 << 26
_LONGEST_SOCKET_PATH = 100
_MARSHAL_VERSION = 4
_STALLED_SECONDS = 5
"""How long the other end may stop in the middle of a message."""


class SocketTransport:
    """A transport over a stream socket, which sends each message after its length."""

    def __init__(self, socket: _socket.socket) -> None:
        self._socket = socket

    def send_bytes(self, data: bytes) -> None:
        self._socket.settimeout(_STALLED_SECONDS)
        self._socket.sendall(len(data).to_bytes(4) + data, getattr(_socket, "MSG_NOSIGNAL", 0))

    def recv_bytes(self, longest: int) -> bytes:
        self._socket.settimeout(_STALLED_SECONDS)
        if (length := int.from_bytes(self._read(4))) > longest:
            raise OSError("The message is too long.")
        return self._read(length)

    def poll(self, seconds: float) -> bool:
        """Whether a message has come, or the other end has gone."""
        self._socket.settimeout(seconds)
        try:
            self._socket.recv(1, _socket.MSG_PEEK)
        except TimeoutError:
            return False
        return True

    def close(self) -> None:
        self._socket.close()

    def _read(self, length: int) -> bytes:
        pieces = []
        while length:
            if not (piece := self._socket.recv(min(length, 1 << 20))):
                raise EOFError
            pieces.append(piece)
            length -= len(piece)
        return b"".join(pieces)


class Connection:
    """One end of a call, which carries plain values. Whatever goes wrong with it is an OSError."""

    def __init__(self, transport: "Transport") -> None:
        self._transport = transport

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *error: object) -> None:
        self._transport.close()

    def send(self, message: "Any") -> None:
        self._transport.send_bytes(marshal.dumps(message, _MARSHAL_VERSION))

    def receive(self, seconds: float) -> "Any":
        """Raises TimeoutError if nothing comes in that time."""
        try:
            if not self._transport.poll(seconds):
                raise TimeoutError
            return marshal.loads(self._transport.recv_bytes(LONGEST_MESSAGE))
        except (EOFError, ValueError, TypeError):
            raise ConnectionError from None


def address_of(runtime: str, name: str) -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\desktop-search-{name}"
    path = os.path.join(runtime, SOCKET)
    return path if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH else f"/tmp/desktop-search-{name}/{SOCKET}"


def call(runtime: str, topic: str, body: "Any" = None) -> Connection:
    """Raises TimeoutError if the writer takes no more callers, and another OSError if there is none."""
    for entry in os.listdir(runtime):
        if entry.startswith(KEY_PREFIX):
            name, _, key = entry.removeprefix(KEY_PREFIX).partition("-")
            break
    else:
        raise FileNotFoundError
    transport = connect(address_of(runtime, name))
    try:
        transport.send_bytes(os.fsencode(key))
        (connection := Connection(transport)).send((topic, body))
    except OSError:
        transport.close()
        raise
    return connection


def connect(address: str) -> "Transport":
    if sys.platform == "win32":
        from multiprocessing.connection import Client

        return Client(address)
    # After a crash, someone else could make a socket at the old address under /tmp.
    if os.stat(address).st_uid != os.geteuid():
        raise PermissionError
    socket = _socket.socket(_socket.AF_UNIX)
    try:
        socket.settimeout(_STALLED_SECONDS)
        socket.connect(address)
    except OSError as error:
        socket.close()
        raise TimeoutError if isinstance(error, BlockingIOError) else error from None
    return SocketTransport(socket)
