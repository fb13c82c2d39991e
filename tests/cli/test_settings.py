"""A setting works or is refused, and what the person wrote is never lost."""

import json
import os

import pytest

from desktop_search.errors import SettingError
from tests.support import found, run_command, write_files

FILES = {"Private/a.txt": "heron", "Private/deep/b.txt": "heron", "c.txt": "heron"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links")


@posix_only
@pytest.mark.parametrize(
    "value",
    [
        "['Private/']",
        '["Private/",]',
        "./Private",
        " Private/",
        "[Pp]rivate",
        "{folder}/Private/**",
        "{folder}/**/Private",
        "{folder.parent}/*/Private/",
        "{folder}//./Private",
        "{folder}/Private/deep/..",
        "{folder.parent}/link/Private",
        "~/link/Priv*",
        "$HOME/files/Private",
    ],
)
def test_each_way_to_write_an_exclusion_works(engine, folder, monkeypatch, value):
    (folder.parent / "link").symlink_to(folder)
    monkeypatch.setenv("HOME", str(folder.parent))
    engine.add_folder(write_files(folder, FILES))

    assert engine.exclude(value.format(folder=folder)).hidden == 2
    engine.index()
    assert found(engine, "heron") == ["c.txt"]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("[Private/]", "must be a list"),
        ('["Private/"', "must be a list"),
        ("'Private/'", "has quotes"),
        ("../Private", "whole path"),
        ("#Private", "comment"),
        ("Private/,*.tmp", "several patterns"),
        ("Private,c.txt", "several patterns"),
        ("*.{{tmp,LOG}}", "several patterns"),
        ("files/Private", "Write /Private"),
        ("**/files/Private", "Write /Private"),
        ("{folder.parent.name}/files/Private/", "Write /Private"),
        ("{folder}", "Remove that folder"),
        pytest.param("Private\\deep", "backslash", marks=posix_only),
    ],
)
def test_an_exclusion_that_could_not_work_is_refused(engine, home, folder, value, message):
    engine.add_folder(write_files(folder, FILES))
    result = run_command(home, "config", "exclude", value.format(folder=folder))

    assert (result.returncode, message in result.stderr, engine.settings.exclude) == (2, True, ())


@pytest.mark.parametrize("name", ["Tax [2024]", "Smith, John", "{a,b}", "files/Private"])
def test_the_exact_name_of_a_folder_excludes_it(engine, folder, name):
    engine.add_folder(write_files(folder, {f"{name}/a.txt": "heron", "c.txt": "heron"}))

    assert (engine.exclude(add=[name]).hidden, found(engine, "heron")) == (1, ["c.txt"])


def test_patterns_are_added_and_removed_one_at_a_time_and_counted(engine, home, folder):
    engine.add_folder(write_files(folder, FILES | {"c.txt~": "heron"}))

    def change(*arguments, **options):
        return run_command(home, "config", "exclude", *arguments, **options).stdout.splitlines()

    assert change("./deep", cwd=folder / "Private") == ["This hides 1 file."]
    assert change("c.txt") == ["This hides 2 files."]
    assert change("--add", "nothing") == ["This hides 0 files."]
    assert engine.settings.exclude[1:] == ("c.txt", "nothing")
    *_, count, advice = change("--remove", "c.txt")
    assert count == "This brings back 2 files." and "`desktop-search index`" in advice
    assert "nothing" in change('["*.md"]')[0]
    assert run_command(home, "config", "exclude", "--remove", "absent").returncode == 2
    engine.configure("exclude", "*.bak")
    assert engine.settings.exclude == ("*.md", "*.bak")


def test_a_list_that_was_stored_as_one_pattern_now_excludes(engine, home, folder):
    settings = {"folders": [str(write_files(folder, FILES))], "exclude": ["['Private/']"]}
    (home / "settings.json").write_text(json.dumps(settings))
    engine.index()

    assert found(engine, "heron") == ["c.txt"]


@pytest.mark.parametrize(
    ("typo", "message"),
    [
        ('"exclude": ["Private/",]', "line"),
        ('"exlude": ["Private/"]', "exlude"),
        ('"exclude": ["Private/"], "exclude": []', "twice"),
    ],
)
def test_a_typo_in_the_file_is_reported_everywhere_and_kept(engine, home, folder, typo, message):
    engine.add_folder(write_files(folder, FILES))
    text = (home / "settings.json").read_text().replace('"exclude": []', typo)
    (home / "settings.json").write_text(text)

    for command in (["status"], ["search", "heron"], ["index"], ["config"], ["config", "k1", "2"]):
        result = run_command(home, *command)
        assert "settings.json" in (said := result.stdout + result.stderr) and message in said
    assert (result.returncode, (home / "settings.json").read_text()) == (2, text)
    assert message in engine.progress().notice and len(found(engine, "heron")) == 3


def test_a_typo_does_not_undo_an_earlier_edit_by_hand(engine, home, folder):
    engine.add_folder(write_files(folder, FILES))
    for old, new in (('"exclude": []', '"exclude": ["Private/"]'), ('"k1"', "k1")):
        (home / "settings.json").write_text((home / "settings.json").read_text().replace(old, new))
        engine.index()

    assert found(engine, "heron") == ["c.txt"]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("hotkey", "Ctrl+Banana"),
        ("hotkey", "Hyper+A"),
        ("hotkey", "A"),
        ("hotkey", "Ctrl+"),
        ("keys", '{"fly": "Ctrl+W"}'),
        ("keys", '{"quit": "Ctlr+W"}'),
        ("keys", '{"quit": "Ctrl+W", "help": "ctrl+w"}'),
    ],
)
def test_keys_that_do_not_exist_are_refused_and_stored_ones_reported(engine, home, key, value):
    with pytest.raises(SettingError):
        engine.configure(key, value)

    (home / "settings.json").write_text(json.dumps({key: value}))
    assert "settings.json" in engine.settings_notice
    engine.configure(key, "{}" if key == "keys" else "Meta+F9")
    assert engine.settings_notice is None
