import json
import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from desktop_search.errors import DesktopSearchError
from tests.readers.making import zip_of
from tests.support import (
    COMMAND,
    SHARED,
    TOO_SHORT_TO_DETECT,
    eventually,
    found,
    run_command,
    write_files,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, terminals or odd names")


def test_the_main_job(home, folder):
    write_files(folder, {"lease.txt": "Dear tenant,\nwe must return the deposit."})
    assert run_command(home, "search", "deposit").returncode == 1
    assert run_command(home, "add", folder).stdout == "1 file indexed.\n"

    results = json.loads(run_command(home, "search", "--json", "--", "deposits -rent").stdout)
    (hit,) = results["hits"]
    assert results["total"] == 1
    assert (
        hit
        | {
            "path": str(folder / "lease.txt"),
            "member": None,
            "title": "lease.txt",
            "match": "full",
            "missing": [],
        }
        == hit
    )
    assert (
        hit["snippet"]
        | {"text": "we must return the deposit.", "highlights": [[19, 26]], "page": None, "line": 2}
        == hit["snippet"]
    )
    assert (
        "line 2\n    we must return the deposit.\n"
        in run_command(home, "search", "--as-you-type", "depo").stdout
    )
    assert run_command(home, "search", "deposit", "-tenant", "-n", "3").returncode == 1
    assert " words + " in run_command(home, "search", "--explain", "lease").stdout

    status = json.loads(run_command(home, "status", "--json").stdout)
    assert (status["files"], status["problems"], status["folders"][0]["state"]) == (1, [], "ready")
    assert [
        run_command(home, *command).returncode
        for command in (["check"], ["remove", folder], ["search", "deposit"])
    ] == [0, 0, 1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["add", "nowhere"], "There is no folder at"),
        (["add", __file__], "is a file"),
        (["remove", "nowhere"], "not one of the indexed folders"),
        (["config", "k1", "fast"], "k1 must be a number"),
        (["config", "b", "2"], "b must be from 0 to 1"),
        (["config", "colour"], "no setting named"),
        (["config", "exclude", "[1]"], "must be a list"),
        (["search", "x" * 10_001], "the limit is 10,000"),
        (["search", "modified:soon"], "modified: takes today"),
        (["search", "--limit", "1.5", "x"], "not a whole number"),
        (["eval", "nowhere"], "There is no folder at"),
    ],
)
def test_errors_name_their_cause(home, command, message):
    result = run_command(home, *command)

    assert result.returncode == 2 and message in result.stderr and "Traceback" not in result.stderr


def test_config(home):
    for key, value in {"k1": "1.4", "history": "off", "exclude": '["*.bak"]'}.items():
        assert run_command(home, "config", key, value).returncode == 0
        assert run_command(home, "config", key).stdout == f"{value}\n"


def test_writers_at_the_same_time(engine, home, folder):
    write_files(folder, {f"{number}/a{number}.txt": "heron" for number in range(4)})
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda path: run_command(home, "add", path), folder.iterdir()))

    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 4
    assert len(found(engine, "heron")) == 4


def test_a_first_scan_is_searchable_as_it_runs_and_resumes(engine, home, folder):
    write_files(folder, {f"{number}.txt": "heron " * 50 for number in range(3000)})
    with subprocess.Popen([*COMMAND, "add", folder]) as process:
        eventually(lambda: engine.search("heron", 0).total)
        process.kill()
    first = engine.search("heron", 0).total
    if first < 3000:
        assert engine.status().folders[0].state == "indexing"
    read = []
    engine.index(lambda progress: read.append(progress.total))

    assert engine.search("heron", 0).total == 3000
    assert max(read, default=0) <= 3001 - first  # the folder is indexed too


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_watch_stops_cleanly(number):
    with subprocess.Popen([*COMMAND, "watch"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert (process.communicate()[1], process.returncode) == (b"", 0)


@posix_only
def test_names_and_text_stay_text(engine, home, folder):
    names = ["\x1b[31mred\nline.txt", os.fsdecode(b"caf\xe9 $(x).txt")]
    engine.add_folder(write_files(folder, dict.fromkeys(names, "heron \x1b]0;title\x07 \x9b \u202e end")))

    shown = run_command(home, "search", "heron").stdout
    assert (
        all(line.isprintable() for line in shown.splitlines())
        and r"\x1b[31mred\x0aline" in shown
        and r"caf\xe9" in shown
    )
    assert set(run_command(home, "search", "-0", "heron").stdout.split("\0")) == {
        str(folder / name) for name in names
    } | {""}
    assert all(
        os.path.exists(hit["path"])
        for hit in json.loads(run_command(home, "search", "--json", "heron").stdout)["hits"]
    )


@posix_only
def test_colour_and_links_only_on_a_terminal(engine, home, folder):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    ours, theirs = os.openpty()
    subprocess.run(
        [*COMMAND, "search", "heron"],
        stdout=theirs,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": ""},
        check=True,
    )
    shown = os.read(ours, 9999)
    os.close(ours), os.close(theirs)

    assert b"\x1b[1;33mheron\x1b[0m" in shown and b"\x1b]8;;file://" in shown
    assert "\x1b" not in run_command(home, "search", "heron").stdout


@posix_only
def test_a_closed_pipe_is_quiet(engine, folder):
    engine.add_folder(write_files(folder, {"a.txt": "heron"}))
    with subprocess.Popen(
        [*COMMAND, "search", "heron"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not (SHARED / "documents").is_dir(), reason="the public documents are absent")
def test_the_public_documents_are_found_by_their_words(engine):
    root = (SHARED / "documents/files").resolve()
    engine.add_folder(root)
    problems = {problem.path: problem.reason for problem in engine.status().problems}
    missed = []
    for entry in map(json.loads, (SHARED / "documents/expected.jsonl").read_text("utf-8").splitlines()):
        path = str(root / entry["file"])
        assert problems.get(path, "").startswith(entry.get("problem", ""))
        for word in (
            entry["words"] if "needs" not in entry and entry["file"] not in TOO_SHORT_TO_DETECT else ()
        ):
            missed += (
                []
                if any(hit.path == path for hit in engine.search(f'"{word}"', 999, snippets=False).hits)
                else [(path, word)]
            )

    assert missed == []


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")
def test_completion(home):
    script = run_command(home, "completion", "bash").stdout
    ask = 'COMP_WORDS=(desktop-search sta); COMP_CWORD=1; _shtab_desktop_search; echo "${COMPREPLY[@]}"'

    assert subprocess.check_output(["bash", "-c", f"{script}\n{ask}"], text=True) == "status\n"


@pytest.mark.skipif(sys.platform != "linux", reason="a freedesktop.org menu")
def test_the_menu_entry(home, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    run_command(home, "install-menu-entry")

    assert "Name=Desktop Search" in next(tmp_path.glob("applications/*.desktop")).read_text()


def test_paths_lists_every_file_once(engine, home, folder):
    files = {f"{number:02}.txt": "heron" for number in range(30)}
    engine.add_folder(write_files(folder, files | {"box.zip": zip_of({f"!{n}": "heron" for n in range(40)})}))

    def names(*arguments):
        return [
            os.path.basename(line)
            for line in re.split("[\n\0]", run_command(home, "search", *arguments).stdout)[:-1]
        ]

    assert sorted(names("--paths", "heron")) == sorted(names("-l0", "heron")) == [*files, "box.zip"]
    assert names("-ln", "3", "heron", "--sort", "name") == ["box.zip", "00.txt", "01.txt"]
    assert names("heron", "-0n2", "--offset", "2", "--sort", "name", "-stork") == ["01.txt", "02.txt"]
    assert names("-l", "stork") == []
    hits = [
        json.loads(run_command(home, "search", "--json", *more, "heron").stdout)["hits"]
        for more in (["--all"], ["--offset", "60"])
    ]
    assert len(hits[0]) == 70 and hits[0][60:] == hits[1]


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": None},
        {"limit": -1},
        {"limit": 1.5},
        {"offset": "2"},
        {"order": "oldest"},
        {"ranker": "best"},
    ],
    ids=str,
)
def test_the_engine_refuses_bad_arguments_by_name(engine, arguments):
    with pytest.raises(DesktopSearchError, match=next(iter(arguments))):
        engine.search(**{"query": "heron"} | arguments)
