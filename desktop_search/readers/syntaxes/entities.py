"""The character references of XML and HTML, which Markdown and subtitles use too."""

import html
import re
from html.entities import html5

from desktop_search.readers.syntaxes.lines import within_line

ENTITY = re.compile(r"&(?:\#[0-9]{1,7}|\#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")


def without_entities(text: str) -> str:
    return ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    # Left to itself, `unescape` would take a file's own &notice; for &not.
    is_known = entity[0][1] == "#" or entity[0][1:] in html5
    return within_line(html.unescape(entity[0])) if is_known else entity[0]
