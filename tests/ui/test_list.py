"""Selecting several hits, and the ways in which the list shows them."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

NOTES = {f"{number:02}.txt": f"heron {number}" for number in range(90)}


def selected(user):
    return [hit.name[:2] for hit in user.page.hits.selected_hits]


def click(user, number, held=Qt.KeyboardModifier.NoModifier, button=Qt.MouseButton.LeftButton):
    hits = user.page.hits
    point = hits.viewport().mapTo(user.window, hits.visualRect(hits.model().index(number, 0)).center())
    QTest.mouseClick(user.window.windowHandle(), button, held, point)


def test_several_hits_are_selected_with_keys_and_with_the_mouse(start, folder):
    user = start(NOTES)
    hits = user.page.hits
    user.search("heron ")
    user.press("Ctrl+3", "Down", "Shift+Down", "Shift+Down", "Shift+Down", "Shift+Up")
    user.wait(lambda: selected(user) == ["01", "02", "03"])
    assert user.message == "90 matches, 3 selected"
    (folder / "02.txt").unlink()
    user.wait(lambda: user.message == "89 matches, 2 selected")
    assert selected(user) == ["01", "03"]

    user.press("Ctrl+Alt+A")
    assert hits.is_all_selected and len(selected(user)) == len(hits.rows) < 89
    assert user.message == "89 matches, all selected"
    user.press("Up")
    assert selected(user) == ["01"] and not hits.is_all_selected and user.message == "89 matches"

    user.press("Ctrl+Down", "Ctrl+Down", "Ctrl+Shift+Space", "Ctrl+Up")
    assert selected(user) == ["01", "04"] and user.selected == "03.txt"
    user.press("Esc", "Up")
    assert selected(user) == ["01"] and user.box.text() == "heron "

    click(user, 3, Qt.KeyboardModifier.ControlModifier)
    click(user, 5, Qt.KeyboardModifier.ShiftModifier)
    assert selected(user) == ["01", "04", "05", "06"]
    click(user, 4, Qt.KeyboardModifier.ControlModifier)
    assert selected(user) == ["01", "04", "06"]
    click(user, 1)
    assert selected(user) == ["01"]
    user.press("Shift+Down")
    user.search("heron 7 ")
    assert selected(user) == ["07"]
