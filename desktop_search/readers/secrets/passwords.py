"""Recognises lists of passwords: tables, and records with a line for each field."""

import csv
import re
from collections.abc import Iterator

_SAMPLE_CHARACTERS = 1 << 16
_HEAD_CHARACTERS = 1024
_TITLE_LINES = 4
"""People put a title above a table's header."""
_LINES_PER_RECORD = 12
"""With fewer passwords than this allows, a text is prose that quotes some."""

_PASSWORD_WORDS = ("password", "passwort", "pwd", "mot de passe", "contraseña", "пароль", "secret")
_PASSWORD = rf"(?:login[_ ])?(?:{'|'.join(_PASSWORD_WORDS[:-1])}|secret ?(?:access key|data))"
_ACCOUNT = r"(?:login[_ ])?(?:user ?name|user|login(?: name)?|e-?mail)|benutzername|identifiant|usuario|логин"
_PASSWORD_COLUMN = re.compile(_PASSWORD)
_ACCOUNT_COLUMN = re.compile(
    rf"{_ACCOUNT}|(?:login_|login |password )?ur[li]|web ?site|account|access key id"
)
# Labels start with a capital, unlike the keys of settings. The cells of a web page have no colon between.
_RECORD = re.compile(
    rf"[\r\n](?![a-z])(?i:(?:{_ACCOUNT}):|user ?name)[ \t]++(?P<account>\S++)[ \t]*+[\r\n]++"
    r"(?:[\w -]{1,20}:[^\r\n]*+[\r\n]++){0,2}?"
    rf"(?i:{_PASSWORD}):?[ \t]++(?!(?P=account)\s|[*•.]++\s|<\S*>\s)(?P<password>\S++)[ \t]*+(?=[\r\n])"
)


def mentions_passwords(text: str) -> bool:
    """A cheap test, which nearly every other text fails."""
    return any(map(text[:_HEAD_CHARACTERS].lower().__contains__, _PASSWORD_WORDS))


def recorded_passwords(text: str) -> list[tuple[int, int]]:
    """Where the passwords stand, if the text consists of records that name an account and its password."""
    sample = f"\n{text[:_SAMPLE_CHARACTERS]}\n"
    if not _RECORD.search(sample, 0, 2 * _HEAD_CHARACTERS):
        return []
    spans = [(each.start("password") - 1, each.end("password") - 1) for each in _RECORD.finditer(sample)]
    return spans if len(_filled_lines(sample)) <= _LINES_PER_RECORD * len(spans) else []


def is_password_table(text: str) -> bool:
    """A header with a column of passwords and one of accounts, above rows that fill them."""
    for number, header in enumerate(_filled_lines(text[:_HEAD_CHARACTERS].lower())[: _TITLE_LINES + 1]):
        for delimiter in filter(header.__contains__, ",;\t"):
            is_spaced = f"{delimiter} " in header
            cells = next(csv.reader([header], delimiter=delimiter, skipinitialspace=True))
            names = [cell.strip() for cell in cells]
            column = next((at for at, name in enumerate(names) if _PASSWORD_COLUMN.fullmatch(name)), None)
            if column is not None and any(map(_ACCOUNT_COLUMN.fullmatch, names)):
                lines = _filled_lines(text[:_SAMPLE_CHARACTERS])[number + 1 :]
                rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_spaced)
                # A sentence has no tabs, and a workbook's rows may lack their empty cells.
                if len(next(rows, [])) > 1 if delimiter == "\t" else _has_password(rows, column, len(names)):
                    return True
    return False


def _has_password(rows: Iterator[list[str]], column: int, width: int) -> bool:
    """A sentence with a comma also splits into cells, but few, and with spaces in them."""
    for cells in rows:
        if len(cells) < 2:
            break
        password = cells[column] if column < len(cells) else ""
        if password and (" " not in password.rstrip() or (len(cells) >= width > 2 and password[0] != " ")):
            return True
    return False


def _filled_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip(" \t,;")]
