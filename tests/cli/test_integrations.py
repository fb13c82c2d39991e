"""Other programs, really run against one index: editors, shells, launchers and an assistant."""

import asyncio
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from desktop_search import Engine
from desktop_search.cli.arguments import parse_arguments
from desktop_search.cli.commands import run
from desktop_search.cli.serving import serve_searches
from desktop_search.desktop_entry import PROVIDER_NAME, install_menu_entry
from tests.readers.making import sample, zip_of
from tests.support import COMMAND, eventually, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's programs and odd names")
MANUAL = (Path(__file__).parents[2] / "docs/integrations.md").read_text("utf-8")
ODD_NAME = "caf\udce9.txt"
LOG = "".join(
    f"line {number}\n" if number % 5 else f"{'wörd ' * (number % 9 if number % 700 else 9000)}stork stork\f\n"
    for number in range(1, 2200)
)
FILES = {
    "it's a note.txt": "first line\r\n\tthé grey heron, a heron\r\nnone\r\nherons \u202e\r\n",
    "box.zip": zip_of({"inner.txt": "one\nan egret"}),
    "egret.bin": b"\0\1",
    "long.log": LOG,
    "slides.pptx": sample("slides.pptx"),
    ODD_NAME: "ibis",
    ".env": "heron=hidden",
}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def recipe(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    """The files, and the running app."""
    place = tmp_path_factory.mktemp("integrations").resolve()
    scripts = {
        "desktop-search": f'exec {shlex.join(COMMAND)} "$@"',
        "editor": 'printf "%s\\n" "$@" > "$OPENED.new"; mv "$OPENED.new" "$OPENED"',
    }
    write_files(place / "bin", {name: f"#!/bin/sh\n{line}\n" for name, line in scripts.items()})
    for script in (place / "bin").iterdir():
        script.chmod(0o700)
    with Engine.open(place / "home") as engine:
        engine.configure("open_with", {"txt": ["editor", "+{line}", "{path}"]})
        engine.add_folder(write_files(place / "files", FILES), wait=False)
        serve_searches(engine)
        engine.watch()
        engine.index()
        yield place


@pytest.fixture(autouse=True)
def files(indexed, home, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKTOP_SEARCH_HOME", str(indexed / "home"))
    monkeypatch.setenv("PATH", f"{indexed / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setenv("OPENED", str(tmp_path / "opened"))
    monkeypatch.setenv("HOME", str(tmp_path))
    return indexed / "files"


def opened():
    log = Path(os.environ["OPENED"])
    eventually(log.exists)
    return log.read_text().splitlines()


def test_vimgrep(files, capfdbinary):
    def lines(*words):
        run(parse_arguments(["search", "--vimgrep", *words]))
        printed = os.fsdecode(capfdbinary.readouterr().out)
        return [line.removeprefix(f"{files}/") for line in printed.split("\n")[:-1]]

    assert lines("heron") == [
        "it's a note.txt:2:12:\tthé grey heron, a heron",
        r"it's a note.txt:4:1:herons \u202e",
    ]
    assert lines("re:gr.y.h") == ["it's a note.txt:2:7:\tthé grey heron, a heron"]
    assert sorted(lines("egret")) == ["box.zip:1:1:inner.txt: an egret", "egret.bin:1:1:egret.bin"]
    assert lines("ibis") == [f"{ODD_NAME}:1:1:ibis"] and lines("hreon") == []
    assert lines("stork") == [
        f"long.log:{number}:{line.encode().index(b'stork') + 1}:" + line.replace("\f", r"\x0c")
        for number, line in enumerate(LOG.split("\n"), 1)
        if "stork" in line
    ]
    assert [line.split(":")[:3] for line in lines("ext:pptx", "gasket")] == [["slides.pptx", "3", "1"]]


@needs("vim")
def test_the_recipe_for_vim(files, tmp_path):
    (tmp_path / "vimrc").write_text(recipe("vim"))
    report = "call writefile([expand('%:p'), string(getpos('.')[1:2]), len(getqflist())], $OPENED)"
    command = ["vim", "-Nesu", tmp_path / "vimrc", "-i", "NONE", "+grep heron", f"+{report}", "+qa!"]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)

    assert opened() == [str(files / "it's a note.txt"), "[2, 12]", "2"]


@needs("fzf")
def test_the_recipe_for_fzf(files):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 250))
    # The first terminal that a new session opens becomes its own.
    command = ["sh", "-c", f"exec 3<>{os.ttyname(theirs)}; {recipe('sh')}"]
    variables = os.environ | {"EDITOR": "editor", "TERM": "xterm", "SHELL": "/bin/sh"}
    shown = bytearray()

    def shows(text):
        with suppress(BlockingIOError):
            shown.extend(os.read(ours, 9999))
        return text in shown

    os.set_blocking(ours, False)
    with subprocess.Popen(command, stderr=theirs, env=variables, start_new_session=True) as shell:
        try:
            for awaited, keys in ((b"0/0", b"grey"), (b"a heron", b"\r")):
                eventually(lambda awaited=awaited: shows(awaited))
                os.write(ours, keys)
            assert opened() == ["+2", str(files / "it's a note.txt")]
        finally:
            os.killpg(shell.pid, signal.SIGKILL)
    os.close(ours), os.close(theirs)


@needs("fish")
def test_completion_in_fish():
    script = "desktop-search completion fish | source; complete -C 'desktop-search search --vim'"

    assert subprocess.check_output(["fish", "--no-config", "-c", script]).split()[0] == b"--vimgrep"


@needs("pwsh")
def test_completion_in_powershell(monkeypatch):
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    script = (
        "desktop-search completion powershell | Out-String | Invoke-Expression; "
        "(TabExpansion2 'desktop-search search --vim' 27).CompletionMatches.CompletionText"
    )

    assert subprocess.check_output(["pwsh", "-NoProfile", "-Command", script]).split() == [b"--vimgrep"]


@needs("dbus-daemon")
def test_the_bus_starts_the_provider_for_gnome_and_krunner(files, tmp_path, monkeypatch):
    from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    install_menu_entry()
    path = re.search("ObjectPath=(.*)", next(tmp_path.glob("gnome-shell/*/*.ini")).read_text())[1]
    (tmp_path / "bus.conf").write_text(
        f"<busconfig><type>session</type><listen>unix:dir=/tmp</listen>"
        f'<servicedir>{tmp_path}/dbus-1/services</servicedir><policy context="default"><allow own="*"/>'
        '<allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>'
    )

    def ask(member, signature, *values):
        is_kde = member in ("Match", "Run")
        interface = "org.kde.krunner1" if is_kde else "org.gnome.Shell.SearchProvider2"
        call = new_method_call(DBusAddress(path, PROVIDER_NAME, interface), member, signature, values)
        return (*unwrap_msg(bus.send_and_get_reply(call)), None)[0]

    command = ["dbus-daemon", "--print-address", f"--config-file={tmp_path}/bus.conf"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon, ExitStack() as stack:
        stack.callback(daemon.terminate)
        bus = stack.enter_context(open_dbus_connection(daemon.stdout.readline().strip()))
        (note,) = ask("GetInitialResultSet", "as", ["grey", "her"])
        assert ask("GetSubsearchResultSet", "asas", [note], ["grey", "herx"]) == []
        (row,) = ask("GetResultMetas", "as", [note])
        assert row["name"][1] == "it's a note.txt" and "grey heron" in row["description"][1]
        assert [row[1] for row in ask("Match", "s", "ibis")] == [r"caf\xe9.txt"]
        ask("ActivateResult", "sasu", note, ["grey", "her"], 0)
        assert opened() == ["+2", str(files / "it's a note.txt")]

        with pytest.raises(DBusErrorResponse, match="the limit is"):
            ask("Match", "s", "x" * 10_001)
        os.remove(os.environ["OPENED"])
        bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))
        with bus.filter(MatchRule(member="Notify")) as notifications:
            ask("Run", "ss", note.replace("it's a note.txt", ".env"), "")
            assert "left the results" in bus.recv_until_filtered(notifications).body[4]
        ask("Run", "ss", ask("Match", "s", "an egret ext:txt")[0][0], "")
        line, copy = opened()
        assert (line, Path(copy).read_text()) == ("+2", "one\nan egret")


def test_an_assistant_searches_and_reads_only_what_is_indexed(files):
    mcp = pytest.importorskip("mcp")

    async def converse():
        server = mcp.StdioServerParameters(command="desktop-search", args=["mcp"], env=dict(os.environ))
        async with mcp.Client(server) as client:

            async def use(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            tools = (await client.list_tools()).tools
            assert {tool.name: tool.annotations.read_only_hint for tool in tools} == {"search": 1, "read": 1}
            for query, text in {"ibis": "ibis", "an egret": "one\nan egret"}.items():
                hit = (await use("search", query=query))["hits"][0]
                assert query in hit["snippet"]
                assert (await use("read", path=hit["path"], member=hit["member"]))["text"] == text

            log = str(files / "long.log")
            count = (await use("read", path=log))["sections"]
            sections = [await use("read", path=log, section=number + 1) for number in range(count)]
            assert count > 3 and "".join(section["text"] for section in sections) == LOG
            for place in ({"line": 1001}, {"query": '"line 1001"'}):
                assert "line 1001\n" in (await use("read", path=log, **place))["text"]
            assert "last section" in await use("read", path=log, section=count + 1)
            for path in (files / ".env", __file__):
                assert "not in the index" in await use("read", path=str(path))
            assert "the limit is 10,000" in await use("search", query="x" * 10_001)

    asyncio.run(converse())
