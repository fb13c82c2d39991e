"""Offers the filters that would narrow the matches: types, dates, ranges of years, and folders."""

from functools import partial

from desktop_search.records.results import Facet, Facets
from desktop_search.ui.finding.filters import filters_in, spoken_filter
from desktop_search.ui.finding.page import SearchPage
from desktop_search.ui.picker import Choice, Picker
from desktop_search.ui.services import Services


class FilterPicker:
    """A searchable list of the filters that would narrow the matches."""

    def __init__(self, services: Services, page: SearchPage, picker: Picker) -> None:
        self._services, self._page, self._picker = services, page, picker

    def open(self) -> None:
        query = self._page.session.request.query
        self._services.searches.run(
            lambda: self._services.engine.facets(query, True), self._offer, topic="offer"
        )

    def _offer(self, facets: Facets) -> None:
        active = filters_in(self._page.box.text())

        def choices(group: list[Facet], sort: str) -> list[Choice]:
            return [
                self._choice(f"{facet.label} ({facet.matches:,})", sort, facet.filter)
                for facet in group
                if facet.filter not in active
            ]

        years = sorted(facet.label for facet in facets.dates if facet.label.isdigit())
        ranges = [Choice("From one year to another…", "Date", partial(self._offer_starts, years))]
        self._picker.offer(
            "Filter by type, date or folder",
            [self._choice(f"Remove {spoken_filter(old)}", "", old) for old in active]
            + choices(facets.types, "Type")
            + choices(facets.dates, "Date")
            + (ranges if len(years) > 1 else [])
            + choices(facets.folders, "Folder"),
        )

    def _offer_starts(self, years: list[str]) -> None:
        starts = [Choice(year, "", partial(self._offer_ends, years[at:])) for at, year in enumerate(years)]
        self._picker.offer("From which year?", starts)

    def _offer_ends(self, years: list[str]) -> None:
        ends = [self._choice(year, "", f"date:{years[0]}..{year}") for year in years[1:]]
        self._picker.offer(
            f"From {years[0]} to which year?", [*ends, self._choice("Now", "", f"date:>={years[0]}")]
        )

    def _choice(self, title: str, detail: str, filter_text: str) -> Choice:
        return Choice(title, detail, partial(self._page.toggle_filter, filter_text))
