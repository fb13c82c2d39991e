"""Keeps a text's lines in their places while it is rewritten."""

import re

_BREAK = re.compile(r"[\n\r\f]")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def within_line(unescaped: str) -> str:
    """An escaped line end is not a line of the file."""
    return _BREAK.sub(" ", unescaped)


def emptied(text: str) -> str:
    return "\n" * text.count("\n")
