"""A headless GNOME Shell, driven over the bus. gnome.sh runs this."""

import json
import os
import subprocess
import sys

from tests.desktops.session import APP, EDITOR, Session, expect

_REMOTE, _CAMERA = "org.gnome.Mutter.RemoteDesktop", "org.gnome.Shell.Screenshot"
_KEYCODES = {"space": 65, "k": 45}
_MASKS = {"ctrl": 4, "alt": 8}


class GnomeSession(Session):
    minimise_keys = "super+h"

    def start(self):
        # The shell insists on a system bus, and one without services will do.
        os.environ["DBUS_SYSTEM_BUS_ADDRESS"] = os.environ["DBUS_SESSION_BUS_ADDRESS"]
        for command in (
            "dbus-update-activation-environment DBUS_SYSTEM_BUS_ADDRESS",
            "gsettings set org.gnome.shell welcome-dialog-last-shown-version 999",
            "gsettings set org.gnome.desktop.interface enable-animations false",
        ):
            subprocess.run(command.split(), check=True)
        shell = "gnome-shell --headless --wayland --no-x11 --unsafe-mode --virtual-monitor 1280x900"
        subprocess.Popen(shell.split(), stdout=sys.stderr)
        expect(
            "the shell starts",
            lambda: self.is_running(_CAMERA) and self._eval("!Main.layoutManager._startingUp"),
        )
        (self._remote,) = self.call(_REMOTE, "/org/gnome/Mutter/RemoteDesktop", f"{_REMOTE}.CreateSession")
        self.call(_REMOTE, self._remote, f"{_REMOTE}.Session.Start")
        self.press("shift")  # The first key only makes the keyboard.
        self._eval("Main.overview.hide()")

    def send_key(self, keysym, is_down):
        self.call(_REMOTE, self._remote, f"{_REMOTE}.Session.NotifyKeyboardKeysym", "ub", keysym, is_down)

    def save_screen(self, path):
        self.call(
            _CAMERA, "/org/gnome/Shell/Screenshot", f"{_CAMERA}.Screenshot", "bbs", False, False, str(path)
        )

    def windows(self):
        pairs = self._eval("global.display.list_all_windows().map(each => [each.title, each.has_focus()])")
        return dict(sorted(pairs, key=lambda pair: pair[1]))

    def grant_hotkey(self):
        expect("the desktop asks about the hotkey", lambda: any(self._questions().values()))
        self.look("0-question")
        self.press("alt+a")
        expect("the question goes", lambda: not self._questions())

    def is_bound(self, keys):
        *modifiers, key = keys.split("+")
        mask = sum(_MASKS[name] for name in modifiers)
        return bool(self._eval(f"global.display.get_keybinding_action({_KEYCODES[key]}, {mask})"))

    def has_asked_again(self):
        return bool(self._questions())

    def _questions(self):
        return {title: has_focus for title, has_focus in self.windows().items() if title not in (APP, EDITOR)}

    def _eval(self, code):
        succeeded, answer = self.call(
            "org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell.Eval", "s", code
        )
        assert succeeded, answer
        return json.loads(answer or "null")


if __name__ == "__main__":
    sys.exit(GnomeSession().check())
