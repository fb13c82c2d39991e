"""What a hit leads to: a folder's contents, a message's attachments, or an attachment's message."""

import numpy as np

from desktop_search.records.document import Kind
from desktop_search.records.results import Hit, Match, Order, Relatives
from desktop_search.search.hits import attach_snippet, first_in_order, make_hits
from desktop_search.search.snippets import Snippets
from desktop_search.store.family import Family

MOST_CONTENTS = 200


def relatives_of(family: Family, snippets: Snippets, hit: Hit) -> Relatives:
    snapshot = family.snapshot
    if (row := snapshot.find(hit.path, hit.member)) is None:
        return Relatives(None, [], 0)
    mask = np.zeros(snapshot.row_count, bool)
    if hit.kind is Kind.FOLDER:
        mask[family.contents(row)] = True
        rows = first_in_order(family, mask & snapshot.folders, Order.NAME, MOST_CONTENTS)
        rows += first_in_order(family, mask & snapshot.documents, Order.NAME, MOST_CONTENTS - len(rows))
    else:
        attached, messages = family.attachments
        mask[attached[messages == row]] = True
        rows = first_in_order(family, mask, Order.NAME, MOST_CONTENTS)
    if (message := family.message_of(row)) is not None:
        rows.append(message)
    hits = make_hits(family, rows, [0.0] * len(rows), Match.FULL)
    for other, made, snippet in zip(rows, hits, snippets.make(rows, []), strict=True):
        attach_snippet(snapshot, other, made, snippet)
    return Relatives(None if message is None else hits.pop(), hits, int(np.count_nonzero(mask)))
