"""How quick the window is, and what it costs at rest. Needs an X display and xdotool:

    xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/window.py HOME [--indexing FOLDER]
    xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/window.py --photos 10000

HOME already holds an index. FOLDER is indexed afresh, into a temporary home, while the same is typed.
With --photos, it makes that many and scrolls through them all, as a grid and as a list.
"""

import argparse
import io
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
from PIL import Image
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest

from desktop_search.engine.engine import Engine
from desktop_search.ui.application import Application
from desktop_search.ui.process import start_qt

Figures = dict[str, float]
KEY_GAP_MS = (60, 260)
"""A typist's rhythm. The longer gaps let the preview and the chips start, and get in the way."""
HEARTBEAT_MS = 5
SETTLING_SECONDS = 15
FRAME_MS = 16


def measure(
    home: Path, indexing: Path | None = None, query_count: int = 30, idle_seconds: int = 30
) -> Figures:
    queries = draw_queries(home, query_count)
    figures = _in_new_process(_type_into_window, home, queries, None)
    if indexing:
        with tempfile.TemporaryDirectory() as fresh:
            busy = _in_new_process(_type_into_window, Path(fresh), queries, indexing)
        figures |= {f"indexing_{name}": value for name, value in busy.items()}
    if idle_seconds:
        figures |= _launch_and_idle(home, queries, idle_seconds)
    return {name: round(value, 2) for name, value in figures.items()}


def measure_photos(count: int) -> Figures:
    with tempfile.TemporaryDirectory() as temporary:
        album, home = Path(temporary, "album"), Path(temporary, "home")
        album.mkdir()
        with io.BytesIO() as photo:
            Image.radial_gradient("L").resize((1600, 1200)).convert("RGB").save(photo, "JPEG", quality=30)
            for number in range(count):
                (album / f"IMG_{number:05}.jpg").write_bytes(photo.getvalue())
        with Engine.open(home) as engine:
            engine.add_folder(album)
        return {name: round(value, 2) for name, value in _in_new_process(_scroll_photos, home, count).items()}


def draw_queries(home: Path, count: int) -> list[str]:
    """One to three words in a row, from files chosen with a fixed seed."""
    with Engine.open(home) as engine:
        folders = engine.settings.folders
    files = sorted(
        os.path.join(at, name) for top in folders for at, _, names in os.walk(top) for name in names
    )
    chance, queries = random.Random(1), list[str]()
    while len(queries) < count:
        with open(chance.choice(files), errors="ignore") as file:
            words = re.findall(r"[a-z]{3,12}", file.read(50_000).lower())
        if len(words) > 20:
            start = chance.randrange(len(words) - 3)
            queries.append(" ".join(words[start : start + chance.randint(1, 3)]))
    return queries


class _Probe(QObject):
    """Sees each frame go to the screen, and each time that the GUI thread misses a heartbeat."""

    def __init__(self, application: Application) -> None:
        super().__init__(application)
        self._session = application.window.search.session
        self.painted_at: float | None = None
        self.longest_stall = 0.0
        self.longest_work = 0.0
        """The GUI thread's own processor time between two beats, which a busy machine does not stretch."""
        self._last_beat, self._last_work = time.perf_counter(), time.thread_time()
        application.window.installEventFilter(self)
        self._surface = application.window.windowHandle()
        self._surface.installEventFilter(self)
        heart = QTimer(self, interval=HEARTBEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        heart.timeout.connect(self._beat)
        heart.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != (QEvent.Type.UpdateRequest if watched.isWidgetType() else QEvent.Type.Expose):
            return False
        watched.event(event)  # here, so that the clock is read after the painting and not before
        if self.painted_at is None and self._session.is_current and self._surface.isExposed():
            self.painted_at = time.perf_counter()
        return True

    def time_to_paint(self, act: Callable[[], object]) -> float:
        self.painted_at, began = None, time.perf_counter()
        act()
        _run_until(lambda: self.painted_at)
        return 1000 * ((self.painted_at or 0) - began)

    def _beat(self) -> None:
        now, work = time.perf_counter(), time.thread_time()
        self.longest_work, self._last_work = max(self.longest_work, 1000 * (work - self._last_work)), work
        self.longest_stall, self._last_beat = max(self.longest_stall, 1000 * (now - self._last_beat)), now


def _type_into_window(home: Path, queries: list[str], indexing: Path | None) -> Figures:
    qt = start_qt()
    application = Application(Engine.open(home), qt)
    services, window = application.services, application.window
    application.summon()
    application.start()
    if indexing:
        services.add_folders(str(indexing))
        _run_until(lambda: window.search.hits.rows)
    else:
        _run_for(2000)
        _run_until(lambda: not services.monitor.progress.is_busy)

    probe, box, rhythm, latencies = _Probe(application), window.search.box, random.Random(2), []
    for query in queries:
        if indexing and not services.monitor.progress.is_busy:
            break
        box.selectAll()
        for letter in query:
            latencies.append(probe.time_to_paint(lambda letter=letter: QTest.keyClicks(box, letter)))
            _run_for(rhythm.randint(*KEY_GAP_MS))
        _run_for(300)
    figures = {
        "keystrokes": len(latencies),
        "keystroke_p50_ms": statistics.median(latencies),
        "keystroke_p95_ms": statistics.quantiles(latencies, n=20)[-1],
        "longest_stall_ms": probe.longest_stall,
    }
    figures["hotkey_ms"] = statistics.median(_time_hotkey(application, probe) for _ in range(5))
    application.stop()
    services.finish()
    return figures


def _scroll_photos(home: Path, count: int) -> Figures:
    qt = start_qt()
    application = Application(Engine.open(home), qt)
    services, page, figures = application.services, application.window.search, Figures()
    hits, bar, made = page.hits, page.hits.verticalScrollBar(), list[int]()
    application.summon()
    application.start()
    _run_for(2000)
    _run_until(lambda: not services.monitor.progress.is_busy)
    probe = _Probe(application)
    services.thumbnails.added.connect(lambda: made.append(services.thumbnails.bytes_held))
    figures["start_rss_mb"] = psutil.Process().memory_info().rss / 1e6
    for form in ("list", "grid"):
        page.box.write("")
        _run_until(lambda: page.session.is_current)
        page.box.write("type:image ")
        services.keymap["toggle_grid"].trigger()
        _run_until(lambda: page.session.is_current)
        while len(hits.rows) < count or bar.value() < bar.maximum():  # a screenful in each frame
            assert not page.session.listing.error, page.session.listing.error
            bar.setValue(bar.value() + bar.pageStep())
            _run_for(FRAME_MS)
        figures |= {
            f"{form}_longest_stall_ms": probe.longest_stall,
            f"{form}_longest_work_ms": probe.longest_work,
            f"{form}_rss_mb": psutil.Process().memory_info().rss / 1e6,
        }
        probe.longest_stall = probe.longest_work = 0
    figures |= {"thumbnails_made": len(made), "thumbnails_most_mb": max(made, default=0) / 1e6}
    application.stop()
    services.finish()
    return figures


def _time_hotkey(application: Application, probe: _Probe) -> float:
    """With the time that xdotool takes to start."""
    application.window.hide()
    _run_for(300)
    keys = application.services.settings.hotkey.lower()
    return probe.time_to_paint(lambda: subprocess.Popen(["xdotool", "key", "--delay", "0", keys]))


def _launch_and_idle(home: Path, queries: list[str], seconds: int) -> Figures:
    command, environment = (
        [sys.executable, "-m", "desktop_search"],
        os.environ | {"DESKTOP_SEARCH_HOME": str(home)},
    )
    began = time.perf_counter()
    with subprocess.Popen(command, env=environment) as app:
        try:
            while not (window := _xdotool("search", "--onlyvisible", "--name", "Desktop Search")):
                assert app.poll() is None, "the app ended"
                time.sleep(0.01)
            figures = {"launch_ms": 1000 * (time.perf_counter() - began)}
            _xdotool("windowfocus", window)
            for query in queries[:5]:  # an app that was never used would be too cheap
                _xdotool("key", "ctrl+l", "type", "--delay", "80", query)
            figures |= _cost_at_rest(app.pid, "idle", seconds)
            subprocess.run([*command, "--toggle"], env=environment, check=True)
            figures |= _cost_at_rest(app.pid, "hidden", seconds)
        finally:
            began = time.perf_counter()
            app.terminate()
    return figures | {"quit_ms": 1000 * (time.perf_counter() - began)}


def _cost_at_rest(pid: int, state: str, seconds: int) -> Figures:
    time.sleep(SETTLING_SECONDS)
    processes = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(seconds)
    processes = [process for process in processes if process.is_running()]
    spent = sum(sum(process.cpu_times()[:2]) for process in processes) - before
    memory = sum(process.memory_full_info().pss for process in processes)
    return {f"{state}_pss_mb": memory / 1e6, f"{state}_cpu_percent": 100 * spent / seconds}


def _in_new_process(work: Callable[..., Figures], *arguments: object) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def _run_for(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _run_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        _run_for(10)


def _xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.strip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("home", type=Path, nargs="?")
    parser.add_argument("--photos", type=int, metavar="COUNT")
    parser.add_argument("--indexing", type=Path, metavar="FOLDER")
    parser.add_argument("--queries", type=int, default=30)
    parser.add_argument("--idle-seconds", type=int, default=30, help="0 skips the launch and the idle cost")
    given = parser.parse_args()
    if not (given.home or given.photos):
        parser.error("give a home, or --photos")
    found = measure(given.home, given.indexing, given.queries, given.idle_seconds) if given.home else {}
    print(json.dumps(found | (measure_photos(given.photos) if given.photos else {}), indent=2))
