"""Names that have moved."""

from desktop_search.engine.opening.files import open_file
from desktop_search.ui.system.addresses import path_of_address

__all__ = ["open_file", "path_of_address"]
