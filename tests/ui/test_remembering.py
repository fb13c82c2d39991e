"""Finding a file by where it was, who sent it, its tags, its kind and date, and by having opened it."""

import json
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel

from desktop_search.opening.programs import is_program
from desktop_search.ui.describing import date_of
from desktop_search.ui.finding.interpretation import meaning_of
from desktop_search.ui.finding.labels import location_label
from desktop_search.ui.finding.rows import badge_of, tags_of
from tests.readers.making import mail_of
from tests.readers.making_media import mp3_of, photo_of


def test_a_folder_is_previewed_opened_and_searched(start, folder, opener):
    user = start({"Cornwall 2025/beach.txt": "sand", "Cornwall 2025/day two/cliff.txt": "gorse"})
    path, contents = folder / "Cornwall 2025", user.preview.contents
    assert user.search("cornwall ")[0] == "Cornwall 2025"
    user.wait(lambda: contents.isVisible() and "Folder · 1" in user.chips)
    assert [row.item.name for row in contents.rows] == ["day two", "beach.txt"]
    assert user.preview.header.relatives.text() == "2 items"
    assert "byte" not in user.preview.header.details.text()

    user.press("Return", "Ctrl+Return", "Ctrl+Shift+C", "Ctrl+Shift+L")
    assert QApplication.clipboard().text() == str(path) and user.box.text() == "cornwall "
    user.wait(lambda: list(map(Path, opener.opened)) == [path, folder])

    user.tab_to("Type Folder")
    user.press("Return")
    user.wait(lambda: user.names[0] == "Cornwall 2025" and "beach.txt" not in user.names)
    assert user.services.engine.openable_path(user.page.hits.selected) == path, "what a drag carries"
    user.press("Ctrl+Shift+F")
    assert user.box.text() == f'in:"{path}" '
    user.type("gorse")
    user.press("Ctrl+Shift+F")
    user.wait(lambda: user.box.text() == f'in:"{path / "day two"}" ')


@pytest.mark.parametrize(
    ("name", "inside", "expected"),
    [
        ("three.js", "notes", False),
        ("Calculator.APP", "notes", True),
        ("panel.{0000}", "notes", True),
        ("renamed", "Contents/Info.plist", True),
    ],
)
def test_only_a_bundle_is_a_program_among_folders(folder, name, inside, expected):
    (folder / name / inside).mkdir(parents=True)
    assert is_program(folder / name) is expected


def test_a_message_and_its_attachments_lead_to_each_other(start):
    mail = mail_of("See these", "<b>Boiler</b>", {"quote.txt": "flue", "terms.txt": "deposit"})
    user = start({"0001.eml": mail})
    header = user.preview.header
    user.wait(lambda: user.search("flue ") == ["quote.txt"])
    assert location_label(user.page.hits.selected).text == "Caretaker · <b>Boiler</b>"
    user.wait(lambda: header.relatives.text() == "Attached to “<b>Boiler</b>”")
    assert header.details.text().endswith("Mar 2024 · 4 bytes · From Caretaker <caretaker@example.org>")

    user.press("Ctrl+Shift+A")
    user.wait(lambda: header.relatives.text() == "2 attachments: quote.txt, terms.txt")
    user.press("Ctrl+Shift+A")
    user.pick("terms")
    user.page.session.refresh()
    user.settle()
    assert user.names == ["quote.txt", "0001.eml", "terms.txt"] and user.selected == "terms.txt"
    user.press("Ctrl+Shift+A")
    user.wait(lambda: user.selected == "0001.eml")
    assert user.search("flue") == ["quote.txt"]


def test_tags_show_once_and_plain_words_become_filters(start):
    user = start(
        {
            "IMG_1.jpg": photo_of(taken="2022:08:14 12:00:00"),
            "track.mp3": mp3_of(TIT2="Saltings", TPE1="Herons", TALB="Low Water"),
            "list.md": "---\ntags: [garden]\n---\n\n" + "Words. " * 30 + "\nPrint photos of August 2022",
        }
    )
    user.search("saltings")
    assert "Low Water" in user.page.hits.selected.snippet.text and not tags_of(user.page.hits.selected)
    user.search("print")
    assert tags_of(user.page.hits.selected) == "#garden"
    user.wait(lambda: user.preview.header.tags.text() == "Tags: garden")

    line, place = user.page.interpretation, user.page.hits.mapTo(user.window, QPoint())
    assert sorted(user.search("photos august 2022")) == ["IMG_1.jpg", "list.md"]
    user.wait(lambda: line.isVisible() and "2022" in line.sentence.text())
    assert line.sentence.text() == "“photos” also means any image, and “august 2022” means dated August 2022"
    assert user.page.hits.mapTo(user.window, QPoint()) == place
    user.press("Alt+Return")
    assert user.box.text() == "type:image date:2022-08 "
    user.wait(lambda: user.names == ["IMG_1.jpg"] and not line.isVisible())
    assert date_of(user.page.hits.selected) == "Taken 14 Aug 2022"


@pytest.mark.parametrize(
    ("filter_text", "expected"),
    [
        ("date:2026-03..2026-05", "dated March to May 2026"),
        ("date:2025-12..2026-02", "dated December 2025 to February 2026"),
        ("date:2026-03-02..2026-03-08", "dated 2 to 8 March 2026"),
        ("date:2026-03-30..2026-04-05", "dated 30 March to 5 April 2026"),
        ("date:yesterday", "dated yesterday"),
        ("ext:doc,docx", "any .doc or .docx file"),
    ],
)
def test_a_filter_in_plain_language(filter_text, expected):
    assert meaning_of(filter_text) == expected


def test_a_near_miss_that_leads_is_labelled_and_has_no_heading(start):
    filler = " ".join(f"word{number}" for number in range(400))
    files = {f"{number}.txt": f"green {number}" for number in range(30)}
    files["close.txt"] = "the quokka juggles marmalade daily"
    files["scattered.txt"] = filler.join((" quokka ", " juggles ", " marmalade ", " daily ", " green "))
    user = start(files)
    assert user.search("quokka juggles marmalade daily green ")[:2] == ["close.txt", "scattered.txt"]
    rows = user.page.hits.rows
    assert [row.heading for row in rows[:3]] == ["", "", "Near misses: not every word"]
    assert badge_of(rows[0].item, rows[0].remark) == "near miss · lacks green"
    user.press("Ctrl+I")
    user.wait(lambda: "Words close together" in map(QLabel.text, user.preview.header.findChildren(QLabel)))


def test_what_was_opened_comes_first_until_it_stops_matching_or_is_forgotten(start, engine, folder):
    old = Path(__file__).parents[1] / "store/frozen/home-0.2.0/window"
    stored = shutil.copytree(old, engine.home.window) / "searches.json"
    files = {f"{number:02}.txt": f"grey heron {number}" for number in range(15)}
    user = start(files | {"plumage.txt": "grey " + "feather " * 90 + "heron"})
    memory = user.services.memory
    assert (memory.recent, memory.saved) == (["heron"], ["boiler warranty"])
    assert "plumage.txt" not in user.search("grey heron")

    def is_at_the_end():
        user.press("PgDown")
        return user.selected == "plumage.txt"

    user.wait(is_at_the_end)
    user.press("Return")
    user.settle()
    assert "plumage" not in stored.read_text() and json.loads(stored.read_text())["opened"]

    user = start()
    assert user.search("Grey  heron ")[0] == "plumage.txt"
    assert user.page.hits.rows[0].remark == "opened before"
    session = user.page.session  # it passes over a request for more while it is busy
    user.wait(lambda: session.fetch_more() or len(session.listing.results.hits) == 16)
    assert user.names[0] == "plumage.txt" and sorted(user.names) == [*files, "plumage.txt"]
    (folder / "plumage.txt").write_text("grey")
    user.wait(lambda: user.names[0] != "plumage.txt")
    user.run("clear the search history")
    user.settle()
    assert json.loads(stored.read_text()) == {"recent": [], "saved": ["boiler warranty"], "opened": {}}


def test_a_misspelt_setting_is_reported_once(start, engine):
    user = start({"heron.txt": "grey"})
    path = engine.home.settings
    path.write_text(json.dumps(json.loads(path.read_text()) | {"histroy": False}))
    user.services.monitor.look_now()
    user.wait(lambda: "histroy" in user.warning)
    assert user.search("grey") == ["heron.txt"] and not user.page.notice.isVisible()
