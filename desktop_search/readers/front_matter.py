"""The fields at the head of a note. Notes are often not valid YAML, so each field is read by itself."""

import re

from desktop_search.readers.properties import parse_local_date, split_keywords
from desktop_search.records.document import Document

FRONT_MATTER = re.compile(r"---\r?\n(.{0,4000}?)\n---", re.S)
# A value goes on over the lines that are indented or are items of a list.
_FIELD = re.compile(r"^(title|authors?|date|tags?|keywords):(.*(?:\n[ \t-].*)*)", re.M | re.I)
_BLOCK_MARK = re.compile(r"\A\s*[|>][+-]?[ \t\r]*\n")
_ITEM_START = re.compile(r"\n[ \t]*-(?=\s|\Z)")
_COMMENT = re.compile(r"(?<!\S)# .*")
_NOTHING = ("", "~", "null")


def fill_from_front_matter(document: Document, front_matter: str) -> None:
    fields = {name.lower(): _BLOCK_MARK.sub("", value) for name, value in _FIELD.findall(front_matter)}
    document.title = _unquoted(fields.get("title", "")) or document.title
    document.author = ", ".join(_items(fields.get("author") or fields.get("authors", "")))
    document.date = parse_local_date(_unquoted(fields.get("date", "")))
    items = [item for name in ("tags", "tag", "keywords") for item in _items(fields.get(name, ""))]
    keywords = split_keywords(*(item.replace(" #", ",") for item in items))
    document.tags = [*(_unquoted(keyword).lstrip("#") for keyword in keywords), *document.tags]


def _items(value: str) -> list[str]:
    value = _COMMENT.sub("", value).rstrip()
    is_inline_list = value.lstrip().startswith("[")
    items = value.strip(" \t\r\n[]").split(",") if is_inline_list else _ITEM_START.split(value)
    return [item for item in map(_unquoted, items) if item not in _NOTHING]


def _unquoted(value: str) -> str:
    return value.strip("\"' \t\r\n")
