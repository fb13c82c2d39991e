"""Fetches the selected hit's preview, and keeps its heading, its list of passages and its view in step."""

from threading import Event

from PySide6.QtCore import Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from desktop_search.records.document import Kind, Unit
from desktop_search.records.results import Hit, Relatives
from desktop_search.ui.look.controls import column
from desktop_search.ui.preview.attachment_strip import AttachmentStrip
from desktop_search.ui.preview.header import Header
from desktop_search.ui.preview.hit_text import HitText, Spot
from desktop_search.ui.preview.passage_list import PassageList, spoken_passage
from desktop_search.ui.preview.views import ViewStack
from desktop_search.ui.services import Services

_NO_RELATIVES = Relatives(None, [], 0)


class PreviewPane(QFrame):
    """The pane that shows the selected hit: a heading, a list of passages and a view."""

    left = Signal()
    """The focus should go back to the search box."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._subject: tuple[object, ...] = ()
        """Tells whether a hit would look the same as the one on show."""
        self._generation = -1
        self._relatives = _NO_RELATIVES
        self._spot: Spot | None = None
        self.header, self.passages = Header(services.keymap), PassageList(services)
        self.views, self.attachments = ViewStack(services), AttachmentStrip()
        self.text, self.pages, self.contents = self.views.text, self.views.pages, self.views.contents
        self.message = self.views.message
        layout = column(self.header, self.passages, self.views, self.attachments, spacing=0)
        layout.setStretchFactor(self.passages, 2)
        layout.setStretchFactor(self.views, 3)
        self.setLayout(layout)
        self.setProperty("role", "panel")
        self.setAccessibleName("Preview")
        self.setMinimumSize(240, 120)
        self.passages.setMinimumHeight(100)
        self.views.setMinimumHeight(1)  # in a low window it gives way, so that no line is squashed
        self.passages.chosen.connect(self.views.go_to)
        self.attachments.chosen.connect(self.contents.chosen)
        self.views.arrived.connect(self._describe_spot)
        self.views.noted.connect(self.header.set_note)
        self.views.failed.connect(self.clear)
        self.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.header.fit(self.width())

    def clear(self, message: str = "") -> None:
        self._services.searches.cancel("preview")
        self._subject, self._spot = (), None
        self.header.hide()
        self._close_passages()
        self.attachments.show_attachments([])
        self.views.clear(message)

    def show_hit(self, hit: Hit, query: str, generation: int) -> None:
        subject = (*_looks_of(hit), query)
        if (subject, generation) == (self._subject, self._generation):
            self._services.searches.cancel("preview")
            self.header.describe(hit, self._relatives)
            return

        cancel = Event()

        def read() -> tuple[HitText | None, Relatives]:
            engine = self._services.engine
            preview = engine.preview(hit, query, as_you_type=True, cancel=cancel)
            may_have_relatives = hit.kind is Kind.FOLDER or hit.has_attachments or hit.member is not None
            relatives = engine.relatives(hit) if may_have_relatives else _NO_RELATIVES
            return HitText(hit, preview) if preview else None, relatives

        def show(found: tuple[HitText | None, Relatives]) -> None:
            (hit_text, self._relatives), shown = found, self.views.shown
            if hit_text is None:
                self.clear(f"This {'folder' if hit.kind is Kind.FOLDER else 'file'} has left the index.")
                return
            is_unchanged = (
                shown and subject == self._subject and shown[1].passage_count == hit_text.passage_count
            )
            if hit.kind is Kind.FOLDER:  # its contents can change while it stays the same
                self.contents.show_contents(self._relatives.contents, self._subject[:1] == subject[:1])
            self._subject, self._generation = subject, generation
            self.header.describe(hit, self._relatives)
            self.attachments.show_attachments(self._relatives.contents if hit.has_attachments else [])
            if is_unchanged and hit.kind is not Kind.FOLDER:
                # Even an unchanged file is read anew, to let go of the index's old files.
                self.views.shown, self.passages.hit_text = (hit, hit_text), hit_text
                return
            self._spot = None
            self.header.show()
            self.header.set_note(f"Not read in full: {hit_text.problem}." if hit_text.problem else "")
            self.views.open(hit, hit_text)
            self.passages.fill(hit_text, hit_text.best_passage)

        self._services.searches.run(read, show, failed=self.clear, topic="preview", cancel=cancel)

    def shows(self, hit: Hit) -> bool:
        return self._subject[:-1] == _looks_of(hit)

    def place(self) -> tuple[int | None, int | None]:
        """The page and line of the current passage, as a snippet gives them, once the user has moved it."""
        shown, spot = self.views.shown, self._spot
        if not shown or not spot or spot.passage == shown[1].best_passage:
            return None, None
        unit = shown[1].unit
        return spot.page if unit >= Unit.PAGE else None, spot.line if unit is Unit.LINE else None

    def step_passage(self, step: int) -> None:
        """Goes to another passage, in the list's order while that is open, and otherwise in the file's."""
        if not self.passages.isHidden():
            self.passages.step(step)
        elif self.views.shown and self.views.passage is not None:
            self.views.go_to((self.views.passage + step) % self.views.shown[1].passage_count)

    def toggle_passages(self) -> None:
        if self.passages.table.hasFocus():
            self._close_passages()
            return
        if self.passages.isHidden():
            self.passages.show()
            self.passages.fill(self.views.shown[1] if self.views.shown else None, self.views.passage)
            if self.views.passage is not None:  # the list takes room from the view
                self.views.go_to(self.views.passage)
        self.passages.setFocus()

    def toggle_focus(self) -> None:
        if _holds_focus(self.views):
            self.left.emit()
        elif view := self.views.readable:
            view.setFocus()

    def go_back(self) -> bool:
        """Leaves the view, or closes the passages or the reasons for the rank. False if none applies."""
        if _holds_focus(self) and not _holds_focus(self.passages):
            self.left.emit()
        elif self.passages.isVisible():
            self._close_passages()
        elif self.header.ranking.isVisible():
            self._services.keymap["explain"].trigger()
        else:
            return False
        return True

    def _close_passages(self) -> None:
        if _holds_focus(self):
            self.left.emit()
        self.passages.hide()
        self.passages.fill(None, None)

    def _describe_spot(self, spot: Spot | None) -> None:
        has_moved, self._spot = self._spot is not None, spot
        if not spot or not self.views.shown:
            self.header.set_count("")
            return
        count = self.views.shown[1].passage_count
        text = " · ".join(filter(None, (spot.place, f"passage {spot.passage + 1:,} of {count:,}")))
        self.header.set_count(text, has_others=count > 1)
        if has_moved and QAccessible.isActive() and not self.passages.table.hasFocus():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, spoken_passage(spot)))


def _looks_of(hit: Hit) -> tuple[object, ...]:
    return hit.path, hit.member, hit.modified, hit.size, hit.snippet


def _holds_focus(part: QWidget) -> bool:
    focused = part.window().focusWidget()
    return focused is not None and part.isAncestorOf(focused)
