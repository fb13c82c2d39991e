"""Shows a handover's progress, and then what became of it."""

import os
from collections.abc import Callable
from functools import partial
from threading import Event

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QProgressBar, QWidget

from desktop_search.opening.files import reveal
from desktop_search.records.counting import counted
from desktop_search.records.places import shown_member
from desktop_search.ui.finding.batch import HitBatch
from desktop_search.ui.handover.destinations import Destination
from desktop_search.ui.handover.handover import CANCELLED, Handover, Item
from desktop_search.ui.look.controls import STRETCH, Button, Line, column, label, row
from desktop_search.ui.services import Services
from desktop_search.ui.wording import legible, legible_text, short_path

_FAILURES_SHOWN = 200
_BAR_STEPS = 1000
_WIDTH = 560


class HandoverDialog(QDialog):
    """A small window of its own, so that searching goes on meanwhile. Closing it cancels the copying."""

    def __init__(self, services: Services, parent: QWidget) -> None:
        super().__init__(parent.window())
        self._services = services
        self._handover: Handover | None = None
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

    def start(self, batch: HitBatch, make_destination: Callable[[], Destination]) -> None:
        # The lane sets an event of its own when the app quits, and then delivers nothing.
        engine, cancel, quitting = self._services.engine, self._cancel, Event()

        def work() -> tuple[Handover, str]:
            hits, omission = batch.files(engine)
            handover = Handover(make_destination(), lambda: cancel.is_set() or quitting.is_set())
            self._handover = handover
            handover.run(hits)
            return handover, omission

        self._services.copying.run(
            work,
            lambda outcome: self._show_account(*outcome),
            failed=partial(self._finish, "The files were not copied"),
            topic=f"handover {id(self)}",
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
        handover = self._handover
        if handover and (done := handover.done) < (total := len(handover.items)):
            self.bar.setValue(int(_BAR_STEPS * (done + handover.share_of_item) / total))
            self._current.setText(f"{done + 1:,} of {total:,}: {legible(handover.items[done].name)}")

    def _show_account(self, handover: Handover, omission: str) -> None:
        items, place = handover.items, short_path(str(handover.destination.path))
        if not handover.list_name and handover.destination.is_one_file:
            self._finish("Cancelled", "No zip was made.")
            return
        failed = [item for item in items if item.problem not in ("", CANCELLED)]
        copied = sum(not item.problem for item in items)
        share = "" if copied == len(items) else f"{copied:,} of "
        heading = f"Copied {share}{counted(len(items), 'file')}"
        if handover.list_name:
            detail = f"They are in {place}, and {handover.list_name} there lists where each came from."
        else:
            detail = f"They are in {place}, but their list could not be written: {handover.list_problem}."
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
        assert self._handover
        destination, name = self._handover.destination, self._handover.list_name
        shown = destination.path if destination.is_one_file else destination.path / name
        self._services.opening.run(lambda: reveal(shown))
        self.accept()


def _failure_line(item: Item) -> str:
    place = os.path.join(item.path, shown_member(item.path, item.member)) if item.member else item.path
    return legible(f"{short_path(place)}: {item.problem}")
