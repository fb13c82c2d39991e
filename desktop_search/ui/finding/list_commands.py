"""Carries out the actions that move through the list of hits or change how it is shown."""

from collections.abc import Callable
from functools import partial

from desktop_search.records.results import Order
from desktop_search.ui.finding.page import SearchPage
from desktop_search.ui.services import Services


def handle_list_actions(services: Services, page: SearchPage) -> None:
    def current(action: Callable[[], object]) -> Callable[[], None]:
        return lambda: page.session.when_current(action)

    hits = page.hits
    services.keymap.handle(
        page,
        next_hit=current(lambda: hits.step(1)),
        previous_hit=current(lambda: hits.step(-1)),
        next_page=current(lambda: hits.turn_page(1)),
        previous_page=current(lambda: hits.turn_page(-1)),
        toggle_preview=page.toggle_preview,
        **{f"sort_{order.value}": partial(page.sort_by, order) for order in Order},
    )
