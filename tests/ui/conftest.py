"""The real app on the real engine and watcher, in a desktop of the test's own making."""

import gc
import os
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QEvent, QObject

from desktop_search.ui.application import Application
from tests.support import write_files
from tests.ui.driving import Opener, User


def pytest_itemcollected(item):
    # Qt's offscreen platform says this of ordinary calls. Every other warning fails the test.
    item.add_marker(pytest.mark.qt_log_ignore("This plugin does not support", extend=True))


def _folder_name(place):
    return place.name.removesuffix("Location").replace("Download", "Downloads")


@pytest.fixture(autouse=True)
def desktop(tmp_path, monkeypatch):
    """Keeps a test away from the real user's folders, autostart entries and session bus."""
    user_home = tmp_path.resolve() / "user"
    user_home.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(user_home))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("XDG_DATA_DIRS", "XDG_CONFIG_DIRS"):  # so that no real viewer or editor is found
        monkeypatch.setenv(name, str(user_home / "system"))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={user_home}/no-bus")
    if sys.platform == "win32":  # where no variable moves the usual folders
        places = SimpleNamespace(writableLocation=lambda place: user_home / _folder_name(place))
        monkeypatch.setattr("desktop_search.ui.pages.suggestions.QStandardPaths", places)
    return user_home


@pytest.fixture(autouse=True)
def opener(tmp_path, monkeypatch):
    opener = Opener(tmp_path / "bin")
    monkeypatch.setenv("PATH", f"{opener.folder}{os.pathsep}{os.environ['PATH']}")
    if sys.platform == "win32":
        monkeypatch.setattr(os, "startfile", opener.record)
        shell = "desktop_search.opening.windows"
        monkeypatch.setattr(f"{shell}.reveal", lambda paths: opener.record(paths[0].parent))
        monkeypatch.setattr(f"{shell}.default_handler", lambda path: None)
    return opener


@pytest.fixture
def start(qtbot, qapp, engine, folder):
    """Starts the app, with these files in its one folder if any are given."""
    gc.disable()  # as the app does: see ui/process.py
    owner, running = QObject(qapp), []

    def stop():
        while running:
            application = running.pop()
            application.stop()
            application.services.finish()
            application.window.deleteLater()

    def start(files=None):
        stop()
        if files is not None:
            engine.add_folder(write_files(folder, files), wait=False)
        running.append(application := Application(type(engine)(engine.home), owner))
        application.start()
        user = User(qtbot, application)
        user.summon()
        if files:
            user.wait(lambda: user.window.search.session.listing.results.total >= len(files))
        return user

    yield start
    stop()
    owner.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
