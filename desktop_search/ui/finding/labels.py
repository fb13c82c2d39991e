"""What a hit is called and where it is, with the query's matches marked."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from desktop_search.records.document import Kind
from desktop_search.records.places import offset_in
from desktop_search.records.results import Hit, Snippet
from desktop_search.ui.describing import is_attachment, sender_of
from desktop_search.ui.wording import legible, legible_text, short_path

_FIRST_WIDE_LETTER = "\u2e80"
_WORD = re.compile(r"(?<![^\W_])[a-z]{3,}(?![^\W_])|[^\W\da-z_]")
_SERIAL_NUMBER = re.compile(r"(?<!\d)(?!(?:19|20)\d\d[01]\d[0-3]\d(?!\d))\d{5}")
_STOCK_WORDS = frozenset({
    "article", "attachment", "audio", "content", "copy", "default", "doc", "document", "download", "dsc",
    "file", "full", "fulltext", "image", "img", "index", "main", "new", "output", "page", "paper", "pdf",
    "photo", "print", "scan", "scanned", "temp", "text", "tmp", "track", "untitled", "view",
})  # fmt: skip


class Label(NamedTuple):
    """A line of text."""

    text: str = ""
    marks: Sequence[tuple[int, int]] = ()
    """Half-open ranges of code points, ascending."""

    def part(self, start: int, end: int | None = None) -> "Label":
        text = self.text[start:end]
        cut = ((max(first - start, 0), min(last - start, len(text))) for first, last in self.marks)
        return Label(text, [(first, last) for first, last in cut if first < last])


def joined(separator: str, *labels: Label) -> Label:
    """Empty ones are left out."""
    text, marks = "", list[tuple[int, int]]()
    for label in labels:
        if label.text:
            text += separator if text else ""
            marks += [(len(text) + start, len(text) + end) for start, end in label.marks]
            text += label.text
    return Label(text, marks)


def is_machine_made(name: str) -> bool:
    """Whether a name, without its extension, has a serial number for a heart or no word of its own."""
    name = name.casefold()
    if " " not in name and _SERIAL_NUMBER.search(name):
        return True
    words = set(_WORD.findall(name))
    return words <= _STOCK_WORDS and bool(words or any(map(str.isdigit, name)))


def goes_by_title(hit: Hit) -> bool:
    """A message does. So does a file whose name says nothing, or that matched in its title alone."""
    if hit.kind is Kind.EMAIL:
        return True
    if hit.title == hit.name:
        return False
    if hit.title_highlights and not hit.path_highlights and not (hit.snippet and hit.snippet.highlights):
        return True
    return is_machine_made(os.path.splitext(hit.name)[0]) and not is_machine_made(hit.title)


def name_label(hit: Hit) -> Label:
    if goes_by_title(hit):
        return Label(legible(hit.title), hit.title_highlights)
    place = _place(hit)
    return place.part(len(place.text) - len(hit.name))


def location_label(hit: Hit) -> Label:
    """It ends with the name, if the title has taken the name's place."""
    if is_attachment(hit):
        return Label(legible(" · ".join(filter(None, (sender_of(hit), hit.subject)))))
    place, is_named = _place(hit), goes_by_title(hit)
    if hit.member is None and not is_named:
        return _from_home(place, os.path.dirname(hit.path))
    file = _from_home(place, hit.path)
    if hit.kind is Kind.EMAIL:
        return joined(" · ", Label(legible(sender_of(hit))), file)
    member = place.part(len(hit.path) + 1)
    start, end = offset_in(member.text)
    member = joined("", member.part(0, start), member.part(end))
    return joined(" › ", file, member if is_named else member.part(0, max(0, member.text.rfind("/"))))


def snippet_label(snippet: Snippet, room: int) -> Label:
    """For a line of about `room` letters."""
    pieces = snippet.pieces()
    if pieces and not pieces[0][1]:
        lead = pieces[0][0].lstrip()
        room //= 2 if lead[-1:] >= _FIRST_WIDE_LETTER else 1
        # Whatever leads up to the first match gives way, so that the matches are in view.
        marked = snippet.highlights[-1][1] - snippet.highlights[0][0] if snippet.highlights else -len(lead)
        if len(lead) > (kept := max(room // 4, room - marked - 8)):
            lead = "…" + (lead[-kept:].partition(" ")[2] or lead[-kept:])
        pieces[0] = (lead, False)
    line, marks = "", []
    for piece, is_match in pieces:
        if is_match:
            marks.append((len(line), len(line) + len(piece)))
        line += piece
    return Label(legible_text(line), marks).part(0, 4 * room)


def _place(hit: Hit) -> Label:
    return Label(legible(hit.path if hit.member is None else f"{hit.path}/{hit.member}"), hit.path_highlights)


def _from_home(place: Label, path: str) -> Label:
    """The start of the place that `path` is, with ~ for the home folder."""
    shown = short_path(path)
    return Label(shown, place.part(max(0, len(path) - len(shown)), len(path)).marks)
