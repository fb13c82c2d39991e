"""Settings, keys, history, and what the window remembers."""

import stat
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from desktop_search.errors import SettingError
from desktop_search.query.synonyms import TEMPLATE
from desktop_search.settings.actions import ACTIONS
from desktop_search.settings.keys import NAMED_KEYS, objections_to_keys

FILES = {"heron.txt": "grey heron", "egret.txt": "white egret"}


def is_dark(user):
    return user.window.grab().toImage().pixelColor(3, 3).lightness() < 128


def test_the_empty_box_lists_searches_and_recent_files(start, engine):
    user = start(FILES)
    user.search("abandoned")
    user.search("grey")
    user.press("Return")
    user.search("white")
    user.press("Ctrl+S")
    assert user.search("gr") == ["heron.txt"] and user.box.text() == "gr"

    user = start()
    user.wait(lambda: len(user.names) == 4)
    assert user.names[:2] == ["white", "grey"]
    headings = [row.heading for row in user.page.hits.rows]
    assert headings == ["Saved searches", "Recent searches", "Recently changed", ""]
    if sys.platform != "win32":
        assert {stat.S_IMODE(path.stat().st_mode) for path in engine.home.window.iterdir()} == {0o600}
    user.press("Down", "Return")
    user.wait(lambda: user.box.text() == "grey" and user.names == ["heron.txt"])
    user.press("Ctrl+R")
    user.pick("saved")
    assert user.box.text() == "white"

    user.search("")
    user.run("clear the search history")
    assert "grey" not in user.names
    user.press("Ctrl+Shift+D")
    assert sorted(user.names) == sorted(FILES)


def test_history_that_is_turned_off_is_forgotten_and_not_kept(start, engine):
    user = start(FILES)
    user.search("grey")
    user.press("Ctrl+Shift+C", "Ctrl+,")
    user.tab_to("Remember searches")
    user.press("Space")
    user.wait(lambda: not user.services.settings.history)
    user.search("white")
    user.press("Ctrl+Shift+C")
    user.settle()
    stored = (engine.home.window / "searches.json").read_text()
    assert "grey" not in stored and "white" not in stored


def test_every_action_has_a_handler_and_is_in_the_palette_and_the_help(start):
    user = start(FILES)
    user.press("Ctrl+K")
    picker, keymap = user.window.picker, user.services.keymap
    assert {picker.list.item(row).text() for row in range(picker.list.count())} == {a.title for a in ACTIONS}
    user.type("sort by")
    user.press("Down", "Down", "Return", "F1")
    assert user.page.session.request.order == "name"
    handled = {*user.window.actions(), *user.page.actions()}
    for action in ACTIONS:
        assert keymap[action.name] in handled
        assert keymap[action.name].shortcut().toString() == action.key
        assert user.window.help.keys[action.name].text() == (keymap.key_text(action.name) or "no key")


def test_a_key_can_be_rebound_but_not_to_one_in_use(start, engine, folder):
    user = start(FILES)
    user.run("change the keys")
    user.tab_to("Copy the path")
    for key, objection in (("Ctrl+Q", "already means “Quit”"), ("X", "needed for typing")):
        user.press("Return", key)
        assert objection in user.warning
    user.press("Return", "Ctrl+J")
    user.wait(lambda: user.services.keymap.key_text("copy_path").endswith("J"))
    assert engine.settings.keys == {"copy_path": "Ctrl+J"}
    user.search("grey")
    QApplication.clipboard().clear()
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == ""
    user.press("Ctrl+J")
    assert QApplication.clipboard().text() == str(folder / "heron.txt") and user.box.text() == "grey"


def test_settings_apply_at_once_from_the_page_or_from_outside(start, engine, opener):
    user = start(FILES)
    user.search("grey")
    score = user.page.hits.selected.score
    assert not is_dark(user)
    user.press("Ctrl+,", "Down", "Down")
    user.wait(lambda: is_dark(user))
    user.tab_to("Global hotkey")
    user.press("Return", "Ctrl+Alt+F")
    user.tab_to("Synonyms")
    user.press("Return")
    user.tab_to("Formula")
    user.press("Down", "Tab")
    user.type("2")
    user.press("Tab", "Down")
    expected = ("Ctrl+Alt+F", "bm25", 2, 0.7)
    user.wait(lambda: tuple(map(engine.settings.get, ("hotkey", "ranker", "k1", "b"))) == expected)
    user.wait(lambda: opener.opened == [str(engine.home.synonyms)])
    assert engine.home.synonyms.read_text() == TEMPLATE
    user.press("Esc")
    user.wait(lambda: user.page.hits.selected.score != score)

    engine.configure("theme", "system")
    user.wait(lambda: not is_dark(user))
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert is_dark(user)


def test_a_refused_switch_goes_back_and_says_why(start, monkeypatch):
    def refuse(old, key, value):
        raise SettingError(f"Install desktop-search[{key}].")

    monkeypatch.setattr("desktop_search.engine.configuring.checked_change", refuse)
    user = start({})
    user.press("Ctrl+,")
    for title, key in (("Read scans", "ocr"), ("Search by meaning", "meaning")):
        switch = user.tab_to(title)
        user.press("Space")
        assert switch.isChecked()
        user.wait(lambda key=key: user.warning == f"Install desktop-search[{key}].")
        assert not switch.isChecked()


@pytest.mark.skipif(sys.platform != "linux", reason="freedesktop.org entries")
def test_start_at_login_and_the_menu_entry(start, desktop):
    user = start({})
    user.press("Ctrl+,")
    for title, pattern in (
        ("Start at login", ".config/autostart/*.desktop"),
        ("Show in the app", ".local/**/*.svg"),
    ):
        user.tab_to(title)
        user.press("Space")
        user.wait(lambda pattern=pattern: list(desktop.glob(pattern)))
        user.settle()
        user.press("Space")
        user.wait(lambda pattern=pattern: not list(desktop.glob(pattern)))


def test_closing_keeps_watching_the_tray_pauses_and_the_size_is_kept(start, engine, folder):
    user = start(FILES)
    user.window.resize(640, 480)
    user.window.close()
    (folder / "new.txt").write_text("stork")
    user.wait(lambda: engine.search("stork").total)
    items = {action.text(): action for action in user.application.tray.contextMenu().actions()}
    items["Pause indexing"].trigger()
    user.wait(lambda: user.application.tray.toolTip() == "Desktop Search: Indexing is paused")
    assert items["Pause indexing"].text() == "Resume indexing"
    items["Search…"].trigger()
    user.wait(lambda: user.window.isVisible() and "new.txt" in user.names)
    assert start().window.size().toTuple() == (640, 480)


def test_damaged_memory_does_not_stop_the_window(start, engine):
    engine.home.window.mkdir()
    (engine.home.window / "layout.json").write_text('{"geometry": "zz01", "splitter": 7}')
    (engine.home.window / "searches.json").write_text('{"recent": [1, "kept"], "saved": 3}')
    assert start(FILES).names[0] == "kept"


def test_every_key_that_the_settings_allow_is_one_that_qt_knows(qapp):
    assert list(objections_to_keys({action.name: action.key for action in ACTIONS})) == []
    for key in (*NAMED_KEYS, "F35", "+", "é"):
        assert list(objections_to_keys({"quit": f"ctrl+{key}"})) == []
        assert QKeySequence(f"ctrl+{key}").toString().startswith("Ctrl+"), key


def test_a_typo_in_the_settings_file_shows_in_the_window(start, engine, home):
    user = start({"a.txt": "heron"})
    engine.configure("k1", 2)
    (home / "settings.json").write_text('{"exlude": []}')

    user.wait(lambda: "exlude" in user.window.warning.text() and user.window.warning.isVisible())
