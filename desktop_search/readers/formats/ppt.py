"""PowerPoint presentations from 97 to 2003, read as [MS-PPT] describes.

The main stream is a tree of records to which every save appends. A chain of edits says where the current
version of each slide lies, so following it leaves deleted text out and gives the slides in their order.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from desktop_search.readers.decoding import decode
from desktop_search.readers.limits import MAX_LOADED_BYTES
from desktop_search.readers.links import searchable_target, with_asides
from desktop_search.readers.office.compound import Storage
from desktop_search.readers.office.embedded import embedded_member
from desktop_search.readers.office.office_art import (
    SHAPE_PROPERTIES,
    ArtRecord,
    children,
    record_at,
    shape_text,
)
from desktop_search.readers.office.pasted_pdf import pasted_pdfs
from desktop_search.readers.parts import join_pages
from desktop_search.readers.problems import ReadError, fail
from desktop_search.readers.prose import Prose
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document, Kind, Unit
from desktop_search.records.reasons import Code, Reason

_SLIDE_ATOM, _SLIDE_REFERENCE, _TEXT_HEADER, _WIDE_TEXT, _NARROW_TEXT = 1007, 1011, 3999, 4000, 4008
_STRING, _HEADERS_AND_FOOTERS, _SLIDE_LIST, _EDIT, _EMBEDDED_OBJECT = 4026, 4057, 4080, 4085, 4113
_TAG_DATA, _COMMENT, _EXTERNAL_OBJECTS, _LINK, _LINK_ID, _CLICK_ACTION = 5003, 12000, 1033, 4055, 4051, 4083
_SLIDES, _MASTERS, _NOTES = 0, 1, 2
_TITLE_TYPES, _FREE_TEXT_TYPE = (b"\0", b"\6"), b"\4"
_COMPRESSED = 1
_EMF_ENTRY = b"\x22\x00\x07\xf0"
_ENCRYPTED_TOKEN = 0xF3D1C4DF
_MISSING = ArtRecord(0, 0, True, memoryview(b""))
"""Stands for a page that is listed and not stored. PowerPoint leaves such entries for notes."""


@dataclass
class _Slide:
    """A slide, a master or a page of notes."""

    drawing: ArtRecord
    outline: list[ArtRecord] = field(default_factory=list)
    """The text of its placeholders, which older versions keep in the list of slides."""


def read(source: Source) -> Iterator[Document | Member]:
    root = Storage.root_of(source.rewound())
    objects, presentation = _current_objects(
        memoryview(root.stream("PowerPoint Document")), root.stream("Current User")
    )
    masters, notes = _pages(presentation, _MASTERS, objects), _pages(presentation, _NOTES, objects)
    reader = _SlideReader(source, _link_targets(presentation))
    slides = _pages(presentation, _SLIDES, objects).values()
    footers = [record for record in children(presentation) if record.type == _HEADERS_AND_FOOTERS]
    texts = []
    for slide in slides:
        source.on_progress()
        reader.add([*slide.outline, slide.drawing, *footers])
        footers = []  # Like a master's text, they are read once, with the first slide.
        for atom in children(slide.drawing):
            if atom.type == _SLIDE_ATOM:
                master_id, notes_id = struct.unpack_from("<II", atom.body, 12)
                if page := notes.pop(notes_id, None):
                    reader.add([*page.outline, page.drawing])
                if page := masters.pop(master_id, None):
                    reader.add([page.drawing], skips_placeholders=True)
        texts.append(reader.take_text())
    document = root.new_document(Kind.PRESENTATION)
    document.unit = Unit.SLIDE
    if any(slide.drawing is _MISSING for slide in slides):
        document.problem = Reason(Code.PART_MISSING)
    yield reader.prose.fill(document, join_pages(texts))

    embedded = (record for record in objects.values() if record.type == _EMBEDDED_OBJECT)
    for number, record in enumerate(embedded, 1):
        content = bytes(record.body)
        if record.instance == _COMPRESSED:
            try:
                content = zlib.decompressobj().decompress(content[4:], MAX_LOADED_BYTES)
            except zlib.error:
                yield Member(f"object {number}", partial(fail, ReadError(Code.MALFORMED)))
                continue
        source.allowance.spend_bytes(len(content))
        yield from embedded_member(f"object {number}", content)
    if _EMF_ENTRY in bytes(presentation.body):  # The pictures can be far larger than all the rest.
        yield from pasted_pdfs(root.stream("Pictures"), source)


def _current_objects(stream: memoryview, current_user: bytes) -> tuple[dict[int, ArtRecord], ArtRecord]:
    """The newest version of each object by its id, and the one that is the presentation."""
    if len(current_user) < 20 or current_user[2:4] != b"\xf6\x0f":
        raise ReadError(Code.OLD_POWERPOINT)
    token, offset = struct.unpack_from("<II", current_user, 12)
    edit = record_at(stream, offset)
    if token == _ENCRYPTED_TOKEN or (edit.type == _EDIT and len(edit.body) > 28):
        raise ReadError(Code.NEEDS_PASSWORD)
    (presentation_id,) = struct.unpack_from("<I", edit.body, 16)
    offsets: dict[int, int] = {}
    while offset:
        edit = record_at(stream, offset)
        previous, directory_offset = struct.unpack_from("<II", edit.body, 8)
        if edit.type != _EDIT or previous >= offset:
            raise ReadError(Code.MALFORMED)
        words = (word for (word,) in struct.iter_unpack("<I", record_at(stream, directory_offset).body))
        for word in words:
            first_id, count = word & 0xFFFFF, word >> 20
            for object_id, object_offset in zip(range(first_id, first_id + count), words, strict=False):
                offsets.setdefault(object_id, object_offset)
        offset = previous
    objects = {key: record_at(stream, at) for key, at in offsets.items() if at + 8 <= len(stream)}
    return objects, objects[presentation_id]


def _pages(presentation: ArtRecord, which: int, objects: dict[int, ArtRecord]) -> dict[int, _Slide]:
    pages: dict[int, _Slide] = {}
    for listing in children(presentation):
        if (listing.type, listing.instance) == (_SLIDE_LIST, which):
            outline: list[ArtRecord] = []
            for record in children(listing):
                if record.type == _SLIDE_REFERENCE:
                    object_id, page_id = struct.unpack_from("<I8xI", record.body)
                    pages[page_id] = _Slide(objects.get(object_id, _MISSING))
                    outline = pages[page_id].outline
                else:
                    outline.append(record)
    return pages


def _link_targets(presentation: ArtRecord) -> dict[bytes, str]:
    """The targets of the links, by the id with which shapes and text refer to them."""
    targets = {}
    for listing in children(presentation):
        if listing.type == _EXTERNAL_OBJECTS:
            for link in (record for record in children(listing) if record.type == _LINK):
                fields = {(atom.type, atom.instance): bytes(atom.body) for atom in children(link)}
                target = decode(fields.get((_STRING, 1), b""), "utf-16-le")
                targets[fields.get((_LINK_ID, 0), b"")] = searchable_target(target)
    return targets


class _SlideReader:
    """A walker of records that writes their text into `prose`."""

    def __init__(self, source: Source, link_targets: dict[bytes, str]) -> None:
        self.prose = Prose()
        self._asides: list[str] = []
        self._source = source
        self._link_targets = link_targets

    def take_text(self) -> str:
        asides, self._asides = self._asides, []
        return with_asides(self.prose.take_text(), asides)

    def add(self, records: Iterable[ArtRecord], skips_placeholders: bool = False, parent: int = 0) -> None:
        text_type = _FREE_TEXT_TYPE
        for record in records:
            if record.is_container or record.type == _TAG_DATA:
                self.add(children(record), skips_placeholders, record.type)
            elif record.type == _TEXT_HEADER:
                text_type = bytes(record.body[:1])
            elif record.type in (_WIDE_TEXT, _NARROW_TEXT):
                text = decode(bytes(record.body), "utf-16-le" if record.type == _WIDE_TEXT else "latin-1")
                # An asterisk stands for a field, such as the slide's number.
                if text != "*" and (text_type == _FREE_TEXT_TYPE or not skips_placeholders):
                    self.prose.add_line(text.replace("\v", "\n"), text_type in _TITLE_TYPES)
            elif record.type == _STRING and (
                parent == _HEADERS_AND_FOOTERS or (parent, record.instance) == (_COMMENT, 1)
            ):
                self.prose.add_line(decode(bytes(record.body), "utf-16-le"))
            elif record.type in SHAPE_PROPERTIES:
                self.prose.add_line(shape_text(record, self._source))
            elif record.type == _CLICK_ACTION:
                self._asides.append(self._link_targets.get(bytes(record.body[4:8]), ""))
