"""Ways to finish the word or filter that a query ends in."""

import os
import re
from collections.abc import Callable

import numpy as np

from desktop_search.analysis.folding import plain, written
from desktop_search.analysis.tokens import encode
from desktop_search.query.filters import FILTERS
from desktop_search.query.parser import quoted
from desktop_search.query.tree import Scope
from desktop_search.records.document import Kind
from desktop_search.records.extensions import extension_of
from desktop_search.search.expansion import Expander
from desktop_search.search.matchers import Matcher
from desktop_search.store.snapshot import Snapshot

_UNFINISHED = re.compile(r'(?:^|(?<=[\s(-]))(?:([a-zA-Z]+):("[^"]*|[^\s"]*)|"?([^\W_]+))$')


def completions(expander: Expander, text: str, limit: int, matcher_of: Callable[[str], Matcher]) -> list[str]:
    """Whole queries, likeliest first. `matcher_of` gives what a query's full matches must meet."""
    if not (match := _UNFINISHED.search(text)):
        return []
    key, value, word = match.groups()
    if key and key.lower() in FILTERS:
        typed = value.lstrip('".').casefold()
        values = [
            other
            for other in _values(expander.reader.snapshot, key.lower())
            if other.casefold().startswith(typed)
        ]
        return [text[: match.start(2)] + quoted(other) for other in values if other != value][:limit]
    start = match.start(2 if key else 3)
    if not (spelling := written(encode(text[start:]))):
        return []
    keys = (
        []
        if key or len(word) < 2
        else [f"{name}:" for name in (*FILTERS, *Scope) if name.startswith(spelling)]
    )
    quote = '"' * (text[start - 1 : start] == '"')
    matchers = {
        other: matcher_of(text[:start] + other + quote)
        for _, other in expander.spellings(plain(spelling).encode(), limit + 4)
    }
    words = _finding_most(expander.reader.snapshot, matchers, matcher_of(text), limit)
    return [text[:start] + ending for ending in keys + words][:limit]


def _finding_most(snapshot: Snapshot, matchers: dict[str, Matcher], typed: Matcher, limit: int) -> list[str]:
    """Of the words that find more than the query as it stands. Positions are read only if they matter."""
    least = np.count_nonzero(typed.match(snapshot.documents))
    bounds = {
        word: np.count_nonzero(matcher.bound() & snapshot.documents) for word, matcher in matchers.items()
    }
    counts: dict[str, int] = {}
    for word in sorted(bounds, key=lambda word: -bounds[word]):
        if bounds[word] <= least or sum(count >= bounds[word] for count in counts.values()) >= limit:
            break
        counts[word] = int(np.count_nonzero(matchers[word].match(snapshot.documents)))
    return sorted((word for word in counts if counts[word] > least), key=lambda word: -counts[word])


def _values(snapshot: Snapshot, name: str) -> list[str]:
    rows = np.flatnonzero(snapshot.documents)
    if name == "in":
        owners = (snapshot.locate(row) for row in _commonest(_folder_keys(snapshot), rows))
        folders = [segment.folders[segment.column("folder")[row]] for segment, row in owners]
        return list(
            dict.fromkeys(part for folder in folders for part in reversed(folder.split(os.sep)) if part)
        )
    if name == "ext":
        details = (snapshot.describe(row)[1] for row in _commonest(snapshot.column("extension"), rows))
        return [extension for entry in details if (extension := extension_of(entry.member or entry.name))]
    if name == "type":
        return [
            Kind(snapshot.column("kind")[row]).name.lower()
            for row in _commonest(snapshot.column("kind"), np.flatnonzero(snapshot.findable))
        ]
    return list(FILTERS[name].words)


def _folder_keys(snapshot: Snapshot) -> np.ndarray:
    """A number for each row's folder that is distinct across segments."""
    result: np.ndarray = np.repeat(snapshot.first_rows[:-1], np.diff(snapshot.first_rows)) + snapshot.column(
        "folder"
    )
    return result


def _commonest(column: np.ndarray, rows: np.ndarray) -> list[int]:
    """One of the rows for each value of the column, the commonest value first."""
    _, firsts, counts = np.unique(column[rows], return_index=True, return_counts=True)
    chosen: list[int] = rows[firsts[np.argsort(-counts, kind="stable")]].tolist()
    return chosen
