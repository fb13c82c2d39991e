"""The folders that macOS treats as more than folders. They are known by their contents, on any system."""

import os
import stat

from desktop_search.systems import file_system

_OF_A_LIBRARY = (
    *("Application Support", "Preferences", "Caches", "Containers", "Group Containers", "Keychains"),
    *("Saved Application State", "Mobile Documents", "CloudStorage"),
)
_DOCUMENTS_IN_A_LIBRARY = ("Mobile Documents", "CloudStorage")
"""iCloud Drive, and the folders of Dropbox, Google Drive and OneDrive."""
_PACKAGE_ENDINGS = (".pages", ".key", ".numbers", ".rtfd")
_MAIN_FILES = ("Index.zip", "index.xml.gz", "index.xml", "index.apxl.gz", "index.apxl", "TXT.rtf")

LIBRARY_RULE = "the built-in rule that takes only iCloud Drive and cloud storage from a Mac's Library"
APP_RULE = "the built-in rule for the insides of Mac apps"


def is_library_clutter(root: str, path: str) -> bool:
    """A Library that is itself the chosen folder is wanted whole."""
    parent, name = os.path.split(path)
    if os.path.basename(parent) != "Library" or parent == root or name in _DOCUMENTS_IN_A_LIBRARY:
        return False
    return sum(os.path.lexists(os.path.join(parent, sign)) for sign in _OF_A_LIBRARY) >= 2


def is_inside_of_app(folder: str) -> bool:
    """An app from an iPad has a Wrapper in place of Contents."""
    return folder.endswith((f".app{os.sep}Contents", f".app{os.sep}Wrapper"))


def main_file_of(folder: str) -> tuple[str, os.stat_result] | None:
    """If the folder is a package document: the file in it that holds the text."""
    for name in _MAIN_FILES if folder.lower().endswith(_PACKAGE_ENDINGS) else ():
        try:
            status = file_system.lstat(path := os.path.join(folder, name))
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode):
            return path, status
    return None


def outermost_package_name(root: str, path: str) -> str:
    """The path, cut after the first name below `root` that a package document could have."""
    place = root
    for name in filter(None, path[len(root) :].split(os.sep)):
        place = os.path.join(place, name)
        if name.lower().endswith(_PACKAGE_ENDINGS):
            return place
    return path
