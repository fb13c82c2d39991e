"""Windows: RegisterHotKey, on a thread that does nothing but wait for it."""

import ctypes
import sys
import threading
from ctypes import wintypes

from desktop_search.ui.hotkey.grab import TAKEN, UNSUPPORTED, Chord, HotkeyError, Listener

assert sys.platform == "win32"

_MODIFIERS = {"Alt": 1, "Ctrl": 2, "Shift": 4, "Meta": 8}
_NO_REPEAT = 0x4000
_WM_QUIT, _WM_HOTKEY = 0x12, 0x312
_F1 = 0x70


class WindowsGrab:
    def __init__(self, chord: Chord, listener: Listener) -> None:
        self._listener = listener
        self._has_tried = threading.Event()
        modifiers = sum(_MODIFIERS[name] for name in chord.modifiers) | _NO_REPEAT
        self._thread = threading.Thread(target=self._wait, args=(modifiers, _code_of(chord)), daemon=True)
        self._thread.start()

    def release(self) -> None:
        self._has_tried.wait()  # until then the thread has no message queue
        ctypes.windll.user32.PostThreadMessageW(self._thread.native_id, _WM_QUIT, 0, 0)

    def _wait(self, modifiers: int, code: int) -> None:
        user32, message = ctypes.windll.user32, wintypes.MSG()
        user32.PeekMessageW(ctypes.byref(message), None, 0, 0, 0)  # This gives the thread its message queue.
        is_ours = user32.RegisterHotKey(None, 1, modifiers, code)
        self._has_tried.set()
        if not is_ours:
            self._listener.failed(TAKEN)
            return
        while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            if message.message == _WM_HOTKEY:
                self._listener.pressed()
        user32.UnregisterHotKey(None, 1)


def _code_of(chord: Chord) -> int:
    if number := chord.function_number:
        return _F1 + number - 1
    if chord.key == "Space":
        return ord(" ")
    if len(chord.key) == 1 and chord.key.isascii() and chord.key.isalnum():
        return ord(chord.key)
    raise HotkeyError(UNSUPPORTED)
