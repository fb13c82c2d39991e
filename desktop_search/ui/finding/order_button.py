"""The button that says how the hits are sorted, and offers the other orders."""

from PySide6.QtWidgets import QMenu

from desktop_search.records.results import Order
from desktop_search.ui.finding.session import SearchRequest
from desktop_search.ui.keymap import Keymap
from desktop_search.ui.look.controls import Button

_REVERSED = {
    Order.RELEVANCE: "Least relevant first",
    Order.DATE: "Oldest first",
    Order.NAME: "From Z to A",
    Order.SIZE: "Smallest first",
}


class OrderButton(Button):
    """The button that names the order of the hits, and offers the others."""

    def __init__(self, keymap: Keymap) -> None:
        super().__init__(role="quiet")
        self.setProperty("chevron", True)
        self.describe(SearchRequest())
        self.setMenu(menu := QMenu(self))
        menu.addActions([keymap[f"sort_{order.value}"] for order in Order])
        menu.addSeparator()
        menu.addActions([keymap[name] for name in ("reverse_sort", "toggle_compact", "toggle_grid")])

    def describe(self, request: SearchRequest) -> None:
        order = request.shown_order
        self.set_text(_REVERSED[order] if request.reverse else f"By {order.value}")
