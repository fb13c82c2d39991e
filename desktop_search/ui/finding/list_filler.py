"""Fills the list from the session's listing."""

from desktop_search.records.results import Hit, Results
from desktop_search.ui.finding.form_choice import FormChoice
from desktop_search.ui.finding.hit_list import HitList
from desktop_search.ui.finding.rows import Detour, ListRow, rows_of
from desktop_search.ui.finding.session import FIRST_PAGE, Session, identity
from desktop_search.ui.memory import Memory

_KEPT = "found earlier"


class ListFiller:
    """What the list holds beyond the listing's hits, and the form in which it shows them."""

    def __init__(self, session: Session, hits: HitList, memory: Memory) -> None:
        self._session, self._hits, self._memory = session, hits, memory
        self.forms = FormChoice(memory)
        self._detours: list[Detour] = []
        self._shown = Results()

    def fill(self, keeps_place: bool) -> None:
        hits, listing = self._hits, self._session.listing
        if not keeps_place:
            hits.row_painter.order = listing.request.shown_order
            self._detours.clear()
        rows = rows_of(listing, self._memory, self._detours)
        if keeps_place and hits.rows:
            self._keep_selected(rows, listing.results)
        self._shown = listing.results
        self._session.first_page = 2 * FIRST_PAGE if self.forms.is_compact else FIRST_PAGE
        hits.row_painter.form = self.forms.form_for(listing)
        hits.show_rows(rows, keeps_place)

    def go_to(self, origin: Hit, hit: Hit, remark: str) -> None:
        """Selects a hit. If it is not listed, it goes under `origin` until the query changes."""
        if identity(hit) not in (each.key for each in self._hits.rows):
            self._detours.append(Detour(origin, ListRow(hit, remark=remark)))
            self.fill(keeps_place=True)
        if identity(hit) in (keys := [each.key for each in self._hits.rows]):
            self._hits.step(keys.index(identity(hit)) - self._hits.selected_number)

    def _keep_selected(self, rows: list[ListRow], results: Results) -> None:
        """A sweep's later hits must not push the selected row off the list, or Enter would open another."""
        place = self._hits.selected_number
        selected = self._hits.rows[place]
        was_kept = selected.remark == _KEPT and self._shown.generation == results.generation
        may_be_pushed_off = results.has_more and (self._shown.is_unfinished or was_kept)
        if may_be_pushed_off and all(row.key != selected.key for row in rows):
            rows.insert(place, ListRow(selected.item, remark=_KEPT))
