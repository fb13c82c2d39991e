"""Documents that we cannot read are reported. Files with no words are not taken for text."""

import struct

import pytest

from desktop_search import Engine
from desktop_search.readers.office.compound_writer import write_compound
from tests.readers.making import documents, problems_of, text_of, zip_of
from tests.stepped_indexer import SteppedIndexer
from tests.support import write_files

RAR = b"Rar!\x1a\x07\x01\x00" + b"a stored member is plain text " * 20
QUIET = struct.pack("<400h", *(32 + number % 60 for number in range(400)))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (RAR, "RAR archives"),
        (bytes.fromhex("e4525c7b8cd8a74daeb15378d02996d3") + bytes(900), "OneNote sections"),
        (b"\xffWPC\x10\0\0\0\x01\x0a" + b"Dear tenant " * 50, "WordPerfect files"),
        (write_compound({"VisioDocument": b"Visio"}), "Visio drawings older than Visio 2013"),
        (write_compound({"CONTENTS": b"CHNKWKS "}), "Microsoft Works documents"),
        (write_compound({"Contents": b"\xe8\xac\x22\0"}), "Publisher documents older than Publisher 98"),
        (
            b'<?xml version="1.0"?><presentation xmlns="http://developer.apple.com/schemas/APXL">',
            "Keynote 1 presentations",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_known_format_is_unsupported_under_any_name(content, name):
    for label in ("file", "file.doc", "file.txt"):
        (document,) = documents(label, content)
        assert (document.text, str(document.problem)) == ("", f"unsupported: {name} cannot be read")
    assert problems_of("a.zip", zip_of({"file": content})) == {"file": "unsupported"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("serif.pfa", b"%!PS-AdobeFont-1.0: Serif 001.000\n/FontName /Serif def"),
        ("serif.pfb", b"\x80\x01\x28\x11\0\0%!PS-AdobeFont-1.0: Serif" + b" def" * 200),
        ("serif.afm", b"StartFontMetrics 2.0\nFontName Serif"),
        ("fixed.bdf", b"STARTFONT 2.1\nFONT fixed"),
        ("serif", b"OTTO\0\x0a\0\x80" + b"CFF \0\0" * 99),
        ("beep", b".snd\0\0\0\x18" + QUIET),
        ("voice", b"#!AMR\n" + b"<H" * 200),
        ("beep.pcm", QUIET),
        ("Thumbs", write_compound({"Catalog": b"pictures"})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_words_has_no_text_and_no_problem(name, content):
    assert (text_of(name, content), problems_of(name, content)) == ("", {})


@pytest.mark.parametrize("start", ["true story", "Rar! said the lion", "OTTO wrote", "CONTENTS", "AC1015 is"])
def test_a_note_that_begins_like_a_signature_is_text(start):
    assert text_of("note", start.encode()) == start


def test_status_and_why_name_the_format(home, folder):
    SteppedIndexer(home).catch_up(write_files(folder, {"papers.rar": RAR}))
    with Engine.open(home) as engine:
        assert [each.reason for each in engine.status().problems] == [
            "unsupported: RAR archives cannot be read"
        ]
        verdict = engine.why(folder / "papers.rar")
    assert verdict.code == "unsupported" and "RAR archives cannot be read" in verdict.sentence
