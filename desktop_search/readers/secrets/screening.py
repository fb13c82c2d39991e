"""Takes the secrets out of a document."""

from collections.abc import Callable

from desktop_search.readers.secrets.credentials import data_sample, recognise_layout, secret_values
from desktop_search.readers.secrets.passwords import is_password_table, mentions_passwords, recorded_passwords
from desktop_search.readers.secrets.private_keys import without_private_keys
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code, Reason

_DATA_KINDS = (Kind.TEXT, Kind.CODE, Kind.SPREADSHEET)


def screen(document: Document, allows_secrets: Callable[[str | None], bool]) -> bool:
    """Changes the document in place. True if all of it is secret, so that its further parts are too."""
    whole, text = (None, document.text) if document.continues else _without_credentials(document)
    part = Code.SECRET_VALUE if len(text) < len(document.text) else Code.PRIVATE_KEY
    text = without_private_keys(text)
    if len(text) == len(document.text):
        return False
    if allows_secrets(document.member):
        document.holds_secret = True
        return False
    # These repeat pieces of the text, and may have repeated the secret.
    document.headings = [heading for heading in document.headings if heading in text]
    document.emphasis = [passage for passage in document.emphasis if passage in text]
    if document.title in document.text and document.title not in text:
        document.title = ""
    document.text = text
    document.problem = Reason(whole) if whole else document.problem or Reason(part)
    return whole is not None


def _without_credentials(document: Document) -> tuple[Code | None, str]:
    """The kind of secret file that it is, if any, and the text that may stay."""
    text, is_data = document.text, document.kind in _DATA_KINDS
    spans: list[tuple[int, int]] = []
    if (is_data or document.kind is Kind.WEB) and mentions_passwords(text):
        spans = recorded_passwords(text)
        if len(spans) > 1 or (is_data and is_password_table(text)):
            return Code.PASSWORDS, ""
    if is_data and (sample := data_sample(text)):
        if whole := recognise_layout(sample):
            return whole, ""
        spans += secret_values(sample)
    if not spans:
        return None, text
    kept, position = [], 0
    for start, end in sorted(spans):
        kept.append(text[position:start])
        position = max(position, end)
    return None, "".join(kept) + text[position:]
