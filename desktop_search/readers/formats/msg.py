"""Outlook items: messages, and also notes, contacts, tasks and appointments. See [MS-OXMSG]."""

import io
import struct
from collections.abc import Iterator
from functools import partial

import compressed_rtf

from desktop_search.readers.decoding import codec_for_code_page, codec_for_language, decode
from desktop_search.readers.formats.html import read_markup
from desktop_search.readers.formats.rtf import RtfParser
from desktop_search.readers.letters import compose, file_name, merge_alternatives
from desktop_search.readers.office.compound import Storage
from desktop_search.readers.office.compound_writer import write_compound
from desktop_search.readers.office.embedded import stored_member
from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document
from desktop_search.records.reasons import Code, Reason

_CLASS, _SUBJECT, _SENT, _CREATED = 0x001A, 0x0037, 0x0039, 0x3007
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_SMTP_ADDRESS = 0x0C1A, 0x0C1F, 0x5D01
_RECIPIENT_TYPE, _NAME, _ADDRESS, _SMTP_ADDRESS = 0x0C15, 0x3001, 0x3003, 0x39FE
_SHOWN_BCC, _SHOWN_CC, _SHOWN_TO = 0x0E02, 0x0E03, 0x0E04
_PLAIN_BODY, _RTF_BODY, _HTML_BODY = 0x1000, 0x1009, 0x1013
_ATTACHED, _SHORT_FILE_NAME, _FILE_NAME = 0x3701, 0x3704, 0x3707
_INTERNET_CODE_PAGE, _LANGUAGE, _CODE_PAGE = 0x3FDE, 0x3FF1, 0x3FFD
_CONTACT_FIELDS = range(0x3A00, 0x3A70)
_FIXED_PROPERTIES = "__properties_version1.0"
_MESSAGE_HEADER_SIZE, _INNER_MESSAGE_HEADER_SIZE, _RECIPIENT_HEADER_SIZE = 32, 24, 8
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600


class _Properties:
    """Numbers are in one table. Every string and blob is a stream named after its id and type."""

    def __init__(self, storage: Storage, header_size: int = 0) -> None:
        self.storage = storage
        table = storage.stream(_FIXED_PROPERTIES)[header_size:]
        self.numbers = dict(struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16]))

    def blob(self, key: int) -> bytes:
        return self.storage.stream(f"__substg1.0_{key:04X}0102")

    def string(self, key: int, codec: str | None = None) -> str:
        if wide := self.storage.stream(f"__substg1.0_{key:04X}001F"):
            return decode(wide, "utf-16-le").rstrip("\0")
        narrow = self.storage.stream(f"__substg1.0_{key:04X}001E").rstrip(b"\0")
        return decode(narrow, codec) if narrow else ""


def read(source: Source) -> Iterator[Document | Member]:
    message = _Properties(Storage.root_of(source.rewound()), _MESSAGE_HEADER_SIZE)
    codec = _string_codec(message)
    sender_address = message.string(_SENDER_SMTP_ADDRESS) or message.string(_SENDER_ADDRESS)
    headers = _recipients(message, codec)
    headers["From"] = _mailbox(message.string(_SENDER_NAME, codec), sender_address)
    headers["Subject"] = message.string(_SUBJECT, codec)
    ticks = message.numbers.get(_SENT) or message.numbers.get(_CREATED)
    date = ticks / 10_000_000 - _SECONDS_FROM_1601_TO_1970 if ticks else None
    contact = Document("\n".join(filter(None, (message.string(key, codec) for key in _CONTACT_FIELDS))))
    document = compose(headers, date, [contact, *_bodies(message, codec)])
    if message.string(_CLASS).lower() == "ipm.note.smime":
        document.problem = Reason(Code.NEEDS_KEY)
    attachments = message.storage.storages("__attach")
    document.has_attachments = bool(attachments)
    yield document
    for storage in attachments.values():
        yield from _attachment(_Properties(storage), codec)


def _string_codec(message: _Properties) -> str | None:
    """For 8-bit strings: the stated code page, or else that of the sender's language."""
    stated = codec_for_code_page(message.numbers.get(_CODE_PAGE, 0) & 0xFFFF)
    return stated or codec_for_language(message.numbers.get(_LANGUAGE, 0))


def _recipients(message: _Properties, codec: str | None) -> dict[str, str]:
    listed: dict[int, list[str]] = {}
    for storage in message.storage.storages("__recip").values():
        recipient = _Properties(storage, _RECIPIENT_HEADER_SIZE)
        address = recipient.string(_SMTP_ADDRESS) or recipient.string(_ADDRESS)
        recipient_type = recipient.numbers.get(_RECIPIENT_TYPE, 1) & 3
        listed.setdefault(recipient_type, []).append(_mailbox(recipient.string(_NAME, codec), address))
    headers = enumerate((("To", _SHOWN_TO), ("Cc", _SHOWN_CC), ("Bcc", _SHOWN_BCC)), 1)
    return {
        name: ", ".join(listed.get(number, ())) or message.string(key, codec)
        for number, (name, key) in headers
    }


def _mailbox(name: str, address: str) -> str:
    if "@" not in address or address == name:  # Exchange's own addresses are directory paths.
        return name
    return f"{name} <{address}>" if name else address


def _bodies(message: _Properties, codec: str | None) -> list[Document]:
    sent_codec = codec_for_code_page(message.numbers.get(_INTERNET_CODE_PAGE, 0) & 0xFFFF)
    # Outlook keeps the plain body as it was sent only if that was in a Windows code page.
    plain = message.string(_PLAIN_BODY, sent_codec if sent_codec and sent_codec.startswith("cp") else codec)
    bodies = [Document(plain)] if plain.strip() else []
    # Outlook may recode the HTML without changing the stated code page, so that one is not used for it.
    if markup := message.string(_HTML_BODY, codec) or decode(message.blob(_HTML_BODY)):
        bodies.append(read_markup(markup))
    if not bodies and (compressed := message.blob(_RTF_BODY)):
        bodies.append(RtfParser(compressed_rtf.decompress(compressed)).document())
    return merge_alternatives(bodies)


def _attachment(attachment: _Properties, codec: str | None) -> Iterator[Member]:
    names = (attachment.string(key, codec) for key in (_FILE_NAME, _SHORT_FILE_NAME, _NAME))
    name = next(filter(None, names), "attachment").replace("/", " ")
    if content := attachment.blob(_ATTACHED):
        yield Member.holding(name, content)
    for inner in attachment.storage.storages(f"__substg1.0_{_ATTACHED:04X}000D").values():
        if _FIXED_PROPERTIES in inner:
            subject = _Properties(inner).string(_SUBJECT, codec)
            yield Member(file_name(subject, "msg"), partial(_open_inner_message, inner))
        else:
            yield from stored_member(name, inner)


def _open_inner_message(inner: Storage) -> io.BytesIO:
    table = inner.stream(_FIXED_PROPERTIES)
    header = table[:_INNER_MESSAGE_HEADER_SIZE].ljust(_MESSAGE_HEADER_SIZE, b"\0")
    return io.BytesIO(
        write_compound(inner.tree() | {_FIXED_PROPERTIES: header + table[_INNER_MESSAGE_HEADER_SIZE:]})
    )
