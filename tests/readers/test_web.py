import json

import pytest

from tests.readers.making import documents, epub_of, problems_of, text_of


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<b>F</b>oo <x-y>b</x-y>ar", "Foo bar"),
        ("<div>one<p>two</p>three<br>four</div>", "one\ntwo\nthree\nfour"),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "a\tb\nc"),
        ("to<table><tr><th> <th>a <td><p>b</p><tr><td>c<td><td>d<td></table>e", "to\n\ta\tb\nc\t\td\ne"),
        ("<metadata><p>kept</metadata> on<svg><metadata>a</metadata></svg>", "kept on"),
        ("<a>Home</a><a>About</a>", "Home About"),
        ("wrapped\n   source<pre>kept\nlines</pre>", "wrapped source\nkept\nlines"),
        ("<script>a</script><style>b</style><!-- c -->caf&eacute;", "café"),
        ("<img alt=valve src='data:,AAAA'><input value=typed><input type=hidden value=token>", "valve typed"),
        ("boiler<sup>2</sup> 1<sup>st</sup>", "boiler 2 1st"),
        ("out<iframe srcdoc='<p>in &amp;amp; <b>o</b>n'>fallback</iframe>side", "out\nin & on\nside"),
        ("<?xml version='1.0'?><p><![CDATA[a < b]]></p><script>//<![CDATA[\nc]]></script>", "a < b"),
    ],
)
def test_html_reads_as_it_is_shown(markup, text):
    assert text_of("a.html", markup.encode()) == text


def test_link_targets_follow_the_text_once_each():
    markup = (
        "see <a href='https://a.example/b?c'>the</a> shop<p><a href='https://a.example/b?c'>again</a>"
        "<p><a href='https://shown.example/'>https://shown.example</a><a href='mailto:d@e.example'></a>"
        f"<a href='https://long.example/f?{'g' * 200}'></a><a href='#h'></a><a href='javascript:i()'></a>"
    )
    shown = "see the shop\nagain\nhttps://shown.example\n"
    targets = "https://a.example/b?c\nd@e.example\nhttps://long.example/f\n"
    assert text_of("a.html", markup.encode()) == shown + targets


def test_a_bookmark_has_its_address_and_tags_on_its_line():
    markup = (
        "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF='https://knots.example' ICON='data:,A' "
        "TAGS='boat,sea'>Ropes</A><DT><A HREF='place:sort=8'>Recent</A></DL>"
    )
    assert text_of("a.html", markup.encode()) == "Ropes https://knots.example boat sea\nRecent"


def test_a_book_keeps_its_cdata():
    assert text_of("a.epub", epub_of("if <![CDATA[a > b & c]]> then")) == "if a > b & c then"


def test_html_structure():
    markup = (
        "<title>Boiler\ncare</title><meta name=Author content=Caretaker><h2>Parts</h2><em><b>urgent</b></em>"
    )
    (document,) = documents("a.html", markup.encode())
    assert (document.title, document.author) == ("Boiler care", "Caretaker")
    assert (document.headings, document.emphasis) == (["Parts"], ["urgent"])


def test_a_drawing_gives_its_labels():
    assert (
        text_of("a.svg", b"<svg><path d='M0 0'/><text>inlet</text><text>outlet</text></svg>")
        == "inlet\noutlet"
    )


def test_a_book_is_read_in_spine_order():
    (document,) = documents("a.epub", epub_of("first", "second"))
    assert (document.title, document.text) == ("Boiler care", "first\nsecond")


@pytest.mark.parametrize(("locked", "problems"), [("page%200.xml", {None: "encrypted"}), ("font.otf", {})])
def test_a_book_is_encrypted_only_if_its_text_is(locked, problems):
    extra = {"META-INF/encryption.xml": f'<encryption><CipherReference URI="book/{locked}"/></encryption>'}
    assert problems_of("a.epub", epub_of("text", extra=extra)) == problems


def test_a_notebook_gives_cells_and_outputs_without_pictures():
    outputs = [
        {"text": ["printed\n"]},
        {"data": {"image/png": "AAAA", "text/plain": "figure"}},
        {"data": {"text/html": ["<td>cell</td>"], "text/plain": "<Frame>"}},
        {"ename": "KeyError", "evalue": "x", "traceback": ["\x1b[31mKeyError\x1b[0m"]},
    ]
    cells = [{"cell_type": "markdown", "source": "# Study"}, {"source": ["plot", "()"], "outputs": outputs}]
    (document,) = documents("a.ipynb", json.dumps({"cells": cells}).encode())
    assert (document.title, document.text) == ("Study", "Study\nplot()\nprinted\nfigure\ncell\nKeyError\n")
