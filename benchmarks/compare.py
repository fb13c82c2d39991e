"""Runs Desktop Search beside tantivy, SQLite FTS5, bm25s and Recoll, and prints a table for each corpus."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import fmean, median

from benchmarks import queries
from benchmarks.corpora import CACHE, PACKAGES, corpus, files_of
from benchmarks.engines import PEERS, our_query, recoll_command
from benchmarks.measuring import (
    COMMAND,
    home_environment,
    megabytes,
    rounded,
    run_process,
    side_by_side,
    warm_cache,
)
from desktop_search import Engine
from desktop_search.child import WORKER_ENVIRONMENT

Table = dict[str, dict[str, float]]
"""By row and engine. Lower is better in every row."""
_BUILD = [sys.executable, "-m", "benchmarks.engines"]


def compare_indexing(folder: Path, scratch: Path, peers: list[str]) -> Table:
    table: Table = {"add, s": {}, "peak memory, MB": {}, "index, MB": {}}
    for name in ("ours", *peers):
        warm_cache(files_of(folder))
        if name == "ours":
            wall, peak = run_process([*COMMAND, "add", folder], home_environment(scratch / name))
        else:
            wall, peak = run_process(
                recoll_command(folder, scratch / name)
                if name == "recoll"
                else [*_BUILD, name, folder, scratch / name]
            )
        for row, value in zip(table.values(), (wall, peak, megabytes(scratch / name)), strict=True):
            row[name] = value
    for name in ("ours", "tantivy") if "tantivy" in peers else ():
        printed = subprocess.check_output(
            [*_BUILD, name, folder, scratch / "decoded", "decoded"],
            env=os.environ | (WORKER_ENVIRONMENT if name == "ours" else {}),
        )
        table.setdefault("decoded text to index, s", {})[name] = float(printed)
        shutil.rmtree(scratch / "decoded")
    return table


def compare_searching(folder: Path, scratch: Path, names: list[str], count: int, seed: int) -> Table:
    paths, table = files_of(folder), {}
    for name in {"ours", *names} - {"recoll"}:  # a slow peer's build leaves time for the cache to lose them
        warm_cache(files_of(scratch / name))
    peers = {name: PEERS[name](scratch / name) for name in names if name in PEERS}
    counting = {name: peer for name, peer in peers.items() if name != "bm25s"}
    with Engine.open(scratch / "ours") as engine:

        def total(kind: str, words: list[str]) -> int:
            return engine.search(
                our_query(kind, words), ranker="bm25", snippets=False, near_misses=False
            ).total

        with_paths = []
        for kind in queries.KINDS:
            works = {"ours": lambda words, kind=kind: total(kind, words)}
            works |= {
                name: lambda words, kind=kind, peer=peer: peer.count(kind, words)
                for name, peer in counting.items()
            }
            warm_up = queries.draw(paths, kind, count, seed + 1)
            for name in counting:
                _check_comparable(
                    f"{kind} against {name}",
                    [(works["ours"](words), works[name](words)) for words in warm_up],
                )
            if kind == "any" and "bm25s" in peers:
                works["bm25s"] = peers["bm25s"].top
                works["bm25s"](warm_up[0])
            timings = side_by_side(works, queries.draw(paths, kind, count, seed))
            table[f"top 20 and count: {kind}, ms"] = {name: timing.mean for name, timing in timings.items()}
            if tantivy := peers.get("tantivy"):
                works = {"ours": works["ours"], "tantivy": partial(tantivy.paths, kind, limit=20)}
                with_paths.append(side_by_side(works, queries.draw(paths, kind, count, seed + 4)))
        table["top 20 and count: the mix, ms"] = {
            name: fmean(row[name] for row in table.values()) for name in ("ours", *counting)
        }
        if with_paths:
            table["top 20, both with paths: the mix, ms"] = {
                name: fmean(timings[name].mean for timings in with_paths) for name in with_paths[0]
            }

        works = {"ours": lambda words: engine.search(" ".join(words))} | {
            name: peer.snippets for name, peer in counting.items()
        }
        side_by_side(works, queries.draw(paths, "all", count, seed + 2))
        timings = side_by_side(works, queries.draw(paths, "all", count, seed + 3))
        table["20 hits with snippets: mean, ms"] = {name: timing.mean for name, timing in timings.items()}
        table["20 hits with snippets: p99, ms"] = {name: timing.p99 for name, timing in timings.items()}
        # The peers list only full matches, and we fill the page with near misses unless told not to.
        works["ours"] = lambda words: engine.search(" ".join(words), near_misses=False)
        timings = side_by_side(works, queries.draw(paths, "all", count, seed + 5))
        table["the same without near misses: mean, ms"] = {name: each.mean for name, each in timings.items()}
    return table


def compare_commands(folder: Path, scratch: Path, peers: list[str], seed: int) -> Table:
    sources = files_of(folder if "mixed" not in folder.name else corpus("prose-small"))
    environment = home_environment(scratch / "ours")
    works = {
        "ours": lambda words: subprocess.run(
            [*COMMAND, "search", *words], env=environment, capture_output=True
        )
    }
    if "recoll" in peers:
        works["recoll"] = lambda words: subprocess.run(
            ["recollq", "-c", scratch / "recoll", "-n", "15", "-A", *words], capture_output=True
        )
    timings = side_by_side(works, queries.draw(sources, "all", 20, seed))
    return {"search command, ms": {name: timing.mean for name, timing in timings.items()}}


def _check_comparable(what: str, totals: list[tuple[int, int]]) -> None:
    """Tokenizers and stemmers differ a little, and our phrases are exact, but the work must be alike."""
    ratio = median((ours + 1) / (theirs + 1) for ours, theirs in totals)
    if not 0.75 <= ratio <= 1.33:
        raise SystemExit(f"The hits are not comparable for {what}: we find {ratio:.2f} times as many.")


def print_table(name: str, table: Table) -> None:
    engines = list(dict.fromkeys(engine for row in table.values() for engine in row))
    print(f"\n| {name} | {' | '.join(engines)} | best peer / ours |\n|---|{'---:|' * (len(engines) + 1)}")
    for label, row in table.items():
        cells = [rounded(row[engine]) if engine in row else "" for engine in engines]
        peers = [
            value
            for engine, value in row.items()
            if engine != "ours" and (engine != "bm25s" or "top 20" in label)
        ]
        ratio = f"{min(peers) / row['ours']:.2f}" if peers else ""
        print(f"| {label} | {' | '.join(cells)} | {ratio} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpora", nargs="*", metavar="CORPUS", help=f"of {', '.join(PACKAGES)}; all by default"
    )
    parser.add_argument("--peers", default="tantivy,fts5,bm25s,recoll")
    parser.add_argument("--queries", type=int, default=300, help="of each kind")
    parser.add_argument("--seed", type=int, default=int(time.time()) % 100_000)
    parser.add_argument("--json", type=Path, help="also add the tables to this file")
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}.")
    for name in arguments.corpora or PACKAGES:
        folder = corpus(name)
        # Only Recoll can read PDF and office files.
        peers = [peer for peer in arguments.peers.split(",") if peer == "recoll" or "mixed" not in name]
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            table = compare_indexing(folder, Path(scratch), peers)
            if "mixed" not in name:
                table |= compare_searching(folder, Path(scratch), peers, arguments.queries, arguments.seed)
            table |= compare_commands(folder, Path(scratch), peers, arguments.seed)
        print_table(f"{name}: {len(files_of(folder)):,} files, {megabytes(folder):,.0f} MB", table)
        if arguments.json:
            earlier = json.loads(arguments.json.read_text()) if arguments.json.exists() else {}
            arguments.json.write_text(json.dumps(earlier | {name: table}, indent=1))


if __name__ == "__main__":
    main()
