"""With the real watcher: whatever happens to the files, the index ends up equal to the disk."""

import mmap
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from watchdog.observers import Observer

from desktop_search import Engine
from desktop_search.indexing.jobs import ReadJob
from desktop_search.indexing.pool import Pool
from desktop_search.indexing.root import Root
from desktop_search.systems import file_system
from tests.support import (
    IS_WINE,
    WITHOUT_PRIVILEGE,
    bytes_on_disk,
    contents,
    eventually,
    found,
    minutes_later,
    mounted,
    on_disk,
    run_command,
    watching_process,
    write_files,
)

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about inotify or Linux's mounts")


@pytest.fixture
def subfolders(monkeypatch):
    if IS_WINE:
        monkeypatch.setattr("desktop_search.indexing.root._RECRAWL_SECONDS", 2)


@pytest.fixture
def reads(monkeypatch):
    """The names of the files and folders that are handed to workers from now on."""
    names, start = [], Pool.start

    def note_and_start(pool, job):
        if isinstance(job, ReadJob):
            names.extend(Path(task.path).name for task in job.files)
        start(pool, job)

    monkeypatch.setattr(Pool, "start", note_and_start)
    return names


@pytest.fixture
def watched(engine, folder):
    engine.watch()
    engine.add_folder(
        write_files(folder, {"a.txt": "first", "sub/b.txt": "second", "sub/deep/c.txt": "third"})
    )
    return engine


def settle(engine, *folders):
    eventually(lambda: contents(engine) == on_disk(*folders))


def state(engine):
    return engine.status().folders[0].state


def test_create_edit_rename_move_and_delete(subfolders, watched, folder):
    steps = [
        lambda: write_files(folder, {"new/deep/d.txt": "fourth"}),
        lambda: (folder / "a.txt").write_text("edited"),
        lambda: write_files(folder, {"a.tmp": "saved by rename"}).joinpath("a.tmp").replace(folder / "a.txt"),
        lambda: (folder / "a.txt").rename(folder / "sub/moved.txt"),
        lambda: (folder / "sub").rename(folder / "new/renamed"),
        lambda: (folder / "new/renamed/deep/c.txt").write_text("edited after the move"),
        lambda: (folder / "new/deep/d.txt").unlink(),
        lambda: (shutil.rmtree(folder / "new/renamed"), (folder / "new/renamed").write_text("now a file")),
    ]
    for step in steps:
        step()
        settle(watched, folder)


def test_changes_made_while_closed_are_caught_up(engine, folder):
    engine.add_folder(write_files(folder, {"a.txt": "first", "b.txt": "second"}))
    write_files(folder, {"a.txt": "edited", "c.txt": "new"}).joinpath("b.txt").unlink()
    engine.watch()

    settle(engine, folder)


def test_our_own_reads_and_writes_cause_no_more_work(folder, reads, monkeypatch):
    monkeypatch.setattr(Root, "rest", lambda *_, **__: None)  # or a second reading would come late
    with Engine.open(folder / "home") as engine:
        engine.watch()
        engine.add_folder(write_files(folder, {"a.txt": "first"}))
        reads.clear()
        (folder / "later.txt").write_text("barrier")  # events come in order, so ours are heard before this
        eventually(lambda: found(engine, "barrier"))

        assert set(reads) == {"later.txt"}


def test_touch_and_writes_through_a_map(watched, folder):
    os.utime(folder / "a.txt", (1e9, 1e9))
    eventually(lambda: watched.search("first").hits[0].modified == 1e9)

    with open(folder / "a.txt", "r+b") as file, mmap.mmap(file.fileno(), 0) as data:
        data[:] = b"mid.."
        watched.index()
        data[:] = b"later"
    if sys.platform != "linux":  # only Linux tells of the close
        os.utime(folder / "a.txt")
    settle(watched, folder)


def test_a_folder_moved_out_and_back_under_a_new_name(subfolders, watched, folder, tmp_path):
    (folder / "sub").rename(tmp_path / "away")
    (tmp_path / "away").rename(folder / "back")
    settle(watched, folder)
    for text in ("edited at once", "edited later"):
        (folder / "back/deep/c.txt").write_text(text)
        settle(watched, folder)
    (folder / "back").rename(tmp_path / "away")
    settle(watched, folder)


def test_the_root_renamed_goes_offline_and_returns_without_reading(watched, home, folder, tmp_path):
    segments = set((home / "index/segments").iterdir())
    eventually(lambda: _renames(folder, tmp_path / "away"))
    eventually(lambda: found(watched, "first") == [])
    folder.mkdir()  # as a bare mount point would be
    watched.index()
    assert (state(watched), watched.status().files) == ("offline", 3)
    watched.configure("show_offline", [str(folder)])
    assert found(watched, "first") == ["a.txt"]

    folder.rmdir()
    (tmp_path / "away").rename(folder)
    eventually(lambda: state(watched) == "ready")
    assert set((home / "index/segments").iterdir()) == segments
    (folder / "a.txt").write_text("edited")
    settle(watched, folder)


def _renames(source, target):
    try:
        return source.rename(target)
    except PermissionError:
        pytest.skip("Windows will not rename a watched folder")


def test_the_root_deleted_and_made_again(subfolders, watched, folder):
    shutil.rmtree(folder)
    eventually(lambda: not folder.exists())
    write_files(folder, {"sub/new.txt": "made again"})
    settle(watched, folder)
    (folder / "sub/new.txt").write_text("and edited")
    settle(watched, folder)


@linux_only
def test_a_root_that_is_a_link(engine, folder, tmp_path):
    (tmp_path / "link").symlink_to(folder)
    engine.watch()
    engine.add_folder(tmp_path / "link")
    (folder / "a.txt").write_text("at the top")

    settle(engine, folder)


@linux_only
def test_a_queue_overflow(engine, folder):
    queued = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if queued > 100_000:
        pytest.skip("the queue is too long to fill quickly")
    engine.add_folder(write_files(folder, {"a.txt": "", "b.txt": ""}))
    with watching_process() as process:
        engine.index()
        process.suspend()
        for number in range(queued + 10):
            os.utime(folder / ("a.txt", "b.txt")[number % 2])
        write_files(folder, {"unheard/c.txt": "after the overflow"})
        process.resume()
        settle(engine, folder)


@linux_only
def test_unreadable_things_are_listed_and_read_once_allowed(engine, home, folder):
    write_files(folder, {"locked/a.txt": "first", "b.txt": "second"})
    for name in ("locked", "b.txt"):
        (folder / name).chmod(0)
    assert run_command(home, "add", folder, prefix=WITHOUT_PRIVILEGE).returncode == 0
    assert [problem.reason for problem in engine.status().problems] == ["unreadable: Permission denied"] * 2
    assert found(engine, "name:b") == ["b.txt"]

    with watching_process(prefix=WITHOUT_PRIVILEGE):
        engine.index()
        for name in ("locked", "b.txt"):
            (folder / name).chmod(0o700)
        settle(engine, folder)
        (folder / "locked/a.txt").write_text("edited")
        settle(engine, folder)
        assert engine.status().problems == []


def test_a_folder_that_cannot_be_watched_is_polled(engine, folder, monkeypatch):
    def refuse(*_, **__):
        raise OSError(28, "inotify watch limit reached")

    monkeypatch.setattr("desktop_search.indexing.root.start_watcher", refuse)
    monkeypatch.setattr("desktop_search.indexing.root._POLL_SECONDS", 0.2)
    engine.watch()
    engine.add_folder(folder)
    for text in ("first", "second"):
        (folder / "a.txt").write_text(text)
        settle(engine, folder)


@linux_only
def test_reaching_the_watch_limit_later_turns_to_polling(watched, folder, monkeypatch):
    def refuse(*_, **__):
        raise OSError(28, "inotify watch limit reached")

    monkeypatch.setattr("inotify_simple.INotify.add_watch", refuse)
    monkeypatch.setattr("desktop_search.indexing.root._POLL_SECONDS", 0.2)
    write_files(folder, {"unwatched/a.txt": "first"})
    settle(watched, folder)
    (folder / "unwatched/a.txt").write_text("second")
    settle(watched, folder)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_dead_watcher_is_replaced(engine, folder, monkeypatch):
    faults = [RuntimeError()]

    def hear(self, *hint, hear=Root.hear):
        if faults and threading.current_thread().name != "indexer":
            raise faults.pop()
        hear(self, *hint)

    monkeypatch.setattr(Root, "hear", hear)
    engine.watch()
    engine.add_folder(folder)
    (folder / "a.txt").write_text("unheard")

    settle(engine, folder)
    assert not faults


def test_a_failed_indexer_is_replaced(watched, folder, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("desktop_search.disk.Disk.write", fail)
        (folder / "a.txt").write_text("no room for this")
        eventually(lambda: "disk is full" in (watched.progress().notice or ""))
        assert found(watched, "first") == ["a.txt"]
    settle(watched, folder)


@pytest.mark.parametrize("cause", ["sleep", "time"])
def test_unheard_changes_are_found_after_sleep_and_periodically(engine, folder, monkeypatch, cause):
    monkeypatch.setattr(Root, "hear", lambda *_: None)
    if cause == "time":
        monkeypatch.setattr("desktop_search.indexing.root._RECRAWL_SECONDS", 0.3)
    engine.watch()
    engine.add_folder(folder)
    (folder / "a.txt").write_text("unheard")
    if cause == "sleep":
        monkeypatch.setattr(time, "time", lambda now=time.time: now() + 3600)

    settle(engine, folder)


def test_a_file_that_never_rests_starves_nothing(watched, home, folder):
    stop = threading.Event()

    def rewrite():
        while not stop.wait(0.02):
            (folder / "hot.txt").write_text(f"at {time.time()}")

    (thread := threading.Thread(target=rewrite)).start()
    try:
        for number in range(12):
            (folder / "a.txt").write_text(f"edit{number}")
            eventually(lambda number=number: found(watched, f'"edit{number}"') == ["a.txt"])
        watched.index()
        assert len(list((home / "index/segments").iterdir())) < 10
    finally:
        stop.set()
        thread.join()
    settle(watched, folder)


def test_pause_holds_changes_back(subfolders, watched, folder, reads):
    watched.configure("paused", True)
    (folder / "a.txt").write_text("held")
    (folder / "sub/b.txt").unlink()  # a deletion is followed even now, and is heard after the edit
    eventually(lambda: not found(watched, "second"))

    assert reads == []
    assert (state(watched), found(watched, "held"), watched.why(folder / "a.txt").remedy) == (
        "paused",
        [],
        "resume",
    )

    watched.configure("paused", False)
    settle(watched, folder)


def test_commands_are_carried_out_by_the_watching_process(engine, home, folder):
    with watching_process() as process:
        assert run_command(home, "add", write_files(folder, {"a.txt": "heron"})).returncode == 0
        (folder / "b.txt").write_text("heron")
        settle(engine, folder)
        workers = process.children()
        assert workers and (os.name == "nt" or all(worker.nice() >= 10 for worker in workers))
        for worker in workers:
            worker.kill()
        (folder / "c.txt").write_text("heron")
        settle(engine, folder)

        workers = process.children()
        engine.watch()  # it takes over when the other process ends
        process.kill()
        eventually(lambda: not any(_is_alive(worker) for worker in workers))
    (folder / "d.txt").write_text("heron")
    settle(engine, folder)


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@linux_only
def test_mounts_are_entered_only_when_added_and_go_offline(engine, folder):
    engine.watch()
    with mounted(folder / "drive") as drive:
        write_files(drive, {"a.txt": "heron"})
        engine.add_folder(folder)
        assert (found(engine, "heron"), engine.status().folders[0].skipped_mounts) == ([], [str(drive)])
        assert "another drive" in engine.why(drive / "a.txt").sentence
        engine.add_folder(drive)
        assert found(engine, "heron") == ["a.txt"]
    write_files(drive, {"stray.txt": "under the mount point"})
    eventually(lambda: found(engine, "heron") == [])
    assert [(entry.state, entry.files) for entry in engine.status().folders][1] == ("offline", 1)


@linux_only
def test_a_vault_is_erased_when_it_locks(engine, home, folder):
    engine.watch()
    with mounted(folder, device="gocryptfs"):
        engine.add_folder(write_files(folder, {"a.txt": "xylophonist"}))
        assert b"xylophonist" in bytes_on_disk(home)
    eventually(lambda: not any((home / "index/segments").iterdir()))
    assert b"xylophonist" not in bytes_on_disk(home) and state(engine) == "offline"


def inotify_watches():
    return sum(
        path.read_text().count("inotify wd:") for path in Path("/proc/self/fdinfo").iterdir() if path.exists()
    )


@linux_only
def test_excluded_folders_take_no_watches(engine, folder):
    before = inotify_watches()
    engine.watch()
    engine.add_folder(
        write_files(folder, {f"{top}/{n}/a": "" for top in ("node_modules", "src") for n in range(9)})
    )
    assert inotify_watches() - before == 11

    (folder / "src/pyvenv.cfg").write_text("")
    eventually(lambda: (inotify_watches() - before, engine.status().files) == (1, 0))


def test_a_new_or_touched_folder_costs_no_walk_of_the_others(subfolders, watched, folder, monkeypatch):
    listed = []
    monkeypatch.setattr(os, "scandir", lambda path, scandir=os.scandir: listed.append(path) or scandir(path))
    (folder / "empty").mkdir()
    (folder / "sub").chmod(0o750)
    folder.chmod(0o750)
    (folder / "last.txt").write_text("heron")

    eventually(lambda: found(watched, "heron"))
    assert listed == [str(folder / "empty")] or IS_WINE


@pytest.mark.skipif(os.name != "posix", reason="needs long paths")
def test_folders_nested_very_deep(watched, folder):
    deepest = folder
    try:
        for _ in range(1100):
            (deepest := deepest / "d").mkdir()
        for text in ("heron", "stork"):
            (deepest / "deep.txt").write_text(text)
            eventually(lambda text=text: found(watched, text) == ["deep.txt"])
        watched.configure("exclude", ["*.bak"])
        assert watched.why(deepest / "deep.txt").is_found
    finally:
        subprocess.run(["rm", "-r", folder / "d"], check=True)  # Python's own removal recurses


def test_an_edit_through_one_hard_link_reaches_the_other(watched, folder):
    os.link(folder / "a.txt", folder / "sub/link.txt")
    settle(watched, folder)
    with open(folder / "sub/link.txt", "a") as file:
        file.write(" and more")

    settle(watched, folder)


def test_a_segment_cut_short_under_an_idle_watcher(engine, home, folder):
    engine.add_folder(
        write_files(folder, {f"{number}.txt": f"heron {number} " * 99 for number in range(300)})
    )
    with watching_process() as process:
        engine.index()
        for path in (home / "index/segments").iterdir():
            os.truncate(path, 100)
        (folder / "a.txt").write_text("saved")

        eventually(lambda: run_command(home, "search", "saved").returncode == 0)
        assert process.poll() is None
        engine.index()
        assert contents(engine) == on_disk(folder)


def test_while_paused_deleted_files_go_and_renamed_ones_stay(watched, home, folder):
    watched.configure("paused", True)
    (folder / "a.txt").unlink()
    (folder / "sub/b.txt").rename(folder / "renamed.txt")
    eventually(lambda: (found(watched, "first"), found(watched, "second")) == ([], ["renamed.txt"]))

    with minutes_later(11):
        eventually(lambda: b"first" not in bytes_on_disk(home))


def test_a_searcher_never_misses_a_file_that_is_being_renamed(subfolders, engine, folder):
    engine.watch()
    engine.add_folder(write_files(folder, {f"old/{n % 30}/{n}.html": f"<p>heron {n}" for n in range(1500)}))
    steps = [
        (lambda: (folder / "old").rename(folder / "new"), "in:new", 1500),
        (
            lambda: [path.rename(path.with_suffix(".htm")) for path in list(folder.glob("new/1*/*"))],
            "ext:htm",
            550,
        ),
    ]
    for rename, query, count in steps:
        (thread := threading.Thread(target=rename)).start()

        def has_arrived(query=query, count=count):
            assert engine.search("heron", 0).total == 1500
            return engine.search(f"heron {query}", 0).total == count

        eventually(has_arrived)
        thread.join()


def test_the_watcher_of_other_systems(engine, folder, monkeypatch):
    monkeypatch.setattr(file_system, "tree_observer", lambda root: (Observer(timeout=0.1), root))
    engine.watch()
    engine.add_folder(folder)
    for step in (
        lambda: write_files(folder, {"sub/a.txt": "new"}),
        lambda: (folder / "sub").rename(folder / "moved"),
    ):
        step()
        settle(engine, folder)
