"""Finding a file by its folders, its people, its tags, its kind and its date."""

import json
import os
from datetime import date, datetime
from email.message import EmailMessage

import pytest

from desktop_search import Engine
from desktop_search.query.facts import FactFinder
from desktop_search.query.parser import parse
from desktop_search.query.vocabulary import ENGLISH
from desktop_search.records.document import Kind
from tests.readers.making import mbox_of, zip_of
from tests.readers.making_media import mp3_of, photo_of
from tests.stepped_indexer import SteppedIndexer
from tests.support import found, run_command, write_files


def letter(sender, recipient, subject, attachments=()):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, recipient, subject
    message["Date"] = "Tue, 12 Mar 2019 12:00:00 +0000"
    message.set_content("See below.")
    for name, content in attachments:
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return bytes(message)


FILES = {
    "Trips/Cornwall 2025/a.jpg": photo_of(taken="2025:08:02 12:00:00"),
    "Trips/Cornwall 2025/Beach/b.jpg": photo_of(taken="2022:08:02 12:00:00", ImageDescription="Seal pup"),
    "Trips/cornwall.txt": "Ferry times",
    "Pond/costs.csv": "liner,40",
    "Pond/advice.txt": "pond spreadsheet pond spreadsheet",
    "Taxes/2021/return.txt": "tax",
    "Taxes/2022/return.txt": "tax",
    "song.mp3": mp3_of(TPE1="Quartet", TALB="Almanac"),
    "todo.md": "Call the roofer #urgent",
    "calm.md": "Nothing urgent, nothing urgent at all",
    "main.c": "#include <stdio.h>",
    "one.eml": letter(
        "accounts@example.org", "office@example.org", "Yearly figures", [("sum.txt", b"profit")]
    ),
    "all.mbox": mbox_of(
        letter("office@example.org", "accounts@example.org", "Query"),
        letter("garage@example.org", "office@example.org", "Van", [("b.zip", zip_of({"bill.txt": "tyres"}))]),
    ),
}
SAVED = {"Taxes/2021/return.txt": 2022, "Taxes/2022/return.txt": 2023, "Pond/costs.csv": 2021}


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    top, home = tmp_path_factory.mktemp("life").resolve(), tmp_path_factory.mktemp("home")
    write_files(top, FILES)
    for name in FILES:
        os.utime(top / name, (datetime(SAVED.get(name, 2010), 4, 15).timestamp(),) * 2)
    SteppedIndexer(home).catch_up(top)
    with Engine.open(home) as engine:
        yield engine


def ranked(engine, query, **options):
    return [hit.name for hit in engine.search(query, near_misses=False, **options).hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("cornwall", "Cornwall 2025, a.jpg, b.jpg, cornwall.txt"),
        ("cornwall beach", "Beach, b.jpg"),
        ('"cornwall"', "Cornwall 2025, cornwall.txt"),
        ("seal -cornwall", "b.jpg"),
        ("cornwall type:folder", "Cornwall 2025"),
        ("cornwall folder", "Cornwall 2025"),
        ("type:folder in:taxes", "2021, 2022"),
        ("in:cornwall", "a.jpg, b.jpg"),
        ("in:corn", ""),
        ('in:"cornwall-2025/beach"', "b.jpg"),
        ("from:accounts", "one.eml, sum.txt"),
        ("to:accounts", "Query.eml"),
        ("to:office from:garage tyres", "bill.txt"),
        ('subject:"yearly figures"', "one.eml, sum.txt"),
        ("has:attachment", "Van.eml, b.zip, bill.txt, one.eml, sum.txt"),
        ("accounts profit", "sum.txt"),
        ("yearly profit", "sum.txt"),
        ("office profit", ""),
        ('"accounts" profit', ""),
        ("profit -accounts", "sum.txt"),
        ("profit date:2019-03", "sum.txt"),
        ("quartet almanac", "song.mp3"),
        ("tag:almanac", "song.mp3"),
        ("tag:quartet", ""),
        ("author:almanac", ""),
        ("text:almanac OR text:cornwall OR text:roofer", "todo.md"),
        ("tag:urgent", "todo.md"),
        ("#urgent", "todo.md"),
        ("#include", "main.c"),
        ("pond spreadsheet", "advice.txt, costs.csv"),
        ('pond "spreadsheet"', "advice.txt"),
        ("liner -spreadsheet", "costs.csv"),
        ("photos august 2022", "b.jpg"),
        ("photos summer 2025", "a.jpg"),
        ("(photos OR songs) -seal", "a.jpg, song.mp3"),
        ("type:image date:2010", ""),
        ("type:image modified:2010", "a.jpg, b.jpg"),
        ("kind:image after:2023", "a.jpg"),
        ("filetype:jpg before:2023", "b.jpg"),
        ("roofer NEAR call", "todo.md"),
        ("urgent NEAR/0 roofer", "todo.md"),
        ("urgent NEAR/0 call", ""),
    ],
)
def test_what_matches(life, query, expected):
    assert ", ".join(found(life, query)) == expected


def test_the_named_folder_leads_then_own_names_then_nearer_folders(life):
    assert ranked(life, "cornwall") == ["Cornwall 2025", "cornwall.txt", "a.jpg", "b.jpg"]
    assert life.search("cornwall").corrected is None
    assert life.search("cornwall", 0).total == 4


def test_a_folder_name_that_recurs_does_not_bury_the_files(index):
    engine = index({f"p{number}/Invoices/x.txt": "x" for number in range(20)} | {"a.txt": "invoices due"})

    hits = engine.search("invoices", 10).hits

    assert [hit.kind is Kind.FOLDER for hit in hits] == [True] * 3 + [False] * 7
    assert hits[3].name == "a.txt"


def test_a_fact_outranks_the_text_and_a_folder_outranks_the_fact(life):
    assert ranked(life, "pond spreadsheet") == ["costs.csv", "advice.txt"]
    assert [os.path.basename(os.path.dirname(hit.path)) for hit in life.search("return 2022").hits[:2]] == [
        "2022",
        "2021",
    ]


def test_the_results_say_how_the_words_were_read(life):
    results = life.search("seal photos august 2022")

    assert [(entry.words, entry.filter) for entry in results.interpretations] == [
        ("photos", "type:image"),
        ("august 2022", "date:2022-08"),
    ]
    assert results.as_filters == "seal type:image date:2022-08"
    assert found(life, results.as_filters) == ["b.jpg"]
    assert life.search("roofer").as_filters is None


@pytest.mark.parametrize(
    "query", ["cornwall", "pond spreadsheet", "accounts profit", "taxes 2022 return", "trips"]
)
def test_explanations_add_up_and_pages_join(life, query):
    hits = life.search(query, explain=True).hits

    assert [sum(hit.explanation.values()) for hit in hits] == pytest.approx([hit.score for hit in hits])
    assert [life.search(query, 1, offset=at).hits[0].path for at in range(len(hits))] == [
        hit.path for hit in hits
    ]


def test_a_hit_without_text_shows_its_labels(life):
    (hit,) = life.search("almanac").hits

    assert (hit.snippet.text, hit.snippet.highlights) == ("Quartet · Almanac", [(10, 17)])
    assert hit.tags == ("Almanac",)


def test_relatives(life):
    (bill,), folder = life.search("tyres").hits, life.search("cornwall").hits[0]
    message = life.relatives(bill).message

    assert (message.name, datetime.fromtimestamp(bill.modified).year) == ("Van.eml", 2019)
    assert [hit.name for hit in life.relatives(message).contents] == ["b.zip", "bill.txt"]
    assert [hit.name for hit in life.relatives(folder).contents] == ["Beach", "a.jpg"]
    assert datetime.fromtimestamp(folder.modified).year == 2010


def test_an_attachment_keeps_its_message_when_the_mailbox_changes(engine, home, folder):
    first, second = (
        letter(f"{name}@example.org", "b@example.org", "S", [(f"{size}.txt", b"x")])
        for name, size in [("garage", "big"), ("bank", "small")]
    )
    indexer = SteppedIndexer(home)
    for messages in ([first], [second, first], [first, second]):
        indexer.catch_up(write_files(folder, {"a.mbox": mbox_of(*messages)}))
        assert found(engine, "from:garage ext:txt") == ["big.txt"]
    assert found(engine, "from:bank ext:txt") == ["small.txt"]


def test_files_follow_their_folder_when_it_is_renamed(engine, home, folder):
    indexer = SteppedIndexer(home)
    indexer.catch_up(write_files(folder, {"Oslo/Day one/a.txt": "x"}))
    (folder / "Oslo").rename(folder / "Bergen")
    indexer.catch_up(folder)

    assert (found(engine, "oslo"), found(engine, "bergen")) == ([], ["Bergen", "a.txt"])


def test_other_operators_get_a_hint(life):
    assert "in:" in life.search("site:trips").notices[0]
    assert "NEAR" in life.search("ext:md NEAR roofer").notices[0]
    assert not life.search("site:trips").has_bad_filter
    assert life.search("has:wings").has_bad_filter


def test_the_command_line(life):
    top = life.settings.folders[0]

    def paths(query, **options):
        return sorted(
            map(
                os.path.basename,
                run_command(life.home.data, "search", "-l", query, **options).stdout.split("\n")[:-1],
            )
        )

    assert paths("cornwall") == ["a.jpg", "b.jpg", "cornwall.txt"]
    assert paths("cornwall type:folder") == ["Cornwall 2025"]
    assert paths("in:../Pond", cwd=os.path.join(top, "Trips")) == ["advice.txt", "costs.csv"]
    first = json.loads(run_command(life.home.data, "search", "--json", "cornwall").stdout)["hits"][0]
    assert (first["kind"], first["path"]) == ("folder", os.path.join(top, "Trips", "Cornwall 2025"))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("last spring", "date:2025-03..2025-05"),
        ("last winter", "date:2025-12..2026-02"),
        ("this spring", "date:2026-03..2026-05"),
        ("last March", "date:2026-03"),
        ("last april", "date:2025-04"),
        ("last month", "date:2026-03"),
        ("last year", "date:2025"),
        ("last week", "date:2026-04-06..2026-04-12"),
        ("winter 2024", "date:2023-12..2024-02,2024-12..2025-02"),
        ("Word documents", "ext:doc,docx"),
        ("document text code may spring 1234", ""),
    ],
)
def test_the_vocabulary(words, expected):
    facts = FactFinder(ENGLISH).facts(parse(words).clauses, date(2026, 4, 15))

    assert " ".join(fact.filter for fact in facts) == expected


def test_every_phrase_of_the_vocabulary_has_a_sound_filter():
    assert not [text for text in ENGLISH.filters.values() if parse(text).notices]


def test_of_identical_copies_the_filed_one_is_shown(index, folder):
    text = "boiler warranty"
    engine = index({"Downloads/boiler.txt": text, "House/a.txt": text, "b.zip": zip_of({"boiler.txt": text})})

    (hit,) = engine.search("boiler", fold_copies=True).hits

    assert (hit.path, len(hit.copies)) == (str(folder / "House" / "a.txt"), 2)
