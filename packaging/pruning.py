"""What PyInstaller collects that the app does not need."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]
"""PyInstaller's: the place in the bundle, the source, and the kind."""

EXCLUDED_MODULES = [
    *("readline", "dbm", "curses"),  # the first two link to GPL libraries
    *("tkinter", "PIL.ImageTk", "PIL.ImageQt", "setuptools", "pkg_resources", "pip", "pydoc_data"),
    *("numpy.f2py", "numpy.distutils", "pyximport", "Cython.Build", "Cython.Compiler", "Cython.Distutils"),
    "hf_xet",  # one small model downloads as well over plain HTTPS
    *("mcp", "desktop_search.integrations.assistant"),  # the extra is over 30 MB
    "zstandard.backend_cffi",
    "zstandard._cffi",
]
# A list of what to keep, so that a new plugin under another licence cannot slip in.
_QT_PLUGINS = re.compile(
    r"(platforms/(lib)?q(xcb|wayland[\w-]*|windows|cocoa|offscreen)"
    r"|platformthemes/libqxdgdesktopportal"
    r"|platforminputcontexts/lib(compose|ibus)\w+"
    r"|(iconengines|imageformats)/(lib)?q(svgicon|svg|ico|icns|jpeg)"
    r"|wayland-decoration-client/\w+"
    r"|wayland-shell-integration/libxdg-shell)\.\w+"
)
_UNUSED = re.compile(
    r"PySide6/(Qt/)?translations/.*|.*/opengl32sw\.dll"
    r"|onnxruntime/capi/(libonnxruntime\.(so|\d).*|onnxruntime\.dll)"  # for C; the Python module has its own
    r"|.*\.dist-info/(direct_url\.json|RECORD)"  # they name the folder of the build
    r"|rapidfuzz/.*_avx2\..*"  # it falls back on the plain modules
    r"|.*\.(pxd|pyi|c|h)"
)
# Python's own, which differ between distributions, and the X helpers that many desktops lack. All the others
# must be the desktop's, to match its drivers, fonts and keyboard layouts.
_CARRIED_SYSTEM_LIBRARIES = re.compile(
    r"lib(python|ssl|crypto|ffi|bz2|lzma|sqlite3|mpdec|xcb-(cursor|icccm|image|keysyms|render-util|util)\b).*"
)


def pruned(entries: Iterable[Entry], unwanted_sources: set[Path]) -> list[Entry]:
    unwanted = {source.resolve() for source in unwanted_sources}
    kept = [entry for entry in entries if Path(entry[1]).resolve() not in unwanted and _is_wanted(entry)]
    kept = _without_unlinked_qt(kept)
    places = {Path(place) for place, _, _ in kept}
    return [
        (place, source, kind)
        for place, source, kind in kept
        if kind != "SYMLINK" or ".framework" in place or Path(place).parent / source in places
    ]


def is_from_system(source: str) -> bool:
    return not Path(source).resolve().is_relative_to(Path(sys.prefix).resolve())


def _is_wanted(entry: Entry) -> bool:
    place, source, kind = Path(entry[0]).as_posix(), entry[1], entry[2]
    if place.startswith("PySide6/") and "/plugins/" in place:
        return bool(_QT_PLUGINS.fullmatch(place.partition("/plugins/")[2]))
    if sys.platform == "linux" and kind == "BINARY" and is_from_system(source):
        return bool(_CARRIED_SYSTEM_LIBRARIES.fullmatch(place))
    return not _UNUSED.fullmatch(place)


def _without_unlinked_qt(entries: list[Entry]) -> list[Entry]:
    """Drops the Qt libraries that only the dropped plugins linked to."""
    binaries = [(place, source) for place, source, kind in entries if kind in ("BINARY", "EXTENSION")]
    in_qt = [(place, source) for place, source in binaries if place.startswith("PySide6")]
    unlinked = {name: source for place, source in in_qt if (name := _qt_library(place))}
    waiting = [source for place, source in in_qt if not _qt_library(place)]
    while waiting:
        linked = {_qt_library(name) for name, _ in get_imports(waiting.pop())}
        waiting += [unlinked.pop(name) for name in linked if name in unlinked]
    return [entry for entry in entries if _qt_library(entry[0]) not in unlinked]


def _qt_library(path: str) -> str | None:
    """The module's name, from libQt6Gui.so.6, Qt6Gui.dll, @rpath/QtGui or a file in QtGui.framework."""
    match = re.search(r"Qt6(\w+)\.(?:so|dll)|Qt(\w+)(?:\.framework|$)", path)
    return match[match.lastindex or 0] if match else None
