"""Chooses how the list shows its hits: roomy, compact, or as a grid of pictures."""

from desktop_search.records.document import Kind
from desktop_search.records.results import Match
from desktop_search.ui.finding.row_painter import Form
from desktop_search.ui.finding.session import FIRST_PAGE, Listing
from desktop_search.ui.memory import Memory

_FEWEST_PICTURES = 4
_SHARE_OF_PICTURES = 0.8


class FormChoice:
    """The user's choices, which are remembered."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._grid_query: str | None = None
        """The query for which the user asked for a grid, though its hits are not mostly pictures."""

    @property
    def is_compact(self) -> bool:
        return self._memory.layout.get("rows") == Form.COMPACT

    def form_for(self, listing: Listing) -> Form:
        if listing.request.text != self._grid_query:
            self._grid_query = None
        if self._grid_query or (self._memory.layout.get("pictures") != "list" and _is_of_pictures(listing)):
            return Form.GRID
        return Form.COMPACT if self.is_compact else Form.ROOMY

    def toggle_compact(self, listing: Listing) -> None:
        """From a grid, it leads to the compact list."""
        if is_grid := self.form_for(listing) is Form.GRID:
            self.toggle_grid(listing)
        self._memory.keep_layout(rows=Form.COMPACT if is_grid or not self.is_compact else Form.ROOMY)

    def toggle_grid(self, listing: Listing) -> None:
        wants_grid, self._grid_query = self.form_for(listing) is not Form.GRID, None
        if _is_of_pictures(listing):
            self._memory.keep_layout(pictures=Form.GRID if wants_grid else "list")
        elif wants_grid:
            self._grid_query = listing.request.text


def _is_of_pictures(listing: Listing) -> bool:
    """Judged by the first page, so that scrolling never changes it."""
    first = [hit for hit in listing.results.hits[:FIRST_PAGE] if hit.kind is not Kind.FOLDER]
    judged = [hit for hit in first if hit.match is Match.FULL] or first
    pictures = sum(hit.kind is Kind.IMAGE for hit in judged)
    return not listing.request.is_blank and pictures >= max(
        _FEWEST_PICTURES, _SHARE_OF_PICTURES * len(judged)
    )
