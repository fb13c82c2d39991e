"""Makes the table of actions live: each gets its handler and the user's key."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from desktop_search.settings.actions import ACTIONS, Group, actions_in

Modifier = Qt.KeyboardModifier
_EDITING_KEYS = ("Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+X", "Ctrl+Z", "Left", "Right", "Backspace", "Del", "Tab")


def takes_enter(event: QEvent, action: Callable[[], object]) -> bool:
    """For a control that uses Enter itself, ahead of the action that has that key."""
    if not isinstance(event, QKeyEvent) or key_of(event) != "Return":
        return False
    if event.type() == QEvent.Type.KeyPress:
        action()
    event.accept()
    return True


class Keymap(QObject):
    """The window's actions, each with its handler and the user's key."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._actions = {action.name: QAction(action.title, self) for action in ACTIONS}
        self._overrides: Mapping[str, str] | None = None
        self._owners: dict[str, str] = {}
        for action in ACTIONS:
            live = self._actions[action.name]
            live.setAutoRepeat(action.group is Group.MOVE)
            live.setShortcutVisibleInContextMenu(True)
            if action.group is not Group.APP:
                live.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def handle(self, scope: QWidget, **handlers: Callable[[], object]) -> None:
        """The keys work while the focus is in `scope`. Those of `Group.APP` work in the whole window."""
        for name, handler in handlers.items():
            self[name].triggered.connect(lambda _=False, handler=handler: handler())
            scope.addAction(self[name])

    def rebind(self, overrides: Mapping[str, str]) -> None:
        if overrides == self._overrides:
            return
        self._overrides, self._owners = overrides, {}
        # A key on two actions would work for neither, so the user's choices come first and keep theirs.
        for action in sorted(ACTIONS, key=lambda action: action.name not in overrides):
            key = QKeySequence(overrides.get(action.name, action.key)).toString()
            is_free = bool(key) and self._owners.setdefault(key, action.name) == action.name
            # Many keyboards have no = without Shift, but all have a +.
            keys = dict.fromkeys([key, key.replace("Return", "Enter").replace("+=", "++")] if is_free else [])
            self[action.name].setShortcuts([QKeySequence(key) for key in keys])
        self.changed.emit()

    def key_text(self, name: str) -> str:
        return key_text(self[name].shortcut().toString())

    def objection(self, name: str, key: str) -> str | None:
        """Why an action, or the global hotkey, cannot have this key."""
        if key in _EDITING_KEYS or (key and is_typing(QKeySequence(key)[0])):  # type: ignore[index]
            return f"{key_text(key)} is needed for typing. Choose a key with Ctrl or Alt."
        if (owner := self._owners.get(key, name)) != name:
            return f"{key_text(key)} already means “{self[owner].text()}”. Change that first."
        return None

    def menu(self, group: Group, parent: QWidget) -> QMenu:
        menu = QMenu(group.value, parent)
        menu.addActions([self[action.name] for action in actions_in(group)])
        return menu

    def outrank(self, field: QWidget) -> None:
        """A text field has meanings of its own for some of our keys: on Linux, Ctrl+K deletes."""
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            return key_of(event) in self._owners
        return False


def key_of(event: QKeyEvent) -> str:
    """The pressed key, as the settings spell it."""
    key = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else Qt.Key(event.key())
    return QKeySequence(QKeyCombination(event.modifiers() & ~Modifier.KeypadModifier, key)).toString()


def key_text(key: str) -> str:
    """A key, as this system's keyboards spell it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


def is_typing(combination: QKeyCombination) -> bool:
    commanding = Modifier.ControlModifier | Modifier.AltModifier | Modifier.MetaModifier
    return combination.key() < Qt.Key.Key_Escape and not combination.keyboardModifiers() & commanding
