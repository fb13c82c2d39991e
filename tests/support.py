"""Helpers that several test modules share."""

import ctypes
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import psutil
import pytest
import zstandard

SHARED = Path(__file__).parents[2] / "shared"
TOO_SHORT_TO_DETECT = ("md/f123.md",)
"""Public documents whose encoding is misjudged."""
COMMAND = [sys.executable, "-m", "desktop_search"]
FULL_STRESS = os.environ.get("DESKTOP_SEARCH_STRESS") == "full"
"""Otherwise the stress tests run a quick, seeded share."""


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def found(engine, query, **options):
    """The names of the full matches, sorted."""
    return sorted(hit.name for hit in engine.search(query, 1000, near_misses=False, **options).hits)


def eventually(condition, seconds=30):
    """Waits for a condition. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def minutes_later(minutes):
    """Puts this process's clock forward."""
    return mock.patch.object(time, "time", lambda now=time.time: now() + 60 * minutes)


@contextmanager
def mounted(path, device="tmpfs", options="defaults"):
    path.mkdir(exist_ok=True)
    command = ["mount", "-t", "tmpfs", "-o", options, device, path]
    if (
        sys.platform != "linux"
        or not shutil.which("mount")
        or subprocess.run(command, capture_output=True).returncode
    ):
        pytest.skip("cannot mount here")
    try:
        yield path
    finally:
        subprocess.run(["umount", "-l", path], check=True)


@contextmanager
def watching_process(home=None, prefix=()):
    home = Path(home or os.environ["DESKTOP_SEARCH_HOME"])
    environment = os.environ | {"DESKTOP_SEARCH_HOME": str(home)}
    process = psutil.Popen([*prefix, *COMMAND, "watch"], stdout=subprocess.PIPE, env=environment)
    try:
        process.stdout.readline()
        eventually(lambda: any(home.glob("runtime/writer-*")))
        yield process
    finally:
        if process.is_running():
            process.kill()
        process.communicate()


def run_command(home, *arguments, prefix=(), **options):
    environment = os.environ | {"DESKTOP_SEARCH_HOME": str(home), "PYTHONUTF8": "1"}
    return subprocess.run(
        [*prefix, *COMMAND, *map(str, arguments)],
        env=environment,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        **options,
    )


def bytes_on_disk(home):
    """Every file of a home, and its stored text unpacked, for showing that something is gone."""
    data = b"".join(
        path.read_bytes() for path in Path(home).rglob("*") if path.is_file() and path.suffix != ".lock"
    )
    pieces, start = [data], 0
    while (start := data.find(b"\x28\xb5\x2f\xfd", start + 1)) > 0:
        with suppress(zstandard.ZstdError):
            pieces.append(
                zstandard.ZstdDecompressor().decompressobj().decompress(data[start : start + 65536])
            )
    return b"\n".join(pieces)


def contents(engine):
    """Each indexed file's path and stored text."""
    texts = {}
    for hit in engine.search("size:>=0", 1_000_000, snippets=False).hits:
        if hit.kind.name != "FOLDER" and (preview := engine.preview(hit, "")):
            texts[hit.path] = "".join(preview.section(number).text for number in range(preview.section_count))
    return texts


def on_disk(*folders):
    paths = (
        path for folder in folders for path in folder.rglob("*") if path.is_file() and not path.is_symlink()
    )
    return {str(path): path.read_bytes().decode() for path in paths}


# Root may read anything, unless it gives that up.
WITHOUT_PRIVILEGE = (
    ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if os.name == "posix" and os.geteuid() == 0
    else []
)

# Wine reports no changes in subfolders that are older than the watch, so there recrawls must find them.
IS_WINE = os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version")
