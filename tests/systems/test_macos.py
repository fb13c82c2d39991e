"""macOS, against imitations. They show that we follow Apple's documents, not that macOS does."""

import os
import plistlib
import runpy
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from desktop_search.folders.watcher import Hint, start_watcher
from desktop_search.indexing.crawl import Crawl
from desktop_search.systems import drives, file_system, processes
from desktop_search.ui.hotkey.grab import HotkeyError, Listener
from desktop_search.ui.hotkey.hotkey import chord_of
from tests.stepped_indexer import SteppedIndexer
from tests.support import eventually, found, write_files

if sys.platform != "linux":
    pytest.skip("the imitations are built on Linux's files", allow_module_level=True)

from desktop_search.systems.macos import MAC_CONVENTIONS
from tests.systems.imitated_mac import IOPOL_SCOPE_PROCESS, IOPOL_TYPE_DISK, ImitatedCarbon, ImitatedMac

DECOMPOSED, COMPOSED = "Re\u0301sume\u0301s", "R\u00e9sum\u00e9s"
MUST_SCAN, USER_DROPPED, KERNEL_DROPPED, ROOT_CHANGED = 0x1, 0x2, 0x4, 0x20
METADATA, RENAMED, MODIFIED, IS_FILE, IS_FOLDER = 0x400, 0x800, 0x1000, 0x10000, 0x20000


@pytest.fixture
def mac(folder, monkeypatch):
    return ImitatedMac(folder, monkeypatch)


@pytest.fixture
def watch(mac, folder):
    (folder / DECOMPOSED).mkdir()
    heard, root = [], str(folder / COMPOSED.lower())
    watcher = start_watcher(root, lambda *report: heard.append(report))
    yield SimpleNamespace(root=root, heard=heard, watcher=watcher, send=mac.streams.get().send)
    watcher.stop()


def test_events_reach_a_folder_that_was_chosen_in_another_spelling(watch):
    watch.send("Sub/a.txt", IS_FILE | MODIFIED)
    watch.send("Moved", IS_FOLDER | RENAMED)
    watch.send("Sub", IS_FOLDER | METADATA)

    eventually(lambda: len(watch.heard) == 3)
    assert watch.heard == [
        (Hint.CHANGED, f"{watch.root}/Sub/a.txt"),
        (Hint.CHANGED, f"{watch.root}/Moved"),
        (Hint.FOLDER_ATTRIBUTES, f"{watch.root}/Sub"),
    ]


@pytest.mark.parametrize(
    "flags", [MUST_SCAN, MUST_SCAN | USER_DROPPED, MUST_SCAN | KERNEL_DROPPED, ROOT_CHANGED]
)
def test_lost_events_are_reported(watch, flags):
    watch.send("", flags)

    assert eventually(lambda: watch.heard) == [(Hint.EVENTS_LOST, "")]
    eventually(lambda: watch.watcher.has_died() == (flags == ROOT_CHANGED))


def test_a_typed_path_gets_the_spelling_of_the_disk(mac, folder):
    write_files(folder, {f"{DECOMPOSED}/CV.txt": ""})

    assert file_system.real_path(folder / COMPOSED.upper() / "cv.TXT") == str(folder / DECOMPOSED / "CV.txt")
    assert file_system.real_path(folder / "Absent") == str(folder / "Absent")


@pytest.mark.parametrize("old, new", [("sub/note.txt", "sub/Note.txt"), ("sub", "SUB")])
def test_a_name_whose_case_has_changed_is_gone(mac, folder, home, old, new):
    indexer = SteppedIndexer(home)
    indexer.catch_up(write_files(folder, {"sub/note.txt": "heron"}))
    (folder / old).rename(folder / new)
    walk = indexer._indexer._roots.walk(str(folder))
    crawl = Crawl(indexer.snapshot, walk, [str(folder / old), str(folder / new)])
    paths = [task.path for task in crawl.step()] + [move.path for move in crawl.moves]

    assert len(crawl.gone()) == 1 + (old == "sub")
    assert paths and all(path.startswith(str(folder / new)) for path in paths)


def test_a_cloud_only_folder_is_not_fetched_and_keeps_what_was_read(mac, folder, home, engine):
    indexer = SteppedIndexer(home)
    indexer.catch_up(write_files(folder, {"evicted/deep/a.txt": "heron", "b.txt": "heron"}))
    write_files(folder, {"never here/c.txt": "heron"})
    mac.cloud_only = {str(folder / "evicted"), str(folder / "never here")}
    indexer.index()

    assert mac.fetched == []
    assert found(engine, "heron") == ["a.txt", "b.txt"]
    assert ["only in the cloud" in str(problem) for problem in engine.status().problems] == [True, True]
    assert os.listdir(mac.real(str(folder / "evicted/deep"))) and mac.fetched, "opening a hit may still fetch"


def test_a_veracrypt_volume_is_known_by_its_disk_image(mac, monkeypatch):
    images = {
        "/Volumes/Secret": {"image-path": "/private/var/folders/x/T/.veracrypt_aux_mnt1/volume.dmg"},
        "/Volumes/Locked": {"image-path": "/Users/a/Locked.sparsebundle", "image-encrypted": True},
        "/Volumes/Setup": {"image-path": "/Users/a/VeraCrypt/VeraCrypt_1.26.dmg", "image-encrypted": False},
    }
    listing = [
        image | {"system-entities": [{"dev-entry": "/dev/disk4"}, {"mount-point": place}]}
        for place, image in images.items()
    ]
    partitions = [
        SimpleNamespace(mountpoint=place, device="/dev/disk4s1", fstype="exfat", opts="rw,local")
        for place in ("/", "/Volumes/Stick", *images)
    ]
    answer = SimpleNamespace(stdout=plistlib.dumps({"images": listing}))
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: partitions)
    monkeypatch.setattr(
        subprocess, "run", lambda command, **_: command == ["hdiutil", "info", "-plist"] and answer
    )

    encrypted = [
        each.mountpoint for each in partitions if drives.mount_of(f"{each.mountpoint}/a").is_encrypted
    ]
    assert encrypted == ["/Volumes/Secret", "/Volumes/Locked"]


def test_workers_give_way_on_the_disk(mac, monkeypatch):
    monkeypatch.setattr(psutil.Process, "nice", lambda self, value=None: 0)
    processes.lower_priority(to_idle=True)

    assert mac.getiopolicy_np(IOPOL_TYPE_DISK, IOPOL_SCOPE_PROCESS) == 3  # IOPOL_THROTTLE


def test_a_copy_gets_the_quarantine_flag_or_is_refused(mac, folder):
    file_system.quarantine(folder)

    assert mac.attributes[os.fsencode(folder), b"com.apple.quarantine"].startswith(b"0081;")
    with pytest.raises(OSError):
        file_system.quarantine(folder / "absent")


@pytest.fixture
def carbon(monkeypatch, qapp):
    carbon, presses = ImitatedCarbon(monkeypatch), []
    grab = runpy.run_module("desktop_search.ui.hotkey.macos")["MacGrab"]
    carbon.grab = lambda key: grab(chord_of(key), Listener(lambda: presses.append(key), None))
    carbon.presses = presses
    return carbon


def test_the_default_keys_are_not_the_systems(carbon):
    grab = carbon.grab(MAC_CONVENTIONS.hotkey)
    carbon.ours[carbon.SPACE, carbon.CONTROL | carbon.SHIFT]()
    grab.release()

    assert (carbon.presses, carbon.ours) == ([MAC_CONVENTIONS.hotkey], {})
    with pytest.raises(HotkeyError, match="refused"):  # it is no system shortcut, though no hotkey either
        carbon.grab(MAC_CONVENTIONS.completion_key)


@pytest.mark.parametrize(
    "key, words",
    [
        ("Ctrl+Alt+Space", "macOS uses"),
        ("Ctrl+Space", "macOS uses"),
        ("Ctrl+Shift+Space", "Another program"),
        ("Alt+Space", "refused"),
    ],
)
def test_a_refused_hotkey_is_reported(carbon, key, words):
    carbon.of_other_programs.add((carbon.SPACE, carbon.COMMAND | carbon.SHIFT))

    with pytest.raises(HotkeyError, match=words):
        carbon.grab(key)
    assert not carbon.ours


def test_a_system_shortcut_that_is_turned_off_is_free(carbon):
    carbon.shortcuts[0]["kHISymbolicHotKeyEnabled"] = False
    carbon.grab("Ctrl+Space")

    assert list(carbon.ours) == [(carbon.SPACE, carbon.COMMAND)]
