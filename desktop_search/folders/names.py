"""The built-in rules that go by a name alone: secrets, clutter, and backups of either."""

import re
from collections.abc import Iterator
from fnmatch import translate

VERSION = 5
"""Raise it when a rule is added, and what the rule names is erased from existing indexes."""
_FILE_RULES = {
    "keys and certificates": (
        "id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks "
        "*.keystore *.ovpn secring.* *.gpg *.pgp *.age"
    ),
    "environment and credential files": (
        ".env .env.* *.env .envrc .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials "
        ".s3cfg .boto credentials credentials.json client_secret*.json secrets.json secrets.y*ml "
        "secrets.toml *.tfstate *.tfstate.backup *.tfvars wallet.dat .*history .histfile "
        "fish_history consolehost_history.txt .viminfo .xauthority"
    ),
    "password stores": (
        "*.kdbx *.kdb *.psafe3 *.1pif *.1pux *.keychain *.keychain-db *.keyring *.kwl logins.json "
        "key[34].db login?data login?data-journal bitwarden_export*"
    ),
    "mail programs' summaries and settings": (
        "*.msf popstate.dat msgfilterrules.dat filterlog.html junklog.html *.cmeta *.ibex.index "
        "*.ibex.index.data *.ev-summary *.ev-summary-meta folders.db ..maildir++ maildirfolder "
        "dovecot.index* dovecot.list.index* dovecot-uid* dovecot-keywords .uidvalidity .mbsyncstate"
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
_BACKUP_WORDS = "bak|backup|bk|bkp|old|orig|original|sav|save|saved|prev|tmp|temp|dpkg-old|rpmsave"
_BACKUP_MARK = re.compile(
    r"(?:\.~\d+)?~$|^#|(?<=.)#$|^copy of "
    rf"|(?<=.)[._-](?:{_BACKUP_WORDS})(?:[._-]?\d[\d._-]*)?$"
    r"|(?<=.)(?: \(\d+\)| \(copy\)|(?: -)? copy(?: \d+)?)(?=(?:\.\w+)?$)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?<=.)[.-]\d[\d._-]*$")
_BACKUP_ENDINGS = ("~", "#", *_BACKUP_WORDS.split("|"), *"0123456789")
_SUFFIX_START = re.compile(r"(?<=[^\W_])[._ -]")


def originals_of(name: str, is_numbering_a_backup: bool = False) -> Iterator[str]:
    """The names of which this one could be a backup: `a` for `a.bak`, and `a~` and `a` for `a~ (2)`."""
    lowered = name.lower()
    if not (lowered.endswith(_BACKUP_ENDINGS) or "copy" in lowered or ")" in lowered):
        return
    while True:
        shorter = _BACKUP_MARK.sub("", name)
        if shorter == name and is_numbering_a_backup:
            shorter = _NUMBERED.sub("", name)
        if shorter in (name, ""):
            return
        yield (name := shorter)


class NameRules:
    """The built-in rules for the names of either files or folders."""

    def __init__(self, for_folders: bool) -> None:
        table = _FOLDER_RULES if for_folders else _FILE_RULES
        self._for_folders = for_folders
        self._rules = [(kind, pattern) for kind, patterns in table.items() for pattern in patterns.split()]
        # Nearly every name matches nothing, and plain string tests settle that fastest.
        patterns = [pattern for _, pattern in self._rules]
        endings = [pattern for pattern in patterns if re.fullmatch(r"\*[^*?\[]+", pattern)]
        self._endings = tuple(pattern[1:] for pattern in endings)
        others = (translate(pattern) for pattern in patterns if pattern not in endings)
        self._matches_another = re.compile("|".join(others)).match

    def rule_for(self, name: str) -> str | None:
        """The rule that excludes this name, in words."""
        name = name.lower()
        originals = (name, *originals_of(name, not self._for_folders))
        # A name such as .netrc is no word, so whatever is added to it, the file is a copy.
        stems = [name[: cut.start()] for cut in _SUFFIX_START.finditer(name)] if name[:1] == "." else ()
        for candidate in (*originals, *stems):
            if (candidate.endswith(self._endings) and candidate in originals) or self._matches_another(
                candidate
            ):
                kind, pattern = next(rule for rule in self._rules if re.match(translate(rule[1]), candidate))
                return f"the built-in rule for {kind} ({'a backup of ' * (candidate != name)}{pattern})"
        return None
