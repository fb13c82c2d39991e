"""Keyboard journeys: landing on the passage, and acting on several hits at once."""

import csv
import errno
import os
import sys
import threading
import time
import zipfile

import pytest
from PySide6.QtWidgets import QApplication

from desktop_search.ui.handover.destinations import FolderDestination, ZipDestination
from desktop_search.ui.handover.dialog import HandoverDialog
from desktop_search.ui.handover.handover import Handover
from tests.readers.making import mail_of, mbox_of, zip_of
from tests.stand_ins import StandIns
from tests.support import write_files
from tests.ui.driving import pdf_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs desktop entries and awkward names")


def rows_in(content):
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def copy_into(user, path):
    user.wait(lambda: (chooser := QApplication.activeWindow()) and chooser.inherits("QFileDialog"))
    user.press("Ctrl+A")
    user.type(str(path))
    if popup := QApplication.activePopupWidget():
        popup.close()
    user.press("Return")
    user.wait(lambda: isinstance(QApplication.activeWindow(), HandoverDialog))
    return QApplication.activeWindow()


def come_back(user):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)


def test_enter_lands_on_the_passage(start, folder, engine, tmp_path, monkeypatch):
    system = StandIns(tmp_path / "desktop", monkeypatch)
    system.install(pdf="okular zathura", plain="gedit notepad")
    pages = ["cover", "the easement", "index", "another word on the easement, in a much longer line"]
    user = start({"deed.pdf": pdf_of(pages), "tool.py": "import os\n\nretry_budget = 3\n"})
    deed, tool = str(folder / "deed.pdf"), str(folder / "tool.py")

    def expect(message, *call):
        user.wait(lambda: user.message == message and system.calls[-1:] == [list(call)])

    user.search("deed")
    user.press("Return")
    expect("Opened deed.pdf", "xdg-open", deed)
    user.search("easement")
    user.press("Return")
    expect("Opened deed.pdf at page 2", "okular", "--page", "2", deed)
    user.wait(lambda: "1 of 2" in user.counter)
    user.press("F3")
    user.wait(lambda: "2 of 2" in user.counter)
    user.press("Ctrl+Shift+Return")
    user.pick("zath")
    expect("Opened deed.pdf at page 4", "zathura", "--page=4", deed)

    user.search("retry_budget")
    user.wait(lambda: user.preview.header.title.text() == "tool.py")
    user.press("Ctrl+Shift+G", "Return")
    assert QApplication.clipboard().text() == f"{tool}:3"
    expect("Opened tool.py at line 3", "gedit", "+3", tool)
    engine.configure("open_with", {"code": ["notepad", "{path}", "{line}"], "pdf": ["notepad", "{path}"]})
    user.press("Return")
    expect("Opened tool.py at line 3", "notepad", tool, "3")
    user.search("easement")
    user.press("Return")
    expect("Opened deed.pdf. The match is on page 2", "notepad", deed)


def test_several_hits_are_copied_exported_and_opened(start, folder, opener, tmp_path, monkeypatch):
    for name in ("_PAGE", "_PAGE_WITH_SNIPPETS"):
        monkeypatch.setattr(f"desktop_search.ui.finding.batch.{name}", 25)
    user = start({f"birds/{number:02}.txt": f"\nheron {number}" for number in range(70)})
    paths, clipboard = (
        [str(folder / f"birds/{number:02}.txt") for number in range(70)],
        QApplication.clipboard(),
    )

    def exported(name):
        user.press("Ctrl+E")
        user.answer_dialog(tmp_path / name)
        user.wait(lambda: user.message.endswith(f"to {name}.csv"))
        return rows_in((tmp_path / f"{name}.csv").read_bytes())

    user.search("heron")
    user.press("Ctrl+3", "Shift+Down", "Ctrl+Shift+C")
    user.wait(lambda: clipboard.text().split("\n") == paths[:2])
    user.press("Ctrl+Shift+B")
    user.wait(lambda: [url.toLocalFile() for url in clipboard.mimeData().urls()] == paths[:2])
    assert [row["path"] for row in exported("two")] == paths[:2]
    user.press("Return", "Ctrl+Return")
    user.wait(lambda: opener.opened == [*paths[:2], str(folder / "birds")])

    user.press(*["Shift+Down"] * 4, "Return")
    user.pick("")
    user.settle()
    assert len(opener.opened) == 3, "Enter twice must not open many windows"
    user.press("Return")
    user.pick("open all 6")
    user.wait(lambda: opener.opened[3:] == paths[:6] and user.message == "Opened 6 hits")

    user.press("Ctrl+Alt+A", "Ctrl+Shift+G")
    user.wait(lambda: clipboard.text().split("\n") == [f"{path}:2" for path in paths])
    user.press("Return")
    assert user.warning == "70 hits are too many to open. The most is 50."
    user.search("birds ")
    user.press("Ctrl+5")
    rows = exported("all")
    assert [row["path"] for row in rows if row["type"] == "text"] == paths[::-1]
    assert [row["size"] for row in rows if row["type"] == "folder"] == [""]
    clipboard.clear()


def test_hits_are_copied_into_a_folder_and_a_zip(start, folder, engine, tmp_path, opener):
    files = {
        "a/lease.txt": "heron one",
        "b/Lease.txt": "heron two",
        "heron/=cmd|x.txt": "heron three",
        "heron/.env": "no match, so it is not handed over",
        "box.zip": zip_of({"in/sources.csv": "heron four"}),
        "inbox.mbox": mbox_of(mail_of("heron five", "Survey")),
    }
    engine.add_folder(write_files(folder, files))
    out = write_files(tmp_path / "out", {"lease.txt": "mine", "hits.zip": "mine too"})
    user = start()
    user.search("heron ")
    user.press("Ctrl+3", "Ctrl+Alt+A", "Ctrl+Shift+S")
    dialog = copy_into(user, out)
    user.wait(dialog.detail.isVisible)
    assert dialog.heading.text() == "Copied 5 files" and "1 folder" in dialog.detail.text()
    copies = files_in(out)
    assert (copies.pop("lease.txt"), copies.pop("hits.zip")) == (b"mine", b"mine too")
    rows = {row["path"].removeprefix(f"{folder}/"): row for row in rows_in(copies.pop("sources.csv"))}
    assert len(rows) == len(copies) == len(os.listdir(out)) - 3 == 5
    for name in ("a/lease.txt", "b/Lease.txt"):
        assert copies[rows[name]["copy"]] == files[name].encode()
        assert (out / rows[name]["copy"]).stat().st_mtime == (folder / name).stat().st_mtime
    assert (rows["box.zip"]["member"], copies["sources (2).csv"]) == ("in/sources.csv", b"heron four")
    assert time.localtime((out / "sources (2).csv").stat().st_mtime)[:3] == (2024, 3, 5)
    assert b"Subject: Survey" in copies[rows["inbox.mbox"]["copy"]]
    assert rows["heron/=cmd|x.txt"]["copy"] == "'=cmd_x.txt"
    user.tab_to("Show in folder")
    user.press("Return")
    user.wait(lambda: opener.opened == [str(out)])

    come_back(user)
    user.search("name:lease ")
    user.press("Shift+Down", "Ctrl+Shift+E")
    user.wait(lambda: QApplication.activeWindow() and QApplication.activeWindow().inherits("QFileDialog"))
    assert QApplication.activeWindow().selectedFiles()[0].endswith("lease.zip")
    (folder / "b/Lease.txt").unlink()
    dialog = copy_into(user, out / "hits.zip")
    user.wait(dialog.detail.isVisible)
    assert dialog.heading.text() == "Copied 1 of 2 files"
    assert dialog.failures.toPlainText() == f"{folder}/b/Lease.txt: No such file or directory"
    with zipfile.ZipFile(out / "hits (2).zip") as archive:
        rows = sorted(rows_in(archive.read("sources.csv")), key=lambda row: row["path"])
        assert archive.read(rows[0]["copy"]) == b"heron one" and len(archive.namelist()) == 2
    assert (rows[1]["copy"], rows[1]["problem"]) == ("", "No such file or directory")
    assert (out / "hits.zip").read_text() == "mine too"
    user.press("Esc")
    assert not dialog.isVisible()


def test_esc_cancels_and_what_was_copied_is_listed(start, tmp_path, monkeypatch):
    user, add, held = (
        start({f"{name}.txt": f"heron {name}" for name in "abc"}),
        FolderDestination.add,
        threading.Event(),
    )

    def add_slowly(destination, name, blocks, model):
        assert name != "b.txt" or held.wait(20)
        add(destination, name, blocks, model)

    monkeypatch.setattr(FolderDestination, "add", add_slowly)
    (out := tmp_path / "out").mkdir()
    user.search("heron")
    user.press("Ctrl+3", "Ctrl+Alt+A", "Ctrl+Shift+S")
    dialog = copy_into(user, out)
    user.wait(lambda: dialog.bar.value() == dialog.bar.maximum() // 3)
    user.press("Esc")
    held.set()
    user.wait(lambda: dialog.heading.text() == "Cancelled. Copied 1 of 3 files")
    assert sorted(os.listdir(out)) == ["a.txt", "sources.csv"]
    assert [row["problem"] for row in rows_in(files_in(out)["sources.csv"])] == ["", "Cancelled", "Cancelled"]


def test_a_folder_is_copied_whole_even_into_itself_and_no_unfinished_zip_stays(engine, folder, monkeypatch):
    top = write_files(folder / "heron", {"deep/caf\udce9.txt": "one", "CON.txt": "two"})
    engine.add_folder(folder)
    (top / "link").symlink_to(folder)
    os.mkfifo(top / "pipe")
    hits = engine.search("heron type:folder name:heron").hits
    Handover(ZipDestination(top / "all.zip"), lambda: False).run(hits)
    with zipfile.ZipFile(top / "all.zip") as archive:
        assert archive.namelist() == ["heron/_CON.txt", "heron/deep/caf_.txt", "sources.csv"]
        rows = rows_in(archive.read("sources.csv"))
    assert [bool(row["problem"]) for row in rows] == [False, False, True, True]
    assert rows[1]["path"] == (top / "deep/caf\udce9.txt").as_uri()

    def fail(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    Handover(ZipDestination(folder / "cancelled.zip"), lambda: True).run(hits)
    monkeypatch.setattr(ZipDestination, "add", fail)
    with pytest.raises(OSError, match="No space"):
        Handover(ZipDestination(folder / "full.zip"), lambda: False).run(hits)
    assert os.listdir(folder) == ["heron"]
