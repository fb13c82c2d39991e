"""Web pages, as a browser would show them."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from desktop_search.readers.cdata import without_cdata
from desktop_search.readers.decoding import decode
from desktop_search.readers.links import searchable_target, with_asides
from desktop_search.readers.properties import parse_iso_date, split_keywords
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.extensions import extension_of

_UNSEEN = "script, style, template, title, iframe, noembed, rp, math annotation, svg metadata"
# Elements not named here are inline, so that <b>F</b>oo stays one word.
_BLOCKS = (
    "address, article, aside, blockquote, br, caption, center, dd, details, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, nav, ol, "
    "option, p, pre, section, summary, table, text, textarea, tspan, ul"
)
_BOXES = "button, label, select, a + a, [style*=block], [style*=margin]:is(span, a)"
_LATER_CELLS = ":is(td, th) ~ :is(td, th)"
_VALUES = "img[alt], input[value]:not([type=hidden i], [type=password i], [type=checkbox i], [type=radio i])"
# Only the outermost: unclosed tags nest thousands deep, and each would copy the rest of the page.
_EMPHASIS = ":is(b, strong, em, i, mark):not(:is(b, strong, em, i, mark) *)"
# These mark the breaks that are shown, while those of the source collapse with the other white space.
_LINE_END, _CELL_END, _ROW_END = "\ufdd0", "\ufdd1", "\ufdd2"
_EMPTY_XML_ELEMENT = re.compile(r"<(?:script|style|title|textarea|iframe)\b[^<>]*/>")
_XML_DECLARATION = re.compile(r"\s*<\?xml\s")
_BOOKMARKS = re.compile(r"\s*<!DOCTYPE NETSCAPE-Bookmark-file", re.IGNORECASE)
_MAX_FRAME_DEPTH = 4


def read(source: Source) -> Iterator[Document]:
    markup, extension = decode(source.load()), extension_of(source.name)
    is_xml = extension in ("xhtml", "xht") or _XML_DECLARATION.match(markup)
    document = read_markup(without_cdata(markup) if is_xml else markup, with_links=True)
    if extension == "svg":
        document.kind = Kind.IMAGE
    yield document


def read_markup(markup: str, with_links: bool = False, frame_depth: int = 0) -> Document:
    # An HTML parser takes XHTML's <title/> for a start tag, and the rest of the page for its content.
    page = LexborHTMLParser(_EMPTY_XML_ELEMENT.sub("", markup))
    document = Document(kind=Kind.WEB)
    if title := page.css_first("title"):
        document.title = title.text()
    if author := page.css_first("meta[name=author i]"):
        document.author = author.attrs.get("content") or ""
    keywords = (node.attrs.get("content") or "" for node in page.css("meta[name=keywords i]"))
    document.tags = split_keywords(*keywords)
    if date := page.css_first("meta[name=date i], meta[property='article:published_time']"):
        document.date = parse_iso_date(date.attrs.get("content") or "")

    if frame_depth < _MAX_FRAME_DEPTH:
        for node in page.css("iframe[srcdoc]"):
            framed = read_markup(node.attrs.get("srcdoc") or "", with_links, frame_depth + 1)
            node.insert_before(f"\n{framed.text}\n".replace("\n", _LINE_END))
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()
    asides = []
    for node in reversed(page.css("rt")):  # A phonetic guide would split the word that it is for.
        asides.append(_shown(node.text()))
        node.decompose()
    asides.reverse()
    if _BOOKMARKS.match(markup):
        _spell_out_bookmarks(page)
    elif with_links:
        asides += (
            searchable_target(node.attrs.get("href") or "") for node in page.css("a[href], area[href]")
        )
    for node in page.css(_VALUES):
        shown = node.attrs.get("alt" if node.tag == "img" else "value")
        node.insert_after(f" {shown or ''} ")
    for node in page.css("sup"):
        if node.text().isdecimal():  # A note's number is no part of the word before it.
            node.insert_before(" ")
    for selector, separator in ((_BOXES, " "), (_BLOCKS, _LINE_END), ("tr", _ROW_END)):
        for node in page.css(selector):
            node.insert_before(separator)
            node.insert_after(separator)
    for node in page.css(_LATER_CELLS):
        node.insert_before(_CELL_END)

    document.headings = [_shown(node.text()) for node in page.css("h1, h2, h3, h4, h5, h6")]
    document.emphasis = [_shown(node.text()) for node in page.css(_EMPHASIS)]
    for node in reversed(page.css("pre")):
        node.replace_with(node.text().replace("\n", _LINE_END))
    document.text = with_asides(_shown(page.root.text()) if page.root else "", asides)
    return document


def _spell_out_bookmarks(page: LexborHTMLParser) -> None:
    """A browser's export is a list of addresses, so each stays on the line of its title, with its tags."""
    for node in page.css("a[href]"):
        target, tags = searchable_target(node.attrs.get("href") or ""), node.attrs.get("tags") or ""
        node.insert_after(f" {'' if target == node.text() else target} {tags.replace(',', ' ')}")


def _shown(text: str) -> str:
    """A paragraph in a cell does not end the line of its row, and an empty cell keeps its tab."""
    cells = (cell.strip(f" {_LINE_END}") for cell in " ".join(text.split()).split(_CELL_END))
    lines = "\t".join(cells).replace(_ROW_END, _LINE_END).split(_LINE_END)
    return "\n".join(filter(None, (line.lstrip(" ").rstrip() for line in lines)))
