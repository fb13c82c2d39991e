"""What a reader of the page gets from the code of a Word field, in doc, docx and rtf files."""

import re
from collections.abc import Callable

from desktop_search.readers.links import targets_in_code

# Word sets a phonetic guide as an equation that has no result: EQ ... \o\ad(\s\up 10(guide),base)
_PHONETIC_GUIDE = re.compile(r"\s*EQ\s.*?\\s\\(?:up|do) ?\d+\(([^()]*)\)[,;](.*)\)", re.DOTALL)


def field_text(code: str, add_aside: Callable[[str], None]) -> str:
    """The text that the code itself shows. Its link target or phonetic guide becomes an aside."""
    if guide := _PHONETIC_GUIDE.match(code):
        add_aside(guide[1])
        return guide[2]
    for target in targets_in_code(code):
        add_aside(target)
    return ""
