import math
import pickle
import random

import numpy as np
import pytest
import rank_bm25
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_search.bm25 import BM25L, BM25Okapi, BM25Plus

TOKENS = st.sampled_from(["a", "A", "b", "", " ", "\n", "\0", "\1\2", "é", "\ud800", "long" * 99])
CORPORA = st.lists(st.lists(TOKENS, max_size=6), min_size=1, max_size=8).filter(any)
QUERIES = st.lists(TOKENS | st.just("unknown"), max_size=4)


@settings(max_examples=60)
@given(CORPORA, QUERIES, st.sampled_from([0.5, 1.5]), st.sampled_from([0, 0.75]))
def test_okapi_equals_rank_bm25(corpus, query, k1, b):
    ours, theirs = BM25Okapi(corpus, k1=k1, b=b), rank_bm25.BM25Okapi(corpus, k1=k1, b=b)

    assert ours.get_scores(query) == pytest.approx(theirs.get_scores(query), abs=1e-12)
    assert ours.idf == pytest.approx(theirs.idf, abs=1e-12)
    assert (ours.corpus_size, ours.avgdl, ours.doc_len) == (theirs.corpus_size, theirs.avgdl, theirs.doc_len)
    assert ours.doc_freqs == theirs.doc_freqs
    assert ours.average_idf == pytest.approx(theirs.average_idf, abs=1e-12)


def test_changed_parameters_and_idfs_count_as_in_rank_bm25(tmp_path):
    chance = random.Random(1)
    corpus = [chance.choices("abcdef", [50, 30, 9, 3, 1, 1], k=chance.randint(1, 9)) for _ in range(1200)]
    ours, theirs = BM25Okapi(corpus, doc_ids=range(1200)), rank_bm25.BM25Okapi(corpus)
    ours.get_top_ids(list("abe"))
    assert ours.idf and ours.save(tmp_path).exists()

    for index in (ours, theirs):
        index.k1, index.b, index.idf["a"] = 9, 0.2, 40.0
        del index.idf["b"]

    expected = theirs.get_scores(list("abe"))
    assert pickle.loads(pickle.dumps(ours)).get_scores(list("abe")) == pytest.approx(expected)
    assert [score for _, score in ours.get_top_ids(list("abe"))] == pytest.approx(sorted(expected)[:-6:-1])
    with pytest.raises(ValueError, match="idf was changed"):
        ours.save(tmp_path)
    with pytest.raises(ValueError, match="k1 must be"):
        ours.k1 = 0
    for name in ("avgdl", "corpus_size", "average_idf", "epsilon"):
        with pytest.raises(AttributeError):
            setattr(ours, name, 1)


@settings(max_examples=40)
@given(CORPORA, QUERIES)
def test_bm25l_and_bm25plus_follow_their_formulas(corpus, query):
    lower, plus = np.zeros((2, len(corpus)))
    for row, document in enumerate(corpus):
        norm = 0.25 + 0.75 * len(document) * len(corpus) / sum(map(len, corpus))
        for word in filter(document.count, query):
            tf, df = document.count(word), sum(word in other for other in corpus)
            lower[row] += math.log((len(corpus) + 1) / (df + 0.5)) * 2.5 * (tf / norm + 0.5) / (2 + tf / norm)
            plus[row] += math.log((len(corpus) + 1) / df) * (1 + tf * 2.5 / (tf + 1.5 * norm))

    assert BM25L(corpus).get_scores(query) == pytest.approx(lower)
    assert BM25Plus(corpus).get_scores(query) == pytest.approx(plus)


@pytest.mark.parametrize("model", [BM25Okapi, BM25L, BM25Plus])
@pytest.mark.parametrize("vocabulary", [3, 40])  # with three words, Okapi's scores are negative
def test_top_ids_are_exactly_the_best_matching_rows(model, vocabulary):
    chance, words = random.Random(vocabulary), [str(word) for word in range(vocabulary)]
    corpus = [
        chance.choices(words, [1 / (rank + 1) ** 1.3 for rank in range(vocabulary)], k=chance.randint(0, 20))
        for _ in range(1200)
    ]
    index = model(corpus, doc_ids=range(len(corpus)))

    for _ in range(12):
        query, n = (
            [*chance.choices(words[:4], k=chance.randint(0, 3)), chance.choice(words)],
            chance.choice([0, 1, 10, 2000]),
        )
        scores, rows = (
            index.get_scores(query),
            [row for row, document in enumerate(corpus) if set(query) & set(document)],
        )
        assert index.get_top_ids(query, n) == [
            (str(row), scores[row]) for row in sorted(rows, key=lambda row: -scores[row])[:n]
        ]
        assert index.candidate_count(query) == len(rows)
        assert index.get_batch_scores(query, [7, 3, 7]) == scores[[7, 3, 7]].tolist()
