"""Recognises password managers' exports, and the credential files of clouds and clusters.

A file must have the shape of data throughout, so a page that explains or quotes one is left alone.
"""

import csv
import re
from itertools import pairwise
from typing import NamedTuple

from desktop_search.records.reasons import Code

_SAMPLE_CHARACTERS = 1 << 16
_HEAD_CHARACTERS = 512
_TITLE_LINES = 4
"""People put a title above a table's header."""

_MARKUP = re.compile(r"""\s*+(?:[\[{]\s*+["{]|<|PuTTY-User-Key-File)""")
# YAML, INI or shell variables: each line is indented, a comment, a section, an item or an assignment.
_SETTINGS = re.compile(r"(?:(?:[ \t#;\[-].*+|(?:export |set )?[\w.$/-]++[ \t]*+[:=].*+|AGE-.*+)?[\r\n]*+)*+")
_PASSWORD_WORDS = ("password", "passwort", "pwd", "mot de passe", "contraseña", "пароль", "secret access key")
_PASSWORD_COLUMN = re.compile(f"(?:login[_ ])?(?:{'|'.join(_PASSWORD_WORDS)})")
_ACCOUNT_COLUMN = re.compile(
    r"(?:login[_ ])?(?:user ?name|user|login(?: name)?|e-?mail|ur[li]|web ?site|account)"
    r"|access key id|benutzername|identifiant|usuario|логин"
)


class _Layout(NamedTuple):
    """A file that gives a value to the key `secret`, and also has all the keys in `context`."""

    code: Code
    secret: str
    context: tuple[str, ...] = ()


_LAYOUTS = (
    _Layout(Code.PASSWORDS, "password", ("encrypted", "items", "login")),  # Bitwarden
    _Layout(Code.PASSWORDS, "password", ("items", "login", "uris")),
    _Layout(Code.PASSWORDS, "password", ("records", "login_url")),  # Keeper
    _Layout(Code.PASSWORDS, "password", ("vaults", "items")),  # Proton Pass
    _Layout(Code.PASSWORDS, "password", ("AUTHENTIFIANT",)),  # Dashlane
    _Layout(Code.PASSWORDS, "designation", ("vaults", "loginFields")),  # 1Password
    _Layout(Code.PASSWORDS, "template_type", ("items", "sensitive")),  # Enpass
    _Layout(Code.PASSWORDS, "encryptedPassword", ("logins",)),  # Firefox
    _Layout(Code.CREDENTIALS, "aws_secret_access_key"),
    _Layout(Code.CREDENTIALS, "AWS_SECRET_ACCESS_KEY"),
    _Layout(Code.CREDENTIALS, "SecretAccessKey", ("AccessKeyId",)),
    _Layout(Code.CREDENTIALS, "secret_access_key", ("access_key_id",)),  # rclone
    _Layout(Code.CREDENTIALS, "secret_key", ("access_key",)),  # s3cmd
    _Layout(Code.CREDENTIALS, "private_key", ("client_email",)),  # Google Cloud
    _Layout(Code.CREDENTIALS, "client_secret", ("client_id",)),
    _Layout(Code.CREDENTIALS, "refresh_token", ("access_token",)),
    _Layout(Code.CREDENTIALS, "clientSecret", ("tenantId",)),  # Azure
    _Layout(Code.CREDENTIALS, "refreshToken", ("accessToken",)),
    _Layout(Code.CREDENTIALS, "password", ("appId", "tenant")),
    _Layout(Code.CREDENTIALS, "password", ("clouds", "auth_url")),  # OpenStack
    _Layout(Code.CREDENTIALS, "auth", ("auths",)),  # Docker
    _Layout(Code.CREDENTIALS, "terraform_version", ("lineage", "resources")),
    *(
        _Layout(Code.CREDENTIALS, secret, ("clusters", "users"))  # Kubernetes
        for secret in ("client-key-data", "token", "id-token", "access-token", "password")
    ),
)
_SIGNATURES = (
    (Code.PASSWORDS, "<", re.compile(r"(?:<[?!][^>]*+>\s*+)*+<(?:KeePassFile|passwordsafe|pwlist)\b")),
    (Code.CREDENTIALS, "<", re.compile(r"(?:<[?!][^>]*+>\s*+)*+<(?:[Pp]ublishData|FileZilla3)\b")),
    (Code.CREDENTIALS, "Private-Lines:", re.compile("PuTTY-User-Key-File")),
    (Code.CREDENTIALS, "AGE-SECRET-KEY-", re.compile(r"(?:#.*+\s++)*+AGE-SECRET-KEY-1")),
    (Code.CREDENTIALS, "kind: Secret", re.compile(r"(?ms)(?=.*^kind: Secret\s).*^(?:data|stringData):")),
)


def recognise_secrets(text: str) -> Code | None:
    """The kind of secret file that this text is the start of, if any."""
    head = text[:_HEAD_CHARACTERS].lower()
    if any(map(head.__contains__, _PASSWORD_WORDS)) and _is_password_table(head):
        return Code.PASSWORDS
    last_line_end = len(text) if len(text) <= _SAMPLE_CHARACTERS else text.rfind("\n", 0, _SAMPLE_CHARACTERS)
    if not (_MARKUP.match(text) or _SETTINGS.fullmatch(text, 0, last_line_end)):
        return None
    sample = text[:_SAMPLE_CHARACTERS].lstrip()
    for code, word, signature in _SIGNATURES:
        if word in sample and signature.match(sample):
            return code
    if sample.startswith("<"):
        return None
    return next((layout.code for layout in _LAYOUTS if _fits(sample, layout)), None)


def _is_password_table(head: str) -> bool:
    """A header with a column of passwords and one of accounts, above a row."""
    lines = head.splitlines()[: _TITLE_LINES + 2]
    for header, row in pairwise(lines):
        for delimiter in ",;\t":
            names, cells = (next(csv.reader([line], delimiter=delimiter), []) for line in (header, row))
            if (
                any(map(_PASSWORD_COLUMN.fullmatch, names))
                and any(map(_ACCOUNT_COLUMN.fullmatch, names))
                and len(cells) > 1
            ):
                return True
    return False


def _fits(sample: str, layout: _Layout) -> bool:
    def has(key: str, value: str = "") -> bool:
        return key in sample and bool(re.search(rf"""(?<![\w.-]){key}["']?[ \t]*[:=]{value}""", sample))

    # A schema gives the key a table, and a template gives it a placeholder.
    return all(map(has, layout.context)) and has(layout.secret, r"""[ \t]*["']?(?!null\b)[^\s"'{\[<$]""")
