"""Runs a collection's queries through the app's own searcher, in a temporary index."""

import math
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from desktop_search.analysis.forms import WordForms
from desktop_search.analysis.languages import user_languages
from desktop_search.analysis.tokens import new_scanner
from desktop_search.engine.meaning import QueryEmbedder
from desktop_search.errors import CollectionError
from desktop_search.evaluation.collection import Collection
from desktop_search.evaluation.metrics import METRICS, measure
from desktop_search.indexing.embedding import Embedder, awaiting_vectors
from desktop_search.query.parser import parse_plain
from desktop_search.records.document import Document, Kind
from desktop_search.search.options import Options
from desktop_search.search.searcher import Searcher
from desktop_search.segments.builder import FileCursor, SegmentBuilder
from desktop_search.semantic.model import Model
from desktop_search.store.change import Change
from desktop_search.store.directory import IndexDirectory, new_batch, new_segment_name
from desktop_search.store.writer import StoreWriter

_SEGMENT_MEMORY = 256 << 20


@dataclass
class Run:
    """One ranker's hits and scores for every query of a collection."""

    ranker: str
    rankings: dict[str, list[str]]
    """Each query's documents, best first."""
    per_query: list[dict[str, float]]

    @property
    def means(self) -> dict[str, float]:
        return {name: fmean(values[name] for values in self.per_query) for name in METRICS}

    def trec_lines(self) -> Iterator[str]:
        """trec_eval sorts by score, and near misses may outscore full matches, so the score is the rank
        reversed."""
        for query, ranking in self.rankings.items():
            for rank, document in enumerate(ranking, 1):
                if len(f"{query} {document}".split()) != 2:
                    raise CollectionError(
                        f"A TREC run file cannot hold an id with a space in it: {query!r}, {document!r}."
                    )
                yield f"{query} Q0 {document} {rank} {len(ranking) - rank + 1} {self.ranker}\n"


class Bench:
    """A collection, indexed."""

    def __init__(self, collection: Collection, writer: StoreWriter, embedder: QueryEmbedder | None) -> None:
        self._embedder = embedder
        self._collection = collection
        self._ids: list[str] = []
        builder = SegmentBuilder(user_languages())
        for record in collection.documents():
            if builder.peak_bytes > _SEGMENT_MEMORY:
                _commit(writer, builder)
                builder = SegmentBuilder(user_languages())
            # Each is a nameless file in a folder of its own, so that its id is not among its words.
            builder.add(
                FileCursor(f"{len(self._ids)}{os.sep}"),
                Document(record.text, title=record.title, kind=Kind.DOCUMENT),
            )
            self._ids.append(record.id)
        _commit(writer, builder)
        if embedder:
            model = Model(embedder.folder, os.cpu_count() or 1)
            documents = awaiting_vectors(writer.snapshot, model.identity)[0].tolist()
            if documents:
                writer.commit_vectors(
                    [
                        Embedder(writer.snapshot, model).write(
                            documents, writer.directory, new_batch(), math.inf
                        )
                    ]
                )
        self._searcher = Searcher(writer.snapshot, WordForms(), new_scanner())

    def run(self, ranker: str, options: Options, cutoff: int, on_query: Callable[[], object] = object) -> Run:
        options = replace(options, limit=cutoff, snippets=False)
        rankings = {}
        for query, text in self._collection.queries.items():
            parsed = parse_plain(text)
            options.meaning = (
                self._embedder.embed(parsed) if self._embedder and options.wants_meaning else None
            )
            hits = self._searcher.search(parsed, options).hits
            rankings[query] = [self._ids[int(hit.path[:-1])] for hit in hits]
            on_query()
        return Run(
            ranker,
            rankings,
            [measure(rankings[query], grades) for query, grades in self._collection.judgments.items()],
        )


@contextmanager
def indexed(collection: Collection, embedder: QueryEmbedder | None = None) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(prefix="desktop-search-eval-", ignore_cleanup_errors=True) as folder:
        yield Bench(collection, StoreWriter(IndexDirectory(Path(folder, "index"))), embedder)


def _commit(writer: StoreWriter, builder: SegmentBuilder) -> None:
    change, rows = Change(writer.snapshot), builder.row_count
    change.added.append(writer.directory.add_segment(new_segment_name(), builder.finish(), rows))
    writer.commit(change)
