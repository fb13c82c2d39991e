"""What the running app gives: the time of a `search` command beside Recoll's, and of a save until it shows.

    python -m benchmarks.serving [CORPUS or FOLDER] [--searches 100] [--saves 40]

It needs no display. Recoll is left out unless `recollq` is installed.
"""

import argparse
import compileall
import os
import random
import shutil
import site
import subprocess
import tempfile
import time
import venv
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import desktop_search
from benchmarks import queries
from benchmarks.corpora import corpus, files_of
from benchmarks.engines import recoll_command
from benchmarks.measuring import Timing, home_environment, report, rounded, side_by_side, wait_for, watching
from desktop_search import Engine

PACKAGE = Path(desktop_search.__file__).parent
LAUNCHER = "import sys; from desktop_search.__main__ import main; sys.exit(main())"


def plain_python(folder: Path) -> Path:
    """An interpreter that starts as an installed app's does, without the import hooks of an editable one."""
    venv.create(folder, symlinks=True)
    paths = [str(PACKAGE.parent), *site.getsitepackages()]
    (next(folder.glob("lib/*/site-packages")) / "project.pth").write_text("\n".join(paths))
    compileall.compile_dir(PACKAGE, quiet=1)
    return folder / "bin/python"


def time_commands(folder: Path, home: Path, scratch: Path, count: int) -> None:
    python, environment = plain_python(scratch / "python"), home_environment(home)

    def run(command: list[object], variables: dict[str, str], words: list[str]) -> None:
        result = subprocess.run([*command, *words], env=environment | variables, capture_output=True)
        assert result.returncode in (0, 1), result.stderr

    search = [python, "-P", "-c", LAUNCHER, "search"]
    works = {
        "Python, doing nothing": partial(run, [python, "-c", "pass"], {}),
        "`search`, with the app running": partial(run, search, {}),
        "the same, from an older pip's launcher, which imports `re`": partial(
            run, [python, "-P", "-c", f"import re; {LAUNCHER}", "search"], {}
        ),
        "`search`, by itself": partial(run, search, {"LANGUAGE": "unlike the app's"}),
    }
    if shutil.which("recollq"):
        subprocess.run(recoll_command(folder, scratch / "recoll"), check=True, capture_output=True)
        works["Recoll"] = partial(run, ["recollq", "-c", scratch / "recoll", "-n", "15", "-A"], {})
    drawn = queries.draw(files_of(folder), "all", len(works) * count, 1)
    with watching(home), Engine.open(home) as engine:
        wait_for(lambda: not engine.progress().is_busy)
        side_by_side(works, drawn[-3:])
        # Each has queries of its own, so that the app never answers one that it has just planned.
        turns = {
            name: lambda number, at=at, work=work: work(drawn[at * count + number])
            for at, (name, work) in enumerate(works.items())
        }
        for name, timing in side_by_side(turns, range(count)).items():
            report(name, rounded(timing.mean), rounded(timing.p90))


def time_saves(home: Path, notes: Path, count: int) -> Timing:
    """From closing a file to its row being listed, with the query already typed."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtTest import QTest

    from benchmarks.window import _run_for, _run_until
    from desktop_search.ui.application import Application
    from desktop_search.ui.process import start_qt

    application = Application(Engine.open(home), start_qt())
    application.summon()
    application.start()
    page, word, chance = application.window.search, f"saved{time.time_ns()}", random.Random(1)
    shown_at: dict[int, float] = {}
    page.session.revised.connect(
        lambda: shown_at.setdefault(page.session.listing.results.total, time.perf_counter())
    )
    QTest.keyClicks(page.box, word)
    _run_for(2000)
    _run_until(lambda: not application.services.monitor.progress.is_busy)
    delays = []
    for number in range(1, count + 1):
        (notes / f"{time.time_ns()}.txt").write_text(word)
        saved_at = time.perf_counter()
        _run_until(lambda number=number: number in shown_at)
        delays.append(shown_at[number] - saved_at)
        _run_for(chance.randint(300, 700))
    application.stop()
    application.services.finish()
    return Timing.of(delays)


def report_saves(writer: str, home: Path, notes: Path, count: int) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        timing = pool.submit(time_saves, home, notes, count).result()
    report(f"Save to shown, written by {writer}", rounded(timing.mean), rounded(timing.p90))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", nargs="?", default="code-large")
    parser.add_argument("--searches", type=int, default=100)
    parser.add_argument("--saves", type=int, default=40)
    arguments = parser.parse_args()
    folder = Path(arguments.corpus).resolve() if os.path.isdir(arguments.corpus) else corpus(arguments.corpus)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        (notes := scratch / "notes").mkdir()
        with Engine.open(home := scratch / "home") as engine:
            engine.add_folder(folder, notes)
            print(f"| {folder.name}: {engine.status().files:,} files | mean, ms | p90, ms |\n|---|---:|---:|")
        if arguments.searches:
            time_commands(folder, home, scratch, arguments.searches)
        if arguments.saves:
            report_saves("the window's process", home, notes, arguments.saves)
            with watching(home):
                report_saves("`watch`", home, notes, arguments.saves)


if __name__ == "__main__":
    main()
