"""However an index came to be, it answers like a fresh one, and like a scorer too simple to be wrong."""

import math
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
import Stemmer
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from desktop_search import Engine
from tests.stepped_indexer import SteppedIndexer
from tests.support import contents, on_disk

VOCABULARY = ["run", "running", "runs", "company", "companies", "heron", "valve", "valves", "zinc"]
NAMES = st.sampled_from(
    ["one", "heron", "sub/two", "sub/valves", "sub/deep/zinc", "other/run", "other/two", "run"]
)
TEXTS = st.lists(st.sampled_from(VOCABULARY), max_size=12).map(" ".join)
QUERIES = [
    "run",
    "companies heron",
    "valve zinc",
    '"running company"',
    "run OR zinc",
    "heron -valves",
    "val*",
]
stem = Stemmer.Stemmer("english").stemWord


def naive_scores(files, query):
    """BM25 with k1 1.2 and b 0.75, for the files that have every word."""
    documents = {
        path: [stem(word) for word in [path.rpartition("/")[2], *text.split()]]
        for path, text in files.items()
    }
    average = sum(map(len, documents.values())) / max(1, len(documents))
    scores = {}
    for path, words in documents.items():
        if all(stem(word) in words for word in query.split()):
            scores[path] = 0
            for word in map(stem, query.split()):
                df, tf = sum(word in other for other in documents.values()), words.count(word)
                idf = math.log(1 + (len(documents) - df + 0.5) / (df + 0.5))
                scores[path] += idf * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * len(words) / average))
    return scores


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp()).resolve()
        self.folder, self.home = self.scratch / "files", self.scratch / "home"
        self.folder.mkdir()
        self.index = SteppedIndexer(self.home)
        self.engine = Engine.open(self.home)
        self.finish_merge = None

    @property
    def files(self):
        return {
            Path(path).relative_to(self.folder).as_posix(): text
            for path, text in on_disk(self.folder).items()
        }

    def some_file(self, data):
        return self.folder / data.draw(st.sampled_from(sorted(self.files)))

    def place(self, name):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name

    @rule(name=NAMES, text=TEXTS)
    def add_or_edit(self, name, text):
        self.place(name).write_text(text)

    @precondition(lambda self: self.files)
    @rule(data=st.data(), new=NAMES, how=st.sampled_from([os.replace, shutil.copy, shutil.copy2, os.link]))
    def move_copy_or_link(self, data, new, how):
        with suppress(shutil.SameFileError, FileExistsError):
            how(self.some_file(data), self.place(new))

    @precondition(lambda self: self.files)
    @rule(data=st.data())
    def swap_two_files(self, data):
        self.swap(self.some_file(data), self.some_file(data))

    @rule(names=st.permutations(["sub", "other", "third"]))
    def swap_two_folders(self, names):
        self.swap(self.folder / names[0], self.folder / names[1])

    def swap(self, one, other):
        for source, target in ((one, self.scratch / "aside"), (other, one), (self.scratch / "aside", other)):
            if source.exists():
                source.rename(target)

    @precondition(lambda self: self.files)
    @rule(data=st.data(), how=st.sampled_from([Path.unlink, Path.touch, lambda path: path.chmod(0o640)]))
    def delete_or_touch(self, data, how):
        how(self.some_file(data))

    @rule()
    def catch_up(self):
        self.index.catch_up(self.folder)

    @rule(first=st.integers(0, 2), step=st.integers(1, 2))
    def begin_or_finish_a_merge(self, first, step):
        self.catch_up()
        if self.finish_merge:
            self.finish_merge()
        self.finish_merge = None if self.finish_merge else self.index.start_merge(slice(first, None, step))

    @rule()
    def reopen(self):
        self.engine.close()
        self.catch_up()
        self.index, self.finish_merge = SteppedIndexer(self.home), None
        assert self.index.catch_up(self.folder) == []

    @rule()
    def compare(self):
        self.catch_up()
        assert contents(self.engine) == on_disk(self.folder)
        for query in ("run", "companies heron", "valves"):
            hits = self.engine.search(query, ranker="bm25", near_misses=False).hits
            scores = {Path(hit.path).relative_to(self.folder).as_posix(): hit.score for hit in hits}
            assert scores == pytest.approx(naive_scores(self.files, query))
        fresh_home = Path(tempfile.mkdtemp(dir=self.scratch))
        SteppedIndexer(fresh_home).catch_up(self.folder)
        with Engine.open(fresh_home) as fresh:
            for query in QUERIES:
                for ranker in ("default", "okapi", "romip"):
                    ours, theirs = (engine.search(query, ranker=ranker) for engine in (self.engine, fresh))
                    assert (ours.total, ours.hits) == (theirs.total, theirs.hits)

    def teardown(self):
        self.compare()
        assert self.engine.check() == []
        self.engine.close()
        shutil.rmtree(self.scratch, ignore_errors=True)


TestEdits = Edits.TestCase
TestEdits.settings = settings(max_examples=25, stateful_step_count=30)
