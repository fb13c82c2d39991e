"""Typing, moving, filtering and sorting."""

import os
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from desktop_search.ui.finding.filters import toggled, without_filters
from desktop_search.ui.finding.rows import badge_of, place_of

FILES = {
    "house/boiler.txt": "first line\nThe boiler warranty lasts seven years.",
    "house/service.py": "# boiler service reminders, with a good many more words than the others have",
    "kitchen/custard.md": "Use a double boiler.",
    "kitchen/oven.txt": "The oven has a warranty too.",
}


def test_first_run_asks_for_folders_and_then_finds(start, desktop):
    for name in ("Documents", "Downloads"):
        (desktop / name).mkdir()
        (desktop / name / f"{name}.txt").write_text("heron")
    user = start()
    user.wait(
        lambda: [switch.isVisible() for switch in user.window.welcome.switches.values()] == [True, True]
    )
    user.tab_to("Downloads")
    user.press("Space")
    user.tab_to("Start searching")
    user.press("Return")
    user.wait(user.box.hasFocus)
    user.type("her")
    user.wait(lambda: user.names == ["Documents.txt"])
    assert user.services.settings.folders == (str(desktop / "Documents"),)


def test_enter_acts_on_what_is_typed_even_before_it_is_listed(start, folder, opener):
    user = start(FILES)
    user.search("custard")
    gate = threading.Event()
    user.services.searches.run(gate.wait)
    user.press("Ctrl+L")
    user.type("oven")
    user.press("Return", "Ctrl+L")
    user.type("seven")
    assert user.names == ["custard.md"], "the window went on while the search was held up"
    gate.set()
    user.wait(lambda: opener.opened and user.names == ["boiler.txt"])
    assert opener.opened == [str(folder / "kitchen/oven.txt")]


def test_open_results_follow_the_disk_and_keep_the_selection(start, folder):
    user = start(FILES)
    user.search("boiler")
    user.press("Down")
    chosen = user.selected
    (folder / "boiler boiler.txt").write_text("boiler boiler boiler")
    user.wait(lambda: "boiler boiler.txt" in user.names)
    assert user.selected == chosen and user.page.hits.selected_number == 2
    (folder / "house/boiler.txt").unlink()
    user.wait(lambda: "boiler.txt" not in user.names)
    assert user.selected == chosen


def test_the_selection_follows_a_file_whose_folder_is_renamed(start, folder):
    files = {f"notes/{name}.txt": "quokka " * (9 - size) for size, name in enumerate("abc")}
    user = start(files | {f"{name}.txt": f"a quokka and {name} more" for name in "xyz"})
    user.search("quokka")
    user.press("Down")
    (folder / "notes").rename(folder / "renamed")
    user.wait(lambda: sum("renamed" in row.item.path for row in user.page.hits.rows) == 3)

    assert user.selected == "b.txt"


def test_paging_reaches_every_match(start):
    user = start({f"{number:03}.txt": f"heron {number}" for number in range(150)})
    user.search("heron ")
    user.press("Ctrl+3")
    user.wait(lambda: user.names[:3] == ["000.txt", "001.txt", "002.txt"])

    def is_at_the_end():
        user.press("PgDown")
        return user.selected == "149.txt"

    user.wait(is_at_the_end)
    assert user.names == [f"{number:03}.txt" for number in range(150)]
    assert user.message == "150 matches"
    hits = user.page.hits
    assert hits.viewport().rect().contains(hits.visualRect(hits.currentIndex()))
    user.press("PgUp", "Up")
    assert user.selected < "147.txt"


def test_near_misses_are_set_apart_and_the_spelling_can_be_taken(start):
    user = start(FILES)
    user.search("boiler warranty ")
    rows = user.page.hits.rows
    assert [row.heading for row in rows] == ["", "Near misses: not every word", "", ""]
    assert place_of(rows[0].item) == "line 2"
    assert {badge_of(row.item) for row in rows[1:]} == {"lacks boiler", "lacks warranty"}

    user.search("waranty ")
    assert user.page.hits.rows[0].heading == "Near misses: another spelling"
    assert "“warranty”" in user.page.notice.text() and user.page.notice.isVisible()
    assert len({user.page.hits.rowHeight(row) for row in (0, 1)}) == 2
    user.press("Alt+Return")
    user.wait(lambda: user.message == "2 matches")
    assert user.box.text() == "warranty " and not user.page.notice.isVisible()
    assert len({user.page.hits.rowHeight(row) for row in (0, 1)}) == 1


def test_what_the_engine_has_to_say_is_shown(start):
    user = start(FILES)
    user.search("size:huge")
    assert user.page.notice.text().startswith("size: takes")
    assert user.search("type:pdf boiler") == []
    assert user.page.notice.text() == "The filters hide 3 matches."
    user.wait(lambda: user.page.empty_title.isVisible() and user.page.empty_title.text() == "Nothing found")
    user.press("Alt+Return")
    assert user.box.text() == "boiler"
    QApplication.clipboard().setText("word " * 8000)
    user.press("Ctrl+V")
    user.wait(lambda: "the limit is 10,000" in user.page.empty_text.text())


def test_sorting_and_why_this_rank(start, folder):
    user = start(FILES)
    os.utime(folder / "kitchen/custard.md", (2e9, 2e9))
    user.search("boiler")
    for key, first in (("2", "custard.md"), ("3", "boiler.txt"), ("4", "service.py"), ("1", "boiler.txt")):
        user.press(f"Ctrl+{key}")
        user.wait(lambda first=first: user.page.session.is_current and user.names[0] == first)
    ranking = user.preview.header.ranking
    assert not ranking.isVisible()
    user.press("Ctrl+I")
    user.wait(ranking.isVisible)
    assert "Words in the name" in [part.text() for part in ranking.children() if hasattr(part, "text")]
    user.press("Esc")
    user.wait(ranking.isHidden)
    assert user.box.text() == "boiler"


def test_copies_share_a_row_until_told_otherwise(start, folder, opener):
    user = start({"a/lease.txt": "the lease", "b/lease.txt": "the lease"})
    assert user.search("lease") == ["lease.txt"]
    assert badge_of(user.page.hits.selected) == "+1 copy"
    user.press("Ctrl+D")
    user.pick(f"{os.sep}b{os.sep}lease")
    user.wait(lambda: opener.opened == [str(folder / "b")])
    user.press("Ctrl+,")
    user.tab_to("Fold identical copies")
    user.press("Space", "Esc")
    user.wait(lambda: user.names == ["lease.txt"] * 2)


def test_chips_count_and_write_the_query_language(start):
    user = start(FILES)
    user.search("boiler ")
    user.wait(lambda: user.chips == ["Text · 2", "Code · 1", "in house · 2", "in kitchen · 1"])
    user.tab_to("Type Code, 1 match")
    user.press("Return")
    assert user.box.text() == "type:code boiler " and user.box.hasFocus()
    user.wait(lambda: user.names == ["service.py"] and user.chips == ["type:code  ×"])
    user.press("Tab", "Space")
    assert user.box.text() == "boiler "

    user.press("Ctrl+F")
    user.pick("kitchen (1)")
    user.wait(lambda: user.names == ["custard.md"])
    user.press("Ctrl+F")
    user.pick("today")
    assert user.box.text().startswith("modified:today in:")


def test_completion_is_offered_but_only_tab_takes_it(start):
    user = start(FILES)
    user.search("warr")
    user.wait(lambda: user.box.completion == "warranty")
    assert user.box.text() == "warr"
    user.press("Tab")
    assert user.box.text() == "warranty "
    user.type("type:")
    user.press("Ctrl+Space")
    user.pick("code")
    assert user.box.text() == "warranty type:code"


def test_typing_reaches_the_box_from_anywhere_and_esc_unwinds(start):
    user = start(FILES)
    user.search("boiler")
    user.tab_to("Results")
    user.type(" war")
    assert user.box.text() == "boiler war"
    user.press("F1")
    user.type("r")
    assert user.box.text() == "boiler warr" and user.box.hasFocus()
    user.press("Ctrl+,", "Ctrl+K", "Esc")
    assert user.window.page is user.window.settings and not user.window.picker.isVisible()
    user.press("Esc")
    assert user.box.hasFocus() and user.box.text() == "boiler warr"
    user.press("Esc")
    assert user.box.text() == "" and user.window.isVisible()
    user.press("Esc")
    assert not user.window.isVisible()


def test_an_input_method_searches_once_it_commits(start):
    user = start({"trip.txt": "参观博物馆", "other.txt": "bowuguan"})
    QApplication.sendEvent(user.box, QInputMethodEvent("bowuguan", []))
    assert user.page.session.request.is_blank
    commit = QInputMethodEvent()
    commit.setCommitString("博物馆")
    QApplication.sendEvent(user.box, commit)
    user.wait(lambda: user.names == ["trip.txt"])
    spoken = user.page.hits.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole)
    assert spoken.startswith("trip.txt, ") and spoken.endswith("line 1, 参观博物馆")


def test_a_scan_shows_its_hits_as_they_come(start, monkeypatch):
    monkeypatch.setattr("desktop_search.ui.finding.session._FIRST_PATIENCE", 0)
    user, summaries = start({f"{number}.txt": f"note {number}" for number in range(3)}), []
    user.page.summarised.connect(summaries.append)
    user.page.box.setText("re:[0-9]")
    user.wait(lambda: "3 matches" in summaries)
    assert summaries[0].endswith(" so far")


def test_the_next_keystroke_cancels_a_search(start, monkeypatch):
    user, waits = start(FILES), []
    search = user.services.engine.search

    def stall(query, *arguments, cancel=None, **options):
        if query == "re:slow":
            waits.append(cancel)
            cancel.wait(30)
        return search(query, *arguments, cancel=cancel, **options)

    monkeypatch.setattr(user.services.engine, "search", stall)
    user.page.box.setText("re:slow")
    user.wait(lambda: bool(waits))
    user.search("oven")
    assert waits[0].is_set() and user.names


def test_words_are_painted_first_and_meaning_after_the_pause(start, monkeypatch):
    user = start(FILES)
    engine, asked = user.services.engine, []
    search = engine.search

    def note(query, *arguments, meaning=True, **options):
        asked.append((query, meaning))
        return search(query, *arguments, meaning=False, **options)

    monkeypatch.setattr(engine, "search", note)
    with_meaning = user.services.settings.changed("meaning", True)  # the engine would want a model
    monkeypatch.setattr(type(user.services), "settings", with_meaning)
    user.search("oven")
    user.wait(lambda: ("oven", True) in asked)
    assert asked.index(("oven", False)) < asked.index(("oven", True))
    assert {query for query, meaning in asked if meaning} <= {"oven", "size:>=0"}


@pytest.mark.parametrize(
    ("query", "chosen", "expected"),
    [
        ("boil", "type:pdf", "type:pdf boil"),
        ("type:pdf boil", "type:pdf", "boil"),
        ("a Modified:2020 -modified:week b", "modified:today", "modified:today a -modified:week b"),
        ('in:"My ""x"" y" a', "in:z", "in:z a"),
        ('"see in:here" login:x', "in:z", 'in:z "see in:here" login:x'),
    ],
)
def test_a_filter_is_toggled_and_the_rest_left_alone(query, chosen, expected):
    assert toggled(query, chosen) == expected


def test_removing_filters_keeps_the_words():
    assert without_filters('ext:md a -in:"b c" name:d') == "a name:d"
