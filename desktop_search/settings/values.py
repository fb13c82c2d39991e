"""The settings, their defaults, and the values that each allows."""

import dataclasses
import json
import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from desktop_search.errors import SettingError
from desktop_search.settings.keys import objections_to_hotkey, objections_to_keys
from desktop_search.settings.open_with import objections_to_open_with
from desktop_search.systems import conventions

RANKERS = ("default", "bm25", "classic", "okapi", "bm25l", "bm25plus", "tfidf", "romip")
"""The names in `ranking.recipes.RECIPES`, which loads NumPy and so is too slow to import here."""
_CHOICES = {"ranker": RANKERS, "theme": ("system", "light", "dark")}
_SWITCHES = {
    "on": True,
    "true": True,
    "yes": True,
    "1": True,
    "off": False,
    "false": False,
    "no": False,
    "0": False,
}


@dataclass(frozen=True)
class Settings:
    """The value of every setting."""

    folders: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    """Gitignore patterns, applied after the built-in ones."""
    show_offline: tuple[str, ...] = ()
    """Folders whose files are shown, and whose text is kept, while they are offline or locked."""
    paused: bool = False
    ranker: str = "default"
    k1: float = 1.2
    b: float = 0.75
    meaning: bool = False
    meaning_model: str = ""
    """A model's folder. Empty for the standard English model."""
    ocr: bool = False
    history: bool = True
    fold_copies: bool = True
    start_at_login: bool = False
    theme: str = "system"
    hotkey: str = conventions.hotkey
    keys: dict[str, str] = field(default_factory=dict)
    """Keys that differ from the defaults, by action."""
    open_with: dict[str, list[str]] = field(default_factory=dict)
    """A command for an extension or a type."""

    def get(self, key: str) -> Any:
        if key not in (names := [entry.name for entry in dataclasses.fields(self)]):
            from difflib import get_close_matches

            close = get_close_matches(key, list(names), 1, 0.75)
            advice = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(names)}."
            raise SettingError(f"There is no setting named {key!r}. {advice}")
        return getattr(self, key)

    def changed(self, key: str, value: Any) -> "Settings":
        """`value` has the setting's own type, or is text as typed on a command line."""
        current = self.get(key)
        try:
            value = _parsed_commands(value) if key == "open_with" else _parsed(type(current), value)
        except ValueError as error:
            raise SettingError(f"{key} must be {error}, not {value!r}.") from None
        if key in _CHOICES and value not in _CHOICES[key]:
            raise SettingError(f"{key} must be one of {', '.join(_CHOICES[key])}, not {value!r}.")
        if key == "k1" and value <= 0:
            raise SettingError(f"k1 must be above 0, not {value}.")
        if key == "b" and not 0 <= value <= 1:
            raise SettingError(f"b must be from 0 to 1, not {value}.")
        return dataclasses.replace(self, **{key: value})

    def objections(self) -> list[str]:
        """What is wrong with values that have the right type but can have no effect.

        A change that adds one is refused. A stored one is only reported, so that old settings always open.
        """
        return [
            *objections_to_hotkey(self.hotkey),
            *objections_to_keys(self.keys),
            *objections_to_open_with(self.open_with),
            *_objections_to_patterns(self.exclude),
            *(f"The folder {path} is not a whole path." for path in self.folders if path[:1] in "~."),
        ]

    def as_text(self, key: str) -> str:
        value = self.get(key)
        if isinstance(value, bool):
            return "on" if value else "off"
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def is_typed_list(text: str) -> bool:
    """Whether text is meant as a list. A pattern can start with a bracket too, as in [Dd]rafts."""
    text = text.strip()
    return text.startswith("[") and (text.endswith("]") or bool(re.match(r"\[\s*[\"'“‘]", text)))


def _objections_to_patterns(patterns: tuple[str, ...]) -> Iterator[str]:
    for pattern in patterns:
        body = pattern.strip().removeprefix("!")
        if ".." in body.split("/") and not os.path.isabs(os.path.expanduser(body)):
            yield f"The exclusion {pattern} leads out of the chosen folders. Give its whole path."
        elif re.fullmatch(r"\[?[\"'“‘].*[\"'”’],?\]?", body):
            yield f"The exclusion {pattern} has quotes in it. Write it without them."
        elif os.sep == "/" and re.search(r"(?<!\\)\\[^\W_]", body):
            yield f"The exclusion {pattern} has a backslash. Write / between folders."


def _parsed_list(text: str) -> Any:
    """JSON, or the same with Python's quotes and commas. Anything else is one item."""
    if not is_typed_list(text):
        return [text] if text else []
    import ast

    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError):
            return parse(text.strip())
    return None


def _parsed_commands(value: Any) -> dict[str, list[str]]:
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value or "{}")
    if not isinstance(value, dict) or not all(
        isinstance(command, list | tuple) and all(isinstance(word, str) for word in (key, *command))
        for key, command in value.items()
    ):
        raise ValueError('a table of lists such as {"pdf": ["viewer", "--page", "{page}", "{path}"]}')
    return {key: list(command) for key, command in value.items()}


def _parsed(kind: type, value: Any) -> Any:
    """Raises a ValueError that describes what is allowed."""
    if kind is bool:
        if (switch := _SWITCHES.get(str(value).lower())) is None:
            raise ValueError("on or off")
        return switch
    if kind is float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise ValueError("a number such as 0.75")
        return number
    if kind is tuple and isinstance(value, str):
        value = _parsed_list(value)
    elif kind is dict and isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value)
    if kind is tuple:
        if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
            raise ValueError('a list such as ["*.bak", "drafts/"]')
        # A whole list that was pasted as one item, or stored as one, stands for its items.
        lists = (_parsed_list(item) if re.match(r"\[[\"']", item) else None for item in value)
        items = (each for item, inner in zip(value, lists, strict=True) for each in inner or [item])
        return tuple(dict.fromkeys(map(str, items)))
    if kind is dict:
        if not isinstance(value, dict) or not all(
            isinstance(item, str) for item in (*value, *value.values())
        ):
            raise ValueError('a table such as {"quit": "Ctrl+W"}')
        return dict(value)
    if not isinstance(value, str):
        raise ValueError("text")
    return value
