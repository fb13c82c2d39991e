"""A zip file of XML parts, which is what docx, xlsx, pptx, OpenDocument and EPUB files are."""

import posixpath
import zipfile
from collections.abc import Callable, Iterator
from typing import IO, Protocol
from urllib.parse import unquote
from xml.parsers import expat

from desktop_search.readers.limits import MEGABYTE, check_loadable
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.reasons import Code


class XmlHandler(Protocol):
    """A receiver of XML events. It gets names as they are written, with their prefixes."""

    def start(self, name: str, attributes: dict[str, str], /) -> None: ...
    def end(self, name: str, /) -> None: ...
    def text(self, text: str, /) -> None: ...


def parse_xml(stream: IO[bytes], handler: XmlHandler, on_progress: Callable[[], None]) -> None:
    """Stream XML through a handler. No tree is built, and no entity is expanded or fetched."""

    def refuse_entity(*declaration: object) -> None:
        raise ReadError(Code.XML_ENTITIES)

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = refuse_entity
    parser.StartElementHandler = handler.start
    parser.EndElementHandler = handler.end
    parser.CharacterDataHandler = handler.text
    while block := stream.read(MEGABYTE):
        parser.Parse(block)
        on_progress()
    parser.Parse(b"", True)


class Element:
    """An element of a small part, with the prefix taken off its name."""

    def __init__(self, name: str, attributes: dict[str, str]) -> None:
        self.name = name.rpartition(":")[2]
        self.attributes = attributes
        self.text = ""

    def get(self, name: str) -> str:
        """An attribute under any prefix. If it is there with and without one, the former."""
        prefixed = (value for key, value in self.attributes.items() if key.endswith(f":{name}"))
        return next(prefixed, self.attributes.get(name, ""))


class _ElementList:
    """An XML handler that collects elements in a list."""

    def __init__(self) -> None:
        self.elements: list[Element] = []
        self._open: list[Element] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.elements.append(Element(name, attributes))
        self._open.append(self.elements[-1])

    def end(self, name: str) -> None:
        self._open.pop()

    def text(self, text: str) -> None:
        self._open[-1].text += text


class Package:
    """A zip file of parts, which are looked up in any letter case.

    Whatever is unpacked counts against the source's allowance.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self._archive = zipfile.ZipFile(source.rewound())
        self._entries = {_key(entry.filename): entry for entry in self._archive.infolist()}

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._entries

    def __iter__(self) -> Iterator[str]:
        return (entry.filename for entry in self._entries.values())

    def size_of(self, part: str) -> int:
        return self._entries[_key(part)].file_size

    def open(self, part: str) -> IO[bytes]:
        entry = self._entries.get(_key(part))
        if entry is None:
            raise ReadError(Code.PART_MISSING)
        if entry.flag_bits & 1:
            raise ReadError(Code.NEEDS_PASSWORD)
        check_loadable(entry.file_size)
        self.source.allowance.spend_bytes(entry.file_size)
        return self._archive.open(entry)

    def load(self, part: str) -> bytes:
        with self.open(part) as stream:
            return stream.read()

    def parse(self, part: str, handler: XmlHandler) -> None:
        with self.open(part) as stream:
            parse_xml(stream, handler, self.source.on_progress)

    def elements(self, part: str) -> list[Element]:
        """The elements of a part in document order. A missing or empty part has none."""
        found = _ElementList()
        if part in self and self.size_of(part):
            self.parse(part, found)
        return found.elements

    def resolve(self, base: str, reference: str) -> str:
        """The name of the part that `base` refers to. It is only ever looked up in this package."""
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(base), reference.replace("\\", "/")))
        path = path.lstrip("/")
        return path if path in self else unquote(path.partition("#")[0])


def _key(part: str) -> str:
    return part.lower().replace("\\", "/")
