"""A virtual environment with the project in it, made with the standard library alone."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


class SetupError(Exception):
    """Its message tells the user what to do."""


class Environment:
    def __init__(self, folder: Path, project: Path = PROJECT) -> None:
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._folder, self._project = folder, project
        self._stamp = folder / "installed.txt"

    def create(self) -> None:
        """Does nothing if it is there and works, which it stops doing when its Python is removed."""
        if self.python.exists() and _succeeds(self.python, "-I", "-c", "import pip"):
            return
        if not (find_spec("venv") and find_spec("ensurepip")):
            version = "{}.{}".format(*sys.version_info)
            raise SetupError(
                "This Python cannot make virtual environments. "
                f"On Debian or Ubuntu: sudo apt install python{version}-venv"
            )
        if not _succeeds(sys.executable, "-m", "venv", "--clear", self._folder):
            raise SetupError(f"{self._folder} could not be made. Is its folder writable?")

    def pip_install(self, *arguments: str) -> None:
        command = [str(self.python), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        # On older systems a library's newest release may have no wheel, and pip would try to compile it.
        if subprocess.run(
            [*command, "--prefer-binary", *arguments], cwd=self._project, stdout=sys.stderr
        ).returncode:
            raise SetupError("Installing failed, for the reason above. It needs a network connection.")

    def develop(self, extras: Iterable[str]) -> bool:
        """Installs the project to run from its source. Returns whether there was anything to do."""
        digest, *installed = self._stamp.read_text().split() if self._stamp.exists() else [""]
        wanted, current = sorted({*extras, *installed}), self._digest()
        if digest == current and wanted == installed and self.python.exists():
            return False
        print(f"Setting up {self._folder}. This takes a few minutes, once.", file=sys.stderr)
        self.create()
        self._stamp.write_text("\n".join(["unfinished", *installed]))
        # If compiling fails, an old compiled loop would go on hiding its newer source.
        for compiled in self.compiled_loops():
            compiled.unlink()
        self.pip_install("--editable", f".[{','.join(wanted)}]" if wanted else ".")
        self._stamp.write_text("\n".join([current, *wanted]))
        return True

    def compiled_loops(self) -> list[Path]:
        return self._loops(".so", ".pyd")

    def _loops(self, *suffixes: str) -> list[Path]:
        folder = self._project / "desktop_search" / "loops"
        return sorted(path for path in folder.iterdir() if path.suffix in suffixes)

    def _digest(self) -> str:
        """Of all that an editable installation fixes: the dependencies, the loops and the project's place."""
        digest = hashlib.sha256(os.fsencode(self._project))
        for path in (self._project / "pyproject.toml", *self._loops(".py", ".pxd")):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def _succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0
