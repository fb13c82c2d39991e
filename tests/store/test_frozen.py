"""A home of every released format opens whole. Never change or remake what is in frozen/."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from desktop_search import Engine
from desktop_search.bm25 import BM25Okapi
from desktop_search.errors import DamagedIndexError
from desktop_search.records.reasons import WORDING, Reason
from desktop_search.segments.file import FORMAT
from desktop_search.segments.upgrade import reason_from_sentence
from desktop_search.settings.file import FORMAT as SETTINGS_FORMAT
from tests.secrets import CANARY
from tests.stepped_indexer import SteppedIndexer, snapshot_of
from tests.store.sample import store_sample
from tests.support import bytes_on_disk, found, run_command, write_files

FROZEN = Path(__file__).parent / "frozen"
RELEASED_HOME = FROZEN / "home-0.2.0"
"""Written by that release, with OCR and meaning on. Its folder is offline."""
ANSWERS = {
    "warranty": ["scan.pdf"],
    "stork": ["photo.png"],
    "brakes": ["garage.md"],
    '"and then restart"': ["deploy.txt"],
    "deposit": ["lease.txt"],
    "egret": ["egret.eml"],
    "segment": ["later.txt"],
    "name:kubeconfig": ["kubeconfig"],
    "name:passwords": ["Chrome Passwords.csv"],
}


def answers_of(engine):
    return {query: found(engine, query) for query in ANSWERS}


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
        (home / "settings.json").write_text(json.dumps(vars(settings) | {"show_offline": settings.folders}))
        for _ in ("as it was stored", "after the indexer has run"):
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
            assert [len(file["digest"]) for file in snapshot_of(home).vectors] == [3]
            SteppedIndexer(home).index()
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
    SteppedIndexer(home).start_merge()()
    assert answers(home) == expected


def test_the_released_home_is_searchable_at_once_and_loses_only_its_secrets(tmp_path):
    home = shutil.copytree(RELEASED_HOME, tmp_path / "home")
    kept = {path: path.read_bytes() for path in (home / "settings.json", home / "window/searches.json")}
    assert CANARY.encode() in bytes_on_disk(home)
    with Engine.open(home) as engine:
        assert answers_of(engine) == ANSWERS
        assert [problem.reason for problem in engine.status().problems] == ["damaged: cut short or malformed"]
        explanation = engine.search("brakes", explain=True).hits[0].explanation

        assert engine.index() == []
        snapshot = snapshot_of(home)
        assert not any(segment.needs_upgrade for segment in snapshot.segments)
        assert (answers_of(engine), engine.check()) == (ANSWERS, [])
        assert engine.search("brakes", explain=True).hits[0].explanation.keys() == explanation.keys()
        assert engine.preview(engine.search("warranty").hits[0], "warranty").scanned_marks(1)
        assert sorted(problem.reason.partition(":")[0] for problem in engine.status().problems) == [
            "damaged",
            *["secret"] * 3,
        ]
    assert CANARY.encode() not in bytes_on_disk(home)
    embedded = np.concatenate([file["digest"] for file in snapshot.vectors])
    for name in ("scan.pdf", "garage.md", "later.txt"):
        assert snapshot.digests[snapshot.find(f"/home/demo/Documents/{name}")] in embedded
    assert set(embedded) <= set(snapshot.digests)
    assert kept == {path: path.read_bytes() for path in kept}
    assert BM25Okapi.load(home / "library").get_top_ids(["heron"])[0][0] == "a"


def test_a_pending_upgrade_is_announced_until_it_is_done(tmp_path):
    home = shutil.copytree(RELEASED_HOME, tmp_path / "home")
    for is_pending in (True, False):
        said = run_command(home, "status").stdout, run_command(home, "search", "brakes").stderr
        assert ["waiting for an upgrade" in each for each in said] == [is_pending] * 2
        run_command(home, "index")


def test_every_sentence_of_format_2_becomes_its_code():
    for code, (_, detail) in WORDING.items():
        reason = Reason(code, ("7",) * detail.count("{}"))
        assert reason_from_sentence(str(reason)) == reason
    assert reason_from_sentence("damaged: its piece table is malformed").category == "damaged"


def test_an_index_of_format_1_is_built_again_with_a_message(engine, home, folder):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    for path in (home / "index").rglob("*.json"):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 1, "checksum": "0"}))

    with pytest.raises(DamagedIndexError, match=r"from Desktop Search 0\.1"):
        engine.search("heron")
    assert "built again" in run_command(home, "index").stderr
    assert found(engine, "heron") == ["a.txt"]
