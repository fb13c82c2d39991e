"""Ranking by the stretch that a query was remembered from."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_search.loops.stretches import stretch_odds
from desktop_search.ranking.stretch import REACH, StretchModel


def filler(count, seed=0):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("bcdfghjk", k=3)) for _ in range(count))


def scattered(*words):
    return f" {filler(300)} ".join(words)


@given(st.dictionaries(st.integers(0, 150), st.integers(0, 5), max_size=12))
def test_the_loop_sums_what_the_model_says(labels):
    model, odds = StretchModel(), np.array([9.0, 2, 70, 5, 300, 11])
    chances = model.chances(3).reshape(5, REACH, -1)
    expected = 0
    for position, label in labels.items():
        product = np.ones(len(model.priors()))
        for other in {0, 1, 2} - {label // 2}:
            earlier = [at for at in labels if labels[at] // 2 == other and 0 < position - at < REACH]
            if earlier:
                product *= (
                    1 + odds[labels[max(earlier)]] * chances[2 + other - label // 2, position - max(earlier)]
                )
        expected += odds[label] * model.priors() @ (product - 1)
    events = np.array([7 << 40 | at << 12 | labels[at] << 6 | 1 for at in sorted(labels)], np.uint64)

    sums = stretch_odds(
        events.data, np.array([7], np.uint32).data, odds.data, chances.reshape(-1).data, model.priors().data
    )

    assert sums[0, 0] == pytest.approx(expected)


def test_closer_words_rank_higher_in_any_order(index):
    gaps = {"a.txt": 1, "b.txt": 12, "c.txt": 40, "d.txt": 400}
    engine = index({name: f"{filler(500 - gap)} heron {filler(gap)} stork" for name, gap in gaps.items()})

    for words in itertools.permutations(["heron", "stork"]):
        assert [hit.name for hit in engine.search(" ".join(words)).hits] == list(gaps)


def test_two_near_misses_at_most_stand_above_a_scattered_full_match(index):
    files = {f"near{number}.txt": f"{filler(900, number)} heron stork egret" for number in range(3)}
    engine = index(files | {"full.txt": scattered("heron", "stork", "egret", "ibis")})

    results = engine.search("heron stork egret ibis")

    assert [(hit.match, hit.missing) for hit in results.hits] == [
        *[("partial", ["ibis"])] * 2,
        ("full", []),
        ("partial", ["ibis"]),
    ]
    assert (results.total, len({hit.name for hit in results.hits})) == (1, 4)
    assert engine.search("heron stork egret ibis", 1).total == 1
    for options in ({"order": "date"}, {"near_misses": False}, {"ranker": "bm25"}):
        assert engine.search("heron stork egret ibis", **options).hits[0].name == "full.txt"


def test_no_near_miss_stands_above_a_full_match_with_the_whole_stretch(index):
    engine = index(
        {"near.txt": "heron stork egret " * 20, "full.txt": f"{filler(900)} ibis egret w1 stork heron"}
    )

    assert engine.search("heron stork egret ibis").hits[0].name == "full.txt"


def test_the_snippet_and_the_preview_show_the_best_stretch(index):
    lines = [
        "layout parser model " * 5,
        filler(200),
        f"the model zoo {filler(25)} of layout parser",
        filler(200),
    ]
    engine = index({"a.txt": "\n".join(lines), "b.txt": f"model parser layout {filler(3000)}"})

    hit = engine.search("layout parser model zoo").hits[0]
    preview = engine.preview(hit, "layout parser model zoo")

    assert (hit.snippet.line, "zoo" in hit.snippet.text) == (3, True)
    assert preview.best_match >= 15
