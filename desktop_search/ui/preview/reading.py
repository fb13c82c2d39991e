"""Cuts a hit's stored text into what the views show. It reads the index, so never on the GUI thread."""

import re
import threading
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from desktop_search.engine.pictures import Box, PageText
from desktop_search.records.document import Unit
from desktop_search.ui.wording import legible_text, place_text, utf16_length

if TYPE_CHECKING:
    from desktop_search.search.preview import Preview


class Mark(NamedTuple):
    """Offsets are in UTF-16 units, as everywhere in an excerpt."""

    start: int
    end: int
    match: int


@dataclass
class Excerpt:
    """A few sections in a row, which is all of a long text that is laid out at one time."""

    text: str = ""
    marks: list[Mark] = field(default_factory=list)
    starts: dict[int, int] = field(default_factory=dict)
    """Where each section starts, by its number."""
    numbers: dict[int, int] = field(default_factory=dict)
    """The line or page number to put in the margin, by paragraph."""
    is_first: bool = True
    is_last: bool = True


class Spot(NamedTuple):
    """Where a match lies."""

    match: int
    section: int
    page: int
    line: int
    place: str


class Reading:
    """Any thread may call it."""

    def __init__(self, preview: "Preview") -> None:
        self._preview = preview
        self._lock = threading.Lock()
        self.unit = preview.unit
        self.problem = preview.problem
        self.match_count = preview.match_count
        self.best_match = preview.best_match
        self.has_text = preview.section_count > 0

    def spot_of(self, match: int) -> Spot:
        with self._lock:
            number = self._preview.section_of(match)
            section = self._preview.section(number)
        starts = [start for start, _ in section.highlights[: match - section.first_match + 1]]
        before = section.text[: starts[-1] if starts else 0]
        page, names = section.page + before.count("\f"), self._preview.page_names
        line = section.line + before.count("\n")
        if self.unit is Unit.LINE:
            return Spot(match, number, page, line, place_text(self.unit, line))
        name = names[page - 1] if page <= len(names) else ""
        return Spot(match, number, page, line, place_text(self.unit, name or page))

    def excerpt(self, middle: int) -> Excerpt:
        count = self._preview.section_count
        wanted = range(max(0, middle - 1), min(count, middle + 2))
        with self._lock:
            sections = [self._preview.section(number) for number in wanted]
        excerpt, at = Excerpt(is_first=wanted.start == 0, is_last=wanted.stop == count), 0
        for number, section in zip(wanted, sections, strict=True):
            excerpt.starts[number], read_to = at, 0
            for match, (start, end) in enumerate(section.highlights, section.first_match):
                begins = at + utf16_length(section.text[read_to:start])
                at, read_to = begins + utf16_length(section.text[start:end]), end
                excerpt.marks.append(Mark(begins, at, match))
            at += utf16_length(section.text[read_to:])
        text = legible_text("".join(section.text for section in sections))
        excerpt.text = text.replace("\f", " " if self.unit is Unit.LINE else "\n")
        if sections and self.unit is Unit.LINE:
            excerpt.numbers = {line: sections[0].line + line for line in range(text.count("\n") + 1)}
        elif sections and self.unit is not Unit.NONE:
            breaks = enumerate(re.findall("[\n\f]", text), 1)
            firsts = [0, *(paragraph for paragraph, kind in breaks if kind == "\f")]
            excerpt.numbers = {paragraph: page for page, paragraph in enumerate(firsts, sections[0].page)}
        return excerpt

    def scanned_marks(self, page: int) -> dict[int, list[Box]]:
        """By match, for words that were recognised in a picture."""
        with self._lock:
            return self._preview.scanned_marks(page)

    def page_text(self, page: int) -> tuple[PageText, list[int]]:
        """With the number of the match that each highlight shows."""
        text, highlights, matches = "", [], []
        with self._lock:
            numbers = range(self._preview.section_count)
            first = bisect_left(numbers, page, key=lambda number: self._preview.section(number).page)
            for number in numbers[max(0, first - 1) :]:
                section = self._preview.section(number)
                if section.page > page:
                    break
                pieces, wanted = section.text.split("\f"), page - section.page
                if wanted >= len(pieces):
                    continue
                low = sum(len(piece) + 1 for piece in pieces[:wanted])
                for match, (start, end) in enumerate(section.highlights, section.first_match):
                    if low <= start < low + len(pieces[wanted]):
                        highlights.append((len(text) + start - low, len(text) + end - low))
                        matches.append(match)
                text += pieces[wanted]
        return PageText(text, highlights), matches
