"""Selecting several hits, and the ways in which the list shows them."""

import io
import os
import threading

import psutil
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_search.ui.finding.row_painter import Form

NOTES = {f"{number:02}.txt": f"heron {number}" for number in range(90)}


def selected(user):
    return [hit.name[:2] for hit in user.page.hits.selected_hits]


def click(user, number, held=Qt.KeyboardModifier.NoModifier):
    hits = user.page.hits
    point = hits.viewport().mapTo(user.window, hits.visualRect(hits.model().index_of(number)).center())
    QTest.mouseClick(user.window.windowHandle(), Qt.MouseButton.LeftButton, held, point)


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


def test_any_order_is_reversed_and_the_compact_list_is_remembered(start):
    def rows_in_view(user):
        return user.page.hits.rowAt(user.page.hits.viewport().height())

    user = start(NOTES)
    user.press("Ctrl+3")
    user.wait(lambda: user.names[:2] == ["00.txt", "01.txt"])
    user.press("Ctrl+5")
    user.wait(lambda: user.names[:2] == ["89.txt", "88.txt"])
    assert user.page.hits.rows[0].heading == "All files"
    user.search("heron ")
    user.press("Ctrl+3", "Ctrl+5")
    user.wait(lambda: user.names[:2] == ["89.txt", "88.txt"])
    user.tab_to("From Z to A")
    user.press("Ctrl+L", "Ctrl+3", "Down")
    user.wait(lambda: user.selected == "01.txt")

    roomy = rows_in_view(user)
    user.press("Ctrl+Shift+K")
    user.wait(lambda: rows_in_view(user) >= 2 * roomy > 0)
    assert user.selected == "01.txt"
    user = start()
    user.search("heron ")
    user.wait(lambda: rows_in_view(user) >= 2 * roomy)


def picture_of(color):
    with io.BytesIO() as file:
        Image.new("RGB", (90, 60), color).save(file, "PNG")
        return file.getvalue()


def test_pictures_have_thumbnails_and_a_grid_and_leave_with_their_files(start, folder, opener, monkeypatch):
    def color_of(number, across):
        cell = hits.visualRect(hits.model().index_of(number))
        return hits.viewport().grab().toImage().pixelColor(cell.x() + across, cell.y() + 36).getRgb()[:3]

    def is_drawing():
        processes = [process.info for process in psutil.process_iter(["ppid", "cmdline"])]
        return any(
            "drawing.worker" in str(each["cmdline"]) for each in processes if each["ppid"] == os.getpid()
        )

    monkeypatch.setattr("desktop_search.ui.thumbnails._IDLE_SECONDS", 0.2)
    user = start({f"{number:02} gull.png": picture_of((200, 10 * number, 0)) for number in range(11)})
    hits, thumbnails = user.page.hits, user.services.thumbnails
    user.search("gull")
    user.press("Ctrl+3", "Ctrl+P")
    user.wait(lambda: user.names[1] == "01 gull.png" and color_of(1, 80) == (200, 10, 0))
    columns = hits.model().columns
    assert columns > 3

    user.press("Right", "Right", "Down", "Left", "Shift+Right", "Shift+Right")
    assert selected(user) == [f"{columns + step:02}" for step in (1, 2, 3)]
    user.press("Up", "Return")
    user.wait(lambda: opener.opened == [str(folder / "03 gull.png")])
    user.press("Left", "Left", "Left", "Left")
    assert user.selected == "00 gull.png" and user.box.cursorPosition() == 3, (
        "the first leads back to the query"
    )

    user.press("Ctrl+G")
    user.wait(lambda: hits.row_painter.form is Form.ROOMY and color_of(1, 30) == (200, 10, 0))
    gone, ratio = hits.rows[1].item, hits.devicePixelRatioF()
    (folder / gone.name).unlink()
    user.wait(lambda: not thumbnails.of(gone, ratio))
    assert thumbnails.of(hits.rows[0].item, ratio)
    user.services.pictures.close()
    user.wait(lambda: not is_drawing())

    user.window.resize(800, 400)
    user.window.hide()
    assert thumbnails.bytes_held == 0
    monkeypatch.setattr("desktop_search.ui.thumbnails._MOST_BYTES", 0)
    user.summon()
    user.wait(lambda: thumbnails.of(hits.rows[0].item, ratio))
    user.press("PgDown", "PgDown", "PgDown")
    user.wait(lambda: thumbnails.of(hits.rows[-1].item, ratio))
    assert not thumbnails.of(hits.rows[0].item, ratio), "a full cache keeps only what is in view"


def test_enter_during_a_scan_opens_the_selected_row_though_better_hits_came(
    start, folder, opener, monkeypatch
):
    user = start(NOTES)
    search, stages = user.services.engine.search, threading.Semaphore(0)
    found = iter(["name:89", "heron"])

    def scan(query, *arguments, **options):
        if query != "re:heron" or not (stage := next(found, None)):
            stages.acquire(timeout=20)
            return search(query, *arguments, **options)
        results = search(stage, *arguments, **options)
        results.is_unfinished = True
        return results

    user.search("heron")
    user.press("Ctrl+3")
    user.settle()
    monkeypatch.setattr(user.services.engine, "search", scan)
    user.box.setText("re:heron")
    user.wait(lambda: user.message == "90 matches so far")
    assert user.selected == "89.txt" and user.names[1] == "00.txt"
    user.press("Return")
    user.wait(lambda: opener.opened == [str(folder / "89.txt")])
    stages.release(100)
    user.wait(lambda: user.message == "90 matches")
    assert user.selected == "89.txt"
