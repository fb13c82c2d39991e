"""EPUB books, chapter after chapter in reading order."""

from collections.abc import Iterator

from desktop_search.readers.cdata import without_cdata
from desktop_search.readers.decoding import decode
from desktop_search.readers.formats.html import read_markup
from desktop_search.readers.package import Package
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import parse_iso_date, split_keywords
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code


def read(source: Source) -> Iterator[Document]:
    package = Package(source)
    roots = [entry for entry in package.elements("META-INF/container.xml") if entry.name == "rootfile"]
    contents = package.resolve("", roots[0].get("full-path"))
    elements = package.elements(contents)
    items = {item.get("id"): item for item in elements if item.name == "item"}
    spine = [reference.get("idref") for reference in elements if reference.name == "itemref"]
    # Pages outside the reading order, such as notes, are reached through links.
    others = [key for key, item in items.items() if "html" in item.get("media-type")]
    keys = [key for key in dict.fromkeys(spine + others) if key in items]
    parts = [package.resolve(contents, items[key].get("href")) for key in keys]

    # Most books that have this list only scramble their fonts.
    locked = (entry.get("URI") for entry in package.elements("META-INF/encryption.xml"))
    if not {package.resolve("", reference) for reference in locked}.isdisjoint(parts):
        raise ReadError(Code.COPY_PROTECTED)

    chapters = []
    for part in parts:
        source.on_progress()
        if part in package:
            chapters.append(read_markup(without_cdata(decode(package.load(part))), with_links=True))
    stated = {element.name: element.text for element in reversed(elements)}
    yield Document(
        "\n".join(chapter.text for chapter in chapters),
        kind=Kind.BOOK,
        title=stated.get("title", ""),
        author=", ".join(element.text for element in elements if element.name == "creator"),
        tags=split_keywords(*(element.text for element in elements if element.name == "subject")),
        date=parse_iso_date(stated.get("date", "")),
        headings=[heading for chapter in chapters for heading in chapter.headings],
        emphasis=[passage for chapter in chapters for passage in chapter.emphasis],
    )
    if not parts or len(chapters) < len(parts):
        raise ReadError(Code.PART_MISSING)
