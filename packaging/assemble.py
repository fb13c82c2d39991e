"""The steps of a build. build.py runs this in the environment that it has made."""

import importlib
import shutil
import sys

import add_on
import distributions
import notices
import PyInstaller.__main__
from layout import ADD_ON, APP, ICON, NOTICES, OUTPUT, RECIPES, WORK
from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from desktop_search import __version__
from desktop_search.desktop_entry import icon_svg

_RECIPES = {"linux": "linux.recipe", "win32": "windows.recipe", "darwin": "macos.recipe"}


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    OUTPUT.mkdir(exist_ok=True)
    _draw_icon()
    options = ["--log-level=WARN", f"--distpath={WORK}", f"--workpath={WORK / 'pyinstaller'}"]
    PyInstaller.__main__.run([*options, str(RECIPES / "frozen" / "app.spec")])
    (APP / NOTICES).write_text(notices.of_app(), encoding="utf-8")
    add_on.collect()
    (ADD_ON / f"for-{__version__}").touch()
    (ADD_ON / NOTICES).write_text(notices.of(distributions.of_add_on()), encoding="utf-8")
    for path in importlib.import_module(_RECIPES[sys.platform]).package():
        print(f"{path.stat().st_size / 1e6:4.0f} MB  {path}")


def _draw_icon() -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(icon_svg())).render(painter)
    image.save(str(ICON))


if __name__ == "__main__":
    main()
