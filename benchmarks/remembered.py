"""Finding a remembered file: the mean reciprocal rank for a few words from one stretch of it."""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.corpora import CACHE, corpus, files_of, read_text
from benchmarks.engines import Tantivy
from benchmarks.measuring import report
from benchmarks.queries import Shape, remembered
from desktop_search import Engine

_DEPTH = 100
SHAPES = tuple(
    Shape(words, stretch, has_wrong_word)
    for has_wrong_word in (False, True)
    for words in range(2, 6)
    for stretch in (4, 10, 25, 50)
    if words < stretch
)


def reciprocal_rank(path: str, ranking: list[str]) -> float:
    return 1 / (ranking.index(path) + 1) if path in ranking else 0


def measure(engine: Engine, tantivy: Tantivy, queries: list[tuple[str, list[str]]]) -> list[float]:
    """Ours, then tantivy's with any word and with all."""
    ranks = []
    for path, words in queries:
        ours = [hit.path for hit in engine.search(" ".join(words), _DEPTH, snippets=False).hits]
        theirs = [tantivy.paths(kind, words, _DEPTH) for kind in ("any", "all")]
        ranks.append([reciprocal_rank(path, ranking) for ranking in (ours, *theirs)])
    return [fmean(column) for column in zip(*ranks, strict=True)]


def report_row(corpus_name: str, label: str, rows: list[list[float]]) -> None:
    ours, *theirs = (fmean(column) for column in zip(*rows, strict=True))
    report(corpus_name, label, *(f"{value:.3f}" for value in (ours, *theirs)), f"{ours / max(theirs):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["prose-small", "code-small"])
    parser.add_argument("--queries", type=int, default=200, help="of each shape")
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    report("Corpus", "Words", "ours", "tantivy, any word", "tantivy, all words", "ours / best")
    for name in arguments.corpora:
        paths = files_of(corpus(name))
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch, Engine.open(scratch) as engine:
            engine.add_folder(corpus(name))
            tantivy = Tantivy(Path(scratch, "tantivy"))
            tantivy.build((path, read_text(path)) for path in paths)
            rows: dict[bool, list[list[float]]] = {False: [], True: []}
            for shape in SHAPES:
                row = measure(engine, tantivy, remembered(paths, shape, arguments.queries, arguments.seed))
                rows[shape.has_wrong_word].append(row)
                report_row(
                    name,
                    f"{shape.words} of {shape.stretch}" + ", and a wrong one" * shape.has_wrong_word,
                    [row],
                )
            report_row(name, "all shapes", rows[False])
            report_row(name, "all shapes, with a wrong word", rows[True])


if __name__ == "__main__":
    main()
