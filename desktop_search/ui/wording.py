"""Turns names, numbers and states into the words that the window shows."""

import html
import os
import re
from datetime import date, datetime

from desktop_search.errors import DamagedIndexError, DesktopSearchError
from desktop_search.records.counting import counted
from desktop_search.records.document import Unit
from desktop_search.records.printable import UNPRINTABLE
from desktop_search.records.status import Progress

_UNPRINTABLE_IN_TEXT = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0\ufdd1]")
_OTHER_BREAKS = re.compile("[\r\u2028\u2029]")


def legible(name: str) -> str:
    """One line in which nothing hides or reorders: not an escape code, nor a byte that is not UTF-8."""
    return UNPRINTABLE.sub("\ufffd", name)


def legible_text(text: str) -> str:
    """A document's text with its own line and page breaks only, and every character at its old offset."""
    return _OTHER_BREAKS.sub(" ", _UNPRINTABLE_IN_TEXT.sub("\ufffd", text))


def utf16_length(text: str) -> int:
    """Qt counts in these units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def tooltip(*lines: str) -> str:
    """Qt guesses whether a tooltip is markup, so the only safe one is escaped markup."""
    return "<p style='white-space:pre'>" + "<br>".join(html.escape(legible(line)) for line in lines) + "</p>"


def short_path(path: str) -> str:
    home = os.path.expanduser("~")
    return legible("~" + path[len(home) :] if (path + os.sep).startswith(home + os.sep) else path)


def size_text(size: float) -> str:
    if size < 1000:
        return counted(int(size), "byte")
    for unit in ("kB", "MB", "GB", "TB"):
        size /= 1000
        if size < 999.5 or unit == "TB":
            break
    return f"{size:.{1 if size < 9.95 else 0}f} {unit}"


def date_text(seconds: float) -> str:
    try:
        moment = datetime.fromtimestamp(seconds)
    except (OverflowError, OSError, ValueError):
        return ""
    days = (date.today() - moment.date()).days
    if days in (0, 1):
        return "Yesterday" if days else f"Today, {moment:%H:%M}"
    return f"{moment.day} {moment:%b} {moment.year}"


def place_text(unit: Unit, place: int | str | None) -> str:
    """Such as "page 3" or "sheet Budget"."""
    return legible(f"{unit.name.lower()} {place}") if place and unit is not Unit.NONE else ""


def progress_text(progress: Progress) -> str:
    """Empty when there is nothing to do."""
    if progress.is_paused:
        return "Indexing is paused"
    if not progress.is_busy:
        return progress.activity or ""
    if not progress.total:
        return "Looking for changes"
    text = f"Indexing {progress.done:,} of {progress.total:,}{'+' * progress.is_scanning}"
    return f"{text}, {time_left(progress.seconds_left)}" if progress.seconds_left is not None else text


def time_left(seconds: float) -> str:
    if seconds < 55:
        return f"about {max(5, round(seconds / 5) * 5)} s left"
    return f"about {round(seconds / 60)} min left" if seconds < 5400 else f"about {seconds / 3600:.0f} h left"


def explain_error(error: Exception) -> str:
    if isinstance(error, DamagedIndexError):  # its own message sends the reader to the command line
        return f"The index is damaged ({error.summary}) and is being repaired."
    if isinstance(error, DesktopSearchError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Something went wrong ({type(error).__name__}). The details are in window.log."
