"""CDATA sections, for markup that is read without an XML parser. An HTML parser takes them for comments."""

import html
import re

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def without_cdata(markup: str) -> str:
    """The same XML, with each section written as escaped text."""
    return _CDATA.sub(lambda section: html.escape(section[1]), markup)
