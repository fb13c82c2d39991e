"""The folders and their health, the exclusions, and the files that could not be read."""

import os
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QProgressBar,
    QSizePolicy,
)

from desktop_search.records.counting import counted
from desktop_search.records.places import shown_member
from desktop_search.records.status import (
    ExclusionChange,
    FolderState,
    FolderStatus,
    Problem,
    Progress,
    Status,
)
from desktop_search.settings.values import Settings
from desktop_search.ui.look import controls
from desktop_search.ui.look.controls import STRETCH, Button, Line, Switch, column, label, row
from desktop_search.ui.look.theme import monospace_font
from desktop_search.ui.pages.page import Page, card
from desktop_search.ui.pages.suggestions import Suggestion, suggestions
from desktop_search.ui.picker import DETAIL, Choice, DetailDelegate, Picker
from desktop_search.ui.services import Services
from desktop_search.ui.wording import legible, short_path, size_text, time_left, tooltip

_REFRESH_MS = 500
_MOST_PROBLEMS = 1000
_SUGGESTIONS_IN_A_ROW = 3
_STATES = {
    FolderState.READY: "Up to date",
    FolderState.INDEXING: "Indexing",
    FolderState.PAUSED: "Paused",
    FolderState.OFFLINE: "Offline",
}


class FolderCard(QFrame):
    """A card that shows one chosen folder and its state."""

    def __init__(self, services: Services, path: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        name = Line("strong", Qt.TextElideMode.ElideMiddle)
        name.setText(short_path(path))
        self.state = label(role="small", wraps=True)
        self.offline = Switch(f"Show {short_path(path)} while offline", services.theme)
        self.offline.setToolTip("Keep this folder’s text searchable while its drive is away or locked")
        self.remove = Button("Remove")
        self.remove.setAccessibleName(f"Remove {short_path(path)}")
        self._bar = QProgressBar(textVisible=False)
        words = column(name, self.state, spacing=2)
        offline = label("Show while\noffline", "small")
        offline.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        line = row(controls.glyph("folder", 20), words, offline, self.offline, self.remove)
        line.setStretch(1, 1)
        self.setLayout(column(line, self._bar, margins=(10, 10, 12, 10)))

    def describe(self, folder: FolderStatus, progress: Progress) -> None:
        parts = [_STATES[folder.state], counted(folder.files, "file")]
        is_reading = folder.state is FolderState.INDEXING and folder.pending > 0
        if folder.pending:
            parts.append(f"{folder.pending:,} to read")
        if is_reading and progress.seconds_left is not None:
            parts.append(time_left(progress.seconds_left))
        mounts = (
            f"\n{short_path(path)} is another drive: add it to search it" for path in folder.skipped_mounts
        )
        self.state.setText(" · ".join(parts) + "".join(mounts))
        self._bar.setVisible(is_reading)
        self._bar.setValue(100 * folder.files // max(1, folder.files + folder.pending))


class FoldersPage(Page):
    """The page of folders, exclusions and files that could not be read."""

    file_chosen = Signal(object)

    def __init__(self, services: Services, picker: Picker) -> None:
        super().__init__(services, "Folders")
        self._picker = picker
        self.cards: dict[str, FolderCard] = {}
        self._cards = column()
        self._problems: list[Problem] | None = None
        self._exclusions: tuple[str, ...] | None = None
        self._soon = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._soon.timeout.connect(self._fetch)

        self.totals = label(role="small", wraps=True)
        self._add = controls.action_button(services.keymap, "add_folder", "Add a folder…")
        self._pause = Button(on_press=services.keymap["pause"].trigger)
        buttons = row(self._add, self._pause, STRETCH)
        self.add_section("Searched folders", controls.frame(column(self._cards, buttons, self.totals)))
        self.suggested: dict[Suggestion, Button] = {}
        self._suggestions = QGridLayout()
        for number in range(_SUGGESTIONS_IN_A_ROW):
            self._suggestions.setColumnStretch(number, 1)
        self._also = controls.frame(column(label("Also on this computer", "section"), self._suggestions))
        self._also.hide()
        self._body.addWidget(self._also)

        self.patterns = QPlainTextEdit(placeholderText="Such as *.bak or drafts/", tabChangesFocus=True)
        self.patterns.setAccessibleName("Exclusion patterns")
        self.patterns.setFont(monospace_font())
        self.patterns.setFixedHeight(5 * self.patterns.fontMetrics().lineSpacing() + 20)
        self._apply = Button("Apply", self._apply_patterns)
        advice = "One pattern on each line, as in .gitignore. Keys, passwords, caches and hidden folders "
        advice += "are left out already: a pattern that starts with ! brings one back."
        editor = column(
            self.patterns, row(label(advice, "small", wraps=True), self._apply), margins=(12,) * 4
        )
        self.add_section("Left out", card(editor))

        self.problem_count = label(role="small", wraps=True)
        self.problems = QListWidget()
        self.problems.setUniformItemSizes(True)
        self.problems.setAccessibleName("Files that could not be read")
        self.problems.setItemDelegate(DetailDelegate(self.problems))
        self.problems.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.problems.itemActivated.connect(self._explain_problem)
        self.problem_count.setContentsMargins(8, 6, 8, 6)
        problems = column(self.problem_count, self.problems, spacing=0, margins=(6,) * 4)
        self.add_section("Could not be read", card(problems))

        self.setFocusProxy(self._add)
        services.follow_settings(self._show_settings)
        services.monitor.progress_changed.connect(self._fetch_soon)

    def showEvent(self, event: QShowEvent) -> None:
        self._fetch()
        self._fetch_suggestions()

    def _fetch_suggestions(self) -> None:
        settings = self._services.settings
        self._services.errands.run(lambda: suggestions(settings), self._suggest, topic="suggestions")

    def _suggest(self, found: list[Suggestion]) -> None:
        if found == list(self.suggested):
            return
        if self.focusWidget() in self.suggested.values():
            self._add.setFocus()
        while self.suggested:
            self.suggested.popitem()[1].deleteLater()
        previous = self._pause
        for number, suggestion in enumerate(found):
            button = Button(f"+ {suggestion.title}", partial(self._services.add_folders, *suggestion.folders))
            button.setAccessibleName(f"Add {suggestion.title}")
            button.setToolTip(suggestion.tooltip)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            self._suggestions.addWidget(button, *divmod(number, _SUGGESTIONS_IN_A_ROW))
            self.setTabOrder(previous, button)
            self.suggested[suggestion] = previous = button
        self._also.setVisible(bool(found))

    def _fetch_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _fetch(self) -> None:
        def fail(message: str) -> None:
            self.totals.setText(legible(message))

        self._services.errands.run(
            self._services.engine.status, self._show_status, failed=fail, topic="status"
        )

    def _show_settings(self, settings: Settings) -> None:
        for path in self.cards.keys() - set(settings.folders):
            self._add.setFocus()
            self.cards.pop(path).deleteLater()
        for path in settings.folders:
            if path not in self.cards:
                self._add_card(path)
            self.cards[path].offline.setChecked(path in settings.show_offline)
        if self.isVisible():
            self._fetch_suggestions()
        self._pause.set_text("Resume indexing" if settings.paused else "Pause indexing")
        if settings.exclude != self._exclusions:  # a refused pattern stays, to be mended
            self._exclusions = settings.exclude
            self.patterns.setPlainText("\n".join(settings.exclude))

    def _add_card(self, path: str) -> None:
        self.cards[path] = folder = FolderCard(self._services, path)
        folder.offline.clicked.connect(lambda is_on: self._show_while_offline(path, is_on))
        folder.remove.clicked.connect(lambda: self._confirm_removal(path))
        self._cards.addWidget(folder)
        self.setTabOrder(self._add.previousInFocusChain() or self, folder.offline)
        self.setTabOrder(folder.offline, folder.remove)

    def _show_status(self, status: Status) -> None:
        for folder in status.folders:
            if folder.path in self.cards:
                self.cards[folder.path].describe(folder, status.progress)
        totals = f"{counted(status.files, 'file')}, in an index of {size_text(status.index_bytes)}."
        self.totals.setText(" ".join(filter(None, (totals, status.progress.activity))))
        if status.problems != self._problems:
            self._show_problems(status.problems)

    def _show_problems(self, problems: list[Problem]) -> None:
        self._problems, selected = problems, self.problems.currentRow()
        self.problems.clear()
        for problem in problems[:_MOST_PROBLEMS]:
            place = short_path(problem.path) + (
                f" › {legible(shown_member(problem.path, problem.member))}" if problem.member else ""
            )
            item = QListWidgetItem(place, self.problems)
            item.setData(DETAIL, legible(problem.reason))
            item.setToolTip(tooltip(place, problem.reason))
        self.problems.setCurrentRow(min(selected, self.problems.count() - 1))
        self.problems.setFixedHeight(max(0, self.problems.sizeHintForRow(0)) * min(8, len(problems)) + 2)
        self.problems.setVisible(bool(problems))
        text = f"{counted(len(problems), 'file')} can be found by name only, or in part."
        if len(problems) > _MOST_PROBLEMS:
            text += f" These are the first {_MOST_PROBLEMS:,}; “desktop-search status” lists them all."
        self.problem_count.setText(text if problems else "Every file could be read.")

    def _explain_problem(self) -> None:
        if self._problems:
            self.file_chosen.emit(self._problems[self.problems.currentRow()].path)

    def _apply_patterns(self) -> None:
        services = self._services
        patterns = [line for line in self.patterns.toPlainText().splitlines() if line.strip()]

        def report(change: ExclusionChange) -> None:
            services.monitor.look_now()
            services.say(f"Exclusions applied. {change.sentence}")

        services.changes.run(lambda: services.engine.exclude(patterns), report)

    def _show_while_offline(self, path: str, is_on: bool) -> None:
        engine = self._services.engine

        def change() -> None:
            others = [other for other in engine.settings.show_offline if other != path]
            engine.configure("show_offline", [*others, path] if is_on else others)

        self._services.change(change)

    def _confirm_removal(self, path: str) -> None:
        name = os.path.basename(path) or path
        remove = Choice(f"Stop searching {name}", "the files stay as they are", partial(self._remove, path))
        self._picker.offer(f"Remove {short_path(path)}?", [remove, Choice("Keep it", "", lambda: None)])

    def _remove(self, path: str) -> None:
        services = self._services

        def report(is_erased: bool) -> None:
            services.monitor.look_now()
            if is_erased:
                services.say("Removed, and its text is erased from the index")
            else:
                services.warn("Removed. Its text is erased once another program lets go of the index.")

        services.changes.run(lambda: services.engine.remove_folder(path), report)
