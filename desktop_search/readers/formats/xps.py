"""XPS and OpenXPS, the printed pages of Windows."""

import io
import itertools
from collections.abc import Iterator
from functools import cache, partial
from typing import IO

from desktop_search.readers.glyph_runs import FontWidths, GlyphRunReader
from desktop_search.readers.limits import check_loadable
from desktop_search.readers.office.ooxml import OfficePackage
from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind, Unit
from desktop_search.records.reasons import Code, Reason


def read(source: Source) -> Iterator[Document]:
    package = _PrintedPackage(source)
    parts = package.related("", "fixedrepresentation")
    for role in ("DocumentReference", "PageContent"):
        parts = [
            package.resolve(part, element.get("Source"))
            for part in parts
            for element in package.elements(part)
            if element.name == role
        ]
    if not parts:
        raise ReadError(Code.PART_MISSING)
    widths_of = cache(partial(_widths_of, package))

    def page_text(page: str) -> str:
        reader = GlyphRunReader(lambda font: widths_of(package.resolve(page, font)))
        package.parse(page, reader)
        return reader.text_read()

    text = join_pages(page_text(page) if page in package else "" for page in parts)
    document = package.new_document(Kind.DOCUMENT)
    document.text, document.unit = text, Unit.PAGE
    if missing := sum(page not in package for page in parts):
        document.problem = Reason(Code.PAGES_BROKEN, (missing, len(parts)))
    elif not text.strip():
        document.problem = Reason(Code.UNSUPPORTED_FORMAT, ("XPS pages that were printed as pictures",))
    yield document


def _widths_of(package: OfficePackage, part: str) -> FontWidths:
    font = package.load(part) if part in package else b""
    # The start of an embedded font is scrambled with the GUID that is its name.
    name, _, extension = part.rpartition("/")[2].partition(".")
    if extension.lower() == "odttf":
        key = bytes.fromhex(name.replace("-", ""))[::-1]
        font = bytes(byte ^ mask for byte, mask in zip(font, key * 2, strict=False)) + font[32:]
    return FontWidths(font)


class _PrintedPackage(OfficePackage):
    """A package whose parts may be stored in pieces, as a printer driver writes them."""

    def __contains__(self, part: str) -> bool:
        return bool(self._pieces(part))

    def size_of(self, part: str) -> int:
        return sum(map(super().size_of, self._pieces(part)))

    def open(self, part: str) -> IO[bytes]:
        check_loadable(self.size_of(part))
        streams = map(super().open, self._pieces(part) or [part])
        return io.BytesIO(b"".join(stream.read() for stream in streams))

    def _pieces(self, part: str) -> list[str]:
        is_stored = super().__contains__
        if is_stored(part):
            return [part]
        numbered = (f"{part}/[{number}].piece" for number in itertools.count())
        pieces = list(itertools.takewhile(is_stored, numbered))
        return [*pieces, last] if is_stored(last := f"{part}/[{len(pieces)}].last.piece") else []
