import io
import re
import struct
import zlib
from datetime import UTC, datetime

import pytest
from msoffcrypto.format.ooxml import OOXMLFile

from desktop_search.readers.office.compound_writer import write_compound
from desktop_search.records.document import Unit
from tests.readers.making import (
    documents,
    extracted,
    parts_of,
    problems_of,
    sample,
    streams_of,
    text_of,
    zip_of,
)

LETTER_WORDS = "Servicing The warranty is urgent today. гарантия chaudière 保証書 manual gasket valve"
AROUND_THE_BODY = "masthead colophon smallprint remark callout https://example.org/unseen"


def docx_of(body, **related):
    """`related` gives a part's name and content for each role."""
    links = "".join(
        f'<Relationship Id="{role}" Type="x/{role}" Target="{name}"/>' for role, (name, _) in related.items()
    )
    return zip_of(
        {
            "_rels/.rels": '<Relationship Type="x/officeDocument" Target="/word/main.xml"/>',
            "word/main.xml": f"<w:document>{body}</w:document>",
            "word/_rels/main.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{name}": content for name, content in related.values()},
        }
    )


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def word_6_of(text, flags=0):
    header = struct.pack("<HH6xH12xII", 0xA5DC, 101, flags, 0x300, 0x300 + len(text))
    return write_compound({"WordDocument": header.ljust(0x300, b"\0") + text})


@pytest.mark.parametrize("extension", ["doc", "docx", "fodt", "odt", "rtf"])
def test_a_letter_gives_what_is_seen_once_and_nothing_else(extension):
    (document,) = documents("letter", sample(f"letter.{extension}"))
    assert sorted(document.text.split()) == sorted(f"{LETTER_WORDS} {AROUND_THE_BODY}".split())
    assert "gasket\tvalve\n" in document.text
    assert (document.title, document.author) == ("Boiler care", "Caretaker")
    assert datetime.fromtimestamp(document.date, UTC).date().isoformat() == "2024-03-05"
    assert document.headings == ["Servicing"]
    assert "urgent" in document.emphasis


@pytest.mark.parametrize("extension", ["fods", "ods", "xls", "xlsx"])
def test_each_sheet_is_a_page_with_its_shapes_comments_and_print_headers(extension):
    (document,) = documents("sheet", sample(f"sheet.{extension}"))
    first, _, last = document.text.split("\f")
    assert (document.unit, document.page_names) == (Unit.SHEET, ["Costs", "Blank", "Parts"])
    assert {"warranty", "Parts", "remark", "callout", "masthead", "colophon"} <= set(first.split())
    assert "gasket\t4711" in last


@pytest.mark.parametrize("extension", ["fodp", "odp", "ppt", "pptx"])
def test_each_slide_is_a_page_with_its_notes_and_comments(extension):
    (document,) = documents("slides", sample(f"slides.{extension}"))
    first, _, last = document.text.split("\f")
    assert (document.unit, document.headings) == (Unit.SLIDE, ["Servicing"])
    assert {"warranty", "remark", "colophon"} <= set(first.split())
    assert last.split() == ["gasket", "callout", "whisper", "https://spares.example/valves"]
    assert "Click" not in document.text


def test_docx_leaves_out_codes_deletions_and_second_copies():
    body = (
        "<w:p><w:r><w:instrText>PAGE</w:instrText><w:delText>old</w:delText><w:t>e</w:t><w:noBreakHyphen/>"
        f"<w:t>mail</w:t></w:r><mc:Choice>{paragraph('box')}</mc:Choice>"
        f"<mc:Fallback>{paragraph('box')}</mc:Fallback></w:p><v:textpath string='art'/>"
        "<w:ddList><w:result w:val='1'/><w:listEntry w:val='oil'/><w:listEntry w:val='gas'/></w:ddList>"
    )
    assert text_of("a.docx", docx_of(body)) == "e-mail\nbox\nart\ngas\n"


def test_docx_shows_charts_and_imported_html():
    chart = "<c:chart><c:pt><c:v>March</c:v></c:pt><c:pt><c:v>April</c:v></c:pt><c:f>A1</c:f></c:chart>"
    content = docx_of("", chart=("chart.xml", chart), aFChunk=("chunk.htm", "<p>im<b>ported</b>"))
    assert text_of("a.docx", content) == "March\nApril\nimported\n"


def test_word_xml_is_read_as_a_document():
    content = (
        f'<?xml version="1.0"?><?mso-application progid="Word.Document"?><w:a>{paragraph("boiler")}</w:a>'
    )
    assert text_of("a.xml", content.encode()) == "boiler\n"


def test_a_malformed_header_does_not_cost_the_body():
    content = docx_of(paragraph("body"), header=("h.xml", "<w:tabs><"), footer=("f.xml", paragraph("foot")))
    assert (text_of("a.docx", content), problems_of("a.docx", content)) == ("body\nfoot\n", {None: "damaged"})


def test_an_external_entity_is_not_followed(tmp_path):
    (tmp_path / "outside").write_text("outside")
    body = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "outside").as_uri()}">]>{paragraph("&e;")}'
    content = zip_of(parts_of(docx_of("")) | {"word/main.xml": body})
    assert (text_of("a.docx", content), problems_of("a.docx", content)) == ("", {None: "damaged"})


def test_embedded_files_are_members():
    native = b"\0\0\0\0\2\0a.txt\0C:\\a.txt\0\0\0\3\0\2\0\0\0t\0\6\0\0\0packed"
    content = docx_of(
        "",
        package=("costs.xlsx", sample("sheet.xlsx")),
        oleObject=("object.bin", write_compound({"\x01Ole10Native": native})),
    )
    _, workbook, dropped = documents("a.docx", content)
    assert (workbook.member, workbook.unit) == ("costs.xlsx", Unit.SHEET)
    assert (dropped.member, dropped.text) == ("a.txt", "packed")


def test_a_workbook_in_a_doc_becomes_a_file_of_its_own():
    workbook = streams_of(sample("sheet.xls"))
    content = write_compound(streams_of(sample("letter.doc")) | {"ObjectPool": {"_1": workbook}})
    _, member = documents("a.doc", content)
    assert (member.member, member.text) == ("object 1.xls", text_of("a.xls", sample("sheet.xls")))
    assert streams_of(extracted("a.doc", content, member.member)) == workbook


def test_an_object_in_rtf_is_a_member():
    fields = (b"Excel.Sheet.8\0", b"", b"", sample("sheet.xls"))
    data = struct.pack("<II", 0x501, 2) + b"".join(struct.pack("<I", len(field)) + field for field in fields)
    content = b"{\\rtf1 before{\\object{\\*\\objdata %b}}}" % data.hex("\n", 40).encode()
    body, member = documents("a.rtf", content)
    assert (body.text, member.member, member.page_names[0]) == ("before\n", "object 1.xls", "Costs")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Гарантия на котёл действует два года", "cp1251"), ("La chaudière a été révisée à Genève", "cp1252")],
)
def test_word_6_is_read_in_its_code_page(text, encoding):
    assert text_of("a.doc", word_6_of(f"{text}\r".encode(encoding))) == f"{text}\n"


def test_doc_fields_show_their_results_and_an_open_one_hides_nothing():
    text = b"a \x13IF \x13PAGE\x141\x15 = 1\x14shown\x15 \x13XE b\x15c\r\x13rest"
    assert text_of("a.doc", word_6_of(text)).split() == ["a", "shown", "c", "rest"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (rb"{\fonttbl{\f1\fcharset204 Arial;}}\f1\'e4\'e0 {\plain\'e9}", "да é"),
        (rb"\ansicpg932 \'95\\\'8e\'a6", "表示"),
        (rb"\uc2\u233\'65\'27t\uc0\u233 \u-10179\u-8704", "été😀"),
        (rb"a{\*\unknown b}{\field{\*\fldinst c}{\fldrslt d}}{\deleted e}", "ad"),
        (rb"{\upr{?}{\*\ud{\u1103?}}}", "я"),
        (rb"a{\pict\bin3 }}}}b", "ab"),
        (rb"{\b0\*\cs7 shown}", "shown"),
    ],
)
def test_rtf_escapes(markup, text):
    assert text_of("a.rtf", b"{\\rtf1" + b" " * markup[:1].isalpha() + markup + b"}") == text + "\n"


def test_word_95_may_be_in_unicode():
    assert text_of("a.doc", word_6_of("Dear 東京\r".encode("utf-16-le"), flags=0x1000)) == "Dear 東京\n"


def test_a_phonetic_guide_follows_the_text_and_splits_no_word():
    code = r"EQ \* jc2 \o\ad(\s\up 10(guide),base)"
    ruby = "<w:ruby><w:rt><w:r><w:t>guide</w:t></w:r></w:rt><w:r><w:t>base</w:t></w:r></w:ruby>"
    escaped = code.replace("\\", "\\\\")
    odf = "<text:ruby><text:ruby-base>base</text:ruby-base><text:ruby-text>guide</text:ruby-text></text:ruby>"
    for content in (
        word_6_of(f"data\x13{code}\x15s\r".encode()),
        docx_of(f"<w:p><w:t>data</w:t>{ruby}<w:t>s</w:t></w:p>"),
        rf"{{\rtf1 data{{\field{{\*\fldinst {escaped}}}}}s}}".encode(),
        zip_of({"mimetype": "", "content.xml": f"<text:p>data{odf}s</text:p>"}),
        b"<html>data<ruby>base<rt>guide</rt></ruby>s",
    ):
        assert text_of("a", content) == "databases\nguide\n"


def test_the_target_of_a_docx_field_follows_the_text():
    code = '<w:instrText>HYPERLINK </w:instrText><w:instrText>"https://a.example"</w:instrText>'
    body = (
        f"<w:p><w:t>see </w:t><w:fldChar/>{code}<w:fldChar/><w:t>the</w:t><w:fldChar/><w:t> shop</w:t></w:p>"
    )
    assert text_of("a.docx", docx_of(body)) == "see the shop\nhttps://a.example\n"


def test_a_ppt_that_lists_a_missing_page_keeps_the_others():
    streams = streams_of(sample("slides.ppt"))
    main = streams["PowerPoint Document"]
    references = [found.end() for found in re.finditer(b"\0\0\xf3\x03\x14\0\0\0", main)]
    first_slide, last_notes = references[1], references[-1]
    for offset, problems in ((first_slide, {None: "damaged"}), (last_notes, {})):
        content = write_compound(streams | {"PowerPoint Document": main[:offset] + b"c" + main[offset + 1 :]})
        assert ("gasket" in text_of("a.ppt", content), problems_of("a.ppt", content)) == (True, problems)


def locked_files():
    workbook = streams_of(sample("sheet.xls"))["Workbook"]
    slides = streams_of(sample("slides.ppt"))
    user = slides["Current User"]
    manifest = "<manifest><manifest:encryption-data/></manifest>"
    return {
        "a.docx": write_compound({"EncryptionInfo": b"1", "EncryptedPackage": b"2"}),
        "a.doc": word_6_of(b"text", flags=0x100),
        "a.xls": write_compound({"Workbook": workbook[:20] + b"\x2f\0\2\0\0\0" + workbook[20:]}),
        "a.ppt": write_compound(slides | {"Current User": user[:12] + b"\xdf\xc4\xd1\xf3" + user[16:]}),
        "a.odt": zip_of(parts_of(sample("letter.odt")) | {"META-INF/manifest.xml": manifest}),
        "a.pdf": sample("locked.pdf"),
    }


@pytest.mark.parametrize("name", locked_files())
def test_a_locked_file_is_named_as_encrypted(name):
    assert problems_of(name, locked_files()[name]) == {None: "encrypted"}


def test_the_password_that_is_built_into_excel_opens_no_letter():
    locked = io.BytesIO()
    OOXMLFile(io.BytesIO(sample("letter.docx"))).encrypt("VelvetSweatshop", locked)
    assert problems_of("a.docx", locked.getvalue()) == {None: "encrypted"}


def test_powerpoint_4_is_old_and_not_damaged():
    assert problems_of("a.ppt", write_compound({"PP40": b"slides"})) == {None: "unreadable"}


def test_a_damaged_object_in_a_ppt_costs_no_other():
    streams = streams_of(sample("slides.ppt"))
    main, user = streams["PowerPoint Document"], streams["Current User"]
    (previous,) = struct.unpack_from("<I", user, 16)
    offsets = []
    for packed in (b"not zlib", zlib.compress(b"thermostat")):
        offsets.append(len(main))
        main += struct.pack("<HHI4x", 0x10, 4113, 4 + len(packed)) + packed
    directory = struct.pack("<HH4I", 0, 6002, 12, 2 << 20 | 900, *offsets)
    edit = (
        main[previous : previous + 16] + struct.pack("<II", previous, len(main)) + main[previous + 24 :][:12]
    )
    streams["Current User"] = user[:16] + struct.pack("<I", len(main + directory)) + user[20:]
    _, lost, kept = documents(
        "a.ppt", write_compound(streams | {"PowerPoint Document": main + directory + edit})
    )
    assert (lost.member, lost.problem.category, kept.text) == ("object 1", "damaged", "thermostat")


def test_empty_cells_keep_the_others_in_their_columns():
    rows = [("", "May", "June"), ("", "", ""), ("gas", "", "7"), ("oil", "", "")]

    def table(row, cell):
        return "".join(row % "".join(cell % text for text in texts) for texts in rows)

    word = table("<w:tr>%s</w:tr>", f"<w:tc>{paragraph('%s')}</w:tc>")
    writer = table(
        "<table:table-row>%s</table:table-row>", "<table:table-cell><text:p>%s</text:p></table:table-cell>"
    )
    body = f"<office:text><text:p>Costs</text:p><table:table>{writer}</table:table></office:text>"
    root = sample("ledger.fods").decode().partition("<office:document")
    root = "".join(root[:2]) + root[2].partition(">")[0].replace("spreadsheet", "text") + ">"
    files = {
        "a.docx": docx_of(f"{paragraph('Costs')}<w:tbl>{word}</w:tbl>"),
        "a.fodt": f"{root}<office:body>{body}</office:body></office:document>".encode(),
        "a.rtf": rb"{\rtf1 Costs\par %b}" % table(r"\trowd %s\trowd\row ", r"%s\cell ").encode(),
    }
    for name, content in files.items():
        assert text_of(name, content) == "Costs\n\tMay\tJune\ngas\t\t7\noil\n", name
