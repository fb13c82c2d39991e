"""The `search` command."""

import sys
from argparse import Namespace
from functools import partial

from desktop_search.cli import output
from desktop_search.cli.terminal import Terminal, warn
from desktop_search.engine.engine import Engine

_USUAL_LIMIT = 15
_NO_LIMIT = sys.maxsize // 4


def search_command(engine: Engine, arguments: Namespace, terminal: Terminal) -> int:
    only_paths = arguments.paths or arguments.null
    limit = _NO_LIMIT if arguments.all or only_paths else _USUAL_LIMIT
    limit = limit if arguments.limit is None else arguments.limit
    query = " ".join(word.lstrip(" ") for word in arguments.query)
    search = partial(
        engine.search,
        query,
        as_you_type=arguments.as_you_type,
        ranker=arguments.ranker,
        order=arguments.sort,
        reverse=arguments.reverse,
    )
    if only_paths:
        # The limit counts files, and one file can hold any number of hits.
        depth = end = arguments.offset + limit
        while True:
            results = search(depth, snippets=False, near_misses=False, folders=False)
            paths = list(dict.fromkeys(hit.path for hit in results.hits))
            if len(paths) >= end or not results.has_more:
                break
            depth *= 4
        for path in paths[arguments.offset : end]:
            terminal.path(path, end="\0" if arguments.null else "\n")
    else:
        results = search(limit, offset=arguments.offset, explain=arguments.explain)
        if arguments.json:
            terminal.json(output.results_json(results))
        else:
            output.print_results(terminal, results)
    for notice in results.notices:
        warn(notice)
    if results.hits or results.total:
        return 0
    if not engine.settings.folders:
        warn("No folder is indexed yet. Add one with `desktop-search add FOLDER`.")
    return 2 if results.has_bad_filter else 1
