"""DjVu: scanned pages, most often with the text that was recognised in them."""

import re
from collections.abc import Iterator

import djvu_rs

from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import real_title, split_keywords
from desktop_search.readers.recognition import LONGEST_SIDE, Lines, Recognize, placed
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind, Unit
from desktop_search.records.reasons import Code, Reason

# Control codes end each column, region and paragraph.
_LINE_END = re.compile(r" ?[\0\n\x0b\x0c\x1d-\x1f]+")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])[\xad¬]\n")


def read(source: Source) -> Iterator[Document]:
    content = source.load()
    if content.startswith(b"DJVMDIRM", 12) and content[24] < 0x80:
        yield Document(kind=Kind.BOOK)  # It only lists its pages, which are files of their own.
        return
    try:
        document = _document(djvu_rs.Document.from_bytes(content), source)
    except djvu_rs.Error as error:
        raise ReadError(Code.MALFORMED) from error
    yield document


def _document(book: djvu_rs.Document, source: Source) -> Document:
    pages: list[tuple[str, Lines]] = []
    broken_count = 0
    for number in range(book.page_count()):
        source.on_progress()
        try:
            page = book.page(number)
            text = _BROKEN_WORD.sub("", _LINE_END.sub("\n", page.text() or "")).strip()
            pages.append((text, _recognised(page, source.recognize) if source.recognize and not text else []))
        except djvu_rs.Error:
            pages.append(("", []))
            broken_count += 1
    texts, boxes = placed(pages)
    unread_count = texts.count("")
    document = Document(join_pages(texts), kind=Kind.BOOK, unit=Unit.PAGE, boxes=boxes)
    document.has_scans = bool(unread_count) and not source.recognize
    if stated := book.metadata():
        document.title, document.author = real_title(stated["title"] or ""), stated["author"] or ""
        document.tags = split_keywords(stated["keywords"] or "")
    document.headings = list(_titles(book.bookmarks()))
    if broken_count:
        document.problem = Reason(Code.PAGES_BROKEN, (broken_count, len(pages)))
    elif unread_count == len(pages):
        document.problem = Reason(Code.NOTHING_RECOGNISED if source.recognize else Code.NO_TEXT_LAYER)
    # Every page is a scan, so in a book that was recognised those without text are plates or blanks.
    elif document.has_scans and 2 * unread_count > len(pages):
        document.problem = Reason(Code.FEW_TEXT_PAGES, (unread_count, len(pages)))
    return document


def _recognised(page: djvu_rs.Page, recognize: Recognize) -> Lines:
    scale = min(1, LONGEST_SIDE / max(page.width, page.height, 1))
    return recognize(page.render(page.dpi * scale).to_pil().convert("RGB"))


def _titles(bookmarks: "list[djvu_rs.Bookmark]") -> Iterator[str]:
    for bookmark in bookmarks:
        yield bookmark["title"]
        yield from _titles(bookmark["children"])
