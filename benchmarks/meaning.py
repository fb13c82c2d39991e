"""The cost of search by meaning: embedding real passages, and querying half a million of them."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks import queries
from benchmarks.corpora import CACHE, corpus, files_of
from benchmarks.measuring import side_by_side
from desktop_search import Engine
from desktop_search.indexing.embedding import Embedder, awaiting_vectors
from desktop_search.segments.segment import write_segment
from desktop_search.semantic.model import Model
from desktop_search.semantic.vectors import PassageVector, vector_sections, vectors_at
from desktop_search.store.directory import IndexDirectory, new_batch, new_segment_name
from desktop_search.store.manifest import SegmentEntry
from desktop_search.store.writer import StoreWriter

_PASSAGES = 500_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a model's folder, to save downloading the standard one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=CACHE) as home, Engine.open(home) as engine:
        engine.add_folder(corpus("prose-large"))
        engine.configure("meaning_model", arguments.model or "")
        engine.configure("meaning", True)
        writer = StoreWriter(directory := IndexDirectory(Path(home, "index")))
        model = Model(engine.query_embedder().folder, psutil.cpu_count())
        documents, started = awaiting_vectors(writer.snapshot, model.identity)[0], time.perf_counter()
        real = Embedder(writer.snapshot, model).write(documents.tolist(), directory, new_batch(), 20)
        print(
            f"{len(real.live) / (time.perf_counter() - started):.0f} passages a second, "
            f"{real.seal.size / len(real.live):.0f} bytes each"
        )

        # Embedding them all would take an hour, so the rest are blends of those. A query's work is the same.
        pool, chance, entries = (
            vectors_at(directory.open_segment(real), np.arange(len(real.live))),
            np.random.default_rng(0),
            [],
        )
        for digests in np.array_split(
            np.repeat(writer.snapshot.digests[documents], -(-_PASSAGES // len(documents))), 10
        ):
            blends = (
                pool[chance.integers(len(pool), size=len(digests))]
                + 0.5 * pool[chance.integers(len(pool), size=len(digests))]
            )
            blends /= np.linalg.norm(blends, axis=1, keepdims=True)
            rows = [
                PassageVector(digest, 0, 0, vector)
                for digest, vector in zip(digests.tolist(), blends, strict=True)
            ]
            seal = write_segment(
                directory.disk,
                directory.segments / (name := new_segment_name()),
                vector_sections(rows),
                model.identity,
            )
            entries.append(SegmentEntry(name, seal, np.ones(len(rows), bool)))
        writer.commit_vectors(entries)

        drawn = [" ".join(words) for words in queries.draw(files_of(corpus("prose-large")), "all", 400, 1)]
        side_by_side({"hybrid": engine.search}, drawn[:100])
        p95 = side_by_side({"hybrid": engine.search}, drawn[100:])["hybrid"].p95
        print(f"A query over {sum(len(entry.live) for entry in entries):,} passages: {p95:.1f} ms at p95")
        print(f"An idle engine with the model loaded: {idle_memory(home):.0f} MB resident")


def idle_memory(home: str) -> float:
    script = (
        "import sys; from desktop_search import Engine; engine = Engine.open(sys.argv[1]); "
        "engine.search('car'); engine.rest(); print(flush=True); input()"
    )
    with psutil.Popen(
        [sys.executable, "-c", script, home], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        memory = process.memory_info().rss / 1e6
        process.communicate(b"\n")
    return memory


if __name__ == "__main__":
    main()
