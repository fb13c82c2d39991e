"""Fetches the selected hit's preview, chooses a view for it, and moves through its matches."""

from threading import Event

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QStackedLayout

from desktop_search.engine.pictures import PictureRequest
from desktop_search.records.document import Kind, Unit
from desktop_search.records.results import Hit, Relatives
from desktop_search.ui.look.controls import centered_message, column, label
from desktop_search.ui.preview.contents_view import ContentsView
from desktop_search.ui.preview.header import Header
from desktop_search.ui.preview.page_view import PageView, Sheet
from desktop_search.ui.preview.reading import Excerpt, Reading, Spot
from desktop_search.ui.preview.text_view import TextView
from desktop_search.ui.services import Services
from desktop_search.ui.wording import legible_text

_NO_RELATIVES = Relatives(None, [], 0)


class PreviewPane(QFrame):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._shown: tuple[Hit, Reading] | None = None
        self._subject: tuple[object, ...] = ()
        """Tells whether a hit would look the same as the one on show."""
        self._generation = -1
        self._relatives = _NO_RELATIVES
        self._match: int | None = None
        self._spot: Spot | None = None
        self._prefers_text = False
        self._can_draw = False
        self._is_locating = False
        self.header = Header(services.keymap)
        self.text, self.pages = TextView(services.theme), PageView(services.theme)
        self.contents = ContentsView(services.theme)
        self.message = label(role="muted", wraps=True)
        self._blank = centered_message(self.message)
        self._views = QStackedLayout()
        for view in (self._blank, self.text, self.pages, self.contents):
            self._views.addWidget(view)
        layout = column(self.header, self._views, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setProperty("role", "panel")
        self.setAccessibleName("Preview")
        self.setMinimumSize(240, 120)
        self.text.edge_reached.connect(self._slide)
        self.pages.wanted.connect(self._draw)
        self.clear()

    def clear(self, message: str = "") -> None:
        self._services.searches.cancel("preview", "excerpt")
        self._services.drawing.cancel("page")
        self._shown, self._subject, self._spot = None, (), None
        self.header.hide()
        self.pages.reset()
        self.text.show_excerpt(Excerpt())
        self._say(message)

    def show_hit(self, hit: Hit, query: str, generation: int) -> None:
        subject = (hit.path, hit.member, hit.modified, hit.size, hit.snippet, query)
        if self._shown and (subject, generation) == (self._subject, self._generation):
            self._services.searches.cancel("preview")
            self.header.describe(hit, self._relatives)
            return

        cancel = Event()

        def read() -> tuple[Reading | None, Relatives]:
            engine = self._services.engine
            preview = engine.preview(hit, query, as_you_type=True, cancel=cancel)
            may_have_relatives = hit.kind is Kind.FOLDER or hit.has_attachments or hit.member is not None
            return Reading(preview) if preview else None, engine.relatives(
                hit
            ) if may_have_relatives else _NO_RELATIVES

        def show(found: tuple[Reading | None, Relatives]) -> None:
            reading, self._relatives = found
            if reading is None:
                self.clear(f"This {'folder' if hit.kind is Kind.FOLDER else 'file'} has left the index.")
                return
            # Even an unchanged file is read anew, to let go of the index's old files.
            is_unchanged = self._shown and subject == self._subject
            is_unchanged = is_unchanged and self._shown and self._shown[1].match_count == reading.match_count
            if hit.kind is Kind.FOLDER:  # its contents can change while it stays the same
                self.contents.show_contents(self._relatives.contents, self._subject[:1] == subject[:1])
            self._shown, self._subject, self._generation = (hit, reading), subject, generation
            self.header.describe(hit, self._relatives)
            if not is_unchanged or hit.kind is Kind.FOLDER:
                self._match, self._can_draw = reading.best_match, hit.kind in (Kind.PDF, Kind.IMAGE)
                self._spot = None
                self.header.show()
                self.header.set_note(f"Not read in full: {reading.problem}." if reading.problem else "")
                self._open_view()

        self._services.searches.run(read, show, failed=self.clear, topic="preview", cancel=cancel)

    def shows(self, hit: Hit) -> bool:
        return self._subject[:2] == (hit.path, hit.member)

    def place(self) -> tuple[int | None, int | None]:
        """The page and line of the current match, as a snippet gives them, once the user has moved it."""
        if not self._shown or not self._spot or self._spot.match == self._shown[1].best_match:
            return None, None
        unit, spot = self._shown[1].unit, self._spot
        return spot.page if unit >= Unit.PAGE else None, spot.line if unit is Unit.LINE else None

    def go_back(self) -> bool:
        """Closes what was last opened in the preview. False if nothing is open."""
        if is_explaining := self.header.ranking.isVisible():
            self._services.keymap["explain"].trigger()
        return is_explaining

    def step_match(self, step: int) -> None:
        if self._shown and self._match is not None:
            self._match = (self._match + step) % self._shown[1].match_count
            self._go_to_match(is_opening=False)

    def turn(self, screens: int) -> None:
        if isinstance(view := self._views.currentWidget(), QAbstractScrollArea):
            bar = view.verticalScrollBar()
            bar.setValue(bar.value() + screens * max(1, bar.pageStep() * 4 // 5))

    def toggle_pages(self) -> None:
        self._prefers_text = not self._prefers_text
        self._open_view()

    def _draws(self, reading: Reading) -> bool:
        return self._can_draw and not (self._prefers_text and reading.has_text)

    def _open_view(self) -> None:
        if not self._shown:
            return
        hit, reading = self._shown
        self._services.drawing.cancel("page")
        self._services.searches.cancel("excerpt")
        self.pages.reset(is_picture=hit.kind is Kind.IMAGE)
        if self._draws(reading) or reading.has_text:
            self._go_to_match(is_opening=True)
            return
        self.header.set_count("")
        if hit.kind is not Kind.FOLDER:
            clues = "name and tags" if hit.tags or hit.author else "name"
            self._say(f"There is no text to show. This file is found by its {clues}.")
        elif self._relatives.contents:
            self._views.setCurrentWidget(self.contents)
        else:
            self._say("Nothing in this folder is in the index.")

    def _go_to_match(self, is_opening: bool) -> None:
        assert self._shown
        (hit, reading), match = self._shown, self._match
        draws = self._draws(reading)
        is_fresh = is_opening or self._views.currentWidget() is not self.text
        at_hand = set() if is_fresh else {mark.match for mark in self.text.excerpt.marks}

        def locate() -> tuple[Spot | None, Excerpt | None]:
            spot = None if match is None else reading.spot_of(match)
            return spot, None if draws or match in at_hand else reading.excerpt(spot.section if spot else 0)

        def show(found: tuple[Spot | None, Excerpt | None]) -> None:
            (spot, excerpt), self._is_locating = found, False
            self._spot = spot
            count = f"{spot.match + 1:,} of {reading.match_count:,}" if spot else ""
            self.header.set_count(" · ".join(filter(None, (spot and spot.place, count))))
            self._views.setCurrentWidget(self.pages if draws else self.text)
            if draws:
                self.pages.go_to(spot.page if spot else 1, match)
                return
            if excerpt:
                self.text.set_code(hit.kind is Kind.CODE)
                self.text.show_excerpt(excerpt)
            if match is not None:
                self.text.go_to(match)

        self._is_locating = True
        self._services.searches.run(locate, show, failed=self.clear, topic="excerpt")

    def _slide(self, section: int) -> None:
        if self._shown and not self._is_locating:  # the text on show may still be another file's
            reading = self._shown[1]
            self._services.searches.run(lambda: reading.excerpt(section), self.text.slide_to, topic="excerpt")

    def _draw(self, page: int) -> None:
        if not self._shown:
            return
        (hit, reading), width = self._shown, self.pages.pixel_width

        def draw() -> Sheet:
            text, matches = reading.page_text(page)
            if hit.kind is Kind.PDF:
                request = PictureRequest(hit.path, hit.member, width, page, text)
            else:
                request = PictureRequest(hit.path, hit.member, width, frame=page)
            picture = self._services.pictures.draw(request)
            image = QImage(picture.rgba, picture.width, picture.height, QImage.Format.Format_RGBA8888)
            image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)  # Qt paints this fastest
            marks = dict(zip(matches, picture.marks, strict=False)) | reading.scanned_marks(page)
            return Sheet(page, image, picture.page_count, marks, width)

        def fall_back(reason: str) -> None:
            self._can_draw = False
            self._open_view()
            if reading.has_text:
                self.header.set_note(f"Shown as text. {reason}")
            else:
                self._say(f"There is no preview. {reason}")

        self._services.drawing.run(draw, self.pages.add, failed=fall_back, topic="page")

    def _say(self, message: str) -> None:
        self.message.setText(legible_text(message))
        self._views.setCurrentWidget(self._blank)
