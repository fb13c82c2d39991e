"""The shortcuts that large segments take must not change an answer."""

import shutil

from desktop_search import Engine
from desktop_search.segments import merge, packing
from tests.stepped_indexer import SteppedIndexer, snapshot_of
from tests.store.sample import store_sample


def answers(home, queries):
    with Engine.open(home) as engine:
        assert engine.check() == []
        return [engine.search(query, 300, as_you_type=True, explain=True).hits for query in queries]


def test_a_letter_scores_the_same_with_and_without_its_summed_list(tmp_path, monkeypatch):
    queries = ["s", "p", "heron c", "h", "1", "name:1", '"pad s']
    for name, least in (("summed", 1), ("plain", 1 << 30)):
        monkeypatch.setattr(packing, "_SUMMED_FROM", least)
        store_sample(tmp_path / name)
        assert bool(len(snapshot_of(tmp_path / name).segments[0]["initials"])) == (least == 1)

    assert answers(tmp_path / "summed", queries) == answers(tmp_path / "plain", queries)


def test_a_term_too_large_to_unpack_stays_in_pieces(tmp_path, monkeypatch):
    queries, apart = ["pad ", "herons ", '"wade pad"', "p"], tmp_path / "apart"
    store_sample(apart)
    store_sample(apart)
    terms = len(snapshot_of(apart).segments[0].dictionary())
    merged = shutil.copytree(apart, tmp_path / "merged")
    monkeypatch.setattr(merge, "_BATCH_BYTES", 500)
    monkeypatch.setattr(merge, "_STRETCH_TERMS", 40)
    for _ in range(2):
        SteppedIndexer(merged).start_merge()()

    assert len(snapshot_of(merged).segments[0].dictionary()) > terms
    assert answers(merged, queries) == answers(apart, queries)
