"""Applies the rules of exclusion inside one file."""

from desktop_search.folders.rules import Rules
from desktop_search.readers import Privacy


class FilePrivacy(Privacy):
    """The rules of exclusion as they apply inside one file.

    It answers a reader's questions, and notes whether other rules might answer otherwise.
    """

    def __init__(self, rules: Rules, root: str, path: str) -> None:
        self.has_had_a_say = False
        self._rules = rules
        self._root = root
        self._path = path

    def excludes(self, member: str, is_zip: bool) -> bool:
        is_excluded = self._rules.excludes_member(self._root, self._path, member, is_zip)
        self.has_had_a_say |= is_excluded
        return is_excluded

    def allows_secrets(self, member: str | None) -> bool:
        self.has_had_a_say = True
        return self._rules.allows_secrets(self._root, self._path, member)
