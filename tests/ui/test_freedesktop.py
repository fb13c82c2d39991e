"""Desktop entries, and the portal and file manager as played by the test on a bus of its own."""

import os
import plistlib
import queue
import shutil
import subprocess
import sys
import threading

import pytest

from desktop_search import desktop_entry
from desktop_search.opening.files import reveal
from desktop_search.settings.home import Home
from desktop_search.ui.hotkey.grab import Listener
from desktop_search.ui.hotkey.hotkey import chord_of
from desktop_search.ui.system.instance import Instance, Message, Wish
from tests.support import COMMAND, eventually

jeepney = pytest.importorskip("jeepney")
blocking = pytest.importorskip("jeepney.io.blocking")

SHORTCUT = "show CTRL+ALT+space"
BUS = """<busconfig><listen>unix:dir={}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@pytest.fixture
def bus(tmp_path, monkeypatch):
    if not shutil.which("dbus-daemon"):
        pytest.skip("needs dbus-daemon")
    (tmp_path / "bus.conf").write_text(BUS.format("/tmp"))
    command = ["dbus-daemon", "--print-address", f"--config-file={tmp_path}/bus.conf"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        with blocking.open_dbus_connection() as connection:
            yield connection
        daemon.terminate()


def next_call(bus, member):
    while (call := bus.receive(timeout=20)).header.fields.get(jeepney.HeaderFields.member) != member:
        if call.header.message_type is jeepney.MessageType.method_call:
            bus.send(jeepney.new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))
    return call


def respond(bus, call, code, results):
    sender = call.header.fields[jeepney.HeaderFields.sender][1:].replace(".", "_")
    path = f"/org/freedesktop/portal/desktop/request/{sender}/{call.body[-1]['handle_token'][1]}"
    bus.send(jeepney.new_method_return(call, "o", (path,)))
    request = jeepney.DBusAddress(path, interface="org.freedesktop.portal.Request")
    bus.send(jeepney.new_signal(request, "Response", "ua{sv}", (code, results)))


@pytest.fixture
def heard(bus, request, monkeypatch):
    """Starts a grab on the desktop that the test names, and gives what its listener hears."""
    from desktop_search.ui.hotkey.portal import PortalGrab

    monkeypatch.setenv("XDG_CURRENT_DESKTOP", getattr(request, "param", "ubuntu:GNOME"))
    for name in ("org.freedesktop.portal.Desktop", "org.kde.kglobalaccel"):
        bus.send_and_get_reply(jeepney.message_bus.RequestName(name))
    heard = queue.SimpleQueue()
    grab = PortalGrab(chord_of("Ctrl+Alt+Space"), Listener(heard.put, heard.put))
    yield heard
    grab.release()
    eventually(lambda: "hotkey" not in [thread.name for thread in threading.enumerate()])
    assert heard.empty()


def create_session(bus):
    call = next_call(bus, "CreateSession")
    respond(bus, call, 0, {"session_handle": ("s", "/session/1")})
    return call


def listing(key, name=SHORTCUT):
    return {"shortcuts": ("a(sa{sv})", [(name, {"trigger_description": ("s", key)})])}


def press(bus):
    portal = jeepney.DBusAddress(
        "/org/freedesktop/portal/desktop", interface="org.freedesktop.portal.GlobalShortcuts"
    )
    for session, token in (("/session/2", "another's"), ("/session/1", "token")):
        options = {"activation_token": ("s", token)}
        bus.send(jeepney.new_signal(portal, "Activated", "osta{sv}", (session, SHORTCUT, 0, options)))


@pytest.mark.parametrize(
    ("code", "results", "outcome"),
    [
        (0, listing("Ctrl+Alt+Space"), ["token"]),
        (0, {}, ["token"]),
        (2, listing("Press <Control><Alt>space"), ["token"]),  # as GNOME 48 answers
        (
            0,
            listing(""),
            ["The desktop left the hotkey without a key. Another program may have it.", "token"],
        ),
        (1, {}, ["The desktop did not grant the hotkey."]),
        (2, {}, ["The desktop did not grant the hotkey."]),
    ],
)
def test_the_portal_is_asked_for_the_hotkey(bus, heard, code, results, outcome):
    create_session(bus)
    call = next_call(bus, "BindShortcuts")
    session, [(name, details)], _, _ = call.body
    assert (session, name, details["preferred_trigger"]) == ("/session/1", SHORTCUT, ("s", "CTRL+ALT+space"))
    respond(bus, call, code, results)
    press(bus)
    assert [heard.get(timeout=20) for _ in outcome] == outcome


def test_the_hotkey_has_a_hidden_entry_with_a_dotted_name(bus, heard, desktop):
    call = next_call(bus, "Register")
    name = call.body[0]
    assert "NoDisplay=true" in (desktop / f".local/share/applications/{name}.desktop").read_text()
    assert "." in name and not desktop_entry.has_menu_entry() and not desktop_entry.install_hotkey_entry()
    bus.send(jeepney.new_error(call, "org.freedesktop.portal.Error.Failed"))  # it has not seen the file yet
    assert next_call(bus, "Register").body[0] == name


@pytest.mark.parametrize("heard", ["KDE"], indirect=True)
@pytest.mark.parametrize("remembered", [SHORTCUT, "show CTRL+ALT+k"])
def test_kde_is_asked_only_for_a_new_key_and_forgets_our_old_names(bus, heard, remembered):
    assert create_session(bus).body[0]["session_handle_token"] == ("s", "desktop_search")
    old = ["/component/desktop_search", "/component/token_desktop_search_0123456789abcdef"]
    components = ["/component/kwin", "/component/token_desktop_search", *old]
    bus.send(jeepney.new_method_return(next_call(bus, "allComponents"), "ao", (components,)))
    for path in old:
        call = next_call(bus, "cleanUp")
        assert call.header.fields[jeepney.HeaderFields.path] == path
        bus.send(jeepney.new_method_return(call, "b", (True,)))
    respond(bus, next_call(bus, "ListShortcuts"), 0, listing("a key", remembered))
    if remembered != SHORTCUT:
        respond(bus, next_call(bus, "BindShortcuts"), 0, listing("a key"))
    press(bus)
    assert heard.get(timeout=20) == "token"


def test_a_later_launch_hands_its_activation_token_on(monkeypatch):
    first = Instance(Home.locate())
    assert first.claim_or_tell(Message(Wish.SHOW))
    monkeypatch.setenv("XDG_ACTIVATION_TOKEN", "token")
    with subprocess.Popen([*COMMAND, "--toggle"]):
        assert eventually(lambda: list(first.take_messages())) == [Message(Wish.TOGGLE, "", "token")]


def test_the_file_manager_is_asked_to_select_the_file(bus, folder, opener):
    bus.send_and_get_reply(jeepney.message_bus.RequestName("org.freedesktop.FileManager1"))
    (path := folder / "caf\udce9 $(x).txt").touch()
    (thread := threading.Thread(target=reveal, args=(path,))).start()
    call = next_call(bus, "ShowItems")
    bus.send(jeepney.new_method_return(call))
    thread.join()
    assert call.body[0] == [f"{folder.as_uri()}/caf%E9%20%24%28x%29.txt"] and opener.opened == []


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's launcher")
def test_an_entry_s_arguments_arrive_as_they_were_given(folder, opener):
    arguments = ["a b", "100%f", "$HOME `x`", "q\"u\\o'te", "line\nbreak", "~é"]
    (entry := folder / "test.desktop").write_text(
        desktop_entry.entry_text([str(opener.folder / "open"), *arguments])
    )
    subprocess.run(["gio", "launch", entry], check=True)
    assert eventually(lambda: opener.opened) == arguments


def test_the_command_starts_this_installation_from_any_folder(folder, monkeypatch):
    (folder / "desktop_search.py").write_text("raise SystemExit(9)")
    assert (
        subprocess.run([*desktop_entry.app_command(), "--help"], cwd=folder, capture_output=True).returncode
        == 0
    )
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert desktop_entry.app_command() == [sys.executable]


def test_a_launch_agent_names_its_home(desktop, monkeypatch):
    monkeypatch.setattr(desktop_entry, "sys", type("sys", (), {"platform": "darwin", "executable": "/py"}))
    desktop_entry.set_start_at_login(Home.locate(), True)
    (agent,) = desktop.glob("Library/LaunchAgents/*.plist")
    arguments = plistlib.loads(agent.read_bytes())["ProgramArguments"]
    assert arguments[1:3] == [f"DESKTOP_SEARCH_HOME={os.environ['DESKTOP_SEARCH_HOME']}", "/py"]
    assert arguments[-1] == "--background"
    desktop_entry.set_start_at_login(Home.locate(), False)
    assert not agent.exists()
