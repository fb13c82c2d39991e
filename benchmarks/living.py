"""Life with an index: saves, starts, idling, and what 10,000 saves leave behind."""

import argparse
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import queries
from benchmarks.corpora import CACHE, corpus, files_of
from benchmarks.measuring import (
    COMMAND,
    Timing,
    home_environment,
    megabytes,
    report,
    run_process,
    seconds,
    side_by_side,
    wait_for,
    warm_cache,
    watching,
)
from desktop_search import Engine


def save_delays(engine: Engine, folder: Path, goes_on: Callable[[int], bool]) -> str:
    """A file is saved here, the watching process indexes it, and this one searches for it."""
    delays: list[float] = []
    while goes_on(len(delays)):
        word = f"saved{time.time_ns()}"
        (folder / f"note{len(delays) % 5}.txt").write_text(word)
        delays.append(
            seconds(wait_for, lambda word=word: engine.search(f'"{word}"', 0, near_misses=False).total)
        )
        time.sleep(0.1)
    return f"{Timing.of(delays).p90 / 1e3:.2f} s at p90 of {len(delays)}"


def time_first_scan(engine: Engine, home: Path, tree: Path, notes: Path) -> None:
    engine.add_folder(notes)
    with watching(home):
        with subprocess.Popen(
            [*COMMAND, "add", tree], env=home_environment(home), stdout=subprocess.DEVNULL
        ) as adding:
            report(
                "Save to searchable, during the first scan",
                save_delays(engine, notes, lambda _: adding.poll() is None),
            )
        is_merging = len(list((home / "index/segments").iterdir())) > 12
        if is_merging:
            delays = save_delays(
                engine, notes, lambda count: not count or len(list((home / "index/segments").iterdir())) > 12
            )
            report("Save to searchable, during the merges after it", delays)
        report("Save to searchable", save_delays(engine, notes, lambda count: count < 60))
    engine.index()


def time_start_and_idle(engine: Engine, home: Path) -> None:
    started = time.perf_counter()
    with watching(home) as process:
        run_process([*COMMAND, "search", "static", "value"], home_environment(home))
        report(
            "Start of `watch`, to the end of a `search` beside it", f"{time.perf_counter() - started:.2f} s"
        )
        wait_for(lambda: not engine.progress().is_busy)
        report(
            "Start of `watch` with nothing changed, to caught up", f"{time.perf_counter() - started:.2f} s"
        )
        time.sleep(5)
        before = sum(process.cpu_times()[:2])
        time.sleep(20)
        share = (sum(process.cpu_times()[:2]) - before) / 20
        memory = sum(member.memory_full_info().pss for member in (process, *process.children())) / 1e6
        report("`watch` idle", f"{memory:.0f} MB (PSS), {share:.2%} of a core")


def time_wear(engine: Engine, home: Path, paths: list[str], saves: int, seed: int) -> None:
    """Each save is published by itself, through the worker code and merge policy."""
    from desktop_search.indexing.committing import commit
    from desktop_search.indexing.dispatch import Assignment
    from desktop_search.indexing.jobs import Cause, FileTask, MergeJob, ReadJob
    from desktop_search.indexing.merge_policy import choose_merge
    from desktop_search.indexing.worker import merge, read
    from desktop_search.store.directory import IndexDirectory, new_batch
    from desktop_search.store.writer import StoreWriter

    fresh, chance = shutil.copytree(home, home.with_name("fresh")), random.Random(seed)
    writer = StoreWriter(directory := IndexDirectory(home / "index"))
    for path in chance.choices(paths, k=saves):
        job = ReadJob(directory.root, new_batch(), [FileTask(path, 0, cause=Cause.RETRY)])
        commit(writer, [Assignment(job, result=read(job, directory, lambda _: None))], [], [])
        while sources := choose_merge(writer.snapshot.manifest.segments, is_busy=False):
            writer.commit_merge(sources, *merge(MergeJob(directory.root, new_batch(), sources), directory))
        writer.collect_garbage()
    with Engine.open(fresh) as other:
        works, drawn = (
            {"worn": engine.search, "fresh": other.search},
            [" ".join(words) for words in queries.draw(paths, "all", 600, seed)],
        )
        side_by_side(works, drawn[:300])
        timings = side_by_side(works, drawn[300:])
    slower, larger = timings["worn"].mean / timings["fresh"].mean, megabytes(home) / megabytes(fresh)
    report(
        f"After {saves:,} saves, against a fresh index", f"search {slower:.2f} times, size {larger:.2f} times"
    )
    shutil.rmtree(fresh)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default="code-large")
    parser.add_argument("--saves", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    paths = files_of(tree := corpus(arguments.corpus))
    print(f"| {arguments.corpus}: {len(paths):,} files | |\n|---|---|")
    with (
        tempfile.TemporaryDirectory(dir=CACHE) as scratch,
        Engine.open(home := Path(scratch, "home")) as engine,
    ):
        (notes := Path(scratch, "notes")).mkdir()
        warm_cache(paths)
        time_first_scan(engine, home, tree, notes)
        time_start_and_idle(engine, home)
        if arguments.saves:
            time_wear(engine, home, paths, arguments.saves, arguments.seed)


if __name__ == "__main__":
    main()
