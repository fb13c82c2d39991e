"""A home of every released format opens whole. Never change or remake what is in frozen/."""

import shutil
from pathlib import Path

import pytest

from desktop_search import Engine
from desktop_search.bm25 import BM25Okapi
from desktop_search.settings.file import FORMAT as SETTINGS_FORMAT
from desktop_search.store.manifest import FORMAT
from tests.local_index import LocalIndex
from tests.store.sample import store_sample
from tests.support import found

FROZEN = Path(__file__).parent / "frozen"


def test_the_current_formats_are_frozen():
    assert (FROZEN / f"index-{FORMAT}-settings-{SETTINGS_FORMAT}").is_dir()
    assert (FROZEN / f"sample-{FORMAT}").is_dir()


@pytest.mark.parametrize("frozen", sorted(FROZEN.glob("index-*")), ids=lambda path: path.name)
def test_a_frozen_home_opens(frozen, tmp_path):
    home = shutil.copytree(frozen, tmp_path / "home")
    with Engine.open(home) as engine:
        settings = engine.settings
        assert (settings.folders, settings.exclude, settings.k1) == (
            ("/home/demo/Documents",),
            ("*.bak",),
            1.4,
        )
        for _ in ("as it was stored", "after a merge"):
            assert (engine.check(), engine.status().files) == ([], 4)
            assert [found(engine, query) for query in ("boilers", "haus", "creme", "deleted")] == [
                ["boiler.md"],
                ["notes.txt"],
                ["notes.txt"],
                [],
            ]
            (hit,) = engine.search('"return the deposit"').hits
            assert (hit.member, hit.snippet.line, hit.snippet.highlights) == ("2024/lease.txt", 2, [(8, 26)])
            assert engine.status().problems[0].reason.startswith("damaged")
            assert [len(file["digest"]) for file in LocalIndex(home).writer.snapshot.vectors] == [3]
            LocalIndex(home).start_merge()()
    assert BM25Okapi.load(home / "library").get_top_ids(["heron"]) == [("a", pytest.approx(0.4170, abs=1e-4))]


@pytest.mark.parametrize("frozen", sorted(FROZEN.glob("sample-*")), ids=lambda path: path.name)
def test_a_frozen_sample_answers_like_a_fresh_index(frozen, tmp_path):
    def answers(home):
        queries = ["heron", "s*", '"pad sfle"', "creme parse-http", "*lo sale", "herom", "name:17"]
        with Engine.open(home) as engine:
            assert engine.check() == []
            return [engine.search(query, 40, explain=True).hits for query in queries]

    store_sample(tmp_path / "fresh")
    expected, home = answers(tmp_path / "fresh"), shutil.copytree(frozen, tmp_path / "home")
    assert all(expected)
    assert answers(home) == expected
    LocalIndex(home).start_merge()()
    assert answers(home) == expected


def test_the_indexer_rewrites_segments_of_the_first_format(tmp_path):
    home = shutil.copytree(FROZEN / "index-1-settings-1", tmp_path / "home")
    with Engine.open(home) as engine:
        engine.configure("show_offline", engine.settings.folders)
        assert engine.index() == []
        assert not any(segment.is_outdated for segment in LocalIndex(home).writer.snapshot.segments)
        assert (found(engine, "boilers"), engine.status().files) == (["boiler.md"], 4)
