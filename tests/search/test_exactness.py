"""Whether a file is a full match depends only on the query, that file and the settings."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_search import Engine
from tests.stepped_indexer import SteppedIndexer
from tests.support import found, write_files

TEXTS = [
    "now here", "nowhere", "max_retry_count", "maxretrycount", "annual report", "annual report -draft",
    "draft", "die Rechnung für die Wohnung ist nicht da und wir haben sie", "the war museum",
    "museum Rechnung", "555 010 4477", "5550104477", "paid 125.50", "order 12550", "on 17.03.2024",
    "2024-03-17", "e-mail", "email", "a != b", "a == b", "invoices", "bill", "счёт за газ", "газ",
    "bankstatement",
]  # fmt: skip
WORDS = [
    "nowhere", "maxretrycount", "max_retry_count", "annual report -draft", "-draft", "die", "war", "museum",
    "für", "rechnung", "the", "5550104477", "555 010 4477", "12550", "125.50", "17.03.2024", "email",
    '"a != b"', "invoice", "bills", "за", "газ", "statement", "nowhre~", '"annual rep*"', "re:ret+ry", "OR",
    "ext:tx", "ext:txt", "in:few", "in:fewer", "photos", "today",
]  # fmt: skip


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    """The same few files, alone and among enough others to cross every threshold of the search."""
    top, chance = tmp_path_factory.mktemp("files").resolve(), random.Random(1)
    few = {f"{number}.txt": " ".join(chance.sample(TEXTS, 1 + number % 3)) for number in range(90)}
    others = {f"few/{number}.tx": f"{TEXTS[7]} {chance.choice(TEXTS)}. " * 9 for number in range(700)}
    write_files(top / "fewer", few)
    homes = [tmp_path_factory.mktemp("home") for _ in range(2)]
    for home, files in zip(homes, ({}, others), strict=True):
        (home / "synonyms.txt").write_text("invoice, bill")
        SteppedIndexer(home).catch_up(write_files(top, files))
    with Engine.open(homes[0]) as alone, Engine.open(homes[1]) as crowded:
        yield alone, crowded


@settings(max_examples=250)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join), st.booleans())
def test_other_files_and_filters_change_nothing(indexes, query, as_you_type):
    def matches(engine, text):
        names = found(engine, text, as_you_type=as_you_type, snippets=False, folders=False)
        return [name for name in names if name.endswith(".txt")]

    alone, crowded = indexes
    assert matches(crowded, query) == matches(alone, query)
    if len(query.split()) == 1 and query not in ("OR", "-draft"):
        assert matches(crowded, f"size:>0 {query}") == matches(alone, query)


def labels(engine, query):
    return [(hit.name, hit.match) for hit in engine.search(query).hits]


def test_a_pasted_message_puts_its_file_first_and_the_exclusion_still_holds(index):
    engine = index(
        {"a.txt": "annual report", "b.txt": "annual report -draft", "c.txt": "draft annual report"}
    )

    assert labels(engine, "annual report -draft") == [("b.txt", "literal"), ("a.txt", "full")]
    assert found(engine, "annual report -draft") == ["a.txt"]


def test_a_word_inside_a_longer_one_is_a_near_miss(index):
    engine = index({"a.txt": "gas statement", "b.txt": "gas bankstatement", "c.txt": "meter 88310472295518"})

    assert labels(engine, "gas statement") == [("a.txt", "full"), ("b.txt", "inside")]
    assert labels(engine, "472295") == [("c.txt", "inside")]
    (hit,) = engine.search("472295").hits
    assert (hit.snippet.highlights, engine.preview(hit, "472295").match_count) == ([(6, 20)], 1)


def test_a_slip_that_shares_a_stem_is_still_corrected(index):
    files = {f"a{number}.txt": "the invocable one" for number in range(4)}
    engine = index(files | {f"b{number}.txt": "the invoice" for number in range(12)})

    assert engine.search("invoce").corrected == "invoice"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("indemnfy~", "a b"),
        ("tenent~", "a c"),
        ("tanent~ -shall", "c"),
        ("shal~ name:b", "b"),
        ("cut~", ""),
        ('"shall indemn*"', "a"),
        ('"shall indemn*"~3', "a b"),
        ('"tenant sha*l indemnify"', "a"),
        ('"indemn* shall"', ""),
        ('"no no no no no no"', "c"),
        ('"no no no no no no no"', ""),
        ('"no no tenant"~0', "c"),
        ('"shall shall"~9', ""),
    ],
)
def test_slips_and_wildcards(index, query, expected):
    files = {
        "a": "The tenant shall indemnify",
        "b": "We shall in no case indemnify",
        "c": "no " * 6 + "tenant",
    }

    assert " ".join(found(index(files), query)) == expected
