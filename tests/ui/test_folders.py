"""Folders, their health, and why a file is missing."""

import json

from desktop_search.ui.pages import welcome
from tests.readers.making import mail_of, mbox_of
from tests.support import found, write_files

PROFILE = {
    "Pictures/egret.txt": "",
    ".thunderbird/x.default/logins.txt": "heron",
    ".thunderbird/x.default/Mail/Local Folders/Inbox": mbox_of(mail_of("heron", "Nest")).decode(),
}


def test_the_first_run_offers_mail_and_the_extras(start, engine, desktop, monkeypatch):
    monkeypatch.setattr(welcome, "_installed_extras", lambda: ["ocr"])
    monkeypatch.setattr("desktop_search.engine.configuring.missing_ocr", lambda: None)
    write_files(desktop, PROFILE)
    user = start()
    page = user.window.welcome
    user.wait(lambda: page.extras and page.extras["ocr"].isVisible())
    offered = {each.title: switch.isChecked() for each, switch in page.switches.items()}
    assert offered == {"Pictures": True, "Thunderbird mail": False}
    user.tab_to("Pictures")
    user.press("Space", "Tab", "Space", "Tab", "Space")
    user.tab_to("Start searching")
    user.press("Return")
    user.wait(lambda: engine.settings.ocr and user.box.hasFocus())
    user.type("heron")
    user.wait(lambda: user.names == ["Nest.eml"])
    assert engine.settings.folders == (str(desktop / ".thunderbird/x.default/Mail"),)


def test_the_folders_page_offers_mail_that_a_chosen_folder_hides(start, engine, desktop):
    engine.add_folder(write_files(desktop, PROFILE), wait=False)
    user = start()
    user.press("Ctrl+Shift+O")
    page = user.window.folders
    user.wait(lambda: [each.title for each in page.suggested] == ["Thunderbird mail"])
    user.tab_to("Add Thunderbird mail")
    user.press("Return")
    user.wait(
        lambda: not page.suggested and [hit.name for hit in engine.search("heron").hits] == ["Nest.eml"]
    )
    user.tab_to("Exclusion patterns")


def test_folders_are_added_by_dialog_or_drop_and_removed(start, engine, tmp_path):
    first, second = (write_files(tmp_path.resolve() / name, {f"{name}.txt": name}) for name in ("ant", "bee"))
    user = start()
    user.press("Ctrl+O")
    user.answer_dialog(first)
    user.wait(lambda: user.names == ["ant.txt"])
    user.drop(second)
    user.wait(lambda: len(user.names) == 2)

    user.press("Ctrl+Shift+O")
    page = user.window.folders
    user.wait(lambda: [card.state.text() for card in page.cards.values()] == ["Up to date · 1 file"] * 2)
    assert page.totals.text().startswith("2 files, in an index of ")
    user.tab_to(f"Show {second} while offline")
    user.press("Space")
    user.wait(lambda: engine.settings.show_offline == (str(second),))
    user.tab_to(f"Remove {first}")
    user.press("Return")
    user.pick("")
    user.wait(lambda: list(page.cards) == [str(second)] and user.message.startswith("Removed"))
    assert found(engine, "ant") == []


def test_exclusions_apply_and_unread_files_are_explained(start, engine):
    user = start({"keep.txt": "heron", "drafts/old.txt": "heron draft", "cut.pdf": "%PDF-1.4 cut short"})
    user.press("Ctrl+Shift+O")
    page = user.window.folders
    user.tab_to("Exclusion patterns")
    user.type("drafts/")
    user.press("Tab", "Return")
    user.wait(lambda: user.message == "Exclusions applied. This hides 1 file.")
    assert found(engine, "heron") == ["keep.txt"]

    user.wait(page.problems.isVisible)
    assert page.problems.item(0).text().endswith("cut.pdf") and "damaged" in page.problems.item(0).toolTip()
    user.tab_to("Files that could not be read")
    user.press("Home", "Return")
    user.wait(lambda: "was not read in full (damaged" in user.window.why.sentence.text())


def test_why_gives_a_reason_and_enter_fixes_it(start, folder, tmp_path):
    outside = write_files(tmp_path.resolve() / "elsewhere", {"far.txt": "heron far"}) / "far.txt"
    write_files(folder, {".hidden/shy.txt": "heron shy"})
    user = start({"near.txt": "heron near"})
    page = user.window.why

    def ask(path, reason):
        user.press("Ctrl+Shift+Y")
        user.type(str(path))
        user.press("Return")
        user.wait(lambda: reason in page.sentence.text() and page.remedy.hasFocus())
        user.press("Return")

    for path, reason in (
        (outside, "outside every indexed folder"),
        (folder / ".hidden/shy.txt", "hidden folders"),
    ):
        ask(path, reason)
        user.wait(lambda: "is indexed and up to date" in page.sentence.text())

    user.press("Ctrl+Shift+P")
    user.wait(lambda: user.window.footer.activity.text() == "Indexing is paused")
    write_files(folder, {"late.txt": "heron late"})
    ask(folder / "late.txt", "indexing is paused")
    user.wait(lambda: "is indexed and up to date" in page.sentence.text())

    user.search("near egret")
    user.drop(folder / "near.txt")
    user.wait(lambda: "lacks the word “egret”" in page.sentence.text() and page.remedy.hasFocus())
    user.press("Return")
    user.wait(lambda: user.box.hasFocus() and user.box.text() == "near" and user.names == ["near.txt"])


def test_a_damaged_index_is_reported_until_it_is_repaired(start, engine, monkeypatch):
    user = start({"a.txt": "heron"})
    user.wait(lambda: not user.services.monitor.progress.is_busy)
    with monkeypatch.context() as patch:  # or the repair might be over before the window looks
        patch.setattr("desktop_search.indexing.writer_link.WriterLink.request_repair", lambda link: None)
        (engine.home.index / "current.json").write_text("{")
        user.wait(lambda: "is being repaired" in user.warning)
        assert user.search("heron") == [] and "damaged" in user.page.empty_text.text()
    user.wait(lambda: user.names == ["a.txt"] and "damaged" not in user.warning)


def test_settings_from_a_newer_release_are_reported_and_left_alone(start, engine):
    engine.home.settings.write_text(newer := json.dumps({"format": 99}))
    user = start()
    assert "newer Desktop Search" in user.warning and user.window.page is user.page
    user.press("Ctrl+Shift+P")
    user.settle()
    assert engine.home.settings.read_text() == newer
    engine.home.settings.unlink()
