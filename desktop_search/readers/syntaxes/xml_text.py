"""XML with its entities decoded, and without the attachments that an Evernote export holds as base64."""

import re

from desktop_search.readers.decoding import decode
from desktop_search.readers.syntaxes.entities import without_entities
from desktop_search.readers.syntaxes.lines import emptied, with_line_feeds

_BASE64 = r"\s*+[A-Za-z0-9+/]{60}[A-Za-z0-9+/=\s]*+"
_ATTACHMENT = re.compile(rf'(<data encoding="base64">)({_BASE64})')
_REST_OF_ATTACHMENT = re.compile(rf"{_BASE64}(?=</data>|\Z)")


def shown(block: bytes, codec: str | None) -> str:
    text = with_line_feeds(decode(block, codec))
    if rest := _REST_OF_ATTACHMENT.match(text):
        text = emptied(rest[0]) + text[rest.end() :]
    return without_entities(_ATTACHMENT.sub(lambda data: data[1] + emptied(data[2]), text))
