import random
import re
import subprocess
import sys
from threading import Event

import pytest

from desktop_search.errors import QueryError, SearchCancelledError
from desktop_search.readers.formats import text as text_reader
from desktop_search.search import patterns
from desktop_search.segments import blocks
from desktop_search.store.text import TextReader


def found(engine, query):
    results = engine.search(query, 1000, near_misses=False)
    assert results.total == len(results.hits)
    return {hit.name.removesuffix(".txt") for hit in results.hits}


def marked(text, highlights):
    return [text[start:end] for start, end in highlights]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 24)
    monkeypatch.setattr(blocks, "_SEARCHED_BYTES", 8)
    monkeypatch.setattr(text_reader, "PART_LENGTH", 150)


def test_patterns_list_the_files_with_a_matching_line_however_the_text_is_cut(index, small_blocks):
    chance = random.Random(1)
    pieces = ["foo", "Bar", "BAZ", "qu", "X", "é", "007", "_", " ", " ", "\n", "\n", "-", "=>", "a", "Ab"]
    texts = {f"f{n}": "go " + "".join(chance.choices(pieces, k=chance.randrange(120))) for n in range(50)}
    engine = index({f"{name}.txt": text for name, text in texts.items()})
    patterns = [
        r"^$",
        r"^foo",
        r"bar$",
        r"\Aqu",
        r"X\z",
        r"(?-m)^a.*7$",
        r"foo\sbar",
        r"foo[^a]bar",
        r"^.{60,}$",
        r"oobarb",
        r"(foo|bar)baz",
        r"qux?foo",
        r"07_",
        r"é=>",
        r"fo(obar)?qu",
        r"(barfoo){0,2}quq",
        r"(?:foo){2}",
        r"barbaz|azqu",
        r"^[^a-z]+$",
        r"arBAZ",
        r"\W\W\W\W",
        r"(?i)XFOO",
        r"foo\D\D007",
    ]
    for text in chance.sample(sorted(texts.values()), 25):
        patterns += [run[1:9].lower() for run in re.findall("[a-zA-Z]{6,}", text)[:2]]
        for run in re.findall("(?:[a-zA-Z]+[ _=>-]+){2}[a-zA-Z]+", text)[:2]:
            spaced = run[chance.randrange(3) :].lower()
            patterns += [spaced.replace(" ", r"\s"), re.sub(" +", r"\\s*", spaced).replace("_", "_?")]
    for pattern in patterns:
        flags = 0 if re.search(r"(?<!\\)[A-Z]", pattern) else re.IGNORECASE
        plain = pattern.replace(r"\z", "$").replace("(?-m)", "").replace(r"\W", "[^0-9A-Za-z_]")
        search = re.compile(plain, flags).search
        expected = {name for name, text in texts.items() if any(map(search, text.splitlines()))}
        assert found(engine, f"re:{pattern}") == expected, pattern
        if pattern.isalpha():
            for hit in engine.search(f"re:{pattern}", 2).hits:
                preview = engine.preview(hit, f"re:{pattern}")
                sections = map(preview.section, range(preview.section_count))
                assert search("".join(word for each in sections for word in marked(*each[:2]))), pattern


def test_narrowing_loses_no_match(index):
    texts = {
        "inside": "unneedled",
        "parts": "nEeDLe",
        "many_parts": "AbCd" * 20 + "NeeDle",
        "long": "z" * 300 + "needle",
        "wide": "ｚ" * 70 + "needle",
        "accent": "éneedle\u0301",
        "digits": "007needle42",
    }
    engine = index({f"{name}.txt": text for name, text in texts.items()} | {"k.txt": "ba\u212aeſ"})
    assert found(engine, "re:needle") == set(texts)
    assert found(engine, "re:bakes") == {"k"}
    for optional in ("(absent)?", "(absent|)", r"z\Q\E{0}", "(absent)(?i)*", "(" * 99 + "absent" + ")?" * 99):
        assert found(engine, f"re:{optional}unneedl") == {"inside"}


def test_case_matters_only_with_a_capital_of_the_patterns_own(index):
    engine = index({"small.txt": "an error", "capital.txt": "an Error"})
    for pattern in (r"\Werror", r"\x45rror", r"\pLrror", "(?P<Name>error)", "(?i)Error"):
        assert found(engine, f"re:{pattern}") == {"small", "capital"}
    assert found(engine, "re:Error") == found(engine, "re:[A-Z]rror") == {"capital"}


def test_patterns_combine_and_folders_never_match(index):
    engine = index({"a.txt": "code 12 red", "b.md": "code 345 red", "code/c.txt": "blue"})
    assert found(engine, r're:"code \d+" ext:txt') == {"a"}
    assert found(engine, r"red -re:\d{3}") == {"a"}
    assert found(engine, r"re:\d{3} OR blue") == {"b.md", "c"}
    assert found(engine, "re:code") == {"a", "b.md"}
    assert not found(engine, "type:folder re:.*")
    assert not engine.complete("re:cod")


def test_snippets_and_previews_mark_the_words_that_a_match_touches(index):
    engine = index({"a.txt": "filler words\n" * 3000 + "é ticket AB-1234 x => y\n" * 1000})
    (hit,) = engine.search(r"re:B-\d\d").hits
    assert (hit.snippet.line, marked(hit.snippet.text, hit.snippet.highlights)[0]) == (3001, "AB-1234")
    preview = engine.preview(hit, r"re:B-\d\d")
    assert preview.match_count == 1000
    assert set(marked(*preview.section(preview.section_count - 1)[:2])) == {"AB-1234"}
    assert engine.search('"=>"').hits[0].snippet.line == 3001


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("a(b)(c", "character 5.*missing \\)"),
        ("(a)b)c", "character 5.*unexpected \\)"),
        ("ab[c", "character 3.*missing ]"),
        ("ab(?=c)", "character 3.*no look-around"),
        ("a[z-a]", "character 3.*range"),
        ("ab\\", "character 3.*trailing"),
        (r"\pL{1000}" * 3, "has a fault: pattern too large"),
    ],
)
def test_a_bad_pattern_is_told_where_its_fault_is(engine, pattern, message):
    with pytest.raises(QueryError, match=message):
        engine.search(f"re:{pattern}")
    assert re.search(message, engine.search(f"re:{pattern}", as_you_type=True).notices[0])


def test_symbols_in_quotes_must_be_there(index):
    texts = {
        "unequal": "if a!=b then",
        "equal": "if a == b then",
        "assigned": "let a = b",
        "item": "v[i]=w",
        "other item": "v[i] != w",
        "added": "x  +=\n1",
        "arrow": "foo->bar => z",
        "dotted": "foo.bar x = 1",
        "price": "It costs ($100), they say",
        "count": "It costs 100 - they say",
        "R&D plan": "",
        "R D plan": "",
    }
    engine = index({f"{name}.txt": text for name, text in texts.items()})
    expected = {
        '"a != b"': {"unequal"},
        '"a = b"': {"assigned"},
        '"a b"': {"unequal", "equal", "assigned"},
        '"x += 1"': {"added"},
        '"x + = 1"': {"added"},
        '"v[i] = w"': {"item"},
        '"foo->bar"': {"arrow"},
        '"$100"': {"price"},
        '"costs $100. They"': {"price"},
        '"costs: 100, they"': {"price", "count"},
        'costs -"$100"': {"count"},
        '"=>"': {"arrow"},
        'name:"r&d plan"': {"R&D plan"},
        '"r & d"': {"R&D plan"},
    }
    assert {query: found(engine, query) for query in expected} == expected


def test_symbols_are_checked_at_every_place_and_across_blocks(index, small_blocks):
    files = {f"{n}.txt": "w" * n + " left " + " " * 40 + "<= right%" for n in range(1, 30)}
    engine = index(files | {"late.txt": "left == right\n" * 300 + "left <= right %", "no.txt": "left right%"})
    assert found(engine, '"left <= right%"') == {*map(str, range(1, 30)), "late"}


def test_a_cancelled_scan_stops_at_the_next_block_and_spoils_nothing(index, monkeypatch):
    engine = index({f"{number}.txt": f"note {number}" for number in range(5)})
    cancel, reader_of, reads = Event(), TextReader.reader_of, []

    def cancelling_reader(reader, blocks):
        return lambda block: reads.append(cancel.set()) or reader_of(reader, blocks)(block)

    monkeypatch.setattr(TextReader, "reader_of", cancelling_reader)
    for query in (r"re:\d", "note"):
        with pytest.raises(SearchCancelledError):
            engine.search(query, cancel=cancel)
    assert len(reads) == 1
    assert engine.search(r"re:\d").total == 5


def test_an_impatient_search_lists_only_certain_matches_and_goes_on_when_asked_again(index, monkeypatch):
    monkeypatch.setattr(patterns, "_BATCH_BYTES", 1)
    engine = index({f"{number}.txt": f"note {number}" for number in range(6)})
    rounds = [engine.search("note -re:[0-2]", patience=0) for _ in range(6)]
    assert [results.is_unfinished for results in rounds] == [True] * 5 + [False]
    assert {hit.name for results in rounds for hit in results.hits} == {"3.txt", "4.txt", "5.txt"}
    assert rounds[-1].total == 3


def test_starting_does_not_import_re2():
    code = "import sys, desktop_search.engine.engine; sys.exit('re2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_phrase_that_is_too_long_to_find_is_refused(index):
    engine = index({"zeros.txt": "0 " * 5000})
    assert found(engine, '"' + "0 " * 4095 + '"') == {"zeros"}
    with pytest.raises(QueryError, match="4,095 words, and this one has 4,096"):
        engine.search('"' + "0 " * 4096 + '"')
