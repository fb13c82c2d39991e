"""KWin in a window of an X server, through which it gets its keys. kde.sh runs this."""

import ctypes
import json
import os
import subprocess
import sys
from pathlib import Path

from jeepney import MatchRule, new_method_return
from PIL import ImageGrab
from PySide6.QtGui import QKeySequence

from tests.desktops.session import Session, expect, noted

_KWIN, _KEYS = "org.kde.KWin", "org.kde.kglobalaccel"
_REPORT = """callDBus("%s", "/", "test.Windows", "Report",
    JSON.stringify(workspace.windowList().map(each => [each.captionNormal, each.active])))"""
_OLD_HOTKEY = """[token_desktop_search_0123456789abcdef]
_k_friendly_name=token_desktop_search_0123456789abcdef
show CTRL+ALT+space=Ctrl+Alt+Space,Ctrl+Alt+Space,Show Desktop Search
"""


class KdeSession(Session):
    minimise_keys = "super+pagedown"

    def start(self):
        self._granted = 0
        # What release 0.2.0 left behind, which holds the key.
        (config := Path.home() / ".config").mkdir(exist_ok=True)
        (config / "kglobalshortcutsrc").write_text(_OLD_HOTKEY)
        screen = os.environ["SCREEN"]
        kwin = f"kwin_wayland --x11-display {screen} --width 1280 --height 900 --socket wayland-0"
        subprocess.Popen(
            ["env", "-u", "WAYLAND_DISPLAY", *kwin.split(), "--no-lockscreen"], stdout=sys.stderr
        )
        expect("KWin starts", lambda: self.is_running(_KWIN) and self.is_running(_KEYS))
        self._x11, self._xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._x11.XOpenDisplay.restype = ctypes.c_void_p
        self._x11.XKeysymToKeycode.restype = ctypes.c_uint8
        self._display = ctypes.c_void_p(self._x11.XOpenDisplay(screen.encode()))

    def send_key(self, keysym, is_down):
        code = self._x11.XKeysymToKeycode(self._display, ctypes.c_ulong(keysym))
        self._xtest.XTestFakeKeyEvent(self._display, code, is_down, ctypes.c_ulong(0))
        self._x11.XFlush(self._display)

    def save_screen(self, path):
        ImageGrab.grab(xdisplay=os.environ["SCREEN"]).save(path)

    def windows(self):
        """Only a script of KWin's own can list them."""
        (script := Path.home() / "windows.js").write_text(_REPORT % self.bus.unique_name)
        with self.bus.filter(MatchRule(member="Report")) as reports:
            self.call(_KWIN, "/Scripting", "org.kde.kwin.Scripting.loadScript", "s", str(script))
            self.call(_KWIN, "/Scripting", "org.kde.kwin.Scripting.start")
            report = self.bus.recv_until_filtered(reports, timeout=60)
        self.bus.send(new_method_return(report))
        self.call(_KWIN, "/Scripting", "org.kde.kwin.Scripting.unloadScript", "s", str(script))
        return dict(sorted(json.loads(report.body[0]), key=lambda pair: pair[1]))

    def grant_hotkey(self):
        expect("the desktop shows a new key in System Settings", self.has_asked_again)
        self._granted += 1

    def is_bound(self, keys):
        code = QKeySequence(keys)[0].toCombined()
        (holders,) = self.call(
            _KEYS, "/kglobalaccel", "org.kde.KGlobalAccel.getGlobalShortcutsByKey", "i", code
        )
        for _, _, component, *_ in holders:
            (path,) = self.call(_KEYS, "/kglobalaccel", "org.kde.KGlobalAccel.getComponent", "s", component)
            if self.call(_KEYS, path, f"{_KEYS}.Component.isActive")[0]:
                return True
        return False

    def has_asked_again(self):
        return sum(line.startswith("systemsettings:") for line in noted("opened")) > self._granted


if __name__ == "__main__":
    sys.exit(KdeSession().check())
