"""A search that the running app answers prints what it would have printed by itself."""

import gc
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from desktop_search import Engine
from desktop_search.cli import client, serving
from desktop_search.cli.arguments import parse_arguments
from desktop_search.cli.commands import run
from desktop_search.engine import spare
from desktop_search.errors import SearchCancelledError
from desktop_search.indexing import news
from desktop_search.indexing.connection import Connection, address_of, call, connect
from desktop_search.search.searcher import Searcher
from desktop_search.settings.home import Home
from tests.support import COMMAND, eventually, found, watching_process, write_files

FILES = {"a.txt": "grey heron\n\x1b[31m café", "birds/b.txt": "the heron flew", "birds/c.txt": "herring"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs terminals and signals")


@pytest.fixture
def app(engine, home, folder, monkeypatch):
    """This process as the running app."""
    monkeypatch.setattr(client, "SILENT_SECONDS", 30)
    write_files(folder, FILES)
    serving.serve_searches(engine)
    engine.watch()
    engine.add_folder(folder)
    return engine


def search(*words, **options):
    """The status, the output and the warnings of the real command, and the modules that it imported."""
    options = {"stdout": subprocess.PIPE} | options
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "search", *words]
    result = subprocess.run(command, stderr=subprocess.PIPE, **options)
    lines = result.stderr.splitlines(keepends=True)
    modules = [line.split()[-1].decode() for line in lines if line.startswith(b"import time:")]
    warnings = b"".join(line for line in lines if not line.startswith(b"import time:"))
    return (result.returncode, result.stdout, warnings), modules


def test_the_same_bytes_and_status(app, capfdbinary):
    for line in (
        "heron -flew",
        "hreon --explain",
        "--json café",
        "-l0 heron --sort name --reverse",
        "--vimgrep --as-you-type her",
        "stork",
        "heron modified:soon",
    ):
        words = ["search", *line.split()]
        alone = run(parse_arguments(words)), capfdbinary.readouterr()
        assert (client.search_through_app(words), capfdbinary.readouterr()) == alone
        assert alone[1].out


@posix_only
def test_watch_serves_a_command_that_imports_next_to_nothing(engine, folder):
    engine.add_folder(write_files(folder, FILES))

    def on_a_terminal():
        ours, theirs = os.openpty()
        variables = {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "ascii"}
        outcome, modules = search("heron café", stdout=theirs, env=os.environ | variables)
        os.close(theirs)
        with open(ours, "rb") as terminal:
            return (outcome, terminal.read1()), modules

    with watching_process() as process:
        # On a busy machine, the app may once be too slow to be waited for.
        served, modules = eventually(lambda: "numpy" not in (tried := on_a_terminal())[1] and tried)
        process.suspend()
        alone, all_modules = on_a_terminal()

    assert served == alone and b"\x1b[1;33mcaf\\xe9" in served[1] and "numpy" in all_modules
    ours = modules[modules.index("desktop_search") :]
    assert {name for name in ours if not name.startswith("desktop_search")} <= {"_socket"}
    assert len(ours) <= 6 and "typing" not in modules[modules.index("site") :]


def test_what_the_app_cannot_answer_alike_is_left_to_the_command(app, folder, monkeypatch, capfd):
    def is_served(*words):
        return client.search_through_app(["search", *words]) is not None

    assert is_served("heron", f'in:"{folder}"', f'like:"{folder / "a.txt"}"')
    capfd.readouterr()
    for words in (["(x OR -in:../y)"], ["like:a.txt"], ["--help"], ["-n", "x", "y"], ["re:("], []):
        assert not is_served(*words)
    with monkeypatch.context() as patch:
        patch.setattr(serving, "_MOST_HITS", 1)
        assert not is_served("-l", "heron")
    ours = client.circumstances()
    monkeypatch.setattr(serving, "circumstances", lambda: ours)
    for name, value in {"LANGUAGE": "de", "TZ": "XXX-9", "HOME": "/elsewhere"}.items():
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            assert not is_served("heron")
    monkeypatch.setattr(client, "__version__", "99")
    assert not is_served("heron")
    assert capfd.readouterr() == ("", "")

    (status, paths, _), _ = search("-l", "heron", "in:.", cwd=folder / "birds")
    assert (status, paths) == (0, os.fsencode(folder / "birds/b.txt") + b"\n")


def test_a_long_search_ends_with_its_caller_and_gives_way_to_typing(app, monkeypatch):
    began, ended = threading.Event(), threading.Event()

    def scan_for_ever(searcher, query, options, usual=Searcher.search):
        if query.text == "flew":
            began.set()
            with pytest.raises(SearchCancelledError):
                eventually(searcher.expander.reader.stop_if_cancelled)
            ended.set()
        return usual(searcher, query, options)

    monkeypatch.setattr(Searcher, "search", scan_for_ever)
    with subprocess.Popen([*COMMAND, "search", "flew"]) as caller:
        eventually(began.is_set)
        assert client.search_through_app(["search", "heron"]) is None and not ended.is_set()
        caller.kill()
    eventually(ended.is_set)

    began.clear(), ended.clear()
    with subprocess.Popen([*COMMAND, "search", "flew"], stdout=subprocess.PIPE) as caller:
        eventually(began.is_set)
        assert found(app, "heron") == ["a.txt", "b.txt"]
        eventually(ended.is_set)
        assert b"the heron flew" in caller.stdout.read()


def test_a_caller_without_the_key_gets_nothing(engine, home):
    engine.watch()
    _, name, key = eventually(lambda: list(home.glob("runtime/writer-*")))[0].name.split("-")
    transport = connect(address_of(str(home / "runtime"), name))
    with Connection(transport) as connection, pytest.raises(ConnectionError):
        transport.send_bytes(b"0" * len(key))
        connection.send(("request", None))
        connection.receive(30)
    with call(str(home / "runtime"), "request") as connection:
        assert "progress" in connection.receive(30)


@pytest.mark.parametrize("variables", [{}, {"XDG_DATA_HOME": "/data"}, {"DESKTOP_SEARCH_HOME": "~/x/../y"}])
def test_the_client_looks_where_the_app_listens(variables, monkeypatch):
    for name in ("DESKTOP_SEARCH_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    assert client.runtime_folder() == str(Home.locate().runtime)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_spare_engine_lets_go_of_erased_files_and_then_of_all(engine, home, folder, monkeypatch):
    def mapped():
        return [line for line in Path("/proc/self/maps").read_text().splitlines() if str(home) in line]

    monkeypatch.setattr(spare, "_LOOK_SECONDS", 0.02)
    engine.add_folder(write_files(folder, {"a/a.txt": "heron", "b/b.txt": "heron"}) / "a", folder / "b")
    lender = spare.SpareEngine(engine.home)
    with lender.borrowed() as borrowed:
        assert found(borrowed, "heron") == ["a.txt", "b.txt"]
    gc.collect()
    before = mapped()
    engine.remove_folder(folder / "a")
    gc.collect()  # the indexer that ran in this process had them open too
    eventually(lambda: mapped() and mapped() != before and not any("deleted" in line for line in mapped()))
    monkeypatch.setattr(spare, "_IDLE_SECONDS", 0)
    eventually(lambda: not mapped())


def test_a_follower_is_told_of_each_generation_by_whoever_writes(engine, home, folder, monkeypatch):
    monkeypatch.setattr(news, "_QUIET_SECONDS", 1000)
    seen = set()

    def look():
        with suppress(OSError), Engine.open(home) as reader:
            seen.update(found(reader, "heron"))

    engine.add_folder(folder)
    follower = news.Follower(engine.home, look)
    follower.start()
    with watching_process():
        for name in ("first.txt", "second.txt"):
            write_files(folder, {name: "heron"})
            eventually(lambda name=name: name in seen)
    engine.watch()
    for name in ("third.txt", "fourth.txt"):
        write_files(folder, {name: "heron"})
        eventually(lambda name=name: name in seen)
    follower.close()
