"""Carries out the actions that open the selected hits or hand them over."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from desktop_search.engine.copies import portable_name
from desktop_search.opening.places import Place
from desktop_search.records.counting import counted
from desktop_search.records.results import Hit
from desktop_search.ui.choosers import choose_destination, choose_folder
from desktop_search.ui.finding.batch import HitBatch
from desktop_search.ui.finding.export import export_hits
from desktop_search.ui.finding.filters import without_filters
from desktop_search.ui.finding.hit_copier import HitCopier
from desktop_search.ui.finding.hit_opener import HitOpener
from desktop_search.ui.finding.page import SearchPage
from desktop_search.ui.finding.rows import PastSearch
from desktop_search.ui.handover.destinations import Destination, FolderDestination, ZipDestination
from desktop_search.ui.handover.dialog import HandoverDialog
from desktop_search.ui.picker import Picker
from desktop_search.ui.services import Services

_NAMING_WORDS = 6


class FileCommands:
    """The handlers of the actions that take the whole selection."""

    def __init__(self, services: Services, page: SearchPage, picker: Picker) -> None:
        self._services, self._page = services, page
        self.opener, self.copier = opener, copier = HitOpener(services, picker), HitCopier(services)
        on_batch, current = self._on_batch, page.session.when_current
        services.keymap.handle(
            page,
            open=lambda: current(self._open),
            open_with=on_batch(opener.offer_programs),
            reveal=on_batch(opener.reveal),
            copy_path=on_batch(copier.copy_paths),
            copy_place=on_batch(partial(copier.copy_paths, with_places=True)),
            copy_files=on_batch(copier.copy_files),
            copy_to_folder=on_batch(self._copy_to_folder),
            copy_to_zip=on_batch(self._copy_to_zip),
            export=lambda: current(self._export),
        )
        page.hits.dragged.connect(on_batch(lambda batch: copier.drag(batch, page.hits)))
        page.preview.contents.chosen.connect(lambda hit: opener.open(HitBatch([hit])))

    def note_search(self) -> None:
        """A search counts once it has led somewhere."""
        if self._services.settings.history:
            self._services.memory.note_search(self._page.session.listing.request.text)

    def _batch(self) -> HitBatch:
        hits, preview, listing = self._page.hits, self._page.preview, self._page.session.listing
        cursor = hits.selected
        previewed = cursor if isinstance(cursor, Hit) and preview.shows(cursor) else None
        request = listing.request if hits.is_all_selected else None
        return HitBatch(
            hits.selected_hits, request, listing.results.total, previewed, Place(*preview.place())
        )

    def _on_batch(self, action: Callable[[HitBatch], object]) -> Callable[[], None]:
        return lambda: self._page.session.when_current(lambda: self._act(action))

    def _act(self, action: Callable[[HitBatch], object]) -> None:
        if (batch := self._batch()).listed:
            self.note_search()
            action(batch)

    def _open(self) -> None:
        if isinstance(search := self._page.hits.selected, PastSearch) and not self._page.hits.selected_hits:
            self._page.box.write(search.query)
        else:
            self._act(self._open_hits)

    def _open_hits(self, batch: HitBatch) -> None:
        if self._services.settings.history and batch.count == 1:
            self._services.memory.note_opened(self._page.session.listing.request.text, batch.listed[0])
        self.opener.open(batch)

    def _copy_to_folder(self, batch: HitBatch) -> None:
        title = f"Copy {counted(batch.count, 'hit')} into a folder"
        choose_folder(self._page, title, partial(self._hand_over, batch, FolderDestination))

    def _copy_to_zip(self, batch: HitBatch) -> None:
        title = f"Copy {counted(batch.count, 'hit')} into a zip"
        then = partial(self._hand_over, batch, ZipDestination)
        choose_destination(self._page, title, self._file_name("zip"), then, replaces=False)

    def _file_name(self, extension: str) -> str:
        """The query's words tell one handover from the next."""
        words = re.findall(r"\w+", without_filters(self._page.session.listing.request.text))
        return portable_name(f"{' '.join(words[:_NAMING_WORDS]) or 'hits'}.{extension}")

    def _hand_over(self, batch: HitBatch, kind: Callable[[Path], Destination], path: str) -> None:
        HandoverDialog(self._services, self._page).start(batch, lambda: kind(Path(path)))

    def _export(self) -> None:
        """One selected hit is only where the cursor stands, so then all are meant."""
        services, batch, request = self._services, self._batch(), self._page.session.listing.request
        title = f"Export {counted(batch.count, 'selected hit')}"
        if batch.count <= 1:
            if request.is_blank:
                services.say("Type a search to export its hits")
                return
            batch, title = HitBatch([], request), "Export all the hits"

        def export_to(path: str) -> None:
            services.say("Exporting…")
            services.errands.run(
                lambda: export_hits(batch.hits(services.engine, snippets=True), path),
                lambda count: services.say(f"Exported {counted(count, 'hit')} to {os.path.basename(path)}"),
            )

        choose_destination(self._page, title, self._file_name("csv"), export_to)
