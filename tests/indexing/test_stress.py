"""Real kills and a storm of edits. DESKTOP_SEARCH_STRESS=full runs them at length."""

import random
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from desktop_search import Engine
from tests.support import COMMAND, FULL_STRESS, IS_WINE, contents, eventually, on_disk, write_files

pytestmark = pytest.mark.timeout(0 if FULL_STRESS else 120)
SEARCHER = """
import sys, threading
from desktop_search import Engine
reader = threading.Thread(target=sys.stdin.read)
reader.start()
engine, searches = Engine.open(), 0
while reader.is_alive():
    for query in ("w1 w2", '"w1 w1"', "w3*", "w2 ext:txt"):
        results = engine.search(query)
        assert len({hit.path for hit in results.hits}) == len(results.hits)
        searches += 1
    reader.join(0.02)
print(searches)
"""


def text(chance, words=200):
    return " ".join(f"w{int(chance.paretovariate(0.5)) % 5000}" for _ in range(words))


def disturb(folder, chance):
    path = folder / f"d{chance.randrange(12)}" / f"f{chance.randrange(40)}.txt"
    other = folder / f"d{chance.randrange(12)}"
    action = chance.random()
    with suppress(OSError):  # what it picked may not exist, or on Windows may be being read
        if action < 0.7:
            write_files(path.parent, {path.name: text(chance)})
        elif action < 0.8:
            path.replace(other / path.name)
        elif action < 0.97:
            path.unlink()
        elif action < 0.99:
            path.parent.rename(other)
        else:
            shutil.rmtree(other)


def test_killing_a_busy_indexer_loses_nothing(engine, folder):
    chance = random.Random(1)
    engine.add_folder(
        write_files(folder, {f"steady/{number}.txt": "steady " + text(chance) for number in range(300)})
    )
    for _ in range(200 if FULL_STRESS else 6):
        generation, process = (
            engine.generation(),
            psutil.Popen([*COMMAND, "watch"], stdout=subprocess.DEVNULL),
        )
        while engine.generation() == generation:
            disturb(folder, chance)
        deadline = time.monotonic() + chance.random() * 0.6
        while time.monotonic() < deadline:
            disturb(folder, chance)
        process.kill()
        process.wait()
        assert (engine.check(), engine.search("text:steady", 0).total) == ([], 300)
    engine.index()
    assert contents(engine) == on_disk(folder)


def test_a_storm_beside_searching_processes(engine, folder, tmp_path):
    seconds, burst = (600, 50_000) if FULL_STRESS else (5, 1500)
    chance, samples = random.Random(2), []
    engine.add_folder(folder)
    watcher = psutil.Popen([*COMMAND, "watch"], stdout=subprocess.DEVNULL)
    searchers = [
        psutil.Popen([sys.executable, "-c", SEARCHER], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for _ in range(2)
    ]
    try:
        for tenth in range(10):
            deadline = time.monotonic() + seconds / 10
            if tenth == 1:
                write_files(
                    folder,
                    {f"burst/{number // 500}/{number}.txt": text(chance, 20) for number in range(burst)},
                )
            while time.monotonic() < deadline:
                disturb(folder, chance)
                time.sleep(0.005)
            samples.append([_footprint(process) for process in (watcher, *searchers)])
        assert all(int(searcher.communicate()[0]) > 0 and searcher.returncode == 0 for searcher in searchers)
        expected = on_disk(folder)
        if IS_WINE:
            engine.index()
        eventually(lambda: engine.status().files == len(expected) and contents(engine) == expected, 90)
    finally:
        for process in (watcher, *searchers):
            with suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait()

    print("Megabytes and descriptors of the watcher and the searchers, at each tenth:", *samples, sep="\n")
    with Engine.open(tmp_path / "fresh") as fresh:
        fresh.add_folder(folder)
        for query in ("w1 w2", '"w1 w1"', "w3*"):
            assert engine.search(query).hits == fresh.search(query).hits
    assert max(descriptors for sample in samples for _, descriptors in sample) < (
        1000 if psutil.WINDOWS else 200
    )
    assert max(megabytes for sample in samples for megabytes, _ in sample) < (400 if FULL_STRESS else 120)


def _footprint(process):
    return process.memory_info().rss >> 20, process.num_handles() if psutil.WINDOWS else process.num_fds()
