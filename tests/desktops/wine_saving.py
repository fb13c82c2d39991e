"""Saves by replacement in a loop, as editors do, while another process indexes each save.

Wine grants no oplocks, so there a save may be refused during a single read. It must never be for longer.
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

from desktop_search import Engine
from tests.support import eventually, found, watching_process

_SECONDS = 30
_LONGEST_REFUSAL = 1.0
_LINES = {"small.txt": 10, "medium.txt": 40_000, "large.txt": 1_000_000}


def save(draft: Path, target: Path) -> float:
    """For how long it was refused."""
    refused_at = None
    while True:
        try:
            os.replace(draft, target)
            return time.monotonic() - refused_at if refused_at else 0.0
        except PermissionError:
            refused_at = refused_at or time.monotonic()


def main(work: Path) -> None:
    (folder := work / "files").mkdir()
    texts = {name: "".join(f"word{n} lorem ipsum\n" for n in range(lines)) for name, lines in _LINES.items()}
    chance, refusals, last = random.Random(1), [], {}
    with Engine.open(work / "home") as engine:
        engine.add_folder(folder)
        with watching_process(work / "home"):
            end = time.monotonic() + _SECONDS
            while time.monotonic() < end or len(last) < len(texts):
                (name,) = chance.choices(list(texts), (20, 5, 1))
                last[name] = "".join(chance.choices("abcdefghijklmnop", k=12))
                (work / "draft").write_text(f"{texts[name]}{last[name]}")
                refusals.append(save(work / "draft", folder / name))
                time.sleep(chance.random() / 10)
            for name, word in last.items():
                eventually(lambda name=name, word=word: found(engine, f'"{word}"') == [name], 180)
            problems = [
                *engine.status().problems,
                *filter(None, map(Path.read_text, work.glob("home/logs/*"))),
            ]
    print(f"{len(refusals)} saves, {sum(map(bool, refusals))} refused, for at most {max(refusals):.3f} s")
    if problems or max(refusals) > _LONGEST_REFUSAL:
        sys.exit(f"FAILED: saving while we index {problems}")
    print("ok: every save went through, and the last of each file is found")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        main(Path(temporary))
