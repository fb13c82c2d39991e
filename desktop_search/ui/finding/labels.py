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

Marks = Sequence[tuple[int, int]]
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
    marks: Marks = ()
    """Half-open ranges of code points, ascending."""

    def part(self, start: int, end: int | None = None) -> "Label":
        return Label(self.text[start:end], _within(self.marks, start, len(self.text) if end is None else end))


def joined(separator: str, *labels: Label) -> Label:
    """Joins labels, and leaves out the empty ones."""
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
    name, end = hit.name, len(hit.path) + (len(hit.member) + 1 if hit.member else 0)
    return Label(legible(name), _within(hit.path_highlights, end - len(name), end))


def location_label(hit: Hit) -> Label:
    """It ends with the name, if the title has taken the name's place."""
    adds_name = goes_by_title(hit)
    if is_attachment(hit):
        return Label(legible(" · ".join(filter(None, (sender_of(hit), hit.subject, hit.name * adds_name)))))
    if hit.member is None and not adds_name:
        return _from_home(hit, os.path.dirname(hit.path))
    file = _from_home(hit, hit.path)
    if hit.kind is Kind.EMAIL:
        return joined(" · ", Label(legible(sender_of(hit))), file)
    member = Label(legible(f"{hit.path}/{hit.member or ''}"), hit.path_highlights).part(len(hit.path) + 1)
    start, end = offset_in(hit.path, member.text)
    member = joined("", member.part(0, start), member.part(end))
    return joined(" › ", file, member if adds_name else member.part(0, max(0, member.text.rfind("/"))))


def snippet_label(snippet: Snippet, room: int) -> Label:
    """A snippet's label, for a line of about `room` letters."""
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
    return Label(
        legible_text(line[: 4 * room]), marks if len(line) <= 4 * room else _within(marks, 0, 4 * room)
    )


def row_snippet(hit: Hit) -> Snippet:
    """A message's row is headed by its subject already."""
    snippet, subject = hit.snippet or Snippet("", []), f"Subject: {hit.title}\n"
    if hit.kind is not Kind.EMAIL or not snippet.text.startswith(subject):
        return snippet
    rest = Label(snippet.text, snippet.highlights).part(len(subject))
    return Snippet(rest.text, list(rest.marks)) if rest.text.strip() else snippet


def _from_home(hit: Hit, path: str) -> Label:
    """`path` is the hit's, or the start of it. The home folder becomes ~."""
    shown = short_path(path)
    return Label(shown, _within(hit.path_highlights, len(path) - len(shown), len(path)))


def _within(marks: Marks, start: int, end: int) -> Marks:
    """What lies in a range, counted from its start."""
    return marks and [
        (max(first, start) - start, min(last, end) - start)
        for first, last in marks
        if first < end and last > start
    ]
