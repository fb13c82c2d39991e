"""Hands files to other programs. No shell ever sees a name. These calls wait, so not on the GUI thread."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from desktop_search.errors import DesktopSearchError

_REFUSAL_SECONDS = 0.3
"""An opener that fails does so at once. One that works may last as long as the program it starts."""


class OpeningError(DesktopSearchError):
    """No program took the file."""


def open_file(path: Path) -> None:
    path.stat()
    if sys.platform == "win32":
        # Without the last separator, a program of the same name beside a folder could run in its place.
        os.startfile(os.path.join(path, "") if path.is_dir() else path)
    elif sys.platform == "darwin":
        _start(["open"], path)
    elif shutil.which("xdg-open"):
        _start(["xdg-open"], path)
    elif shutil.which("gio"):
        _start(["gio", "open"], path)
    else:
        raise OpeningError("This desktop has no way to open files. Install the package xdg-utils.")


def reveal(path: Path) -> None:
    path.lstat()
    if sys.platform == "win32":
        # Explorer parses its own command line, and a Windows name cannot hold a quote.
        explorer = os.path.join(os.environ["SYSTEMROOT"], "explorer.exe")
        subprocess.Popen(f'"{explorer}" /select,"{path}"')
    elif sys.platform == "darwin":
        _start(["open", "-R"], path)
    elif not _select_in_file_manager(path):
        open_file(path.parent)


def _select_in_file_manager(path: Path) -> bool:
    from jeepney import DBusAddress, MessageType, new_method_call
    from jeepney.io.blocking import open_dbus_connection

    name = "org.freedesktop.FileManager1"
    manager = DBusAddress("/org/freedesktop/FileManager1", name, name)
    call = new_method_call(manager, "ShowItems", "ass", ([path.as_uri()], ""))
    with suppress(KeyError, OSError, RuntimeError, ValueError), open_dbus_connection() as bus:  # no such bus
        return bus.send_and_get_reply(call, timeout=10).header.message_type is MessageType.method_return
    return False


def _start(command: list[str], path: Path) -> None:
    process = subprocess.Popen(
        [*command, path.absolute()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=_environment_for_others(),
        start_new_session=True,
    )
    reaper = threading.Thread(target=process.wait, daemon=True)
    reaper.start()
    reaper.join(_REFUSAL_SECONDS)
    if process.returncode:
        raise OpeningError(f"No program on this computer could open {path.name}.")


def _environment_for_others() -> dict[str, str]:
    """A bundle points these at its own libraries, which would break other programs."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            environment.pop(name, None)
        if original := environment.get("LD_LIBRARY_PATH_ORIG"):
            environment["LD_LIBRARY_PATH"] = original
    return environment
