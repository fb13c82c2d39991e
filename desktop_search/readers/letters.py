"""What a message looks like as a document, whichever format it came in."""

import re
from collections.abc import Mapping, Sequence

from desktop_search.records.document import Document, Kind

SHOWN_HEADERS = ("From", "To", "Cc", "Bcc", "Subject")

_WORD = re.compile(r"\w+")
_MAX_NAME_LENGTH = 80


def compose(headers: Mapping[str, str], date: float | None, bodies: Sequence[Document]) -> Document:
    lines = [f"{name}: {' '.join(headers[name].split())}\n" for name in SHOWN_HEADERS if headers.get(name)]
    return Document(
        "\n".join(filter(None, ["".join(lines), *(body.text for body in bodies)])),
        kind=Kind.EMAIL,
        title=headers.get("Subject") or next((body.title for body in bodies if body.title), ""),
        author=headers.get("From", ""),
        sender=headers.get("From", ""),
        recipients=", ".join(filter(None, map(headers.get, ("To", "Cc", "Bcc")))),
        subject=headers.get("Subject", ""),
        date=date,
        headings=[heading for body in bodies for heading in body.headings],
        emphasis=[passage for body in bodies for passage in body.emphasis],
    )


def attach(document: Document, message: Document) -> None:
    """Gives an attachment its message's people, subject and date. An attached message keeps its own."""
    above = message.member.count("/") if message.member else -1
    document.attachment_depth = (document.member or "").count("/") - above
    if not (document.sender or document.recipients or document.subject):
        document.sender, document.recipients = message.sender, message.recipients
        document.subject, document.date = message.subject, message.date or document.date


def merge_alternatives(bodies: Sequence[Document]) -> list[Document]:
    """The last and richest form of a body, plus the lines of the others that hold further words.

    The forms should say the same, but either can be a stub, and reading both whole would count words twice.
    """
    if len(bodies) < 2:
        return list(bodies)
    *others, richest = bodies
    known = set(_WORD.findall(richest.text))
    lines = (line for body in others for line in body.text.splitlines())
    return [richest, Document("\n".join(line for line in lines if not known.issuperset(_WORD.findall(line))))]


def file_name(subject: str, extension: str) -> str:
    """A name for a message that has none of its own, valid on every platform."""
    stem = " ".join(re.sub(r'[\x00-\x1f/\\:*?"<>|]', " ", subject).split())[:_MAX_NAME_LENGTH]
    return f"{stem.strip('. ') or 'message'}.{extension}"
