"""For Linux: Debian packages and portable archives, of the app and of the add-on."""

import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from layout import ADD_ON, ADD_ON_NAME, APP, ICON, NAME, OUTPUT, RECIPES, release_name, system_libraries
from linux.debian import DebianPackage

from desktop_search import __version__
from desktop_search.desktop_entry import shared_files

_COMPONENT = "app.desktop_search.DesktopSearch"
_COMPLETIONS = {
    "bash": f"usr/share/bash-completion/completions/{NAME}",
    "zsh": f"usr/share/zsh/vendor-completions/_{NAME}",
    "fish": f"usr/share/fish/vendor_completions.d/{NAME}.fish",
}
_APP_DESCRIPTION = """ranked full-text search of your folders, as you type
 Finds the file you half remember by the words inside it: PDF, office files,
 mail, archives, code and plain text. Edits become searchable by themselves,
 and the index stays on your computer."""
_ADD_ON_DESCRIPTION = """text recognition for Desktop Search
 Lets Desktop Search read scanned pages and pictures, on your own computer.
 Turn it on in the settings, or with "desktop-search config ocr on"."""


def package() -> Iterator[Path]:
    _strip_debug_information()
    for folder in (APP, ADD_ON):
        _make_readable(folder)
    yield _app_package()
    yield _add_on_package()
    yield from map(_archive, (APP, ADD_ON))


def _strip_debug_information() -> None:
    """Not from NumPy and Pillow: their wheels' tools have patched them, and stripping breaks such files."""
    internal = APP / "_internal"
    modules = [file for file in internal.rglob("*.cpython-*.so") if not {"numpy", "PIL"} & set(file.parts)]
    files = [*internal.glob("libpython*"), *modules]
    subprocess.run(["strip", "--strip-unneeded", *files], check=True)


def _make_readable(folder: Path) -> None:
    subprocess.run(["chmod", "-R", "u+w,go-w,a+rX", folder], check=True)


def _app_package() -> Path:
    deb = DebianPackage(APP)
    for library in system_libraries():  # it depends on the system's instead, which get security updates
        deb.omit(library.relative_to(APP))
    deb.link(f"usr/bin/{NAME}", f"../lib/{NAME}/{NAME}")
    for place, content in shared_files([f"/usr/bin/{NAME}"]).items():
        deb.write(f"usr/share/{place}", content)
    deb.write(f"usr/share/icons/hicolor/512x512/apps/{NAME}.png", ICON.read_bytes())
    template = (RECIPES / "linux" / "metainfo.xml").read_text(encoding="utf-8")
    metainfo = template.format(component=_COMPONENT, version=__version__, date=datetime.now(UTC).date())
    deb.write(f"usr/share/metainfo/{_COMPONENT}.metainfo.xml", metainfo.encode())
    for shell, place in _COMPLETIONS.items():
        deb.write(place, subprocess.check_output([APP / NAME, "completion", shell]))
    return deb.build(
        Depends=deb.linked_packages(),
        Recommends="ca-certificates, xdg-utils",
        Suggests=ADD_ON_NAME,
        Description=_APP_DESCRIPTION,
    )


def _add_on_package() -> Path:
    deb = DebianPackage(ADD_ON)
    depends = f"{NAME} (= {__version__}), {deb.linked_packages()}"
    return deb.build(Depends=depends, Enhances=NAME, Description=_ADD_ON_DESCRIPTION)


def _archive(folder: Path) -> Path:
    path = OUTPUT / f"{release_name(folder.name)}.tar.gz"
    anonymous = ["--owner=0", "--group=0", "--numeric-owner"]
    subprocess.run(["tar", "-czf", path, *anonymous, "-C", folder.parent, folder.name], check=True)
    return path
