"""Places in a file, and how each viewer and editor is told to go to one."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from desktop_search.records.document import Unit
from desktop_search.records.results import Hit, Match

_ONLY_EDITS = "{path}"
# Each row has the arguments, then the programs that take them: their file names in lower case and without
# an extension, or on macOS their bundle identifiers. The file is always the last argument.
_ARGUMENTS = (
    ("--page {page} {path}", "okular"),
    ("--page={page} {path}", "zathura"),
    # Their --page-label would go by the number that is printed on the page.
    ("--page-index={page} {path}", "evince papers xreader atril"),
    ("-page {page} {path}", "sumatrapdf*"),
    ("/A page={page} {path}", "acrobat acrord32"),
    (
        "{address}#page={page}",
        "firefox* librewolf chrome google-chrome* chromium* msedge edge microsoft-edge* brave brave-browser* "
        "vivaldi* opera com.google.chrome org.chromium.chromium com.microsoft.edgemac com.brave.browser",
    ),
    (
        "--goto {path}:{line}",
        "code code-oss code*insiders codium vscodium com.microsoft.vscode* com.vscodium",
    ),
    ("{path}:{line}", "subl sublime sublime?text* com.sublimetext.*"),
    ("--line {line} {path}", "kate kwrite geany mousepad"),
    ("+{line} {path}", "gedit pluma gvim emacs"),
    ("-n{line} {path}", "notepad++"),
    (
        "--line {line} {path}",
        "idea idea64 intellij-idea* pycharm* webstorm* phpstorm* clion* goland* rider rider64 rubymine* "
        "rustrover* datagrip* com.jetbrains.*",
    ),
    # These take no line, or not in every version, but it is safe to show them a script.
    (_ONLY_EDITS, "gnome-text-editor xed notepad com.apple.textedit"),
)


class Place(NamedTuple):
    """A page or a line of a file. Both count from 1."""

    page: int | None = None
    line: int | None = None


NOWHERE = Place()


def snippet_place(hit: Hit) -> Place:
    """A hit that matches only by its name has none, so a viewer can go back to where it was left."""
    snippet = hit.snippet
    if not snippet or not (snippet.highlights or hit.match is Match.MEANING):
        return NOWHERE
    return Place(
        snippet.page if hit.unit >= Unit.PAGE else None, snippet.line if hit.unit is Unit.LINE else None
    )


def is_editor(program: str) -> bool:
    template = _template(program)
    return template == _ONLY_EDITS or "{line}" in template


def arguments_at(program: str, path: Path, place: Place) -> list[str] | None:
    """None if this program cannot be told this place."""
    template = _template(program)
    if "{path}:" in template and any(":" in step for step in path.parts[1:]):
        return None  # it would take a part of the name for the line
    return filled(template.split(), path, place) if tells_place(template, place) else None


def tells_place(template: str, place: Place) -> bool:
    return bool((place.page and "{page}" in template) or (place.line and "{line}" in template))


def filled(words: Sequence[str], path: Path, place: Place) -> list[str]:
    """Fills in the placeholders in one pass, so that a name with braces in it stays as it is."""
    values = {"path": path, "address": path.as_uri(), "page": place.page or 1, "line": place.line or 1}
    placeholder = re.compile(rf"\{{({'|'.join(values)})\}}")
    return [placeholder.sub(lambda found: str(values[found[1]]), word) for word in words]


def _template(program: str) -> str:
    name = re.sub(r"\.(exe|sh)$", "", re.split(r"[/\\]", program)[-1].lower())
    for template, patterns in _ARGUMENTS:
        if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
            return template
    return ""
