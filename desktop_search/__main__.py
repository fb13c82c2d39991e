"""Where the app starts: a command, the window, or in a bundle one of our own child processes.

Every import waits until it is needed, because the running app answers `search` faster than most modules load.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from desktop_search.engine.engine import Engine


def main() -> int:
    # Starting a thread for each core is a third of NumPy's import time, and we do no linear algebra.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] == ["--child-process"]:
        from desktop_search.child import serve

        serve(sys.argv[2])
    try:
        return _run(sys.argv[1:])
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return 0
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        from desktop_search.cli.terminal import warn

        warn(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
        return 2


def _run(words: list[str]) -> int:
    if words[:1] == ["search"]:
        from desktop_search.cli.client import search_through_app

        if (status := search_through_app(words)) is not None:
            os._exit(status)  # all is written, and the interpreter's own tidying would add a tenth

    from desktop_search.cli.arguments import parse_arguments

    arguments = parse_arguments(words)
    if arguments.command:
        from desktop_search.cli.commands import run

        return run(arguments)
    from desktop_search.ui.launch import launch

    return launch(arguments.background, arguments.toggle, arguments.window_query, _serve_searches)


def _serve_searches(engine: "Engine") -> None:
    """The window may not import the commands, so it is handed this."""
    from desktop_search.cli.serving import serve_searches

    serve_searches(engine)


if __name__ == "__main__":
    sys.exit(main())
