"""Which key combinations exist, as Qt spells them. Commands check them too, so this does not ask Qt."""

import re
from collections.abc import Iterator, Mapping

from desktop_search.settings.actions import ACTIONS

NAMED_KEYS = (
    *("Space", "Esc", "Escape", "Tab", "Backtab", "Backspace", "Return", "Enter", "Ins", "Insert"),
    *("Del", "Delete", "Home", "End", "Left", "Up", "Right", "Down", "PgUp", "PgDown", "Page Up"),
    *("Page Down", "Pause", "Print", "Menu", "Help", "Back", "Forward", "Stop", "Refresh", "Search"),
)
_COMBINATION = re.compile(r"(?P<modifiers>(?:(?:ctrl|alt|shift|meta) ?\+ ?)*)(?P<key>.+)", re.DOTALL)
_FUNCTION_KEY = re.compile(r"f(?:[1-9]|[12]\d|3[0-5])")


def objections_to_keys(keys: Mapping[str, str]) -> Iterator[str]:
    names = [action.name for action in ACTIONS]
    owners: dict[tuple[frozenset[str], str], str] = {}
    for name, combination in keys.items():
        modifiers, key = _split(combination)
        if name not in names:
            yield f"There is no action named {name!r}. The actions are: {', '.join(names)}."
        elif combination and not (_is_plain(key) or key in map(str.lower, NAMED_KEYS)):
            yield f"There is no key {combination!r}. Write one such as Ctrl+W, Alt+Down or F5."
        elif combination and (owner := owners.setdefault((modifiers, key), name)) != name:
            yield f"{combination} cannot be the key of both {owner} and {name}."


def objections_to_hotkey(combination: str) -> Iterator[str]:
    modifiers, key = _split(combination)
    if combination and not (_is_plain(key) or key == "space"):
        yield (
            f"{combination!r} cannot be the hotkey. It takes Ctrl, Alt, Shift or Meta with a letter, a "
            "digit, Space or a function key, as in Ctrl+Alt+Space."
        )
    elif combination and modifiers <= {"shift"} and not _FUNCTION_KEY.fullmatch(key):
        yield f"{combination!r} cannot be the hotkey, since it is needed for typing. Add Ctrl, Alt or Meta."


def _split(combination: str) -> tuple[frozenset[str], str]:
    parts = _COMBINATION.fullmatch(combination.lower())
    return (frozenset(re.findall(r"\w+", parts["modifiers"])), parts["key"]) if parts else (frozenset(), "")


def _is_plain(key: str) -> bool:
    return bool(_FUNCTION_KEY.fullmatch(key)) or (len(key) == 1 and key.isprintable() and key != " ")
