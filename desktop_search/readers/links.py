"""The targets of links. They follow the text of their page, so that they split no phrase."""

import re
from collections.abc import Iterable

# A scheme has two letters or more, or it is a drive. Scripts and inline data are no places.
_ADDRESS = re.compile(r"(?:mailto|tel):(.+)|((?:[a-z][a-z\d+.-]+://|www\.).+)", re.IGNORECASE)
_HYPERLINK = re.compile(r'\bHYPERLINK[\s(]+(?:\\[hn]\s+)*(?:"([^"]*)"|([^\s"]+))', re.IGNORECASE)
_QUERY = re.compile("[?#]")
_MAX_LENGTH = 200


def searchable_target(target: str) -> str:
    """Empty for a link within the document or its site. A long one loses its query, which is seldom words."""
    address = _ADDRESS.match(target.strip())
    if address is None:
        return ""
    text = address[1] or address[2]
    return text if len(text) <= _MAX_LENGTH else _QUERY.split(text, 1)[0]


def with_asides(text: str, asides: Iterable[str]) -> str:
    """The text, and then a line for each link target or phonetic guide that it does not spell out."""
    distinct = [aside for aside in dict.fromkeys(asides) if aside]
    if not distinct:
        return text
    shown = set(text.split())
    lines = "".join(f"{aside}\n" for aside in distinct if shown.isdisjoint((aside, aside.rstrip("/"))))
    return f"{text}\n{lines}" if lines and text and not text.endswith("\n") else text + lines


def targets_in_code(code: str) -> list[str]:
    """The targets of HYPERLINK in the code of a Word field or in a spreadsheet's formula."""
    return [searchable_target(quoted or bare) for quoted, bare in _HYPERLINK.findall(code)]
