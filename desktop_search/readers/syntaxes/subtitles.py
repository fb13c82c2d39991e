"""Subtitles and lyrics as they are shown. Without the timings, a phrase is found across two cues."""

import re

from desktop_search.readers.decoding import decode
from desktop_search.readers.syntaxes.entities import without_entities
from desktop_search.readers.syntaxes.lines import emptied, with_line_feeds

_TIME = r"\d++(?::\d\d?){1,2}(?:[,.:]\d++)?"
_TIMING = re.compile(
    rf"""^(?:(?:[ \t]*+\d++[ \t]*+|(?<=\n\n).++)\n)?[ \t]*+{_TIME}[ \t]*+-->.*+  # SubRip, WebVTT
    |^{_TIME},{_TIME}[ \t]*+$  # SubViewer
    |^(?:\[{_TIME}\])++  # lyrics
    |^\{{\d++\}}\{{\d*+\}}  # MicroDVD
    |^Dialogue:(?:[^,\n]*+,){{9}}  # SubStation
    |^[!-`]{{80}}(?:\n[!-`]{{80}})++(?:\n[!-`]++)?$  # SubStation's embedded fonts""",
    re.VERBOSE | re.MULTILINE,
)
_STYLE = re.compile(
    rf"""<(?:/?(?i:[bciuv]|font|lang|ruby)(?:\.[^<>\s]*+)?(?:\ [^<>\n]*+)?|{_TIME})>
    |\{{(?=[^{{}}\n]*\\p[1-9])[^{{}}\n]*+\}}[^{{\n]*+  # a drawing
    |\{{(?:\\|[a-zA-Z]:)[^{{}}\n]*+\}}""",
    re.VERBOSE,
)
_SPEAKER = re.compile(r"<v(?:\.[^<>\s]*+)? ([^<>\n]*+)>")
_SPACE = re.compile(r"\\[Nnh]|\[br\]|<br ?/?>|</?rt>")


def shown(block: bytes, codec: str | None) -> str:
    text = _TIMING.sub(lambda timing: emptied(timing[0]), with_line_feeds(decode(block, codec)))
    return without_entities(_SPACE.sub(" ", _STYLE.sub("", _SPEAKER.sub(r"\1: ", text))))
