"""Writes an Outlook item as a MIME message, which any mail program can open.

The standard library's generator would take several times as long as all the rest of reading it.
"""

import base64
from collections.abc import Iterable
from contextlib import suppress
from email.header import Header
from email.utils import encode_rfc2231, formataddr, formatdate

from desktop_search.readers.limits import check_loadable
from desktop_search.readers.outlook.item import OutlookItem, Person
from desktop_search.readers.source import Member


def as_mime(item: OutlookItem, attachments: Iterable[Member], folder: str = "") -> bytes:
    """Its folder becomes its keyword, and so the tag of its hit."""
    headers = {name: ",\n ".join(map(_address, people)) for name, people in item.people().items()}
    headers |= {"Subject": _encoded(item.subject), "Keywords": _encoded(folder), "MIME-Version": "1.0"}
    with suppress(ValueError, OverflowError, OSError):
        headers["Date"] = formatdate(date) if (date := item.date) else ""
    head = "".join(f"{name}: {value}\n" for name, value in headers.items() if value).encode()
    if item.is_encrypted or item.is_signed:
        envelope = b"".join(member.open().read() for member in attachments)
        if item.is_encrypted:
            return head + _part("application/pkcs7-mime; smime-type=enveloped-data", envelope)
        if envelope:
            return head + envelope
    parts = [_text("plain", fields)] if (fields := item.fields()) else []
    forms = zip(("plain", "html"), item.plain_and_markup(), strict=True)
    parts.append(
        _multipart("alternative", [_text(*form) for form in forms if form[1]] or [_text("plain", "")])
    )
    size = 0
    for member in attachments:
        content = member.open().read()
        check_loadable(size := size + len(content))
        name = encode_rfc2231(member.name, "utf-8")
        disposition = f"Content-Disposition: attachment; filename*={name}\n"
        parts.append(disposition.encode() + _part("application/octet-stream", content))
    return head + _multipart("mixed", parts)


def _address(person: Person) -> str:
    if person.address and person.address.isascii() and person.address.isprintable():
        return formataddr((" ".join(person.name.split()), person.address))
    return _encoded(str(person))


def _encoded(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isascii() else Header(line, "utf-8").encode()


def _text(subtype: str, text: str) -> bytes:
    return _part(f"text/{subtype}; charset=utf-8", text.encode(errors="replace"))


def _part(content_type: str, content: bytes) -> bytes:
    head = f"Content-Type: {content_type}\nContent-Transfer-Encoding: base64\n\n"
    return head.encode() + base64.encodebytes(content)


def _multipart(subtype: str, parts: list[bytes]) -> bytes:
    """Base64 has no hyphens, so any boundary will do."""
    if len(parts) == 1:
        return parts[0]
    head, boundary = f"Content-Type: multipart/{subtype}; boundary={subtype}\n", f"\n--{subtype}".encode()
    return (boundary + b"\n").join([head.encode(), *parts]) + boundary + b"--\n"
