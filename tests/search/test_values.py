"""A date, an amount, a phone number or a code matches in every spelling, and no other value does."""

import time
from pathlib import Path

import pytest

from desktop_search import Engine
from tests.support import write_files

# Each spelling of a value finds all the others, and none of the near ones after them.
VALUES = [
    (
        ["2021-11-23", "23.11.2021", "11/23/2021", "23 Nov 2021", "November 23rd, 2021", "23-Nov-21",
         "23rd of November 2021", "20211123", "23 de noviembre de 2021", "2021年11月23日"],
        ["2021-11-24", "23.12.2021", "11/23/2022"],
    ),
    (["1.12.2018", "2018-12-01", "1. Dezember 2018", "01Dec2018"], ["11.2.2018"]),
    (["8,315.40", "8315.4", "8.315,40", "8 315,40", "8'315.40"],
     ["831540", "8315.04", "8315.45", "18,315.40"]),
    (["970.00", "970,00", "$970.0"], ["970.25", "1,970.00", "970,000", "97000", "4.970"]),
    (["6.25%", "6.2500", "6,25 %"], ["625", "6.025"]),
    (["46180", "46,180", "46 180"], ["461.80", "4618,0", "4,61,8,0", "4 6 1 8 0"]),
    (
        ["+44 1632 960118", "01632 960118", "+441632960118", "0044 1632 960 118", "+44 (0)1632 960118",
         "(01632) 960-118"],
        ["01632 960119"],
    ),
    (["+1 202 555 0173", "(202) 555-0173", "+12025550173", "202.555.0173"], ["202 555 0174"]),
    (["978-0-306-40615-7", "9780306406157", "978 0306406157"], ["978-0-306-40615-8"]),
    (["0-8044-2957-X", "080442957X"], ["0-8044-2957-1"]),
    (["GB29 NWBK 6016 1331 9268 19", "GB29NWBK60161331926819", "gb29 nwbk 6016 1331 9268 19"],
     ["GB29 NWBK 6016 1331 9268 18"]),
    (["EH8 9YL", "EH89YL"], ["EH8 9YM"]),
    (["QQ 71 82 93 C", "QQ718293C"], ["QQ718293D"]),
    (["a4:5e:60:d1:7b:0c", "A4-5E-60-D1-7B-0C", "a45e60d17b0c", "a45e.60d1.7b0c"], ["a45e60d17b0d"]),
    (["0xC0000135", "c0000135"], ["0xC0000136"]),
]  # fmt: skip
ONE_WAY = [
    ("970.00", "970", True),
    ("970", "970.00", True),
    ("7350", "7 350", True),
    ("05/06/2017", "5 June 2017", True),
    ("05/06/2017", "May 6, 2017", True),
    ("2017-06-05", "May 6, 2017", False),
    ("9 August 2016", "2016-08-09T10:15:00Z", True),
    ("9 August 2016", "August was hot, and 9 of us left in 2016", True),
    ("(9 August 2016) OR zebra", "2016-08-09T10:15:00Z", True),
    ('"9 August 2016"', "2016-08-09T10:15:00Z", False),
    ("+44 1632 960118", "+33 1632 960118", False),
    ("385.20", "2020-01-17,385.20,rent", True),
    ("52190", "2.52 190", False),
    ("9 7 5 3 1", "97531", False),
    ("name:2020-01-17", "2020-01-17,385.20,rent", False),
    ("text:17.01.2020", "2020-01-17,385.20,rent", True),
    ("rent -17.01.2020", "2020-01-17,385.20,rent", False),
    ("1.75", "1,750", False),
    ("v4.10", "v4.1", False),
    ("375ml", "37.5ml", False),
    ("K42", "plan K 42", False),
    ('"sum 5120.75 due"', "sum 5,120.75 due", True),
]
TEXTS = list(
    dict.fromkeys([text for same, near in VALUES for text in same + near] + [case[1] for case in ONE_WAY])
)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    files = {f"{number}.txt": f"Noted {text} here" for number, text in enumerate(TEXTS)}
    with Engine.open(tmp_path_factory.mktemp("home")) as engine:
        engine.add_folder(write_files(tmp_path_factory.mktemp("files"), files))
        yield lambda query: {TEXTS[int(Path(name).stem)] for name in full_matches(engine, f"{query} ext:txt")}


def full_matches(engine, query):
    return {Path(hit.path).name for hit in engine.search(query, 500).hits if hit.match == "full"}


@pytest.mark.parametrize(
    ("query", "same", "near"), [(query, *value) for value in VALUES for query in value[0]]
)
def test_a_value_matches_in_every_spelling(found, query, same, near):
    assert found(query) & {*same, *near} == set(same)


@pytest.mark.parametrize(("query", "text", "is_found"), ONE_WAY)
def test_what_one_spelling_finds(found, query, text, is_found):
    assert (text in found(query)) == is_found


def test_names_are_checked_as_text_is(index):
    engine = index({"scan 2022-02-14.txt": "x", "paid 318.60.txt": "x", "ref 31 860.txt": "x"})
    assert full_matches(engine, "14 Feb 2022") == {"scan 2022-02-14.txt"}
    assert full_matches(engine, "31860") == {"ref 31 860.txt"}


def test_every_place_is_checked_however_many_there_are(index):
    engine = index({"prices.txt": "318.60 " * 9000, "last.txt": "318.60 " * 9000 + "318 60"})
    assert full_matches(engine, "31860") == {"last.txt"}


def test_a_value_may_lie_across_two_blocks(index):
    files = {f"{size}.txt": "x" * size + " 27 March 2015 " + "y " * 4000 for size in range(16372, 16386, 2)}
    assert full_matches(index(files), "2015-03-27") == set(files)


@pytest.mark.parametrize("query", ["6120.7", "61207", "4417 12"])
def test_an_unfinished_value_is_a_prefix(index, query):
    engine = index({"a.txt": "paid 6,120.75 from 61 20 79 to 44171234"})
    assert engine.search(query, as_you_type=True).total == 1


def test_the_whole_value_is_highlighted(index):
    snippet = index({"a.txt": "Due on March 27th, 2015 at noon"}).search("27.03.2015").hits[0].snippet
    assert [snippet.text[start:end] for start, end in snippet.highlights] == ["March 27th, 2015"]


def test_a_table_of_zeros_is_quick(index):
    engine = index({"zeros.csv": ("0," * 49 + "0\n") * 2000})
    started = time.process_time()
    for query in ("0" * 30, "00.00.0000"):
        engine.search(query)
    assert time.process_time() - started < 2
