"""Whether this installation had a C compiler."""

from desktop_search.loops import decode


def are_loops_compiled() -> bool:
    return not decode.__file__.endswith((".py", ".pyc"))
