import pickle
import shutil

import numpy as np
import pytest

from desktop_search.bm25 import BM25, BM25L, Analyzer, BM25Okapi, BM25Plus, saving
from desktop_search.disk import Disk

CORPUS = [["heron", "pond"], [], ["stork"], ["egret"]]


@pytest.fixture
def index():
    return BM25Okapi(CORPUS, doc_ids=["a", "b", "c", "d"])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        *(
            (lambda k1=k1: BM25Okapi(CORPUS, k1=k1), "k1")
            for k1 in (0, -1, float("inf"), float("nan"), True, "1")
        ),
        *((lambda b=b: BM25L(CORPUS, b=b), "b must") for b in (-0.1, 1.1, False)),
        (lambda: BM25Okapi(CORPUS, epsilon=-1), "epsilon"),
        (lambda: BM25Plus(CORPUS, delta=float("nan")), "delta"),
        (lambda: BM25Okapi(CORPUS, str.split, workers=True), "workers"),
        (lambda: BM25Okapi(["a b"], lambda text: text.split(), workers=2), "drop `workers`"),
        (lambda: BM25Okapi(["a raw string"]), "raw string"),
        (lambda: BM25Okapi("a b", str.split), "raw string"),
        (lambda: BM25Okapi([["a", 1]]), "token must be a string"),
        (lambda: BM25Okapi([[["a"]]]), "token must be a string"),
        (lambda: BM25Okapi([]), "empty"),
        (lambda: BM25Okapi([[], []]), "no tokens"),
        (lambda: BM25Okapi(CORPUS, doc_ids=[1, "1", 2, 3]), "duplicate"),
        (lambda: BM25Okapi(CORPUS, doc_ids=[1]), "one id for each"),
        (lambda: BM25Okapi(CORPUS).get_top_ids(["a"]), "doc_ids"),
        (lambda: BM25Okapi(["a"], str.split).save("unused"), "Analyzer"),
        (lambda: BM25(CORPUS), "abstract"),
        (lambda: Analyzer(stemmer="klingon"), "no stemmer"),
    ],
)
def test_refusals_when_building(make, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        make()


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("get_scores", ["heron"], "raw string"),
        ("get_scores", [[b"heron"]], "token must be a string"),
        ("get_top_ids", [["heron"], -1], "n must"),
        ("get_top_ids", [["heron"], True], "n must"),
        ("get_top_n", [["heron"], CORPUS[:2]], "length"),
        ("get_batch_scores", [["heron"], [-1]], "position"),
        ("get_batch_scores", [["heron"], [4]], "out of range"),
        ("get_batch_scores", [["heron"], [True]], "position"),
    ],
)
def test_refusals_when_asking(index, method, arguments, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        getattr(index, method)(*arguments)


def test_workers_and_generators_change_nothing():
    texts, analyzer = (
        ["The ponies ran", "", "A pony", "Cats"],
        Analyzer(stemmer="porter", stop_words="english"),
    )
    parallel, serial = (
        BM25Okapi(iter(texts), analyzer, workers=2),
        BM25Okapi(iter(map(tuple, map(analyzer, texts)))),
    )

    assert parallel.idf == serial.idf and set(serial.idf) == {"poni", "ran", "cat"}


def test_identity_depends_on_the_declaration_alone(index):
    others = [
        BM25L(CORPUS),
        BM25Okapi(CORPUS, k1=1),
        BM25Okapi(["a"], Analyzer()),
        BM25Okapi(["a"], Analyzer(lowercase=False)),
    ]

    assert index.identity == BM25Okapi([["other"]]).identity
    assert len({index.identity, *(other.identity for other in others)}) == 5


def test_saving_and_loading(tmp_path):
    first = BM25L(["Crème brûlée", "Tea"], Analyzer(strip_accents=True), delta=0.2, doc_ids=[1, 2])
    old = first.save(tmp_path / "index")
    new = BM25L(CORPUS).save(tmp_path / "index")
    shutil.copytree(old, tmp_path / "copy")

    for loaded in (BM25L.load(old), BM25.load(tmp_path / "copy"), pickle.loads(pickle.dumps(first))):
        assert (loaded.identity, loaded.tokenizer, loaded.doc_ids) == (
            first.identity,
            first.tokenizer,
            ("1", "2"),
        )
        assert loaded.get_top_ids(["creme"]) == first.get_top_ids(["creme"]) != []
    assert BM25L.load(tmp_path / "index").corpus_size == BM25L.load(new).corpus_size == 4
    with pytest.raises(ValueError, match="bm25l-delta/1"):
        BM25Okapi.load(new)
    next(new.glob("*.segment")).write_bytes(b"spoilt")
    with pytest.raises(ValueError, match="damaged"):
        BM25L.load(tmp_path / "index")
    (tmp_path / "index/current.json").unlink()
    with pytest.raises(ValueError, match="pointer"):
        BM25L.load(tmp_path / "index")


def test_a_failed_save_leaves_the_previous_one(index, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("full")

    index.save(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="full"):
        patch.setattr(Disk, "replace", fail)
        BM25Okapi([["other"]]).save(tmp_path)

    assert BM25Okapi.load(tmp_path).doc_ids == index.doc_ids
    assert BM25Okapi.load(BM25Okapi([["other"]]).save(tmp_path)).corpus_size == 1


def test_the_apps_index_is_never_overwritten(index, engine, home, folder):
    engine.add_folder(folder)

    with pytest.raises(ValueError, match="app's own index"):
        index.save(home / "index")


@pytest.mark.parametrize("section", ["postings", "terms", "term_index", "length"])
def test_malformed_sections_with_good_checksums_are_refused(index, tmp_path, monkeypatch, section):
    spoilt = np.full_like(index._sections[section], 0x7F)[section == "length" :]
    with monkeypatch.context() as patch:
        patch.setattr(saving, "_unpacked", lambda *_: None)
        saving.save(
            tmp_path, saving.SavedIndex(index._description(), index._sections | {section: spoilt}, None)
        )

    with pytest.raises(ValueError, match="damaged"):
        BM25Okapi.load(tmp_path)
