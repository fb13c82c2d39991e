"""Windows, or Wine. What Wine lacks is imitated: the limit on paths, and drives other than its own."""

import ctypes
import os
import subprocess
import sys
import venv
from pathlib import Path

import psutil
import pytest

from desktop_search.child import Child
from desktop_search.folders.watcher import start_watcher
from desktop_search.opening.files import open_file
from desktop_search.systems import drives, file_system, processes
from tests.stepped_indexer import SteppedIndexer
from tests.support import IS_WINE, eventually, found, write_files

if sys.platform != "win32":
    pytest.skip("about Windows", allow_module_level=True)

from desktop_search.systems.windows.kernel import kernel

LONG = bytes(range(256)) * 40_000


@pytest.mark.parametrize("size", [0, 10, 256 * 1024, 256 * 1024 + 1, 256 * 1024 + 2, len(LONG)])
def test_a_borrowed_file_reads_as_any_other(folder, size):
    write_files(folder, {"a": LONG[:size]})
    with file_system.open(folder / "a") as file:
        assert file.read() == LONG[:size]
        assert file.seek(-min(size, 7), os.SEEK_END) == max(0, size - 7)
        assert file.read(100) == LONG[:size][-7:]
        assert (file.seek(size + 5), file.read(1)) == (size + 5, b"")


@pytest.mark.parametrize(
    "act",
    [
        lambda path: path.rename(path.with_name("c")),
        Path.unlink,
        lambda path: path.with_name("b").replace(path),
    ],
)
def test_a_file_that_is_being_read_can_be_renamed_deleted_and_saved_over(folder, act):
    write_files(folder, {"a": LONG, "b": LONG[1:]})
    with file_system.open(folder / "a") as file:
        assert file.read(1_000_000) == LONG[:1_000_000]
        act(folder / "a")
        with pytest.raises(OSError):  # never the start of one file and the end of another
            file.read(1_000_000)


def test_a_long_path_is_indexed_and_stays(folder, home, engine, monkeypatch):
    def limited(function):
        def call(path=".", *arguments, **options):
            if len(str(path)) >= 260 and not str(path).startswith("\\\\?\\"):
                raise FileNotFoundError(2, "The system cannot find the path specified")
            return function(path, *arguments, **options)

        return call

    deep, opened = "\\".join(["d" * 60] * 5), []
    write_files(Path(f"\\\\?\\{folder}"), {f"{deep}\\far.txt": "heron", f"{deep}\\env\\pyvenv.cfg": "heron"})
    for module, name in (
        (os, "stat"),
        (os, "lstat"),
        (os, "scandir"),
        (os, "access"),
        (kernel, "CreateFileW"),
    ):
        monkeypatch.setattr(module, name, limited(getattr(module, name)))
    indexer = SteppedIndexer(home)
    indexer.catch_up(folder)
    indexer.index()

    assert [hit.path for hit in engine.search("heron").hits] == [f"{folder}\\{deep}\\far.txt"]
    assert engine.why(f"{folder}\\{deep}\\far.txt").is_found
    monkeypatch.setattr(os, "startfile", limited(lambda path: opened.append(Path(path).read_text())))
    monkeypatch.setattr("desktop_search.opening.windows.default_handler", lambda path: None)
    open_file(Path(f"{folder}\\{deep}\\far.txt"))
    assert opened == ["heron"]


def test_a_change_of_case_leaves_one_hit(folder, engine):
    engine.watch()
    engine.add_folder(write_files(folder, {"note.txt": "heron"}))
    (folder / "note.txt").rename(folder / "aside").rename(folder / "Note.txt")  # Wine ignores it in one step

    eventually(lambda: found(engine, "heron") == ["Note.txt"])


def test_a_new_junction_is_not_followed(folder, home, tmp_path, monkeypatch):
    link, outside = folder / "link", write_files(tmp_path / "outside", {"a.txt": "heron"})
    if IS_WINE:  # which cannot make one
        write_files(link, {"a.txt": "heron"})
        junction = os.stat_result(os.stat(link)[:], {"st_reparse_tag": 0xA0000003})
        lstat = os.lstat
        monkeypatch.setattr(os, "lstat", lambda path: junction if str(path).endswith("link") else lstat(path))
    else:
        subprocess.run(["cmd", "/c", "mklink", "/J", link, outside], check=True)
    indexer = SteppedIndexer(home)
    indexer.catch_up(folder)
    walk = indexer._indexer._roots.walk(str(folder))

    assert [*walk.entries(str(link)), *walk.entries(str(link / "a.txt"))] == []


@pytest.fixture
def asked(monkeypatch):
    """N: is a network drive, S: a memory stick and V: a VeraCrypt volume. Gives the letters asked about."""
    letters = []

    def drive_type(top):
        letters.append(letter := getattr(top, "value", top)[0])
        return {"N": 4, "S": 2}.get(letter, 3)

    def device_of(drive, answer, size):
        answer.value = r"\Device\VeraCryptVolumeV" if drive == "V:" else r"\Device\HarddiskVolume3"

    monkeypatch.setattr(kernel, "GetDriveTypeW", drive_type)
    monkeypatch.setattr(kernel, "QueryDosDeviceW", device_of)
    monkeypatch.setattr(kernel, "GetVolumePathNameW", lambda *_: False)
    monkeypatch.setattr(kernel, "GetVolumeInformationW", lambda *_: False)
    monkeypatch.delattr(psutil, "disk_partitions")
    return letters


def test_each_drive_is_known_for_what_it_is(asked):
    assert [drives.mount_of(path) for path in (r"C:\a", r"N:\a", r"V:\a", r"\\nas\veracrypt\a")] == [
        ("C:\\", False, False),
        ("N:\\", False, True),
        ("V:\\", True, False),
        ("\\\\nas\\veracrypt\\", False, True),
    ]


def test_only_the_drive_of_a_chosen_folder_is_asked(asked, folder, home):
    SteppedIndexer(home).catch_up(write_files(folder, {"a.txt": "heron"}))

    assert set(asked) == {folder.drive[0]}


@pytest.mark.parametrize("root", [r"S:\a", r"V:\a"])
def test_a_drive_that_can_be_removed_or_locked_is_not_held_by_a_watch(asked, root):
    with pytest.raises(OSError, match="being removed"):
        start_watcher(root, print)


def test_a_copy_gets_the_mark_of_the_web(folder):
    (path := folder / "macros.docm").touch()
    file_system.quarantine(path)

    assert Path(f"{path}:Zone.Identifier").read_bytes() == b"[ZoneTransfer]\r\nZoneId=3\r\n"


def test_other_programs_inherit_nothing_of_the_bundle(folder, monkeypatch):
    def inherited():
        kernel.GetDllDirectoryW(260, libraries := ctypes.create_unicode_buffer(260))
        return [libraries.value, os.environ.get("QT_PLUGIN_PATH"), os.environ["PATH"].split(";")[0]]

    plain, bundle, seen = inherited(), str(folder), []
    for name, value in (("frozen", True), ("_MEIPASS", bundle)):
        monkeypatch.setattr(sys, name, value, raising=False)
    monkeypatch.setenv("QT_PLUGIN_PATH", bundle)
    monkeypatch.setenv("PATH", bundle, prepend=";")
    monkeypatch.setattr(os, "startfile", lambda path: seen.append(inherited()))
    kernel.SetDllDirectoryW(bundle)
    try:
        open_file(write_files(folder, {"a.txt": ""}) / "a.txt")
        assert (seen, inherited()) == ([plain], [bundle] * 3)
        with processes.outside_bundle() as environment:
            assert bundle not in str(environment)
    finally:
        kernel.SetDllDirectoryW(None)


def test_behind_a_launcher_the_pid_is_the_workers(tmp_path, monkeypatch):
    venv.create(tmp_path / "env", system_site_packages=True)
    write_files(tmp_path, {"telling.py": "import os\ndef handle(message, send): send(os.getpid())"})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "env/Scripts/python.exe"))
    child = Child("telling", (answers := []).append, answers.append)
    child.send(None)

    assert eventually(lambda: answers) == [child.pid] != [child._process.pid]
    child.kill()
    eventually(lambda: not psutil.pid_exists(child.pid))
