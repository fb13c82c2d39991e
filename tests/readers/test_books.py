"""DjVu, Mobipocket, Kindle 8 and FictionBook."""

import struct
from datetime import UTC, datetime

import pytest

from desktop_search.readers.palm_compression import PhraseBook
from desktop_search.records.document import Kind
from desktop_search.records.reasons import Code
from tests.readers.making import documents, text_of
from tests.readers.making_books import djvu_of, fb2_of, huffman_records, mobi_of, palm_database, palmdoc

PUBLISHED = datetime(2024, 3, 5, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("is_kindle_8", [False, True])
def test_a_kindle_book_is_whole_across_its_records(is_kindle_8):
    lines = [f"{number} гарантия aaaaaaaaaaaa and more" for number in range(300)]
    (book,) = documents("a.mobi", mobi_of("<p>" + "<p>".join(lines) + "<mbp:pagebreak/>End", is_kindle_8))
    assert book.text.splitlines() == [*lines, "End"]
    assert (book.title, book.author, book.tags) == ("Boiler care", "Ann Lee", ["home", "heating"])
    assert (book.date, book.problem) == (PUBLISHED, None)


def test_a_kindle_book_that_is_cut_keeps_its_start():
    content = mobi_of(" ".join(f"word{number}" for number in range(3000)))
    (book,) = documents("a.mobi", content[: len(content) // 2])
    assert book.text.startswith("word0 word1") and book.problem.category == "damaged"


def test_a_copy_protected_book_is_encrypted_and_keeps_its_title():
    (book,) = documents("a.azw", mobi_of("scrambled", encryption=2))
    assert (book.text, book.title, str(book.problem)) == ("", "Boiler care", "encrypted: copy-protected")


def test_older_palm_books():
    assert text_of("a.prc", mobi_of("chaudière", code_page=1252)) == "chaudière"
    text = b"one < two\nthree"
    records = [struct.pack(">H2xIHH4x", 2, len(text), 1, 4096), palmdoc(text)]
    assert text_of("a.pdb", palm_database(records, b"TEXtREAd")) == text.decode()


def test_a_phrase_made_of_itself_ends():
    assert PhraseBook(huffman_records(b"\xff")).unpack(b"\xff") == b""


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1251", "koi8-r", "utf-16"])
def test_fictionbook_in_any_encoding_and_with_faults(encoding):
    body = '<title><p>Глава</p></title><p>Ко<emphasis>тёл</emphasis><a type="note">1</a>&nbsp;& печь</p>'
    (book,) = documents(
        "a.xml", fb2_of(f"{body}<poem><v>раз</v><v>два</v></poem>", encoding).encode(encoding)
    )
    assert book.text.splitlines() == ["A guide", "Глава", "Котёл 1 & печь", "раз", "два"]
    assert (book.kind, book.title, book.author, book.tags) == (Kind.BOOK, "Boiler care", "Ann Lee", ["home"])
    assert (book.headings, book.emphasis, book.date, book.problem) == (["Глава"], ["тёл"], PUBLISHED, None)


def test_djvu_text_has_lines_for_its_control_codes():
    (book,) = documents("a.djvu", djvu_of("First \n\x1f\x1dboi¬\nler \x0b"))
    assert (book.text, book.has_scans) == ("First\nboiler", False)


def test_djvu_without_text_is_an_unread_scan_until_ocr_reads_it():
    (unread,) = documents("a.djvu", djvu_of(""))
    assert (unread.has_scans, unread.problem.code) == (True, Code.NO_TEXT_LAYER)
    (book,) = documents("a.djvu", djvu_of(""), recognize=lambda page: [(str(page.size), (0, 0, 1, 1))])
    assert (book.text, len(book.boxes), book.has_scans, book.problem) == ("(400, 200)\n", 1, False, None)
