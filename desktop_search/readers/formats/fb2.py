"""FictionBook. Many of these are not well-formed XML, so their tags are turned into a web page's."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from desktop_search.readers.decoding import SIGNATURE_BYTES, codec_for_charset, decode, signed_codec
from desktop_search.readers.formats.html import read_markup
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import parse_iso_date, split_keywords
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding=[\"']([\w-]+)")
_TAG = re.compile(r"<(/?)([\w-]+)[^<>]*>")
_EMPTY_ELEMENT = re.compile(r"<([\w-]++)([^<>]*)/>")
_HTML_TAGS = {"title": "h2", "subtitle": "h3", "emphasis": "em", "strong": "strong", "sup": "sup"}
_INLINE = ("a", "code", "strikethrough", "style", "sub")
_NOTE_LINK = re.compile(r"""<a\s[^<>]*type=["']note""")


def read(source: Source) -> Iterator[Document]:
    content = source.load()
    declared = _ENCODING.match(content) if not signed_codec(content[:SIGNATURE_BYTES]) else None
    book = decode(content, codec_for_charset(declared[1].decode()) if declared else None)
    description, _, rest = book.partition("</description>")
    about = description.partition("</title-info>")[0]
    blurb = about.partition("<annotation>")[2].partition("</annotation>")[0]
    # Pictures follow the last body.
    bodies = rest[: rest.rfind("</body>")] if "</body>" in rest else rest
    document = read_markup(_TAG.sub(_as_html, blurb + bodies))
    _describe(document, LexborHTMLParser(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", about)))
    yield document
    if "</FictionBook>" not in rest:
        raise ReadError(Code.MALFORMED)


def _as_html(tag: re.Match[str]) -> str:
    slash, name = tag.groups()
    if name in _HTML_TAGS and not tag[0].endswith("/>"):
        return f"<{slash}{_HTML_TAGS[name]}>"
    return " " if _NOTE_LINK.match(tag[0]) else "" if name in _INLINE else "<br>"


def _describe(document: Document, about: LexborHTMLParser) -> None:
    def texts(selector: str) -> list[str]:
        return [node.text() for node in about.css(selector)]

    names = (author.css("first-name, middle-name, last-name, nickname") for author in about.css("author"))
    document.kind, document.title = Kind.BOOK, " ".join(texts("book-title"))
    document.author = ", ".join(" ".join(node.text() for node in name) for name in names)
    document.tags = split_keywords(*texts("genre, keywords"))
    if date := about.css_first("date[value]"):
        document.date = parse_iso_date(date.attrs.get("value") or "")
