"""Recognises messages and mail stores by their first bytes."""

import re

from desktop_search.records.document import Kind

TNEF_SIGNATURE = b"\x78\x9f\x3e\x22"

# Thunderbird may write neither a sender nor a time.
_ENVELOPE = re.compile(
    rb"From \S+ +\w{3} \w{3} +\d+ \d+:\d\d|From (?:[^\n]*\d:\d\d[^\n]*|-? ?\r?)\n[!-9;-~]+:\s"
)
_HEADER_BLOCK = re.compile(rb"(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*)+")
_TRANSPORT_HEADER = re.compile(
    rb"^(?:received|return-path|delivered-to|message-id|mime-version):", re.I | re.M
)
_LETTER_HEADER = re.compile(rb"^(?:from|to|subject|date):", re.I | re.M)


def format_of_binary(head: bytes) -> str | None:
    return "pst" if head.startswith(b"!BDN") else "tnef" if head.startswith(TNEF_SIGNATURE) else None


def format_of_text(head: bytes, extension: str, kind: Kind | None) -> str | None:
    if _ENVELOPE.match(head) or (extension in ("mbox", "mbx") and head.startswith(b"From ")):
        return "mail" if extension == "eml" else "mbox"
    if extension in ("eml", "emlx") or _is_mail(head, kind):
        return "mail"
    return None


def _is_mail(head: bytes, kind: Kind | None) -> bool:
    block = _HEADER_BLOCK.match(head)
    if not block:
        return False
    if kind is Kind.EMAIL or block[0].lower().startswith(b"content-type: multipart/"):
        return True
    transport = len(_TRANSPORT_HEADER.findall(block[0]))
    letter = len(_LETTER_HEADER.findall(block[0]))
    # A note may well begin with From and Subject. Without an extension, as in a Maildir, it is a message.
    return (transport > 0 and transport + letter > 1) or (kind is None and letter > 2)
