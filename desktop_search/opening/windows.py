"""The `Desktop` of Windows: the shell's file associations, and Explorer."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from ctypes import wintypes
from dataclasses import dataclass
from pathlib import Path

from desktop_search.opening.desktop import start
from desktop_search.systems import processes

assert sys.platform == "win32"

import winreg  # noqa: E402

_USER_CHOICES = r"Software\Microsoft\Windows\CurrentVersion\Explorer\FileExts"
_EXECUTABLE, _FRIENDLY_APP_NAME = 2, 4
_BY_CLASS_NAME, _NOT_ASYNCHRONOUS, _NO_ERROR_BOX = 0x1, 0x100, 0x400
_SHOW_NORMALLY = 1
_NO_ASSOCIATION = 1155


class _ShellExecuteInfo(ctypes.Structure):
    """The SHELLEXECUTEINFOW structure of the Windows API."""

    _fields_ = (
        ("cbSize", wintypes.DWORD),
        ("fMask", wintypes.ULONG),
        ("hwnd", wintypes.HWND),
        ("lpVerb", wintypes.LPCWSTR),
        ("lpFile", wintypes.LPCWSTR),
        ("lpParameters", wintypes.LPCWSTR),
        ("lpDirectory", wintypes.LPCWSTR),
        ("nShow", ctypes.c_int),
        ("hInstApp", wintypes.HINSTANCE),
        ("lpIDList", wintypes.LPVOID),
        ("lpClass", wintypes.LPCWSTR),
        ("hkeyClass", wintypes.HKEY),
        ("dwHotKey", wintypes.DWORD),
        ("hMonitor", wintypes.HANDLE),
        ("hProcess", wintypes.HANDLE),
    )


@dataclass(frozen=True)
class Association:
    """The `Handler` that the registry gives for an extension or a ProgID."""

    name: str
    program: str
    """Empty for an app from the Store."""
    key: str

    def open(self, path: Path) -> bool:
        mask, size = _BY_CLASS_NAME | _NOT_ASYNCHRONOUS | _NO_ERROR_BOX, ctypes.sizeof(_ShellExecuteInfo)
        request = _ShellExecuteInfo(size, mask, lpFile=str(path), nShow=_SHOW_NORMALLY, lpClass=self.key)
        with processes.outside_bundle():
            return bool(ctypes.windll.shell32.ShellExecuteExW(ctypes.byref(request)))

    def run(self, arguments: Sequence[str]) -> bool:
        return start([self.program, *arguments])


def default_handler(path: Path) -> Association | None:
    return _association(path.suffix) if path.suffix and path.is_file() else None


def handlers(path: Path) -> list[Association]:
    if not path.suffix or not path.is_file():
        return []
    by_name: dict[str, Association] = {}
    for found in filter(None, map(_association, (path.suffix, *_offered_for(path.suffix)))):
        by_name.setdefault(found.name, found)
    return list(by_name.values())


def open_as_usual(path: Path) -> bool:
    # Without the last separator, a program of the same name beside a folder could run in its place.
    try:
        with processes.outside_bundle():
            os.startfile(os.path.join(path, "") if path.is_dir() else path)
    except OSError as error:
        if error.winerror != _NO_ASSOCIATION:
            raise
        return False
    return True


def reveal(paths: Sequence[Path]) -> bool:
    """Explorer's command line can select only one."""
    # Explorer parses its own command line, and a Windows name cannot hold a quote.
    explorer = os.path.join(os.environ["SYSTEMROOT"], "explorer.exe")
    with processes.outside_bundle():
        subprocess.Popen(f'"{explorer}" /select,"{paths[0]}"')
    return True


def _association(key: str) -> Association | None:
    name, program = _ask(key, _FRIENDLY_APP_NAME), _ask(key, _EXECUTABLE)
    if not name or program.lower().endswith((".bat", ".cmd")):  # those are run by a shell
        return None
    return Association(name, program, key)


def _ask(key: str, question: int) -> str:
    answer = ctypes.create_unicode_buffer(4096)
    size = wintypes.DWORD(len(answer))
    failed = ctypes.windll.shlwapi.AssocQueryStringW(0, question, key, "open", answer, ctypes.byref(size))
    return "" if failed else answer.value


def _offered_for(extension: str) -> Iterator[str]:
    """The ProgIDs that programs have registered, and the programs that the user has chosen before."""
    for root, key in (
        (winreg.HKEY_CURRENT_USER, rf"{_USER_CHOICES}\{extension}"),
        (winreg.HKEY_CLASSES_ROOT, extension),
    ):
        yield from _values(root, rf"{key}\OpenWithProgids")
        programs = map(str, _values(root, rf"{key}\OpenWithList").values())
        yield from (rf"Applications\{name}" for name in programs if name.lower().endswith(".exe"))


def _values(root: int, name: str) -> dict[str, object]:
    with suppress(OSError), winreg.OpenKey(root, name) as key:
        values = (winreg.EnumValue(key, number) for number in range(winreg.QueryInfoKey(key)[1]))
        return {value[0]: value[1] for value in values if value[0]}
    return {}
