"""Fails at operation 1, 2, 3... of a life of an index, and looks at every state that a power cut could
leave."""

import os
import shutil
from contextlib import suppress
from itertools import count

import pytest

from desktop_search import Engine
from desktop_search.errors import DamagedIndexError, IndexingError
from desktop_search.settings.file import SettingsFile
from desktop_search.settings.home import Home
from tests.secrets import CANARY
from tests.stepped_indexer import SteppedIndexer, choose_folder, snapshot_of
from tests.store.faulty_disk import FaultyDisk, PowerCut
from tests.store.test_frozen import ANSWERS, RELEASED_HOME, answers_of
from tests.support import bytes_on_disk, found, write_files

VERSIONS = [[], ["a", "b", "c"], ["b", "c", "d"]]


def _shape(path, data):
    return str(path.parent if path.suffix == ".segment" else path), (data or b"")[
        : 30 if path.suffix == ".json" else 60
    ]


class Life:
    """First publish, update, move, merge, and the clean-up after each."""

    def __init__(self, scratch, skipped_sync=None):
        self.scratch, self.home = scratch, scratch / "home"
        self.files = scratch / "files"
        self.skipped_sync = skipped_sync
        self.checked = set()

    def live(self, fail_at=None, is_full=False):
        shutil.rmtree(self.home, ignore_errors=True)
        self.prepare()
        self.disk, self.acknowledged = FaultyDisk(self.home, self.skipped_sync), 0
        self.disk.fail_at, self.disk.is_full = fail_at, is_full
        self.work(SteppedIndexer(self.home, self.disk))

    def prepare(self):
        self.home.mkdir()
        shutil.rmtree(self.files, ignore_errors=True)
        write_files(self.files, {name: f"word {name}" for name in VERSIONS[1]})

    def work(self, index):
        index.catch_up(self.files)
        self.acknowledged = 1
        write_files(self.files, {"d": "word d"}).joinpath("a").unlink()
        index.catch_up(self.files)
        self.acknowledged = 2
        (self.files / "c").touch()
        index.catch_up(self.files)
        index.start_merge()()

    def check_aftermaths(self):
        for files in self.disk.aftermaths():
            # Stray temporary files and segment names make no difference, so alike states are looked at once.
            shape = (
                self.acknowledged,
                sorted(_shape(*entry) for entry in files.items() if entry[0].suffix != ".new"),
            )
            if repr(shape) not in self.checked:
                self.checked.add(repr(shape))
                self.check(files)

    def check(self, files):
        home = self.scratch / "after"
        shutil.rmtree(home, ignore_errors=True)
        for path, data in files.items():
            (home / path).mkdir() if data is None else (home / path).write_bytes(data)
        self.check_home(home)

    def check_home(self, home):
        choose_folder(home, self.files)
        with Engine.open(home) as engine:
            assert found(engine, "word") in VERSIONS[self.acknowledged : self.acknowledged + 2]
            assert engine.check() == []
            if self.skipped_sync:  # catching up takes most of the time, and could only add failures
                return
            SteppedIndexer(home).catch_up(self.files)
            assert (found(engine, "word"), engine.check()) == (sorted(os.listdir(self.files)), [])

    def sweep(self, is_full):
        for operation in count(1):
            with suppress(PowerCut, OSError, IndexingError):
                self.live(operation, is_full)
            if is_full and self.disk.operations >= operation:  # the indexer restarts before the power goes
                SteppedIndexer(self.home, self.disk)
            self.check_aftermaths()
            if self.disk.operations < operation:
                break
        return operation


class Upgrade(Life):
    """The conversion of a home of format 2 whose folder is offline, so that nothing can be read again."""

    def prepare(self):
        shutil.copytree(RELEASED_HOME, self.home, ignore=shutil.ignore_patterns("library", "window"))

    def work(self, index):
        index.index()

    def check_home(self, home):
        with Engine.open(home) as engine:
            assert (answers_of(engine), engine.check()) == (ANSWERS, [])
            SteppedIndexer(home).index()
            assert answers_of(engine) == ANSWERS
            assert len(snapshot_of(home).vectors) > 0
        assert CANARY.encode() not in bytes_on_disk(home)


@pytest.fixture(autouse=True)
def no_waiting_for_the_clock(monkeypatch):
    monkeypatch.setattr("desktop_search.indexing.file_access._CLOCK_TICK", 0)


@pytest.mark.parametrize("is_full", [False, True], ids=["power cut", "full disk"])
def test_the_index_is_old_or_new_and_catches_up(tmp_path, is_full):
    assert Life(tmp_path).sweep(is_full) > 50


@pytest.mark.parametrize("is_full", [False, True], ids=["power cut", "full disk"])
def test_an_upgrade_loses_nothing_and_resumes(tmp_path, is_full):
    assert Upgrade(tmp_path).sweep(is_full) > 40


def test_every_sync_is_needed(tmp_path):
    life = Life(tmp_path)
    life.live()
    assert len(life.disk.sync_sites) == 9
    for site in life.disk.sync_sites:
        without = Life(tmp_path, skipped_sync=site)
        with pytest.raises((AssertionError, DamagedIndexError)):
            without.sweep(is_full=False)
            without.sweep(is_full=True)


def test_settings_are_old_or_new(tmp_path):
    for operation in count(1):
        root = tmp_path / str(operation)
        root.mkdir()
        disk = FaultyDisk(root)
        settings = SettingsFile(Home.locate(root), disk)
        settings.update(lambda old: old.changed("k1", 2))
        disk.fail_at, allowed = disk.operations + operation, {2, 3}
        with suppress(PowerCut):
            settings.update(lambda old: old.changed("k1", 3))
            allowed = {3}
        for number, files in enumerate(disk.aftermaths()):
            after = write_files(
                tmp_path / f"{operation}-{number}",
                {path: data for path, data in files.items() if data is not None},
            )
            assert SettingsFile(Home.locate(after)).load().k1 in allowed
        if allowed == {3}:
            break
    assert operation > 8
