"""Times the hard queries and the rarer operations on several corpora, to show how each grows."""

import argparse
import itertools
import json
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import queries
from benchmarks.corpora import CACHE, corpus, files_of, read_text
from benchmarks.living import wait_for, watching
from benchmarks.measuring import (
    COMMAND,
    home_environment,
    rounded,
    run_process,
    seconds,
    side_by_side,
    warm_cache,
)
from desktop_search import Engine

Figures = dict[str, float]


def time_queries(engine: Engine, paths: list[str], seed: int) -> Figures:
    chance = random.Random(seed)
    words = [word for (word,) in queries.draw(paths, "one word", 600, seed) if len(word) >= 6][:100]
    common = [" ".join(drawn) for drawn in queries.draw(paths, "all", 100, seed)]
    texts = (read_text(chance.choice(paths)).split() for _ in itertools.count())
    long_texts = itertools.islice((text for text in texts if len(text) > 400), 100)
    paragraphs = [
        " ".join(text[(start := chance.randrange(len(text) - 200)) : start + 200])[:10_000]
        for text in long_texts
    ]
    typed = [query[:length] for query in common[:40] for length in range(1, len(query) + 1)]

    def misspelt(word: str) -> str:
        at = chance.randrange(1, len(word))
        return word[:at] + chance.choice("qxzj") + word[at + 1 :]

    def preview(query: str) -> None:
        for hit in engine.search(query, 1, snippets=False).hits:
            if (shown := engine.preview(hit, query)) and shown.best_match is not None:
                shown.section(shown.section_of(shown.best_match))

    works = {
        "A search for each keystroke": (
            lambda query: engine.search(query, 12, as_you_type=True, fold_copies=True),
            typed,
        ),
        "A one-letter prefix": (lambda word: engine.search(word[0], as_you_type=True), words),
        "A leading wildcard": (lambda word: engine.search(f"*{word[-4:]}"), words),
        "A misspelling": (engine.search, list(map(misspelt, words))),
        "A pasted paragraph of 200 words": (engine.search, paragraphs),
        "A word and a folder's name": (lambda word: engine.search(f"{word} {chance.randrange(20)}"), words),
        "A word, a kind and a date": (lambda word: engine.search(f"{word} spreadsheet this year"), words),
        "`from:` and `tag:`": (lambda word: engine.search(f"from:{word} OR tag:{word}"), words),
        "`text:` and `date:`": (lambda word: engine.search(f"text:{word} date:2020..2099"), words),
        "`type:folder`": (lambda word: engine.search(f"type:folder {chance.randrange(500)}"), words),
        "A date in any spelling": (engine.search, [f"{day}.{day % 12 + 1}.2008" for day in range(1, 29)]),
        "`word~`": (lambda word: engine.search(f"{word}~"), words),
        "A pattern with a word": (lambda word: engine.search(rf"re:{word}\s+\d"), words[:30]),
        "Filter counts and unread files": (engine.survey, common),
        "Sorting by date": (lambda query: engine.search(query, order="date"), words),
        "Sorting by name": (lambda query: engine.search(query, order="name"), words),
        "The page at hit 5,000": (lambda query: engine.search(query, offset=5000), words),
        "The preview": (preview, common),
        "`like:`": (lambda path: engine.search(f'like:"{path}"'), chance.sample(paths, 100)),
    }
    return {
        f"{label}, ms": side_by_side({label: work}, inputs)[label].p95
        for label, (work, inputs) in works.items()
    }


def time_command(home: Path, *arguments: object) -> float:
    command, environment = [*COMMAND, *map(str, arguments)], home_environment(home)
    return seconds(lambda: subprocess.run(command, env=environment, capture_output=True, check=True))


def time_eval(home: Path, paths: list[str], scratch: Path, seed: int) -> float:
    """On a collection of a tenth of the files, with 200 queries."""
    paths, folder = paths[::10], scratch / "collection"
    (folder / "qrels").mkdir(parents=True)
    drawn = list(enumerate(itertools.islice(queries.stretches(paths, seed, 4), 200)))
    records = {
        "corpus.jsonl": ({"_id": path, "text": read_text(path)} for path in paths),
        "queries.jsonl": ({"_id": str(number), "text": " ".join(words)} for number, (_, words) in drawn),
    }
    for name, entries in records.items():
        with open(folder / name, "w") as file:
            file.writelines(json.dumps(entry) + "\n" for entry in entries)
    judgments = "".join(f"{number}\t{path}\t1\n" for number, (path, _) in drawn)
    (folder / "qrels/test.tsv").write_text(f"query-id\tcorpus-id\tscore\n{judgments}")
    return time_command(home, "eval", folder)


def time_rename(engine: Engine, home: Path, folder: Path) -> float:
    """Until all its files are searchable under the new name."""
    renamed, count = folder.with_name(folder.name + "-renamed"), engine.search(f'in:"{folder}"', 0).total
    with watching(home):
        wait_for(lambda: time.sleep(0.1) or not engine.progress().is_busy)
        folder.rename(renamed)
        try:
            return seconds(
                wait_for, lambda: time.sleep(0.2) or engine.search(f'in:"{renamed}"', 0).total >= count
            )
        finally:
            renamed.rename(folder)


def measure(name: str, seed: int, kept_home: Path | None) -> Figures:
    tree = corpus(name)
    paths, folder = files_of(tree), min(path for path in tree.iterdir() if path.is_dir())
    with (
        tempfile.TemporaryDirectory(dir=CACHE) as scratch,
        Engine.open(home := Path(scratch, "home")) as engine,
    ):
        warm_cache(paths)
        wall, peak = run_process([*COMMAND, "add", tree], home_environment(home))
        figures = {"Files": len(paths), "`add`, s": wall, "Its peak memory, MB": peak}
        figures |= time_queries(engine, paths, seed)
        for command in (["search", "static", "value"], ["status"], ["check"], ["index"]):
            figures[f"`{command[0]}`, s"] = median(time_command(home, *command) for _ in range(3))
        figures["`eval` on a tenth of the files, s"] = time_eval(home, paths, Path(scratch), seed)
        if kept_home:
            shutil.copytree(home, kept_home)
        figures["Files in one folder"] = len(files_of(folder))
        figures["Renaming that folder, s"] = time_rename(engine, home, folder)
        engine.index()
        figures["Excluding that folder, s"] = time_command(home, "config", "exclude", f"/{folder.name}/")
        figures["`remove`, s"] = time_command(home, "remove", tree)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["hundred-thousand", "million"], metavar="CORPUS")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--homes", type=Path, help="keep the indexes here, for the window's benchmark")
    given = parser.parse_args()
    columns = [measure(name, given.seed, given.homes and given.homes / name) for name in given.corpora]
    print(f"| | {' | '.join(given.corpora)} |\n|---|{'---:|' * len(columns)}")
    for label in columns[0]:
        print(f"| {label} | {' | '.join(rounded(column[label]) for column in columns)} |")


if __name__ == "__main__":
    main()
