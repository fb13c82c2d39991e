"""No test can touch the real settings, and every index that a test leaves behind is checked."""

import importlib.util
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import desktop_search

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # There Qt's offscreen platform finds no fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%SYSTEMROOT%\Fonts"))
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class _SourceFinder:
    """Passes over the compiled loops."""

    def find_spec(self, name, path, target=None):
        if name.startswith("desktop_search.loops."):
            return importlib.util.spec_from_file_location(
                name, Path(path[0], name.rpartition(".")[2] + ".py")
            )
        return None


if os.environ.get("DESKTOP_SEARCH_TEST_INTERPRETED"):
    sys.meta_path.insert(0, _SourceFinder())


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DESKTOP_SEARCH_HOME", str(path))
    return path


@pytest.fixture
def folder(tmp_path):
    path = tmp_path.resolve() / "files"
    path.mkdir()
    return path


@pytest.fixture
def engine(home):
    with desktop_search.Engine.open(home) as opened:
        yield opened
    assert desktop_search.Engine.open(home).check() == []
