"""The folders and mail on this computer that the first run and the folders page offer to search."""

import os
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QStandardPaths

from desktop_search.folders.mail_stores import mail_stores
from desktop_search.folders.rules import Rules
from desktop_search.settings.values import Settings
from desktop_search.ui.wording import legible, short_path, tooltip

_PLACES = QStandardPaths.StandardLocation
_USUAL_PLACES = (
    _PLACES.DocumentsLocation,
    _PLACES.DesktopLocation,
    _PLACES.DownloadLocation,
    _PLACES.PicturesLocation,
    _PLACES.MusicLocation,
)


class Suggestion(NamedTuple):
    """One of the user's usual folders, or the folders of one mail program."""

    title: str
    folders: tuple[str, ...]
    is_mail: bool = False

    @property
    def tooltip(self) -> str:
        return tooltip(*map(short_path, self.folders))


def suggestions(settings: Settings) -> list[Suggestion]:
    """The usual folders that are not searched yet. It reads the disk, so keep it off the GUI thread."""
    places = [os.path.normpath(QStandardPaths.writableLocation(place)) for place in _USUAL_PLACES]
    # A desktop that lacks one of them gives the whole home folder in its place.
    found = [
        Suggestion(legible(os.path.basename(path)), (os.path.realpath(path),))
        for path in dict.fromkeys(places)
        if os.path.isdir(path) and path not in (".", os.path.expanduser("~"))
    ]
    for program, folders in mail_stores(Path(places[0])).items():
        found.append(
            Suggestion(program if program.endswith("Mail") else f"{program} mail", tuple(folders), True)
        )
    rules = Rules(settings.exclude)

    def is_wanted(folder: str) -> bool:
        """Inside a chosen folder, only if a built-in rule hides it."""
        roots = [root for root in settings.folders if Path(folder).is_relative_to(root)]
        hidden = (rules.first_excluded(root, folder, True) for root in roots)
        return all(place and place[1].is_built_in for place in hidden)

    remaining = (each._replace(folders=tuple(filter(is_wanted, each.folders))) for each in found)
    return [each for each in remaining if each.folders]
