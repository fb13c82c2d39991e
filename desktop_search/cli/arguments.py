"""The command line's grammar and its help."""

import argparse
import re
from collections.abc import Mapping, Sequence

from desktop_search import __version__
from desktop_search.settings.values import RANKERS

_SEARCH_HELP = """\
queries:
  boiler warranty            both words, in any form
  "boiler warranty"          this exact phrase; add ~5 to allow five words between
  boiler (gas OR oil) -ad    operators, in capitals
  photo*  *rechnung  gr?y    wildcards
  name: title: author:       look in that field only
  ext:pdf  type:spreadsheet  in:"My Photos"  modified:2024-03..2024-06  size:>2mb
  like:PATH                  files that resemble this one

Put the query in single quotes, or the shell takes > * ( and " for its own.
Put -- before a query that looks like an option.
The exit status is 0 with hits, 1 with none, 2 on an error."""
_EXCLUDED_WORD = re.compile(r"-(?!-|h$|(?:l0?|0l?)$|(?:l0?|0l?)?n\d*$).+")
"""Anything after a dash but our short flags, alone or combined."""


def build_parser(
    completers: Mapping[str, object] | None = None,
    parser_class: type[argparse.ArgumentParser] = argparse.ArgumentParser,
) -> argparse.ArgumentParser:
    """`completers` are shtab's, by name, which only the `completion` command needs to import."""

    def complete(argument: argparse.Action, name: str) -> None:
        vars(argument)["complete"] = completers and completers[name]

    parser = parser_class(
        "desktop-search",
        description="Finds the file you half remember. With no command, it opens the window.",
        epilog="Set DESKTOP_SEARCH_HOME to keep the settings, the index and the logs in one folder.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument("--background", action="store_true", help="start without showing the window")
    parser.add_argument("--toggle", action="store_true", help="show or hide the running window")
    parser.add_argument("--query", dest="window_query", metavar="TEXT", help="open the window on this query")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def command(name: str, summary: str, epilog: str | None = None) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        return commands.add_parser(
            name,
            help=summary,
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    add = command("add", "remember folders, and return when their files are searchable")
    complete(add.add_argument("folders", nargs="+", metavar="FOLDER"), "DIRECTORY")
    remove = command("remove", "forget folders, and erase their text from the index")
    complete(remove.add_argument("folders", nargs="+", metavar="FOLDER"), "DIRECTORY")
    index = command("index", "catch up with every folder, and repair any damage")
    index.add_argument("--retry", action="store_true", help="read again every file that has a problem")
    command("watch", "keep the index up to date without a window, until interrupted")

    search = command("search", "print the best hits for a query", _SEARCH_HELP)
    search.add_argument("query", nargs="+", metavar="QUERY")
    amount = search.add_mutually_exclusive_group()
    amount.add_argument(
        "-n", "--limit", type=_count, metavar="N", help="how many hits (default: 15, or every path)"
    )
    amount.add_argument("--all", action="store_true", help="print every hit")
    search.add_argument("--offset", type=_count, default=0, metavar="N", help="skip the first N")
    search.add_argument("--json", action="store_true", help="print JSON")
    search.add_argument(
        "-l", "--paths", action="store_true", help="print each file that is a full match, once"
    )
    search.add_argument(
        "-0", "--null", action="store_true", help="the same with a NUL after each, for xargs -0"
    )
    search.add_argument(
        "--vimgrep", action="store_true", help="print each matching line as path:line:column:text"
    )
    search.add_argument("--as-you-type", action="store_true", help="take the last word as a prefix")
    search.add_argument("--ranker", choices=RANKERS, metavar="NAME", help=f"one of: {', '.join(RANKERS)}")
    search.add_argument("--sort", choices=("relevance", "date", "name", "size"), default="relevance")
    search.add_argument("--reverse", action="store_true", help="list the hits in the opposite order")
    search.add_argument("--explain", action="store_true", help="show the parts of each score")

    status = command("status", "show the folders, and the files that could not be read")
    status.add_argument("--json", action="store_true", help="print JSON")
    why = command("why", "say why a file is or is not found, and what to do")
    complete(why.add_argument("file", metavar="FILE"), "FILE")
    why.add_argument("query", nargs="*", metavar="QUERY")
    why.add_argument("--json", action="store_true", help="print the reason's code and its sentence")
    command("check", "verify the index: the exit status is 0 if it is sound, 1 if it is damaged")
    config = command("config", "read or change a setting; with no key, list them all")
    config.add_argument("key", nargs="?", metavar="KEY")
    config.add_argument("value", nargs="?", metavar="VALUE")
    for verb in ("add", "remove"):
        summary = f"with the key exclude: {verb} one pattern, and keep the others"
        config.add_argument(f"--{verb}", action="append", default=[], metavar="PATTERN", help=summary)

    evaluate = command("eval", "score the ranking on a judged collection in BEIR layout")
    complete(evaluate.add_argument("folder", metavar="DIR"), "DIRECTORY")
    evaluate.add_argument(
        "--ranker", action="append", metavar="NAME", help="repeat it, or use commas, to compare several"
    )
    evaluate.add_argument(
        "--cutoff", type=_positive, default=1000, metavar="N", help="hits for each query (default: 1000)"
    )
    evaluate.add_argument("--run", metavar="FILE", help="write a TREC run file")
    evaluate.add_argument("--json", action="store_true", help="print JSON")

    completion = command("completion", "print the script that completes commands in a shell")
    completion.add_argument("shell", choices=("bash", "zsh", "tcsh", "fish", "powershell"))
    command("install-menu-entry", "add Desktop Search to this user's menu and launcher, on a Linux desktop")
    command("search-provider", "answer GNOME's overview and KRunner, which start this by themselves")
    command("mcp", "let an assistant search and read the index, by the Model Context Protocol on stdio")
    return parser


def parse_arguments(
    words: Sequence[str], parser: argparse.ArgumentParser | None = None
) -> argparse.Namespace:
    if list(words[:1]) == ["search"] and "--" not in words:
        # With a space before it, -kettle is a word of the query and not an unknown option.
        words = [f" {word}" if _EXCLUDED_WORD.fullmatch(word) else word for word in words]
    parser = parser or build_parser()
    arguments, rest = parser.parse_known_args(words)
    # The words of a query may stand on both sides of an option.
    if arguments.command in ("search", "why") and not any(word.startswith("-") for word in rest):
        arguments.query += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if arguments.command and arguments.window_query is not None:
        parser.error("--query opens the window, and cannot be used with a command")
    if arguments.command == "search":
        if arguments.json and (arguments.paths or arguments.null):
            parser.error("--json cannot be used with --paths or -0")
        if arguments.vimgrep and (arguments.json or arguments.paths or arguments.null):
            parser.error("--vimgrep cannot be used with --json, --paths or -0")
    return arguments


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _positive(text: str) -> int:
    if not _count(text):
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)
