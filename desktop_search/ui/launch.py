"""Starts the app, or passes the request to the one that is running. It imports as little as each needs."""

import gc
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from desktop_search.errors import DesktopSearchError
from desktop_search.settings.home import Home
from desktop_search.ui.system.instance import TOKEN_VARIABLE, Instance, Message, Wish
from desktop_search.ui.system.libraries import explain_import_error, why_no_window

if TYPE_CHECKING:
    from desktop_search.engine.engine import Engine


def launch(background: bool, toggle: bool, query: str | None, prepare: Callable[["Engine"], None]) -> int:
    """`prepare` gets the app's engine before it starts to watch."""
    message = Message(Wish.TOGGLE if toggle else Wish.STAY if background else Wish.SHOW)
    if query is not None:
        message = Message(Wish.SEARCH, query)
    home = Home.locate()
    try:
        instance = Instance(home)
        if not instance.claim_or_tell(message._replace(activation_token=os.environ.get(TOKEN_VARIABLE, ""))):
            return 0
        if obstacle := why_no_window():
            return _fail(obstacle)
        gc.disable()  # importing makes no garbage, and `process` collects on a timer of its own
        from desktop_search.ui.process import run
    except ImportError as error:
        return _fail(explain_import_error(error))
    except DesktopSearchError as error:
        return _fail(str(error))
    return run(home, instance, Message(Wish.STAY) if background else message, prepare)


def _fail(message: str) -> int:
    if sys.stderr:  # a bundle on Windows has none
        print(f"desktop-search: {message}", file=sys.stderr)
    return 2
