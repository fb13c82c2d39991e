"""The form of every text that leaves this package: clean, and in parts of bounded length."""

from collections.abc import Iterable, Iterator

from desktop_search.readers.limits import MAX_TAG_LENGTH, MAX_TAGS, PART_LENGTH
from desktop_search.records.document import Document


def in_parts(document: Document) -> Iterator[Document]:
    """The document with its strings cleaned, followed by further parts if its text is long."""
    text = document.text = _clean(document.text)
    if document.title or document.author:
        document.title, document.author = one_line(document.title), one_line(document.author)
    if document.sender or document.recipients or document.subject or document.tags:
        document.sender, document.recipients = one_line(document.sender), one_line(document.recipients)
        document.subject = one_line(document.subject)
        tags = (one_line(tag[:MAX_TAG_LENGTH]) for tag in document.tags)
        document.tags = list(dict.fromkeys(filter(None, tags)))[:MAX_TAGS]
    if document.headings or document.emphasis or document.page_names:
        document.headings = [line for line in map(one_line, document.headings) if line]
        document.emphasis = [line for line in map(one_line, document.emphasis) if line]
        document.page_names = [one_line(name) for name in document.page_names]
    start = 0
    while len(text) - start > PART_LENGTH:
        end = _cut(text, start, start + PART_LENGTH)
        document.text = text[start:end]
        following = continuation_of(document)
        yield document
        document, start = following, end
    document.text = text[start:]
    yield document


def continuation_of(document: Document, text: str = "") -> Document:
    return Document(
        text, document.member, kind=document.kind, unit=document.unit, reader=document.reader, continues=True
    )


def join_pages(pages: Iterable[str]) -> str:
    return "\f".join(page.replace("\f", "\n") for page in pages)


def one_line(text: str) -> str:
    return " ".join(_clean(text).split())


def _clean(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        text = " ".join(filter(None, text.split("\0")))
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            # Formats that escape UTF-16 units one at a time leave surrogates, most of them in pairs.
            text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


def _cut(text: str, start: int, limit: int) -> int:
    for separator in "\n\f \t。,":
        if (found := text.rfind(separator, (start + limit) // 2, limit)) >= 0:
            return found + 1
    return limit
