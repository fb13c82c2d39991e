import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_search.evaluation.collection import Collection
from desktop_search.evaluation.metrics import measure
from desktop_search.evaluation.runs import indexed
from desktop_search.search.options import Options
from tests.support import SHARED, run_command

pytrec_eval = pytest.importorskip("pytrec_eval")

HOUSEHOLD = Path(__file__).parent / "household"
TREC_NAMES = {
    "precision": "set_P",
    "recall": "set_recall",
    "p@10": "P_10",
    "r_precision": "Rprec",
    "map": "map",
    "bpref": "bpref",
    "ndcg": "ndcg",
    "ndcg@10": "ndcg_cut_10",
}
needs_collections = pytest.mark.skipif(
    not (SHARED / "collections").is_dir(), reason="the public collections are absent"
)
IDS = st.sampled_from("abcdefghijklmnop")


@given(st.lists(IDS, min_size=1, unique=True), st.dictionaries(IDS, st.integers(0, 3), min_size=1))
def test_metrics_equal_pytrec_eval(ranking, grades):
    run = {"q": {document: float(-rank) for rank, document in enumerate(ranking)}}
    theirs = pytrec_eval.RelevanceEvaluator({"q": grades}, set(TREC_NAMES.values())).evaluate(run)["q"]

    assert measure(ranking, grades) == pytest.approx(
        {ours: theirs[name] for ours, name in TREC_NAMES.items()}
    )


@pytest.mark.parametrize(
    "folder", [HOUSEHOLD, pytest.param(SHARED / "collections/cranfield", marks=needs_collections)]
)
def test_the_run_file_gives_the_same_figures_and_the_home_is_untouched(home, tmp_path, folder):
    ours = json.loads(run_command(home, "eval", folder, "--json", "--run", tmp_path / "run").stdout)
    judgments = Collection(folder).judgments
    with open(tmp_path / "run") as run:
        theirs = pytrec_eval.RelevanceEvaluator(judgments, set(TREC_NAMES.values())).evaluate(
            pytrec_eval.parse_run(run)
        )

    assert ours == pytest.approx(
        {
            name: sum(values[trec] for values in theirs.values()) / len(judgments)
            for name, trec in TREC_NAMES.items()
        }
    )
    assert list(home.iterdir()) == []


def ndcg(folder):
    with indexed(Collection(folder)) as bench:
        return bench.run("default", Options(), 10).means["ndcg@10"]


def test_the_default_ranking_has_not_regressed():
    assert ndcg(HOUSEHOLD) >= 0.85


@needs_collections
@pytest.mark.parametrize(
    ("names", "least"), [("cranfield cisi npl time scifact", 0.537), ("xquad-ru", 0.954), ("xquad-zh", 0.964)]
)
def test_the_public_collections(names, least):
    assert fmean(ndcg(SHARED / "collections" / name) for name in names.split()) >= least


def test_several_rankers_in_one_table(home):
    lines = run_command(
        home, "eval", HOUSEHOLD, "--ranker", "tfidf,default", "--ranker", "romip"
    ).stdout.splitlines()

    assert [line.split()[0] for line in lines] == ["ranker", "tfidf", "default", "romip"]
    assert [" to " in line for line in lines[1:]] == [False, True, True]


@pytest.mark.parametrize(
    ("file", "line", "message"),
    [
        ("corpus.jsonl", "{oops", "corpus.jsonl, line 21: not valid JSON"),
        ("corpus.jsonl", '{"_id": "lease", "text": ""}', "line 21: the id lease is used twice"),
        ("queries.jsonl", '{"text": "no id"}', "queries.jsonl, line 12"),
        ("qrels/test.tsv", "q1\tlease\tyes", "test.tsv, line 27"),
        ("qrels/test.tsv", "q99\tlease\t1", "q99 is not in queries.jsonl"),
    ],
)
def test_malformed_input_is_named(home, tmp_path, file, line, message):
    folder = shutil.copytree(HOUSEHOLD, tmp_path / "collection")
    with open(folder / file, "a") as spoilt:
        spoilt.write(line + "\n")
    result = run_command(home, "eval", folder)

    assert result.returncode == 2 and message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_read_alike(tmp_path, encoding):
    folder = shutil.copytree(HOUSEHOLD, tmp_path / "collection")
    for path in folder.rglob("*.*"):
        path.write_text(path.read_text() + "\n", encoding, newline="\r\n")

    assert ndcg(folder) == ndcg(HOUSEHOLD)
