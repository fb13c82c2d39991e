"""Each engine behind the same two steps: build an index of texts, and answer a query of each kind.

python -m benchmarks.engines ENGINE CORPUS INDEX builds one from a bare read loop, as a process of its own.
"""

import os
import re
import sqlite3
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.corpora import files_of, read_text

Texts = Iterable[tuple[str, str]]
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def our_query(kind: str, words: Sequence[str]) -> str:
    return {"any": " OR ".join(words), "phrase": f'"{" ".join(words)}"', "prefix": f"{words[0]}*"}.get(
        kind, " ".join(words)
    )


class Tantivy:
    """Stemming, positions and stored text, with a thread for each core."""

    def __init__(self, folder: Path) -> None:
        import tantivy

        self._tantivy = tantivy
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("path", stored=True, tokenizer_name="raw")
        schema.add_text_field("text", stored=True, tokenizer_name="en_stem")
        folder.mkdir(exist_ok=True)
        self._schema = schema.build()
        self._index = tantivy.Index(self._schema, path=str(folder))
        self._searcher = self._index.searcher()

    def build(self, texts: Texts) -> None:
        writer = self._index.writer(CORES * 200_000_000, CORES)
        for path, text in texts:
            writer.add_document(self._tantivy.Document(path=path, text=text))
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    def count(self, kind: str, words: Sequence[str]) -> int:
        """Finds the top 20 too, but does not load them."""
        return self._searcher.search(self._query(kind, words), 20).count

    def paths(self, kind: str, words: Sequence[str], limit: int) -> list[str]:
        return [
            self._searcher.doc(address)["path"][0]
            for _, address in self._searcher.search(self._query(kind, words), limit).hits
        ]

    def snippets(self, words: Sequence[str]) -> list[tuple[str, str]]:
        query = self._query("all", words)
        maker = self._tantivy.SnippetGenerator.create(self._searcher, query, self._schema, "text")
        documents = (self._searcher.doc(address) for _, address in self._searcher.search(query, 20).hits)
        return [(document["path"][0], maker.snippet_from_doc(document).fragment()) for document in documents]

    def _query(self, kind: str, words: Sequence[str]) -> object:
        if kind == "prefix":
            return self._tantivy.Query.regex_query(self._schema, "text", f"{words[0]}.*")
        return self._index.parse_query(our_query(kind, words), ["text"], conjunction_by_default=True)


class Fts5:
    """Porter stemming, positions and stored text, in one transaction without a journal."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._database = sqlite3.connect(folder / "index.db")
        self._database.executescript(
            "pragma journal_mode=off; pragma cache_size=-400000; pragma mmap_size=4000000000;"
            "create virtual table if not exists files using fts5(path unindexed, text, "
            "tokenize='porter unicode61')"
        )

    def build(self, texts: Texts) -> None:
        with self._database:
            self._database.execute("insert into files(files, rank) values ('hashsize', 200000000)")
            self._database.executemany("insert into files values (?, ?)", texts)

    def count(self, kind: str, words: Sequence[str]) -> int:
        query = (our_query(kind, words),)
        self._database.execute(
            "select rowid from files where files match ? order by rank limit 20", query
        ).fetchall()
        return self._database.execute("select count(*) from files where files match ?", query).fetchone()[0]

    def snippets(self, words: Sequence[str]) -> list[tuple[str, str]]:
        snippet = "snippet(files, 1, '[', ']', '', 28)"
        select = f"select path, {snippet} from files where files match ? order by rank limit 20"
        return self._database.execute(select, (" ".join(words),)).fetchall()


class Bm25s:
    """Stemming and the numba back end. It keeps no positions or text, and ranks any-word queries only."""

    def __init__(self, folder: Path) -> None:
        import bm25s
        import Stemmer

        self._bm25s, self._folder, self._stemmer = bm25s, folder, Stemmer.Stemmer("english")
        self._model = (
            bm25s.BM25.load(folder, backend="numba") if folder.exists() else bm25s.BM25(backend="numba")
        )

    def build(self, texts: Texts) -> None:
        stream = (text for _, text in texts)
        tokens = self._bm25s.tokenize(
            stream, token_pattern=r"[^\W_]+", stemmer=self._stemmer, show_progress=False
        )
        self._model.index(tokens, show_progress=False)
        self._model.save(self._folder)

    def top(self, words: Sequence[str]) -> object:
        return self._model.retrieve([self._stemmer.stemWords(words)], k=20, show_progress=False, n_threads=1)


def recoll_command(corpus: Path, folder: Path) -> list[str]:
    """Threads on, a large flush size, and every text file read whatever its size or extension."""
    folder.mkdir(exist_ok=True)
    (folder / "recoll.conf").write_text(
        f"topdirs = {corpus}\nidxflushmb = 200\ntextfilemaxmbs = -1\nnoaspell = 1\nloglevel = 1\n"
        f"usesystemfilecommand = 0\nthrQSizes = 2 2 2\nthrTCounts = {CORES} {CORES} 1\n"
    )
    suffixes = {
        suffix for path in files_of(corpus) if re.fullmatch(r"\.\w+", suffix := Path(path).suffix.lower())
    }
    if "mixed" not in corpus.name:
        (folder / "mimemap").write_text("".join(f"{suffix} = text/plain\n" for suffix in sorted(suffixes)))
    return ["recollindex", "-c", str(folder)]


def build_ours_from_text(texts: Sequence[tuple[str, str]], folder: Path) -> None:
    """The app's builder, merger and store on every core, with the reading of files left out."""
    import multiprocessing

    from desktop_search.indexing.jobs import MergeJob
    from desktop_search.indexing.merge_policy import choose_merge
    from desktop_search.indexing.worker import merge
    from desktop_search.records.document import Document
    from desktop_search.segments.builder import FileCursor, SegmentBuilder
    from desktop_search.store.change import Change
    from desktop_search.store.directory import IndexDirectory, new_batch, new_segment_name
    from desktop_search.store.writer import StoreWriter

    writer, context = StoreWriter(IndexDirectory(folder)), multiprocessing.get_context("fork")
    made, taken, directory = context.SimpleQueue(), context.Value("q", 0), writer.directory

    def build() -> None:
        while taken.value < len(texts):
            builder = SegmentBuilder(0, 9 << 20)
            while builder.peak_bytes < 85 << 20 and taken.value < len(texts):
                with taken.get_lock():
                    first, taken.value = taken.value, taken.value + 16
                for path, text in texts[first : first + 16]:
                    builder.add(FileCursor(path), Document(text))
            if rows := builder.row_count:
                made.put(directory.add_segment(new_segment_name(), builder.finish(), rows))
        made.put(None)

    for _ in range(CORES):
        context.Process(target=build).start()
    for _ in range(CORES):
        for entry in iter(made.get, None):
            change = Change(writer.snapshot)
            change.added.append(entry)
            writer.commit(change)
    entries, jobs = list(writer.snapshot.manifest.segments), []
    while sources := choose_merge(entries, is_busy=False, slots=max(1, CORES - len(jobs))):
        jobs.append(MergeJob(folder, new_batch(), sources))
        entries = [entry for entry in entries if entry not in sources]
    for job in jobs:
        context.Process(target=lambda job=job: made.put((job.batch, merge(job, directory)))).start()
    for batch, merged in (made.get() for _ in jobs):
        writer.commit_merge(next(job.sources for job in jobs if job.batch == batch), *merged)
    writer.collect_garbage()


PEERS = {"tantivy": Tantivy, "fts5": Fts5, "bm25s": Bm25s}


def main() -> None:
    engine, corpus, index, *is_decoded = sys.argv[1:]
    texts: Texts = ((path, read_text(path)) for path in files_of(Path(corpus)))
    if is_decoded:  # then the time is printed, since it starts after the reading
        texts = list(texts)
    started = time.perf_counter()
    if engine == "ours":
        build_ours_from_text(list(texts), Path(index))
    else:
        PEERS[engine](Path(index)).build(texts)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
