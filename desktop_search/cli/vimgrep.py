"""Matching lines as `path:line:column:text`, which editors read as a list of places."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from desktop_search.cli.terminal import Terminal
from desktop_search.records.document import Unit
from desktop_search.records.printable import printable
from desktop_search.records.results import Hit, PreviewSection
from desktop_search.search.preview import Preview


class MatchingLine(NamedTuple):
    """A line of a document's text, cut at its first match."""

    line: int
    page: int
    before: str
    rest: str


def print_matching_lines(terminal: Terminal, hit: Hit, preview: Preview | None) -> None:
    """A hit that matches by its name, or only by filters, gets one line with its title."""
    label = f"{hit.member}: " if hit.member else ""
    if not (preview and preview.match_count):
        terminal.place(hit.path, f":1:1:{printable(hit.member or hit.title)}")
        return
    for found in _matching_lines(preview):
        if hit.unit is Unit.LINE and not hit.member:
            # Vim and ripgrep count a column in bytes.
            place = f"{found.line}:{len(found.before.encode(errors='replace')) + 1}"
        else:
            place = f"{found.page if hit.unit >= Unit.PAGE and not hit.member else 1}:1"
        text = "\t".join(map(printable, (label + found.before + found.rest).split("\t")))
        terminal.place(hit.path, f":{place}:{text}")


def _matching_lines(preview: Preview) -> Iterator[MatchingLine]:
    """Only the sections that have a match are read, and those into which their lines run on."""
    section = lru_cache(2)(preview.section)
    match = 0
    latest: object = None
    while match < preview.match_count:
        number = preview.section_of(match)
        text, highlights, first_match, line, page = section(number)
        lines, counted = _with_page_ends_as_lines(preview, text), 0
        for start, _ in highlights[match - first_match :]:
            line += text.count("\n", counted, start)
            page += text.count("\f", counted, start)
            counted = start
            if latest != (latest := line if preview.unit is Unit.LINE else (line, page)):
                yield MatchingLine(line, page, *_line_around(preview, section, number, lines, start))
        match = max(match + 1, first_match + len(highlights))


def _line_around(
    preview: Preview, section: Callable[[int], PreviewSection], number: int, text: str, start: int
) -> tuple[str, str]:
    left, right = text.rfind("\n", 0, start), text.find("\n", start)
    before, rest = [text[left + 1 : start]], [text[start : right if right >= 0 else None]]
    for earlier in reversed(range(number)) if left < 0 else ():
        _, found, piece = _with_page_ends_as_lines(preview, section(earlier).text).rpartition("\n")
        before.append(piece)
        if found:
            break
    for later in range(number + 1, preview.section_count) if right < 0 else ():
        piece, found, _ = _with_page_ends_as_lines(preview, section(later).text).partition("\n")
        rest.append(piece)
        if found:
            break
    return "".join(reversed(before)), "".join(rest)


def _with_page_ends_as_lines(preview: Preview, text: str) -> str:
    """In a file of lines, a form feed is just a character."""
    return text if preview.unit is Unit.LINE else text.replace("\f", "\n")
