"""The `config` command."""

import dataclasses
from argparse import Namespace

from desktop_search.cli.terminal import Terminal, progress_bar
from desktop_search.engine.engine import Engine
from desktop_search.errors import SettingError
from desktop_search.settings.values import is_typed_list
from desktop_search.store.snapshot import innermost
from desktop_search.systems import file_system


def config_command(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    is_edit = bool(arguments.add or arguments.remove)
    if is_edit and arguments.key != "exclude":
        raise SettingError("--add and --remove go with the key exclude.")
    if arguments.key is None:
        for entry in dataclasses.fields(engine.settings):
            terminal.line(f"{entry.name:15} {engine.settings.as_text(entry.name)}")
    elif arguments.value is None and not is_edit:
        terminal.line(engine.settings.as_text(arguments.key))
    elif arguments.key == "exclude":
        _change_exclusions(engine, arguments, terminal)
    else:
        with progress_bar("%") as show:
            engine.configure(arguments.key, arguments.value, show)
    return 0


def _change_exclusions(engine: Engine, arguments: Namespace, terminal: Terminal) -> None:
    patterns, add = arguments.value, arguments.add
    if patterns and not is_typed_list(patterns):
        patterns, add = None, [patterns, *add]
    with progress_bar() as show:
        change = engine.exclude(
            patterns,
            add=[_from_here(engine, pattern) for pattern in add],
            remove=[_from_here(engine, pattern) for pattern in arguments.remove],
            on_progress=show,
        )
    if change.dropped:
        terminal.line(f"No longer in the list: {', '.join(change.dropped)}")
    terminal.line(change.sentence)
    if change.restored:
        terminal.line("Unless the app or `watch` is running, run `desktop-search index` to read them.")


def _from_here(engine: Engine, pattern: str) -> str:
    """In a terminal that is inside a chosen folder, ./ and ../ start from where it is."""
    from desktop_search.folders.patterns import pattern_for

    body = pattern.removeprefix("!")
    if pattern in engine.settings.exclude or not body.startswith(("./", "../")):
        return pattern
    if not innermost(file_system.real_path(body), engine.settings.folders):
        return pattern
    steps = body.split("/")
    count = next((index for index, step in enumerate(steps) if step not in (".", "..")), len(steps))
    start = pattern_for(file_system.real_path("/".join(steps[:count])))
    return pattern.removesuffix(body) + "/".join([start, *steps[count:]])
