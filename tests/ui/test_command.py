"""The real command on an X server of the test's own, with real key presses."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from desktop_search.cli.client import search_through_app
from desktop_search.indexing.connection import address_of
from desktop_search.ui.system import libraries
from tests.support import COMMAND, eventually, watching_process, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="X11 and Debian's packages")


class Screen:
    def __init__(self, stack):
        self._stack = stack
        server = self.spawn(["Xvfb", "-displayfd", "1", "-noreset"], stdout=subprocess.PIPE)
        self.environment = {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}

    def spawn(self, command, **options):
        process = self._stack.enter_context(subprocess.Popen(command, **options))
        self._stack.callback(process.terminate)
        return process

    def launch(self, *arguments):
        environment = os.environ | self.environment
        return self.spawn([*COMMAND, *arguments], env=environment, stderr=subprocess.PIPE, text=True)

    def xdotool(self, *arguments):
        environment = os.environ | self.environment
        return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout

    def windows(self):
        return self.xdotool("search", "--onlyvisible", "--name", "Desktop Search").split()

    def has_focus(self):
        return self.xdotool("getwindowfocus").strip() in self.windows()


@pytest.fixture
def screen():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with ExitStack() as stack:
        yield Screen(stack)


def test_hotkey_a_few_letters_enter(screen, engine, folder, opener):
    engine.add_folder(write_files(folder, {"heron.txt": "grey heron", "egret.txt": "white"}))
    if shutil.which("openbox"):
        themes = {"XDG_DATA_DIRS": "/usr/share"}  # it does not start without one
        screen.spawn(["openbox"], env=os.environ | screen.environment | themes, stderr=subprocess.DEVNULL)
    app = screen.launch("--background")
    eventually(lambda: any(engine.home.runtime.glob("writer-*")))
    assert screen.launch("--background").wait() == 0
    assert not screen.windows()

    screen.xdotool("key", "ctrl+alt+space")
    eventually(screen.has_focus)
    screen.xdotool("key", "g", "r", "e", "Return")
    eventually(lambda: opener.opened == [str(folder / "heron.txt")])
    screen.xdotool("key", "Num_Lock", "ctrl+alt+space")
    eventually(lambda: not screen.windows())
    screen.xdotool("key", "ctrl+alt+space")
    eventually(screen.has_focus)
    screen.xdotool("key", "w", "h", "Return")  # it replaces the last query
    eventually(lambda: opener.opened[1:] == [str(folder / "egret.txt")])
    screen.xdotool("key", "ctrl+q")
    assert (app.wait(), app.stderr.read()) == (0, "")


def test_one_instance_for_each_home_however_long_its_path(screen, home, monkeypatch):
    home = home / ("long-é" * 25)
    monkeypatch.setenv("DESKTOP_SEARCH_HOME", str(home))
    rivals = [screen.launch(), screen.launch()]
    (app,) = eventually(lambda: len(alive := [each for each in rivals if each.poll() is None]) == 1 and alive)
    assert len(eventually(screen.windows)) == 1
    name = eventually(lambda: list(home.glob("runtime/writer-*")))[0].name.split("-")[1]
    socket = Path(address_of(str(home / "runtime"), name))
    assert eventually(lambda: search_through_app(["search", "heron"])) == 1
    assert not stat.S_IMODE(socket.stat().st_mode) & 0o077
    for arguments, count in ((["--toggle"], 0), (["--toggle"], 1), (["--toggle"], 0), ([], 1), ([], 1)):
        assert screen.launch(*arguments).wait() == 0
        eventually(lambda count=count: len(screen.windows()) == count)
    app.send_signal(signal.SIGINT)
    assert (app.wait(), app.stderr.read()) == (0, "") and not socket.parent.exists()


def test_a_query_reaches_the_window_while_another_process_writes(screen, engine, home, folder, opener):
    engine.add_folder(write_files(folder, {"heron.txt": "grey heron", "egret.txt": "white égret"}))

    def enter_opens(name):
        screen.xdotool("windowfocus", "--sync", eventually(screen.windows)[0], "key", "Return")
        eventually(lambda: opener.opened[-1:] == [str(folder / name)])

    with watching_process() as writer:
        screen.launch("--query", "grey")
        enter_opens("heron.txt")
        assert [path.name for path in home.rglob("*") if path.is_socket()] == ["writer.socket"]
        assert screen.launch("--query", "white égret").wait() == 0
        enter_opens("egret.txt")
        writer.kill()
        assert screen.launch("--toggle").wait() == 0
        eventually(lambda: not screen.windows())


def test_a_crash_leaves_nothing_in_the_way(screen):
    for ending in (signal.SIGKILL, signal.SIGTERM):
        app = screen.launch()
        eventually(screen.windows)
        app.send_signal(ending)
        app.wait()
        eventually(lambda: not screen.windows())
    assert app.returncode == 0


def test_no_display_gets_a_sentence(monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.delenv("DISPLAY", raising=False)
    result = subprocess.run(COMMAND, capture_output=True, text=True)
    assert result.returncode == 2 and result.stderr.startswith("desktop-search: There is no display")


def test_a_missing_library_is_named_by_its_package(monkeypatch):
    error = ImportError("libEGL.so.1: cannot open shared object file: No such file or directory")
    assert "sudo apt install libegl1" in libraries.explain_import_error(error)

    def load(name):
        if name in ("libxcb-cursor.so.0", "libxkbcommon-x11.so.0", "libglib-2.0.so.0"):
            raise OSError(name)

    monkeypatch.setattr(libraries.ctypes, "CDLL", load)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "unused")
    assert libraries.why_no_window().endswith("apt install libglib2.0-0 libxcb-cursor0 libxkbcommon-x11-0")
