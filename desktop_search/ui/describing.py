"""Says who and when a hit is from, in the same words for its row and its preview."""

import re

from desktop_search.records.document import Kind
from desktop_search.records.results import Hit
from desktop_search.ui.wording import date_text, size_text

_ADDRESS = re.compile(r"(?<=\S) <[^<>]*>$")


def is_attachment(hit: Hit) -> bool:
    """An attached message has a sender and a subject of its own, and is described as any message is."""
    return hit.member is not None and hit.kind is not Kind.EMAIL and bool(hit.sender or hit.subject)


def sender_of(hit: Hit) -> str:
    """Without the address, if there is a name."""
    return _ADDRESS.sub("", hit.sender).strip('"')


def size_of(hit: Hit) -> str:
    return "" if hit.kind is Kind.FOLDER else size_text(hit.size)


def date_of(hit: Hit, prefers_change: bool = False) -> str:
    """When it was sent or taken, or else changed. An attachment has no true date but its message's."""
    if hit.date is None or (prefers_change and not is_attachment(hit)):
        return date_text(hit.modified) if hit.modified or hit.kind is not Kind.FOLDER else ""
    text = date_text(hit.date)
    if text and hit.kind is Kind.IMAGE and not is_attachment(hit):
        return f"Taken {text[0].lower()}{text[1:]}"
    return text
