"""Checks on a changed setting that need more than the value itself."""

import os
import re
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from desktop_search.disk import Disk
from desktop_search.errors import SettingError
from desktop_search.folders.patterns import Patterns, pattern_for
from desktop_search.readers.recognition import missing_ocr
from desktop_search.semantic.install import download, model_folder, require_runtime
from desktop_search.semantic.model import Model
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings, is_typed_list
from desktop_search.systems import file_system


def checked_change(old: Settings, key: str, value: Any) -> Settings:
    if key == "folders":
        raise SettingError("The folders are changed with `add` and `remove`.")
    new = old.changed(key, value)
    # One item given as text joins its list. Only a list replaces a list.
    if isinstance(old.get(key), tuple) and isinstance(value, str) and value and not is_typed_list(value):
        new = old.changed(key, [*old.get(key), value])
    if objections := [objection for objection in new.objections() if objection not in old.objections()]:
        raise SettingError(" ".join(objections))
    if key == "exclude":
        _check_patterns([pattern for pattern in new.exclude if pattern not in old.exclude], new.folders)
    if key == "meaning_model" and new.meaning_model:
        new = new.changed(key, os.path.realpath(os.path.expanduser(new.meaning_model)))
    if key == "show_offline":
        new = new.changed(key, [file_system.real_path(path) for path in new.show_offline])
        if strangers := set(new.show_offline) - set(new.folders):
            raise SettingError(f"{min(strangers)} is not one of the indexed folders.")
    return new


def _check_patterns(patterns: list[str], folders: tuple[str, ...]) -> None:
    chosen = {pattern_for(folder): folder for folder in folders}
    for pattern, places in Patterns(patterns).whole_paths.items():
        _check_form(pattern, folders)
        # A path of one step is more likely to be meant from the top of each chosen folder.
        for place in (place.rstrip("/") for place in places if place.rstrip("/").count("/") > 1):
            covered = [folder for literal, folder in chosen.items() if f"{literal}/".startswith(f"{place}/")]
            lies_in_one = any(place.startswith(f"{literal}/") for literal in chosen)
            if covered and (place in chosen or not lies_in_one) and not pattern.startswith("!"):
                raise SettingError(
                    f"{pattern} names the chosen folder {covered[0]}. Remove that folder instead."
                )


def _check_form(pattern: str, folders: tuple[str, ...]) -> None:
    """Refuses what is valid in gitignore but is meant otherwise, unless a file really has that name."""

    def exists(name: str) -> bool:
        places = [name, *(os.path.join(folder, name.lstrip("/")) for folder in folders)]
        return any(os.path.isabs(place) and os.path.lexists(place) for place in places)

    body = pattern.strip().removeprefix("!")
    if exists(os.path.expanduser(body)):
        return
    pieces = [piece.strip() for piece in re.split(r"(?<!\\)[,;|]", body)]
    if len(pieces) > 1 and (
        re.search(r"\{.*,.*\}|/[,;|]|[,;|] *\*", body) or all(piece and exists(piece) for piece in pieces)
    ):
        raise SettingError(
            f"{pattern} looks like several patterns, but gitignore has no lists or braces. Add each with its "
            "own --add. For a name with a comma in it, write \\, instead."
        )
    steps = tuple(re.sub(r"^(?:\*\*/|\.?/)+", "", body).rstrip("/").split("/"))
    for folder in folders if not exists(steps[0] if body[:1] != "/" else f"/{steps[0]}") else ():
        for count in range(1, len(steps)):
            if PurePath(folder).parts[-count:] == steps[:count]:
                raise SettingError(
                    f"{pattern} repeats the name of the chosen folder {folder}, but patterns start inside "
                    f"it. Write /{'/'.join(steps[count:])}, or the whole path."
                )


def prepare(home: Home, settings: Settings, key: str, on_download: Callable[[float], None]) -> None:
    """Fetches and tries whatever a setting needs, before it is saved."""
    if key == "ocr" and settings.ocr and (message := missing_ocr()):
        raise SettingError(message)
    if (key == "meaning_model" and settings.meaning_model) or (
        key.startswith("meaning") and settings.meaning
    ):
        require_runtime()
        folder = model_folder(settings.meaning_model, home.models)
        if not settings.meaning_model:
            Disk().make_folder(folder)
            download(folder, on_download)
        Model(folder)
