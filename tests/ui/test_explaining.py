"""Rows, chips and counts that explain themselves, to the eye and to a screen reader."""

import os
from datetime import datetime

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QScreen
from PySide6.QtWidgets import QApplication

from desktop_search.records.places import shown_member, shown_place
from desktop_search.ui.finding.filters import spoken_query
from desktop_search.ui.finding.labels import (
    Label,
    is_machine_made,
    location_label,
    name_label,
    row_snippet,
    snippet_label,
)
from desktop_search.ui.finding.line_painter import LinePainter
from desktop_search.ui.look.theme import LIGHT, scaled_font
from tests.readers.making import mail_of, mbox_of
from tests.readers.making_media import photo_of
from tests.support import write_files


def marked(label):
    return [label.text[start:end] for start, end in label.marks]


def said(user, role=Qt.ItemDataRole.AccessibleTextRole):
    return user.page.hits.currentIndex().data(role)


def test_a_row_shows_why_it_matched_and_what_it_is(start, folder):
    mailbox = b"".join(
        b"From a@example.org Mon Mar  4 10:00:00 2024\n" + mail_of(text, text, {}) + b"\n"
        for text in ("kiln", "glaze")
    )
    user = start(
        {
            "Köln/Flat lease.txt": "rent",
            "1-s2.0-S613-main.html": "<title>Tides of the estuary</title>silt",
            "Inbox.mbox": mailbox,
        }
    )
    hits = user.page.hits
    user.wait(lambda: user.search("koln lease rent") == ["Flat lease.txt"])
    assert marked(name_label(hits.selected)) == ["lease"] and marked(location_label(hits.selected)) == [
        "Köln"
    ]
    image, mark = hits.viewport().grab().toImage(), QColor(user.services.theme.colors.mark)
    for line in (16, 34):
        assert any(image.pixelColor(across, line) == mark for across in range(image.width()))

    user.wait(lambda: user.search("silt"))
    assert said(user).startswith("Tides of the estuary, Today, ") and "1-s2.0-S613-main.html, " in said(user)

    user.wait(lambda: user.search("glaze"))
    assert hits.selected.member != "glaze.eml" and "Mar 2024" in said(user)
    assert "Subject:" not in said(user) and marked(snippet_label(row_snippet(hits.selected), 80)) == ["glaze"]
    assert said(user, Qt.ItemDataRole.ToolTipRole).endswith("Inbox.mbox › glaze.eml</p>")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "1-s2.0-S613-main|2301.04567v2|IMG_2041|scan0001|download (3)|index|journal.pone.0123456|9f8d",
            True,
        ),
        ("Lease|CV|README|lease_20240305|Invoice 204155|notes-2|旅行计划2024|отчёт 3", False),
    ],
)
def test_a_name_that_a_machine_made_is_told_from_one_that_a_person_gave(names, expected):
    assert [name for name in names.split("|") if is_machine_made(name) is not expected] == []


def test_offsets_are_left_out_and_other_numbers_kept():
    assert (
        shown_member("a.zip", "mail/Inbox/5120/Re 2.eml/2024/plan.pdf") == "mail/Inbox/Re 2.eml/2024/plan.pdf"
    )
    assert shown_member("/mail/Old", "0/a.eml") == shown_member("all.mbox.gz", "512/a.eml") == "a.eml"
    for member in ("case 12/a.eml", "2024/a.eml", "cases/10452/a.eml"):
        assert shown_member("a.zip", member) == shown_member("a.tar.gz", member) == member
    assert shown_place("/mail/Inbox/5120/a.eml") == "/mail/Inbox/…/a.eml"


@pytest.mark.parametrize("start", [0, 60, 120, 195])
def test_a_shortened_line_keeps_its_match(qapp, start):
    text = "x" * start + "heron" + "y" * (195 - start)
    short = LinePainter(scaled_font(1), LIGHT).fitted(Label(text, [(start, start + 5)]), 300)
    assert len(short.text) < 100 and marked(short) == ["heron"]


def test_dates_are_filtered_by_year_and_by_range(start, folder):
    user = start(
        {
            f"{folder}/{year}.txt": f"heron {year}"
            for folder, year in (("Text", 2019), ("b", 2021), ("b", 2023))
        }
    )
    for path in folder.rglob("*.txt"):
        os.utime(path, (moment := datetime(int(path.stem), 12, 31, 23, 59).timestamp(), moment))
    user.search("heron ")
    user.wait(lambda: user.chips[:3] == ["2023 · 1", "2021 · 1", "2019 · 1"])
    assert "in Text · 1" in user.chips
    assert (
        user.tab_to("Year 2019, 1 match").icon().isNull() and not user.tab_to("Folder Text").icon().isNull()
    )

    user.press("Ctrl+F")
    assert {"Text (3)": "Type", "2021 (1)": "Date", "Text (1)": "Folder"}.items() <= user.choices.items()
    for choice in ("one year to another", "2019", "2021"):
        user.pick(choice)
    user.wait(lambda: sorted(user.names) == ["2019.txt", "2021.txt"] and "×" in user.chips[0])
    user.tab_to("Remove the filter dated 2019 to 2021")


def test_a_query_is_spoken_without_its_signs():
    query = 'from:ann "flat lease" -draft size:>2mb -in:"~/Old work" ext:doc,pdf'
    assert spoken_query(query) == (
        "from ann flat lease without draft, size over 2mb, not folder Old work, extension doc or pdf"
    )


def test_unread_files_are_counted_listed_and_read(start, folder, monkeypatch):
    monkeypatch.setattr("desktop_search.readers.recognition.missing_ocr", lambda: "Not installed.")
    user = start(
        {
            "deeds/signed.pdf": photo_of("PDF"),
            "deeds/covenant scan.pdf": photo_of("PDF"),
            "deeds/notes.txt": "covenant",
            "other/IMG_1.jpg": photo_of(taken="2022:08:14 12:00:00"),
            "other/torn.pdf": "%PDF-1.7\ncut short",
        }
    )
    user.search("covenant ")
    user.wait(lambda: user.unread == "1 scan and 1 other file not read · Show   Ctrl+U")
    assert user.message == "2 matches"
    for query in ("covenant type:text ", "name:covenant ", "type:pdf "):
        assert not user.services.engine.survey(query)[1].total
    user.press("Ctrl+U")
    assert list(user.choices) == ["signed.pdf", "torn.pdf", "IMG_1.jpg"]
    assert (
        user.choices["torn.pdf"].startswith("damaged")
        and "OCR add-on" in user.window.picker.field.accessibleName()
    )
    user.pick("torn")
    user.wait(lambda: "damaged" in user.window.why.sentence.text())
    assert not user.unread

    changes = []
    monkeypatch.setattr("desktop_search.readers.recognition.missing_ocr", lambda: None)
    monkeypatch.setattr(user.services.engine, "configure", lambda *change: changes.append(change))
    user.search("in:deeds covenant ")
    user.wait(lambda: user.unread == "1 scan not read · Read scans   Ctrl+U")
    user.press("Ctrl+U")
    user.wait(lambda: changes == [("ocr", True)])


def test_only_pictures_that_may_be_papers_are_counted_beside_other_matches(engine, folder):
    picture = photo_of(taken="2022:08:14 12:00:00", Make="x" * 300)
    files = {
        "deeds/notes.txt": "covenant",
        "deeds/beside.jpg": picture,
        "faxes/fax.tif": photo_of("TIFF", Make="x" * 300),
        "trip/beach.jpg": picture,
        "inbox.mbox": mbox_of(
            mail_of("covenant", "Deed", {"attached.jpg": picture}),
            mail_of("lunch", "Menu", {"logo.jpg": picture}),
        ),
    }
    engine.add_folder(write_files(folder, files))
    counts = [engine.survey(query)[1].pictures for query in ("covenant", "covenant type:image", "absent")]
    assert counts == [3, 5, 5]
    names = [
        os.path.basename(file.member or file.path) for file in engine.survey("covenant", listed=9)[1].files
    ]
    assert set(names[:3]) == {"beside.jpg", "fax.tif", "attached.jpg"} and len(names) == 5


def test_a_period_with_no_further_file_gets_no_chip(start, folder):
    user = start({"new.txt": "heron", "old.txt": "a heron"})
    os.utime(folder / "old.txt", (1e9, 1e9))
    user.search("heron ")
    user.wait(lambda: "2001 · 1" in user.chips)
    assert [chip for chip in user.chips if not chip[0].isdigit()] == ["Today · 1"]


def test_a_low_window_keeps_the_preview_beside_the_hits_and_its_heading_whole(start):
    user = start({"quote.eml": mail_of("The chimney", "Sweep the chimney", {"price.txt": "ninety"})})
    user.window.resize(610, 360)
    user.search("chimney type:email ")
    user.wait(lambda: user.counter)
    user.settle()
    header = user.preview.header
    assert user.preview.x() > 0 and header.title.width() > 200
    assert header.title.height() >= header.title.fontMetrics().height()


def test_the_window_fits_a_small_screen_and_every_tab_stop_shows_its_focus(start, monkeypatch):
    monkeypatch.setattr(QScreen, "availableSize", lambda screen: QSize(960, 600))
    user = start({"a/heron.txt": "a heron", "b/heron.py": "one more heron"})
    assert user.window.width() < 960 and user.window.height() < 570
    user.search("heron ")
    user.wait(lambda: user.chips and user.counter)
    for key in ("Ctrl+L", "Ctrl+Shift+O", "Ctrl+,", "Ctrl+Shift+Y"):
        user.press(key)
        user.settle()
        stops = []
        while (stop := QApplication.focusWidget()) not in stops:
            stops.append(stop)
            focused = stop.grab().toImage()
            user.press("Tab")
            assert stop.grab().toImage() != focused, f"{stop.accessibleName() or stop} shows no focus"
        assert len(stops) > 1
