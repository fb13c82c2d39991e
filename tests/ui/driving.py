"""Drives the window as a person at the keyboard does: every key goes to whatever has the focus."""

import os

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop_search.records.results import Hit
from desktop_search.ui.system.addresses import file_data

PATIENCE_MS = 20_000


class Opener:
    """Takes the place of the desktop's opener, and notes what it is given."""

    def __init__(self, folder):
        self.folder, self._log = folder, folder / "log"
        folder.mkdir()
        self._log.touch()
        self.answer_with(0)

    def answer_with(self, code):
        self._code = code
        for name in ("xdg-open", "open"):
            script = self.folder / name
            script.write_text(f'#!/bin/sh\nprintf "%s\\0" "$@" >> "{self._log}"\nexit {code}\n')
            script.chmod(0o700)

    def record(self, path):
        """In place of the shell of Windows."""
        with self._log.open("ab") as log:
            log.write(os.fsencode(os.path.normpath(path)) + b"\0")
        if self._code:
            raise OSError(None, "No application is associated with the file", path, 1155)
        return True

    @property
    def opened(self):
        return [os.fsdecode(path) for path in self._log.read_bytes().split(b"\0")[:-1]]


class User:
    def __init__(self, qtbot, application):
        self._qtbot = qtbot
        self.application, self.services, self.window = application, application.services, application.window
        self.page = self.window.search
        self.box, self.preview = self.page.box, self.page.preview

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        self.wait(lambda: all(lane.is_idle for lane in self.services.lanes))

    def summon(self):
        self.application.summon()
        self.wait(lambda: self.window.isActiveWindow() and QApplication.focusWidget())

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        for letter in text:
            if letter.isascii():
                QTest.keyClicks(QApplication.focusWidget(), letter)
            else:
                event = QKeyEvent(QKeyEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter)
                QApplication.sendEvent(QApplication.focusWidget(), event)

    def search(self, query):
        self.press("Ctrl+L", "Backspace")
        self.type(query)
        self.wait(lambda: self.page.session.is_current)
        return self.names

    def pick(self, words):
        self.wait(self.window.picker.isVisible)
        self.type(words)
        self.press("Return")

    def run(self, title):
        self.press("Ctrl+K")
        self.pick(title)

    def tab_to(self, name):
        """By its accessible name or its text, so whatever is reached this way has one."""
        for _ in range(80):
            focused = QApplication.focusWidget()
            if (focused.accessibleName() or getattr(focused, "text", str)()).startswith(name):
                return focused
            self.press("Tab")
        raise AssertionError(f"Tab never reaches {name!r}")

    def answer_dialog(self, path):
        self.wait(lambda: isinstance(QApplication.activeWindow(), QFileDialog))
        self.press("Ctrl+A")
        self.type(str(path))
        if popup := QApplication.activePopupWidget():
            popup.close()  # the dialog's own completions
        self.press("Return")
        self.wait(lambda: not QApplication.activeModalWidget())
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def drop(self, path):
        data = file_data(path)
        how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(9, 9), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(9, 9), *how))

    @property
    def names(self):
        return [row.item.name if isinstance(row.item, Hit) else row.item.query for row in self.page.hits.rows]

    @property
    def selected(self):
        return self.names[self.page.hits.selected_number]

    @property
    def chips(self):
        return [chip.text().replace("\u200e", "") for chip in self.page.chips.buttons if chip.isVisible()]

    @property
    def unread(self):
        button = self.window.footer.unread
        return button.text() if button.isVisible() else ""

    @property
    def choices(self):
        self.wait(self.window.picker.isVisible)
        listed = self.window.picker.list
        items = map(listed.item, range(listed.count()))
        return {item.text(): item.data(Qt.ItemDataRole.AccessibleDescriptionRole) for item in items}

    @property
    def counter(self):
        return self.preview.header.counter.text()

    @property
    def message(self):
        return self.window.footer.message.text()

    @property
    def warning(self):
        return self.window.warning.text()


def pdf_of(pages, rotation=0):
    """Each page has its lines at the top left."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    font = "<</Subtype/Type1/BaseFont/Courier>>"
    shared = f"/MediaBox[0 0 400 600]/Rotate {rotation}/Resources<</Font<</F{font}>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]{shared}>>"]
    for page in pages:
        content = "BT/F 10 Tf 20 TL 40 560 Td " + "".join(f"({line})'" for line in page.split("\n")) + " ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj {text} endobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()
