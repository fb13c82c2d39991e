"""The settings. Each applies as soon as it is changed, and goes back if the engine refuses it."""

import os
from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from desktop_search import desktop_entry
from desktop_search.settings.values import RANKERS, Settings
from desktop_search.systems import conventions
from desktop_search.ui.choosers import choose_folder
from desktop_search.ui.hotkey.hotkey import Hotkey
from desktop_search.ui.keymap import key_text
from desktop_search.ui.look.controls import Button, Switch, label
from desktop_search.ui.pages.keys import KeyButton
from desktop_search.ui.pages.page import Page, card, entry
from desktop_search.ui.services import Services
from desktop_search.ui.wording import legible

_THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class SettingsPage(Page):
    """The page of settings."""

    def __init__(self, services: Services, hotkey: Hotkey) -> None:
        super().__init__(services, "Settings")
        self._hotkey = hotkey
        self.controls: dict[str, QWidget] = {}
        self.hotkey_button = KeyButton(self._set_hotkey)
        self.hotkey_trouble = label(role="small", wraps=True)
        self._model = Button(on_press=self._choose_model)
        self._standard_model = Button("Use the standard one", lambda: services.configure("meaning_model", ""))
        self._add_general()
        self._add_searching()
        self._add_ranking()
        self.setFocusProxy(self.controls["theme"])
        services.follow_settings(self._show)
        hotkey.trouble_changed.connect(self._show_hotkey_trouble)
        self._show_hotkey_trouble()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the page past a field must not change its value."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _add_general(self) -> None:
        lines = [
            entry("Appearance", "", self._choice("theme", _THEMES)),
            entry("Global hotkey", "Shows this window from any program.", self.hotkey_button),
            entry(
                "Start at login",
                "In the background, so the index is never behind.",
                self._switch("start_at_login"),
            ),
            entry("Keys", "Give any action another key.", self._action("Change…", "keys")),
        ]
        if conventions.has_menu_entries:
            lines.append(entry("Show in the applications menu", "", self._menu_switch()))
        self.add_section("General", card(*lines), self.hotkey_trouble)

    def _add_searching(self) -> None:
        history = (self._action("Clear", "clear_history"), self._switch("history"))
        history[0].setAccessibleName("Clear the search history")
        lines = (
            entry("Remember searches", "Turning this off also forgets them.", *history),
            entry(
                "Fold identical copies",
                "Files with the same text share one row.",
                self._switch("fold_copies"),
            ),
            entry("Synonyms", "Words that should find each other.", self._action("Edit…", "synonyms")),
            entry("Read scans and photos", "Recognises their text, in the background.", self._switch("ocr")),
            entry(
                "Search by meaning", "Also finds files that say it in other words.", self._switch("meaning")
            ),
            entry("Model for meaning", "", self._standard_model, self._model),
        )
        self.add_section("Searching", card(*lines))

    def _add_ranking(self) -> None:
        lines = (
            entry("Formula", "", self._choice("ranker", {name: name for name in RANKERS})),
            entry("Repeats (k1)", "How much each repeat of a word adds.", self._number("k1", 0.01, 100)),
            entry("Length (b)", "How much a long file is held back, from 0 to 1.", self._number("b", 0, 1)),
        )
        self.add_section("Ranking", card(*lines))

    def _action(self, title: str, name: str) -> Button:
        return Button(title, self._services.keymap[name].trigger)

    def _switch(self, key: str) -> Switch:
        self.controls[key] = switch = Switch("", self._services.theme)
        switch.clicked.connect(lambda is_on: self._services.configure(key, is_on))
        return switch

    def _menu_switch(self) -> Switch:
        switch, errands = Switch("", self._services.theme), self._services.errands

        def change(is_on: bool) -> None:
            errands.run(desktop_entry.install_menu_entry if is_on else desktop_entry.remove_menu_entry)
            errands.run(desktop_entry.has_menu_entry, switch.setChecked)

        switch.clicked.connect(change)
        errands.run(desktop_entry.has_menu_entry, switch.setChecked)
        return switch

    def _choice(self, key: str, titles: Mapping[str, str]) -> QComboBox:
        box = QComboBox()
        for value, title in titles.items():
            box.addItem(title, value)
        box.activated.connect(lambda: self._services.configure(key, box.currentData()))
        self._add_field(key, box, 170)
        return box

    def _number(self, key: str, lowest: float, highest: float) -> QDoubleSpinBox:
        box = QDoubleSpinBox(minimum=lowest, maximum=highest, singleStep=0.05)
        box.setKeyboardTracking(False)
        box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        box.valueChanged.connect(lambda value: self._services.configure(key, round(value, 2)))
        self._add_field(key, box, 80)
        return box

    def _add_field(self, key: str, field: QWidget, width: int) -> None:
        self.controls[key] = field
        field.setMinimumWidth(width)
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field.installEventFilter(self)

    def _show(self, settings: Settings) -> None:
        for key, control in self.controls.items():
            with QSignalBlocker(control):
                if isinstance(control, Switch):
                    control.setChecked(settings.get(key))
                elif isinstance(control, QComboBox):
                    control.setCurrentIndex(control.findData(settings.get(key)))
                elif isinstance(control, QDoubleSpinBox) and control.value() != settings.get(key):
                    control.setValue(settings.get(key))
        self.hotkey_button.show_key(key_text(settings.hotkey))
        self._model.set_text(legible(os.path.basename(settings.meaning_model))[:30] or "Choose a folder…")
        self._standard_model.setVisible(bool(settings.meaning_model))

    def _show_hotkey_trouble(self) -> None:
        self.hotkey_trouble.setText(self._hotkey.trouble)
        self.hotkey_trouble.setVisible(bool(self._hotkey.trouble))

    def _set_hotkey(self, key: str) -> None:
        if objection := self._services.keymap.objection("hotkey", key):
            self._services.warn(objection)
        else:
            self._services.configure("hotkey", key)

    def _choose_model(self) -> None:
        choose_folder(
            self, "The model’s folder", lambda path: self._services.configure("meaning_model", path)
        )
