"""Outlook items that are saved as files. See [MS-OXMSG]."""

import io
import struct
from collections.abc import Iterator, Mapping
from functools import partial

from desktop_search.readers.formats.mail import read_message
from desktop_search.readers.letters import file_name
from desktop_search.readers.office.compound import Storage, Tree
from desktop_search.readers.office.compound_writer import write_compound
from desktop_search.readers.office.embedded import stored_member
from desktop_search.readers.outlook.item import ATTACHED, OutlookItem
from desktop_search.readers.outlook.mime import as_mime
from desktop_search.readers.outlook.properties import INTEGER, OBJECT, TIME, Properties, keys_by_name, tag_of
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document

_FIXED_PROPERTIES, _NAME_MAP, _NAME_ENTRIES = "__properties_version1.0", "__nameid_version1.0", 0x00030102
_MESSAGE_HEADER_SIZE, _INNER_MESSAGE_HEADER_SIZE, _CHILD_HEADER_SIZE = 32, 24, 8


def read(source: Source) -> Iterator[Document | Member]:
    root = Storage.root_of(source.rewound())
    name_maps = root.storages(_NAME_MAP).values()
    named = keys_by_name(b"".join(each.stream(_stream_name(_NAME_ENTRIES)) for each in name_maps))
    recipients = map(_properties, root.storages("__recip").values())
    item = OutlookItem(_properties(root, _MESSAGE_HEADER_SIZE), recipients, named)
    attachments = _attachments(root, item, named)
    if item.is_signed:
        yield from read_message(as_mime(item, attachments))
    else:
        yield item.document(bool(root.storages("__attach")))
        yield from attachments


def _attachments(root: Storage, item: OutlookItem, named: Mapping[int, int]) -> Iterator[Member]:
    for storage in root.storages("__attach").values():
        attachment = _properties(storage)
        name = item.name_of(attachment)
        if content := attachment.blob(ATTACHED):
            yield Member.holding(name, content)
        for inner in storage.storages(_stream_name(tag_of(ATTACHED, OBJECT))).values():
            if _FIXED_PROPERTIES in inner:
                subject = OutlookItem(_properties(inner, _INNER_MESSAGE_HEADER_SIZE), (), named).subject
                yield Member(file_name(subject, "msg"), partial(_open_inner_message, inner, root))
            else:
                yield from stored_member(name, inner)


def _stream_name(tag: int) -> str:
    return f"__substg1.0_{tag:08X}"


def _properties(storage: Storage, header_size: int = _CHILD_HEADER_SIZE) -> Properties:
    """Numbers are in one table. Every string and blob is a stream named after its tag."""
    table = storage.stream(_FIXED_PROPERTIES)[header_size:]
    numbers = dict(struct.iter_unpack("<2xH4x8s", table[: len(table) // 16 * 16]))

    def fetch(tag: int) -> bytes:
        key, value_type = divmod(tag, 1 << 16)
        return numbers.get(key, b"") if value_type in (INTEGER, TIME) else storage.stream(_stream_name(tag))

    return Properties(fetch)


def _open_inner_message(inner: Storage, root: Storage) -> io.BytesIO:
    """As a file of its own it needs a longer header, and the names of the properties."""
    table = inner.stream(_FIXED_PROPERTIES)
    header = table[:_INNER_MESSAGE_HEADER_SIZE].ljust(_MESSAGE_HEADER_SIZE, b"\0")
    names: Tree = {name: storage.tree() for name, storage in root.storages(_NAME_MAP).items()}
    fixed = {_FIXED_PROPERTIES: header + table[_INNER_MESSAGE_HEADER_SIZE:]}
    return io.BytesIO(write_compound({**inner.tree(), **names, **fixed}))
