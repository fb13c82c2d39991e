"""How the parts of a docx, xlsx or pptx file refer to each other."""

import posixpath
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from desktop_search.readers.links import searchable_target
from desktop_search.readers.office.embedded import embedded_member
from desktop_search.readers.office.pasted_pdf import EMF_HEAD_BYTES, holds_pdf, pdf_in
from desktop_search.readers.office.runs import RunReader
from desktop_search.readers.package import Package
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import parse_iso_date, real_title, split_keywords
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code, Reason

# Roles of the parts whose text is shown with the part that refers to them.
_SHOWN = frozenset(
    {
        "chart",
        "chartEx",
        "chartUserShapes",
        "comments",
        "diagramData",
        "drawing",
        "endnotes",
        "footer",
        "footnotes",
        "header",
        "notesSlide",
        "threadedComment",
    }
)


class Relationship(NamedTuple):
    """A reference from one part to another, and the role of the other."""

    role: str
    """The last step of its type, which is the same in the Strict and Transitional standards."""
    part: str


class OfficePackage(Package):
    """A package whose parts are found by following their relationships."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._visited: set[str] = set()
        self._problem: Reason | None = None
        self._objects: list[str] = []
        self._relationships: dict[str, dict[str, Relationship]] = {}
        self._link_targets: dict[str, list[str]] = {}

    def relationships(self, part: str) -> dict[str, Relationship]:
        """What a part refers to inside the package, by id. The package itself is the part ""."""
        if part not in self._relationships:
            folder, name = posixpath.split(part)
            found = self._relationships[part] = {}
            for element in self.elements(posixpath.join(folder, "_rels", f"{name}.rels")):
                role, target = element.get("Type").rpartition("/")[2], element.get("Target")
                if role == "hyperlink":
                    self._link_targets.setdefault(part, []).append(searchable_target(target))
                elif element.get("TargetMode") != "External" and self.resolve(part, target) in self:
                    found[element.get("Id")] = Relationship(role, self.resolve(part, target))
        return self._relationships[part]

    def related(self, part: str, role: str) -> list[str]:
        return [link.part for link in self.relationships(part).values() if link.role == role]

    def main_part(self) -> str:
        for part in self.related("", "officeDocument"):
            return part
        raise ReadError(Code.PART_MISSING)

    def new_document(self, kind: Kind) -> Document:
        """A document with the package's properties, and any problem met in its parts so far."""
        parts = self.related("", "core-properties")
        stated = {element.name: element.text for part in parts for element in self.elements(part)}
        return Document(
            kind=kind,
            problem=self._problem,
            title=real_title(stated.get("title", "")),
            author=stated.get("creator", ""),
            tags=split_keywords(stated.get("keywords", "")),
            date=parse_iso_date(stated.get("created", "")),
        )

    def note_damage(self) -> None:
        self._problem = Reason(Code.PART_MALFORMED)

    @contextmanager
    def surviving_damage(self) -> Iterator[None]:
        """A malformed part costs only what is left of it."""
        try:
            yield
        except (ExpatError, zipfile.BadZipFile, zlib.error, struct.error, EOFError, IndexError, ValueError):
            self.note_damage()

    def read_text(self, part: str, reader: RunReader) -> None:
        """Feed a part to the reader unless that was done before, and then the parts shown with it."""
        if part not in self._visited and self.size_of(part):
            self._visited.add(part)
            with self.surviving_damage():
                self.parse(part, reader)
            reader.reset()
            self.read_related_text(part, reader)

    def read_related_text(self, part: str, reader: RunReader) -> None:
        for role, target in self.relationships(part).values():
            if role in _SHOWN and not target.endswith(".bin"):
                self.read_text(target, reader)
            # The workbook behind a chart only repeats the chart's labels.
            elif role in ("oleObject", "package") and "charts/" not in part:
                self._objects.append(target)
        reader.asides += self._link_targets.get(part, ())

    def embedded_objects(self) -> Iterator[Member]:
        """The files embedded in the parts that have been read."""
        for part in dict.fromkeys(self._objects):
            yield from embedded_member(posixpath.basename(part), self.load(part))
        for part in self:
            stem, extension = posixpath.splitext(posixpath.basename(part))
            if extension.lower() == ".emf" and holds_pdf(self._head_of(part)):
                yield from pdf_in(self.load(part), stem)

    def _head_of(self, picture: str) -> bytes:
        """A picture that is damaged or too large is no fault of the text."""
        with suppress(ReadError, zipfile.BadZipFile, zlib.error), self.open(picture) as stream:
            return stream.read(EMF_HEAD_BYTES)
        return b""
