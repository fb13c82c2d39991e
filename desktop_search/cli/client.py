"""Has the running app carry out a `search` command. Like `connection`, it must import next to nothing."""

import os
import sys
import time

from desktop_search import __version__
from desktop_search.indexing.connection import call

SEARCH = "search"
SILENT_SECONDS = 0.4
"""An app that is at work on a search says so several times in this time."""
_VARIABLES = ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "TZ", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def search_through_app(words: list[str]) -> int | None:
    """The exit status. None if the app did not answer, and then nothing has been printed."""
    try:
        with call(runtime_folder(), SEARCH, (circumstances(), words, *output_style())) as connection:
            while (answer := connection.receive(SILENT_SECONDS)) is None:
                pass
    except OSError:
        return None
    status, text, data, warnings = answer
    tolerate_any_text()
    sys.stdout.write(text)
    sys.stdout.buffer.write(data)
    sys.stderr.write(warnings)
    sys.stderr.flush()
    sys.stdout.flush()
    return int(status)


def circumstances() -> tuple[object, ...]:
    """All of a process that bears on what a search prints, but its working folder and its output."""
    variables = [os.environ.get(name, "") for name in _VARIABLES]
    return __version__, sys.getfilesystemencoding(), time.timezone, time.altzone, time.tzname, variables


def output_style() -> tuple[bool, bool]:
    """Whether standard output is a terminal, and whether it takes colours and links."""
    is_terminal = sys.stdout.isatty()
    return is_terminal, is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def tolerate_any_text() -> None:
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")


def runtime_folder() -> str:
    """That of `Home.locate`, whose imports take longer than a search. A wrong guess only finds no app."""
    if not (folder := os.environ.get("DESKTOP_SEARCH_HOME")):
        if sys.platform == "win32":
            data = os.environ.get("LOCALAPPDATA", "")
        else:
            usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
            data = os.environ.get("XDG_DATA_HOME", "")
            data = data if os.path.isabs(data) else usual
        folder = os.path.join(data, "desktop-search")
    return os.path.join(os.path.realpath(os.path.expanduser(folder)), "runtime")
