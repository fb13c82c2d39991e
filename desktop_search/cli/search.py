"""The `search` command, whether it runs by itself or in the app on another process's behalf."""

import sys
from argparse import Namespace
from functools import partial
from threading import Event

from desktop_search.cli import output
from desktop_search.cli.terminal import Terminal
from desktop_search.engine.engine import Engine
from desktop_search.records.results import Results

_USUAL_LIMIT = 15
_NO_LIMIT = sys.maxsize // 4


class SearchCommand:
    """One run of `search`."""

    def __init__(self, engine: Engine, arguments: Namespace, cancel: Event | None = None) -> None:
        self.query = " ".join(word.lstrip(" ") for word in arguments.query)
        self._engine, self._arguments, self._cancel = engine, arguments, cancel
        is_for_programs = arguments.paths or arguments.null or arguments.vimgrep
        limit = _NO_LIMIT if arguments.all or is_for_programs else _USUAL_LIMIT
        self._limit: int = limit if arguments.limit is None else arguments.limit
        self._search = partial(
            engine.search,
            self.query,
            as_you_type=arguments.as_you_type,
            ranker=arguments.ranker,
            order=arguments.sort,
            reverse=arguments.reverse,
            near_misses=not is_for_programs,
            folders=not is_for_programs,
            cancel=cancel,
        )

    def ranks_more_than(self, count: int) -> bool:
        if self._arguments.offset + self._limit <= count:
            return False
        return self._search(0, offset=count, snippets=False).has_more

    def run(self, terminal: Terminal) -> int:
        arguments = self._arguments
        if arguments.vimgrep:
            results = self._print_lines(terminal)
        elif arguments.paths or arguments.null:
            results = self._print_paths(terminal)
        else:
            results = self._search(self._limit, offset=arguments.offset, explain=arguments.explain)
            if arguments.json:
                terminal.json(output.results_json(results))
            else:
                output.print_results(terminal, results)
        for notice in results.notices:
            terminal.warn(notice)
        if results.hits or results.total:
            return 0
        if not self._engine.settings.folders:
            terminal.warn("No folder is indexed yet. Add one with `desktop-search add FOLDER`.")
        return 2 if results.has_bad_filter else 1

    def _print_paths(self, terminal: Terminal) -> Results:
        # The limit counts files, and one file can hold any number of hits.
        depth = end = self._arguments.offset + self._limit
        while True:
            results = self._search(depth, snippets=False)
            paths = list(dict.fromkeys(hit.path for hit in results.hits))
            if len(paths) >= end or not results.has_more:
                break
            depth *= 4
        for path in paths[self._arguments.offset : end]:
            terminal.path(path, end="\0" if self._arguments.null else "\n")
        return results

    def _print_lines(self, terminal: Terminal) -> Results:
        from desktop_search.cli.vimgrep import print_matching_lines

        results = self._search(self._limit, offset=self._arguments.offset, snippets=False)
        for hit in results.hits:
            preview = self._engine.preview(hit, self.query, self._arguments.as_you_type, cancel=self._cancel)
            print_matching_lines(terminal, hit, preview)
        return results
