"""Small files of every format. Those that only an office program can write are in samples/."""

import bz2
import gzip
import io
import json
import lzma
import struct
import tarfile
import zipfile
import zlib
from email.message import EmailMessage
from functools import cache
from pathlib import Path

import inflate64
import py7zr
import zstandard

from desktop_search.readers import extract_member, read
from desktop_search.readers.office.compound import Storage
from desktop_search.readers.office.compound_writer import write_compound
from tests.readers import making_books as books
from tests.readers import making_iwork as iwork
from tests.readers import making_layouts as layouts
from tests.readers.making_mail import good_mail_files

SAMPLES = Path(__file__).parent / "samples"
WORDS = "warranty гарантия chaudière"


def documents(name, content, **options):
    return list(read(name, io.BytesIO(content), **options))


def text_of(name, content):
    return "\n".join(document.text for document in documents(name, content))


def problems_of(name, content):
    return {found.member: found.problem.category for found in documents(name, content) if found.problem}


def extracted(name, content, member):
    destination = io.BytesIO()
    extract_member(name, io.BytesIO(content), member, destination)
    return destination.getvalue()


def sample(name):
    return (SAMPLES / name).read_bytes()


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def zip_of(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2024, 3, 5, 12, 0, 0)), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def deflate64_zip_of(name, content):
    deflater = inflate64.Deflater()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, deflater.deflate(content) + deflater.flush())
        entry = archive.getinfo(name)  # The directory is written from it when the archive is closed.
        entry.compress_type, entry.file_size, entry.CRC = 9, len(content), zlib.crc32(content)
    return packed.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def streams_of(content):
    return Storage.root_of(io.BytesIO(content)).tree()


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(as_bytes(content))
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return packed.getvalue()


def sevenzip_of(files, **options):
    packed = io.BytesIO()
    with py7zr.SevenZipFile(packed, "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(as_bytes(content), name)
    return packed.getvalue()


def mail_of(body, subject="Boiler care", attachments=None):
    message = EmailMessage()
    message["From"], message["To"] = "Caretaker <caretaker@example.org>", "tenant@example.org"
    message["Subject"], message["Date"] = subject, "Tue, 05 Mar 2024 12:00:00 +0000"
    message.set_content(body, cte="base64")
    for name, content in (attachments or {}).items():
        message.add_attachment(as_bytes(content), "application", "octet-stream", filename=name)
    return message.as_bytes()


def mbox_of(*messages):
    return b"".join(
        b"From caretaker@example.org Tue Mar  5 12:00:00 2024\n" + each + b"\n" for each in messages
    )


def msg_streams(strings, blobs=None, numbers=None, header_size=32):
    """The streams of an Outlook item or attachment. Strings given as bytes are stored as 8-bit strings."""
    table = b"".join(struct.pack("<HHIQ", 3, key, 0, value) for key, value in (numbers or {}).items())
    streams = {"__properties_version1.0": bytes(header_size) + table}
    for key, value in strings.items():
        is_wide = isinstance(value, str)
        streams[f"__substg1.0_{key:04X}001{'F' if is_wide else 'E'}"] = (
            value.encode("utf-16-le") if is_wide else value
        )
    return streams | {f"__substg1.0_{key:04X}0102": value for key, value in (blobs or {}).items()}


def epub_of(*chapters, extra=None):
    items = "".join(f'<item id="c{n}" href="page%20{n}.xml"/>' for n in reversed(range(len(chapters))))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    return zip_of(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
            "book/index.opf": f"<package><dc:title>Boiler care</dc:title>{items}{spine}</package>",
            **{
                f"book/page {n}.xml": f"<html><title/><p>{text}</p></html>" for n, text in enumerate(chapters)
            },
            **(extra or {}),
        }
    )


def pdf_of(content, page="", catalog="", *more_objects):
    """One page, with no cross-reference table. Further objects are numbered from 5."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F{font}>>>>/Contents 4 0 R{page}>>",
        pdf_stream(f"BT/F 10 Tf 12 TL 50 700 Td {content} ET"),
        *more_objects,
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def pdf_stream(content):
    return f"<</Length {len(content)}>>stream\n{content}\nendstream"


@cache
def good_files():
    """By name, a file of each format that shows `WORDS`."""
    inside = {"notes/boiler.txt": WORDS}
    notebook = {"cells": [{"cell_type": "markdown", "source": [WORDS]}], "nbformat": 4}
    office = (path for stem in ("letter", "sheet", "slides") for path in sorted(SAMPLES.glob(f"{stem}.*")))
    return (
        {path.name: path.read_bytes() for path in office}
        | good_mail_files()
        | {
            "note.txt": WORDS.encode(),
            "note.md": f"# {WORDS}".encode(),
            "table.csv": WORDS.replace(" ", ",").encode("utf-16"),
            "page.html": f"<!DOCTYPE html><p>{WORDS}".encode(),
            "study.ipynb": json.dumps(notebook).encode(),
            "book.epub": epub_of(WORDS),
            "message.eml": mail_of(WORDS),
            "inbox.mbox": mbox_of(mail_of("first"), mail_of(WORDS)),
            "message.msg": write_compound(msg_streams({0x37: "Boiler care", 0x1000: WORDS})),
            "files.zip": zip_of(inside),
            "files.tar": tar_of(inside),
            "files.7z": sevenzip_of(inside),
            "files.tar.gz": gzip.compress(tar_of(inside)),
            "files.tar.zst": zstandard.compress(tar_of(inside)),
            "note.txt.bz2": bz2.compress(WORDS.encode()),
            "note.txt.xz": lzma.compress(WORDS.encode()),
            "large.zip": deflate64_zip_of("notes/boiler.txt", WORDS.encode()),
            "letter.pages": zip_of(iwork.pages_parts(WORDS)),
            "talk.key": zip_of(iwork.keynote_parts(["Boiler care", WORDS])),
            "costs.numbers": zip_of(iwork.numbers_parts({"Costs": [WORDS.split()]})),
            "old.pages": zip_of({"index.xml": iwork.old_pages(WORDS), "buildVersionHistory.plist": ""}),
            "leaflet.pub": layouts.publisher_of(WORDS),
            "plan.vsdx": zip_of(layouts.vsdx_parts({"Cellar": f"<Shape><Text>{WORDS}</Text></Shape>"})),
            "printed.xps": zip_of(layouts.xps_parts(layouts.glyphs(WORDS))),
            "scan.djvu": books.djvu_of(WORDS),
            "book.mobi": books.mobi_of(f"<p>{WORDS}"),
            "book.azw3": books.mobi_of(f"<p>{WORDS}", is_kindle_8=True),
            "book.fb2": books.fb2_of(f"<p>{WORDS}</p>").encode(),
        }
    )
