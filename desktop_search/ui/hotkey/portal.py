"""Wayland: the GlobalShortcuts portal. The desktop asks the user, who may choose another key."""

import secrets
import socket
import threading
import time
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from desktop_search.desktop_entry import APP_NAME, HOTKEY_ID, install_hotkey_entry, is_desktop
from desktop_search.ui.hotkey.grab import Chord, HotkeyError, Listener
from desktop_search.ui.hotkey.kde import forget_old_hotkeys

_PATH, _PORTAL = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Desktop"
_SHORTCUTS = "org.freedesktop.portal.GlobalShortcuts"
_MODIFIERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Meta": "LOGO"}
_SESSION_TOKEN = "desktop_search"
"""Where the portal does not know the app, KDE files the key under this, so it must never change."""
_REGISTER_TRIES, _REGISTER_SECONDS = 20, 0.3
_REFUSED = "The desktop did not grant the hotkey."


class PortalGrab:
    """A session with the portal, which lasts as long as its connection to the bus."""

    def __init__(self, chord: Chord, listener: Listener) -> None:
        modifiers = [theirs for ours, theirs in _MODIFIERS.items() if ours in chord.modifiers]
        self._trigger = "+".join([*modifiers, chord.key if chord.function_number else chord.key.lower()])
        self._listener = listener
        self._bus: DBusConnection | None = None
        self._is_released = False
        threading.Thread(target=self._run, name="hotkey", daemon=True).start()

    def release(self) -> None:
        self._is_released = True
        if self._bus:
            with suppress(OSError):
                self._bus.sock.shutdown(socket.SHUT_RDWR)  # which ends the thread's wait

    def _run(self) -> None:
        try:
            with open_dbus_connection() as bus:
                self._bus = bus
                if not self._is_released:
                    self._serve(bus)
        except (HotkeyError, DBusErrorResponse, KeyError, OSError, RuntimeError, ValueError) as error:
            if not self._is_released:
                is_ours = isinstance(error, HotkeyError)
                self._listener.failed(str(error) if is_ours else "This desktop offers no global hotkeys.")

    def _serve(self, bus: DBusConnection) -> None:
        _register(bus)
        code, created = _request(bus, "CreateSession", "", (), session_handle_token=("s", _SESSION_TOKEN))
        if code:
            raise HotkeyError(_REFUSED)
        session = _text(created, "session_handle")
        rule = MatchRule(type="signal", interface=_SHORTCUTS, member="Activated")
        bus.send_and_get_reply(message_bus.AddMatch(rule))
        with bus.filter(rule) as presses:
            self._bind(bus, session)
            while not self._is_released:
                pressed_in, _, _, options = bus.recv_until_filtered(presses).body
                if pressed_in == session:
                    self._listener.pressed(_text(options, "activation_token"))

    def _bind(self, bus: DBusConnection, session: str) -> None:
        # The desktop remembers a shortcut's key by its name, so another key needs another name.
        name = f"show {self._trigger}"
        shortcuts = {}
        if is_desktop("KDE"):
            forget_old_hotkeys(bus)
            # Its sessions start with their remembered keys bound, and binding opens System Settings.
            shortcuts = _shortcuts(_request(bus, "ListShortcuts", "o", (session,))[1])
        if name not in shortcuts:
            details = {"description": ("s", f"Show {APP_NAME}"), "preferred_trigger": ("s", self._trigger)}
            code, results = _request(bus, "BindShortcuts", "oa(sa{sv})s", (session, [(name, details)], ""))
            shortcuts = _shortcuts(results)
            # GNOME 48 reports an error along with the key that it has bound.
            if code and name not in shortcuts:
                raise HotkeyError(_REFUSED)
        if name in shortcuts and not _text(shortcuts[name], "trigger_description"):
            # The session stays, since the user can still give it a key in the desktop's settings.
            self._listener.failed("The desktop left the hotkey without a key. Another program may have it.")


def _register(bus: DBusConnection) -> None:
    """Tells the portal who we are. It takes a moment to notice a new entry, and older ones do not ask."""
    try:
        is_new = install_hotkey_entry()
    except OSError as error:
        raise HotkeyError(f"The hotkey's desktop entry could not be written: {error.strerror}.") from error
    registry = DBusAddress(_PATH, _PORTAL, "org.freedesktop.host.portal.Registry")
    call = new_method_call(registry, "Register", "sa{sv}", (HOTKEY_ID, {}))
    for _ in range(_REGISTER_TRIES if is_new else 1):
        try:
            unwrap_msg(bus.send_and_get_reply(call))
            return
        except DBusErrorResponse as error:
            if error.name != "org.freedesktop.portal.Error.Failed":
                return
        time.sleep(_REGISTER_SECONDS)


def _request(
    bus: DBusConnection, method: str, signature: str, values: tuple[Any, ...], **options: Any
) -> Any:
    """Returns the code and the results, which come as a signal that must be listened for beforehand."""
    token, sender = f"request_{secrets.token_hex(8)}", bus.unique_name[1:].replace(".", "_")
    rule = MatchRule(type="signal", member="Response", path=f"{_PATH}/request/{sender}/{token}")
    bus.send_and_get_reply(message_bus.AddMatch(rule))
    arguments = (*values, options | {"handle_token": ("s", token)})
    call = new_method_call(DBusAddress(_PATH, _PORTAL, _SHORTCUTS), method, signature + "a{sv}", arguments)
    with bus.filter(rule) as responses:
        unwrap_msg(bus.send_and_get_reply(call))
        return bus.recv_until_filtered(responses).body


def _shortcuts(results: Any) -> dict[str, Any]:
    return dict(results["shortcuts"][1]) if "shortcuts" in results else {}


def _text(values: Any, key: str) -> str:
    return str(values[key][1]) if key in values else ""
