"""Every request is answered, every failure is logged and told, and whatever stopped is tried again."""

import json
import os
import struct
import threading
import zipfile

import pytest

from desktop_search.errors import IndexingError
from desktop_search.indexing import channel, service
from desktop_search.indexing.pool import WorkerLimits
from desktop_search.indexing.requests import Request
from desktop_search.indexing.roots import Roots
from desktop_search.indexing.writer_link import WriterLink
from tests.stepped_indexer import choose_folder
from tests.support import eventually, found, minutes_later, run_command, watching_process, write_files

FAULTY = WorkerLimits(silent_seconds=3, memory=250 << 20, module="tests.indexing.faulty_worker")


@pytest.fixture
def attempts(tmp_path, monkeypatch, home, folder):
    (path := tmp_path / "attempts").touch()
    monkeypatch.setenv("ATTEMPTS", str(path))
    choose_folder(home, folder)
    return path


def index(engine, limits=FAULTY):
    WriterLink(engine.home, limits).ask(Request("index"), lambda progress: None)


def problems(engine):
    return {os.path.basename(each.path): each.reason.split(":")[0] for each in engine.status().problems}


def test_one_bad_file_costs_one_file_and_is_logged_with_its_frames(engine, home, folder, attempts):
    bad = {
        "hang.txt": "timeout",
        "crash.txt": "damaged",
        "crash unannounced.txt": "damaged",
        "raise unannounced.txt": "damaged",
        "swell.txt": "too large",
    }
    write_files(folder, dict.fromkeys([*bad, *(f"good{number}.txt" for number in range(20))], "heron"))
    index(engine)

    assert (len(found(engine, "heron")), problems(engine), found(engine, "hang")) == (20, bad, ["hang.txt"])
    log = (home / "logs/indexer.log").read_text()
    assert "ValueError" in log and "status 9" in log and "heron" not in log
    assert log.count("in _faulty_read") >= (4 if os.name == "posix" else 2)
    tried = attempts.read_text()
    index(engine)
    assert attempts.read_text() == tried


@pytest.mark.parametrize("how", ["on request", "at a later index", "while watching"])
def test_a_file_that_stalled_is_tried_again(engine, home, folder, attempts, monkeypatch, how):
    write_files(folder, {"hang.txt": "heron"})
    index(engine)
    assert "--retry" in engine.why(folder / "hang.txt").sentence
    attempts.unlink()

    if how == "on request":
        assert run_command(home, "index", "--retry").returncode == 0
    elif how == "at a later index":
        with minutes_later(11):
            engine.index()
    else:
        monkeypatch.setattr("desktop_search.indexing.indexer._SLEPT_SECONDS", 1e9)
        engine.watch()
        engine.index()
        with minutes_later(11):
            eventually(lambda: found(engine, "heron"))
    assert (found(engine, "heron"), problems(engine)) == (["hang.txt"], {})


def test_a_batch_that_dies_with_no_suspect_is_halved(engine, folder, attempts):
    write_files(folder, {f"{number}.txt": "heron" for number in range(15)} | {"odd.txt": "poison"})
    index(engine)

    assert (len(found(engine, "heron")), problems(engine)) == (15, {"odd.txt": "damaged"})


def test_workers_that_cannot_start_blame_no_file(engine, folder, attempts):
    write_files(folder, {"a.txt": "heron"})
    with pytest.raises(IndexingError, match="No module named 'nowhere'"):
        index(engine, WorkerLimits(module="nowhere"))

    engine.index()
    assert (found(engine, "heron"), problems(engine)) == (["a.txt"], {})


def test_a_zip_entry_that_states_an_absurd_size(engine, folder):
    with zipfile.ZipFile(folder / "box.zip", "w") as archive:
        archive.writestr("huge.txt", "words")
        archive.writestr("fine.txt", "heron")
        archive.getinfo("huge.txt").file_size = 2**64 - 1
    assert struct.pack("<Q", 2**64 - 1) in (folder / "box.zip").read_bytes()
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))

    assert (found(engine, "heron"), problems(engine)) == (["a.txt", "fine.txt"], {"box.zip": "too large"})


@pytest.mark.parametrize("command", ["index", "watch", "status"])
def test_newer_settings_are_refused_at_once(home, command):
    (home / "settings.json").write_text(json.dumps({"format": 99}))
    result = run_command(home, command, timeout=60)

    assert (result.returncode, "newer Desktop Search" in result.stderr) == (2, True)


def test_a_suspended_watcher_is_reported_and_not_waited_for(engine, folder, monkeypatch):
    monkeypatch.setattr(channel, "_SILENT_SECONDS", 1)
    monkeypatch.setattr(channel, "_STATUS_SECONDS", 0.05)
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    with watching_process() as process:
        process.suspend()
        for _ in range(25):  # more than its socket's queue holds
            status = engine.status()
            assert "does not answer" in status.progress.notice and status.folders[0].state == "indexing"
        with pytest.raises(IndexingError, match="does not answer"):
            engine.remove_folder(folder)
        assert found(engine, "heron") == []

        process.resume()
        eventually(lambda: engine.status().files == 0)


def test_an_indexer_stuck_on_a_drive_is_reported(engine, folder, monkeypatch):
    drive_answers = threading.Event()
    monkeypatch.setattr(service, "_STUCK_SECONDS", 0.3)
    monkeypatch.setattr(Roots, "apply", lambda *both, apply=Roots.apply: (drive_answers.wait(), apply(*both)))
    engine.watch()
    with pytest.raises(IndexingError, match="stuck"):
        engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    assert "stuck" in engine.status().progress.notice

    drive_answers.set()
    eventually(lambda: found(engine, "heron"))
