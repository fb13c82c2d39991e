"""Keeps the results in step with what is typed and with the index."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event

from PySide6.QtCore import QObject, Signal

from desktop_search.records.results import Hit, Order, Results
from desktop_search.ui.finding.opened import find_opened
from desktop_search.ui.services import Services

FIRST_PAGE = 12
"""About a screenful: each hit costs a snippet, on every keystroke."""
LATER_PAGE = 50
EVERY_FILE = "size:>=0"
_FIRST_PATIENCE = 0.15
"""The seconds after which a sweep shows the hits that it has."""


@dataclass(frozen=True)
class SearchRequest:
    """What is typed, and how its hits are wanted."""

    text: str = ""
    order: Order = Order.RELEVANCE
    explain: bool = False
    reverse: bool = False

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    @property
    def query(self) -> str:
        return EVERY_FILE if self.is_blank else self.text

    @property
    def shown_order(self) -> Order:
        """Without a query, no file is more relevant than another."""
        return Order.DATE if self.is_blank and self.order is Order.RELEVANCE else self.order


@dataclass(frozen=True)
class Listing:
    """The results of a request, or the reason that there are none."""

    request: SearchRequest = field(default_factory=SearchRequest)
    results: Results = field(default_factory=Results)
    error: str | None = None
    opened: Hit | None = None
    """The hit that was last opened for this query. It may lie past those in `results`."""


def identity(hit: Hit) -> tuple[str, str | None]:
    return hit.path, hit.member


class Session(QObject):
    """The current request and its results, kept in step with what is typed and with the index."""

    replaced = Signal()
    """The listing answers a new request."""
    revised = Signal()
    """The listing answers the same request anew."""
    extended = Signal()

    def __init__(self, services: Services, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self._lane = services.searches
        self.first_page = FIRST_PAGE
        self.request = SearchRequest()
        self.listing = Listing()
        self._waiting: list[Callable[[], object]] | None = None
        """What to do once the request is answered. None when it has been."""
        self._uses_meaning = False
        self._is_fetching = False
        self._has_index_changed = False
        self._patience = _FIRST_PATIENCE

    @property
    def is_current(self) -> bool:
        return self._waiting is None

    def ask(self, request: SearchRequest) -> None:
        self.request, self._uses_meaning, self._is_fetching, self._has_index_changed = (
            request,
            False,
            False,
            False,
        )
        self._patience = _FIRST_PATIENCE
        waiting: list[Callable[[], object]] = []
        self._waiting = waiting

        def show(listing: Listing) -> None:
            if self._waiting is waiting:
                self._waiting = None
            self.listing = listing
            self.replaced.emit()
            for action in waiting:
                action()
            self._catch_up()

        self._lane.cancel("revision", "chips", "completions", "preview")
        self._fetch("search", 0, self.first_page, show)

    def when_current(self, action: Callable[[], object]) -> None:
        """Runs `action` on the hits for what is typed at this moment, as soon as they are listed."""
        if self._waiting is None:
            action()
        else:
            self._waiting.append(action)
            self._lane.keep("search")

    def refresh(self) -> None:
        """Never interrupts a search under way, or an index that keeps changing would starve them all."""
        self._has_index_changed = True
        self._catch_up()

    def add_meaning(self) -> None:
        if self._services.settings.meaning and not self._uses_meaning and not self.request.is_blank:
            self._uses_meaning = True
            self.refresh()

    def fetch_more(self) -> None:
        if self.is_current and not self._is_fetching and self.listing.results.has_more:
            self._is_fetching = True
            self._fetch("revision", len(self.listing.results.hits), LATER_PAGE, self._extend)

    def _catch_up(self) -> None:
        is_unfinished = self.listing.results.is_unfinished
        if (self._has_index_changed or is_unfinished) and self.is_current and not self._is_fetching:
            if is_unfinished:  # each change of the index starts a sweep again, and it must still end
                self._patience *= 2
            self._has_index_changed, self._is_fetching = False, True
            self._fetch("revision", 0, max(self.first_page, len(self.listing.results.hits)), self._revise)

    def _revise(self, listing: Listing) -> None:
        self.listing, self._is_fetching = listing, False
        self.revised.emit()
        self._catch_up()

    def _extend(self, page: Listing) -> None:
        if page.error:
            self._revise(page)
            return
        old = self.listing.results
        listed = set(map(identity, old.hits))  # pages overlap if the index changed between them
        hits = old.hits + [hit for hit in page.results.hits if identity(hit) not in listed]
        corrected = old.corrected or page.results.corrected
        results = replace(old, hits=hits, has_more=page.results.has_more, corrected=corrected)
        self.listing, self._is_fetching = replace(self.listing, results=results), False
        self.extended.emit()
        self._catch_up()

    def _fetch(self, topic: str, offset: int, limit: int, then: Callable[[Listing], None]) -> None:
        engine, request = self._services.engine, self.request
        fold_copies, meaning = self._services.settings.fold_copies, self._uses_meaning
        cancel, patience = Event(), None if offset else self._patience
        is_head = not offset and request.order is Order.RELEVANCE and not request.reverse
        opened = self._services.memory.opened_for(request.text) if is_head else None

        def search(offset: int, limit: int, snippets: bool) -> Results:
            return engine.search(
                request.text,
                limit,
                as_you_type=True,
                snippets=snippets,
                offset=offset,
                order=request.order,
                reverse=request.reverse,
                explain=request.explain,
                fold_copies=fold_copies,
                meaning=meaning,
                cancel=cancel,
                patience=patience,
            )

        def make_listing() -> Listing:
            if request.is_blank:
                order, reverse = request.shown_order, request.reverse
                return Listing(
                    request, engine.search(EVERY_FILE, limit, offset=offset, order=order, reverse=reverse)
                )
            results = search(offset, limit, True)
            return Listing(request, results, opened=find_opened(opened, results, search) if opened else None)

        self._lane.run(
            make_listing,
            then,
            failed=lambda message: then(Listing(request, error=message)),
            topic=topic,
            cancel=cancel,
        )
