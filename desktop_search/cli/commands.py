"""One function for each command. Each returns the exit status."""

import dataclasses
import os
import shlex
import signal
import sys
import threading
from argparse import Namespace
from importlib.util import find_spec

from desktop_search.cli import output
from desktop_search.cli.arguments import build_parser
from desktop_search.cli.config import config_command
from desktop_search.cli.search import SearchCommand
from desktop_search.cli.terminal import Terminal, progress_bar, warn
from desktop_search.engine.engine import Engine
from desktop_search.errors import DesktopSearchError
from desktop_search.records.counting import counted
from desktop_search.store.snapshot import innermost
from desktop_search.systems import conventions, processes


def run(arguments: Namespace) -> int:
    commands = {
        "add": _add,
        "remove": _remove,
        "index": _index,
        "watch": _watch,
        "search": _search,
        "status": _status,
        "why": _why,
        "check": _check,
        "config": config_command,
        "eval": _eval,
        "completion": _completion,
        "install-menu-entry": _install_menu_entry,
        "search-provider": _search_provider,
        "mcp": _mcp,
    }
    try:
        with Engine.open() as engine:
            status = commands[arguments.command](engine, arguments, Terminal.standard())
            # The others say it in their own output.
            if (
                arguments.command not in ("search", "status", "watch", "completion")
                and engine.settings_notice
            ):
                warn(engine.settings_notice)
        sys.stdout.flush()
    except DesktopSearchError as error:
        warn(str(error))
        return 2
    return status


def _add(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    with progress_bar() as show:
        engine.add_folder(*arguments.folders, on_progress=show)
    terminal.line(output.summary(engine.status()))
    return 0


def _remove(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    with progress_bar() as show:
        is_erased = engine.remove_folder(*arguments.folders, on_progress=show)
    if is_erased:
        outer = [innermost(os.path.realpath(path), engine.settings.folders) for path in arguments.folders]
        if still := next(filter(None, outer), None):
            terminal.line(f"Removed, but it lies in {still}, which is still indexed. Exclude it to erase it.")
        else:
            terminal.line("Removed, and erased from the index.")
    else:
        terminal.line("Removed. Erasure is pending while another program holds an index file open.")
    return 0


def _index(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    with progress_bar() as show:
        repairs = engine.index(show, retry=arguments.retry)
    for repair in repairs:
        terminal.line(f"Repaired: {repair}.")
    terminal.line(output.summary(engine.status()))
    return 0


def _watch(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    from desktop_search.cli.serving import serve_searches

    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    count = len(engine.settings.folders)
    # A search gives up the interpreter's lock often, and by default may wait 5 ms to get it back.
    sys.setswitchinterval(0.0002)
    serve_searches(engine)
    engine.watch()
    terminal.line(f"Watching {counted(count, 'folder')}. Press Ctrl+C to stop.")
    sys.stdout.flush()
    notice = None
    while not stopping.wait(processes.signal_seconds):
        if notice != (notice := engine.progress().notice) and notice:
            warn(notice)
    return 0


def _search(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    return SearchCommand(engine, arguments).run(terminal)


def _status(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    if arguments.json:
        terminal.json(dataclasses.asdict(engine.status()))
    else:
        output.print_status(terminal, engine.status())
    return 0


def _why(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    verdict = engine.why(arguments.file, " ".join(arguments.query) or None)
    if arguments.json:
        terminal.json(dataclasses.asdict(verdict))
    else:
        terminal.line(verdict.sentence)
    return 0


def _check(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    faults = engine.check()
    for fault in faults:
        terminal.line(f"Damaged: {fault}.")
    terminal.line("Run `desktop-search index` to repair it." if faults else "The index is sound.")
    return 1 if faults else 0


def _eval(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    from desktop_search.cli.evaluate import evaluate_command

    return evaluate_command(engine, arguments, terminal)


def _completion(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    import shtab

    print(shtab.complete(build_parser(vars(shtab)), arguments.shell))
    return 0


def _install_menu_entry(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    if not conventions.has_menu_entries:
        raise DesktopSearchError("On this system the installer adds the menu entry.")
    from desktop_search.desktop_entry import gnome_registration, install_menu_entry

    install_menu_entry()
    terminal.line("Desktop Search is now in your menu, and KRunner shows its hits from your next login.")
    if command := gnome_registration():
        terminal.line("GNOME's overview reads only the system's folders. For hits there too, run:")
        terminal.line(f"    {shlex.join(command)}")
    return 0


def _search_provider(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    if not conventions.has_menu_entries:
        raise DesktopSearchError("GNOME's overview and KRunner are served only on Linux.")
    from desktop_search.integrations.provider import provide_searches

    provide_searches(engine.home, warn)
    return 0


def _mcp(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    if not find_spec("mcp"):
        raise DesktopSearchError("This needs the mcp extra: pipx install 'desktop-search[mcp]'")
    from desktop_search.integrations.assistant import serve_assistant

    serve_assistant(engine.home)
    return 0
