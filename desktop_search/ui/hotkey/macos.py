"""macOS: a Carbon hotkey, which needs no accessibility permission."""

import ctypes

import objc  # type: ignore[import-not-found]
from quickmachotkey import constants, mask, quickHotKey

from desktop_search.ui.hotkey.grab import TAKEN, UNSUPPORTED, Chord, HotkeyError, Listener

# Qt calls the Command key Ctrl, and the Control key Meta.
_MODIFIERS = {"Ctrl": "cmdKey", "Meta": "controlKey", "Alt": "optionKey", "Shift": "shiftKey"}
_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
_EXCLUSIVE, _ALREADY_EXISTS = 1, -9878
_FUNCTION_MODIFIER = 1 << 17


class MacGrab:
    def __init__(self, chord: Chord, listener: Listener) -> None:
        name = f"kVK_ANSI_{chord.key}" if len(chord.key) == 1 else f"kVK_{chord.key}"
        if (code := getattr(constants, name, None)) is None:
            raise HotkeyError(UNSUPPORTED)
        modifiers = mask(*(getattr(constants, _MODIFIERS[modifier]) for modifier in chord.modifiers))
        carbon = ctypes.CDLL(_CARBON)
        if (code, modifiers) in _system_shortcuts(carbon):
            raise HotkeyError("macOS uses that key. Choose another, or free it in Keyboard Shortcuts.")
        if status := _try_registering(carbon, code, modifiers):
            raise HotkeyError(
                TAKEN if status == _ALREADY_EXISTS else f"macOS refused that hotkey ({status})."
            )
        # A plain function, because the library sets attributes on it.
        self._handler = quickHotKey(virtualKey=code, modifierMask=modifiers)(lambda: listener.pressed())

    def release(self) -> None:
        self._handler.unregister()


def _system_shortcuts(carbon: ctypes.CDLL) -> set[tuple[int, int]]:
    """Registering one of these succeeds, but the key never arrives."""
    array = ctypes.c_void_p()
    if carbon.CopySymbolicHotKeys(ctypes.pointer(array)) or not array:
        return set()
    try:
        return {
            (entry["kHISymbolicHotKeyCode"], entry["kHISymbolicHotKeyModifiers"] & ~_FUNCTION_MODIFIER)
            for entry in objc.objc_object(c_void_p=array.value)
            if entry["kHISymbolicHotKeyEnabled"]
        }
    finally:
        carbon.CFRelease(array)


def _try_registering(carbon: ctypes.CDLL, code: int, modifiers: int) -> int:
    """Carbon's status, which the library keeps to itself."""
    carbon.GetEventDispatcherTarget.restype = ctypes.c_void_p
    target, hotkey = ctypes.c_void_p(carbon.GetEventDispatcherTarget()), ctypes.c_void_p()
    identity = ctypes.c_uint64(1)  # An EventHotKeyID is two 32-bit numbers, passed in one register.
    status: int = carbon.RegisterEventHotKey(
        code, modifiers, identity, target, _EXCLUSIVE, ctypes.pointer(hotkey)
    )
    if not status:
        carbon.UnregisterEventHotKey(hotkey)
    return status
