"""Compares `re:` with ripgrep on a source tree: the files that each lists, and the time that each takes.

python -m benchmarks.patterns [CORPUS]
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.corpora import CACHE, corpus
from desktop_search import Engine

WITH_A_WORD = [
    r"func\s+Test\w+Timeout",
    r"sync\.(RW)?Mutex",
    r'errors\.New\(".*overflow',
    r"^package\s+main$",
    r"TODO\(\w+\):.*remove",
    r"context\.With(Cancel|Timeout)",
    r"\bgoroutine\s+\d+",
    r"unsafe\.Pointer\(&\w+\[0\]\)",
    r"maxretr(y|ies)",
    r"atomic\.(Load|Store)Uint64",
    r"^//go:nosplit",
    r"defer\s+\w+\.Unlock\(\)",
    r'panic\("unreachable"\)',
    r"deadlock|livelock",
    r"Copyright\s+20(09|10)",
    r"https?://golang\.org/issue/\d{5}",
    r"type\s+\w+Reader\s+struct",
    r"arshalJSO",
    r"readfull",
    r'\[\]byte\("hello',
    r"case\s+reflect\.(Map|Slice):",
    r"ErrUnexpectedEOF$",
    r"colou?rmodel",
    r"time\.Sleep\(\d+\s*\*",
    r"SYS_[A-Z]+AT64|EPOLLRDHUP",
    r"(?i)Content-Length",
    r"fmt\.Errorf\(.*%w",
    r"sha(256|512)\.Sum\d+\(data",
    r'^import\s+"C"',
    r"MOVQ\s+\$0,\s*AX",
    r"bufio\.NewScanner\(os\.",
    r"handshake.*fail",
    r"#include\s*<pthread\.h>",
    r"nosuchwordanywhere\d",
    r"strconv\.(Atoi|Itoa)\(\w\)",
]
WITHOUT = [
    r"[0-9]{1,3}(\.[0-9]{1,3}){3}:[0-9]+",
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}",
    r"0x[0-9a-f]{16}",
    r"<<=\s*[0-9]",
    r"[a-z]+@[a-z]+\.[a-z]{2,3}",
    r"^.{300,}$",
    r"[^\x00-\x7f]{4}",
    r"\p{Greek}{3}",
    r"&\^=",
    r"[A-Z]{12,}_[0-9]",
    r"^\t{9}\}",
    r"[[:space:]]+;$",
    r"\(\)\(\)",
    r"世界",
    r"[0-9]e-[0-9]{3}",
]


def ripgrep(pattern: str, folder: Path) -> tuple[set[str], float]:
    command = [
        "rg",
        "--no-config",
        "--smart-case",
        "--crlf",
        "--no-ignore",
        "--hidden",
        "-l",
        "-e",
        pattern,
        str(folder),
    ]
    start = time.perf_counter()
    listed = subprocess.run(command, capture_output=True, check=False).stdout
    return set(os.fsdecode(listed).splitlines()), time.perf_counter() - start


def compare(engine: Engine, pattern: str, folder: Path, readable: set[str]) -> tuple[bool, float, float]:
    """Whether the same files are listed, our time for the count and 20 hits, and ripgrep's."""
    query = 're:"{}"'.format(pattern.replace('"', '""'))
    theirs, their_time = ripgrep(pattern, folder)
    start = time.perf_counter()
    total = engine.search(query).total
    our_time = time.perf_counter() - start  # only once, because the engine remembers a scan
    ours = {hit.path for hit in engine.search(query, total, snippets=False).hits}
    print(f"{1000 * our_time:7.1f} ms {1000 * their_time:7.1f} ms {total:5} files  {pattern}")
    for path in sorted(ours ^ theirs):
        reason = "" if path in readable else " (not indexed, or not in full)"
        print(f"    only {'ours' if path in ours else 'ripgrep'}: {os.path.relpath(path, folder)}{reason}")
    return ours == theirs, our_time, their_time


def main(name: str = "code-small") -> None:
    folder = corpus(name).resolve()
    with Engine.open(CACHE / f"{name}-patterns-home") as engine:
        engine.add_folder(folder)
        readable = {hit.path for hit in engine.search("re:^", 10**7, snippets=False).hits}
        engine.search("re:warming")
        ripgrep("warming", folder)
        for title, patterns in (("With a required word", WITH_A_WORD), ("With none", WITHOUT)):
            same, ours, theirs = zip(
                *(compare(engine, each, folder, readable) for each in patterns), strict=True
            )
            ratio = statistics.median(our / their for our, their in zip(ours, theirs, strict=True))
            print(
                f"{title}: {sum(same)} of {len(same)} list the same files. At the median "
                f"{1000 * statistics.median(ours):.0f} ms against {1000 * statistics.median(theirs):.0f} ms, "
                f"and {ratio:.2f} of ripgrep's time.\n"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
