"""Takes the secrets out of a document."""

from collections.abc import Callable

from desktop_search.readers.secrets.credentials import recognise_secrets
from desktop_search.readers.secrets.private_keys import without_private_keys
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code, Reason

_DATA_KINDS = (Kind.TEXT, Kind.CODE, Kind.SPREADSHEET)


def screen(document: Document, allows_secrets: Callable[[str | None], bool]) -> bool:
    """Changes the document in place. True if all of it is secret, so that its further parts are too."""
    is_data = document.kind in _DATA_KINDS and not document.continues
    whole = recognise_secrets(document.text) if is_data else None
    text = "" if whole else without_private_keys(document.text)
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
    document.problem = Reason(whole) if whole else document.problem or Reason(Code.PRIVATE_KEY)
    return whole is not None
