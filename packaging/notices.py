"""The licences of everything that a package carries, as one text."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path

import distributions
from layout import RECIPES, system_libraries

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = (
    "Qt and PySide6 are used under the GNU Lesser General Public License, version 3, which follows with the "
    "General Public License that it refers to. They are unmodified shared libraries in the folder PySide6, "
    "which you may replace. Their source, with that of the components inside them, is at "
    "https://download.qt.io/official_releases/"
)
_HEIF = (
    "libheif and libde265, which come with pi_heif, are used under the GNU Lesser General Public License, "
    "version 3, given above for Qt. They are unmodified shared libraries, which you may replace. Their "
    "source is at https://github.com/strukturag/libheif and https://github.com/strukturag/libde265"
)


def of_app() -> str:
    lesser = [(RECIPES / "licenses" / name).read_text() for name in ("LGPL-3", "GPL-3")]
    return "".join(
        [
            of([*distributions.of_app(), distribution("pyinstaller")]),  # its loader starts the app
            _section("Qt", [_QT, *lesser]),
            _section("libheif and libde265", [_HEIF]),
            _section(f"Python {sys.version.split()[0]}", [_python_licence()]),
            *(_system_sections() if sys.platform == "linux" else ()),
        ]
    )


def of(carried: Iterable[Distribution]) -> str:
    return "".join(_section(f"{each.name} {each.version}", _texts(each)) for each in carried)


def _texts(carried: Distribution) -> list[str]:
    metadata = carried.metadata
    declared = [
        *(metadata.get_all("License-Expression") or metadata.get_all("License") or ()),
        *(line for line in metadata.get_all("Classifier") or () if line.startswith("License ::")),
    ]
    files = [
        Path(file.locate())
        for file in carried.files or ()
        if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc", ".pyi")
    ]
    if not (declared or files):
        raise SystemExit(f"{carried.name} states no licence, so it cannot be shipped.")
    return [*declared, *(file.read_text(encoding="utf-8", errors="replace") for file in files)]


def _python_licence() -> str:
    places = (Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    found = [*filter(Path.exists, places), *Path(sys.base_prefix).glob("LICENSE_PYTHON.txt")]
    return found[0].read_text(encoding="utf-8")


def _system_sections() -> Iterable[str]:
    for library in system_libraries():
        owner = subprocess.check_output(["dpkg-query", "--search", f"*/{library.name}"], text=True)
        copyright_file = Path("/usr/share/doc", owner.partition(":")[0], "copyright")
        yield _section(library.name, [copyright_file.read_text(encoding="utf-8")])


def _section(title: str, texts: Iterable[str]) -> str:
    return "\n\n".join([f"{'=' * 78}\n{title}\n{'=' * 78}", *(text.strip("\n") for text in texts), ""])
