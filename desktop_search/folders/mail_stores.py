"""Finds the folders in which this user's mail programs keep their messages."""

import configparser
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from desktop_search.folders.mail_rules import THUNDERBIRD_MAIL

# Below the home folder. Those of another system are simply not there.
_THUNDERBIRD = (
    ".thunderbird",
    ".mozilla-thunderbird",
    "snap/thunderbird/common/.thunderbird",
    ".var/app/*/.thunderbird",
    "Library/Thunderbird",
    "AppData/Local/Packages/MozillaThunderbird*/LocalCache/Roaming/Thunderbird",
)
_EVOLUTION_FLATPAK = ".var/app/org.gnome.Evolution"


def mail_stores(documents: Path) -> dict[str, list[str]]:
    """By the program's name. They are the narrowest folders that hold its mail, with links resolved."""
    found = {
        "Thunderbird": _thunderbird(),
        "Apple Mail": Path.home().glob("Library/Mail"),
        "Evolution": _evolution(),
        "Outlook": _outlook(documents),
    }
    stores = {
        program: sorted({os.path.realpath(folder) for folder in folders if os.path.isdir(folder)})
        for program, folders in found.items()
    }
    return {program: folders for program, folders in stores.items() if folders}


def _place(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual)


def _thunderbird() -> Iterator[Path]:
    tops = [top for pattern in _THUNDERBIRD for top in Path.home().glob(pattern)]
    tops += [_place("APPDATA", "AppData/Roaming") / "Thunderbird"]
    tops += [_place("XDG_CONFIG_HOME", ".config") / "thunderbird"]
    for top in tops:
        listing = configparser.ConfigParser(interpolation=None, strict=False)
        with suppress(configparser.Error, UnicodeError):
            listing.read(top / "profiles.ini", "utf-8-sig")
        # A profile may have been moved anywhere, and then its path is a whole one.
        profiles = [top / section["Path"] for section in listing.values() if "Path" in section]
        for profile in profiles or (*top.glob("*"), *top.glob("Profiles/*")):
            yield from (profile / name for name in THUNDERBIRD_MAIL)


def _evolution() -> Iterator[Path]:
    flatpak = Path.home() / _EVOLUTION_FLATPAK
    for data in (_place("XDG_DATA_HOME", ".local/share"), flatpak / "data"):
        yield data / "evolution/mail/local"
    # An IMAP or Exchange account's messages are kept nowhere else.
    for cache in (_place("XDG_CACHE_HOME", ".cache"), flatpak / "cache"):
        yield from cache.glob("evolution/mail/*/folders")


def _outlook(documents: Path) -> Iterator[Path]:
    """The name of "Outlook Files" is translated."""
    for folder in (
        _place("LOCALAPPDATA", "AppData/Local") / "Microsoft/Outlook",
        *documents.glob("*Outlook*"),
    ):
        if any(folder.glob("*.[pPoO][sS][tT]")):
            yield folder
