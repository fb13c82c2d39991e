"""Says why a file is or is not found, and offers the one thing that would fix it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from desktop_search.records.status import Remedy, Verdict
from desktop_search.ui.choosers import choose_file
from desktop_search.ui.look.controls import STRETCH, Button, column, frame, label, row
from desktop_search.ui.pages.page import Page
from desktop_search.ui.services import Services
from desktop_search.ui.wording import legible, short_path

_OFFERS = {
    Remedy.ADD_FOLDER: "Add its folder",
    Remedy.INCLUDE: "Include it",
    Remedy.CATCH_UP: "Read it now",
    Remedy.RESUME: "Resume indexing",
    Remedy.TURN_ON_OCR: "Read scans and photos",
    Remedy.SEARCH: "Find it",
}


class WhyPage(Page):
    """The page that says why a file is or is not found."""

    search_chosen = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__(services, "Why isn’t this file here?")
        self._path = ""
        """Kept apart from the field, which cannot hold a name that is not UTF-8."""
        self._verdict: Verdict | None = None
        self.file = QLineEdit(placeholderText="Type its path, or drop it on this window")
        self.query = QLineEdit(placeholderText="Optional")
        self.headline, self.sentence = label(role="title"), label(wraps=True)
        self.remedy = Button(on_press=self._apply_remedy, role="primary")
        answer = column(
            self.headline, self.sentence, row(self.remedy, STRETCH), spacing=10, margins=(18,) * 4
        )
        self._answer = frame(answer, "card")
        self.add_section("The file", frame(row(self.file, Button("Choose…", self._choose))))
        self.add_section("The search that should find it", self.query)
        self._body.addSpacing(14)
        self._body.addWidget(self._answer)
        self.setFocusProxy(self.file)
        for field, name in ((self.file, "File"), (self.query, "Search")):
            field.setAccessibleName(name)
            field.setAcceptDrops(False)  # a dropped file is for the window
            field.returnPressed.connect(self._on_enter)
            services.keymap.outrank(field)
        services.monitor.progress_changed.connect(self._ask)

    def begin(self, query: str, path: str = "") -> None:
        self.query.setText(query)
        self._examine(path)

    def _examine(self, path: str) -> None:
        self._path = path
        self.file.setText(short_path(path))
        self._answer.hide()
        self._ask()

    def _choose(self) -> None:
        choose_file(self, "Which file?", self._examine)

    def _on_enter(self) -> None:
        if self.file.text():
            self._examine(self.file.text() if self.file.isModified() else self._path)
        else:
            self._choose()

    def _ask(self) -> None:
        if not self._path or not self.isVisible():
            return
        engine, path, query = self._services.engine, self._path, self.query.text().strip() or None
        self._services.errands.run(lambda: engine.why(path, query), self._show, topic="why")

    def _show(self, verdict: Verdict) -> None:
        is_first = self._answer.isHidden()
        if verdict == self._verdict and not is_first:
            return
        self._verdict = verdict
        self.headline.setText("It is there" if verdict.is_found else "Here is why")
        self.sentence.setText(legible(verdict.sentence))
        self.remedy.setAccessibleDescription(self.sentence.text())
        self.remedy.set_text(f"{_OFFERS[verdict.remedy]}   Enter" if verdict.remedy else "")
        is_editing = self.file.isModified() or (self.query.hasFocus() and not is_first)
        if self.remedy.hasFocus() and not verdict.remedy:
            self.file.setFocus()
        self.remedy.setVisible(verdict.remedy is not None)
        self._answer.show()
        if verdict.remedy and not is_editing and (is_first or self.file.hasFocus()):
            self.remedy.setFocus()

    def _apply_remedy(self) -> None:
        assert self._verdict
        services, argument = self._services, self._verdict.argument
        match self._verdict.remedy:
            case Remedy.ADD_FOLDER:
                services.add_folders(argument)
            case Remedy.INCLUDE:
                services.change(lambda: services.engine.include(argument))
            case Remedy.CATCH_UP:
                services.keymap["catch_up"].trigger()
            case Remedy.RESUME:
                services.configure("paused", False)
            case Remedy.TURN_ON_OCR:
                services.configure("ocr", True)
            case Remedy.SEARCH:
                self.search_chosen.emit(argument)
