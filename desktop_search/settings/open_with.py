"""The `open_with` setting: a command for an extension or a type."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from desktop_search.records.document import Kind

_PLACEHOLDERS = ("{path}", "{page}", "{line}")
_PLACEHOLDER = re.compile(r"\{\w*\}")
_UNIX_SHELL = re.compile(r"(.*[/\\])?(a|ba|c|da|fi|k|tc|z)?sh(\.exe)?", re.IGNORECASE)
_WINDOWS_SHELL = re.compile(r"(.*[/\\])?(cmd|powershell|pwsh)(\.exe)?", re.IGNORECASE)


def command_for(commands: Mapping[str, Sequence[str]], name: str, kind: Kind) -> Sequence[str] | None:
    """The longest extension that has one, or else the type."""
    by_key = {_plain(key): command for key, command in commands.items()}
    steps = name.lower().split(".") if kind is not Kind.FOLDER else []
    keys = (*(".".join(steps[first:]) for first in range(1, len(steps))), kind.name.lower())
    return next((by_key[key] for key in keys if key in by_key), None)


def objections_to_open_with(commands: Mapping[str, Sequence[str]]) -> Iterator[str]:
    spellings: dict[str, str] = {}
    for key, command in commands.items():
        if not re.fullmatch(r"[\w+#~-]+(\.[\w+#~-]+)*", _plain(key)):
            types = ", ".join(kind.name.lower() for kind in Kind)
            yield f"In open_with, {key!r} is neither one extension, such as md, nor a type: {types}."
        elif (other := spellings.setdefault(_plain(key), key)) != key:
            yield f"In open_with, {other!r} and {key!r} mean the same files."
        elif objection := objection_to_command(command):
            yield f"The open_with command for {key} {objection}"


def objection_to_command(command: Sequence[str]) -> str | None:
    """What is wrong with a command, worded as the end of a sentence, or None."""
    if not command or not command[0].strip() or _PLACEHOLDER.search(command[0]):
        return 'must start with a program, and have each argument by itself, as in ["viewer", "{path}"].'
    used = [placeholder for word in command for placeholder in _PLACEHOLDER.findall(word)]
    if unknown := [placeholder for placeholder in used if placeholder not in _PLACEHOLDERS]:
        return f"has {unknown[0]}, which is not one of {', '.join(_PLACEHOLDERS)}."
    if "{path}" not in used:
        return "has no {path}, so it would not be given the file."
    if any("\0" in word for word in command):
        return "has a null character."
    if _reaches_a_shell(command):
        return "would pass the path through a shell, where a file's name could run as a command."
    return None


def is_shell_script(program: str) -> bool:
    """Windows hands the arguments of these to cmd.exe, which reads them as commands."""
    return program.lower().endswith((".bat", ".cmd"))


def _reaches_a_shell(command: Sequence[str]) -> bool:
    if is_shell_script(command[0]) or any(map(_WINDOWS_SHELL.fullmatch, command)):
        return True
    scripts = (script for option, script in pairwise(command) if re.fullmatch(r"-[a-z]*c[a-z]*", option))
    return any(map(_UNIX_SHELL.fullmatch, command)) and any("{path}" in script for script in scripts)


def _plain(key: str) -> str:
    return key.strip().lower().lstrip("*.")
