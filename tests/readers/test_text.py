import json

import pytest

from desktop_search.readers import parts
from desktop_search.readers.formats import text
from desktop_search.readers.source import Resumption
from desktop_search.records.document import Kind, Unit
from tests.readers.making import documents, text_of

RUSSIAN = "Гарантия на котёл действует два года с момента установки.\n"
JAPANESE = "ボイラーの保証は設置の日から二年間有効です。\n"
FRENCH = "La garantie de la chaudière a expiré l’été dernier, à Genève.\n"


@pytest.fixture
def short_parts(monkeypatch):
    monkeypatch.setattr(text, "PART_LENGTH", 1000)
    monkeypatch.setattr(parts, "PART_LENGTH", 1000)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *((RUSSIAN, name) for name in ("utf-8", "utf-8-sig", "cp1251", "koi8-r", "utf-16", "utf-16-be")),
        *((JAPANESE, name) for name in ("cp932", "euc-jp", "iso2022-jp", "utf-16", "utf-32")),
        *((FRENCH, name) for name in ("cp1252", "utf-16-le")),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_parts_add_up_and_reading_resumes_at_each(short_parts, words, encoding, line_end):
    content = (words * 70).replace("\n", line_end).encode(encoding)
    found = documents("a.log", content)
    assert len(found) > 2
    assert "".join(part.text for part in found) == words * 70
    assert [part.continues for part in found] == [False] + [True] * (len(found) - 1)
    assert {part.unit for part in found} == {Unit.LINE}
    for number, part in enumerate(found):
        assert part.text.endswith("\n")
        assert documents("a.log", content, resumption=Resumption(part.piece.start)) == found[number:]


def test_a_file_that_grew_is_read_from_its_last_part(short_parts):
    *kept, last = documents("a.log", (FRENCH * 40).encode())
    added = documents("a.log", (FRENCH * 90).encode(), resumption=Resumption(last.piece.start))
    assert "".join(part.text for part in kept + added) == FRENCH * 90


def test_an_encoding_that_shows_only_late_is_found(short_parts):
    words = "plain words\n" * 500 + RUSSIAN * 5
    assert "".join(part.text for part in documents("a.log", words.encode("cp1251"))) == words


@pytest.mark.parametrize("unit", ["words ", "語"])
def test_one_endless_line_is_cut_between_words_or_characters(short_parts, unit):
    found = documents("a.txt", (unit * 2000).encode())
    assert "".join(part.text for part in found) == unit * 2000
    assert all(part.text.endswith(unit) and len(part.text) <= 1000 for part in found)


def test_a_long_text_of_another_format_comes_in_parts_too(short_parts):
    found = documents("a.html", b"<title>Boiler</title>" + b"<p>some words" * 300)
    assert "".join(part.text for part in found) == "\n".join(["some words"] * 300)
    assert [(part.title, part.continues) for part in found[:2]] == [("Boiler", False), ("", True)]


def test_colour_codes_and_padding_do_not_hide_a_log():
    assert text_of("build", b"\x1b[1;31mERROR\x1b[0m disk\n" * 3) == "ERROR disk\n" * 3
    assert text_of("app.log.1", b"started\n" + bytes(9000) + b"stopped\n").split() == ["started", "stopped"]
    assert text_of("app.log", bytes(9000) + b"rotated\n").split() == ["rotated"]


def test_json_escapes_are_read_without_moving_lines():
    content = json.dumps({"note": "chaudière\n\x1b[1mneuve 😀", "path": "C:\\new"}, indent=0).encode()
    assert text_of("a.json", content) == '{\n"note": "chaudière neuve 😀",\n"path": "C:\\new"\n}'


def test_markdown_loses_its_markup_and_keeps_its_lines():
    source = [
        ("---", "---"),
        ("author: Caretaker", "author: Caretaker"),
        ("---", "---"),
        ("# Boiler *care*", "Boiler care"),
        (
            "See the **[manual](docs/a.md)**, `a_b_c` and 2*3*4.",
            "See the manual, a_b_c and 2*3*4. (docs/a.md)",
        ),
        ("![valve](data:image/png;base64,AAAA)", "valve"),
        ("```sh", "sh"),
        ("# a *comment*", "# a *comment*"),
        ("```", ""),
        ("[Parts](parts.md)", "Parts (parts.md)"),
        ("-----", ""),
    ]
    (document,) = documents("a.md", "\r\n".join(line for line, _ in source).encode())
    assert document.text.split("\n") == [shown for _, shown in source]
    assert (document.title, document.author) == ("Boiler care", "Caretaker")
    assert (document.headings, document.emphasis) == (["Boiler care", "Parts"], ["care", "manual"])


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("view.php", "<html><?php echo $boiler ?>", Kind.CODE),
        ("memo.txt", "From: me\nTo: you\nSubject: boiler\n\nIt leaks.", Kind.TEXT),
        ("poem", "From the cellar at 10:30\ncame a noise", Kind.TEXT),
    ],
)
def test_text_that_resembles_another_format_stays_text(name, content, kind):
    (document,) = documents(name, content.encode())
    assert (document.text, document.kind) == (content, kind)
