"""A damaged index gives the right hits or an error, never wrong ones, and repairs only what was lost."""

import json
import random
import shutil
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from desktop_search import Engine
from desktop_search.errors import DamagedIndexError, NewerFormatError
from desktop_search.loops import decode
from desktop_search.loops.layout import PADDING
from desktop_search.segments import merge_rows, schema, segment
from desktop_search.segments.builder import SegmentBuilder
from desktop_search.segments.file import FORMAT
from desktop_search.store import snapshot
from desktop_search.store.directory import IndexDirectory, new_segment_name
from tests.stepped_indexer import SteppedIndexer, snapshot_of
from tests.store.sample import store_sample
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
    index = SteppedIndexer(sound, memory=1 << 26)
    for batch in range(3):
        texts = (
            " ".join(f"w{int(chance.paretovariate(0.3)) % 9000}" for _ in range(2500)) for _ in range(12)
        )
        write_files(folder, {f"{batch}/file{number}.txt": text for number, text in enumerate(texts)})
        index.catch_up(folder)
    expected, noticed = answers(Engine.open(sound)), 0

    for trial in range(trials := 1000 if FULL_STRESS else 4 if decode.__file__.endswith(".py") else 40):
        home = shutil.copytree(sound, tmp_path / str(trial))
        corrupt(chance.choice(sorted(path for path in (home / "index").rglob("*") if path.is_file())), chance)
        with Engine.open(home) as engine:
            with suppress(DamagedIndexError):
                assert answers(engine) == expected
            faults = engine.check()
            noticed += bool(faults)
            index = SteppedIndexer(home, memory=1 << 26)
            index.index()
            assert len(index.parsed) <= 12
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


def with_changed_bytes(directory, entry, section, chance):
    """A copy of a segment whose checksums are good, and one of whose sections is not."""
    sections = {name: array.array().copy() for name, array in directory.open_segment(entry).sections.items()}
    data = sections[section].view(np.uint8)
    for _ in range(3):
        data[chance.randrange(max(1, len(data) - len(PADDING)))] = chance.choice(
            [0, 255, chance.randrange(256)]
        )
    return directory.add_segment(new_segment_name(), sections, len(entry.live))


@pytest.mark.parametrize("section", ["postings", "terms", "term_index"])
def test_what_passes_the_check_is_safe_to_search(tmp_path, section):
    store_sample(home := tmp_path / "home")
    directory, chance, noticed = IndexDirectory(home / "index"), random.Random(section), 0
    manifest = directory.read()
    for trial in range(1, 4 if decode.__file__.endswith(".py") else 30):
        entry = with_changed_bytes(directory, manifest.segments[0], section, chance)
        directory.publish(replace(manifest, generation=manifest.generation + trial, segments=(entry,)))
        with Engine.open(home) as engine:
            if engine.check():
                noticed += 1
            else:
                assert engine.search("*e*", snippets=False).total <= 300
    assert noticed > trial // 3


def test_index_repairs_a_bad_list_that_has_a_good_checksum(engine, home, folder):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    directory = IndexDirectory(home / "index")
    manifest = directory.read()
    sections = {name: each.array().copy() for name, each in snapshot_of(home).segments[0].sections.items()}
    sections["postings"][: -len(PADDING)] = 0x7F
    entry = directory.add_segment(new_segment_name(), sections, len(manifest.segments[0].live))
    directory.publish(replace(manifest, generation=manifest.generation + 1, segments=(entry,)))

    assert "malformed posting list" in engine.check()[0]
    assert engine.index() and found(engine, "heron") == ["a.txt"]


def test_a_column_that_old_segments_lack_reads_and_merges_as_zeros(engine, home, folder, monkeypatch):
    index = SteppedIndexer(home)
    index.catch_up(write_files(folder, {"a.txt": "heron"}))
    for module in (schema, segment, snapshot, merge_rows):
        monkeypatch.setattr(module, "ROW_TYPES", {**schema.ROW_TYPES, "rating": "u1"})
    build = SegmentBuilder._columns
    monkeypatch.setattr(
        SegmentBuilder, "_columns", lambda self: build(self) | {"rating": np.array([5], "u1")}
    )
    index.catch_up(write_files(folder, {"b.txt": "heron"}))
    index.start_merge()()

    assert (len(index.snapshot.segments), sorted(index.snapshot.column("rating"))) == (1, [0, 0, 5])
