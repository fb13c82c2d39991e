"""The corpora, made from Debian packages on first use and kept in a cache folder."""

import gzip
import hashlib
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

CACHE = Path(
    os.environ.get("DESKTOP_SEARCH_BENCHMARKS") or platformdirs.user_cache_dir("desktop-search-benchmarks")
)
PACKAGES = {
    "code-small": ["golang-1.19-src"],
    "code-large": ["linux-source-6.1"],
    "code-many": ["gcc-12-source"],
    # For the final figures only: once something is tuned to these two, replace them.
    "unseen": ["glibc-source", "binutils-source", "libboost1.81-dev", "rust-src", "openjdk-17-source"],
    "latex": ["texlive-latex-extra"],
    "prose-small": ["manpages", "manpages-dev", "perl-doc"],
    "prose-large": ["dict-gcide", "dict-wn", "dict-foldoc"],
    "mixed-small": ["r-doc-pdf", "debian-reference-en", "libreoffice-common"],
    "pdfs": ["texlive-latex-recommended-doc", "texlive-latex-base-doc", "texlive-pictures-doc"],
    "mixed-large": [
        "texlive-latex-recommended-doc",
        "python3.11-doc",
        "postgresql-doc-15",
        "libreoffice-common",
    ],
}
SHUFFLED = {"hundred-thousand": 100_000, "million": 1_000_000}
DOCUMENT_SUFFIXES = {
    ".pdf",
    ".html",
    ".odt",
    ".ott",
    ".ods",
    ".ots",
    ".odp",
    ".otp",
    ".docx",
    ".xlsx",
    ".rtf",
}
_ARTICLE_CHARACTERS = 4000


def corpus(name: str) -> Path:
    folder = CACHE / name
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            (made := Path(scratch, "made")).mkdir()
            if name in SHUFFLED:
                _shuffle(SHUFFLED[name], made)
            else:
                _prepare(name, _unpack(PACKAGES[name], Path(scratch)), made)
            made.rename(folder)
    return folder


def files_of(folder: Path) -> list[str]:
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if not os.path.islink(path))


def read_text(path: str) -> str:
    with open(path, "rb") as file:
        return file.read().decode(errors="replace")


def gcide_paragraphs() -> list[str]:
    text = "\n\n".join(read_text(path) for path in files_of(corpus("prose-large") / "gcide"))
    return [paragraph for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def _unpack(packages: list[str], scratch: Path) -> Path:
    subprocess.run(
        ["apt-get", "download", "-qq", *packages], cwd=scratch, check=True, stderr=subprocess.DEVNULL
    )
    for package in scratch.glob("*.deb"):
        subprocess.run(["dpkg-deb", "-x", package, scratch / "unpacked"], check=True)
    return scratch / "unpacked"


def _shuffle(count: int, made: Path) -> None:
    """Twenty folders of files that hold the first 2,000 characters of others, with their lines shuffled."""
    sources = files_of(corpus("code-large")) + files_of(corpus("prose-large"))
    texts, chance = [re.findall(r"[^\n]*\n", read_text(path)[:2000]) for path in sources], random.Random(0)
    for number in range(count):
        top, place = divmod(number, count // 20)
        folder, lines = made / str(top) / str(place // 100), texts[number % len(texts)]
        if number % 100 == 0:
            folder.mkdir(parents=True)
        name = f"{number % 100}-{os.path.basename(sources[number % len(texts)])}"
        (folder / name).write_text("".join(chance.sample(lines, len(lines))), "utf-8")


def _prepare(name: str, unpacked: Path, made: Path) -> None:
    files = [Path(path) for path in files_of(unpacked)]
    if name in ("code-large", "code-many"):
        subprocess.run(["tar", "xf", max(files, key=os.path.getsize), "-C", made], check=True)
    elif name == "unseen":
        for path in files:
            if path.name.endswith(".tar.xz") and path.stat().st_size > 10_000_000:
                subprocess.run(["tar", "xf", path, "-C", made], check=True)
            elif path.name == "src.zip":
                shutil.unpack_archive(path, made / "openjdk")
        _copy([path for path in files if path.suffix in (".hpp", ".ipp", ".rs")], unpacked, made)
    elif name == "code-small":
        sources = [path for path in files if path.suffix in (".go", ".s", ".c", ".h")]
        _copy(sources, unpacked, made)
    elif name == "latex":
        sources = [path for path in files if path.suffix in (".cfg", ".cls", ".def", ".fd", ".sty", ".tex")]
        _copy(sources, unpacked, made)
    elif name == "pdfs":
        distinct = {
            hashlib.sha256(path.read_bytes()).digest(): path for path in files if path.suffix == ".pdf"
        }
        _copy([distinct[digest] for digest in sorted(distinct)[:1000]], unpacked, made)
    elif name == "prose-small":
        for path in files:
            if path.suffix == ".gz" and path.parent.name.startswith("man"):
                (made / f"{path.stem}.txt").write_bytes(gzip.decompress(path.read_bytes()))
    elif name == "prose-large":
        for path in files:
            if path.name.endswith(".dict.dz"):
                for number, article in enumerate(
                    _articles(gzip.decompress(path.read_bytes()).decode(errors="replace"))
                ):
                    target = made / path.name.split(".")[0] / f"{number // 500:03}" / f"{number:06}.txt"
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_text(article, encoding="utf-8")
    else:
        _copy([path for path in files if path.suffix in DOCUMENT_SUFFIXES], unpacked, made)


def _copy(paths: list[Path], source: Path, target: Path) -> None:
    for path in paths:
        (target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target / path.relative_to(source))


def _articles(text: str) -> Iterator[str]:
    """Cuts a dictionary into files of a page or two, between its entries."""
    start, entry = 0, re.compile(r"\n(?=\S)")
    while cut := entry.search(text, start + _ARTICLE_CHARACTERS):
        yield text[start : cut.end()]
        start = cut.end()
    yield text[start:]
