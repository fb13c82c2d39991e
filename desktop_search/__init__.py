"""Desktop Search: ranked full-text search of your own folders."""

TYPE_CHECKING = False  # importing `typing` would take longer than a served search
if TYPE_CHECKING:
    from desktop_search.engine.engine import Engine

__all__ = ["Engine"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """Importing on demand keeps NumPy out of processes that need only a corner of the package."""
    if name == "Engine":
        from desktop_search.engine.engine import Engine

        return Engine
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
