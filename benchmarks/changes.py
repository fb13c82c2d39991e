"""What it costs to reorganise files, and to append to them.

python -m benchmarks.changes pdfs                         renames, changes and copies a thousand PDFs
python -m benchmarks.changes folder                       renames a watched folder of 50,000 files
python -m benchmarks.changes appends [--against FOLDER]   beside another version's source folder
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.corpora import CACHE, corpus, files_of
from benchmarks.measuring import COMMAND, home_environment, report, watching
from benchmarks.readers import sentences
from desktop_search import Engine

MEGABYTE = 1_000_000


def processor_seconds(home: Path, *arguments: object) -> float:
    """Of a command and all its workers."""
    before = sum(os.times()[2:4])
    subprocess.run(
        [*COMMAND, *map(str, arguments)], env=home_environment(home), check=True, capture_output=True
    )
    return sum(os.times()[2:4]) - before


def time_pdfs(scratch: Path) -> None:
    top, home = scratch / "files", scratch / "home"
    shutil.copytree(corpus("pdfs"), top / "old")
    first = processor_seconds(home, "add", top)
    report(f"First reading of {len(files_of(top)):,} PDFs", f"{first:.1f} s", "")
    changes = {
        "Their folder renamed": lambda: (top / "old").rename(top / "new"),
        "Each file renamed": lambda: [os.rename(path, f"{path[:-4]} final.pdf") for path in files_of(top)],
        "`chmod -R`": lambda: subprocess.run(["chmod", "-R", "go-r", top], check=True),
        "All copied": lambda: shutil.copytree(top / "new", top / "copy"),
    }
    for label, change in changes.items():
        change()
        spent = processor_seconds(home, "index")
        report(label, f"{spent:.2f} s", f"{spent / first:.3f}")


def time_folder(scratch: Path) -> None:
    top, home = scratch / "files", scratch / "home"
    shutil.copytree(corpus("hundred-thousand"), top)
    (folder := top / "name0").mkdir()
    for number in range(10):
        (top / str(number)).rename(folder / str(number))
    with Engine.open(home) as engine:

        def count(query: str) -> int:
            return engine.search(f"{query} -type:folder", 0, near_misses=False).total

        engine.add_folder(top)
        total, moving = count("size:>=0"), count(f"in:{folder}")
        with watching(home):
            for number in range(1, 6):
                engine.index()
                totals, started, folder = set(), time.perf_counter(), folder.rename(top / f"name{number}")
                while count(f"in:{folder}") < moving:
                    totals.add(count("size:>=0"))
                    time.sleep(0.02)
                spent = time.perf_counter() - started
                report(
                    f"{moving:,} of {total:,} renamed", f"{spent:.2f} s", f"hits meanwhile: {sorted(totals)}"
                )


def message(number: int, lines: list[str]) -> str:
    body = "\n".join(lines[(number * 15 + line) % len(lines)] for line in range(15))
    envelope = "From a@example.org Mon Jan  1 10:00:00 2024"
    return f"{envelope}\nFrom: a@example.org\nSubject: Note {number}\n\n{body}\n\n"


def transferred(process: psutil.Process) -> tuple[int, int]:
    """Bytes written to the disk and bytes read from anywhere, with those of its workers."""
    counters = [member.io_counters() for member in (process, *process.children())]
    return sum(each.write_bytes for each in counters), sum(each.read_chars for each in counters)


def time_appends(scratch: Path, against: Path | None, seconds: int) -> None:
    """Each file and version has a watcher of its own, and all are appended to at the same time."""
    lines = sentences(50_021)
    writers = {
        "log": lambda number: f"{lines[number % len(lines)][:26]:26}\n",
        "mbox": lambda number: message(number, lines),
    }
    cases = [("log", 1.9), ("log", 100), ("mbox", 0.5), ("mbox", 5), ("mbox", 50)]
    paths, watchers = {}, {}
    with ExitStack() as stack:
        for kind, size in cases:
            (folder := scratch / f"{kind}{size}").mkdir()
            count = int(size * MEGABYTE) // len(writers[kind](0))
            (path := folder / f"growing.{kind}").write_text("".join(map(writers[kind], range(count))))
            paths[kind, size] = path
            for source in dict.fromkeys((None, against)):
                home = scratch / f"home-{folder.name}-{bool(source)}"
                watchers[kind, size, source] = stack.enter_context(watching(home, source))
                subprocess.run(
                    [*COMMAND, "add", folder],
                    env=home_environment(home),
                    cwd=source,
                    check=True,
                    capture_output=True,
                )
        before, started = {key: transferred(process) for key, process in watchers.items()}, time.monotonic()
        for second in range(seconds):
            for (kind, _), path in paths.items():
                with open(path, "a") as file:
                    file.write(writers[kind](10**6 + second))
            time.sleep(max(0, started + second + 1 - time.monotonic()))
        time.sleep(35)  # the longest that a growing file rests
        report(
            "File",
            "MB written",
            "MB read",
            *(["The other wrote", "and read", "Written, to the other's"] if against else []),
        )
        for kind, size in cases:
            spent = [
                (now - then) / MEGABYTE
                for key in watchers
                if key[:2] == (kind, size)
                for now, then in zip(transferred(watchers[key]), before[key], strict=True)
            ]
            share = [f"1/{spent[2] / spent[0]:.0f}"] if against else []
            report(f"{kind}, {size} MB", *(f"{each:,.1f}" for each in spent), *share)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("pdfs", "folder", "appends"))
    parser.add_argument("--against", type=Path)
    parser.add_argument("--seconds", type=int, default=600)
    arguments = parser.parse_args()
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        if arguments.what == "appends":
            time_appends(Path(scratch), arguments.against, arguments.seconds)
        else:
            (time_pdfs if arguments.what == "pdfs" else time_folder)(Path(scratch))


if __name__ == "__main__":
    main()
