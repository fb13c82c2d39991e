"""Lets the user give each action another key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from desktop_search.settings.actions import ACTIONS, Action, Group, actions_in
from desktop_search.ui.keymap import key_of
from desktop_search.ui.look.controls import Button, label
from desktop_search.ui.pages.page import Page, card, entry
from desktop_search.ui.services import Services

_MODIFIERS = (Qt.Key.Key_Control, Qt.Key.Key_Shift, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Meta)


class KeyButton(Button):
    """A button that, once pressed, takes the next key. Esc keeps the old one, and Backspace means none."""

    _is_listening = False

    def __init__(self, on_key: Callable[[str], object]) -> None:
        super().__init__()
        self._on_key = on_key
        self._key = ""
        self.setMinimumWidth(130)
        self.clicked.connect(lambda: self._listen(True))

    def show_key(self, text: str) -> None:
        self._key = text or "None"
        self.setAccessibleDescription(self._key)
        self._listen(self._is_listening)

    def event(self, event: QEvent) -> bool:
        if self._is_listening and event.type() == QEvent.Type.FocusOut:
            self._listen(False)
        if not self._is_listening or not isinstance(event, QKeyEvent):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress and event.key() not in _MODIFIERS:
            self._listen(False)
            if (key := key_of(event)) != "Esc":
                self._on_key("" if key == "Backspace" else key)
        event.accept()  # which also keeps the key from its present action
        return True

    def _listen(self, is_listening: bool) -> None:
        self._is_listening = is_listening
        self.set_text("Press a key…" if is_listening else self._key)
        if is_listening:
            self.setFocus()


class KeysPage(Page):
    """The page on which each action can be given another key."""

    def __init__(self, services: Services) -> None:
        super().__init__(services, "Keys")
        self.buttons = {action.name: KeyButton(partial(self._rebind, action)) for action in ACTIONS}
        self._heading.addWidget(Button("Restore the defaults", lambda: services.configure("keys", {})))
        hint = label(
            "Press a button, then the new key. Backspace leaves an action without one.", "muted", True
        )
        hint.setContentsMargins(2, 12, 0, 0)
        self._body.addWidget(hint)
        for group in Group:
            lines = (entry(action.title, "", self.buttons[action.name]) for action in actions_in(group))
            self.add_section(group.value, card(*lines))
        self.setFocusProxy(self.buttons[ACTIONS[0].name])
        services.keymap.changed.connect(self._show_keys)
        self._show_keys()

    def _show_keys(self) -> None:
        for name, button in self.buttons.items():
            button.show_key(self._services.keymap.key_text(name))

    def _rebind(self, action: Action, key: str) -> None:
        engine = self._services.engine

        def change() -> None:
            keys = {name: old for name, old in engine.settings.keys.items() if name != action.name}
            engine.configure("keys", keys if key == action.key else keys | {action.name: key})

        if objection := self._services.keymap.objection(action.name, key):
            self._services.warn(objection)
        else:
            self._services.change(change)
