"""Opening, revealing, copying, dragging and exporting, also with hostile names and contents."""

import csv
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDrag, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from desktop_search.opening.programs import is_program
from tests.readers.making import zip_of

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
HOSTILE = [
    "<img src=x>.txt",
    "=1+1.txt",
    "$(touch pwned) `x` 'a\".txt",
    "\x1b[31m\n\u202e.txt",
    "caf\udce9 %41#?.txt",
]


def test_open_reveal_copy_and_more_like_this(start, folder, opener):
    text = "The grey heron waits by the reeds"
    user = start({"my birds/heron.txt": text, "pond.txt": "reeds and a heron", "car.txt": "tyres"})
    path = folder / "my birds/heron.txt"
    user.search("grey")
    user.press("Enter", "Ctrl+Return")
    user.wait(lambda: opener.opened == [str(path), str(path.parent)])
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == str(path)
    user.run("copy the snippet")
    assert QApplication.clipboard().text() == text
    user.press("Ctrl+Shift+L")
    assert user.box.text() == f'like:"{path}" '
    user.wait(lambda: user.names == ["pond.txt"])

    opener.answer_with(3)
    user.press("Return")
    user.wait(lambda: user.warning == "No program on this computer could open pond.txt.")


def test_a_member_opens_as_a_copy_and_a_program_is_only_revealed(start, folder, opener):
    archive = zip_of({"in/lease.txt": "deposit", "setup.sh": "echo installer"})
    user = start({"box.zip": archive, "tools/backup": "#!/bin/sh\necho nightly"})
    user.wait(lambda: user.search("deposit"))
    user.press("Return")
    user.wait(lambda: opener.opened)
    assert Path(opener.opened[0]).read_text() == "deposit"
    for query in ("installer", "nightly"):
        user.wait(lambda query=query: user.search(query))
        user.press("Return")
        user.settle()
        assert "could run as a program" in user.message
    assert opener.opened[1:] == [str(folder), str(folder / "tools")]


@pytest.mark.parametrize(
    ("name", "content", "mode", "expected"),
    [
        ("Setup.EXE", "", 0o600, True),
        ("invoice.pdf.lnk", "", 0o600, True),
        ("notes.txt", "# a comment\n[Desktop Entry]\nExec=x", 0o600, True),
        ("photo.jpg", "\x7fELF", 0o600, True),
        pytest.param("run.bat. ", "", 0o600, True, marks=on_linux),
        pytest.param("tool", "echo", 0o700, True, marks=on_linux),
        ("README", "words", 0o600, False),
        ("on a FAT drive.pdf", "%PDF", 0o777, False),
        ("main.c", "int main;", 0o600, False),
    ],
)
def test_what_counts_as_a_program(folder, name, content, mode, expected):
    (path := folder / name).write_text(content)
    path.chmod(mode)
    assert is_program(path) is expected


@on_linux
def test_the_selected_hits_can_be_dragged_out(start, folder, monkeypatch):
    user, dragged = start({HOSTILE[-1]: "heron", "egret.txt": "egret"}), []
    user.press("Shift+Down")
    monkeypatch.setattr(
        QDrag, "exec", lambda drag, action: dragged.append(drag.mimeData().data("text/uri-list"))
    )
    window = user.window.windowHandle()
    point = user.page.hits.viewport().mapTo(user.window, QPoint(90, 60))
    QTest.mousePress(window, Qt.MouseButton.LeftButton, pos=point)
    for step in (5, 40, 80):
        QTest.mouseMove(window, point + QPoint(step, 0))
    user.wait(lambda: dragged)
    QTest.mouseRelease(window, Qt.MouseButton.LeftButton, pos=point)
    assert set(dragged[0].data().decode().split()) == {path.as_uri() for path in folder.iterdir()}


@on_linux
def test_hostile_names_and_contents_stay_text_and_open(start, folder, opener, tmp_path):
    text = "=cmd|x heron{0} <b>bold</b> <img src=x> ;=2+2 @SUM(1) heron"
    user = start({name: text.format(number) for number, name in enumerate(HOSTILE)})
    for number, name in enumerate(HOSTILE):
        user.search(f'"heron{number}"')
        shown = name.translate(dict.fromkeys(map(ord, "\x1b\n\u202e\udce9"), "\ufffd"))
        user.wait(lambda number=number: user.preview.text.toPlainText() == text.format(number))
        assert user.preview.header.title.text() == shown
        index = user.page.hits.currentIndex()
        assert index.data().startswith(shown)
        tip = QTextDocumentFragment.fromHtml(index.data(Qt.ItemDataRole.ToolTipRole)).toPlainText()
        assert tip == str(folder / shown)
        user.press("Return", "Ctrl+Shift+C")
        path = folder / name
        assert QApplication.clipboard().text() == (str(path) if shown == name else path.as_uri())
    user.wait(lambda: opener.opened == [str(folder / name) for name in HOSTILE])
    assert not Path("pwned").exists()

    user.search("heron ")
    user.press("Ctrl+E")
    user.answer_dialog(tmp_path / "out.csv")
    user.wait(lambda: user.message == "Exported 5 hits to out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {"'=1+1.txt", "<img src=x>.txt", "caf\ufffd %41#?.txt"} <= {row["name"] for row in rows}
    for cell in (cell for row in rows for cell in row.values()):
        assert cell.isprintable() and not any(part.startswith(tuple("=+-@")) for part in cell.split(";"))

    user.press("Ctrl+,", "F1", "Ctrl+Shift+O", "Ctrl+Shift+Y")
    formats = {label.textFormat() for label in user.window.findChildren(QLabel) if not label.objectName()}
    assert formats == {Qt.TextFormat.PlainText}
