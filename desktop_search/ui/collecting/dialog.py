"""Shows a collection's progress, and then what became of it."""

import os
from collections.abc import Callable
from functools import partial
from threading import Event

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QProgressBar, QWidget

from desktop_search.engine.opening.files import reveal
from desktop_search.records.counting import counted
from desktop_search.records.places import shown_member
from desktop_search.ui.collecting.collection import CANCELLED, Collection, Item
from desktop_search.ui.collecting.destinations import Destination
from desktop_search.ui.finding.batch import Batch
from desktop_search.ui.lanes import Lane
from desktop_search.ui.look.controls import STRETCH, Button, Line, column, label, row
from desktop_search.ui.services import Services
from desktop_search.ui.wording import legible, legible_text, short_path

_FAILURES_SHOWN = 200
_BAR_STEPS = 1000
_WIDTH = 560


class CollectionDialog(QDialog):
    """A small window of its own, so that searching goes on meanwhile. Closing it cancels the copying."""

    def __init__(self, services: Services, parent: QWidget) -> None:
        super().__init__(parent.window())
        self._services = services
        self._collection: Collection | None = None
        self._cancel = Event()
        self.heading, self.detail = label("Copying…", "title", wraps=True), label(role="muted", wraps=True)
        self._current = Line("muted", Qt.TextElideMode.ElideMiddle)
        self.bar = QProgressBar(textVisible=False, maximum=_BAR_STEPS)
        self.bar.setAccessibleName("Copying")
        self.failures = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.failures.setAccessibleName("Files that were not copied")
        self._show, self._close = Button("Show in folder", self._reveal), Button("Cancel", self.reject)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        parts = (self.heading, self.bar, self._current, self.detail, self.failures)
        buttons = row(STRETCH, self._show, self._close)
        self.setLayout(column(*parts, buttons, spacing=12, margins=(20, 18, 20, 16)))
        for part in (self.detail, self.failures, self._show):
            part.hide()
        self.setWindowTitle("Copy the files")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def start(self, batch: Batch, make_destination: Callable[[], Destination], lane: Lane) -> None:
        # The lane sets an event of its own when the app quits, and then delivers nothing.
        engine, cancel, quitting = self._services.engine, self._cancel, Event()

        def work() -> tuple[Collection, str]:
            hits, omission = batch.files(engine)
            collection = Collection(make_destination(), lambda: cancel.is_set() or quitting.is_set())
            self._collection = collection
            collection.run(hits)
            return collection, omission

        lane.run(
            work,
            lambda outcome: self._show_account(*outcome),
            failed=partial(self._finish, "The files were not copied"),
            topic=f"collection {id(self)}",
            cancel=quitting,
        )
        self._timer.start()
        self._fit()
        self.show()
        self._close.setFocus()

    def reject(self) -> None:
        if self._timer.isActive():
            self._cancel.set()
            self.heading.setText("Cancelling…")
        else:
            super().reject()

    def _show_progress(self) -> None:
        collection = self._collection
        if collection and (done := collection.done) < (total := len(collection.items)):
            self.bar.setValue(int(_BAR_STEPS * (done + collection.share_of_item) / total))
            self._current.setText(f"{done + 1:,} of {total:,}: {legible(collection.items[done].name)}")

    def _show_account(self, collection: Collection, omission: str) -> None:
        items, place = collection.items, short_path(str(collection.destination.path))
        if not collection.list_name and collection.destination.is_one_file:
            self._finish("Cancelled", "No zip was made.")
            return
        failed = [item for item in items if item.problem not in ("", CANCELLED)]
        copied = sum(not item.problem for item in items)
        share = "" if copied == len(items) else f"{copied:,} of "
        heading = f"Copied {share}{counted(len(items), 'file')}"
        if collection.list_name:
            detail = f"They are in {place}, and {collection.list_name} there lists where each came from."
        else:
            detail = f"They are in {place}, but their list could not be written: {collection.list_problem}."
        detail = f"{detail} {omission}".rstrip()
        if failed:
            detail += f"\n\n{counted(len(failed), 'file')} could not be copied:"
            lines = [_failure_line(item) for item in failed[:_FAILURES_SHOWN]]
            self.failures.setPlainText("\n".join(lines + ["…"] * (len(failed) > len(lines))))
            self.failures.setFixedHeight(self.fontMetrics().lineSpacing() * min(3 + len(lines), 12))
            self.failures.show()
        self._show.show()
        self._finish(f"Cancelled. {heading}" if copied + len(failed) < len(items) else heading, detail)

    def _finish(self, heading: str, detail: str) -> None:
        self._timer.stop()
        self.heading.setText(heading)
        self.detail.setText(legible_text(detail))
        self.detail.show()
        self.bar.hide()
        self._current.hide()
        self._close.set_text("Close")
        self._close.setAccessibleDescription(f"{heading}. {self.detail.text()}")
        self._fit()

    def _fit(self) -> None:
        layout = self.layout()
        assert layout
        layout.activate()
        self.resize(_WIDTH, layout.totalHeightForWidth(_WIDTH))

    def _reveal(self) -> None:
        assert self._collection
        destination, name = self._collection.destination, self._collection.list_name
        shown = destination.path if destination.is_one_file else destination.path / name
        self._services.opening.run(lambda: reveal(shown))
        self.accept()


def _failure_line(item: Item) -> str:
    place = os.path.join(item.path, shown_member(item.member)) if item.member else item.path
    return legible(f"{short_path(place)}: {item.problem}")
