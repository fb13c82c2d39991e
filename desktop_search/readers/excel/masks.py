"""Takes a format code apart into a mask for each of its sections.

In a mask, quoted and escaped characters are moved to a private plane of Unicode, so that every ASCII
character left has its meaning as a code.
"""

import re
from types import MappingProxyType

_PRIVATE_PLANE = 0xF0000
_HIDING = MappingProxyType({code: code + _PRIVATE_PLANE for code in range(128)})
_SHOWING = MappingProxyType({hidden: code for code, hidden in _HIDING.items()})
_TOKEN = re.compile(
    r"""\"(?P<quoted>[^"]*)"?
    |\\(?P<escaped>.)
    |\[\$(?P<currency>[^\]-]*)[^\]]*\]
    |(?P<padding>[_*].)
    |(?P<ignored>\[(?![<>=]|[hms]+\])[^\]]*\])""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_MAX_CODE_LENGTH = 255  # Excel's own limit.


def masks_of(code: str) -> list[str]:
    """Colours and locales are dropped. Conditions and units of elapsed time keep their brackets."""
    return _TOKEN.sub(_masked, code[:_MAX_CODE_LENGTH]).split(";")


def unmasked(text: str) -> str:
    return text.translate(_SHOWING)


def _masked(token: re.Match[str]) -> str:
    literal = " " if token["padding"] else token["quoted"] or token["escaped"] or token["currency"] or ""
    return literal.translate(_HIDING)
