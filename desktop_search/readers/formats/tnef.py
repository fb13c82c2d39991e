"""winmail.dat, in which Outlook sends a message's formatted body and its attachments. See [MS-OXTNEF].

tnefparse is not used, since it strips the zero bytes that end an attachment and fails on a wrong code page.
"""

import io
import struct
from collections.abc import Iterator

from desktop_search.readers.office.embedded import embedded_member
from desktop_search.readers.outlook import item as keys
from desktop_search.readers.outlook.item import OutlookItem
from desktop_search.readers.outlook.properties import (
    BLOB,
    FIRST_NAMED_KEY,
    INTEGER,
    NARROW_STRING,
    OBJECT,
    WIDE_STRING,
    Properties,
    tag_of,
)
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document
from desktop_search.records.reasons import Code

_HEADER_SIZE, _CHECKSUM_SIZE, _GUID_SIZE = 6, 2, 16
_ATTRIBUTE = struct.Struct("<BH2xI")
_ATTACHMENT_LEVEL = 2
_FROM, _NEW_ATTACHMENT, _RECIPIENTS, _PROPERTY_LISTS = 0x8000, 0x9002, 0x9004, (0x9003, 0x9005)
_TAGS_OF_ATTRIBUTES = {
    0x8004: tag_of(keys.SUBJECT, NARROW_STRING),
    0x8008: tag_of(keys.CLASS, NARROW_STRING),
    0x800C: tag_of(keys.PLAIN_BODY, NARROW_STRING),
    0x800F: tag_of(keys.ATTACHED, BLOB),
    0x8010: tag_of(keys.SHORT_FILE_NAME, NARROW_STRING),
    0x9007: tag_of(keys.CODE_PAGE, INTEGER),
}
_SEVERAL = 0x1000
_FIXED_SIZES = {0x05: 8, 0x06: 8, 0x07: 8, 0x14: 8, 0x40: 8, 0x48: _GUID_SIZE}
"""Of the types that take more than four bytes."""
_MESSAGE_INTERFACE = bytes.fromhex("0703020000000000c000000000000046")

Values = dict[int, bytes]


def read(source: Source) -> Iterator[Document | Member]:
    winmail = Winmail(source.load())
    attachments = list(winmail.attachments())
    yield winmail.item.document(bool(attachments))
    yield from attachments
    if winmail.is_damaged:
        raise ReadError(Code.MALFORMED)


class Winmail:
    """A TNEF stream, parsed as far as it is whole."""

    def __init__(self, data: bytes) -> None:
        self.is_damaged = False
        self._message: Values = {}
        self._recipients: list[Values] = []
        self._attachments: list[Values] = []
        self._named: dict[int, int] = {}
        try:
            self._parse(_Cursor(data))
        except ReadError:
            self.is_damaged = True
        self.item = OutlookItem(_properties(self._message), map(_properties, self._recipients), self._named)

    def attachments(self) -> Iterator[Member]:
        for attachment in map(_properties, self._attachments):
            name, embedded = self.item.name_of(attachment), attachment.blob(keys.ATTACHED, OBJECT)
            if embedded.startswith(_MESSAGE_INTERFACE):
                yield Member.holding(f"{name}.tnef", embedded[_GUID_SIZE:])
            elif embedded:
                yield from embedded_member(name, embedded[_GUID_SIZE:])
            else:
                yield Member.holding(name, attachment.blob(keys.ATTACHED))

    def _parse(self, cursor: "_Cursor") -> None:
        cursor.take(_HEADER_SIZE)
        while cursor.remaining > len(b"\r\n"):  # Some gateways add a line end.
            level, attribute, size = _ATTRIBUTE.unpack(cursor.take(_ATTRIBUTE.size))
            content = cursor.take(size)
            if attribute == _NEW_ATTACHMENT:
                self._attachments.append({})
            is_attachments = level == _ATTACHMENT_LEVEL and self._attachments
            self._store(attribute, content, self._attachments[-1] if is_attachments else self._message)
            cursor.take(_CHECKSUM_SIZE)

    def _store(self, attribute: int, content: bytes, values: Values) -> None:
        cursor = _Cursor(content)
        if attribute in _TAGS_OF_ATTRIBUTES:
            values.setdefault(_TAGS_OF_ATTRIBUTES[attribute], content)
        elif attribute in _PROPERTY_LISTS:
            values.update(self._property_list(cursor))
        elif attribute == _RECIPIENTS:
            self._recipients += [dict(self._property_list(cursor)) for _ in range(cursor.number())]
        elif attribute == _FROM:  # Four sizes, a name, and an address such as SMTP:a@example.org.
            name, _, rest = content[8:].partition(b"\0")
            address = rest.partition(b":")[2].partition(b"\0")[0]
            values.setdefault(tag_of(keys.SENDER_NAME, NARROW_STRING), name)
            values.setdefault(tag_of(keys.SENDER_ADDRESS, NARROW_STRING), address)

    def _property_list(self, cursor: "_Cursor") -> Iterator[tuple[int, bytes]]:
        for _ in range(cursor.number()):
            key, value_type = divmod(tag := cursor.number(), 1 << 16)
            if key >= FIRST_NAMED_KEY:
                cursor.take(_GUID_SIZE)
                if cursor.number():
                    cursor.take_padded(cursor.number())
                else:
                    # Some senders give all named properties one key, so each gets its own here.
                    key = self._named.setdefault(cursor.number(), (1 << 16) + len(self._named))
                    tag = tag_of(key, value_type)
            single_type = value_type & ~_SEVERAL
            is_sized = single_type in (OBJECT, NARROW_STRING, WIDE_STRING, BLOB)
            for _ in range(cursor.number() if is_sized or value_type & _SEVERAL else 1):
                yield (
                    tag,
                    cursor.take_padded(cursor.number() if is_sized else _FIXED_SIZES.get(single_type, 4)),
                )


def _properties(values: Values) -> Properties:
    return Properties(lambda tag: values.get(tag, b""))


class _Cursor:
    """A place in some bytes. Reading past their end is an error."""

    def __init__(self, data: bytes) -> None:
        self.remaining = len(data)
        self._stream = io.BytesIO(data)

    def take(self, size: int) -> bytes:
        if size > self.remaining:
            raise ReadError(Code.MALFORMED)
        self.remaining -= size
        return self._stream.read(size)

    def take_padded(self, size: int) -> bytes:
        content = self.take(size)
        self.take(min(-size % 4, self.remaining))
        return content

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little")
