"""Viewers and editors that only note their arguments, installed in a desktop of the test's own."""

import os

from tests.support import write_files

_GLOBS = """50:application/pdf:*.pdf
50:text/plain:*.txt
50:text/markdown:*.md
50:text/x-python:*.py
50:video/mp2t:*.ts
50:application/typescript:*.ts
50:application/x-msdownload:*.exe
"""


class StandIns:
    def __init__(self, root, monkeypatch):
        self.root, self._log = root, root / "log"
        database = {
            "system/mime/globs2": _GLOBS,
            "system/mime/subclasses": "application/typescript text/plain\n",
            "system/mime/aliases": "application/x-pdf application/pdf\n",
        }
        write_files(root, database | {"log": ""})
        for name, folder in (("DATA_HOME", "own"), ("DATA_DIRS", "system"), ("CONFIG_HOME", "config")):
            monkeypatch.setenv(f"XDG_{name}", str(root / folder))
        monkeypatch.setenv("XDG_CONFIG_DIRS", str(root / "etc"))
        monkeypatch.setenv("XDG_CURRENT_DESKTOP", "")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={root}/no-bus")
        monkeypatch.setenv("PATH", f"{root / 'bin'}{os.pathsep}{os.environ['PATH']}")
        self.program("xdg-open")

    def program(self, name, status=0):
        script = f"""#!/bin/sh\nprintf '%s\\0' '{name}' "$@" '' >> '{self._log}'\nexit {status}\n"""
        write_files(self.root, {f"bin/{name}": script})
        (self.root / "bin" / name).chmod(0o700)

    def entry(self, name, command, more="", folder="system"):
        text = f"[Desktop Entry]\nType=Application\nName={name}\nExec={command}\n{more}\n"
        write_files(self.root, {f"{folder}/applications/{name}.desktop": text})

    def associate(self, file="config/mimeapps.list", group="Default Applications", **names):
        """Each keyword is a MIME type's second half."""
        tops = {"pdf": "application", "x-pdf": "application", "mp2t": "video"}
        lines = (
            f"{tops.get(kind, 'text')}/{kind}={''.join(f'{name}.desktop;' for name in listed.split())}\n"
            for kind, listed in names.items()
        )
        write_files(self.root, {file: f"[{group}]\n{''.join(lines)}"})

    def install(self, **programs):
        """Makes these programs the choices for a type, and the first of them its default."""
        for name in " ".join(programs.values()).split():
            self.program(name)
            self.entry(name, f"{name} %U")
        self.associate(**programs)

    @property
    def calls(self):
        return [os.fsdecode(call).split("\0") for call in self._log.read_bytes().split(b"\0\0")[:-1]]
