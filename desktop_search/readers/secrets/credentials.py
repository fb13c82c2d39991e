"""Recognises password managers' exports, credential files, and the keys and tokens in other settings.

A file must have the shape of data throughout, so a page that explains or quotes one is left alone.
"""

import re
from typing import NamedTuple

from desktop_search.records.reasons import Code

_SAMPLE_CHARACTERS = 1 << 16
_SMALL_CHARACTERS = 1 << 13
"""In a longer file, a field that is called just "key" is more likely to identify a record."""

_MARKUP = re.compile(r"""\s*+(?:[\[{]\s*+["{]|<|PuTTY-User-Key-File)""")
_COMMENT = r"[ \t]*+(?:[#;].*+)?(?:\n++|\Z)|---.*+"
_ENTRY = (
    r"""\[++[^\]\n]*+\]++[ \t]*+(?![^\n#;])|AGE-.*+"""
    r"""|[ \t]*+(?:export |set |- )?(?!\d++-\d)["']?[\w.$/-]++["']?[ \t]*+[:=].*+"""
)
# YAML, INI or shell variables. Indented lines, items and closing brackets must follow a section or a key.
_SETTINGS = re.compile(rf"(?:{_COMMENT})*+(?:{_ENTRY})(?:\n++|(?:[ \t#;\]}}]|-[ \n-]).*+|{_ENTRY})*+")
# What refers to a secret or stands in for one: a table, a variable, a call, a template, a mask or a type.
_STAND_IN = (
    r"""[\s"'{\[<,]|\Z|\$[{(]|\$[A-Z_]++(?![^\s"'])|[\w.]++[(\[]"""
    r"""|(?i:your|(?:[*x.]++|null|none|string|test|redacted)(?![^\s"',}]))"""
)
_SECRET_WORDS = ("key", "secret", "token", "pass")
_SECRET_FIELD = re.compile(
    r"(?:secret|token|pass(?:word|wd|phrase)?|(?<![a-z_.-])(?P<bare>key)"
    r"|(?:secret|private|shared|api|access|account|application|auth|encryption|signing)[_.-]?key)"
    r"""["']?[ \t]*+[:=][ \t]*+(?:[|>]-?\s++)?["']?"""
    r"(?![a-z_]{4,}+\.[a-z_])"  # an attribute in a program
    r"""(?P<value>[\w+/=~.!@#%^&*$:-]{16,}+)(?![(\[])""",
    re.IGNORECASE | re.ASCII,
)
# Words and names are long runs of one kind of character, while chance keeps changing the kind.
_CHANGE_OF_KIND = re.compile(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z](?![a-z]{2}))")
_LEAST_CHANGES = 4


class _CredentialsShape(NamedTuple):
    """A file that gives a value to the key `secret`, and also has all the keys in `context`."""

    code: Code
    secret: str
    context: tuple[str, ...] = ()


_LAYOUTS = (
    _CredentialsShape(Code.PASSWORDS, "password", ("encrypted", "items", "login")),  # Bitwarden
    _CredentialsShape(Code.PASSWORDS, "password", ("items", "login", "uris")),
    _CredentialsShape(Code.PASSWORDS, "password", ("records", "login_url")),  # Keeper
    _CredentialsShape(Code.PASSWORDS, "password", ("vaults", "items")),  # Proton Pass
    _CredentialsShape(Code.PASSWORDS, "password", ("AUTHENTIFIANT",)),  # Dashlane
    _CredentialsShape(Code.PASSWORDS, "designation", ("vaults", "loginFields")),  # 1Password
    _CredentialsShape(Code.PASSWORDS, "template_type", ("items", "sensitive")),  # Enpass
    _CredentialsShape(Code.PASSWORDS, "encryptedPassword", ("logins",)),  # Firefox
    _CredentialsShape(Code.CREDENTIALS, "aws_secret_access_key", ("aws_access_key_id",)),
    _CredentialsShape(Code.CREDENTIALS, "SecretAccessKey", ("AccessKeyId",)),
    _CredentialsShape(Code.CREDENTIALS, "AWSSecretKey", ("AWSAccessKeyId",)),
    _CredentialsShape(Code.CREDENTIALS, "secret_key", ("access_key", "host_base")),  # s3cmd
    _CredentialsShape(Code.CREDENTIALS, "private_key", ("client_email",)),  # Google Cloud
    _CredentialsShape(Code.CREDENTIALS, "clientSecret", ("tenantId", "subscriptionId")),  # Azure
    _CredentialsShape(Code.CREDENTIALS, "password", ("appId", "tenant")),
    _CredentialsShape(Code.CREDENTIALS, "password", ("clouds", "auth_url")),  # OpenStack
    _CredentialsShape(Code.CREDENTIALS, "auth", ("auths",)),  # Docker
    _CredentialsShape(Code.CREDENTIALS, "terraform_version", ("lineage", "resources")),
    *(
        _CredentialsShape(Code.CREDENTIALS, secret, ("clusters", "users"))  # Kubernetes
        for secret in ("client-key-data", "token", "id-token", "access-token", "password")
    ),
)
_RCLONE = (
    r"(?ms)\[[^\n]*+\n++type = .*"
    rf"""^(?:key|pass|password|token|secret_access_key) = (?:\{{"|(?!{_STAND_IN}))"""
)
_SIGNATURES = (
    (Code.PASSWORDS, "<", re.compile(r"(?:<[?!][^>]*+>\s*+)*+<(?:KeePassFile|passwordsafe|pwlist)\b")),
    (Code.CREDENTIALS, "<", re.compile(r"(?:<[?!][^>]*+>\s*+)*+<(?:[Pp]ublishData|FileZilla3)\b")),
    (Code.CREDENTIALS, "Private-Lines:", re.compile("PuTTY-User-Key-File")),
    (Code.CREDENTIALS, "AGE-SECRET-KEY-", re.compile(r"(?:#.*+\s++)*+AGE-SECRET-KEY-1")),
    (Code.CREDENTIALS, "type = ", re.compile(_RCLONE)),
    (Code.CREDENTIALS, "kind: Secret", re.compile(r"(?ms)(?=.*^kind: Secret\s).*^(?:data|stringData):")),
)


def data_sample(text: str) -> str:
    """The start of a text that is markup or settings, with each CR as a line feed. Empty for any other."""
    sample = text[:_SAMPLE_CHARACTERS].replace("\r", "\n")
    last_line_end = len(text) if len(text) == len(sample) else sample.rfind("\n")
    return sample if _MARKUP.match(sample) or _SETTINGS.fullmatch(sample, 0, last_line_end) else ""


def recognise_layout(sample: str) -> Code | None:
    """The kind of secret file that this is the start of, if any."""
    sample = sample.lstrip()
    for code, word, signature in _SIGNATURES:
        if word in sample and signature.match(sample):
            return code
    if sample.startswith("<"):
        return None
    return next((each.code for each in _LAYOUTS if each.secret in sample and _fits(sample, each)), None)


def secret_values(sample: str) -> list[tuple[int, int]]:
    """Where a field that is named like a secret has a value that looks random."""
    if sample.lstrip().startswith("<") or not any(map(sample.lower().__contains__, _SECRET_WORDS)):
        return []
    return [
        field.span("value")
        for field in _SECRET_FIELD.finditer(sample)
        if len(_CHANGE_OF_KIND.findall(field["value"])) >= _LEAST_CHANGES
        and not (field["bare"] and len(sample) > _SMALL_CHARACTERS)
    ]


def _fits(sample: str, layout: _CredentialsShape) -> bool:
    def has(key: str, value: str = "") -> bool:
        field = rf"""(?:^[ \t-]*+|["']){key}["']?[ \t]*+[:=]{value}"""
        return key in sample and bool(re.search(field, sample, re.MULTILINE))

    # An export is never a template, and a person's password can look like anything.
    value = r'"[^"]' if layout.code is Code.PASSWORDS else rf"""["']?+(?!{_STAND_IN})"""
    return all(map(has, layout.context)) and has(layout.secret, rf"[ \t]*+{value}")
