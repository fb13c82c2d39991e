"""Carries out the actions that move through the list of hits or change how it is shown."""

from collections.abc import Callable
from functools import partial

from desktop_search.records.results import Order
from desktop_search.ui.finding.hit_list import Modifier
from desktop_search.ui.finding.page import SearchPage
from desktop_search.ui.services import Services


def handle_list_actions(services: Services, page: SearchPage) -> None:
    def current(action: Callable[[], object]) -> Callable[[], None]:
        return lambda: page.session.when_current(action)

    def select_all() -> None:
        listing = page.session.listing
        hits.select_all(listing.results.total > 0 and not listing.request.is_blank)

    hits = page.hits
    hits.all_wanted.connect(services.keymap["select_all"].trigger)
    services.keymap.handle(
        page,
        next_hit=current(lambda: hits.step(1)),
        previous_hit=current(lambda: hits.step(-1)),
        select_next=current(lambda: hits.step(1, Modifier.ShiftModifier)),
        select_previous=current(lambda: hits.step(-1, Modifier.ShiftModifier)),
        pass_next=current(lambda: hits.step(1, Modifier.ControlModifier)),
        pass_previous=current(lambda: hits.step(-1, Modifier.ControlModifier)),
        toggle_selected=current(hits.toggle_selected),
        select_all=current(select_all),
        next_page=current(lambda: hits.turn_page(1)),
        previous_page=current(lambda: hits.turn_page(-1)),
        toggle_preview=page.toggle_preview,
        **{f"sort_{order.value}": partial(page.sort_by, order) for order in Order},
    )
