"""Under default settings no secret reaches the index, and no text outlives its file."""

import json
import os

import pytest

from desktop_search.engine import copies
from desktop_search.systems import file_system
from tests.readers.making import zip_of
from tests.secrets import CANARY, SECRET_FILES, SETTINGS_WITH_A_SECRET, armoured
from tests.support import bytes_on_disk, eventually, found, minutes_later, mounted, run_command, write_files

BACKUPS = [
    ".env~",
    ".netrc.bak",
    ".zhistory",
    "site.pem.old",
    ".pgpass.1",
    "credentials (1).json",
    "secrets - Copy.yaml",
    "#.env#",
    ".npmrc.bak.2024-03-05",
    "wallet.dat.orig~",
    ".netrc.tmp",
    ".netrc.txt",
    ".pgpass.bk",
    ".bash_history-01234.tmp",
    "site.pem.sav",
]
DAY = 24 * 60


def test_secrets_are_found_by_name_alone_and_backups_not_at_all(engine, home, folder):
    secrets = SECRET_FILES | SETTINGS_WITH_A_SECRET | {"deploy_key": armoured()}
    files = secrets | dict.fromkeys(BACKUPS, CANARY)
    engine.add_folder(write_files(folder, files | {"box.zip": zip_of(files), "notes.txt.bak": "heron"}))

    assert CANARY.encode() not in bytes_on_disk(home)
    assert found(engine, "size:>=0 -type:folder") == sorted([*secrets, *secrets, "box.zip", "notes.txt.bak"])
    assert {problem.reason.partition(":")[0] for problem in engine.status().problems} == {"secret"}
    verdict = json.loads(run_command(home, "why", "--json", folder / "kubeconfig").stdout)
    assert verdict["code"] == "secret" and "! pattern" in verdict["sentence"]
    assert "a backup of .env" in engine.why(folder / ".env~").sentence
    assert engine.why(folder / "box.zip/.env~").code == "excluded"


@pytest.mark.parametrize("place", ["kubeconfig", "box.zip/kubeconfig", "box.zip/.env"])
def test_a_pattern_lifts_the_rule_and_taking_it_back_erases(engine, home, folder, place):
    files = {"kubeconfig": SECRET_FILES["kubeconfig"], ".env": CANARY}
    engine.add_folder(write_files(folder, files | {"box.zip": zip_of(files)}))
    engine.include(engine.why(folder / place).argument)
    engine.index()
    (hit,) = engine.search(CANARY).hits
    assert "/".join(filter(None, (hit.path, hit.member))) == f"{folder}{os.sep}{place}"

    engine.configure("exclude", [])
    assert CANARY.encode() not in bytes_on_disk(home)
    engine.index()
    assert found(engine, "name:kubeconfig") == ["kubeconfig"] * 2


def test_a_secret_that_was_asked_for_is_not_carried_to_its_copies(engine, folder):
    engine.configure("exclude", ["!wanted/key"])
    engine.add_folder(write_files(folder, {"wanted/key": armoured()}))
    write_files(folder, {"copy/key": armoured()})
    engine.index()
    assert [hit.path for hit in engine.search(CANARY).hits] == [str(folder / "wanted/key")]

    (folder / "wanted").rename(folder / "moved")
    engine.index()
    assert engine.search(CANARY).total == 0


def test_a_keynote_file_is_no_key(engine, folder):
    files = {"talk.key": zip_of({"notes.txt": "heron"}), "server.key": CANARY, "old.key/slides.txt": "heron"}
    engine.add_folder(write_files(folder, files | {"box.zip": zip_of(files)}))

    assert (found(engine, "ext:key"), found(engine, CANARY)) == (["talk.key"] * 2, [])
    assert found(engine, "heron") == ["notes.txt"] * 2 + ["slides.txt"] * 2


def test_a_search_hides_a_locked_vault_with_nothing_running(engine, home, folder):
    with mounted(folder, device="gocryptfs"):
        engine.add_folder(write_files(folder, {"a.txt": CANARY}))
        (hit,) = engine.search(CANARY).hits
    result = run_command(home, "search", CANARY)

    assert (result.returncode, "offline" in result.stderr, "a.txt" in result.stdout) == (1, True, False)
    assert (found(engine, CANARY), engine.preview(hit, ""), engine.complete(CANARY[:4])) == ([], None, [])


def test_a_removed_folder_that_is_not_yet_erased_is_gone_and_not_offline(engine, home, folder):
    write_files(folder, {"gone/a.txt": "heron", "gone/inner/b.txt": "stork"})
    engine.add_folder(folder / "gone", folder / "gone/inner")
    (home / "settings.json").write_text(json.dumps({"folders": [str(folder / "gone/inner")]}))
    results = engine.search("heron")

    assert (results.hits, results.notices, engine.status().files) == ([], [], 1)
    assert found(engine, "stork") == ["b.txt"]


def test_a_folder_that_is_back_is_searched_with_nothing_running(engine, folder, tmp_path):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    folder.rename(tmp_path / "away")
    engine.index()
    (tmp_path / "away").rename(folder)

    assert found(engine, "heron") == ["a.txt"]


@pytest.mark.parametrize("is_shown", [False, True])
def test_a_missing_folder_keeps_its_text_for_seven_days(engine, home, folder, tmp_path, is_shown):
    engine.add_folder(write_files(folder, {"a.txt": CANARY}))
    engine.configure("show_offline", [str(folder)] * is_shown)
    folder.rename(tmp_path / "away")
    for days, is_kept in ((0, True), (6.9, True), (7.1, is_shown)):
        with minutes_later(days * DAY):
            engine.index()
        assert (CANARY.encode() in bytes_on_disk(home), engine.status().folders[0].state) == (
            is_kept,
            "offline",
        )

    (tmp_path / "away").rename(folder)
    engine.index()
    assert found(engine, CANARY) == ["a.txt"]


def test_an_absent_drive_keeps_its_text(engine, home, folder):
    with mounted(folder):
        engine.add_folder(write_files(folder, {"sub/a.txt": CANARY}) / "sub")
    for days in (0, 30):
        with minutes_later(days * DAY):
            engine.index()

    assert CANARY.encode() in bytes_on_disk(home)


@pytest.mark.parametrize("how", ["index", "watch", "overwrite", "age"])
def test_an_opened_copy_goes_with_its_text(engine, folder, how):
    engine.add_folder(
        write_files(folder, {f"{word}.zip": zip_of({"a.txt": word}) for word in ("heron", "stork")})
    )
    going, staying = (
        engine.openable_path(engine.search(f"{word} ext:txt").hits[0]) for word in ("heron", "stork")
    )
    if how == "overwrite":
        (folder / "heron.zip").write_bytes(zip_of({"a.txt": "egret"}))
    elif how != "age":
        (folder / "heron.zip").unlink()

    if how in ("watch", "age"):
        engine.watch()
        eventually(lambda: how == "age" or not found(engine, "heron"))
        with minutes_later(11 if how == "watch" else DAY):
            eventually(lambda: not going.exists())
    else:
        engine.index()
    assert not going.exists() and (how == "age" or staying.exists())


def test_every_copy_is_marked(tmp_path, monkeypatch):
    marked, answers = [], []
    monkeypatch.setattr(file_system, "quarantine", marked.append)
    (tmp_path / "box.zip").write_bytes(zip_of({"a.docm": "macros"}))
    copies.handle((str(tmp_path / "box.zip"), {"a.docm": tmp_path / "a.docm"}), answers.append)

    assert (marked, answers) == ([tmp_path / "a.docm"], [("a.docm", "")])
