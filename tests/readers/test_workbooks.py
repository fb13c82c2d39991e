import struct
import zlib

import pytest

from desktop_search.readers.office.compound_writer import write_compound
from tests.readers.making import documents, parts_of, problems_of, sample, streams_of, text_of, zip_of

LEDGER = "Ledger\n27.06.25\t07:48\t01067\t12.5%\n\n\n\t\ttwo lines\tshop\n-7\t-7\n-7\t-7\ngasket\t\t2.5"


def relationships(**targets):
    links = (f'<Relationship Id="{role}" Type="x/{role}" Target="{name}"/>' for role, name in targets.items())
    return f"<Relationships>{''.join(links)}</Relationships>"


def package_of(extension, workbook, sheet, styles, strings, extra=()):
    parts = {"worksheet": sheet, "styles": styles, "sharedStrings": strings}
    return zip_of(
        {
            "_rels/.rels": relationships(officeDocument=f"xl/book.{extension}"),
            f"xl/book.{extension}": workbook,
            f"xl/_rels/book.{extension}.rels": relationships(**{role: role for role in parts}),
            **{f"xl/{role}": content for role, content in parts.items()},
            **dict(extra),
        }
    )


def xlsx_of(rows, strings="", sheet=None):
    return package_of(
        "xml",
        '<workbook><sheet name="S" r:id="worksheet"/></workbook>',
        sheet or f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        '<styleSheet><cellXfs><xf/><xf numFmtId="22"/></cellXfs></styleSheet>',
        f"<sst>{strings}</sst>",
    )


def xlsb_record(record, data=b""):
    def varint(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128, number >> 7])

    return varint(record) + varint(len(data)) + data


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def biff(record, data=b""):
    return struct.pack("<HH", record, len(data)) + data


def xls_of(workbook_records, sheet_records, version=0x600):
    def section(kind, content):
        return biff(0x809, struct.pack("<HH", version, kind)) + content + biff(0x0A)

    listed = biff(0x85, bytes(6) + (b"\1\0S" if version >= 0x600 else b"\1S"))
    return write_compound({"Workbook": section(5, workbook_records + listed) + section(0x10, sheet_records)})


def art_record(record, body, instance=0):
    return struct.pack("<HHI", instance << 4, record, len(body)) + body


def smart_art(text):
    newer_form = zip_of({"drs/diagrams/data1.xml": f"<dgm:t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></dgm:t>"})
    return art_record(0xF122, struct.pack("<HI", 0xC3A9, len(newer_form)) + newer_form, instance=1)


def picture_with_pdf():
    pdf = sample("letter.pdf")
    return (
        bytes(120)
        + b"GDIC\4\0\0\x40"
        + bytes(16)
        + b"\1\0\0\0 FDP"
        + struct.pack("<3I", 1, len(pdf), 44)
        + pdf
    )


@pytest.mark.parametrize("extension", ["fods", "xls", "xlsx"])
def test_cells_are_as_displayed_and_in_their_places(extension):
    rows, asides = text_of("a", sample(f"ledger.{extension}")).split("\n \n")
    assert rows == LEDGER
    assert {"Consumption", "https://spares.example/valves", "2025-06-27"} <= set(asides.splitlines())


def test_a_comment_has_no_coordinates():
    first_sheet = text_of("a.xlsx", sample("sheet.xlsx")).split("\f")[0]
    assert first_sheet.split("\n \n")[1].split() == ["masthead", "colophon", "remark", "callout", "Caretaker"]


def test_a_comment_in_xls_has_its_author():
    assert "Caretaker" in text_of("a.xls", sample("sheet.xls")).splitlines()


def test_a_threaded_comment_is_read_without_its_copy():
    extra = {
        "xl/_rels/worksheet.rels": relationships(comments="notes.xml", threadedComment="threads.xml"),
        "xl/notes.xml": "<comments><author>tc={1}</author><author>Caretaker</author>"
        "<comment authorId='0'><text><t>[Threaded comment] reply</t></text></comment>"
        "<comment authorId='1'><text><t>remark</t></text></comment></comments>",
        "xl/threads.xml": "<threadedComment><text>reply</text></threadedComment>",
    }
    assert text_of("a.xlsx", zip_of(parts_of(xlsx_of("")) | extra)) == "S\n \nremark\nreply\nCaretaker"


@pytest.mark.parametrize("extension", ["xls", "xlsx"])
def test_only_the_built_in_password_is_tried(extension):
    (document,) = documents("a", sample(f"protected.{extension}"))
    assert (document.problem, document.text) == (None, text_of("a", sample(f"sheet.{extension}")))
    assert problems_of("a", sample(f"locked.{extension}")) == {None: "encrypted"}


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ("<c><v>1</v></c><c/><c t='b'><v>1</v></c>", "1\t\tTRUE"),
        ("<c t='s' r='C1'>\n <v>1</v>\n</c><c t='e'><v>#N/A</v></c>", "\t\t東京 a&b\t#N/A"),
        ('<c r="A1" s="1"/><c r="B1" t="str"><f t="shared"/><v>a &lt; b_x000A_c</v></c>', "\ta < b c"),
        (
            '<c r="A1" t="inlineStr"><is><r><t>gas</t></r><r><t><![CDATA[ket <c>]]></t></r></is></c>',
            "gasket <c>",
        ),
        ('<c r="A1" s="1" t="d"><v>2024-03-05T07:48:00</v></c>', "3/5/24 7:48\n \n2024-03-05"),
        (
            '<c r="A1" t="str"><f>HYPERLINK(&quot;https://a.example/b&quot;,"shop")</f><v>shop</v></c>',
            "shop\n \nhttps://a.example/b",
        ),
        ('<c r="XFD1"><v>1</v></c>', "\t" * 256 + "1"),
    ],
)
def test_xlsx_cells_as_other_programs_write_them(cells, text):
    strings = '<si/><si><r><t>東京</t></r><r><t> a&amp;b</t></r><rPh sb="0"><t>トウキョウ</t></rPh></si>'
    (document,) = documents("a.xlsx", xlsx_of(f"<row>{cells}</row>", strings))
    assert (document.problem, document.text) == (None, f"S\n{text}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_long_sheet_with_prefixes_loses_no_row(encoding):
    rows = "".join(f'<x:row><x:c t="str"><x:v>é{number}</x:v></x:c></x:row>' for number in range(8000))
    sheet = f'<?xml version="1.0"?><x:worksheet xmlns:x="x">{rows}</x:worksheet>'.encode(encoding)
    (document,) = documents("a.xlsx", xlsx_of("", sheet=sheet))
    assert (document.problem, document.text.split()) == (None, ["S", *(f"é{n}" for n in range(8000))])


def test_a_damaged_workbook_keeps_its_first_rows():
    stream = streams_of(sample("ledger.xls"))["Workbook"]
    cut_xls = write_compound({"Workbook": stream[:-40]})
    cut_xlsx = xlsx_of("", sheet='<worksheet><row><c t="str"><v>01067</v></c></row><row><c')
    for content in (cut_xls, cut_xlsx):
        assert "01067" in text_of("a", content)
        assert problems_of("a", content) == {None: "damaged"}


def test_repeats_cannot_swell_a_sheet():
    repeated = 'table:number-rows-repeated="999999"><table:table-cell table:number-columns-repeated="9999"'
    content = sample("ledger.fods").replace(
        b'table:number-rows-repeated="2">\n<table:table-cell table:number-columns-repeated="2"',
        repeated.encode(),
    )
    (document,) = documents("a.fods", content)
    assert (document.problem.category, "01067" in document.text) == ("too large", True)


def test_xlsb_has_sheets_formats_comments_and_shapes():
    def cell(record, column, style, value):
        return xlsb_record(record, struct.pack("<II", column, style) + value)

    def style(format_id):
        return xlsb_record(47, struct.pack("<HH", 0, format_id))

    workbook = xlsb_record(153, b"\1\0\0\0") + xlsb_record(156, bytes(8) + wide("worksheet") + wide("Costs"))
    styles = (
        xlsb_record(44, b"\xa4\0" + wide("d mmm yyyy")) + style(9) + xlsb_record(617) + style(0) + style(164)
    )
    sheet = (
        xlsb_record(0, struct.pack("<I", 1))
        + cell(7, 0, 0, bytes(4))
        + cell(5, 2, 1, struct.pack("<d", 366))
        + xlsb_record(13, struct.pack("<Ii", 0, -125 << 2 | 3))
        + cell(8, 4, 0, wide("x" * 70))
        + xlsb_record(479, bytes(2) + b"\xff" * 4 + wide('&L&"Arial"&12R&&D'))
    )
    extra = {
        "xl/_rels/worksheet.rels": relationships(comments="comments.bin", drawing="drawing.xml"),
        "xl/comments.bin": xlsb_record(632, wide("Owner")) + xlsb_record(637, b"\0" + wide("remark")),
        "xl/drawing.xml": "<a:p><a:t>callout</a:t></a:p>",
    }
    content = package_of("bin", workbook, sheet, styles, xlsb_record(19, b"\0" + wide("gasket")), extra)
    (document,) = documents("a.xlsb", content)
    assert (document.problem, document.page_names) == (None, ["Costs"])
    assert (
        document.text == f"Costs\n\ngasket\t\t1 Jan 1905\t-1.25\t{'x' * 70}\n \nR&D\nOwner\nremark\ncallout"
    )


def test_xls_strings_go_on_in_further_records():
    strings = (
        biff(0xFC, bytes(8) + struct.pack("<HBH", 5, 8, 1) + b"gas")
        + biff(0x3C, b"\1" + "ов".encode("utf-16-le") + b"\0\0")
        + biff(0x3C, b"\0\0" + b"\5\0\0valve")
    )
    cells = b"".join(
        biff(0xFD, struct.pack("<HHHI", *cell)) for cell in [(0, 0, 0, 0), (1, 0, 0, 1), (0, 1, 0, 1)]
    )
    assert text_of("a.xls", xls_of(strings, cells)) == "S\ngasов\tvalve\nvalve"


def test_xls_formulas_give_their_results():
    def formula(column, kind, value=0):
        return biff(0x06, struct.pack("<HHHBxB3x2s8x", 0, column, 0, kind, value, b"\xff\xff"))

    records = formula(0, 0) + biff(0x207, b"\3\0\0gas") + formula(1, 1, 1) + formula(2, 3) + formula(3, 2, 7)
    assert text_of("a.xls", xls_of(b"", records)) == "S\ngas\tTRUE\t\t#DIV/0!"


def test_excel_95_is_read_in_its_code_page():
    records = biff(0x204, bytes(6) + b"\2\0\xe4\xe0") + biff(0x1C, bytes(4) + b"\3\0\xed\xe5\xf2")
    assert text_of("a.xls", xls_of(biff(0x42, struct.pack("<H", 1251)), records, 0x500)) == "S\nда\n \nнет"


def test_a_chart_of_microsoft_graph_gives_its_labels():
    records = biff(0x204, bytes(7) + b"\5\0March") + biff(0x100D, b"\0\0\3\0Gas")
    assert text_of("a.xls", xls_of(b"", records, 0x680)) == "S\n \nMarch\nGas"


def test_smart_art_is_read_in_xls_and_ppt():
    assert text_of("a.xls", xls_of(b"", biff(0xEC, smart_art("Plumber")))) == "S\n \nPlumber"

    # A copy of the first slide is saved at the end with the diagram in it, as PowerPoint would.
    streams = streams_of(sample("slides.ppt"))
    main = streams["PowerPoint Document"]
    slide = main.index(b"\x0f\0\xee\x03")
    directory = main.rindex(b"\0\0\x72\x17")
    main = main[:directory] + main[directory:].replace(
        struct.pack("<I", slide), struct.pack("<I", len(main)), 1
    )
    main += b"\x0f" + art_record(1006, smart_art("Plumber"))[1:]
    assert text_of("a.ppt", write_compound(streams | {"PowerPoint Document": main})).startswith("Plumber\n")


def test_a_pdf_that_was_pasted_as_a_picture_is_a_member():
    packed = art_record(0xF01A, bytes(48) + b"\0\xfe" + zlib.compress(picture_with_pdf()), instance=0x3D4)
    for content in (
        xls_of(biff(0xEB, packed[:8000]) + biff(0x3C, packed[8000:]), b""),
        write_compound(streams_of(sample("letter.doc")) | {"Data": packed}),
        zip_of(parts_of(sample("sheet.xlsx")) | {"xl/media/picture 1.emf": picture_with_pdf()}),
    ):
        _, member = documents("a", content)
        assert (member.member, member.text) == ("picture 1.pdf", text_of("a.pdf", sample("letter.pdf")))
