"""Writes to standard output so that a file's name or text can never act as a control code."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self, TextIO

from desktop_search.cli.client import output_style, tolerate_any_text
from desktop_search.records.printable import printable
from desktop_search.records.status import Progress

BOLD, FAINT, HIGHLIGHT = "1", "2", "1;33"


def warn(message: str, stream: TextIO | None = None) -> None:
    print(f"desktop-search: {printable(message)}", file=stream or sys.stderr)


@dataclass
class Terminal:
    """The streams for a command's output. A command writes to `text` or to `data`, and never to both."""

    text: TextIO
    data: BinaryIO
    warnings: TextIO
    is_terminal: bool
    has_style: bool

    @classmethod
    def standard(cls) -> Self:
        tolerate_any_text()
        return cls(sys.stdout, sys.stdout.buffer, sys.stderr, *output_style())

    def write(self, line: str) -> None:
        """Writes a line that is already safe."""
        print(line, file=self.text)

    def line(self, text: str = "") -> None:
        self.write(printable(text))

    def warn(self, message: str) -> None:
        warn(message, self.warnings)

    def styled(self, text: str, style: str = "", link: str | None = None) -> str:
        """A piece of a line, made safe. Pass what it returns to `write`."""
        text = printable(text)
        if self.has_style and link:
            text = f"\x1b]8;;{Path(link).as_uri()}\x1b\\{text}\x1b]8;;\x1b\\"
        return f"\x1b[{style}m{text}\x1b[0m" if self.has_style and style else text

    def json(self, value: object) -> None:
        self.write(json.dumps(value))

    def path(self, path: str, end: str) -> None:
        """Another program gets the name's own bytes."""
        if self.is_terminal:
            self.line(path)
        else:
            self.data.write(os.fsencode(path + end))

    def place(self, path: str, rest: str) -> None:
        """A line that starts with a path. `rest` is already safe."""
        if self.is_terminal or "\n" in path:
            path = printable(path)
        if self.is_terminal:
            self.write(path + rest)
        else:
            self.data.write(os.fsencode(path) + rest.encode() + b"\n")


@contextmanager
def progress_bar(unit: str = " files") -> Iterator[Callable[[Progress], None]]:
    """The bar is shown only on a terminal, and only for work that lasts. Notices are printed after it."""
    latest = [Progress()]
    if sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(unit=unit, leave=False, delay=0.5, dynamic_ncols=True, miniters=0) as bar:

            def show(progress: Progress) -> None:
                latest[0], bar.total = progress, progress.total or bar.total
                bar.bar_format = "{desc}" if progress.activity and not progress.total else None
                bar.set_description_str(progress.activity, refresh=False)
                bar.update(progress.done - bar.n if progress.total else 0)

            yield show
    else:
        yield lambda progress: latest.__setitem__(0, progress)
    if latest[0].notice:
        warn(latest[0].notice)
