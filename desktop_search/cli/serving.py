"""The app's side of `client`: runs the `search` command for another process, and sends back what it printed.

It hangs up on whatever it cannot answer exactly as that process would, errors included. The caller then runs
the command by itself.
"""

import os
import time
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from io import BytesIO, StringIO
from threading import Event, Thread
from typing import Any, NoReturn

from desktop_search.cli.arguments import build_parser, parse_arguments
from desktop_search.cli.client import SEARCH, circumstances
from desktop_search.cli.search import SearchCommand
from desktop_search.cli.terminal import Terminal
from desktop_search.engine.engine import Engine
from desktop_search.engine.spare import SpareEngine
from desktop_search.errors import DesktopSearchError
from desktop_search.indexing.connection import LONGEST_MESSAGE, Connection
from desktop_search.query.parser import parse
from desktop_search.query.tree import All, Either, InFolder, Like, Node, Not

_BEAT_SECONDS = 0.02
"""How often the caller hears that its search goes on."""
_TYPING_SECONDS = 2
"""For this long after a search of its own, the window counts as being typed in."""
_TURN_SECONDS = 0.1
"""Time enough for a cancelled search to end. Behind any other, the caller is quicker by itself."""
_MOST_HITS = 5_000
"""A longer listing would swell the app, and takes longer than a process does to start."""


def serve_searches(engine: Engine) -> None:
    engine.respond_to(SEARCH, SearchServer(engine))


class _DeclinedError(DesktopSearchError):
    """The command is left to its caller."""


class _QuietParser(ArgumentParser):
    """A parser that neither prints nor exits."""

    def error(self, message: str) -> NoReturn:
        raise _DeclinedError

    def print_help(self, file: object = None) -> NoReturn:
        raise _DeclinedError


class _BoundedBytes(BytesIO):
    """A buffer for no more than can be sent."""

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > LONGEST_MESSAGE // 4:
            raise _DeclinedError
        return super().write(data)


class SearchServer:
    """The responder to calls from `search`. Any thread may call it."""

    def __init__(self, host: Engine) -> None:
        self._host = host
        self._spare = SpareEngine(host.home)

    def __call__(self, caller: Connection, body: Any) -> None:
        theirs, words, is_terminal, has_style = body
        if theirs != circumstances():
            return
        answers: list[object] = []
        cancel = Event()

        def work() -> None:
            with suppress(DesktopSearchError, OSError):
                answers.append(self._run(words, is_terminal, has_style, cancel))

        worker = Thread(target=work, name="served search", daemon=True)
        worker.start()
        try:
            worker.join(_BEAT_SECONDS)
            while worker.is_alive():
                # A sweep takes the interpreter's lock so often that a keystroke would hardly ever get it.
                if time.monotonic() < self._host.searched_at + _TYPING_SECONDS:
                    return
                caller.send(None)  # which fails once the caller has gone
                worker.join(_BEAT_SECONDS)
        finally:
            cancel.set()
        for answer in answers:
            caller.send(answer)

    @cached_property
    def _parser(self) -> ArgumentParser:
        return build_parser(parser_class=_QuietParser)

    def _run(self, words: list[str], is_terminal: bool, has_style: bool, cancel: Event) -> object:
        arguments = parse_arguments(words, self._parser)
        text, data, warnings = StringIO(), _BoundedBytes(), StringIO()
        with self._spare.borrowed(_TURN_SECONDS) as engine:
            command = SearchCommand(engine, arguments, cancel)
            if _names_a_relative_path(parse(command.query).clauses) or command.ranks_more_than(_MOST_HITS):
                raise _DeclinedError
            status = command.run(Terminal(text, data, warnings, is_terminal, has_style))
        return status, text.getvalue(), data.getvalue(), warnings.getvalue()


def _names_a_relative_path(nodes: Iterable[Node]) -> bool:
    """The working folder belongs to a whole process, so the app cannot take on the caller's."""
    return any(
        (isinstance(node, InFolder) and node.value.startswith("."))
        or (isinstance(node, Like) and not os.path.isabs(os.path.expanduser(node.path)))
        or (isinstance(node, All | Either) and _names_a_relative_path(node.children))
        or (isinstance(node, Not) and _names_a_relative_path([node.child]))
        for node in nodes
    )
