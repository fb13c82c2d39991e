"""Writes hits to a CSV file."""

from collections.abc import Iterable

from desktop_search.records.document import Kind
from desktop_search.records.places import shown_member
from desktop_search.records.results import Hit
from desktop_search.ui.finding.rows import place_of
from desktop_search.ui.spreadsheet import ENCODING, Cells, time_cell, write_table

_COLUMNS = "name path member title type size modified match score place snippet"


def export_hits(hits: Iterable[Hit], path: str) -> int:
    """Writes the hits to a file, and returns how many there were."""
    with open(path, "w", encoding=ENCODING, newline="") as file:
        return write_table(file, _COLUMNS.split(), map(_cells, hits))


def _cells(hit: Hit) -> Cells:
    snippet = " ".join(hit.snippet.text.split()) if hit.snippet else ""
    where = (hit.name, hit.path, shown_member(hit.path, hit.member or ""), hit.title, hit.kind.name.lower())
    is_folder = hit.kind is Kind.FOLDER
    size, modified = (
        "" if is_folder else hit.size,
        time_cell(hit.modified) if hit.modified or not is_folder else "",
    )
    return (*where, size, modified, hit.match.value, round(hit.score, 4), place_of(hit), snippet)
