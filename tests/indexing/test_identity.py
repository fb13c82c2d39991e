"""A file that has moved, been copied or been touched is not parsed again, and answers as if it had been."""

import os
import shutil

import pytest

from desktop_search import Engine
from tests.readers.making import WORDS, good_files, sample, zip_of
from tests.stepped_indexer import SteppedIndexer
from tests.support import bytes_on_disk, found, write_files

NAMES = [name for name in good_files() if not name.endswith((".gz", ".bz2", ".xz", ".zst", ".tgz"))]


def everything(engine):
    queries = [*WORDS.split(), "size:>=0", "name:renamed", "title:boiler"]
    return [engine.search(query, 999, explain=True).hits for query in queries], engine.status().problems


def assert_like_a_fresh_index(engine, folder, tmp_path):
    SteppedIndexer(tmp_path / "fresh").catch_up(folder)
    with Engine.open(tmp_path / "fresh") as fresh:
        assert everything(engine) == everything(fresh)


def each_file(action):
    return lambda folder: [action(path) for path in list(folder.glob("old/*"))]


CHANGES = {
    "folder renamed": lambda folder: (folder / "old").rename(folder / "new"),
    "moved": each_file(lambda path: path.rename(path.parent.parent / path.name)),
    "renamed": each_file(lambda path: path.rename(path.with_name(f"renamed {path.name}"))),
    "touched": each_file(lambda path: os.utime(path, (1e9, 1e9))),
    "chmod": each_file(lambda path: path.chmod(0o600)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_nothing_is_parsed_and_no_hit_is_missing_meanwhile(engine, home, folder, tmp_path, change):
    index = SteppedIndexer(home)
    index.catch_up(write_files(folder / "old", {name: good_files()[name] for name in NAMES}).parent)
    total, totals = engine.search("warranty").total, set()
    CHANGES[change](folder)
    index.after_step = lambda: totals.add(engine.search("warranty").total)

    assert (index.catch_up(folder), totals) == ([], {total})
    assert index.catch_up(folder) == []
    assert_like_a_fresh_index(engine, folder, tmp_path)
    index.start_merge()()
    assert_like_a_fresh_index(engine, folder, tmp_path)


def test_a_copy_is_rebuilt_from_the_index(engine, home, folder, tmp_path):
    index = SteppedIndexer(home)
    index.catch_up(write_files(folder / "old", good_files()).parent)
    shutil.copytree(folder / "old", folder / "copy")

    assert index.catch_up(folder) == [
        "note.md",
        "note.txt",
        "study.ipynb",
    ]  # text and code are cheap to parse
    assert_like_a_fresh_index(engine, folder, tmp_path)


def test_moves_between_chosen_folders_and_swaps(engine, home, folder):
    index = SteppedIndexer(home)
    write_files(folder, {"one/a.html": "<p>heron", "one/b.html": "<p>stork", "two/c.html": "<p>egret"})
    for name in ("one", "two"):
        index.catch_up(folder / name)
    for source, target in (("two/c", "one/c"), ("one/a", "aside"), ("one/b", "one/a"), ("aside", "one/b")):
        (folder / f"{source}.html").rename(folder / f"{target}.html")
    index.index()

    assert index.parsed == []
    assert [hit.path for word in ("stork", "heron", "egret") for hit in engine.search(word).hits] == [
        str(folder / f"one/{name}.html") for name in "abc"
    ]


def test_a_name_that_changes_the_reading_is_heeded(engine, home, folder):
    index = SteppedIndexer(home)
    index.catch_up(write_files(folder, {"a.txt": "<b>her</b>on", "scan.pdf": sample("letter.pdf")}))
    (folder / "a.txt").rename(folder / "a.html")
    (folder / "scan.pdf").rename(folder / "scan.download")

    assert (index.catch_up(folder), found(engine, "heron")) == (["a.html"], ["a.html"])


def test_a_move_cannot_bring_a_member_past_an_exclusion(engine, home, folder):
    engine.configure("exclude", ["/private/*.zip/a.txt"])
    index = SteppedIndexer(home)
    index.catch_up(write_files(folder, {"public/box.zip": zip_of({"a.txt": "heron"})}))
    for source, target, expected in (("public", "private", []), ("private", "public", ["a.txt"])):
        (folder / source).rename(folder / target)
        index.catch_up(folder)
        assert found(engine, "heron") == expected


def test_a_move_during_a_merge_survives_it(engine, home, folder):
    index = SteppedIndexer(home)
    for name in ("a", "b"):
        index.catch_up(write_files(folder, {f"old/{name}.txt": "heron"}))
    finish = index.start_merge()
    (folder / "old").rename(folder / "new")
    index.catch_up(folder)
    finish()

    assert (found(engine, "heron in:new"), index.catch_up(folder)) == (["a.txt", "b.txt"], [])


@pytest.mark.parametrize("is_merged", [False, True])
def test_equal_text_is_stored_once_and_goes_with_its_last_copy(engine, home, folder, is_merged):
    index = SteppedIndexer(home)
    write_files(folder, {"a.txt": "xylophonist", "keep.txt": "heron"})
    if is_merged:
        index.catch_up(folder)
    index.catch_up(write_files(folder, {"b.txt": "xylophonist"}))
    index.start_merge()()
    assert len(index.snapshot.segments[0]["text_starts"]) - 1 == 2

    (folder / "a.txt").unlink()
    index.index()
    assert engine.search("xylophonist").hits[0].snippet.text == "xylophonist"
    (folder / "b.txt").unlink()
    index.index()
    assert b"xylophon" not in bytes_on_disk(home)


def test_a_folders_old_name_is_erased(home, folder):
    index = SteppedIndexer(home)
    index.catch_up(write_files(folder, {f"quetzal/{number}": "heron" for number in range(20)}))
    (folder / "quetzal").rename(folder / "new")
    index.index()

    assert b"quetzal" not in bytes_on_disk(home)
