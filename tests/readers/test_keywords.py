"""Keywords of documents, and the front matter and #tags of notes."""

import re
import struct
from datetime import UTC, datetime

import pytest

from desktop_search.readers.limits import MAX_TAG_LENGTH, MAX_TAGS
from desktop_search.readers.office.compound_writer import write_compound
from tests.readers.making import documents, epub_of, parts_of, pdf_of, sample, streams_of, zip_of

KEYWORDS = "boiler, gas safety;chaudière; "


def with_part(content, part, pattern, replacement):
    parts = parts_of(content)
    return zip_of(parts | {part: re.sub(pattern, replacement, parts[part].decode())})


def ooxml(name):
    keywords = rf"<cp:keywords>{KEYWORDS}</cp:keywords>\g<0>"
    return with_part(sample(name), "docProps/core.xml", "</cp:coreProperties>", keywords)


def old_office(name):
    text = KEYWORDS.encode("cp1252") + b"\0"
    section = struct.pack("<10I", 40 + len(text), 2, 1, 24, 5, 32, 2, 1252, 30, len(text)) + text
    summary = b"\xfe\xff" + bytes(22) + struct.pack("<I16xI", 1, 48) + section
    return write_compound(streams_of(sample(name)) | {"\x05SummaryInformation": summary})


def with_keywords(name):
    match name.partition(".")[2]:
        case "docx" | "xlsx" | "pptx":
            return ooxml(name)
        case "doc" | "xls" | "ppt":
            return old_office(name)
        case "odt":
            keywords = "".join(f"<meta:keyword>{each}</meta:keyword>" for each in KEYWORDS.split(","))
            return with_part(sample(name), "meta.xml", "</office:meta>", rf"{keywords}\g<0>")
        case "epub":
            subjects = "".join(f"<dc:subject>{each}</dc:subject>" for each in KEYWORDS.split(","))
            return with_part(epub_of("text"), "book/index.opf", "</package>", rf"{subjects}\g<0>")
        case "pdf":
            content = pdf_of("(text)'", "", "", f"<</Keywords({KEYWORDS})>>")
            return content.replace(b"trailer<<", b"trailer<</Info 5 0 R")
        case "rtf":
            return rb"{\rtf1{\info{\keywords boiler, gas safety;chaudi\'e8re}}text}"
    return f'<html><meta name="Keywords" content="{KEYWORDS}"><meta name=keywords>text'.encode()


def tags_of(name, text):
    return list(documents(name, text.encode())[0].tags)


@pytest.mark.parametrize(
    "name",
    [
        *("letter.docx", "sheet.xlsx", "slides.pptx", "letter.doc", "sheet.xls", "slides.ppt"),
        *("letter.odt", "book.epub", "a.pdf", "a.rtf", "a.html"),
    ],
)
def test_keywords_become_tags(name):
    document = documents(name, with_keywords(name))[0]
    assert (document.tags, document.problem) == (["boiler", "gas safety", "chaudière"], None)
    assert document.text
    assert "gas safety" not in document.text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "field",
    [
        "tags: [pond, 'wild life']",
        "tags: [\n  pond,\n  wild life\n  ]",
        'tags:\n  - pond # a comment\n  - "#wild life"\n  -',
        "Tags:\n- pond\n- wild life",
        "keywords: pond, wild life\ntags:",
        "tags: #pond #wild life",
    ],
)
def test_front_matter_gives_tags_and_stays_in_the_text(field, line_end):
    note = f"---\n{field}\nother:\n  - thing\n---\nBody #frogs\n"
    (document,) = documents("a.md", note.replace("\n", line_end).encode())
    assert (document.tags, document.text) == (["pond", "wild life", "frogs"], note)


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("2024-03-05", datetime(2024, 3, 5).timestamp()),
        ("'2024-03-05 12:00:00 +0100'", datetime(2024, 3, 5, 11, tzinfo=UTC).timestamp()),
        ("2024-03-05 at noon", datetime(2024, 3, 5).timestamp()),
        ("{{date}}", None),
    ],
)
def test_front_matter_gives_title_author_and_date(date, expected):
    note = f"---\ntitle: >\n  Pond:\n  plans\nauthor: [Ann, Bo]\ndate: {date}\n---\n# Heading"
    (document,) = documents("a.md", note.encode())
    assert (document.title, document.author, document.date) == ("Pond: plans", "Ann, Bo", expected)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_hashtags(name):
    note = (
        "# Heading\n#pond, #home/garden. #пруд #हिन्दी #pond\n    - #nested\n"
        "#12 C# https://example.org/#part [link](#anchor) `a #span` #ff0000 #fff\n"
        "````\n```\n#fenced\n````\n    #indented\n#include <a.h>\n#last"
    )
    assert tags_of(name, note) == ["pond", "home/garden", "пруд", "हिन्दी", "nested", "last"]


@pytest.mark.parametrize("name", ["a.py", "a.log", "a.csv", "Makefile"])
def test_only_notes_have_hashtags(name):
    assert tags_of(name, "#comment") == []


def test_a_list_of_passwords_leaves_no_tags():
    (document,) = documents("a.txt", b"name,url,username,password\nBank,https://example.org,ann,a #hunter\n")
    assert (document.problem.category, list(document.tags)) == ("secret", [])


def test_tags_are_limited_in_number_and_length():
    tags = tags_of("a.md", "#" + "x" * 5000 + "".join(f" #t{number}" for number in range(2 * MAX_TAGS)))
    assert (len(tags), len(tags[0])) == (MAX_TAGS, MAX_TAG_LENGTH)
