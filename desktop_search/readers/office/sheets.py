"""A workbook's text, sheet by sheet. office-oxide reads the cells and formats their numbers and dates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from desktop_search.readers.office.oxide import parsed
from desktop_search.readers.parts import join_pages
from desktop_search.records.document import Document, Unit
from desktop_search.records.reasons import Code, Reason

_WORD = re.compile(r"\w+")
_PRINT_FIELD = re.compile(r"&\[[A-Z][a-z]+\]")
# How the library says, within the text, that it has reached a limit of its own.
_TRUNCATION_NOTICE = re.compile(r"\[(?:output truncated: the document's text|\d+ of \d+ rows not shown)")


@dataclass
class Sheet:
    name: str
    extras: list[str] = field(default_factory=list)
    """Text outside the cells: shapes, charts, comments, print headers."""


def fill_sheets(
    document: Document, data: bytes, format_name: Literal["xls", "xlsx"], sheets: Sequence[Sheet]
) -> Document:
    with parsed(data, format_name) as workbook:
        # Its structured output knows the sheets, but spends a hundred bytes of JSON on every cell.
        text = _PRINT_FIELD.sub("", workbook.plain_text())
    names = [sheet.name for sheet in sheets]
    pages = _split(text, names)
    for number, sheet in enumerate(sheets):
        if sheet.extras:
            # The library finds some of the extras itself.
            known = set(_WORD.findall(pages[number]))
            missed = [line for line in sheet.extras if not known.issuperset(_WORD.findall(line))]
            pages[number] = "\n".join([pages[number], *missed])
    document.text, document.unit = join_pages(pages), Unit.SHEET
    document.page_names = document.headings = names
    if _TRUNCATION_NOTICE.search(text):
        document.problem = Reason(Code.CELL_LIMIT)
    return document


def _split(text: str, names: Sequence[str]) -> list[str]:
    """Each sheet begins with its name, after an empty line.

    The search runs backwards, because a first sheet often lists the names of the others.
    """
    pages = []
    text += "\n"
    end = len(text)
    for name in reversed(names[1:]):
        start = text.rfind(f"\n\n{name}\n", 0, end + 1)
        pages.append(name if start < 0 else text[start:end].strip("\n"))
        end = end if start < 0 else start
    pages.append(text[:end].strip("\n"))
    return pages[::-1]
