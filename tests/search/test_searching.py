import gc
import math
import os
import time
import weakref

import pytest

from desktop_search.errors import SettingError
from desktop_search.ranking.recipes import RECIPES
from desktop_search.settings.values import RANKERS
from tests.support import found, write_files


def names(results):
    return [hit.name for hit in results.hits]


def marked(hit):
    return [hit.snippet.text[start:end] for start, end in hit.snippet.highlights]


FIVE = {"a": "heron heron stork", "b": "stork egret ibis crane", "c": "egret", "d": "ibis", "e": "crane"}
NORM = 0.25 + 0.75 * 4 / 3  # each file's name is one more word
SATURATED = 2 * 2.2 / (2 + 1.2 * NORM)


@pytest.mark.parametrize(
    ("ranker", "expected"),
    [
        ("bm25", math.log(4) * SATURATED),
        ("classic", math.log(3) * SATURATED),
        ("okapi", math.log(3) * SATURATED),
        ("bm25l", math.log(4) * 2.2 * (2 / NORM + 0.5) / (1.2 + 2 / NORM + 0.5)),
        ("bm25plus", math.log(6) * (1 + SATURATED)),
        ("tfidf", math.log(5) * 2),
    ],
)
def test_each_ranker_follows_its_formula(index, ranker, expected):
    assert index(FIVE).search("heron", ranker=ranker).hits[0].score == pytest.approx(expected)


def test_romip_follows_its_formula(index):
    engine = index({"a": "x. y. heron stork. stork x heron", "b": "egret", "c": "ibis"})
    parts = engine.search("heron stork", ranker="romip", explain=True).hits[0].explanation
    w = -math.log(1 - math.exp(-1.5 * 2 / 3))

    assert parts["words"] == pytest.approx(0.7 * 2 * w * 2 / (3 + 8 / 350))
    assert parts["pairs"] == pytest.approx(0.3 * 2 * w * 1.5 / 2.5)
    assert parts["all words"] == pytest.approx(0.1 * 2 * w)
    assert parts["phrase"] == pytest.approx(0.2 * 2 * w * 1 / 2)
    assert parts["half sentences"] == pytest.approx(0.02 * 2 * w * 2 / 3)


def test_parameters_and_ranker_change_without_a_rebuild(index):
    engine = index(FIVE)
    generation = engine.generation()
    for key, value in {"ranker": "bm25", "k1": "2", "b": "0"}.items():
        engine.configure(key, value)

    assert engine.search("heron").hits[0].score == pytest.approx(math.log(4) * 2 * 3 / 4)
    assert engine.generation() == generation
    with pytest.raises(SettingError, match="no ranker named"):
        engine.search("heron", ranker="best")


def test_the_settings_offer_every_ranker():
    assert tuple(RECIPES) == RANKERS


@pytest.mark.parametrize("ranker", RANKERS)
def test_explanations_add_up(index, ranker):
    engine = index(
        {
            "heron.md": "# Heron\n\nA **stork** and a heron stork.",
            "b.txt": "stork heron egret",
            "c.txt": "storks egret",
        }
    )
    hits = engine.search("heron stork", ranker=ranker, explain=True).hits

    assert len(hits) == 3
    assert [sum(hit.explanation.values()) for hit in hits] == pytest.approx([hit.score for hit in hits])


def test_structure_weighs(index):
    filler = "One thing. Another thing. " + "More of the same. " * 9
    engine = index(
        {
            "a.md": f"{filler}\n\nplain heron",
            "b.md": f"{filler}\n\n## plain heron",
            "c.md": f"{filler}\n\nplain *heron*",
        }
    )

    assert names(engine.search("heron")) == ["b.md", "c.md", "a.md"]


def test_the_snippet_is_the_best_passage_with_its_line(index):
    engine = index(
        {
            "a.txt": "boiler\r\n"
            + "nothing to see on this line\r\n" * 3000
            + "The Boilers had a warranty.\r\nwarranty"
        }
    )
    (hit,) = engine.search("boiler warranty").hits

    assert (hit.snippet.line, hit.snippet.page, marked(hit)) == (
        3002,
        None,
        ["Boilers", "warranty", "warranty"],
    )
    assert hit.snippet.text.startswith("The Boilers")
    assert marked(engine.search('"had a warranty"').hits[0]) == ["had a warranty"]


def test_a_phrase_is_found_across_blocks(index):
    words = [f"word{number}" for number in range(4000)]
    engine = index({"a.txt": "\n".join(words)})
    preview = engine.preview(engine.search("word0").hits[0], "")
    last = words.index(preview.section(0).text.split()[-1])

    assert marked(engine.search(f'"{words[last]} {words[last + 1]}"').hits[0]) == [
        f"{words[last]}\n{words[last + 1]}"
    ]


def test_near_misses_follow_and_say_what_they_are(index):
    engine = index(
        {"exact": "recieve parcel", "spelt": "receive parcel", "lacks": "parcel"}
        | {f"n{n}": "receive" for n in range(6)}
    )
    results = engine.search("recieve parcel", 3)

    assert [(hit.name, hit.match, hit.missing) for hit in results.hits] == [
        ("exact", "full", []),
        ("spelt", "spelling", []),
        ("lacks", "partial", ["recieve"]),
    ]
    assert (results.total, results.corrected) == (1, "receive parcel")


def test_corrections_use_the_files_own_spelling_and_the_other_words(index):
    engine = index({"a": "Crème fraîche", "b": "crime story", "c": "crime scene"})

    assert engine.search("crxme fraiche").corrected == "crème fraiche"
    assert engine.search("crxme").corrected == "crime"


def test_filters_that_hide_everything_say_how_much(index):
    engine = index({"a.txt": "heron", "b.txt": "heron"})
    results = engine.search("heron ext:pdf")

    assert (results.hits, results.outside_filters) == ([], 2)
    assert "No indexed folder" in engine.search("heron in:nowhere").notices[0]
    assert "size:" in engine.search("heron size:huge").notices[0]


def test_dates(index, folder):
    write_files(folder, dict.fromkeys(["old", "spring", "now"], "heron"))
    for name, day in {"old": (2023, 12, 31), "spring": (2024, 6, 30)}.items():
        os.utime(folder / name, (0, time.mktime((*day, 23, 59, 0, 0, 0, -1))))
    engine = index({})

    expected = {
        "2024": ["spring"],
        "2024-03..2024-06": ["spring"],
        ">2023": ["now", "spring"],
        "<2024": ["old"],
        "week": ["now"],
    }
    assert {value: found(engine, f"modified:{value}") for value in expected} == expected
    assert (
        names(engine.search("heron", order="date"))
        == names(engine.search("size:>=0", order="date"))
        == ["now", "spring", "old"]
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_synonyms_apply_as_soon_as_they_are_saved(index, home, encoding):
    engine = index(
        {
            "a": "the bills came",
            "b": "an invoice came",
            "c": "New York is far",
            "d": "NYC is far",
            "e": "york is new",
        }
    )
    assert found(engine, "invoice") == ["b"]
    (home / "synonyms.txt").write_bytes("Invoice, bill\r\n# far, came\r\nnyc; new york\r\n".encode(encoding))

    assert names(engine.search("invoice")) == ["b", "a"]
    assert (found(engine, "nyc"), found(engine, "new york"), found(engine, '"invoice"')) == (
        ["c", "d"],
        ["c", "d", "e"],
        ["b"],
    )
    (home / "synonyms.txt").write_bytes("invoice, bill".encode(encoding))
    assert found(engine, "invoices") == found(engine, "bills") == ["a", "b"]


def test_more_like_this(index, folder):
    engine = index(
        {
            "a b.txt": "boiler valve pressure gauge",
            "b": "boiler pressure valve leak",
            "c": "valve trumpet",
            "d": "kettle",
        }
    )

    assert names(engine.search(f'like:"{folder / "a b.txt"}"')) == ["b", "c"]
    assert "not one" in engine.search("like:/nowhere").notices[0]


@pytest.mark.parametrize("order", ["relevance", "name", "size", "date"])
@pytest.mark.parametrize("fold", [False, True])
def test_pages_join_up(index, order, fold):
    engine = index(
        {
            f"long name {number:03}": "heron " * (number % 7) + "stork " * (number % 50)
            for number in range(260)
        }
    )
    whole = engine.search("heron stork", 999, order=order, fold_copies=fold, snippets=False)
    pages = [
        engine.search("heron stork", 37, offset=offset, order=order, fold_copies=fold, snippets=False)
        for offset in range(0, len(whole.hits), 37)
    ]

    assert [hit for page in pages for hit in page.hits] == whole.hits
    assert [page.has_more for page in pages] == [True] * (len(pages) - 1) + [False]
    assert order != "name" or names(whole)[: whole.total // 2] == sorted(names(whole)[: whole.total // 2])


def test_copies_fold(index, folder):
    results = index(
        {"a": "heron", "b": "heron", "c": "a heron", "heron.bin": b"\1\2" * 99, "heron.dat": b"\2\3" * 99}
    ).search("heron", fold_copies=True)

    assert (results.total, sorted(len(hit.copies) for hit in results.hits)) == (5, [0, 0, 0, 1])


def test_facets_count_what_their_filters_find(index):
    engine = index({"x y/a.py": "heron", "x y/z/b.txt": "heron", "w/c.txt": "heron", "w/d.txt": "stork"})
    facets = engine.facets("heron")

    assert [(facet.label, facet.matches) for facet in facets.types + facets.folders] == [
        ("Text", 2),
        ("Code", 1),
        ("x y", 2),
        ("w", 1),
    ]
    assert all(
        engine.search(f"heron {facet.filter}").total == facet.matches for group in facets for facet in group
    )


def test_completion(index):
    engine = index({"My Photos/a.txt": "photograph photon", "b.md": "photon"})

    assert engine.complete("a phot")[:2] == ["a photon", "a photograph"]
    assert (engine.complete("ext:m"), engine.complete("x in:my")) == (["ext:md"], ['x in:"My Photos"'])
    assert (engine.complete("photon"), engine.complete("ext:md phot")) == ([], ["ext:md photon"])
    assert engine.complete("mod") == ["modified:"]


def test_why(engine, folder, tmp_path):
    engine.add_folder(write_files(folder, {"a.txt": "heron stork", "bad.pdf": "%PDF-1.4 nothing"}))
    write_files(folder, {"new.txt": ""})

    assert "outside every indexed folder" in engine.why(write_files(tmp_path, {"x": ""}) / "x").sentence
    assert "not been read yet" in engine.why(folder / "new.txt").sentence
    assert "damaged" in engine.why(folder / "bad.pdf").sentence
    assert "lacks the word “egret”" in engine.why(folder / "a.txt", "heron egret").sentence
    assert "filters" in engine.why(folder / "a.txt", "heron ext:pdf").sentence
    assert "hit 1 of 1" in engine.why(folder / "a.txt", "herons").sentence


def test_a_pasted_paragraph_finds_its_file(index):
    text = "Run tar -x first, but do NOT free(*buffer) or use a*b? " + " ".join(
        f"step{number}" for number in range(40)
    )

    assert found(index({"a": text, "b": "first step1"}), text) == ["a"]


def test_closing_releases_the_index_without_the_cycle_collector(index):
    engine = index({"a": "heron e-mail 北京 stork", "b": "heron"})
    gc.disable()
    try:
        snapshot = weakref.ref(engine._searchers.snapshot())
        for query in ("herons e-mail", '"heron e"~2 北京', "herron stork egret -ibis *ork", "heronstork"):
            engine.preview(engine.search(query + " OR heron", ranker="romip").hits[0], query)
        engine.close()
        assert snapshot() is None
    finally:
        gc.enable()
