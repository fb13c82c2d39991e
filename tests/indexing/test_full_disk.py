"""With the home on a small file system of its own, which really fills up."""

import random
import shutil
from contextlib import suppress

import pytest

from desktop_search import Engine
from tests.secrets import CANARY
from tests.stepped_indexer import SteppedIndexer, snapshot_of
from tests.store.test_frozen import ANSWERS, RELEASED_HOME, answers_of
from tests.support import (
    bytes_on_disk,
    eventually,
    found,
    mounted,
    run_command,
    watching_process,
    write_files,
)


@pytest.fixture
def home(tmp_path):
    with mounted(tmp_path / "small", options="size=4m") as disk:
        yield disk / "home"


def fill(home, spare=0):
    with suppress(OSError), open(home.parent / "filler", "ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    with open(home.parent / "filler", "ab") as filler:
        filler.truncate(filler.tell() - spare)


def noise(words):
    chance = random.Random(words)
    return " ".join(f"{chance.getrandbits(40):x}" for _ in range(words))


def test_a_watcher_started_on_a_full_disk_says_so_and_recovers(engine, home, folder):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    (folder / "b.txt").write_text("heron")
    fill(home)
    with watching_process(home):
        eventually(lambda: "disk is full" in run_command(home, "status").stdout)
        assert (engine.status().folders[0].state, found(engine, "heron")) == ("indexing", ["a.txt"])

        (home.parent / "filler").unlink()
        eventually(lambda: found(engine, "heron") == ["a.txt", "b.txt"])
        eventually(lambda: (engine.status().folders[0].state, engine.progress().notice) == ("ready", None))


def test_a_failed_write_names_its_cause_and_leaves_nothing_behind(engine, home, folder):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    (folder / "large.txt").write_text(noise(60_000))
    fill(home, spare=200_000)
    result = run_command(home, "index")

    assert result.returncode == 2 and "disk is full" in result.stderr and "Traceback" not in result.stderr
    assert {path.name for path in (home / "index/segments").iterdir()} == snapshot_of(home).files.keys()
    assert found(engine, "heron") == ["a.txt"]


@pytest.mark.parametrize("shares_a_segment", [False, True])
def test_remove_frees_space(engine, home, folder, shares_a_segment):
    write_files(folder, {"gone/a.txt": f"{CANARY} {noise(60_000)}", "kept/b.txt": f"heron {noise(30_000)}"})
    engine.add_folder(folder / "gone", folder / "kept")
    if shares_a_segment:
        SteppedIndexer(home).start_merge()()
    engine.close()
    fill(home)

    assert run_command(home, "remove", folder / "gone").returncode == 0
    assert CANARY.encode() not in bytes_on_disk(home) and shutil.disk_usage(home).free > 100_000
    engine.index()
    assert found(engine, "heron") == ["b.txt"]


@pytest.mark.parametrize("command", [("remove", "/home/demo/Documents"), ("config", "exclude", "*.txt")])
def test_with_no_reserve_a_change_says_what_to_do(home, command):
    shutil.copytree(RELEASED_HOME, home)
    fill(home)
    result = run_command(home, *command)

    assert result.returncode == 2 and "disk is full" in result.stderr and "Free 1 MB" in result.stderr
    (home.parent / "filler").unlink()
    fill(home, spare=10**6)
    assert run_command(home, *command).returncode == 0


@pytest.mark.parametrize("spare", [0, 12_288])
def test_without_room_to_upgrade_the_old_index_keeps_working(home, spare):
    shutil.copytree(RELEASED_HOME, home)
    fill(home, spare)
    result = run_command(home, "index")

    assert result.returncode == 2 and ("free space" in result.stderr or "disk is full" in result.stderr)
    with Engine.open(home) as engine:
        assert answers_of(engine) == ANSWERS and "waiting for an upgrade" in engine.status().progress.notice
        (home.parent / "filler").unlink()
        engine.index()
        assert (answers_of(engine), engine.search(CANARY).total) == (ANSWERS, 0)
