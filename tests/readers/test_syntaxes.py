"""Text with a syntax reads as a person sees it, and every line stays where the file has it."""

import base64
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_search.readers import parts
from desktop_search.readers.formats import text
from desktop_search.readers.source import Resumption
from tests.readers.making import documents, problems_of, text_of
from tests.support import found, write_files

PHOTO = base64.encodebytes(random.Random(1).randbytes(3000)).decode().split()
SAMPLES = {
    "diary.ics": [
        "BEGIN:VCALENDAR",
        ("SUMMARY:Flue\\, valve\\nand ther", "SUMMARY:Flue, valve and thermostat"),
        (" mostat at the café\\", " at the café "),
        (" nC:\\\\new", "C:\\new"),
        (f"ATTACH;ENCODING=BASE64;VALUE=BINARY:{PHOTO[0]}", "ATTACH;ENCODING=BASE64;VALUE=BINARY:"),
        (f"\t{PHOTO[1]}", ""),
        "END:VCALENDAR",
    ],
    "people.vcf": [
        "BEGIN:VCARD",
        ("N;ENCODING=QUOTED-PRINTABLE:=47=C3= ", "N;ENCODING=QUOTED-PRINTABLE:Gärtner"),
        ("=A4rtner;Ren=C3=A9=0D=0Ajunior", ";René  junior"),
        ("FN;CHARSET=KOI8-R;QUOTED-PRINTABLE:=F0=C5=D4=D2", "FN;CHARSET=KOI8-R;QUOTED-PRINTABLE:Петр"),
        (f"PHOTO;JPEG;ENCODING=b:{PHOTO[0]}", "PHOTO;JPEG;ENCODING=b:"),
        (PHOTO[1], ""),
        (f"LOGO:data:image/png;base64,{PHOTO[0]}", "LOGO:data:image/png;base64,"),
        "END:VCARD",
    ],
    "film.srt": [
        ("1", ""),
        ("00:00:01,000 --> 00:00:02,500", ""),
        ('{\\an8}<font color="red">B</font>leed the', "Bleed the"),
        "",
        ("2", ""),
        ("00:00:03,000 --> 00:00:04,000 X1:40", ""),
        ("<i>radiator</i> if 2 < 3", "radiator if 2 < 3"),
        "1984",
    ],
    "call.vtt": [
        "WEBVTT",
        "",
        "NOTE draft",
        "",
        ("a1f/12-0", ""),
        ("00:01.000 --> 00:02.000 align:start", ""),
        ("<v Fitter>oil<00:01.400><c.loud> &amp; gas</c></v>", "Fitter: oil & gas"),
    ],
    "episode.ass": [
        "[Script Info]",
        ("Dialogue: 0,0:00:01.00,0:00:03.00,Main,,0,0,0,,Well,\\N{\\b1}s{\\b0}hut it", "Well, shut it"),
        ("Dialogue: 0,0:00:04.00,0:00:05.00,Sign,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}Exit", "Exit"),
    ],
    "song.lrc": ["[ar:Choir]", ("[00:12.30][01:02.00]warm again", "warm again")],
    "paper.tex": [
        "\\documentclass{article} % a comment",
        (r"G\"odel, Erd\H{o}s, {\v S}koda, Mart\'{\i}n, {\'{E}}cole", "Gödel, Erdős, Škoda, Martín, École"),
        (
            r"Stra\ss e, {\L}\'od\'z, Bod\o{} R\&D, ther\-mo, Ha\c cer",
            "Straße, Łódź, Bodø R&D, thermo, Haçer",
        ),
        (r"\emph{\"o} \item\"Ubel \AA\"o", r"\emph{ö} \item Übel Åö"),
        r"\label{sec:oil} \cite{k} a\\o \verb|\'e| \beta \url{x}",
        r"\begin{verbatim}\'e\end{verbatim}",
    ],
    "books.bib": [(r"@book{k, title={{B}oilers of {\AA}rhus}}", "@book{k, title={Boilers of Århus}}")],
    "map.mm": [
        '<map version="1"><!-- a comment -->',
        (
            '<node TEXT="caf&#233;&#10;&#x41a; &lt;&amp;lt; &notice;"/>',
            '<node TEXT="café К <&lt; &notice;"/>',
        ),
    ],
    "notes.enex": [
        ("<note><![CDATA[<div>cr&egrave;me</div>]]>", "<note><![CDATA[<div>crème</div>]]>"),
        '<data encoding="base64">',
        *((line, "") for line in PHOTO[:3]),
        "</data></note>",
    ],
    "board.canvas": [
        "[",
        ('{"text": "one\\ntwo\\u000c\\u00c9\\u00a0\\u00e9"}]', '{"text": "one two É\xa0é"}]'),
    ],
    "chat.json": [('{"a": "\\u00c5\\u0081\\u00c3\\u00b3d\\u00c5\\u00ba\\u0021"}', '{"a": "Łódź!"}')],
    "note.md": [
        ("Z&uuml;rich &#42;a&#42; `&amp;` R&D;", "Zürich *a* &amp; R&D;"),
        ("the [lease](Old%20flat.pdf) [ends](#end) soon", "the lease ends soon (Old flat.pdf)"),
        ("[Flue](https://a.example/Flue_(pipe))", "Flue (https://a.example/Flue_(pipe))"),
        ('<a href="mailto:gas@b.example">ask</a>', " ask  (mailto:gas@b.example)"),
    ],
    "channel.log": [
        ("<fitter> the \x02pump\x02 is \x0304,01very\x03 \x1dloud\x0f", "<fitter> the pump is very loud"),
        (
            "it runs a\x034l\x035l night, and the neighbours have begun to ask about it",
            "it runs all night, and the neighbours have begun to ask about it",
        ),
        "a record from some device has separators between its fields: key\x0342\x02next",
    ],
}


def side(name, index):
    return "".join(f"{line if isinstance(line, str) else line[index]}\n" for line in SAMPLES[name])


@pytest.mark.parametrize("name", SAMPLES)
def test_it_reads_as_shown_however_it_is_saved(name):
    for line_end, encoding in (("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16")):
        assert text_of(name.upper(), side(name, 0).replace("\n", line_end).encode(encoding)) == side(name, 1)


@pytest.mark.parametrize("name", ["diary.ics", "film.srt", "call.vtt", "paper.tex", "map.mm", "chat.json"])
def test_the_content_names_the_syntax_but_source_code_stays_as_written(name):
    content = side(name, 0).encode()
    assert text_of("saved", content) == text_of("saved.txt", content) == side(name, 1)
    assert text_of("saved.py", content) == side(name, 0)


@pytest.mark.parametrize("line", ['["a"] C:\\new', "{a} C:\\new", "<fitter> &amp;", "##fileformat=VCF\n \\n"])
def test_plain_text_keeps_its_backslashes_and_ampersands(line):
    assert text_of("a.txt", line.encode()) == text_of("a.vcf", line.encode()) == line


def test_a_fold_inside_a_character():
    assert text_of("a.vcf", b"BEGIN:VCARD\r\nFN:G\xc3\r\n \xa4rtner Ltd") == "BEGIN:VCARD\nFN:Gärtner\n Ltd"


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("a.vcf", "BEGIN:VCARD\nPHOTO;ENCODING=b:" + "\n ".join(PHOTO) + "\nFN:Oil\\, gas\nEND:VCARD\n"),
        ("a.enex", '<data encoding="base64">\n' + "\n".join(PHOTO) + "\n</data>\n<b>caf&eacute;</b>\n"),
        ("a.log", '{"event": "caf\\u00e9\\nopen"}\n' * 100),
    ],
    ids=["cards", "evernote", "json"],
)
def test_a_long_file_reads_the_same_in_pieces(monkeypatch, name, record):
    expected = text_of(name, record.encode()) * 3
    monkeypatch.setattr(text, "PART_LENGTH", 1000)
    monkeypatch.setattr(parts, "PART_LENGTH", 1000)
    content = record.encode() * 3
    pieces = documents(name, content)
    assert "".join(piece.text for piece in pieces) == expected != record * 3
    assert documents(name, content, resumption=Resumption(pieces[4].piece.start)) == pieces[4:]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *("\n", "\n", "\n ", "=\n", " ", "a", "1", "\\", "\\n", "\\u000a", "&#10;", "=0A", "{", "}"),
                *("N;QUOTED-PRINTABLE:", "P;ENCODING=B:", "0:01 -->", "<v ", ">", "\\c", "\\o", "{\\p1}"),
                *("[a](%0A)", '<data encoding="base64">', PHOTO[0]),
            ]
        )
    ).map("".join)
)
def test_no_syntax_moves_a_line(source):
    for extension in ("ics", "srt", "tex", "xml", "json", "md"):
        assert text_of(f"a.{extension}", source.encode()).count("\n") == source.count("\n")


def test_secrets_are_still_left_out():
    key = "\n".join(["-----BEGIN RSA PRIVATE KEY-----", *PHOTO[:6], "-----END RSA PRIVATE KEY-----"])
    note = "NOTE:" + key.replace("\n", "\\n")
    files = {
        "key.backup": json.dumps({"key": key}).replace("/", "\\/"),
        "key.xml": f"<key>{key}</key>".replace("\n", "&#13;\n"),
        "key.enex": f"<note>\n{key}\n</note>",
        "key.tex": key,
        "key.vcf": "BEGIN:VCARD\n" + "\n ".join(note[at : at + 74] for at in range(0, len(note), 74)),
        "vault": json.dumps({"encrypted": False, "items": [{"login": {"password": PHOTO[2]}}]}),
    }
    for name, content in files.items():
        assert problems_of(name, content.encode()) == {None: "secret"}, name
        assert PHOTO[2][:20] not in text_of(name, content.encode())


def test_a_hit_has_the_line_of_the_file_and_patterns_match_the_syntax(engine, folder):
    engine.add_folder(write_files(folder, {name: side(name, 0) for name in SAMPLES}))
    for query, line in (
        ('"bleed the radiator"', 3),
        ("thermostat", 2),
        ("Gärtner", 2),
        ("Łódź type:text", 3),
    ):
        assert [hit.snippet.line for hit in engine.search(query).hits if hit.match == "full"] == [line]
    assert found(engine, r"re:\\label\{sec:") == ["paper.tex"]
    assert found(engine, "re:<node.TEXT=.café") == ["map.mm"]
