"""A person at a Wayland desktop, inside its root, and what they must be able to do there."""

import subprocess
import sys
import time
import traceback
from abc import ABC, abstractmethod
from pathlib import Path

from jeepney import DBusAddress, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

APP, EDITOR = "Desktop Search", "Editor"
HOTKEY = "ctrl+alt+space"
_COMMAND = (sys.executable, "-m", "desktop_search")
_DIALOG = "Add a folder"
_KEYSYMS = {"ctrl": 0xFFE3, "alt": 0xFFE9, "shift": 0xFFE1, "super": 0xFFEB}
_KEYSYMS |= {"space": 0x20, "enter": 0xFF0D, "escape": 0xFF1B, "pagedown": 0xFF56}
_PATIENCE_SECONDS = 90
_EDITOR = f"""
from pathlib import Path
from PySide6.QtWidgets import QApplication, QPlainTextEdit
qt = QApplication()
editor = QPlainTextEdit(windowTitle={EDITOR!r})
editor.textChanged.connect(lambda: (Path.home() / "typed").write_text(editor.toPlainText()))
editor.showMaximized()
qt.exec()
"""


def expect(claim, holds):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline, claim
        time.sleep(0.3)
    print("ok:", claim)


def noted(name):
    """The lines that a program of ours has left in the home."""
    path = Path.home() / name
    return path.read_text().splitlines() if path.exists() else []


def install_recorder(program, name):
    """Makes a program that only notes its argument."""
    path = Path.home() / "bin" / program
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "$1" >>~/{name}\n')
    path.chmod(0o755)


class Session(ABC):
    """A desktop session. The processes that it starts end with its namespace."""

    minimise_keys: str

    def __init__(self):
        self.bus = open_dbus_connection()
        self._app = None

    @abstractmethod
    def start(self): ...

    @abstractmethod
    def send_key(self, keysym, is_down): ...

    @abstractmethod
    def save_screen(self, path): ...

    @abstractmethod
    def windows(self):
        """Whether each has the focus, by its title."""

    @abstractmethod
    def grant_hotkey(self):
        """Does what the desktop wants of a person when a hotkey is new."""

    @abstractmethod
    def is_bound(self, keys): ...

    @abstractmethod
    def has_asked_again(self):
        """Whether the desktop has troubled the person since `grant_hotkey`."""

    def call(self, name, path, method, signature=None, *values):
        interface, _, member = method.rpartition(".")
        message = new_method_call(DBusAddress(path, name, interface), member, signature, values)
        return unwrap_msg(self.bus.send_and_get_reply(message, timeout=_PATIENCE_SECONDS))

    def is_running(self, name):
        return self.bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]

    def press(self, keys):
        keysyms = [_KEYSYMS.get(key) or ord(key) for key in keys.split("+")]
        for is_down, order in ((True, keysyms), (False, reversed(keysyms))):
            for keysym in order:
                self.send_key(keysym, is_down)
                time.sleep(0.02)

    def type(self, word):
        for letter in word:
            self.press(letter)

    def look(self, name):
        time.sleep(1)
        self.save_screen(Path.home() / f"{name}.png")

    def expect_focus(self, title, claim):
        expect(claim, lambda: any(has and name.startswith(title) for name, has in self.windows().items()))
        time.sleep(0.5)  # The program hears of it after the desktop has decided.

    def run(self, *arguments):
        return subprocess.run([*_COMMAND, *arguments], stdout=subprocess.PIPE, text=True).stdout

    def check(self):
        """Returns the exit code."""
        try:
            install_recorder("xdg-open", "opened")
            self.start()
            self._first_run()
            self._hotkey_from_behind()
            self._toggle()
            self._other_ways_back()
            self._later_launches()
            self._another_key()
        except Exception:
            traceback.print_exc(file=sys.stdout)
            self.look("failure")
            return 1
        return 0

    def _launch(self):
        if self._app:
            self._app.terminate()
            assert self._app.wait(_PATIENCE_SECONDS) == 0
            expect("quitting frees the hotkey", lambda: not self.is_bound(HOTKEY))
        self._app = subprocess.Popen(_COMMAND)
        expect("the window opens", lambda: APP in self.windows())

    def _cover(self):
        subprocess.Popen([sys.executable, "-c", _EDITOR])
        self.expect_focus(EDITOR, "another program covers the window")
        assert APP in self.windows()

    def _first_run(self):
        (documents := Path.home() / "Documents").mkdir()
        (documents / "shopping.txt").write_text("Apples and flour")
        self._launch()
        self.grant_hotkey()
        expect("the hotkey is bound, with no menu entry", lambda: self.is_bound(HOTKEY))
        self.expect_focus(APP, "the first run has the keyboard")
        self.look("1-first-run")
        self.press("enter")
        expect("Enter adds the suggested folder", lambda: "shopping.txt" in self.run("search", "flour"))
        (documents / "note.txt").write_text("The boiler is serviced in May.")
        expect("a saved file is found", lambda: "note.txt" in self.run("search", "boiler"))

    def _hotkey_from_behind(self):
        self._cover()
        self.type("mine")
        self.look("2-covered")
        self.press(HOTKEY)
        self.expect_focus(APP, "the hotkey raises the window")
        self.type("boiler")
        self.look("3-raised")
        self.press("enter")
        note = str(Path.home() / "Documents/note.txt")
        expect("Enter opens the file", lambda: note in noted("opened"))
        assert noted("typed") == ["mine"]

    def _toggle(self):
        self._cover()
        self.run("--toggle")
        self.expect_focus(APP, "--toggle raises a covered window")
        self.run("--toggle")
        expect("--toggle hides it when it is in front", lambda: APP not in self.windows())
        self._show_and_hide(HOTKEY)

    def _other_ways_back(self):
        self.press(HOTKEY)
        self.expect_focus(APP, "the window is back")
        self.press(self.minimise_keys)
        self.expect_focus(EDITOR, "it is minimised")
        self.press(HOTKEY)
        self.expect_focus(APP, "the hotkey restores it")
        self._cover()
        self.run()
        self.expect_focus(APP, "launching again raises it")
        self.press("ctrl+o")
        self.expect_focus(_DIALOG, "a dialog opens")
        self._cover()
        self.press(HOTKEY)
        self.look("5-dialog")
        self.expect_focus(_DIALOG, "the hotkey raises the dialog that the window waits for")
        self.press("escape")
        self.expect_focus(APP, "the window has the keyboard again")

    def _show_and_hide(self, keys):
        self.press(keys)
        self.expect_focus(APP, f"{keys} shows a hidden window")
        self.press(keys)
        expect(f"{keys} hides it again", lambda: APP not in self.windows())

    def _later_launches(self):
        for has_menu_entry in (False, True):
            if has_menu_entry:
                self.run("install-menu-entry")
            self._launch()
            self.expect_focus(APP, f"a later launch, {'with' if has_menu_entry else 'without'} a menu entry")
            expect("the hotkey is bound again", lambda: self.is_bound(HOTKEY))
            self.press("ctrl+,")
            self.look("4-settings")
            self.press(HOTKEY)
            expect("the hotkey hides the window", lambda: APP not in self.windows())
            assert not self.has_asked_again()

    def _another_key(self):
        self.run("config", "hotkey", "Ctrl+Alt+K")
        self.grant_hotkey()
        expect("another key replaces it", lambda: self.is_bound("ctrl+alt+k") and not self.is_bound(HOTKEY))
        self._show_and_hide("ctrl+alt+k")
