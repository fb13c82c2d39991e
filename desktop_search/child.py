"""Low-priority helper processes that exchange pickles with their parent over pipes.

Unlike multiprocessing's, they never import the parent's main script, and none outlives its parent.
"""

import faulthandler
import importlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from desktop_search.faults import frames_of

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
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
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
        if sys.platform != "win32":
            self._process.send_signal(signal.SIGUSR1)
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
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    faulthandler.enable(frames)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, frames)
    lower_priority()
    _die_with_parent()
    messages: queue.SimpleQueue[object] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(inbox, messages), daemon=True).start()

    def send(message: object) -> None:
        pickle.dump(message, outbox)
        outbox.flush()

    try:
        handle = importlib.import_module(module).handle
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


def lower_priority(to_idle: bool = False) -> None:
    """Threads that are started later inherit it."""
    import psutil

    with suppress(psutil.Error, OSError):
        process = psutil.Process()
        if sys.platform == "win32":
            process.nice(psutil.IDLE_PRIORITY_CLASS if to_idle else psutil.BELOW_NORMAL_PRIORITY_CLASS)
            process.ionice(psutil.IOPRIO_VERYLOW if to_idle else psutil.IOPRIO_LOW)
        else:
            process.nice(max(19 if to_idle else 10, process.nice()))
        if sys.platform == "linux":
            process.ionice(*((psutil.IOPRIO_CLASS_IDLE, None) if to_idle else (psutil.IOPRIO_CLASS_BE, 7)))


def release_free_memory() -> None:
    """glibc keeps freed memory until it is asked."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)


def _die_with_parent() -> None:
    """Covers a library that hangs while it holds the interpreter's lock."""
    if sys.platform == "linux":
        import ctypes

        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, int(signal.SIGKILL))
