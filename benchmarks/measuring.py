"""Times calls and whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

COMMAND = [sys.executable, "-m", "desktop_search"]


class Timing(NamedTuple):
    """In milliseconds."""

    mean: float
    p90: float
    p95: float
    p99: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Timing":
        return cls(float(np.mean(seconds)) * 1e3, *(np.percentile(seconds, (90, 95, 99)) * 1e3).tolist())


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def side_by_side(works: dict[str, Callable[[object], object]], inputs: Iterable[object]) -> dict[str, Timing]:
    """Each input goes to each engine once. They take turns of 25, so that a busy moment costs them all
    alike, and yet none always runs on processor caches that another has just emptied."""
    times: dict[str, list[float]] = {name: [] for name in works}
    values = list(inputs)
    for first in range(0, len(values), 25):
        for name, work in works.items():
            times[name] += [seconds(work, value) for value in values[first : first + 25]]
    return {name: Timing.of(values) for name, values in times.items()}


def home_environment(home: Path) -> dict[str, str]:
    return os.environ | {"DESKTOP_SEARCH_HOME": str(home)}


def run_process(command: Sequence[object], environment: dict[str, str] | None = None) -> tuple[float, float]:
    """Wall seconds, and the peak resident megabytes of it and its children together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    children, polls = [], 0
    while process.poll() is None:
        with suppress(psutil.Error):
            children = process.children(recursive=True) if polls % 25 == 0 else children
            if polls % 5 == 0:
                peak = max(peak, sum(member.memory_info().rss for member in (process, *children)))
        polls += 1
        time.sleep(0.01)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"{command} failed with status {process.returncode}")
    return time.perf_counter() - started, peak / 1e6


@contextmanager
def watching(home: Path, source: Path | None = None) -> Iterator[psutil.Process]:
    """`source` is the folder of another version to run."""
    command, environment = [*COMMAND, "watch"], home_environment(home)
    process = psutil.Popen(command, env=environment, cwd=source, stdout=subprocess.DEVNULL)
    try:
        wait_for(lambda: any(home.glob("runtime/writer.socket")))
        yield process
    finally:
        process.terminate()
        process.wait()


def wait_for(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.005)


def report(*cells: object) -> None:
    print("".join(f"| {cell} " for cell in cells) + "|", flush=True)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def warm_cache(paths: Iterable[str]) -> None:
    for path in paths:
        Path(path).read_bytes()
    os.sync()


def rounded(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
