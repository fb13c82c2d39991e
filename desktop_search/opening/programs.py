"""Tells the files that opening might run. Every system's are refused on all of them."""

import os
import stat
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from desktop_search.readers.kinds import kind_of
from desktop_search.records.document import Kind
from desktop_search.systems import file_system

_EXTENSIONS = (
    "action ahk apk app appimage application appref-ms appx au3 awk bash bat bin chm cmd com command cpl "
    "csh deb desktop diagcab dll dmg exe fileloc fish flatpakref gadget hta inetloc inf jar jnlp js jse "
    "ksh library-ms lnk lua mpkg msc msi msix msp mst php pif pkg pl ps1 psm1 py pyc pyw pyz pyzw rb rdp "
    "reg rpm run scf scpt scr sct search-ms settingcontent-ms sh snap tcl terminal tool url vb vbe vbs "
    "webloc workflow ws wsc wsf wsh xll zsh"
)
_BUNDLES = (
    "action app appex bundle kext mdimporter mpkg osax pkg plugin prefpane qlgenerator saver scptd service "
    "wdgt workflow xpc"
)
_BEGINNINGS = (b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_program(path: Path) -> bool:
    """A program, a script or a launcher, by its name, its first bytes or its permissions."""
    if path.is_dir():
        return _is_bundle(path) or _is_bundle(Path(file_system.real_path(path)))
    extensions = {*_EXTENSIONS.split(), *os.environ.get("PATHEXT", "").lower().replace(".", "").split(";")}
    for name in (path.name, Path(file_system.real_path(path)).name):
        # Windows drops trailing dots and spaces.
        _, dot, extension = name.rstrip(". ").lower().rpartition(".")
        if dot and extension in extensions:
            return True
    mode = path.stat().st_mode
    if not stat.S_ISREG(mode):
        return True  # it changed since it was indexed
    with file_system.open(path) as file:
        head = file.read(4096)
    if head.startswith(_BEGINNINGS) or any(line.strip() == b"[Desktop Entry]" for line in head.splitlines()):
        return True
    # On FAT and NTFS drives every file is marked executable, so the mark counts only for unknown kinds.
    return bool(mode & 0o111) and kind_of(path.name) is Kind.OTHER


def is_text(path: Path) -> bool:
    """Whether an editor could show it."""
    if not path.is_file():
        return False
    with file_system.open(path) as file:
        head = file.read(4096)
    return b"\0" not in head or head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))


def _is_bundle(folder: Path) -> bool:
    """On macOS a folder can be a program, and Windows hands one named x.{CLSID} to that class."""
    extension = folder.suffix[1:].lower()
    return (
        extension in _BUNDLES.split()
        or extension.startswith("{")
        or os.path.exists(folder / "Contents" / "Info.plist")
    )
