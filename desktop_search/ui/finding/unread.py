"""Says which unread files could change the count, and has them read or lists them."""

import os
from functools import partial

from PySide6.QtCore import QObject, Signal

from desktop_search.records.counting import counted
from desktop_search.records.places import shown_member
from desktop_search.records.unread import UnreadCounts, UnreadFile
from desktop_search.ui.picker import Choice, Picker
from desktop_search.ui.services import Services

_MOST_LISTED = 500


class UnreadOffer(QObject):
    """The files that the query on show could not search, and what its key does about them."""

    changed = Signal(list)
    """With the words to show beside the count, in full and in short."""
    file_chosen = Signal(object)

    def __init__(self, services: Services, picker: Picker) -> None:
        super().__init__(picker)
        self._services, self._picker = services, picker

    def describe(self, unread: UnreadCounts) -> None:
        groups = ((unread.scans, "scan"), (unread.pictures, "picture"))
        parts = [counted(count, noun) for count, noun in groups if count]
        parts += [counted(unread.others, "other file" if parts else "file")] if unread.others else []
        listing = " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
        offer = "Read scans" if self._can_read(unread) else "Show"
        key = self._services.keymap.key_text("unread_files")
        wordings = (f"{listing} not read · {offer}   {key}", f"{unread.total:,} not read   {key}")
        self.changed.emit([wording.strip() for wording in wordings] if parts else [])

    def take(self, query: str) -> None:
        engine = self._services.engine
        self._services.searches.run(
            lambda: engine.survey(query, True, _MOST_LISTED)[1], self._act, topic="offer"
        )

    def _can_read(self, unread: UnreadCounts) -> bool:
        return unread.can_be_recognised and not self._services.settings.ocr

    def _act(self, unread: UnreadCounts) -> None:
        services = self._services
        if self._can_read(unread):
            news = "Scans and pictures are read from now on. Settings can turn that off"
            services.change(lambda: services.engine.configure("ocr", True), lambda: services.say(news))
        elif unread.total:
            choices = [
                Choice(_name_of(file), file.reason, partial(self.file_chosen.emit, file.path))
                for file in unread.files
            ]
            self._picker.offer(_prompt(unread), choices)
        else:
            services.say("No unread file could change this answer")


def _prompt(unread: UnreadCounts) -> str:
    files = (
        f"The first {len(unread.files)} unread files" if unread.total > len(unread.files) else "Unread files"
    )
    if not unread.scans + unread.pictures:
        return f"{files}. Choose one to learn what would help"
    if unread.can_be_recognised:
        return f"{files}. Scans and pictures are waiting their turn"
    return f"{files}. Scans and pictures need the OCR add-on"


def _name_of(file: UnreadFile) -> str:
    return " › ".join(filter(None, (os.path.basename(file.path), shown_member(file.path, file.member or ""))))
