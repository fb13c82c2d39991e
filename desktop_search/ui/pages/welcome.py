"""The first run, which asks what to search, and offers the extras that are installed."""

from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QWidget

from desktop_search.errors import ModelError
from desktop_search.settings.values import Settings
from desktop_search.ui.look.controls import (
    STRETCH,
    Button,
    Line,
    Switch,
    action_button,
    column,
    frame,
    label,
    row,
)
from desktop_search.ui.look.icons import app_pixmap
from desktop_search.ui.pages.page import card, entry
from desktop_search.ui.pages.suggestions import Suggestion, suggestions
from desktop_search.ui.services import Services
from desktop_search.ui.wording import short_path

_EXTRAS = {
    "ocr": ("Read scans and photos", "Finds the words in them, working in the background."),
    "meaning": ("Search by meaning", "Finds files that say it in other words, after one download."),
}


class WelcomePage(QWidget):
    """What the window shows until a folder is chosen."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.switches: dict[Suggestion, Switch] = {}
        self.extras: dict[str, Switch] = {}
        self._wishes: dict[str, bool] = {}
        icon = label()
        icon.setPixmap(app_pixmap(56, self.devicePixelRatioF()))
        title = label("What should be searched?", "hero", wraps=True)
        promise = label("Files are read on this computer, and nothing leaves it.", "muted", wraps=True)
        hint = label("You can also drop a folder on this window.", "small", wraps=True)
        for words in (icon, title, promise, hint):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._cards = column(spacing=10, margins=(0, 8, 0, 6))
        self._choose = action_button(services.keymap, "add_folder", "Choose a folder…")
        self._start = Button("Start searching", self._add_chosen, "primary")
        self._start.hide()
        buttons = row(STRETCH, self._choose, self._start, STRETCH)
        content = frame(column(STRETCH, icon, title, promise, self._cards, buttons, hint, STRETCH))
        content.setMaximumWidth(480)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(frame(row(content, margins=(20, 12, 20, 16)), "panel"))
        self.setLayout(column(scroller))
        self.setFocusProxy(self._choose)
        settings = services.settings
        services.errands.run(lambda: suggestions(settings), self._suggest)
        services.errands.run(_installed_extras, self._offer_extras)

    def _suggest(self, found: list[Suggestion]) -> None:
        if not found:
            return
        for suggestion in found:
            self.switches[suggestion] = switch = Switch(suggestion.title, self._services.theme)
            switch.setChecked(not suggestion.is_mail)  # Mail is private enough to be asked for.
            switch.toggled.connect(lambda: self._start.setEnabled(bool(self._chosen())))
        self._add_card(card(*(_line(*pair) for pair in self.switches.items())))
        self._start.setEnabled(bool(self._chosen()))
        self._start.show()
        if self._start.isEnabled():
            had_focus = self.window().focusWidget() is self._choose
            self.setFocusProxy(self._start)
            if had_focus:
                self._start.setFocus()

    def _offer_extras(self, keys: list[str]) -> None:
        if not keys:
            return
        services = self._services
        for key in keys:
            self.extras[key] = switch = Switch(_EXTRAS[key][0], services.theme)
            switch.clicked.connect(lambda is_on, key=key: self._wishes.update({key: is_on}))
        self._add_card(card(*(entry(*_EXTRAS[key], switch) for key, switch in self.extras.items())))
        services.follow_settings(self._settle_extras)

    def _settle_extras(self, settings: Settings) -> None:
        """They wait for the first folder, however it is added, so that a download does not hold that up."""
        while settings.folders and self._wishes:
            self._services.configure(*self._wishes.popitem())
        for key, switch in self.extras.items():
            switch.setChecked(self._wishes.get(key, settings.get(key)))

    def _add_card(self, added: QWidget) -> None:
        self._cards.addWidget(added)
        for switch in added.findChildren(Switch):
            self.setTabOrder(self._choose.previousInFocusChain() or self, switch)

    def _chosen(self) -> list[str]:
        return [
            folder for each, switch in self.switches.items() if switch.isChecked() for folder in each.folders
        ]

    def _add_chosen(self) -> None:
        self._services.add_folders(*self._chosen())


def _line(suggestion: Suggestion, switch: Switch) -> QBoxLayout:
    place = Line("small", Qt.TextElideMode.ElideMiddle)
    place.setText("Its messages only" if suggestion.is_mail else short_path(suggestion.folders[0]))
    place.setToolTip(suggestion.tooltip)
    place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    line = row(label(suggestion.title), place, switch, spacing=12, margins=(14, 5, 12, 5))
    line.setStretch(1, 1)
    return line


def _installed_extras() -> list[str]:
    from desktop_search.readers.recognition import missing_ocr
    from desktop_search.semantic.install import require_runtime

    keys = [] if missing_ocr() else ["ocr"]
    with suppress(ModelError):
        require_runtime()
        keys.append("meaning")
    return keys
