"""Opens a file at a page or a line, in the user's own program, and never runs it."""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from pathlib import Path

from desktop_search.opening.desktop import Desktop, Handler, OpeningError, start
from desktop_search.opening.places import NOWHERE, Place, arguments_at, filled, is_editor, tells_place
from desktop_search.opening.programs import is_program, is_text
from desktop_search.readers.kinds import kind_of
from desktop_search.records.document import Kind
from desktop_search.settings.open_with import command_for, is_shell_script, objection_to_command
from desktop_search.systems import file_system


class OpenOutcome(Enum):
    """What became of a file."""

    AT_PLACE = auto()
    AS_USUAL = auto()
    REFUSED = auto()
    """It could run as a program, and no editor is known to take it."""


def open_file(
    path: Path,
    place: Place = NOWHERE,
    open_with: Mapping[str, Sequence[str]] | None = None,
    kind: Kind | None = None,
    handler: Handler | None = None,
) -> OpenOutcome:
    """Opens a file in `handler`, or else by the `open_with` setting, or else in the default program."""
    path = _for_programs(path)
    path.stat()
    needs_editor = is_program(path)
    if needs_editor and not is_text(path):
        return OpenOutcome.REFUSED
    kind = kind or (Kind.FOLDER if path.is_dir() else kind_of(path.name))
    if not handler and (command := command_for(open_with or {}, path.name, kind)):
        if needs_editor and not is_editor(command[0]) and "{line}" not in "".join(command):
            return OpenOutcome.REFUSED
        return _run_command(command, path, place)

    known = handler or (_desktop().default_handler(path) if needs_editor or any(place) else None)
    if needs_editor and not (known and is_editor(known.program)):
        return OpenOutcome.REFUSED
    if known and (arguments := arguments_at(known.program, path, place)) and known.run(arguments):
        return OpenOutcome.AT_PLACE
    if known and (handler or needs_editor):
        if not known.open(path):
            raise OpeningError(f"{known.name} could not open {path.name}.")
    elif not _desktop().open_as_usual(path):
        raise OpeningError(f"No program on this computer could open {path.name}.")
    return OpenOutcome.AS_USUAL


def handlers_for(path: Path) -> list[Handler]:
    """The system's choices, the default first. For a script they are only the editors."""
    handlers = _desktop().handlers(path := _for_programs(path))
    if is_program(path):
        return [handler for handler in handlers if is_editor(handler.program) and is_text(path)]
    return list(handlers)


def reveal(*paths: Path) -> None:
    """Shows each of their folders once."""
    for folder, group in by_folder(map(_for_programs, paths)).items():
        for path in group:
            path.lstat()
        if not _desktop().reveal(group):
            raise OpeningError(f"No program on this computer could show {folder}.")


def by_folder(paths: Iterable[Path]) -> dict[Path, list[Path]]:
    groups: dict[Path, list[Path]] = {}
    for path in dict.fromkeys(paths):
        groups.setdefault(path.parent, []).append(path)
    return groups


def _for_programs(path: Path) -> Path:
    """Whole, so that no name is taken for an option."""
    return Path(file_system.for_programs(str(path.absolute())))


def _run_command(command: Sequence[str], path: Path, place: Place) -> OpenOutcome:
    if objection := objection_to_command(command):  # the file may have been edited by hand
        raise OpeningError(f"The open_with command {objection}")
    program = shutil.which(os.path.expanduser(command[0]))
    if not program:
        raise OpeningError(f"{command[0]}, which the open_with setting names, is not installed.")
    if is_shell_script(program):
        raise OpeningError(f"{program} is run by a shell. In open_with, name the program's .exe file.")
    if not start([program, *filled(command[1:], path, place)]):
        raise OpeningError(f"{command[0]}, which the open_with setting names, could not open {path.name}.")
    return OpenOutcome.AT_PLACE if tells_place("".join(command), place) else OpenOutcome.AS_USUAL


def _desktop() -> Desktop:
    if sys.platform == "win32":
        from desktop_search.opening import windows as desktop
    elif sys.platform == "darwin":
        from desktop_search.opening import macos as desktop
    else:
        from desktop_search.opening import freedesktop as desktop
    return desktop
