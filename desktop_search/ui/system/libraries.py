"""Finds out beforehand what would make Qt abort on Linux, and says what to install."""

import ctypes
import os
import re
import sys
from collections.abc import Iterable

_FOR_QT = (
    "libEGL.so.1 libGL.so.1 libglib-2.0.so.0 libdbus-1.so.3 libfontconfig.so.1 libxkbcommon.so.0 libX11.so.6"
)
_FOR_PLATFORM = {
    "xcb": "libX11-xcb.so.1 libxcb-cursor.so.0 libxcb-icccm.so.4 libxcb-image.so.0 libxcb-keysyms.so.1 "
    "libxcb-randr.so.0 libxcb-render.so.0 libxcb-render-util.so.0 libxcb-shape.so.0 libxcb-shm.so.0 "
    "libxcb-sync.so.1 libxcb-util.so.1 libxcb-xfixes.so.0 libxcb-xkb.so.1 libxkbcommon-x11.so.0",
    "wayland": "libwayland-client.so.0 libwayland-cursor.so.0",
}
_IRREGULAR_PACKAGES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libbrotlidec.so.1": "libbrotli1",
}
_NO_DISPLAY = "For a search in the terminal, use `desktop-search search WORDS`."


def why_no_window() -> str | None:
    if sys.platform != "linux":
        return None
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    platforms = [re.split("[:-]", name)[0] for name in chosen.split(";") if name] or ["wayland", "xcb"]
    displays = {"wayland": os.environ.get("WAYLAND_DISPLAY"), "xcb": os.environ.get("DISPLAY")}
    if any(name not in displays for name in platforms):
        return None  # such as offscreen
    obstacles = [_obstacle(name, display) for name in platforms if (display := displays[name])]
    if not obstacles:
        return f"There is no display to open the window on (DISPLAY is not set). {_NO_DISPLAY}"
    return None if None in obstacles else obstacles[0]


def explain_import_error(error: ImportError) -> str:
    if library := re.match(r"(lib\S+\.so\.\d+): cannot open", str(error)):
        return _advice([library[1], *_missing(_FOR_QT), *_missing(_FOR_PLATFORM["xcb"])])
    return f"The window cannot start: {error}. Reinstalling Desktop Search should mend that."


def package_of(library: str) -> str:
    """By Debian's rule for naming them."""
    name, _, version = library.lower().replace("_", "-").partition(".so.")
    return _IRREGULAR_PACKAGES.get(library) or name + "-" * name[-1].isdigit() + version


def _obstacle(platform: str, display: str) -> str | None:
    if missing := _missing(_FOR_PLATFORM[platform]):
        return _advice([*_missing(_FOR_QT), *missing])
    if platform == "xcb":
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        # Left open: an X server may reset when its last client leaves, and then refuse Qt.
        is_there = not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
    else:
        is_there = os.path.exists(os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), display))
    return None if is_there else f"The display {display} does not answer. {_NO_DISPLAY}"


def _missing(libraries: str) -> list[str]:
    missing = []
    for library in libraries.split():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(library)
    return missing


def _advice(libraries: Iterable[str]) -> str:
    names = list(dict.fromkeys(libraries))
    packages = " ".join(dict.fromkeys(map(package_of, names)))
    return (
        f"The window needs system libraries that are missing ({', '.join(names)}). "
        f"On Debian or Ubuntu: sudo apt install {packages}"
    )
