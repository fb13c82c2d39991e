"""Says which plain words were also read as a kind or a date, and offers to make them filters."""

import calendar
from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_search.records.results import Interpretation, Results
from desktop_search.ui.look.controls import Button, Line, row
from desktop_search.ui.wording import legible, tooltip

_KINDS = {"pdf": "PDF", "web": "web page", "audio": "audio file", "book": "e-book"}


class InterpretationLine(QWidget):
    """A line that says which words were also read as a kind or a date.

    It shares the row of the chips, so the hits stay where they are as it comes and goes.
    """

    def __init__(self, on_accept: Callable[[], object]) -> None:
        super().__init__()
        self.sentence = Line("small")
        self.sentence.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.sentence.setMinimumWidth(1)
        self.offer = Button(on_press=on_accept, role="link")
        self.setLayout(row(self.sentence, self.offer, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Ignored)
        self.hide()

    def describe(self, interpretations: list[Interpretation], key: str) -> None:
        clauses = [
            f"“{each.words}” {'' if number else 'also '}means {meaning_of(each.filter)}"
            for number, each in enumerate(interpretations)
        ]
        self.sentence.setText(legible(", and ".join(clauses)))
        self.sentence.setToolTip(tooltip(*clauses))
        self.offer.set_text(f"Only those   {key}".strip())
        self.offer.setAccessibleDescription(self.sentence.text())
        self.setVisible(bool(clauses))


def filtered_query(results: Results) -> str:
    """A filter at the end gets a space after it, or the next letter typed would spoil it."""
    query = results.as_filters or ""
    return query + " " * query.endswith(tuple(each.filter for each in results.interpretations))


def meaning_of(filter_text: str) -> str:
    name, _, value = filter_text.partition(":")
    if name == "date":
        return "dated " + " or ".join(map(_period, value.split(",")))
    if name == "type":
        return f"any {_KINDS.get(value, value)}"
    if name == "ext":
        return f"any .{value.replace(',', ' or .')} file"
    return "mail with attachments" if name == "has" else filter_text


def _period(value: str) -> str:
    """Such as "March to May 2026": what both ends share is said once."""
    ends = [_day_month_year(end) for end in value.split("..")]
    while len(ends) > 1 and len(ends[0]) > 1 and ends[0][-1] == ends[1][len(ends[0]) - 1]:
        ends[0].pop()
    return " to ".join(map(" ".join, ends))


def _day_month_year(value: str) -> list[str]:
    year, *rest = value.split("-")
    return [*(day.lstrip("0") for day in rest[1:]), *(calendar.month_name[int(m)] for m in rest[:1]), year]
