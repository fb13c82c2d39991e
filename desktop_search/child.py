"""Low-priority helper processes that exchange pickles with their parent over pipes.

Unlike multiprocessing's, they never import the parent's main script, and none outlives its parent.
"""

import faulthandler
import gc
import importlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from desktop_search.faults import frames_of
from desktop_search.systems import processes

FROZEN_FLAG = "--child-process"
"""A bundled app has no interpreter to start, so it runs itself with this."""
# One thread for NumPy, and glibc keeps large freed arrays for the next segment instead of zeroing new ones.
WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_MMAP_THRESHOLD_": "33554432",
    "MALLOC_TRIM_THRESHOLD_": "50331648",
}
_FRAMES_SECONDS = 0.1
_START = "import sys; sys.path[:] = sys.argv[2:]; from desktop_search.child import serve; serve(sys.argv[1])"


class Child:
    """A process that runs `handle(message, send)` of the given module for each message sent to it.

    On Linux it dies with the thread that made it, so make it on a thread that lasts.
    """

    def __init__(
        self, module: str, on_message: Callable[[Any], None], on_exit: Callable[[str], None]
    ) -> None:
        """The callbacks run on a thread of their own. `on_exit` gets the status and the last frames."""
        if getattr(sys, "frozen", False):
            command = [sys.executable, FROZEN_FLAG, module]
        else:
            command = [sys.executable, "-c", _START, module, *map(os.path.abspath, sys.path)]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | WORKER_ENVIRONMENT,
            start_new_session=True,
            creationflags=processes.creation_flags,
        )
        self.pid = self._process.pid
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._frames = b""
        self._listener = threading.Thread(target=self._listen_for_frames, daemon=True)
        self._listener.start()
        threading.Thread(target=self._read, args=(on_message, on_exit), daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    def send(self, message: object) -> None:
        """Never waits for the child."""
        self._outbox.put(pickle.dumps(message))

    def kill_for_frames(self) -> str:
        """Kills it, and returns where it was if the system lets us ask."""
        if processes.frames_signal:
            self._process.send_signal(processes.frames_signal)
            time.sleep(_FRAMES_SECONDS)
        self.kill()
        return self._last_frames()

    def kill(self) -> None:
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):  # a process stuck on a dead drive cannot be killed
            self._process.wait(1)

    def _listen_for_frames(self) -> None:
        assert self._process.stderr
        with suppress(OSError), self._process.stderr as pipe:
            self._frames = pipe.read()

    def _last_frames(self) -> str:
        self._listener.join(1)
        return self._frames.decode(errors="replace").strip()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while data := self._outbox.get():
                pipe.write(data)
                pipe.flush()

    def _read(self, on_message: Callable[[Any], None], on_exit: Callable[[str], None]) -> None:
        assert self._process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), self._process.stdout as pipe:
            self.pid = pickle.load(pipe)  # On Windows, what we started may be only a venv's launcher.
            while True:
                on_message(pickle.load(pipe))
        self._outbox.put(None)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_FRAMES_SECONDS)
        self.kill()
        on_exit(f"It ended with status {self._process.returncode}.\n{self._last_frames()}".strip())


def serve(module: str) -> None:
    """The child's main function."""
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Libraries print pieces of the files that they fail on, so only our frames go to the parent.
    frames = os.dup(2)
    # On Windows, importing NumPy hangs if descriptor 0 is a pipe that a thread is reading.
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    faulthandler.enable(frames)
    if processes.frames_signal:
        faulthandler.register(processes.frames_signal, frames)
    processes.lower_priority()
    processes.die_with_parent()
    messages: queue.SimpleQueue[object] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(inbox, messages), daemon=True).start()

    def send(message: object) -> None:
        pickle.dump(message, outbox)
        outbox.flush()

    try:
        send(os.getpid())
        handle = importlib.import_module(module).handle
        gc.freeze()  # or each collection would walk all that was imported
        while True:
            handle(messages.get(), send)
    except BaseException as error:
        os.write(frames, frames_of(error).encode(errors="replace"))
        os._exit(1)


def _receive(inbox: BinaryIO, messages: "queue.SimpleQueue[object]") -> None:
    try:
        while True:
            messages.put(pickle.load(inbox))
    finally:
        os._exit(0)  # the parent is gone, even if the main thread is busy
