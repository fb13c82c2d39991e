"""Carries out the actions that move through the list of hits or change what it shows and how."""

from collections.abc import Callable
from functools import partial

from desktop_search.records.results import Order
from desktop_search.ui.finding.filter_picker import FilterPicker
from desktop_search.ui.finding.hit_list import Modifier
from desktop_search.ui.finding.page import SearchPage
from desktop_search.ui.finding.unread import UnreadOffer
from desktop_search.ui.picker import Picker
from desktop_search.ui.services import Services


def handle_list_actions(services: Services, page: SearchPage, picker: Picker, unread: UnreadOffer) -> None:
    hits, session = page.hits, page.session

    def current(action: Callable[..., object], *arguments: object) -> Callable[[], None]:
        return lambda: session.when_current(partial(action, *arguments))

    def select_all() -> None:
        hits.select_all(session.listing.results.total > 0 and not session.listing.request.is_blank)

    def toggle_compact() -> None:
        page.filler.forms.toggle_compact(session.listing)
        page.show_form()

    def toggle_grid() -> None:
        if session.listing.request.is_blank:
            services.say("Type a search, such as “photos”, to see its hits as a grid")
        else:
            page.filler.forms.toggle_grid(session.listing)
            page.show_form()

    hits.all_wanted.connect(services.keymap["select_all"].trigger)
    services.keymap.handle(
        page,
        next_hit=current(hits.step_lines, 1),
        previous_hit=current(hits.step_lines, -1),
        select_next=current(hits.step_lines, 1, Modifier.ShiftModifier),
        select_previous=current(hits.step_lines, -1, Modifier.ShiftModifier),
        pass_next=current(hits.step_lines, 1, Modifier.ControlModifier),
        pass_previous=current(hits.step_lines, -1, Modifier.ControlModifier),
        toggle_selected=current(hits.toggle_selected),
        select_all=current(select_all),
        next_page=current(hits.turn_page, 1),
        previous_page=current(hits.turn_page, -1),
        filter=FilterPicker(services, page, picker).open,
        unread_files=lambda: unread.take(page.box.text()),
        reverse_sort=lambda: page.sort_by(session.request.order, not session.request.reverse),
        toggle_compact=current(toggle_compact),
        toggle_grid=current(toggle_grid),
        toggle_preview=page.toggle_preview,
        **{f"sort_{order.value}": partial(page.sort_by, order) for order in Order},
    )
