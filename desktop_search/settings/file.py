"""Reads and writes settings.json. While that cannot be used, a spare copy stands in for it."""

import dataclasses
import json
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from desktop_search.disk import Disk
from desktop_search.errors import NewerFormatError, SettingError
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings

FORMAT = 1
_LOCK_SECONDS = 10


class _LoadedSettings(NamedTuple):
    """The settings as they were loaded, with any notice about their file."""

    settings: Settings
    notice: str | None = None
    is_spare: bool = False
    """True if settings.json is there but cannot be used. It then holds the user's text, to be kept."""


class SettingsFile:
    """The stored settings. Any thread may call it."""

    def __init__(self, home: Home, disk: Disk | None = None) -> None:
        self._home = home
        self._disk = disk or Disk()
        self._path = home.settings
        self._spare = home.settings.with_suffix(".json.bak")
        self._latest: tuple[object, _LoadedSettings] = (object(), _LoadedSettings(Settings()))

    def load(self) -> Settings:
        """Costs one `stat` unless the file has changed."""
        if (version := file_version(self._path)) != self._latest[0]:
            self._latest = (version, self._read())
        return self._latest[1].settings

    @property
    def notice(self) -> str | None:
        """What was wrong with the file when it was last loaded."""
        return self._latest[1].notice

    def update(self, change: Callable[[Settings], Settings]) -> Settings:
        with self._locked():
            loaded = self._read()
            if loaded.is_spare:
                raise SettingError(f"Nothing was changed. {loaded.notice}")
            settings = change(loaded.settings)
            self._disk.write_atomically(self._path, _encode(settings))
            with suppress(OSError):  # the change is made, and `refresh_spare` tries again
                self._disk.write_atomically(self._spare, _encode(settings))
            self._latest = (file_version(self._path), self._checked(settings))
        return settings

    def refresh_spare(self) -> None:
        """Copies an edit made by hand, so that a later typo does not undo it."""
        with suppress(OSError, ValueError):
            if not self._spare.exists() or _parse(self._spare) != _parse(self._path):
                with self._locked():
                    self._disk.write_atomically(self._spare, _encode(_parse(self._path)))

    def _locked(self) -> AbstractContextManager[object]:
        import filelock

        self._disk.make_folder(self._home.runtime)
        self._disk.make_folder(self._home.config)
        lock = filelock.FileLock(self._home.runtime / "settings.lock", mode=0o600)
        try:
            return lock.acquire(_LOCK_SECONDS)
        except filelock.Timeout:
            raise SettingError(
                "Another Desktop Search process holds the settings and does not let go."
            ) from None

    def _read(self) -> _LoadedSettings:
        try:
            return self._checked(_parse(self._path))
        except FileNotFoundError:
            with suppress(FileNotFoundError, ValueError):
                return self._checked(_parse(self._spare))
            return _LoadedSettings(Settings())
        except ValueError as error:
            fault = f"{self._path} cannot be used: {str(error).rstrip('.')}."
            with suppress(FileNotFoundError, ValueError):
                advice = "The last good settings apply until you mend or delete it."
                return _LoadedSettings(_parse(self._spare), f"{fault} {advice}", is_spare=True)
            raise SettingError(f"{fault} Mend or delete it.") from None

    def _checked(self, settings: Settings) -> _LoadedSettings:
        objections = settings.objections()
        return _LoadedSettings(settings, f"In {self._path}: {' '.join(objections)}" if objections else None)


def file_version(path: Path) -> object:
    """A value that changes whenever the file does."""
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _encode(settings: Settings) -> bytes:
    return json.dumps({"format": FORMAT, **dataclasses.asdict(settings)}, indent=2).encode() + b"\n"


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise ValueError(f"{repeated!r} stands in it twice.")
    return dict(pairs)


def _parse(path: Path) -> Settings:
    stored = json.loads(path.read_bytes(), object_pairs_hook=_table)
    if not isinstance(stored, dict) or not isinstance(version := stored.pop("format", FORMAT), int):
        raise ValueError("it is not a table of settings.")
    if version > FORMAT:
        raise NewerFormatError(f"{path} was written by a newer Desktop Search. Upgrade to use it.")
    settings = Settings()
    for key, value in stored.items():
        settings = settings.changed(key, value)
    return settings
