import io

import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont

from desktop_search.readers.formats import pdf
from desktop_search.records.document import Unit
from tests.readers.making import documents, extracted, pdf_of, pdf_stream, problems_of, sample, text_of
from tests.readers.making_pdfs import SENTENCE, joined, with_font, with_nonsense
from tests.support import SHARED


def test_properties_bookmarks_and_comments():
    (document,) = documents("a.pdf", sample("letter.pdf"))
    assert (document.title, document.author, document.unit) == ("Boiler care", "Caretaker", Unit.PAGE)
    assert document.headings == ["Servicing"]
    assert document.text.split()[-2:] == ["remark", "https://example.org/unseen"]


def test_a_large_file_is_read_in_place(monkeypatch):
    loaded = documents("a.pdf", sample("letter.pdf"))
    monkeypatch.setattr(pdf, "MAX_BYTES_IN_MEMORY", 0)
    assert documents("a.pdf", sample("letter.pdf")) == loaded


def test_a_line_end_hyphen_is_kept_with_its_line_end():
    assert text_of("a.pdf", pdf_of("(yearly mainte-)' (nance)'")) == "yearly mainte-\nnance"


def test_an_accent_joins_the_letter_under_it_and_an_apostrophe_does_not():
    content = pdf_of("[(Schr) -110 (¨) 445 (odinger, l´eau, `a`)] TJ")
    assert text_of("a.pdf", content) == "Schrödinger, l´eau, `a`"


def test_ligatures_of_fonts_without_a_unicode_table():
    assert text_of("a.pdf", pdf_of(r"(di\016cult \034nal sta\033)'")) == "difficult final staff"


def test_form_values_are_read_but_not_the_choices_passed_over():
    widget = "/Type/Annot/Subtype/Widget/Rect[0 0 99 20]"
    content = pdf_of(
        "(Fuel)'",
        "/Annots[5 0 R 6 0 R]",
        "/AcroForm<</Fields[5 0 R 6 0 R]>>",
        f"<<{widget}/FT/Tx/T(a)/V(typed)>>",
        f"<<{widget}/FT/Ch/Ff 131072/T(b)/V(gas)/Opt[(oil)(gas)]>>",
    )
    assert text_of("a.pdf", content).split() == ["Fuel", "typed", "gas"]


def test_a_dynamic_form_gives_its_labels_and_values():
    content = pdf_of(
        "",
        "",
        "/NeedsRendering true/AcroForm<</Fields[]/XFA[(template) 5 0 R (datasets) 6 0 R]>>",
        pdf_stream("<template><script>code</script><text>Fuel</text></template>"),
        pdf_stream("<xfa:datasets><fuel\n>gas &amp; oil</fuel\n></xfa:datasets>"),
    )
    assert text_of("a.pdf", content).split() == ["Fuel", "gas", "&", "oil"]


def test_an_attached_file_is_a_member():
    names = "/Names<</EmbeddedFiles<</Names[(a) <</Type/Filespec/F(bill.txt)/EF<</F 5 0 R>>>>]>>>>"
    content = pdf_of("(cover)'", "", names, pdf_stream("amount"))
    assert [(each.member, each.text) for each in documents("a.pdf", content)] == [
        (None, "cover"),
        ("bill.txt", "amount"),
    ]
    assert extracted("a.pdf", content, "bill.txt") == b"amount"


def test_pages_without_a_text_layer_are_reported():
    assert problems_of("scan.pdf", pdf_of("")) == {None: "no text"}


def test_a_broken_page_costs_one_page_and_keeps_the_numbering():
    content = pdf_of("(second)'").replace(b"/Count 1/Kids[", b"/Count 2/Kids[9 0 R ")
    assert (text_of("a.pdf", content), problems_of("a.pdf", content)) == ("\fsecond", {None: "damaged"})


def placed(*texts):
    """Each text is drawn by itself, so far to the right of the start of the one before."""
    return " ".join(f"{step} 0 Td ({text}) Tj" for step, text in texts)


def picture_page(draw):
    image = Image.new("L", (600, 800), 235)
    draw(ImageDraw.Draw(image))
    image.rotate(1.5, fillcolor=235).save(saved := io.BytesIO(), "PDF")
    return saved.getvalue()


def write_lines(canvas):
    canvas.multiline_text((50, 80), f"{SENTENCE}\n" * 5, 30, ImageFont.load_default(14))


def draw_chart(canvas):
    canvas.line([(60, 100), (60, 700), (550, 700)], 0, 2)
    canvas.line([(60, 600), (200, 300), (350, 500), (550, 150)], 0, 3)
    canvas.text((250, 720), "Year", 0, ImageFont.load_default(14))


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("(G A S   B I L L) Tj", "GAS BILL"),
        ("(See the N O T I C E below) Tj", "See the NOTICE below"),
        ("[(F)-300(l)-300(u)-300(e)-700(2)-300(0)-300(2)-300(4)] TJ", "Flue 2024"),
        (placed((0, "H"), (8.7, "E"), (8.2, "A"), (8.2, "T"), (7.6, "I"), (4.3, "N"), (8.7, "G")), "HEATING"),
        (
            placed((0, "oil"), (11.5, "was"), (19.3, "low"), (16.5, "when"), (25.4, "we")),
            "oil was low when we",
        ),
        (
            placed(
                *(
                    (step, c)
                    for c, width in (("H", 0), ("a", 6.2), ("l", 4.6), ("l", 1.3))
                    for step in (width, 0.9)
                )
            ),
            "Hall",
        ),
        ("(Oil) Tj " + placed((20, "b"), (1, "b"), (4.6, "a"), (1, "a"), (4.6, "n"), (1, "n")), "Oil ban"),
        ("[(Andr) -110 (´) 445 (e)] TJ", "André"),
        (placed((0, "Kr"), (11.1, "¨"), (-1.1, "amer")), "Krämer"),
        (placed((0, "Zur"), (7.2, "¨"), (7.8, "ich and")), "Zürich and"),
    ],
)
def test_words_are_read_as_they_look(drawn, expected):
    assert text_of("a.pdf", pdf_of(drawn)).strip() == expected


@pytest.mark.parametrize(
    "drawn",
    [
        "(A B C D E) Tj",
        "(M T W T F S S) Tj",
        "(if a + b = c, x y z) Tj",
        "(the bookkeeper, a committee) Tj",
        "(PART II OF A US ACT) Tj",
        "[(Y )-3000(E )-3000(N )-3000(O)] TJ",
    ],
)
def test_letters_that_stand_alone_or_double_by_right_are_left(drawn):
    content = pdf_of(drawn)
    assert text_of("a.pdf", content) == pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range()


@pytest.mark.parametrize("lam_alef", ["لا", "\ufefb"])
def test_arabic_ligatures_keep_their_order(lam_alef):
    content = with_font("(mXs mlaY) Tj", {"m": "م", "X": lam_alef, "s": "س", "l": "ل", "a": "ا", "Y": "ع"})
    assert sorted(text_of("a.pdf", content).split()) == ["سلام", "عالم"]


def test_link_targets_are_read_once():
    links = ["/A<</S/URI/URI(https://gas.example/book)>>"] * 2 + [
        "/A<</S/URI/URI(mailto:oil@b.example)>>",
        "/Dest[3 0 R/Fit]",
    ]
    annotations = "".join(f"<</Subtype/Link/Rect[0 0 9 9]{link}>>" for link in links)
    content = pdf_of("(Book or ask oil@b.example)'", f"/Annots[{annotations}]")
    assert text_of("a.pdf", content) == "Book or ask oil@b.example\nhttps://gas.example/book"


def test_a_scan_among_text_pages_is_reported_but_not_a_blank_page_or_a_figure():
    others = [
        pdf_of(f"({SENTENCE})'"),
        pdf_of(""),
        picture_page(lambda canvas: None),
        picture_page(draw_chart),
        picture_page(
            lambda canvas: canvas.bitmap((0, 0), Image.effect_mandelbrot((600, 800), (-2, -1, 1, 1), 30))
        ),
    ]
    assert problems_of("a.pdf", joined(*others)) == {}
    (document,) = documents("a.pdf", joined(*others, picture_page(write_lines)))
    assert (str(document.problem), document.has_scans) == ("no text: 1 of 6 pages have no text layer", True)


def test_a_written_page_on_which_ocr_finds_nothing_is_reported():
    for page, problems in ((write_lines, ["no text"]), (draw_chart, [])):
        content = joined(pdf_of(f"({SENTENCE})'"), picture_page(page))
        found = documents("a.pdf", content, recognize=lambda picture: [])
        assert [each.problem.category for each in found if each.problem] == problems
        assert not found[0].has_scans


@pytest.mark.parametrize("first_code", [0x04, 0x21, 0xE000])
def test_a_text_layer_of_nonsense_is_an_unread_scan(first_code):
    content = joined(pdf_of("(Cover)'"), with_nonsense(first_code))
    (document,) = documents("a.pdf", content)
    assert str(document.problem) == "no text: the text layer of 1 of 2 pages is nonsense"
    assert document.has_scans and document.text.split() == ["Cover", "PROOF"]

    pictures = []
    (document,) = documents(
        "a.pdf", content, recognize=lambda picture: pictures.append(picture) or [("boiler", (0, 0, 1, 1))]
    )
    assert (len(pictures), document.problem, document.text.split()) == (1, None, ["Cover", "boiler", "PROOF"])


@pytest.mark.parametrize(("shift", "problems"), [(0, {}), (-29, {None: "no text"}), (-31, {None: "no text"})])
def test_a_font_without_a_unicode_table_is_judged_by_its_words(shift, problems):
    """Fonts commonly number their glyphs in the order of ASCII, but from another start."""
    codes = "".join(f"{ord(letter) + shift:04x}" for letter in SENTENCE)
    font = b"/Type0/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/Arial/DW 500>>]"
    content = pdf_of(f"<{codes}> Tj").replace(b"/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding", font)
    assert problems_of("a.pdf", content) == problems


@pytest.mark.skipif(not (SHARED / "more-documents").is_dir(), reason="the public documents are absent")
@pytest.mark.parametrize(
    ("name", "words"), [("m25", "Municipalité de Morin"), ("m27", "László Lukács"), ("m28", "days later")]
)
def test_public_files_with_these_faults(name, words):
    assert words in text_of("a.pdf", (SHARED / f"more-documents/files/{name}.pdf").read_bytes())
