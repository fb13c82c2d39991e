"""Places as people read them: without the byte offset under which a mailbox's message is filed."""

import re

_OFFSET = r"\d+/(?=[^/]+\.eml(?:/|$))"
_IN_MEMBER, _IN_PLACE = re.compile(rf"(?<![^/]){_OFFSET}"), re.compile(rf"(?<=/){_OFFSET}")
_ARCHIVE = re.compile(r"\.(?:zip|7z|tar(?:\.\w+)?|t[gbx]z2?)$", re.IGNORECASE)
_MAILBOX = re.compile(
    r"(?:mbox|\.mbx|\.[po]st|(?<![^/])(?:inbox|sent|drafts|trash))(?:\.\w{2,3})?/$", re.IGNORECASE
)


def offset_in(path: str, member: str) -> tuple[int, int]:
    """The range of the step that is an offset, with its slash. It is empty if there is none.

    In an archive a number may be a real folder, so there it must follow the name of a mailbox.
    """
    for found in _IN_MEMBER.finditer(member):
        if _MAILBOX.search(member, 0, found.start()) if found.start() else not _ARCHIVE.search(path):
            return found.span()
    return 0, 0


def shown_member(path: str, member: str) -> str:
    start, end = offset_in(path, member)
    return member[:start] + member[end:]


def shown_place(place: str) -> str:
    """For a path and a member in one string. The number may be a real folder there, so a gap is left."""
    return _IN_PLACE.sub("…/", place)
