"""The query language and the keys, on one page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from desktop_search.settings.actions import ACTIONS, Group, actions_in
from desktop_search.ui.look.controls import frame, label
from desktop_search.ui.pages.page import Page
from desktop_search.ui.services import Services

_EXAMPLES = {
    "boiler warranty": "Both words, in any form, in a file’s text, name, folders or tags",
    "photos last spring": "Those words, or files of that kind and date",
    '"boiler warranty"': "These exact words, in this order",
    '"boiler warranty"~5': "At most five other words between them",
    "boiler NEAR warranty": "At most ten other words between them",
    "boiler OR heater": "Either word",
    "boiler -gas": "Without a word",
    "photo*  *rechnung  gr?y": "Any ending, any beginning, any one letter",
    '"a != b"  "$40"': "Those words with those symbols",
    r"re:INV-\d{4}": "A line that matches that regular expression",
    "name:lease  title:  text:": "In that part only. Also author:",
    "from:  to:  subject:": "Messages, and their attachments",
    "has:attachment": "Messages that have attachments, and those attachments",
    "tag:garden  #garden": "With that tag or keyword",
    "type:pdf  type:folder  ext:md": "Of that type or extension. Also kind: and filetype:",
    'in:"My Photos"': "In a folder with these words in its name, or at this path",
    "modified:week  modified:2024": "Changed then. Also today, >2023, 2024-03..2024-06",
    "date:2024  after:  before:": "Sent or taken then, or else changed then",
    "size:>2mb": "Of that size",
}


class HelpPage(Page):
    """The page that explains the query language and the keys."""

    def __init__(self, services: Services) -> None:
        super().__init__(services, "Help")
        self.keys = {action.name: label(role="key") for action in ACTIONS}
        self.add_section(
            "What to type", _table([(label(typed, "code"), text) for typed, text in _EXAMPLES.items()])
        )
        for group in Group:
            lines = [(self.keys[action.name], action.title) for action in actions_in(group)]
            self.add_section(group.value, _table(lines))
        self._scroller.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocusProxy(self._scroller)
        services.keymap.changed.connect(self._show_keys)
        self._show_keys()

    def _show_keys(self) -> None:
        for name, key in self.keys.items():
            key.setText(self._services.keymap.key_text(name) or "no key")


def _table(lines: list[tuple[QLabel, str]]) -> QFrame:
    grid = QGridLayout()
    grid.setContentsMargins(14, 12, 14, 12)
    grid.setVerticalSpacing(8)
    grid.setHorizontalSpacing(16)
    grid.setColumnMinimumWidth(0, 200)
    grid.setColumnStretch(1, 1)
    for number, (typed, meaning) in enumerate(lines):
        grid.addWidget(typed, number, 0, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        grid.addWidget(label(meaning, wraps=True), number, 1)
    return frame(grid, "card")
