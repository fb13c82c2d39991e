"""A damaged index gives the right hits or an error, never wrong ones, and repairs only what was lost."""

import json
import random
import shutil
from contextlib import suppress

import pytest

from desktop_search import Engine
from desktop_search.errors import DamagedIndexError, NewerFormatError
from desktop_search.loops import decode
from desktop_search.store.manifest import FORMAT
from tests.local_index import LocalIndex
from tests.support import FULL_STRESS, eventually, found, run_command, write_files

QUERIES = ["w1 w2", '"w3 w4"', "w1*", "ext:txt", "*7 -w9", "file3"]


def answers(engine):
    return [(results.total, results.hits) for results in map(engine.search, QUERIES)]


def corrupt(path, chance):
    data = bytearray(path.read_bytes())
    how = chance.choice(["flip", "flip", "flip", "zero", "truncate", "delete"])
    at = chance.randrange(len(data))
    if how == "flip":
        data[at] ^= 1 << chance.randrange(8)
    else:
        data[at:] = b"" if how == "truncate" else (bytes(512) + data[at + 512 :])[: len(data) - at]
    path.unlink()
    if how != "delete":
        path.write_bytes(data)


@pytest.mark.timeout(0 if FULL_STRESS else 120)
def test_random_corruption(tmp_path, folder):
    chance, sound = random.Random(1), tmp_path / "sound"
    index = LocalIndex(sound)
    for batch in range(3):
        texts = (
            " ".join(f"w{int(chance.paretovariate(0.3)) % 9000}" for _ in range(2500)) for _ in range(12)
        )
        write_files(folder, {f"{batch}/file{number}.txt": text for number, text in enumerate(texts)})
        index.catch_up(folder, memory=1 << 26)
    index.writer.collect_garbage()
    expected, noticed = answers(Engine.open(sound)), 0

    for trial in range(trials := 1000 if FULL_STRESS else 4 if decode.__file__.endswith(".py") else 40):
        home = shutil.copytree(sound, tmp_path / str(trial))
        corrupt(chance.choice(sorted(path for path in home.rglob("*") if path.is_file())), chance)
        with Engine.open(home) as engine:
            with suppress(DamagedIndexError):
                assert answers(engine) == expected
            faults = engine.check()
            noticed += bool(faults)
            index = LocalIndex(home)
            for fault in engine.check():
                index.writer.drop(DamagedIndexError(*fault.split(" ", 1)))
            assert len(index.catch_up(folder, memory=1 << 26)) <= 12
            assert (answers(engine), engine.check()) == (expected, [])
        del index
        shutil.rmtree(home, ignore_errors=True)
    assert noticed > 0.9 * trials  # the rest hit padding, or wrote zeros over zeros


@pytest.mark.parametrize("victim", ["current.json", "generation-*/manifest.json", "segments/*"])
@pytest.mark.parametrize("harm", ["flip", "truncate", "delete"])
def test_the_commands_say_so_and_repair(engine, home, folder, victim, harm):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    engine.close()
    path = next((home / "index").glob(victim))
    data = path.read_bytes()
    path.unlink()
    if harm != "delete":
        path.write_bytes(data[:100] if harm == "truncate" else data[:20] + bytes([data[20] ^ 1]) + data[21:])

    assert run_command(home, "check").returncode == 1
    with suppress(DamagedIndexError):
        assert found(engine, "heron") == ["a.txt"]
    assert engine.index() != []
    assert (found(engine, "heron"), engine.settings.folders) == (["a.txt"], (str(folder),))


def test_a_watching_app_repairs_what_a_search_finds(engine, home, folder):
    engine.watch()
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    assert found(engine, "heron") == ["a.txt"]
    with open(next((home / "index/segments").iterdir()), "r+b") as file:
        file.write(b"spoilt")

    with pytest.raises(DamagedIndexError):
        engine.search("heron")

    def is_repaired():
        with suppress(DamagedIndexError):
            return found(engine, "heron") == ["a.txt"]

    eventually(is_repaired)


def test_a_newer_index_is_refused_and_untouched(home, folder):
    with Engine.open(home) as engine:
        engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    pointer = home / "index/current.json"
    pointer.write_text(json.dumps(json.loads(pointer.read_text()) | {"format": FORMAT + 2}))
    before = {path: path.read_bytes() for path in (home / "index").rglob("*") if path.is_file()}

    for command in (
        ["search", "heron"],
        ["index"],
        ["add", folder],
        ["remove", folder],
        ["status"],
        ["watch"],
    ):
        result = run_command(home, *command)
        assert (result.returncode, "newer Desktop Search" in result.stderr) == (2, True)
    assert before == {path: path.read_bytes() for path in (home / "index").rglob("*") if path.is_file()}


def test_damaged_settings_keep_the_folder_list(engine, home, folder):
    engine.add_folder(folder)
    (home / "settings.json").write_text('{"folders": ["/ha')

    assert Engine.open(home).settings.folders == (str(folder),)


def test_newer_settings_are_refused(home):
    (home / "settings.json").write_text('{"format": 2}')

    with pytest.raises(NewerFormatError):
        Engine.open(home).configure("k1", 2)
