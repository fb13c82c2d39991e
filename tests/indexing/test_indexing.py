import io
import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

from desktop_search import Engine
from desktop_search.errors import FolderError, MemberError
from desktop_search.indexing.pool import Pool, WorkerLimits
from desktop_search.records.document import Kind
from tests.stepped_indexer import SteppedIndexer, improve_readers, snapshot_of
from tests.support import bytes_on_disk, contents, found, minutes_later, on_disk, run_command, write_files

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
    engine.add_folder(folder)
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


def test_a_better_reader_has_its_files_read_again(home, folder, monkeypatch):
    index = SteppedIndexer(home)
    index.catch_up(write_files(folder, {"a.txt": "heron", "b.html": "<p>stork"}))
    improve_readers(monkeypatch, "html")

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
    monkeypatch.setattr(
        "desktop_search.indexing.file_indexer.is_placeholder", lambda status: status.st_size == 5
    )
    SteppedIndexer(home).catch_up(write_files(folder, {"remote.txt": "heron", "local.txt": "a heron"}))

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


@pytest.mark.parametrize("how", ["exclude", "delete", "move and delete", "index"])
def test_erasure_reaches_a_files_earlier_versions(engine, home, folder, how):
    files = {"sub/a.txt": "xylophonist"} | {str(number): "heron" for number in range(20)}
    engine.add_folder(write_files(folder, files))
    (folder / "sub/a.txt").write_text("edited")
    engine.add_folder(folder)
    assert b"xylophonist" in bytes_on_disk(home)

    if how == "exclude":
        engine.configure("exclude", ["a.txt"])
    elif how == "index":
        engine.index()
    else:
        if how == "move and delete":
            (folder / "sub").rename(folder / "moved")
            engine.add_folder(folder)
        next(folder.glob("*/a.txt")).unlink()
        engine.add_folder(folder)
        with minutes_later(11):
            engine.add_folder(folder)
    assert b"xylophonist" not in bytes_on_disk(home)


@pytest.mark.parametrize("is_plugged", [False, None])
def test_one_worker_on_battery_and_no_fuss_where_that_is_unknown(home, monkeypatch, is_plugged):
    def battery():
        if is_plugged is None:
            raise FileNotFoundError
        return SimpleNamespace(power_plugged=is_plugged)

    monkeypatch.setattr("psutil.sensors_battery", battery)
    pool = Pool(WorkerLimits(), lambda: None)
    pool.slots = pool.cores = 4
    pool.mind_the_battery()

    assert pool.slots == (4 if is_plugged is None else 1)


@posix_only
def test_an_exclusion_may_start_from_the_home_folder(engine, folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder.parent))
    engine.configure("exclude", ["~/files/private/", "~/files/*.bak"])
    engine.add_folder(write_files(folder, dict.fromkeys(["private/a", "b.bak", "sub/c.bak"], "heron")))

    assert found(engine, "heron") == ["c.bak"]
    assert "remove that pattern" in engine.why(folder / "private/a").sentence


def test_a_first_scan_reads_recent_and_cheap_files_first(home, folder):
    write_files(folder, {"old.txt": "heron", "large.txt": "heron " * 400_000, "recent.txt": "heron"})
    os.utime(folder / "old.txt", (1e9, 1e9))
    index = SteppedIndexer(home, memory=1 << 27)
    index.catch_up(folder)

    assert index.parsed == ["recent.txt", "large.txt", "old.txt"]


def test_folders_are_rows_and_do_not_count_as_files(engine, home, folder):
    engine.add_folder(write_files(folder, {"sub/deep/a.txt": "heron"}))
    (folder / "empty").mkdir()
    (folder / "sub").rename(folder / "renamed")
    engine.index()

    snapshot = snapshot_of(home)
    rows = np.flatnonzero(snapshot.live & (snapshot.column("kind") == Kind.FOLDER))
    expected = [folder, folder / "empty", folder / "renamed", folder / "renamed/deep"]
    assert sorted(snapshot.describe(row)[0] for row in rows) == list(map(str, expected))
    assert engine.status().files == 1
