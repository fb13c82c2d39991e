"""Lays out the search page and keeps its parts in step with the session."""

from dataclasses import replace
from itertools import pairwise
from threading import Event

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QStackedLayout, QWidget

from desktop_search.records.results import Facets, Hit, Order
from desktop_search.records.unread import UnreadCounts
from desktop_search.settings.actions import Group
from desktop_search.settings.values import Settings
from desktop_search.ui.finding.advice import Advice, advice_on, emptiness_of, search_hint, summary_of
from desktop_search.ui.finding.box import SearchBox
from desktop_search.ui.finding.chips import Chips
from desktop_search.ui.finding.filters import toggled
from desktop_search.ui.finding.hit_list import HitList
from desktop_search.ui.finding.interpretation import InterpretationLine, filtered_query
from desktop_search.ui.finding.list_filler import ListFiller
from desktop_search.ui.finding.order_button import OrderButton
from desktop_search.ui.finding.rows import PastSearch
from desktop_search.ui.finding.session import Session
from desktop_search.ui.look import controls
from desktop_search.ui.look.controls import Button, column, frame, label, row, rule
from desktop_search.ui.preview.pane import PreviewPane
from desktop_search.ui.services import Services

_PAUSE_MS = 140
"""After this long without a keystroke, the engine has time for more than the hits."""
_NARROW_WIDTH, _STACKED_HEIGHT = 720, 420
"""In a narrow window the preview goes under the hits, unless it is too low to hold both."""


class SearchPage(QWidget):
    """The page with the search box, the list of hits and the preview."""

    summarised = Signal(str)
    unread_counted = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.session = Session(services, self)
        self.advice = Advice()
        self.box = SearchBox(
            services.theme, lambda key: self.session.is_current and self.hits.step_sideways(key)
        )
        self.interpretation = InterpretationLine(
            lambda: self.session.when_current(self.filter_as_interpreted)
        )
        self.chips = Chips()
        self.hits = HitList(services.theme, services.thumbnails)
        self.filler = ListFiller(self.session, self.hits, services.memory)
        self.preview = PreviewPane(services)
        self.notice = label(wraps=True)
        self.empty_title, self.empty_text = label(role="title"), label(role="muted", wraps=True)
        self._order = OrderButton(services.keymap)
        self._offer = Button(on_press=services.keymap["accept_suggestion"].trigger, role="link")
        self._why = controls.action_button(services.keymap, "why", "Why isn’t my file here?")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._lay_out()
        self._connect()
        self.sort_by(Order.RELEVANCE)

    def sort_by(self, order: Order, reverse: bool = False) -> None:
        self.session.ask(replace(self.session.request, order=order, reverse=reverse))

    def show_form(self) -> None:
        self._show_listing(keeps_place=True)

    def toggle_filter(self, chosen: str) -> None:
        self.box.write(toggled(self.box.text(), chosen))

    def filter_as_interpreted(self) -> None:
        if query := filtered_query(self.session.listing.results):
            self.box.write(query)

    def go_to(self, origin: Hit, hit: Hit, remark: str) -> None:
        self.filler.go_to(origin, hit, remark)

    def toggle_preview(self) -> None:
        self.preview.setVisible(self.preview.isHidden())
        self._services.memory.keep_layout(preview="hidden" if self.preview.isHidden() else "shown")
        self._follow_selection()

    def go_back(self) -> bool:
        """Closes what is open in the preview, or else clears the selection or the query, if there is any."""
        if self.preview.go_back():
            return True
        if self.hits.selection:
            self.hits.step(0)
            return True
        if had_query := bool(self.box.text()):
            self.box.write("")
        return had_query

    def showEvent(self, event: QShowEvent) -> None:
        self.session.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        self.preview.clear()  # it holds the index's files open
        self._services.thumbnails.clear()
        self._services.memory.keep_layout(splitter=self._splitter.saveState().toHex().toStdString())

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_upright = self.height() >= min(_STACKED_HEIGHT, self.width() * 2 // 3)
        way = (
            Qt.Orientation.Vertical
            if self.width() < _NARROW_WIDTH and is_upright
            else Qt.Orientation.Horizontal
        )
        if way != self._splitter.orientation():
            self._splitter.setOrientation(way)
            self._splitter.setSizes([5500, 4500])

    def _lay_out(self) -> None:
        keymap, layout = self._services.keymap, self._services.memory.layout
        menu_button = controls.icon_button("menu", "Menu", 18)
        menu_button.setMenu(menu := QMenu(self))
        for group in (Group.FILE, Group.SEARCH, Group.VIEW):
            menu.addMenu(keymap.menu(group, menu))
        menu.addSeparator()
        menu.addActions(keymap.menu(Group.APP, menu).actions())
        self._file_menu = keymap.menu(Group.FILE, self)

        notice = frame(row(self.notice, self._offer, margins=(12, 6, 4, 6)), "notice")
        self._notice_bar = frame(row(notice, margins=(8, 8, 8, 2)))
        self._notice_bar.hide()
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._splitter.addWidget(self.hits)
        self._splitter.addWidget(self.preview)
        self._splitter.setSizes([4800, 5200])
        self._splitter.restoreState(QByteArray.fromHex(layout.get("splitter", "").encode()))
        self.preview.setHidden(layout.get("preview") == "hidden")
        self._body = QStackedLayout()
        self._body.addWidget(self._splitter)
        self._body.addWidget(controls.centered_message(self.empty_title, self.empty_text, label(), self._why))

        search = row(controls.glyph("search", 20), self.box, menu_button, spacing=6, margins=(16, 12, 12, 8))
        filters = row(self.interpretation, self.chips, self._order, margins=(18, 0, 12, 9))
        page = column(search, filters, rule(), self._notice_bar, self._body, spacing=0)
        page.setStretchFactor(self._body, 1)
        self.setLayout(page)
        self.setFocusProxy(self.box)
        above = (self.box, self.interpretation.offer, *self.chips.buttons, self._order, self._offer)
        for earlier, later in pairwise((*above, self.hits, self._why, menu_button)):
            self.setTabOrder(earlier, later)

    def _connect(self) -> None:
        services, session = self._services, self.session
        services.keymap.outrank(self.box)
        self.box.textChanged.connect(self._on_typed)
        self.chips.chosen.connect(self.toggle_filter)
        self.hits.moved.connect(self._follow_selection)
        self.hits.selection_changed.connect(self._summarise)
        self.hits.nearing_end.connect(session.fetch_more)
        self.hits.doubleClicked.connect(lambda: services.keymap["open"].trigger())
        self.hits.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.hits.customContextMenuRequested.connect(
            lambda point: self._file_menu.popup(self.hits.viewport().mapToGlobal(point))
        )
        self._pause.timeout.connect(self._on_pause)
        session.replaced.connect(lambda: self._show_listing(keeps_place=False))
        session.revised.connect(self._on_revised)
        session.extended.connect(lambda: self._show_rows(keeps_place=True))
        services.memory.searches_changed.connect(self._on_revised)
        services.monitor.index_changed.connect(self._refresh)
        services.monitor.progress_changed.connect(self._describe_emptiness)
        services.follow_settings(self._refresh)

    def _refresh(self, _: Settings | None = None) -> None:
        if self.isVisible():
            self.session.refresh()

    def _on_typed(self, text: str) -> None:
        self._pause.stop()
        self.session.ask(replace(self.session.request, text=text))

    def _on_revised(self) -> None:
        # The head of the recent files is a place, not a file: it should not sink as newer ones arrive.
        is_at_head = self.session.listing.request.is_blank and self.hits.selected_number == 0
        self._show_listing(keeps_place=not is_at_head or bool(self.hits.selection))

    def _show_listing(self, keeps_place: bool) -> None:
        self._show_rows(keeps_place)
        self._order.describe(self.session.listing.request)
        self._summarise()
        if not self._pause.isActive():
            self._pause.start()

    def _summarise(self) -> None:
        hits = self.hits
        selected = len(hits.selected_hits) if hits.selection else 0
        self.summarised.emit(summary_of(self.session.listing, selected, hits.is_all_selected))

    def _show_rows(self, keeps_place: bool) -> None:
        self.filler.fill(keeps_place)
        self._describe_emptiness()
        self._body.setCurrentIndex(0 if self.hits.rows else 1)
        advice = advice_on(self.session.listing, self._services.monitor.notice or "")
        if advice != self.advice:
            self.advice = advice
            self.notice.setText(advice.text)
            self._offer.set_text(f"{advice.offer}   {self._services.keymap.key_text('accept_suggestion')}")
            self._offer.setVisible(bool(advice.offer))
            self._notice_bar.setVisible(bool(advice.text))

    def _describe_emptiness(self) -> None:
        if not self.hits.rows:
            title, text = emptiness_of(self.session.listing, self._services.monitor.progress)
            self.empty_title.setText(title)
            self.empty_text.setText(text)
            self._why.setVisible(not self.session.listing.error)

    def _on_pause(self) -> None:
        if not self.session.is_current or not self.isVisible():
            return
        engine, lane, listing = self._services.engine, self._services.searches, self.session.listing
        text = listing.request.text
        self._follow_selection()
        key = "" if self.advice.offer else self._services.keymap.key_text("accept_suggestion")
        self.interpretation.describe(listing.results.interpretations, key)

        def show_survey(found: tuple[Facets, UnreadCounts]) -> None:
            self.chips.show_facets(text, found[0], listing.results.total)
            self.unread_counted.emit(found[1])

        if listing.error or listing.results.is_unfinished:
            show_survey((Facets([], [], []), UnreadCounts()))
            return
        completing, counting = Event(), Event()
        lane.run(
            lambda: engine.complete(text, 1, cancel=completing),
            lambda found: self.box.suggest(found[0] if found else ""),
            topic="completions",
            cancel=completing,
        )
        lane.run(
            lambda: engine.survey(listing.request.query, True, cancel=counting),
            show_survey,
            topic="chips",
            cancel=counting,
        )
        self.session.add_meaning()
        if self.hits.verticalScrollBar().maximum() == 0:  # a tall window has room for more than one page
            self.session.fetch_more()

    def _follow_selection(self) -> None:
        listing = self.session.listing
        if listing.results.is_unfinished:  # a preview would hold up the hits until the sweep had ended
            self.preview.clear("The preview opens when the search has finished.")
        elif isinstance(hit := self.hits.selected, Hit) and self.preview.isVisible():
            self.preview.show_hit(hit, listing.request.text, listing.results.generation)
        elif isinstance(search := self.hits.selected, PastSearch):
            self.preview.clear(search_hint(search, self._services.keymap.key_text))
        else:
            self.preview.clear()
