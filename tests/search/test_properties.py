"""Generated queries on generated files, against a matcher that works on lists of words."""

import random
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from desktop_search import Engine
from desktop_search.analysis.folding import plain, written
from desktop_search.errors import QueryError
from desktop_search.records.document import Kind
from tests.stepped_indexer import SteppedIndexer
from tests.support import write_files

WORDS = ["red", "green", "blue", "black", "pink"]
ODD_WORDS = [
    "Crème",
    "cre\u0300me",
    "北京大学",
    "e-mail",
    "parseHttp",
    "🎉",
    "ﬁlter",
    "x" * 300,
    "\n\n",
    "\t" * 400,
    "1,234",
    "Ёлка",
    "ข้าว",
]


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    chance, home, folder = random.Random(3), tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("files")
    index, files = SteppedIndexer(home), {}
    for batch in range(3):
        for number in range(batch * 10, batch * 10 + 20):  # each batch replaces half of the last
            name = f"{'left' if number % 3 else 'right'}/{number}.{'txt' if number % 2 else 'log'}"
            files[name] = chance.choices(WORDS, [8, 5, 3, 2, 1], k=chance.randint(0, 9))
            write_files(folder, {name: " ".join(files[name])})
        index.catch_up(folder)
    with Engine.open(home) as engine:
        yield engine, files, folder


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    chance, home, folder = random.Random(4), tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("files")
    files = {
        f"{number}.txt": " ".join(chance.choices(ODD_WORDS, k=chance.choice([3, 30, 700]))) + " end"
        for number in range(9)
    }
    SteppedIndexer(home).catch_up(write_files(folder, files))
    with Engine.open(home) as engine:
        yield engine, files


def phrase(words):
    return f'"{" ".join(words)}"', lambda name, text: any(
        text[at : at + len(words)] == words for at in range(len(text))
    )


def nearby(pair, slack):
    def holds(name, text):
        return any(
            a != b and abs(a - b) <= slack + 1
            for a in range(len(text))
            for b in range(len(text))
            if [text[a], text[b]] == pair
        )

    return f'"{" ".join(pair)}"~{slack}', holds


def combined(children):
    pairs = st.tuples(children, children)
    return st.one_of(
        pairs.map(
            lambda two: (f"({two[0][0]} OR {two[1][0]})", lambda *file: two[0][1](*file) or two[1][1](*file))
        ),
        pairs.map(
            lambda two: (
                f"({two[0][0]} AND {two[1][0]})",
                lambda *file: two[0][1](*file) and two[1][1](*file),
            )
        ),
        st.tuples(st.sampled_from(["-", "NOT "]), children).map(
            lambda two: (two[0] + two[1][0], lambda *file: not two[1][1](*file))
        ),
    )


word = st.sampled_from(WORDS)
LEAVES = st.one_of(
    word.map(lambda word: (word, lambda name, text: word in text)),
    st.lists(word, min_size=1, max_size=3).map(phrase),
    st.builds(nearby, st.lists(word, min_size=2, max_size=2), st.integers(0, 3)),
    st.sampled_from(
        [
            ("bl*", lambda name, text: "blue" in text or "black" in text),
            ("*k", lambda name, text: "pink" in text or "black" in text),
            ("r?d", lambda name, text: "red" in text),
            ("ext:TXT", lambda name, text: name.endswith(".txt")),
            ("in:left", lambda name, text: name.startswith("left/")),
            ("size:>20", lambda name, text: len(" ".join(text)) > 20),
        ]
    ),
)


@settings(max_examples=200)
@given(st.recursive(LEAVES, combined, max_leaves=6))
def test_matches_equal_a_naive_matchers(indexed, query):
    engine, files, folder = indexed
    text, holds = re.sub("--+", lambda dashes: "NOT " * len(dashes[0]), query[0]), query[1]
    results = engine.search(text, 100)

    expected = {str(folder / name) for name, words in files.items() if holds(name, words)}
    assert {hit.path for hit in results.hits if hit.match == "full"} == expected
    assert results.total == len(expected)
    assert [hit.match == "full" for hit in results.hits] == sorted(
        (hit.match == "full" for hit in results.hits), reverse=True
    )


PIECES = [
    *'"“”()-*?~:\\/ \n\0',
    "~5",
    " OR ",
    " AND ",
    "NOT ",
    "name:",
    "ext:",
    "in:",
    "size:",
    "modified:",
    "type:",
    "like:",
    "..",
    ">",
    "0",
    "2024",
    "\udc80",
    "\u0301",
    "\u0640",
    "the ",
    *ODD_WORDS[:7],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=9).map("".join), st.booleans())
@example("(" * 5000, False)
@example("-NOT " * 1900, True)
@example("modified:0000 size:>9e999 modified:9999-12-31 in:~\0 like:\0", False)
def test_any_string_is_a_query(odd, query, as_you_type):
    engine, files = odd
    hits = engine.search(query, 3, as_you_type, explain=True).hits
    engine.complete(query)

    for hit in hits:
        cuts = [cut for highlight in hit.snippet.highlights for cut in highlight]
        assert cuts == sorted(cuts) and all(0 <= cut <= len(hit.snippet.text) for cut in cuts)
        assert hit.snippet.text in ("" if hit.kind is Kind.FOLDER else files[hit.name])
        assert sum(hit.explanation.values()) == pytest.approx(hit.score)


@pytest.mark.parametrize(
    "query", ["creme", "北京", "email", "http", "filter", "1234", "елка", "ข้าว", "end", "x" * 300]
)
def test_highlights_cover_exactly_the_match(odd, query):
    engine, files = odd
    hits = engine.search(query, near_misses=False).hits
    assert hits

    for hit in hits:
        text, preview = hit.snippet.text, engine.preview(hit, query)
        sections = [preview.section(number) for number in range(preview.section_count)]
        marked = [text[start:end] for start, end in hit.snippet.highlights]
        everywhere = [section.text[start:end] for section in sections for start, end in section.highlights]
        assert marked and len(everywhere) == preview.match_count
        assert {plain(written(piece.encode())) for piece in marked + everywhere} == {
            plain(written(query.encode()))
        }
        assert marked[0] in files[hit.name].split("\n")[hit.snippet.line - 1]


def test_a_query_past_the_limit_is_refused(odd):
    with pytest.raises(QueryError, match="limit is 10,000"):
        odd[0].search("word " * 2001)
