"""Turns document numbers into hits, and orders documents by something other than their score."""

import math
import re
from bisect import bisect_right

import numpy as np

from desktop_search.loops.score import having_values
from desktop_search.records.document import DATED_BY_EVENT, Kind, Unit
from desktop_search.records.results import Hit, Match, Order, Snippet
from desktop_search.segments.schema import Role, sort_key
from desktop_search.segments.segment import Segment
from desktop_search.store.family import Family
from desktop_search.store.snapshot import Snapshot

_KINDS = tuple(Kind)
_UNITS = tuple(Unit)
_HAS_ATTACHMENTS = int(Role.HAS_ATTACHMENTS)
_PASSING_FOLDER = re.compile(r"[/\\](?:downloads?|te?mp)(?=[/\\])", re.IGNORECASE)


def tie_order(snapshot: Snapshot) -> np.ndarray:
    """Newer first. It must not depend on how the index came to be, or an edited one would rank unlike a fresh
    one."""
    order = np.concatenate([np.empty(0, np.uint64), *(each.derived(_ties) for each in snapshot.segments)])
    for document, rows in snapshot.parts.items():
        order[document] = order[rows[-1]]  # only the last part knows the file's time
    return order


def _ties(segment: Segment) -> np.ndarray:
    age = np.uint64(0xFFFFFFFF) - np.clip(segment.column("modified"), 0, 0xFFFFFFFF).astype(np.uint64)
    order: np.ndarray = age << np.uint64(32) | segment.column("document") >> np.uint64(32)
    return order


def _shown_columns(segment: Segment) -> list[memoryview]:
    return [segment.column(name).data for name in ("kind", "unit", "role", "date", "size", "modified")]


def make_hits(family: Family, documents: list[int], scores: list[float], match: Match) -> list[Hit]:
    snapshot, hits = family.snapshot, []
    columns = [segment.derived(_shown_columns) for segment in snapshot.segments]
    segments, first_rows, parts = snapshot.segments, snapshot.first_rows, snapshot.parts
    for document, score in zip(documents, scores, strict=True):
        index = bisect_right(first_rows, document) - 1
        row = document - first_rows[index]
        path, details = segments[index].describe(row)
        kinds, units, roles, dates, sizes, times = columns[index]
        member, kind, date, size, modified = (
            details.member,
            _KINDS[kinds[row]],
            dates[row],
            sizes[row],
            times[row],
        )
        if document in parts:
            size, modified = snapshot.sizes.item(document), snapshot.times.item(document)
        has_event = (kind in DATED_BY_EVENT or details.sender) and date and not math.isnan(date)
        hits.append(
            Hit(
                path,
                member or None,
                details.title or (member.rpartition("/")[2] if member else details.name),
                score,
                match,
                [],
                None,
                kind,
                _UNITS[units[row]],
                size,
                family.times.item(document) if kind is Kind.FOLDER else modified,
                details.author,
                date if has_event else None,
                tuple(details.tags.split("\n")) if details.tags else (),
                details.sender,
                details.subject,
                bool(roles[row] & _HAS_ATTACHMENTS),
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


def first_in_order(
    family: Family, mask: np.ndarray, order: Order, limit: int, reverse: bool = False
) -> list[int]:
    snapshot, documents = family.snapshot, np.flatnonzero(mask)
    if order is Order.NAME:
        values = snapshot.column("name_order")[documents]
    else:
        times = family.times if snapshot.folders[documents].any() else snapshot.times
        values = -(times if order is Order.DATE else snapshot.sizes)[documents]
    if limit < len(documents):
        place = -limit - 1 if reverse else limit
        last = np.partition(values, place)[place]
        is_early = values >= last if reverse else values <= last
        documents, values = documents[is_early], values[is_early]
    chosen: list[int] = documents[np.lexsort((snapshot.column("document")[documents], values))].tolist()
    if order is Order.NAME:  # the column holds only a name's start
        chosen.sort(key=lambda document: _name_key(snapshot, document))
    return (chosen[::-1] if reverse else chosen)[:limit]


def _name_key(snapshot: Snapshot, document: int) -> bytes:
    details = snapshot.describe(document)[1]
    return sort_key(details.member.rpartition("/")[2] or details.name)


def without_copies(snapshot: Snapshot, documents: list[int]) -> list[int]:
    """The places in the list of the first document with each text."""
    firsts: dict[int, int] = {}
    for index, digest in enumerate(snapshot.copy_keys[documents].tolist()):
        firsts.setdefault(digest or -index - 1, index)
    return list(firsts.values())


def copies_of(
    snapshot: Snapshot, mask: np.ndarray, documents: list[int], may_swap: bool
) -> list[list[tuple[int, str]]]:
    """For each document, all those in the mask with its text, and their places. The one to show is first.

    That is the document itself, unless it `may_swap` and another was filed with more care.
    """
    digests = snapshot.copy_keys.data
    copies: dict[int, list[int]] = {}
    wanted = {digests[document] for document in documents} - {0}
    for other in having_values(mask.data.cast("B"), digests, wanted):
        copies.setdefault(digests[other], []).append(other)
    groups = []
    for document in documents:
        if len(copies.get(digests[document], ())) < 2:
            groups.append([(document, "")])
            continue
        ranks = []
        for other in copies[digests[document]]:
            path, details = snapshot.describe(other)
            place = f"{path}/{details.member}" if details.member else path
            carelessness = (bool(details.member), len(_PASSING_FOLDER.findall(path))) if may_swap else ()
            ranks.append((carelessness, other != document, place, other))
        groups.append([(other, place) for *_, place, other in sorted(ranks)])
    return groups
