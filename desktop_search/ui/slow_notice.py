"""Tells of an installation whose inner loops were not compiled."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from desktop_search.ui.look.controls import Button, frame, label, row

_TEXT = (
    "Installed without a C compiler, so typing and indexing are much slower. To mend that, install one "
    "(on Debian or Ubuntu: sudo apt install gcc python3-dev), and then install Desktop Search again."
)


def slow_notice() -> QFrame:
    """A bar that stays until it is dismissed, and is back at the next start."""
    words, dismiss = label(_TEXT, wraps=True), Button("Dismiss", role="quiet")
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    line = row(words, dismiss, margins=(18, 8, 14, 8))
    line.setStretch(0, 1)
    bar = frame(line, "warning")
    dismiss.clicked.connect(bar.hide)
    return bar
