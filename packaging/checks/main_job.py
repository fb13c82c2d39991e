"""Checks an installed Desktop Search from outside: it indexes every format, finds words and sees an edit.

It needs only the standard library, and works in a temporary folder with a home of its own.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

_SAMPLES = Path(__file__).resolve().parents[2] / "tests" / "readers" / "samples"
_DOCUMENTS = ("letter.pdf", "letter.docx", "letter.doc", "letter.odt", "letter.rtf")
_OTHERS = ("sheet.xls", "sheet.xlsx", "sheet.ods", "slides.ppt", "slides.pptx", "slides.odp")
# By a word that each holds. The makers in tests/readers wrote them.
_WITH_LIBRARIES = {
    "cramjam": "snappy.pages",
    "bitonal": "text.djvu",
    "inflate": "deflate64.zip",
    "tinytag": "tags.mp3",
    "velvet": "built-in-password.xlsx",
}
_PATIENCE_SECONDS = 120


class App:
    def __init__(self, command: list[str], work: Path) -> None:
        self.command, self.files = command, work / "files"
        os.chdir(work)
        os.environ["DESKTOP_SEARCH_HOME"] = str(work / "home")

    def run(self, *arguments: str) -> str:
        result = subprocess.run([*self.command, *arguments], capture_output=True, encoding="utf-8")
        has_no_hits = arguments[0] == "search" and result.returncode == 1 and result.stdout
        if result.returncode and not has_no_hits:
            sys.exit(f"FAILED: `{' '.join(arguments)}` ended with {result.returncode}: {result.stderr}")
        return result.stdout

    def status(self) -> Any:
        return json.loads(self.run("status", "--json"))

    def finds(self, query: str, match: str = "full") -> set[str]:
        hits = json.loads(self.run("search", "--json", query))["hits"]
        return {Path(hit["path"]).name for hit in hits if hit["match"] == match}


def expect(claim: str, holds: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def eventually(condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


def check_reading(app: App) -> None:
    """Each of these needs a library or a data file that a bundle could have left out."""
    app.files.mkdir()
    for name in (*_DOCUMENTS, *_OTHERS):
        shutil.copyfile(_SAMPLES / name, app.files / name)
    for name in _WITH_LIBRARIES.values():
        shutil.copyfile(Path(__file__).with_name("samples") / name, app.files / name)
    (app.files / "chinese.txt").write_text("圖書館", encoding="utf-8")
    (app.files / "page.html").write_text("<!doctype html><p>The kingfisher dived.</p>")
    (app.files / "note.txt").write_text("The plumber comes on Tuesday to repair the heating.")
    russian = "Вчера вечером в наш город приехали люди, которые хотели увидеть старую крепость и реку."
    (app.files / "russian.txt").write_bytes(russian.encode("cp1251"))
    app.run("add", str(app.files))
    problems = app.status()["problems"]
    expect(f"every file is read (problems: {problems})", not problems)
    expect("a word is found in PDF, Word and other documents", app.finds("gaskets") >= set(_DOCUMENTS))
    expect("a web page is read", app.finds("kingfisher") == {"page.html"})
    expect("an old encoding and an irregular word form are known", app.finds("человек") == {"russian.txt"})
    for word, name in _WITH_LIBRARIES.items():
        expect(f"{name} is read", app.finds(word) == {name})
    expect("a pattern is matched", app.finds(r"re:kingf\w+r") == {"page.html"})
    expect("traditional Chinese is found by simplified", app.finds("图书馆") == {"chinese.txt"})
    expect("spelling is mended", app.finds("kingfsiher", "spelling") == {"page.html"})


def check_watching(app: App, is_running: bool) -> None:
    watcher = None if is_running else subprocess.Popen([*app.command, "watch"])
    try:
        # The first edit may be found by catching up at the start. The second can only have been seen.
        for word in ("cormorant", "pelican"):
            (app.files / "edited.txt").write_text(word)
            expect(f"an edit is seen ({word})", eventually(lambda: app.finds(word)))  # noqa: B023
        expect("the old text is gone", not app.finds("cormorant"))
    finally:
        if watcher:
            watcher.terminate()
            watcher.wait()


def check_ocr(app: App) -> None:
    scans = {"scan.png", "scan.heic"}
    for name in scans:
        shutil.copyfile(Path(__file__).with_name(name), app.files / name)
    app.run("config", "ocr", "on")
    app.run("index")
    expect("scans are read", app.finds("lighthouse") == scans)


def check_meaning(app: App) -> None:
    app.run("config", "meaning", "on")
    app.run("index")
    expect("a file is found by meaning", "note.txt" in app.finds("tradesman fixing radiators", "meaning"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="+", help="what starts the app; put -- before one with options")
    parser.add_argument("--loops", choices=("compiled", "interpreted"), default="compiled")
    parser.add_argument("--ocr", action="store_true", help="also read a scan")
    parser.add_argument("--meaning", action="store_true", help="also download the model and search with it")
    parser.add_argument("--running", type=Path, metavar="DIR", help="use the app that is running on DIR/home")
    arguments = parser.parse_args()
    program = os.path.abspath(shutil.which(arguments.command[0]) or parser.error("no such program"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        app = App([program, *arguments.command[1:]], (arguments.running or Path(temporary)).resolve())
        check_reading(app)
        expect(
            f"the loops run {arguments.loops}", app.status()["compiled"] == (arguments.loops == "compiled")
        )
        check_watching(app, is_running=bool(arguments.running))
        if arguments.ocr:
            check_ocr(app)
        if arguments.meaning:
            check_meaning(app)
        app.run("check")
        os.chdir(Path(temporary).parent)  # Windows will not delete the working folder


if __name__ == "__main__":
    main()
