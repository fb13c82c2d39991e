"""Times the readers.

python -m benchmarks.readers large FOLDER     makes five kinds of file there, at two sizes (3.3 GB)
python -m benchmarks.readers folder FOLDER    reads every file in a folder, and sums by reader
python -m benchmarks.readers each             times every reader on the tests' sample, and some on a long file
"""

import argparse
import base64
import io
import random
import statistics
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import office_oxide

from benchmarks.measuring import COMMAND, home_environment, run_process
from desktop_search import Engine
from desktop_search.readers import read
from tests.readers import making, making_books, making_iwork, making_layouts, making_media, making_pst

LAST_WORD = "zyzzyva"
MEGABYTE = 1_000_000


def sentences(count: int, seed: int = 0) -> list[str]:
    """Lines of ten made-up words, with the frequencies of real ones."""
    chance = random.Random(seed)
    words = ["".join(chance.choices("etaoinshrdlucm", k=chance.randint(2, 9))) for _ in range(20_000)]
    drawn = chance.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=10 * count)
    return [" ".join(drawn[start : start + 10]) for start in range(0, len(drawn), 10)]


def write_pdf(path: Path, pages: int) -> None:
    lines = [*sentences(50 * pages - 1), LAST_WORD]
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(pages))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{kids}]/MediaBox[0 0 595 842]>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in range(pages):
        shown = "".join(f"({line})'" for line in lines[50 * page : 50 * page + 50])
        content = zlib.compress(f"BT/F 10 Tf 14 TL 50 800 Td{shown} ET".encode())
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>" % (5 + 2 * page),
            b"<</Length %d/Filter/FlateDecode>>stream\n%b\nendstream" % (len(content), content),
        ]
    with path.open("wb") as file:
        file.write(b"%PDF-1.4\n")
        table = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
        for number, body in enumerate(objects, 1):
            table += b"%010d 00000 n \n" % file.tell()
            file.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))
        trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, file.tell())
        file.write(table + trailer)


def write_xlsx(path: Path, cells: int) -> None:
    workbook = office_oxide.XlsxWriter()
    sheet = workbook.add_sheet("Ledger")
    for row, sentence in enumerate(sentences(cells // 10)):
        for column, word in enumerate(sentence.split()):
            workbook.set_cell(sheet, row, column, word if column % 2 else row * 10 + column)
    workbook.set_cell(sheet, cells // 10 - 1, 9, LAST_WORD)
    workbook.save(path)


def write_log(path: Path, size: int) -> None:
    lines = sentences(10_007)
    with path.open("wb") as file:
        batch = 0
        while file.tell() < size:
            stamp = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(1_700_000_000 + batch))
            entries = (f"{stamp} INFO {lines[(batch * 100 + line) % len(lines)]}\n" for line in range(100))
            file.write("".join(entries).encode())
            batch += 1
        file.write(f"{LAST_WORD}\n".encode())


def write_csv(path: Path, size: int) -> None:
    """Nearly every cell is a word of its own, which makes the largest dictionary."""
    chance = random.Random(0)
    with path.open("w") as file:
        while file.tell() < size:
            file.write(",".join(str(chance.randrange(10**8)) for _ in range(10)) + "\n")
        file.write(f"{LAST_WORD}\n")


def write_mbox(path: Path, size: int) -> None:
    """Like a real mailbox, most messages are short and most bytes are attachments."""
    chance, lines = random.Random(0), sentences(10_000)
    picture = base64.encodebytes(b"\xff\xd8\xff" + chance.randbytes(300_000)).decode()

    def message(number: int, body: str) -> bytes:
        text = (
            "From sender@example.org Tue Mar  5 12:00:00 2024\nFrom: sender@example.org\nTo: me@example.org\n"
            f"Subject: {chance.choice(lines)[:40]}\nDate: Tue, 5 Mar 2024 12:00:00 +0000\n"
            f"Message-ID: <{number}@example.org>\n"
        )
        plain = f"Content-Type: text/plain; charset=utf-8\n\n{body}\n\n"
        if number % 10 != 1:
            return (text + plain).encode()
        return (
            f"{text}Content-Type: multipart/mixed; boundary=part\n\n--part\n{plain}--part\n"
            "Content-Type: image/jpeg; name=photo.jpg\nContent-Transfer-Encoding: base64\n\n"
            f"{picture}--part--\n\n"
        ).encode()

    with path.open("wb") as file:
        number = 1
        while file.tell() < size:
            file.write(message(number, "\n".join(chance.choices(lines, k=40))))
            number += 1
        file.write(message(0, LAST_WORD))


def large_files(folder: Path) -> Iterator[Path]:
    """Each kind at a tenth of its size and then whole, made unless it is there. Each ends in `LAST_WORD`."""
    folder.mkdir(parents=True, exist_ok=True)
    writers = {
        "book.pdf": (write_pdf, 2000),
        "ledger.xlsx": (write_xlsx, 1_000_000),
        "server.log": (write_log, 500 * MEGABYTE),
        "readings.csv": (write_csv, 500 * MEGABYTE),
        "inbox.mbox": (write_mbox, 2000 * MEGABYTE),
    }
    for name, (write, size) in writers.items():
        for path, share in ((folder / f"tenth-{name}", 10), (folder / name, 1)):
            if not path.exists():
                write(path, size // share)
            yield path


def time_file(path: Path) -> tuple[float, float, bool]:
    """The seconds and peak megabytes of `add`, and whether the file's last word is then found."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        folder, home = Path(scratch, "files"), Path(scratch, "home")
        folder.mkdir()
        (folder / path.name).hardlink_to(path)
        seconds, peak = run_process([*COMMAND, "add", folder], home_environment(home))
        with Engine.open(home) as engine:
            return seconds, peak, engine.search(f'"{LAST_WORD}"').total == 1


def time_folder(folder: Path) -> None:
    files, sizes, seconds = Counter[str](), Counter[str](), Counter[str]()
    for path in filter(Path.is_file, folder.rglob("*")):
        started = time.process_time()
        with path.open("rb") as stream:
            readers = [document.reader for document in read(path.name, stream)]
        seconds[readers[0]] += time.process_time() - started
        files[readers[0]] += 1
        sizes[readers[0]] += path.stat().st_size
    print(f"{'reader':16}{'files':>8}{'MB':>10}{'CPU s':>9}{'ms a file':>11}")
    for reader, spent in seconds.most_common():
        each = 1000 * spent / files[reader]
        print(f"{reader:16}{files[reader]:8}{sizes[reader] / MEGABYTE:10.1f}{spent:9.2f}{each:11.2f}")


def long_files() -> dict[str, bytes]:
    """Files of 200,000 words, in the formats that `large` leaves out and whose readers are our own code."""
    lines = sentences(20_000)
    text, paragraphs = "\n".join(lines), "".join(f"<p>{line}</p>" for line in lines)
    pages = [lines[start : start + 50] for start in range(0, len(lines), 50)]
    printed = (
        "".join(making_layouts.glyphs(line, 0, 12 * row) for row, line in enumerate(page)) for page in pages
    )
    shapes = "".join(f"<Shape><Text>{line}</Text></Shape>" for line in lines)
    messages = [making_pst.Item({0x37: page[0], 0x1000: "\n".join(page)}) for page in pages]
    packages = {
        "long.pages": making_iwork.pages_parts(text),
        "long.key": making_iwork.keynote_parts(*pages),
        "long.numbers": making_iwork.numbers_parts({"Log": [line.split() for line in lines]}),
        "long.xps": making_layouts.xps_parts(*printed),
        "long.vsdx": making_layouts.vsdx_parts({"Plan": shapes}),
    }
    return {name: making.zip_of(parts) for name, parts in packages.items()} | {
        "long.pub": making_layouts.publisher_of(text),
        "long.mobi": making_books.mobi_of(paragraphs),
        "long.azw3": making_books.mobi_of(paragraphs, is_kindle_8=True),
        "long.fb2": making_books.fb2_of(paragraphs).encode(),
        "long.zip": making.deflate64_zip_of("long.txt", text.encode()),
        "long.pst": making_pst.pst_of({"Inbox": messages}),
    }


def time_each() -> None:
    tagged = {
        "photo.jpg": making_media.photo_of(ImageDescription="Boiler"),
        "photo.heic": (making.SAMPLES.parent / "pictures" / "boiler.heic").read_bytes(),
        "song.mp3": making_media.mp3_of(TIT2="Boiler"),
    }
    print(f"{'file':16}{'reader':16}{'KB':>8}{'CPU ms':>10}")
    for name, content in (making.good_files() | tagged | long_files()).items():
        seconds = []
        for _ in range(3):  # The first also imports the reader, and the median leaves that out.
            started = time.process_time()
            found = list(read(name, io.BytesIO(content)))
            seconds.append(time.process_time() - started)
        if problems := [str(document.problem) for document in found if document.problem]:
            raise SystemExit(f"{name} was not read whole: {problems}")
        milliseconds = 1000 * statistics.median(seconds)
        print(f"{name:16}{found[0].reader:16}{len(content) / 1000:8.0f}{milliseconds:10.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="what", required=True)
    commands.add_parser("each")
    for name in ("large", "folder"):
        commands.add_parser(name).add_argument("folder", type=Path)
    arguments = parser.parse_args()
    if arguments.what == "each":
        time_each()
        return
    if arguments.what == "folder":
        time_folder(arguments.folder)
        return
    for path in large_files(arguments.folder):
        seconds, peak, is_whole = time_file(path)
        verdict = "indexed to its last word" if is_whole else "CUT SHORT"
        print(
            f"| {path.name} | {path.stat().st_size / MEGABYTE:,.0f} | {seconds:.1f} | {peak:.0f} | "
            f"{verdict} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
