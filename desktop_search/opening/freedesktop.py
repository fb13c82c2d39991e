"""The `Desktop` of Linux: desktop entries, mimeapps.list, xdg-open and the file manager's bus service."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Sequence
from configparser import ConfigParser, Error
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from desktop_search.opening.desktop import OpeningError, start
from desktop_search.opening.mime import mime_types

_FILE_CODE = re.compile(r"%[fFuU]")
_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}


@dataclass(frozen=True)
class DesktopEntry:
    """The `Handler` that a .desktop file describes."""

    name: str
    command: tuple[str, ...]
    """The words of its Exec line, one of which has a field code for the file."""
    folder: str | None
    can_start: bool
    """False if it needs a terminal, or would paste the path into a shell's command."""

    @property
    def program(self) -> str:
        """The one behind env, flatpak or snap."""
        words = list(dropwhile(lambda word: os.path.basename(word) == "env" or "=" in word, self.command))
        launcher = os.path.basename(words[0]) if words else ""
        if launcher == "flatpak":
            return next((word.partition("=")[2] for word in words if word.startswith("--command=")), "")
        return words[2] if [launcher, *words[1:2]] == ["snap", "run"] else launcher

    def open(self, path: Path) -> bool:
        return self.run([str(path)])

    def run(self, arguments: Sequence[str]) -> bool:
        *options, file = arguments
        at = next(at for at, word in enumerate(self.command) if _has_file_code(word))
        # Options go before a --, and before the mark after which flatpak takes every word for a file.
        while self.command[at - 1] in ("--", "@@", "@@u"):
            at -= 1

        def expanded(words: Sequence[str]) -> list[str]:
            codes = {"%%": "%", "%c": self.name} | dict.fromkeys(("%f", "%F", "%u", "%U"), file)
            return list(filter(None, (re.sub("%.", lambda code: codes.get(code[0], ""), w) for w in words)))

        return start([*expanded(self.command[:at]), *options, *expanded(self.command[at:])], self.folder)


def default_handler(path: Path) -> DesktopEntry | None:
    entry = next(_entries_for(path), None)
    return entry if entry and entry.can_start else None


def handlers(path: Path) -> list[DesktopEntry]:
    return [entry for entry in dict.fromkeys(_entries_for(path)) if entry.can_start]


def open_as_usual(path: Path) -> bool:
    for opener in (["xdg-open"], ["gio", "open"]):
        if shutil.which(opener[0]):
            return start([*opener, path])
    raise OpeningError("This desktop has no way to open files. Install the package xdg-utils.")


def reveal(paths: Sequence[Path]) -> bool:
    from jeepney import DBusAddress, MessageType, new_method_call
    from jeepney.io.blocking import open_dbus_connection

    name = "org.freedesktop.FileManager1"
    manager = DBusAddress("/org/freedesktop/FileManager1", name, name)
    call = new_method_call(manager, "ShowItems", "ass", ([path.as_uri() for path in paths], ""))
    with suppress(KeyError, OSError, RuntimeError, ValueError), open_dbus_connection() as bus:  # no such bus
        if bus.send_and_get_reply(call, timeout=10).header.message_type is MessageType.method_return:
            return True
    return open_as_usual(paths[0].parent)


def _entries_for(path: Path) -> Iterator[DesktopEntry]:
    """The default first, in the order of the MIME Applications Associations specification."""
    data = _base_folders("DATA", ".local/share", "/usr/local/share:/usr/share")
    applications = [folder / "applications" for folder in data]
    desktops = os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":")
    lists = [
        _read(folder / name)
        for folder in (*_base_folders("CONFIG", ".config", "/etc/xdg"), *applications)
        for name in (*(f"{desktop}-mimeapps.list" for desktop in desktops), "mimeapps.list", "defaults.list")
    ]
    caches = [_read(folder / "mimeinfo.cache") for folder in applications]

    def preference(name: str) -> int:
        stated = _keys_of(name, applications).get("initialpreference", "") if "kde" in desktops else ""
        return int(stated) if stated.isdecimal() else 1

    for spellings in mime_types(path, data):
        chosen = [name for each in lists for name in _listed(each, "Default Applications", spellings)]
        removed: set[str] = set()
        for each in lists:
            chosen += [name for name in _listed(each, "Added Associations", spellings) if name not in removed]
            removed.update(_listed(each, "Removed Associations", spellings))
        able = [name for each in caches for name in _listed(each, "MIME Cache", spellings)]
        for name in chosen + sorted(
            (name for name in able if name not in removed), key=preference, reverse=True
        ):
            if entry := _entry(_keys_of(name, applications)):
                yield entry


def _base_folders(kind: str, in_home: str, usual: str) -> list[Path]:
    own = os.environ.get(f"XDG_{kind}_HOME") or Path.home() / in_home
    folders = map(Path, (own, *(os.environ.get(f"XDG_{kind}_DIRS") or usual).split(":")))
    return [folder for folder in folders if folder.is_absolute()]


def _read(file: Path) -> ConfigParser:
    keys = ConfigParser(delimiters="=", interpolation=None, strict=False)
    with suppress(OSError, Error):  # the lines that can be read still count
        keys.read_string(file.read_text("utf-8-sig", "surrogateescape"))
    return keys


def _listed(keys: ConfigParser, group: str, mime_type: Sequence[str]) -> list[str]:
    names = (name for spelling in mime_type for name in keys.get(group, spelling, fallback="").split(";"))
    return [name.strip() for name in names if name.strip()]


def _keys_of(name: str, applications: Sequence[Path]) -> dict[str, str]:
    """In an entry's name, a hyphen may stand for a folder's slash."""
    for folder in applications:
        for slashes in range(name.count("-") + 1):
            if (keys := _read(folder / name.replace("-", "/", slashes))).has_section("Desktop Entry"):
                return {
                    key: re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), value)
                    for key, value in keys.items("Desktop Entry")
                }
    return {}


def _entry(keys: dict[str, str]) -> DesktopEntry | None:
    """None if it is not installed."""
    try:
        words = [re.sub(r"\\([$`])", r"\1", word) for word in shlex.split(keys.get("exec", ""))]
    except ValueError:
        return None
    if not words or keys.get("hidden") == "true":
        return None
    if not all(shutil.which(program) for program in (words[0], keys.get("tryexec") or words[0])):
        return None
    coded = [word for word in words if _has_file_code(word)]
    can_start = keys.get("terminal") != "true" and words[0] not in coded and " " not in "".join(coded)
    command = (*words, *(() if coded else ("%f",)))
    return DesktopEntry(keys.get("name") or words[0], command, keys.get("path") or None, can_start)


def _has_file_code(word: str) -> bool:
    return bool(_FILE_CODE.search(word.replace("%%", "")))
