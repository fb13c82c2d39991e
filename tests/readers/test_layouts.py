"""Publisher, Visio and XPS."""

import pytest
from PIL import ImageFont

from tests.readers.making import documents, problems_of, text_of, zip_of
from tests.readers.making_layouts import glyphs, publisher_of, vsdx_parts, xps_parts


def test_publisher_ends_a_line_at_each_paragraph():
    assert text_of("a.pub", publisher_of("Sum\x1fmer\rfair\x0bto\x1eday")) == "Summer\nfair\nto-day"


def test_visio_has_shapes_data_comments_and_inherited_text_by_page():
    pages = {
        "Cellar": '<Shape Master="0"><Text><cp IX="0"/>Bo<cp IX="1"/>iler</Text></Shape>',
        "Roof": '<Shape Master="1"><Section N="Property"><Cell N="Value" V="AX-7"/><Cell N="Type" V="2"/>'
        "</Section></Shape>",
    }
    masters = {"Box": "<Shape><Text>Prompt</Text></Shape>", "Sign": "<Shape><Text>Danger</Text></Shape>"}
    drawing = zip_of(vsdx_parts(pages, masters, '<CommentEntry PageID="1">Leaks</CommentEntry>'))
    assert [page.split() for page in text_of("a.vsdx", drawing).split("\f")] == [
        ["Cellar", "Boiler"],
        ["Roof", "AX-7", "Danger", "Leaks"],
    ]
    stencil = zip_of(vsdx_parts({}, masters, content_type="stencil"))
    assert text_of("a.vssx", stencil).split() == ["Box", "Prompt", "Sign", "Danger"]


TURNED = '<Canvas><Canvas.RenderTransform><MatrixTransform Matrix="0,2,-2,0,9,9"/></Canvas.RenderTransform>'


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (glyphs("bo") + glyphs("iler", 10) + glyphs("care", 33) + glyphs("next", 0, 12), "boiler care\nnext"),
        (glyphs("bo", Indices=",90;,90") + glyphs("iler", 18), "boiler"),
        (glyphs("PartPrice", Indices=";;;,400"), "Part Price"),
        (glyphs("TITLE", Indices=",90;,90;,90;,90"), "TITLE"),
        (glyphs("fitnext", Indices="(2:1),100;,300"), "fit next"),
        (glyphs("של", 50, BidiLevel=1) + glyphs("ום", 40, BidiLevel=1), "שלום"),
        (glyphs("bo") + glyphs("iler", RenderTransform="1,0,0,1,10,0"), "boiler"),
        (glyphs("one") + glyphs("two", 15, RenderTransform="1,0,0,1,0,40"), "one\ntwo"),
        (f"{TURNED}{glyphs('bo')}{glyphs('iler', 10)}</Canvas>{glyphs('care', 30)}", "boiler\ncare"),
        (glyphs("care") + glyphs("1", 20, -4) + glyphs("{}{a}", 40), "care 1 {a}"),
    ],
)
def test_xps_runs_are_joined_by_where_they_stand(page, expected):
    assert text_of("a.xps", zip_of(xps_parts(page))) == expected


def test_xps_measures_runs_with_their_scrambled_font():
    face, name = ImageFont.load_default(1000), "00112233-4455-6677-8899-AABBCCDDEEFF"
    key = bytes(range(255, -1, -17)) * 2
    font = bytes(byte ^ mask for byte, mask in zip(face.font_bytes, key, strict=False)) + face.font_bytes[32:]

    def pair(first, second, gap, y):
        run = glyphs(first, 0, y, FontUri=f"../{name}.odttf")
        return run + glyphs(second, face.getlength(first) / 100 + gap, y)

    parts = xps_parts(pair("WWW", "ide", 0, 0) + pair("ill", "will", 3, 20)) | {f"One/{name}.odttf": font}
    assert text_of("a.oxps", zip_of(parts)) == "WWWide\nill will"


def test_xps_parts_may_be_in_pieces():
    parts = xps_parts(glyphs("one"), glyphs("two"))
    pieces = {"[Content_Types].xml/[0].last.piece": ""}
    for name, content in parts.items():
        pieces |= {f"{name}/[0].piece": content[:20], f"{name}/[1].last.piece": content[20:]}
    assert text_of("a.xps", zip_of(pieces)) == "one\ftwo"


def test_xps_pages_that_are_missing_or_only_pictures_are_reported():
    parts = xps_parts(glyphs("one"), glyphs("two"))
    del parts["One/Pages/0.fpage"]
    (printed,) = documents("a.xps", zip_of(parts))
    assert (printed.text, str(printed.problem)) == ("\ftwo", "damaged: 1 of 2 pages cannot be read")
    assert problems_of("a.xps", zip_of(xps_parts("<Path/>"))) == {None: "unsupported"}
