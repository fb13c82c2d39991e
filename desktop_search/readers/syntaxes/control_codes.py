"""The codes with which terminals and IRC colour their text."""

import re

_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\([AB0])")
_COLOUR = r"\x03\d\d?(?:,\d\d?)?"
_STYLE = rf"(?:{_COLOUR}|[\x02\x03\x0f\x11\x16\x1d\x1e\x1f])"
_IRC_CODES = re.compile(rf"{_STYLE}++")
_LAST_COLOUR = re.compile(rf"{_COLOUR}\Z")


def without_control_codes(text: str) -> str:
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    return _IRC_CODES.sub(_unless_separator, text) if "\x02" in text or "\x03" in text else text


def _unless_separator(codes: re.Match[str]) -> str:
    """Exports and devices put the same characters between their fields, which must not run together."""
    before, after = (
        codes.string[codes.start() - 1 : codes.start()],
        codes.string[codes.end() : codes.end() + 1],
    )
    colours_letter = after.isalpha() and _LAST_COLOUR.search(codes[0])
    return codes[0] if before.isalnum() and after.isalnum() and not colours_letter else ""
