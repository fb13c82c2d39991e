import io
import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from desktop_search import Engine, readers
from desktop_search.errors import DamagedIndexError, FolderError, MemberError
from desktop_search.indexing.backlog import Backlog
from desktop_search.indexing.dispatch import Dispatcher
from desktop_search.indexing.pool import Pool, WorkerLimits
from desktop_search.indexing.requests import Request
from desktop_search.indexing.writer_link import WriterLink
from desktop_search.settings.file import SettingsFile
from tests.local_index import LocalIndex
from tests.support import bytes_on_disk, contents, found, on_disk, run_command, write_files

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or modes")


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def segment_names(home):
    return {path.name for path in (home / "index/segments").iterdir()}


def test_text_in_any_encoding_and_other_files_by_name(engine, folder):
    text = "Le café est fermé à Zürich, où nous étions déjà allés en été."
    files = {
        f"{codec}.odd": text.encode(codec)
        for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
    }
    engine.add_folder(write_files(folder, files | {"holiday zurich.bin": bytes(range(256)) * 9}))

    assert found(engine, "fermé") == sorted(files)
    assert found(engine, "holiday") == ["holiday zurich.bin"]


def test_a_change_publishes_a_small_segment_and_no_change_publishes_nothing(engine, home, folder):
    engine.add_folder(write_files(folder, {f"{number}.txt": f"text {number}" for number in range(50)}))
    before, generation = segment_names(home), engine.generation()
    engine.index()
    assert engine.generation() == generation

    (folder / "7.txt").write_text("heron")
    engine.index()
    assert before < segment_names(home)
    assert contents(engine) == on_disk(folder)


@posix_only
def test_an_edit_that_keeps_the_size_and_time_is_seen(engine, folder):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    status = (folder / "a.txt").stat()
    (folder / "a.txt").write_text("stork")
    os.utime(folder / "a.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    engine.index()

    assert found(engine, "stork") == ["a.txt"]


def test_a_log_that_grew_is_read_from_near_its_end(engine, home, folder):
    log, index = folder / "app.log", LocalIndex(home)
    log.write_text("first heron\n" + "some ordinary line of a log\n" * 250_000, newline="")
    index.catch_up(folder)
    first_parts = index.writer.snapshot.manifest.segments[0].name
    with open(log, "a", newline="") as file:
        file.write("last stork\n")
    index.catch_up(folder)

    assert index.writer.snapshot.manifest.segments[0].name == first_parts
    assert index.catch_up(folder) == []
    index.start_merge()()
    results = engine.search("heron stork")
    assert (results.total, results.hits[0].size) == (1, log.stat().st_size)
    assert engine.search("stork").hits[0].snippet.line == 250_002
    assert contents(engine) == on_disk(folder)

    with open(log, "r+") as file:
        file.write("FIRST EGRET")
    index.catch_up(folder)
    assert (found(engine, "heron"), found(engine, "egret stork")) == ([], ["app.log"])


def test_a_mailbox_that_grew_keeps_its_old_messages(engine, home, folder):
    def message(number):
        envelope = "From a@example.org Mon Jan  1 10:00:00 2024"
        return f"{envelope}\nSubject: number{number}\n\n{'some words ' * 5000}\n\n"

    mailbox, index = folder / "inbox.mbox", LocalIndex(home)
    mailbox.write_text("".join(map(message, range(40))))
    index.catch_up(folder, memory=1 << 26)
    with open(mailbox, "a") as file:
        file.write(message(40))
    index.catch_up(folder, memory=1 << 26)

    assert (
        len(index.writer.snapshot.manifest.segments[-1].live) == 3
    )  # the last old one, the new one, the file
    assert engine.search('"some words"').total == 41
    assert engine.search("number40").hits[0].title == "number40"


def test_a_file_that_lost_some_rows_is_read_again(home, folder):
    (folder / "app.log").write_text("some ordinary line of a log\n" * 250_000)
    index = LocalIndex(home)
    index.catch_up(folder)
    index.writer.drop(DamagedIndexError(index.writer.snapshot.manifest.segments[1].name, "is missing"))

    assert index.catch_up(folder) == ["app.log"]


def test_a_better_reader_has_its_files_read_again(home, folder, monkeypatch):
    index = LocalIndex(home)
    index.catch_up(write_files(folder, {"a.txt": "heron", "b.html": "<p>stork"}))
    current = {label for label in readers.current_readers() if not label.startswith("html/")}
    monkeypatch.setattr(readers, "current_readers", lambda: current)

    assert index.catch_up(folder) == ["b.html"]


def test_members_are_hits_that_open_as_private_copies(engine, folder):
    engine.add_folder(
        write_files(folder, {"box.zip": zipped({"2024/lease.txt": "deposit", "app/.env": "deposit"})})
    )
    (hit,) = engine.search("deposit").hits
    copy = engine.openable_path(hit)

    assert (hit.member, hit.title, copy.name, copy.read_text()) == (
        "2024/lease.txt",
        "lease.txt",
        "lease.txt",
        "deposit",
    )
    assert copy.stat().st_mode & 0o222 == 0
    (folder / "box.zip").write_bytes(zipped({}))
    with pytest.raises(MemberError, match="lease"):
        engine.openable_path(hit)
    engine.remove_folder(folder)
    assert not copy.exists()


def test_one_bad_file_costs_one_file(engine, folder, tmp_path, monkeypatch):
    attempts = tmp_path / "attempts"
    monkeypatch.setenv("ATTEMPTS", str(attempts))
    bad = {
        "hang.txt": "timeout",
        "crash.txt": "damaged",
        "crash unannounced.txt": "damaged",
        "swell.txt": "too large",
    }
    write_files(folder, dict.fromkeys([*bad, *(f"good{number}.txt" for number in range(20))], "heron"))
    SettingsFile(engine.home).update(lambda old: old.changed("folders", [str(folder)]))
    link = WriterLink(
        engine.home, WorkerLimits(silent_seconds=4, memory=250 << 20, module="tests.indexing.faulty_worker")
    )
    link.ask(Request("index"), lambda progress: None)

    assert len(found(engine, "heron")) == 20
    assert {
        os.path.basename(problem.path): problem.reason.split(":")[0] for problem in engine.status().problems
    } == bad
    assert found(engine, "hang") == ["hang.txt"]
    tried = attempts.read_text()
    link.ask(Request("index"), lambda progress: None)
    assert attempts.read_text() == tried


@posix_only
def test_odd_trees(engine, folder, tmp_path):
    write_files(
        folder, {"a.txt": "heron", "deep/" * 150 + "b.txt": "heron", os.fsdecode(b"caf\xe9.txt"): "heron"}
    )
    write_files(tmp_path, {"outside/c.txt": "heron"})
    (folder / "loop").symlink_to(folder)
    (folder / "out").symlink_to(tmp_path / "outside")
    (folder / "zero").symlink_to("/dev/zero")
    os.mkfifo(folder / "pipe.txt")
    (tmp_path / "link").symlink_to(folder)
    engine.add_folder(tmp_path / "link", folder)

    assert found(engine, "heron") == ["a.txt", "b.txt", "caf\udce9.txt"]
    assert (engine.status().files, engine.settings.folders) == (3, (str(folder),))
    assert all(os.path.exists(hit.path) for hit in engine.search("heron").hits)


def test_nested_folders_index_each_file_once(engine, folder):
    write_files(folder, {"a.txt": "heron", "sub/b.txt": "heron", ".hidden/c.txt": "heron"})
    engine.add_folder(folder / "sub", folder, folder / ".hidden")
    assert found(engine, "heron") == ["a.txt", "b.txt", "c.txt"]
    assert [entry.files for entry in engine.status().folders] == [1, 1, 1]

    engine.remove_folder(folder / "sub", folder / ".hidden")
    assert found(engine, "heron") == ["a.txt", "b.txt"]
    with pytest.raises(FolderError, match="exclude"):
        engine.remove_folder(folder / "sub")
    engine.add_folder(folder / "sub")
    engine.remove_folder(folder)
    assert found(engine, "heron") == ["b.txt"]


def test_the_home_is_never_indexed(folder):
    with Engine.open(write_files(folder, {"a.txt": "heron"})) as engine:
        engine.add_folder(folder)
        engine.index()
        assert engine.status().files == 1


@posix_only
def test_secrets_and_clutter_are_skipped_and_why_names_the_rule(engine, folder):
    skipped = [
        ".env",
        "app/.env.local",
        "ID_RSA",
        "site.PEM",
        "vault.kdbx",
        ".ssh/config",
        "x/node_modules/a.js",
        "env/lib/a.py",
        "t/a.txt",
    ]
    kept = ["Maildir/.Sent/cur/1:2,S", ".profile", "tmp/a.txt", "build/keys.txt"]
    write_files(folder, dict.fromkeys(skipped + kept, "okapi") | {"env/pyvenv.cfg": "", "t/CACHEDIR.TAG": ""})
    (folder / "Maildir/.Sent/new").mkdir()
    engine.add_folder(folder)

    assert found(engine, "okapi") == sorted(os.path.basename(name) for name in kept)
    for name in skipped:
        assert "built-in rule" in engine.why(folder / name).sentence
    engine.include(engine.why(folder / ".ssh/config").argument)
    write_files(folder, {".ssh/id_rsa": "okapi"})
    engine.index()
    assert set(found(engine, "okapi")) - set(map(os.path.basename, kept)) == {"config"}


def test_including_a_folder_does_not_include_its_secrets(engine, folder):
    engine.configure("exclude", ["!.notes/"])
    engine.add_folder(write_files(folder, {".notes/a.txt": "okapi", ".notes/.env": "okapi"}))

    assert found(engine, "okapi") == ["a.txt"]


@pytest.mark.parametrize("pattern", ["*.bak", "drafts/", "/old.zip/drafts", "{folder}/old.zip/drafts"])
def test_exclusions_reach_into_archives_and_can_be_lifted(engine, home, folder, pattern):
    with zipfile.ZipFile(folder / "old.zip", "w") as archive:
        archive.writestr("drafts/a.bak", "heron xylophonist")
        archive.writestr("b.txt", "heron")
    engine.add_folder(folder)

    engine.configure("exclude", [pattern.format(folder=folder)])
    assert b"xylophon" not in bytes_on_disk(home)
    engine.index()
    generation = engine.generation()
    engine.index()
    assert (found(engine, "heron"), engine.generation()) == (["b.txt"], generation)
    assert engine.why(folder / "old.zip").is_found

    engine.configure("exclude", [])
    engine.index()
    assert found(engine, "heron") == ["a.bak", "b.txt"]


@pytest.mark.parametrize("how", ["remove", "exclude", "delete"])
def test_erasure_leaves_no_trace(engine, home, folder, how):
    write_files(
        folder,
        {"keep/a.txt": "heron " * 50, "gone/quetzalcoatl.txt": "xylophonist"}
        | {f"keep/{n}": "" for n in range(20)},
    )
    engine.add_folder(*([folder / "keep", folder / "gone"] if how == "remove" else [folder]))
    assert b"xylophonist" in bytes_on_disk(home)

    if how == "remove":
        assert engine.remove_folder(folder / "gone")
    elif how == "exclude":
        engine.configure("exclude", ["gone/"])
    else:
        (folder / "gone/quetzalcoatl.txt").unlink()
        engine.index()
    left = bytes_on_disk(home)
    assert b"xylophon" not in left and b"quetzal" not in left
    assert found(engine, "heron") == ["a.txt"]


@posix_only
def test_everything_is_the_owners_alone(tmp_path, folder):
    home = tmp_path / "new" / "home"
    run_command(home, "add", write_files(folder, {"a.txt": "heron"}), umask=0)

    assert [path for path in [home, *home.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_cloud_placeholders_are_not_opened(engine, home, folder, monkeypatch):
    monkeypatch.setattr("desktop_search.indexing.reading.is_placeholder", lambda status: status.st_size == 5)
    LocalIndex(home).catch_up(write_files(folder, {"remote.txt": "heron", "local.txt": "a heron"}))

    assert (found(engine, "heron"), found(engine, "remote")) == (["local.txt"], ["remote.txt"])
    assert engine.status().problems[0].reason.startswith("cloud only")


def test_the_example_runs_as_a_plain_script_without_qt(home, folder, tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys\nfrom desktop_search import Engine\nimport desktop_search.bm25\nprint('started')\n"
        "with Engine.open() as engine:\n    "
        f"engine.add_folder({str(write_files(folder, {'a.txt': 'boilers'}))!r})\n"
        "    print(engine.search('boiler').hits[0].snippet.highlights, 'PySide6' in sys.modules)\n"
    )
    output = subprocess.check_output([sys.executable, tmp_path / "script.py"], cwd=tmp_path, text=True)

    assert output.splitlines() == ["started", "[(0, 7)] False"]


@pytest.mark.parametrize("how", ["exclude", "delete"])
def test_erasure_reaches_a_files_earlier_versions(engine, home, folder, how):
    engine.add_folder(
        write_files(folder, {"a.txt": "xylophonist"} | {str(number): "heron" for number in range(20)})
    )
    (folder / "a.txt").write_text("edited")
    engine.index()
    assert b"xylophonist" in bytes_on_disk(home)

    if how == "exclude":
        engine.configure("exclude", ["a.txt"])
    else:
        (folder / "a.txt").unlink()
        engine.index()
    assert b"xylophonist" not in bytes_on_disk(home)


@pytest.mark.parametrize("is_plugged", [False, None])
def test_one_worker_on_battery_and_no_fuss_where_that_is_unknown(home, monkeypatch, is_plugged):
    def battery():
        if is_plugged is None:
            raise FileNotFoundError
        return SimpleNamespace(power_plugged=is_plugged)

    monkeypatch.setattr("psutil.sensors_battery", battery)
    dispatcher = Dispatcher(LocalIndex(home).writer, Backlog(), Pool(WorkerLimits(), lambda: None))
    cores = dispatcher.lanes
    dispatcher.mind_the_battery()

    assert dispatcher.lanes == (cores if is_plugged is None else 1)


@posix_only
def test_an_exclusion_may_start_from_the_home_folder(engine, folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder.parent))
    engine.configure("exclude", ["~/files/private/", "~/files/*.bak"])
    engine.add_folder(write_files(folder, dict.fromkeys(["private/a", "b.bak", "sub/c.bak"], "heron")))

    assert found(engine, "heron") == ["c.bak"]
    assert "remove that pattern" in engine.why(folder / "private/a").sentence
