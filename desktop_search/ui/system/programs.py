"""Names that have moved."""

from desktop_search.engine.opening.programs import is_program

__all__ = ["is_program"]
