"""What is left out of the index: secrets and clutter by default, then the user's gitignore patterns."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase, translate

from pathspec import GitIgnoreSpec, PathSpec
from xxhash import xxh3_64_intdigest

from desktop_search.errors import SettingError

_FILE_RULES = {
    "keys and certificates": (
        "id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks "
        "*.keystore *.ovpn secring.* *.gpg *.pgp *.age"
    ),
    "environment and credential files": (
        ".env .env.* *.env .envrc .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials "
        ".s3cfg .boto credentials credentials.json client_secret*.json secrets.json secrets.y*ml "
        "secrets.toml *.tfstate *.tfstate.backup *.tfvars wallet.dat .*_history .viminfo .xauthority"
    ),
    "password stores": (
        "*.kdbx *.kdb *.psafe3 *.1pif *.1pux *.keychain *.keychain-db *.keyring *.kwl logins.json "
        "key[34].db login?data login?data-journal bitwarden_export*"
    ),
    "temporary and system files": (
        "~$* .~lock.*# .#* .*.sw? .goutputstream-* *.crdownload *.pyc .ds_store ._* thumbs.db desktop.ini"
    ),
}
_FOLDER_RULES = {
    "hidden folders": (".*"),
    "dependency folders": (
        "node_modules bower_components jspm_packages site-packages dist-packages venv __pypackages__"
    ),
    "caches": ("__pycache__ __macosx"),
    "password stores": ("*.opvault *.agilekeychain keychains password-store"),
    "system folders": ("$recycle.bin system?volume?information lost+found appdata"),
}
_MARKERS = {"CACHEDIR.TAG": "caches", "pyvenv.cfg": "dependency folders", "conda-meta": "dependency folders"}


class _NameRules:
    def __init__(self, rules: dict[str, str]) -> None:
        self._rules = [
            (reason, pattern) for reason, patterns in rules.items() for pattern in patterns.split()
        ]
        # Nearly every name matches nothing, and plain string tests settle that fastest.
        patterns = [pattern for _, pattern in self._rules]
        self._endings = tuple(pattern[1:] for pattern in patterns if re.fullmatch(r"\*[^*?\[]+", pattern))
        self._others = re.compile(
            "|".join(
                translate(pattern)
                for pattern in patterns
                if pattern[1:] not in self._endings or pattern[0] != "*"
            )
        ).match

    def reason(self, name: str) -> str | None:
        name = name.lower()
        if not name.endswith(self._endings) and not self._others(name):
            return None
        reason, pattern = next(rule for rule in self._rules if re.match(translate(rule[1]), name))
        return f"the built-in rule for {reason} ({pattern})"


class Rules:
    """Each method returns the name of the rule that excludes something, or None."""

    def __init__(self, patterns: Sequence[str] = (), own_paths: Iterable[str] = ()) -> None:
        self._patterns = [pattern for pattern in patterns if pattern.strip() and not pattern.startswith("#")]
        try:
            # For a folder the last matching pattern decides. GitIgnoreSpec ranks them as if it were a file.
            self._specs = (
                GitIgnoreSpec.from_lines(self._patterns),
                PathSpec.from_lines("gitignore", self._patterns),
            )
        except (ValueError, re.error) as error:
            raise SettingError(f"An exclusion is not a valid gitignore pattern: {error}") from None
        self.digest = xxh3_64_intdigest(ascii(self._patterns).encode()) & ~1
        """Mixed into the fingerprint of a file that lost members to the patterns, so that other patterns have
        it read again."""
        self._own_paths = frozenset(own_paths)
        self._files = _NameRules(_FILE_RULES)
        self._folders = _NameRules(_FOLDER_RULES)

    def for_entry(self, root: str, path: str, name: str, is_folder: bool) -> str | None:
        """For a file or folder whose parent is known not to be excluded."""
        if path in self._own_paths:
            return "the rule that keeps Desktop Search's own files out"
        if self._patterns and (verdict := self._user_verdict(root, path, is_folder)) is not None:
            return verdict or None
        if not is_folder:
            return self._files.reason(name)
        if name.startswith(".") and all(os.path.isdir(os.path.join(path, part)) for part in ("cur", "new")):
            return None  # a Maildir's folder
        for marker, reason in _MARKERS.items():
            if os.access(os.path.join(path, marker), os.F_OK):
                return f"the built-in rule for {reason} (it holds {marker})"
        return self._folders.reason(name)

    def first_excluded(self, root: str, path: str, is_folder: bool) -> tuple[str, str] | None:
        """The outermost excluded part of a path below `root`, and the rule."""
        place = root
        for name in path[len(root) :].split(os.sep):
            if name:
                place = os.path.join(place, name)
                if rule := self.for_entry(root, place, name, is_folder or place != path):
                    return place, rule
        return None

    def is_private_member(self, member: str) -> bool:
        """The built-in rules hold inside archives too."""
        *folders, name = (
            "",
            *(part for part in member.replace("\\", "/").split("/") if part not in (".", "..")),
        )
        is_mail = folders[-1:] in (["cur"], ["new"])
        folders = folders[:-2] if is_mail else folders
        return bool(self._files.reason(name)) or any(map(self._folders.reason, folders))

    def excludes_member(self, root: str, path: str, member: str) -> bool:
        """The user's patterns see an archive or a message as a folder."""
        names = member.replace("\\", "/").split("/") if self._patterns else []
        return any(
            self._user_verdict(root, os.sep.join([path, *names[:count]]), count < len(names))
            for count in range(1, len(names) + 1)
        )

    def agree(self, stored: int, present: int) -> bool:
        """Whether a stored fingerprint is the present one, with or without our `digest` in it."""
        return stored ^ present in (0, self.digest)

    def _user_verdict(self, root: str, path: str, is_folder: bool) -> str | None:
        """The excluding rule, "" if a `!` pattern includes the path, None if no pattern speaks of it."""
        spec, slash = self._specs[is_folder], "/" * is_folder
        result = spec.check_file(path[len(root) :].lstrip(os.sep) + slash)
        if result.index is None:
            named = [pattern for pattern in self._patterns if _names_whole_path(pattern.lstrip("!"), path)]
            return None if not named else "" if named[-1].startswith("!") else f"your pattern {named[-1]}"
        pattern = self._patterns[result.index]
        if result.include:
            return f"your pattern {pattern}"
        # Only a pattern for this very name lifts a built-in rule: including a folder, or `!*/`, includes no
        # secrets.
        last_name = pattern.rstrip("/").rpartition("/")[2].lstrip("!")
        return (
            ""
            if last_name.strip("*") and fnmatchcase(os.path.basename(path), last_name.replace("\\", ""))
            else None
        )


def _names_whole_path(pattern: str, path: str) -> bool:
    """A pattern may also name a place on the disk, from the top or from the home folder."""
    pattern = pattern.rstrip("/")
    if pattern == pattern_for(path):
        return True
    whole = os.path.normpath(os.path.expanduser(pattern))
    return whole == path or (
        os.path.isabs(whole) and whole.count(os.sep) == path.count(os.sep) and fnmatchcase(path, whole)
    )


def pattern_for(path: str) -> str:
    """A pattern that names just this place."""
    return "/" + re.sub(r"[\\*?\[\]]", r"\\\g<0>", path.replace(os.sep, "/").lstrip("/"))
