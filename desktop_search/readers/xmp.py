"""The properties in an XMP packet. Pillow's own parser needs a further library."""

import io
from collections import defaultdict
from contextlib import suppress
from xml.parsers.expat import ExpatError

from desktop_search.readers.package import parse_xml
from desktop_search.readers.problems import ReadError


def xmp_properties(packet: bytes) -> defaultdict[str, list[str]]:
    """The values of each property, such as "dc:subject". A damaged packet gives those before the fault."""
    properties = _XmpHandler()
    with suppress(ExpatError, ReadError, LookupError, ValueError):
        parse_xml(io.BytesIO(packet.lstrip()), properties, lambda: None)
    return properties.values


class _XmpHandler:
    """An XML handler. A value is an attribute, an element's text, or an item of a list in that element."""

    def __init__(self) -> None:
        self.values: defaultdict[str, list[str]] = defaultdict(list)
        self._open = [""]
        self._runs: list[str] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(self._open[-1] if name.startswith("rdf:") else name)
        self._runs.clear()
        for key, value in attributes.items():
            self.values[key].append(value)

    def end(self, name: str) -> None:
        owner = self._open.pop()
        if value := "".join(self._runs).strip():
            self.values[owner].append(value)
        self._runs.clear()

    def text(self, text: str) -> None:
        self._runs.append(text)
