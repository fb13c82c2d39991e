"""Turns document numbers into hits, and orders documents by something other than their score."""

from bisect import bisect_right

import numpy as np

from desktop_search.loops.score import having_values
from desktop_search.records.document import Kind, Unit
from desktop_search.records.results import Hit, Match, Order, Snippet
from desktop_search.segments.schema import sort_key
from desktop_search.store.snapshot import Snapshot

_KINDS = tuple(Kind)
_UNITS = tuple(Unit)


def tie_order(snapshot: Snapshot) -> np.ndarray:
    """Newer first. It must not depend on how the index came to be, or an edited one would rank unlike a fresh
    one."""
    age = np.uint64(0xFFFFFFFF) - np.clip(snapshot.times, 0, 0xFFFFFFFF).astype(np.uint64)
    order: np.ndarray = age << np.uint64(32) | snapshot.column("document") >> np.uint64(32)
    return order


def make_hits(snapshot: Snapshot, documents: list[int], scores: list[float], match: Match) -> list[Hit]:
    kinds, units = snapshot.column("kind").data, snapshot.column("unit").data
    sizes, times = snapshot.sizes.data, snapshot.times.data
    segments, first_rows = snapshot.segments, snapshot.first_rows
    hits = []
    for document, score in zip(documents, scores, strict=True):
        index = bisect_right(first_rows, document) - 1
        path, details = segments[index].describe(document - first_rows[index])
        name, member, title, author = details[:4]
        title = title or (member.rpartition("/")[2] if member else name)
        kind, unit = _KINDS[kinds[document]], _UNITS[units[document]]
        hits.append(
            Hit(
                path,
                member or None,
                title,
                score,
                match,
                [],
                None,
                kind,
                unit,
                sizes[document],
                times[document],
                author,
            )
        )
    return hits


def attach_snippet(snapshot: Snapshot, document: int, hit: Hit, snippet: Snippet) -> None:
    hit.snippet = snippet
    if hit.unit is not Unit.LINE:
        snippet.line = None
    if hit.unit < Unit.PAGE:
        snippet.page = None
    elif snippet.page and snippet.page <= len(names := page_names(snapshot, document)):
        snippet.page_name = names[snippet.page - 1] or None


def page_names(snapshot: Snapshot, document: int) -> list[str]:
    parts = (snapshot.describe(row)[1].page_names for row in snapshot.parts.get(document, (document,)))
    return [name for names in parts if names for name in names.split("\f")]


def first_in_order(snapshot: Snapshot, mask: np.ndarray, order: Order, limit: int) -> list[int]:
    documents = np.flatnonzero(mask)
    if order is Order.NAME:
        values = snapshot.column("name_order")[documents]
    else:
        values = -(snapshot.times if order is Order.DATE else snapshot.sizes)[documents]
    if limit < len(documents):
        is_early = values <= np.partition(values, limit)[limit]
        documents, values = documents[is_early], values[is_early]
    chosen: list[int] = documents[np.lexsort((snapshot.column("document")[documents], values))].tolist()
    if order is Order.NAME:  # the column holds only a name's start
        chosen.sort(key=lambda document: _name_key(snapshot, document))
    return chosen[:limit]


def _name_key(snapshot: Snapshot, document: int) -> bytes:
    details = snapshot.describe(document)[1]
    return sort_key(details.member.rpartition("/")[2] or details.name)


def without_copies(snapshot: Snapshot, documents: list[int]) -> list[int]:
    """The places in the list of the first document with each text."""
    firsts: dict[int, int] = {}
    for index, digest in enumerate(snapshot.digests[documents].tolist()):
        firsts.setdefault(digest or -index - 1, index)
    return list(firsts.values())


def attach_copies(snapshot: Snapshot, mask: np.ndarray, documents: list[int], hits: list[Hit]) -> None:
    digests = snapshot.digests.data
    copies: dict[int, list[int]] = {}
    wanted = {digests[document] for document in documents} - {0}
    for other in having_values(mask.data.cast("B"), digests, wanted):
        copies.setdefault(digests[other], []).append(other)
    for document, hit in zip(documents, hits, strict=True):
        places = [
            snapshot.describe(other) for other in copies.get(digests[document], ()) if other != document
        ]
        hit.copies = tuple(
            sorted(f"{path}/{details.member}" if details.member else path for path, details in places)
        )
