"""What to say about a listing, beyond its rows."""

from collections.abc import Callable
from typing import NamedTuple

from desktop_search.records.counting import counted
from desktop_search.records.status import Progress
from desktop_search.ui.finding.filters import without_filters
from desktop_search.ui.finding.rows import PastSearch
from desktop_search.ui.finding.session import Listing
from desktop_search.ui.wording import legible


class Advice(NamedTuple):
    """A sentence about a listing, and perhaps another query to offer."""

    text: str = ""
    offer: str = ""
    """The label for taking `query` in place of what is typed."""
    query: str = ""


def advice_on(listing: Listing, warning: str) -> Advice:
    """`warning` is on show already, and is not repeated."""
    results, offer, query = listing.results, "", ""
    sentences = [notice for notice in results.notices if notice not in warning]
    if results.outside_filters:
        sentences.append(f"The filters hide {counted(results.outside_filters, 'match', 'matches')}.")
        offer, query = "Remove them", without_filters(listing.request.text)
    if results.corrected:
        sentences.append(f"Also searched for “{results.corrected.strip()}”.")
        if not offer:
            offer, query = "Use it", results.corrected
    return Advice(legible(" ".join(sentences)), offer, query)


def search_hint(search: PastSearch, key_of: Callable[[str], str]) -> str:
    uses = {"open": "runs this search", "save_search": "saves it", "forget_search": "forgets it"}
    if search.is_saved:
        del uses["save_search"]
    return "\n".join(f"{key_of(name)} {use}." for name, use in uses.items() if key_of(name))


def summary_of(listing: Listing, selected: int, is_all_selected: bool) -> str:
    if is_all_selected or selected:
        return f"{_count_of(listing)}, {'all' if is_all_selected else f'{selected:,}'} selected"
    return _count_of(listing)


def _count_of(listing: Listing) -> str:
    total = listing.results.total
    if listing.error:
        return ""
    if listing.request.is_blank:
        return counted(total, "document") if total else ""
    if listing.results.is_unfinished:
        return f"{counted(total, 'match', 'matches')} so far"
    if total:
        return counted(total, "match", "matches")
    return "No full match" if listing.results.hits else "No match"


def emptiness_of(listing: Listing, progress: Progress) -> tuple[str, str]:
    """A title and a sentence for a listing with no rows."""
    if listing.error:
        return "The search could not run", legible(listing.error)
    if listing.results.is_unfinished:
        return "Searching", "Hits appear here as soon as they are found."
    if progress.is_paused:
        return "Nothing found", "Indexing is paused, so new and changed files are left out."
    if progress.is_busy:
        return "Nothing yet", "Your files are still being read. They appear here as soon as they are."
    if listing.request.is_blank:
        return "No files yet", "Files appear here as soon as they are saved in one of your folders."
    return "Nothing found", "Try fewer words, or just the start of one."
