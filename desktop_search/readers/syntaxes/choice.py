"""Which syntax a text is written in. Its start decides, and then its extension."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import MappingProxyType

from desktop_search.readers.decoding import decode

BlockReader = Callable[[bytes, str | None], str]

_START_BYTES = 512
_STRING = rb'"(?:[^"\\\r\n]|\\.)*+"'
# Each group is named after its module.
_STARTS = re.compile(
    rb"""[\s\xef\xbb\xbf\xff\xfe]*+(?:
    (?P<json_text>[\[\s]*+\{\s*+%b\s*+:|\[[\[\s]*+%b\s*+[,\]](?![ \t]*+\w))
    |(?P<xml_text><(?:\?xml|!DOCTYPE\s|!--|[\w:.-]++(?:\s++[\w:.-]++=["']|>\s*+<\w)))
    |(?P<cards>(?i:BEGIN:V(?:CARD|CALENDAR)))
    |(?P<subtitles>WEBVTT|\[Script\ Info\]|\d++\s++\d++:\d\d:\d\d[,.]\d++\ *-->)
    |(?P<latex>\\documentclass|@(?i:article|book|inproceedings|misc)\{))"""
    % (_STRING, _STRING),
    re.VERBOSE,
)
_EXTENSIONS = (
    ("json_text", "json jsonl ndjson"),
    ("xml_text", "enex xml xsd xsl xslt"),
    ("cards", "ical ics ifb vcard vcs"),  # A .vcf that starts otherwise lists gene variants.
    ("subtitles", "ass lrc sbv srt ssa sub vtt"),
    ("latex", "bbl bib latex ltx tex"),
)
_BY_EXTENSION = MappingProxyType({word: name for name, words in _EXTENSIONS for word in words.split()})
_CODE_OR_DATA = ("cfg", "conf", "ini", "mm", "ts")
"""Mind maps and Qt's translations share their extensions with programming languages."""


def block_reader_for(extension: str, head: bytes, is_code: bool) -> BlockReader:
    """What turns the blocks of a file that starts with `head` into text. Source code stays as written."""
    name = _BY_EXTENSION.get(extension)
    if name or not is_code or extension in _CODE_OR_DATA:
        # Without its zero bytes, the ASCII of UTF-16 looks like any other.
        start = _STARTS.match(head[:_START_BYTES].replace(b"\0", b""))
        name = start.lastgroup if start else name
    return _imported(name) if name else decode


@cache
def _imported(name: str) -> BlockReader:
    reader: BlockReader = import_module(f"desktop_search.readers.syntaxes.{name}").shown
    return reader
