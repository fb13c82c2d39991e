"""The #tags that people write in their notes."""

import re

# The sign comes first, so that a text without one is passed over at the speed of a search for a character.
# The ranges are accents and the vowel signs of Indic scripts and Thai, which \w leaves out.
_HASHTAG = re.compile(r"#(?<!\S#)([^\W\d_][\w/\-\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e]*)")
_FENCE = re.compile(r"[ \t>]*(`{3,}(?!.*`)|~{3,})")
_CODE_SPAN = re.compile(r"``.{1,300}?``|`[^`]{1,300}`")
_INDENTED_CODE = re.compile(r"(?: {4}|\t)\s*+(?![-*+]\s|\d+[.)]\s)")
_COLOUR_OR_DIRECTIVE = re.compile(
    r"(?i:(?=.*\d)(?:[\da-f]{6}|[\da-f]{8})|([a-f])\1{2,5})|include|define|ifn?def|endif|pragma"
)


def hashtags_in(text: str) -> list[str]:
    if "#" not in text or not _HASHTAG.search(text):
        return []
    tags: list[str] = []
    open_fence = ""
    for line in text.splitlines():
        if (fence := _FENCE.match(line)) and fence[1].startswith(open_fence):
            open_fence = "" if open_fence else fence[1]
        elif "#" in line and not open_fence and not _INDENTED_CODE.match(line):
            tags += _HASHTAG.findall(_CODE_SPAN.sub("`", line))
    return [tag.rstrip("/-") for tag in dict.fromkeys(tags) if not _COLOUR_OR_DIRECTIVE.fullmatch(tag)]
