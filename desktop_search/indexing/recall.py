"""Turns stored rows back into documents, so that a file need not be parsed or recognised again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from desktop_search.indexing.catalog import StoredFile
from desktop_search.readers.catalogue import current_readers
from desktop_search.records.document import Document, Unit
from desktop_search.segments.schema import label_key
from desktop_search.store.text import TextReader


def stored_documents(stored: StoredFile) -> Iterator[Document]:
    """Rebuilds a file's documents from the index. Its readers must all be current."""
    text, labels = TextReader(stored.snapshot), {label_key(label): label for label in current_readers()}
    for row in stored.rows:
        document = text.document(row)
        document.reader = labels[stored.snapshot.column("reader").item(row)]
        yield document


def with_recognised_text(documents: Iterable[Document], stored: StoredFile) -> Iterator[Document]:
    """A new reading of an unchanged file, in which each scan gets back the words that OCR found."""
    snapshot, text = stored.snapshot, TextReader(stored.snapshot)
    rows_by_member: dict[str, list[int]] | None = None
    is_replaced = False
    for document in documents:
        if document.continues and is_replaced:
            continue
        is_replaced = False
        if document.has_scans:
            if rows_by_member is None:
                rows_by_member = {}
                for row in stored.rows:
                    rows_by_member.setdefault(snapshot.describe(row)[1].member, []).append(row)
            parts = list(map(text.document, rows_by_member.get(document.member or "", [])))
            is_replaced = bool(parts) and _was_recognised(parts[0])
        if not is_replaced:
            yield document
            continue
        old = parts[0]
        yield replace(
            document,
            text=old.text,
            unit=old.unit,
            boxes=old.boxes,
            problem=old.problem,
            holds_secret=old.holds_secret,
            has_scans=False,
        )
        yield from (replace(part, reader=document.reader) for part in parts[1:])


def _was_recognised(document: Document) -> bool:
    found_nothing = document.unit is Unit.PAGE and not document.text.strip()
    return not document.has_scans and (bool(document.boxes) or found_nothing)
