"""Runs Desktop Search from its source folder, setting up .venv when that is needed.

python3 packaging/run.py [ARGUMENT...]        opens the app, or runs one of its commands
python3 packaging/run.py test [ARGUMENT...]   runs pytest
python3 packaging/run.py setup [EXTRA...]     only sets up, with extras such as meaning, ocr or lint
"""

import os
import subprocess
import sys

if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python may start
    sys.exit("Desktop Search needs Python 3.11 or later. This is {}.{}.".format(*sys.version_info))

from environment import PROJECT, Environment, SetupError

# pytest-qt imports Qt before any test runs, and would give a traceback where the app gives advice.
_TRY_QT = """
try:
    import PySide6.QtWidgets
except ImportError as error:
    from desktop_search.ui.system.libraries import explain_import_error
    raise SystemExit(explain_import_error(error))
"""
_NO_COMPILER = (
    "The inner loops could not be compiled, so indexing will be many times slower. To mend that, install a C "
    "compiler (on Debian or Ubuntu: sudo apt install gcc python3-dev), delete .venv and run this again."
)


def main(arguments: list[str]) -> int:
    environment = Environment(PROJECT / ".venv")
    python = str(environment.python)
    verb, rest = arguments[:1], arguments[1:]
    extras = ["test"] if verb == ["test"] else rest if verb == ["setup"] else []
    if environment.develop(extras) and not environment.compiled_loops():
        print(_NO_COMPILER, file=sys.stderr)
    if verb == ["setup"]:
        return 0
    if verb != ["test"]:
        return _become([python, "-P", "-m", "desktop_search", *arguments])
    os.chdir(PROJECT)
    # The tests start hundreds of processes, and where Python writes no bytecode each would compile anew.
    subprocess.call([python, "-m", "compileall", "-q", "desktop_search"])
    if status := subprocess.call([python, "-c", _TRY_QT]):
        return status
    return _become([python, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=8", *rest])


def _become(command: list[str]) -> int:
    """Signals and the exit status then belong to the command. Windows has no true exec."""
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except SetupError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
