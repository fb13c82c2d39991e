"""The built-in rules that leave out what lies beside the mail in a mail program's folders."""

import os
import re
from functools import lru_cache

from desktop_search.systems import file_system

THUNDERBIRD_MAIL = ("Mail", "ImapMail", "News")
"""The folders of a profile that hold messages."""

_THUNDERBIRD_RECORDS = ("times.json", "compatibility.ini", "abook.sqlite", "abook.mab", "key4.db")
_TRASHED = re.compile(r"[:;!]2,[A-S]*T[A-Za-z]*$")
"""A Maildir keeps a message's flags in its name, after a colon where the file system allows one."""
_OUTLOOK_FOLDER = os.path.join("", "appdata", "local", "microsoft", "outlook")
_APPLE_RECORDS = re.compile(r"[/\\]V\d+[/\\]MailData$|\.mbox[/\\](?:Info\.plist|table_of_contents)$")
_BESIDE_MAIL = "the built-in rule that takes only the mail from {}"


class MailRules:
    """The rules that go by where a name stands, as well as by the name."""

    def __init__(self) -> None:
        # A walk asks about a folder's entries one after another, so the disk is asked once for them all.
        self._is_profile = lru_cache(1)(_is_thunderbird_profile)

    def rule_for(self, path: str, name: str) -> str | None:
        """The rule that excludes this file or folder, in words."""
        parent = path[: -len(name) - 1]
        if self._is_profile(parent) and name not in THUNDERBIRD_MAIL:
            return _BESIDE_MAIL.format("a Thunderbird profile")
        if parent.lower().endswith(_OUTLOOK_FOLDER) and not name.lower().endswith((".pst", ".ost")):
            return _BESIDE_MAIL.format("Outlook's folder")
        if name in ("MailData", "Info.plist", "table_of_contents") and _APPLE_RECORDS.search(path):
            return _BESIDE_MAIL.format("Apple Mail's folders")
        if parent.endswith("cur") and is_trashed(name):
            return "the built-in rule for deleted messages (its Maildir flags include T)"
        return None


def is_trashed(name: str) -> bool:
    return bool(_TRASHED.search(name))


def _is_thunderbird_profile(folder: str) -> bool:
    def holds(*names: str) -> bool:
        return any(os.access(file_system.reachable(os.path.join(folder, name)), os.F_OK) for name in names)

    return holds("prefs.js") and holds(*THUNDERBIRD_MAIL) and holds(*_THUNDERBIRD_RECORDS)
