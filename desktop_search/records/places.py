"""Places as people read them: without the byte offset under which a mailbox's message is filed."""

import re

_OFFSET = r"\d+/(?=[^/]+\.eml(?:/|$))"
_IN_MEMBER, _IN_PLACE = re.compile(rf"(?<![^/]){_OFFSET}"), re.compile(rf"(?<=/){_OFFSET}")


def offset_in(member: str) -> tuple[int, int]:
    """The range of the step that is an offset, with its slash. It is empty if there is none."""
    found = _IN_MEMBER.search(member)
    return found.span() if found else (0, 0)


def shown_member(member: str) -> str:
    return _IN_MEMBER.sub("", member)


def shown_place(place: str) -> str:
    """For a path and a member in one string. The number may be a real folder there, so a gap is left."""
    return _IN_PLACE.sub("…/", place)
