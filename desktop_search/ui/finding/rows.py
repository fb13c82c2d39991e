"""What the list holds, and the words for each row."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from desktop_search.records.counting import counted
from desktop_search.records.document import Kind
from desktop_search.records.places import shown_member, shown_place
from desktop_search.records.results import MATCH_LABELS, Hit, Match, Order
from desktop_search.ui.describing import date_of
from desktop_search.ui.finding.filters import spoken_query
from desktop_search.ui.finding.labels import location_label, name_label, row_snippet, snippet_label
from desktop_search.ui.finding.session import Listing, identity
from desktop_search.ui.memory import Memory
from desktop_search.ui.wording import legible, place_text, tooltip

_SEARCHES_SHOWN = 4
_HEADINGS = {
    Match.FULL: "",
    Match.SPELLING: "Near misses: another spelling",
    Match.PARTIAL: "Near misses: not every word",
    Match.INSIDE: "Near misses: inside a longer word",
    Match.LITERAL: "Near misses: the query as it is typed",
    Match.MEANING: "Related in meaning",
}


class PastSearch(NamedTuple):
    """A recent or saved query."""

    query: str
    is_saved: bool


@dataclass(slots=True)
class ListRow:
    """One entry of the list: a hit or a past search."""

    item: Hit | PastSearch
    heading: str = ""
    """Set on the first row of a group."""
    remark: str = ""
    """Why it stands here, where no heading says so."""
    is_brief: bool = False
    """Whether to leave out where it is."""
    is_detour: bool = False
    """Whether it is listed only because the user went to it."""

    @property
    def key(self) -> object:
        return identity(self.item) if isinstance(self.item, Hit) else self.item


class Detour(NamedTuple):
    """An attachment or a message that the user went to, and that was not listed."""

    origin: Hit
    row: ListRow


def rows_of(listing: Listing, memory: Memory, detours: list[Detour]) -> list[ListRow]:
    hits = listing.results.hits
    if listing.request.is_blank:
        recent = [query for query in memory.recent if query not in memory.saved]
        rows = [
            ListRow(PastSearch(query, True), "Saved searches") for query in memory.saved[:_SEARCHES_SHOWN]
        ]
        rows += [ListRow(PastSearch(query, False), "Recent searches") for query in recent[:_SEARCHES_SHOWN]]
        is_newest_first = listing.request.shown_order is Order.DATE and not listing.request.reverse
        rows += [ListRow(hit, "Recently changed" if is_newest_first else "All files") for hit in hits]
    else:
        # A heading over the near misses that lead would seem to cover the full matches too.
        leading = next((number for number, hit in enumerate(hits) if hit.match is Match.FULL), 0)
        rows = [ListRow(hit, remark="near miss") for hit in hits[:leading]]
        rows += [ListRow(hit, _HEADINGS[hit.match]) for hit in hits[leading:]]
    if listing.opened and memory.opened_for(listing.request.text):  # the history may have been cleared since
        first = ListRow(listing.opened, remark="opened before")
        rows = [first, *(row for row in rows if row.key != first.key)]
    for origin, added in detours:
        if above := next((row for row in rows if row.key == identity(origin)), None):
            rows = [row for row in rows if row.key != added.key]  # a later page may have brought it too
            rows.insert(rows.index(above) + 1, replace(added, heading=above.heading, is_detour=True))
    heading = ""
    for row in rows:
        heading, row.heading = row.heading, "" if row.heading == heading else row.heading
    return rows


def full_path(hit: Hit) -> str:
    return hit.path if hit.member is None else f"{hit.path}/{hit.member}"


def tags_of(hit: Hit) -> str:
    """The hit's tags that the snippet does not show already."""
    shown = hit.snippet.text if hit.snippet else ""
    if not hit.tags or shown.endswith(", ".join(hit.tags)):
        return ""
    return legible(" ".join(f"#{tag}" for tag in hit.tags if f"#{tag}" not in shown))


def place_of(hit: Hit) -> str:
    snippet = hit.snippet
    if not snippet or not snippet.text:
        return ""
    return place_text(hit.unit, snippet.page_name or snippet.page or snippet.line)


def badge_of(hit: Hit, remark: str = "") -> str:
    parts = [remark] if remark else []
    parts += [MATCH_LABELS[hit.match]] if hit.match in MATCH_LABELS else []
    if hit.missing:
        parts.append(legible("lacks " + ", ".join(hit.missing)))
    if hit.copies:
        parts.append("+" + counted(len(hit.copies), "copy", "copies"))
    return " · ".join(parts)


def tooltip_of(hit: Hit) -> str:
    place = hit.path if hit.member is None else f"{hit.path} › {shown_member(hit.path, hit.member)}"
    return tooltip(place, *map(shown_place, hit.copies[:10]))


def spoken(row: ListRow) -> str:
    """What a screen reader says of a row."""
    if isinstance(row.item, PastSearch):
        return f"{'Saved' if row.item.is_saved else 'Recent'} search: {legible(spoken_query(row.item.query))}"
    hit = row.item
    snippet = snippet_label(row_snippet(hit), 200).text
    what = (name_label(hit).text, "folder" if hit.kind is Kind.FOLDER else "", badge_of(hit, row.remark))
    where = (location_label(hit).text, tags_of(hit), place_of(hit))
    return ", ".join(filter(None, (*what, date_of(hit), *where, snippet)))
