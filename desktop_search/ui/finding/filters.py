"""Writes filters into a query's text, and takes them out again."""

import os
import re

from desktop_search.query.filters import FILTERS
from desktop_search.query.tree import Scope

# A phrase is matched too, so that what looks like a filter inside one is passed over.
_TOKEN = re.compile(
    rf'(?<![^\s(])(?P<filter>-?(?:{"|".join(FILTERS)}):(?:"(?:[^"]|"")*"|[^\s)]+)) ?|"[^"]*"?',
    re.IGNORECASE,
)
_SCOPE = re.compile(rf"(?<![^\s(-])({'|'.join(Scope)}|like|re):", re.IGNORECASE)
_SPOKEN_NAMES = {"ext": "extension", "in": "folder", "date": "dated", "re": "pattern"}
_SPOKEN_SIGNS = {">=": "from ", "<=": "up to ", "..": " to ", ",": " or "}


def filters_in(query: str) -> list[str]:
    return [token["filter"] for token in _TOKEN.finditer(query) if token["filter"]]


def without_filters(query: str, unwanted: list[str] | None = None) -> str:
    """Without every filter, unless told which."""
    gone = filters_in(query) if unwanted is None else unwanted
    return _TOKEN.sub(lambda token: "" if token["filter"] in gone else token[0], query).lstrip()


def value_of(filter_text: str) -> str:
    """A filter's value. For a folder it is the name, and not the whole path."""
    value = filter_text.partition(":")[2].strip('"')
    return (
        os.path.basename(value.rstrip("/\\")) if filter_text.lstrip("-").lower().startswith("in:") else value
    )


def spoken_filter(filter_text: str) -> str:
    """Without the signs of the query language, which a screen reader would spell out or skip."""
    name, value = filter_text.partition(":")[0].lstrip("-").lower(), value_of(filter_text)
    if name != "in":
        above, below = ("over ", "under ") if name == "size" else ("after ", "before ")
        for sign, words in (_SPOKEN_SIGNS | {">": above, "<": below}).items():
            value = value.replace(sign, words)
    return f"{'not ' * filter_text.startswith('-')}{_SPOKEN_NAMES.get(name, name)} {value}"


def spoken_query(query: str) -> str:
    words = _SCOPE.sub(lambda scope: f"{_SPOKEN_NAMES.get(scope[1], scope[1])} ", without_filters(query))
    words = re.sub(r"(?<![^\s(])-(?=\S)", "without ", words).replace('"', "")
    return ", ".join(filter(None, (words.strip(), *map(spoken_filter, filters_in(query)))))


def toggled(query: str, chosen: str) -> str:
    """A new filter goes in front, which leaves the word being typed a prefix. It replaces its own kind."""
    present = filters_in(query)
    if chosen in present:
        return without_filters(query, [chosen])
    kind = chosen.partition(":")[0] + ":"
    return f"{chosen} {without_filters(query, [old for old in present if old.lower().startswith(kind)])}"
