"""The preview pane, and the worker that draws for it."""

import gzip
import io
import os
import sys
from pathlib import Path

import psutil
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from desktop_search.drawing import worker as drawing_worker
from desktop_search.drawing.pictures import PageText, PictureError, PictureRequest, Pictures
from desktop_search.ui.preview.letters import PageLetters
from tests.readers.making import zip_of
from tests.support import eventually
from tests.ui.driving import pdf_of


def png_of(color, size=(40, 20)):
    Image.new("RGB", size, color).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def marked(view):
    return [selection.cursor.selectedText() for selection in view.extraSelections()]


def top_line(view):
    return view.excerpt.numbers[view.cursorForPosition(QPoint(0, 0)).blockNumber()]


def workers():
    children = psutil.Process().children()
    return [
        child for child in children if child.status() != "zombie" and "drawing.worker" in str(child.cmdline())
    ]


def test_code_opens_at_the_best_match_and_f3_goes_round(start):
    lines = [f"value_{number} = '🚆 filler'" for number in range(1, 9001)]
    lines[9], lines[5999], lines[8989] = "# 🚆 heron", "# 🚆 grey heron", "# Herons"
    user = start({"long.py": "\r\n".join(lines), "short.txt": "heron " + "filler " * 50})
    user.search("grey heron ")
    view = user.preview.text
    user.wait(lambda: user.counter == "line 6000 · passage 2 of 3")
    assert marked(view) == ["grey", "heron"]
    assert view.excerpt.numbers[view.textCursor().blockNumber()] == 6000
    assert view.blockCount() < 4000, "only an excerpt is laid out"
    assert user.preview.place() == (None, None)
    user.press("F3")
    user.wait(lambda: user.counter == "line 8990 · passage 3 of 3" and marked(view) == ["Herons"])
    assert user.preview.place() == (None, 8990) and user.preview.shows(user.page.hits.selected)
    user.press("F3")
    user.wait(lambda: user.counter == "line 10 · passage 1 of 3")
    user.press("Shift+F3")
    user.wait(lambda: user.counter.endswith("3 of 3"))
    user.press("Down")
    user.wait(lambda: user.preview.header.title.text() == "short.txt" and marked(view) == ["heron"])


def test_scrolling_runs_on_through_a_long_text_without_jumps(start):
    user = start({"long.txt": "heron\n" + "".join(f"line {number} " * 8 + "\n" for number in range(1500))})
    user.search("heron")
    view = user.preview.text
    user.wait(lambda: marked(view))

    def scrolled_by(key):
        before = top_line(view)
        user.press(key)
        user.settle()
        return top_line(view) - before

    while top_line(view) < 1400:
        assert 0 < scrolled_by("Alt+Down") < 60
    while top_line(view) > 1:
        assert -60 < scrolled_by("Alt+Up") < 0


def test_a_book_opens_at_the_page_with_its_matches_marked(start, folder):
    pages = [f"Page {number} has only filler.\n" * 5 for number in range(1, 901)]
    pages[1], pages[776] = "One heron", "Theron is no match\nThe grey heron"
    user = start({"book.pdf": pdf_of(pages)})
    user.search("grey heron ")
    view = user.preview.pages
    user.wait(lambda: 777 in view.sheets)
    assert user.counter == "page 777 · passage 2 of 2" and view.isVisible() and len(view.sheets) < 4
    left, top, width, _ = view.sheets[777].marks[2][0]
    assert (left * 400, top * 600, width * 400) == pytest.approx((94, 73, 30), abs=3)
    user.press("Shift+F3")
    user.wait(lambda: user.counter == "page 2 · passage 1 of 2" and 2 in view.sheets)
    assert user.preview.place() == (2, None)
    user.press("Alt+Down", "Alt+Down")
    user.wait(lambda: 3 in view.sheets)
    user.press("Ctrl+T")
    user.wait(lambda: user.preview.text.isVisible() and marked(user.preview.text) == ["heron"])

    user.services.engine.configure("paused", True)
    (folder / "book.pdf").write_text("no longer a PDF")
    user.press("Ctrl+T")
    user.wait(lambda: user.preview.header.note.text().startswith("Shown as text. It is damaged"))


def test_pictures_show_even_from_an_archive_and_the_pane_can_be_hidden(start):
    user = start({"album.zip": zip_of({"sunset.png": png_of("red")}), "broken.png": png_of("red")[:40]})
    user.wait(lambda: user.search("name:sunset") == ["sunset.png"])
    view = user.preview.pages
    user.wait(lambda: view.sheets)
    assert view.grab().toImage().pixelColor(view.viewport().rect().center()).name() == "#ff0000"
    user.search("broken")
    user.wait(lambda: user.preview.message.text().startswith("There is no preview"))
    user.press("Ctrl+P")
    assert not user.preview.isVisible()
    assert not start().preview.isVisible()


def test_words_read_from_a_scan_are_marked_on_its_pages(start, engine):
    pytest.importorskip("rapidocr")
    pages = [Image.new("L", (600, 200), 255) for _ in range(2)]
    for page, words in zip(pages, ("Garden plan", "Heron survey"), strict=True):
        ImageDraw.Draw(page).text((40, 60), words, font_size=60)
    pages[0].save(scan := io.BytesIO(), "TIFF", save_all=True, append_images=pages[1:])
    engine.configure("ocr", True)
    user = start({"scan.tiff": scan.getvalue()})
    user.search("heron ")
    user.wait(lambda: user.counter == "page 2 · passage 1 of 1" and 2 in user.preview.pages.sheets)
    [(left, top, width, height)] = user.preview.pages.sheets[2].marks[0]
    assert left < 0.2 < left + width < 0.5 and top < 0.5 < top + height
    user.press("F6", "Shift+End", "Ctrl+C")
    user.wait(lambda: QApplication.clipboard().text() == "Heron survey")


def test_the_worker_may_crash_or_hang_and_ends_when_idle(folder):
    (folder / "red.png").write_bytes(png_of("red", (400, 200)))
    request, pictures = PictureRequest(str(folder / "red.png"), None, 100), Pictures(idle_seconds=600)
    assert (pictures.draw(request).width, pictures.draw(request).height) == (100, 50)
    (worker,) = workers()
    worker.kill()
    eventually(lambda: not worker.is_running() and pictures._worker.has_ended)
    assert pictures.draw(request).rgba[:4] == b"\xff\0\0\xff"

    workers()[0].suspend()
    pictures._patience = 0.1
    with pytest.raises(PictureError, match="too long"):
        pictures.draw(request)
    pictures.close()

    assert Pictures(idle_seconds=0.05).draw(request).width == 100
    eventually(lambda: not workers())


def answer_to(request):
    drawing_worker.handle(request, (replies := []).append)
    return replies[0]


def test_a_cloud_placeholder_is_never_opened(folder, monkeypatch):
    (folder / "red.png").write_bytes(png_of("red"))
    monkeypatch.setattr(drawing_worker, "is_placeholder", lambda status: True)
    monkeypatch.setattr(drawing_worker, "open", lambda *_: pytest.fail("it was opened"), raising=False)
    assert "cloud" in answer_to(PictureRequest(str(folder / "red.png"), None, 100))


@pytest.mark.skipif(sys.platform == "win32", reason="no named pipes among files")
def test_a_file_that_became_a_pipe_is_not_read(folder):
    os.mkfifo(folder / "red.png")
    assert "ordinary file" in answer_to(PictureRequest(str(folder / "red.png"), None, 100))


def marks_of(folder, drawn, stored, rotation=0):
    (folder / "page.pdf").write_bytes(pdf_of([drawn], rotation))
    return answer_to(PictureRequest(str(folder / "page.pdf"), None, 300, 1, stored)).marks


def test_a_word_split_over_lines_is_marked_on_both(folder):
    stored = PageText("the warranty in a comment", [(4, 12), (18, 25)])
    split, in_comment = marks_of(folder, "the war-\nranty", stored)
    assert len(split) == 2 and in_comment == []
    picture = answer_to(PictureRequest(str(folder / "page.pdf"), None, 300, 1, stored))
    letters = PageLetters(picture.letters, picture.letter_boxes)
    assert letters.copy(0, None) == "the war-\nranty" and len(letters.boxes_between(4, 13)) == 2


def test_a_match_in_a_comment_marks_that_comment(folder):
    notes = "".join(
        f"<</Subtype/Text/Rect[{left} 500 {left + 40} 540]/Contents({text})>>"
        for left, text in ((100, "an egret"), (200, "a heron"))
    )
    folder.mkdir(exist_ok=True)
    (path := folder / "noted.pdf").write_bytes(
        pdf_of(["heron"]).replace(b"/Contents", f"/Annots[{notes}]/Contents".encode())
    )
    stored = PageText("heron\nan egret\na heron", [(0, 5), (17, 22)])
    (in_text,), (in_comment,) = answer_to(PictureRequest(str(path), None, 100, 1, stored)).marks
    assert in_text[0] == pytest.approx(0.1, abs=0.01) and in_comment[0] == pytest.approx(0.5, abs=0.01)


def test_marks_turn_with_a_rotated_page(folder):
    [[(left, top, width, height)]] = marks_of(folder, "warranty", PageText("warranty", [(0, 8)]), rotation=90)
    assert left > 0.8 and top < 0.2 and height > width


def test_a_phone_photo_is_drawn():
    path = Path(__file__).parents[1] / "readers/pictures/boiler.heic"
    picture = answer_to(PictureRequest(str(path), None, 48))
    assert (picture.width, picture.height) == (48, 32) and picture.rgba[0] > 200 > picture.rgba[1]


def test_a_picture_that_is_compressed_alone_is_drawn(folder):
    (folder / "red.png.gz").write_bytes(gzip.compress(png_of("red")))
    assert answer_to(PictureRequest(str(folder / "red.png.gz"), None, 100)).rgba[:4] == b"\xff\0\0\xff"
