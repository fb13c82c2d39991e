"""Sets a few sections of stored text for reading: headings, tables, paragraphs and a message's headers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple

from desktop_search.records.document import Kind, Unit
from desktop_search.records.results import PreviewSection
from desktop_search.ui.wording import date_text, legible_text, utf16_length

ONLY_A_PART = "Selected only the part around here. Open the file to copy all of it"
_LINE = re.compile(r"[^\n\f]+")
_HEADERS = re.compile(r"(?:(?:From|To|Cc|Bcc|Subject): .*\n)+")
_PARAGRAPH = 100
"""A line of this many characters wraps, and needs a gap after it to read as a paragraph."""
_WIDEST_CELL = 60
_MOST_COLUMNS = 40


class Mark(NamedTuple):
    """The range of a match in some text."""

    start: int
    end: int
    match: int


@dataclass
class Excerpt:
    """A few sections in a row, which is all of a long text that is laid out at one time.

    Its offsets are in UTF-16 units.
    """

    text: str = ""
    marks: list[Mark] = field(default_factory=list)
    starts: dict[int, int] = field(default_factory=dict)
    """Where each section starts, by its number."""
    numbers: dict[int, int] = field(default_factory=dict)
    """The line or page number to put in the margin, by paragraph."""
    headings: list[tuple[int, int]] = field(default_factory=list)
    labels: list[tuple[int, int]] = field(default_factory=list)
    """The names of a message's headers."""
    widest_cells: list[str] = field(default_factory=list)
    """The widest cell of each column of its tables but the last."""
    is_code: bool = False
    is_first: bool = True
    is_last: bool = True


class Typesetter(NamedTuple):
    """The maker of one document's excerpts."""

    kind: Kind
    unit: Unit
    headings: frozenset[str]
    sent: float | None

    def excerpt(self, sections: Mapping[int, PreviewSection], section_count: int) -> Excerpt:
        is_last = max(sections, default=-1) + 1 == section_count
        excerpt = Excerpt(
            is_code=self.kind is Kind.CODE, is_first=not min(sections, default=0), is_last=is_last
        )
        text = ""
        for number, section in sections.items():
            at = excerpt.starts[number] = utf16_length(text)
            if self.kind is Kind.EMAIL and number == 0:
                section, labels = self._with_headers(section)
                excerpt.labels = _in_utf16(section.text, labels)
            elif self.unit is Unit.NONE and self.kind is not Kind.EMAIL:
                section = _inserted(section, self._gaps(section.text))
            highlights = enumerate(_in_utf16(section.text, section.highlights, at), section.first_match)
            excerpt.marks += [Mark(start, end, match) for match, (start, end) in highlights]
            text += section.text
        if self.headings:
            lines = (line.span() for line in _LINE.finditer(text) if self._is_heading(line[0]))
            excerpt.headings = _in_utf16(text, lines)
        text = legible_text(text)
        excerpt.text = text.replace("\f", " " if self.unit is Unit.LINE else "\n")
        if sections:
            excerpt.numbers = self._numbers(text, sections[min(sections)])
        if "\t" in text and not excerpt.is_code:
            excerpt.widest_cells = _widest_cells(excerpt.text)
        return excerpt

    def _is_heading(self, line: str) -> bool:
        return " ".join(line.split()) in self.headings

    def _numbers(self, text: str, first: PreviewSection) -> dict[int, int]:
        if self.unit is Unit.LINE:
            return {line: first.line + line for line in range(text.count("\n") + 1)}
        if self.unit is Unit.NONE:
            return {}
        breaks = enumerate(re.findall("[\n\f]", text), 1)
        firsts = [0, *(paragraph for paragraph, kind in breaks if kind == "\f")]
        return {paragraph: page for page, paragraph in enumerate(firsts, first.page)}

    def _gaps(self, text: str) -> dict[int, str]:
        """Empty lines before headings, after paragraphs and around tables. The stored text has none."""
        gaps, previous = {}, None
        for line in _LINE.finditer(text):
            if previous and previous.end() + 1 == line.start():
                was_row, is_row = "\t" in previous[0], "\t" in line[0]
                is_apart = len(previous[0]) >= _PARAGRAPH or was_row != is_row
                if self._is_heading(line[0]) or (is_apart and not self._is_heading(previous[0])):
                    gaps[line.start()] = "\n"
            previous = line
        return gaps

    def _with_headers(self, section: PreviewSection) -> tuple[PreviewSection, list[tuple[int, int]]]:
        """The headers become a table of two columns, and gain the date."""
        if not (headers := _HEADERS.match(section.text)):
            return section, []
        block = re.sub(r"(?m)^(\w+:) ", "\\1\t", headers[0])
        date = _date_header(self.sent)
        section = section._replace(text=block + section.text[len(block) :])
        labels = [name.span() for name in re.finditer(r"(?m)^\w+:", block + date)]
        return _inserted(section, {len(block): date}), labels


def _in_utf16(text: str, ranges: Iterable[tuple[int, int]], at: int = 0) -> list[tuple[int, int]]:
    """Ranges in ascending order as Qt counts them, for a text that starts at `at`."""
    converted, read_to = [], 0
    for start, end in ranges:
        begins = at + utf16_length(text[read_to:start])
        at, read_to = begins + utf16_length(text[start:end]), end
        converted.append((begins, at))
    return converted


def _inserted(section: PreviewSection, additions: Mapping[int, str]) -> PreviewSection:
    """`additions` are by offset, in ascending order."""
    places = list(additions)
    shifts = [0, *accumulate(map(len, additions.values()))]
    pieces = (section.text[start:end] for start, end in pairwise([0, *places, len(section.text)]))
    text = "".join(piece + added for piece, added in zip_longest(pieces, additions.values(), fillvalue=""))
    highlights = [
        (start + shifts[bisect_right(places, start)], end + shifts[bisect_left(places, end)])
        for start, end in section.highlights
    ]
    return section._replace(text=text, highlights=highlights)


def _date_header(sent: float | None) -> str:
    if sent is None or not date_text(sent):
        return ""
    moment = datetime.fromtimestamp(sent)
    return f"Date:\t{moment:%A} {moment.day} {moment:%B %Y, %H:%M}\n"


def _widest_cells(text: str) -> list[str]:
    rows = (line.split("\t", _MOST_COLUMNS)[:-1] for line in text.split("\n") if "\t" in line)
    columns = zip_longest(*rows, fillvalue="")
    return [
        max((cell for cell in cells if len(cell) <= _WIDEST_CELL), key=len, default="") for cells in columns
    ]
