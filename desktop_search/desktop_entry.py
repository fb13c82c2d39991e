"""Tells the desktop about the app: its place in the menu and the launchers, and starting it at login."""

import hashlib
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from desktop_search.disk import Disk
from desktop_search.settings.home import Home
from desktop_search.systems import processes

APP_ID = "desktop-search"
APP_NAME = "Desktop Search"
PROVIDER_NAME = "app.desktop_search.DesktopSearch.SearchProvider"
HOTKEY_ID = "app.desktop_search.DesktopSearch.Hotkey"
_PROVIDER_PATH = "/" + PROVIDER_NAME.replace(".", "/")
_MENU_ENTRY = f"applications/{APP_ID}.desktop"
_GNOME_PROVIDER = f"gnome-shell/search-providers/{APP_ID}.ini"
_HOME_VARIABLE = "DESKTOP_SEARCH_HOME"
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def app_command() -> list[str]:
    """Starts this installation, whatever the PATH and the working folder are."""
    # Not resolved: a virtual environment's interpreter is a link that must be called by its own name.
    program = processes.windowless(sys.executable)
    return [program] if getattr(sys, "frozen", False) else [program, "-P", "-m", "desktop_search"]


def entry_text(command: Sequence[str], icon: str = APP_ID) -> str:
    """A freedesktop.org desktop entry."""
    values = _launcher(command, icon) | {
        "Comment": "Find the file you half remember",
        "Terminal": "false",
        "Categories": "Utility;FileTools;",
        "Keywords": "search;find;files;documents;",
        "StartupWMClass": APP_ID,
    }
    return _key_file("Desktop Entry", values)


def shared_files(command: Sequence[str]) -> dict[str, bytes]:
    """What a freedesktop.org desktop needs, by its path in a data folder such as /usr/share."""
    service = {"Name": PROVIDER_NAME, "Exec": shlex.join([*command, "search-provider"])}
    gnome = {
        "DesktopId": Path(_MENU_ENTRY).name,
        "BusName": PROVIDER_NAME,
        "ObjectPath": _PROVIDER_PATH,
        "Version": "2",
    }
    krunner = {
        "Type": "Service",
        "Name": APP_NAME,
        "Comment": "Finds files by the words in them",
        "Icon": APP_ID,
        "X-KDE-PluginInfo-Name": APP_ID,
        "X-KDE-PluginInfo-EnabledByDefault": "true",
        "X-Plasma-API": "DBus",
        "X-Plasma-DBusRunner-Service": PROVIDER_NAME,
        "X-Plasma-DBusRunner-Path": _PROVIDER_PATH,
        "X-Plasma-Request-Actions-Once": "true",
        "X-Plasma-Runner-Min-Letter-Count": "2",
    }
    texts = {
        _MENU_ENTRY: entry_text(command),
        f"dbus-1/services/{PROVIDER_NAME}.service": _key_file("D-BUS Service", service),
        _GNOME_PROVIDER: _key_file("Shell Search Provider", gnome),
        f"krunner/dbusplugins/{APP_ID}.desktop": _key_file("Desktop Entry", krunner),
    }
    icon = {f"icons/hicolor/scalable/apps/{APP_ID}.svg": icon_svg()}
    return icon | {place: os.fsencode(text) for place, text in texts.items()}


def icon_svg() -> bytes:
    return files("desktop_search.resources").joinpath(f"{APP_ID}.svg").read_bytes()


def install_menu_entry() -> None:
    """For this user, on a freedesktop.org desktop."""
    for place, content in shared_files(app_command()).items():
        _write(_user_data() / place, content)


def remove_menu_entry() -> None:
    for place in shared_files(app_command()):
        (_user_data() / place).unlink(missing_ok=True)


def has_menu_entry() -> bool:
    return (_user_data() / _MENU_ENTRY).exists()


def install_hotkey_entry() -> bool:
    """Wayland's desktops keep a hotkey under the dotted name of an entry. True if it had to be written.

    This one is in no menu, so the key is the same with and without the menu entry.
    """
    values = _launcher(app_command(), APP_ID) | {"NoDisplay": "true"}
    path, content = _user_data() / f"applications/{HOTKEY_ID}.desktop", _key_file("Desktop Entry", values)
    if is_new := not path.exists() or path.read_bytes() != os.fsencode(content):
        _write(path, os.fsencode(content))
    return is_new


def is_desktop(name: str) -> bool:
    return name in os.environ.get("XDG_CURRENT_DESKTOP", "").split(":")


def gnome_registration() -> list[str] | None:
    """The command that would make GNOME's overview ask us. None on other desktops, and once it is done."""
    folders = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    if not is_desktop("GNOME") or any(Path(folder, _GNOME_PROVIDER).exists() for folder in folders):
        return None
    source, target = _user_data() / _GNOME_PROVIDER, f"/usr/local/share/{_GNOME_PROVIDER}"
    return ["sudo", "install", "-Dm644", str(source), target]


def set_start_at_login(home: Home, is_on: bool) -> None:
    """Each home has an entry of its own, so one never undoes another's."""
    folder = str(home.data) if os.environ.get(_HOME_VARIABLE) else None
    name = f"{APP_ID}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]}" if folder else APP_ID
    command = [*app_command(), "--background"]
    if sys.platform == "win32":
        line = subprocess.list2cmdline(command)
        if folder:
            line = f'cmd /c set "{_HOME_VARIABLE}={folder}" && start "" {line}'
        _set_run_value(name, line if is_on else None)
        return
    if folder:
        command = ["/usr/bin/env", f"{_HOME_VARIABLE}={folder}", *command]
    if sys.platform == "darwin":
        import plistlib

        path = Path.home() / "Library" / "LaunchAgents" / f"{name}.plist"
        content = plistlib.dumps({"Label": name, "ProgramArguments": command, "RunAtLoad": True})
    else:
        path = _xdg_folder("XDG_CONFIG_HOME", ".config") / "autostart" / f"{name}.desktop"
        content = os.fsencode(entry_text(command))
    if is_on:
        _write(path, content)
    else:
        path.unlink(missing_ok=True)


def _set_run_value(name: str, line: str | None) -> None:
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key, suppress(FileNotFoundError):
            if line:
                winreg.SetValueEx(key, name, 0, winreg.REG_SZ, line)
            else:
                winreg.DeleteValue(key, name)


def _launcher(command: Sequence[str], icon: str) -> dict[str, str]:
    line = " ".join(map(_exec_argument, command))
    return {"Type": "Application", "Name": APP_NAME, "Exec": line, "Icon": icon}


def _exec_argument(argument: str) -> str:
    """The specification's own quoting, which is not a shell's."""
    argument = argument.replace("%", "%%")
    if re.fullmatch(r"[\w/.=+-]+", argument):
        return argument
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"'


def _key_file(group: str, values: Mapping[str, str]) -> str:
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
    return f"[{group}]\n" + "".join(f"{key}={text.translate(escapes)}\n" for key, text in values.items())


def _user_data() -> Path:
    return _xdg_folder("XDG_DATA_HOME", ".local/share")


def _xdg_folder(variable: str, default: str) -> Path:
    folder = os.environ.get(variable, "")
    return Path(folder) if os.path.isabs(folder) else Path.home() / default


def _write(path: Path, content: bytes) -> None:
    Disk().make_folder(path.parent)
    Disk().write_atomically(path, content)
