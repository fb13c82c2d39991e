"""Markdown without its markup. A real parser would lose the line numbers, so this only edits within lines."""

import re
from collections import defaultdict
from urllib.parse import unquote

from desktop_search.readers.front_matter import FRONT_MATTER, fill_from_front_matter
from desktop_search.readers.hashtags import hashtags_in
from desktop_search.readers.syntaxes.entities import ENTITY, without_entities
from desktop_search.readers.syntaxes.lines import with_line_feeds, within_line
from desktop_search.records.document import Document

_FENCE = re.compile(r" {0,3}(```|~~~)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r"(?:={2,}|-{2,})\s*")
_DATA_URI = re.compile(r"data:[\w/+.-]{1,60};base64,[\w+/=]*")
# The bounds keep a line full of unclosed markers from taking quadratic time.
_INLINE = re.compile(
    r"""`(?P<code>[^`]{1,300})`
    |!?\[(?P<label>[^\[\]]{0,300})\]\((?P<target>(?:[^()]|\([^()]{0,100}\)){0,500}+)\)
    |(?<!\d)(?P<stars>\*{1,3})(?P<starred>[^\s*](?:[^*]{0,300}[^\s*])?)(?P=stars)
    |(?<!\w)(?P<bars>_{1,3})(?P<barred>[^\s_](?:[^_]{0,300}[^\s_])?)(?P=bars)(?!\w)
    |</?(?:a|b|br|center|details|div|em|h\d|i|img|kbd|p|span|strong|su[bp]|summary)(?:\s[^<>]{0,500})?/?>
    |(?P<entity>"""
    + f"{ENTITY.pattern})",
    re.VERBOSE,
)
_TAG_TARGET = re.compile(r"""\s(?:href|src)=["']([^"']*)""")


def strip_markup(document: Document) -> None:
    """Rewrite the document's text in place, and fill in what its markup and front matter state."""
    headings: list[str] = []
    emphasis: list[str] = []
    targets: defaultdict[int, list[str]] = defaultdict(list)
    title = ""

    def shown(markup: re.Match[str]) -> str:
        if stressed := markup["starred"] or markup["barred"]:
            emphasis.append(_INLINE.sub(shown, stressed))
            return emphasis[-1]
        if markup["label"] is not None:
            targets[number].append(markup["target"])
            return _INLINE.sub(shown, markup["label"])
        if markup["code"] or markup["entity"]:
            return markup["code"] or without_entities(markup["entity"])
        targets[number].extend(_TAG_TARGET.findall(markup[0]))
        return " "

    front_matter = None if document.continues else FRONT_MATTER.match(document.text)
    body_start = front_matter[0].count("\n") + 1 if front_matter else 0
    lines = with_line_feeds(_DATA_URI.sub("", document.text)).split("\n")
    open_fence = ""
    for number in range(body_start, len(lines)):
        line = lines[number]
        if (fence := _FENCE.match(line)) and open_fence in ("", fence[1]):
            open_fence = "" if open_fence else fence[1]
            lines[number] = line.lstrip(" `~") if open_fence else ""
        elif open_fence:
            continue
        elif heading := _HEADING.match(line):
            lines[number] = _INLINE.sub(shown, heading[2].rstrip().removesuffix(f" {heading[1]}"))
            headings.append(lines[number])
            title = title or (lines[number] if heading[1] == "#" else "")
        elif number > body_start and _UNDERLINE.fullmatch(line):
            lines[number] = ""
            headings.append(lines[number - 1])
            title = title or (lines[number - 1] if line[0] == "=" else "")
        else:
            lines[number] = _INLINE.sub(shown, line)
    # At the end of a line they do not interrupt its phrases.
    for number, of_line in targets.items():
        lines[number] += "".join(f" ({_shown_target(each)})" for each in of_line if each[:1] not in "#")

    if not document.continues:
        document.title = title.strip("\"' ")
        document.tags = hashtags_in(document.text[front_matter.end() if front_matter else 0 :])
    if front_matter:
        fill_from_front_matter(document, front_matter[1])
    document.text, document.headings, document.emphasis = "\n".join(lines), headings, emphasis


def _shown_target(target: str) -> str:
    """A web address stays as it would be pasted, and a file's name is given as its folder shows it."""
    target = without_entities(target)
    return target if "://" in target else within_line(unquote(target))
