import io
import json
import os
import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont

from desktop_search.indexing.dispatch import Dispatcher
from tests.readers.making import pdf_of, zip_of
from tests.readers.making_pdfs import SENTENCE, joined, with_nonsense
from tests.stepped_indexer import SteppedIndexer, improve_readers
from tests.support import SHARED, found, write_files

pytest.importorskip("rapidocr")


def page(text, size=(700, 300)):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text(
        (size[0] // 20, size[1] // 2), text, "black", ImageFont.load_default(size[0] // 16)
    )
    return image


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def test_scans_are_read_once_ocr_is_on(engine, folder, monkeypatch):
    turned = Image.Exif()
    turned[0x0112] = 6
    files = {
        "scan.pdf": saved(
            page("Cover letter"), "PDF", save_all=True, append_images=[page("Boiler warranty terms")]
        ),
        "mixed.pdf": joined(
            pdf_of("(Typed preface)'"), with_nonsense(), saved(page("Signed appendix"), "PDF")
        ),
        "fax.tiff": saved(page("First sheet"), "TIFF", save_all=True, append_images=[page("Second heron")]),
        "photo.jpg": saved(page("Upright stork").rotate(90, expand=True), "JPEG", exif=turned),
        "sideways.png": saved(page("Sideways egret").rotate(90, expand=True), "PNG"),
        "inverted.png": saved(page("Inverted crane").rotate(180), "PNG"),
        "icon.png": saved(page("Tiny ibis", (200, 200)), "PNG"),
        "cut.png": saved(page("Lost"), "PNG")[:600],
    }
    engine.add_folder(write_files(folder, files))
    assert [problem.reason.split(":")[0] for problem in engine.status().problems] == ["no text"] * 2
    assert engine.why(folder / "scan.pdf").remedy == "turn on OCR"

    jobs, start_ocr = [], Dispatcher.start_ocr

    def note_job(dispatcher, root, tasks):
        jobs.append(sorted(os.path.basename(task.path) for task in tasks))
        start_ocr(dispatcher, root, tasks)

    monkeypatch.setattr(Dispatcher, "start_ocr", note_job)
    engine.configure("ocr", "on")
    engine.index()
    assert jobs[0] == ["mixed.pdf", "scan.pdf"], "the documents are older, and still go first"
    words = ["heron", "stork", "egret", "crane", "ibis"]
    assert [found(engine, word) for word in words] == [
        ["fax.tiff"],
        ["photo.jpg"],
        ["sideways.png"],
        ["inverted.png"],
        [],
    ]
    assert [problem.reason.split(":")[0] for problem in engine.status().problems] == ["damaged"]
    pages = [engine.search(words).hits[0].snippet.page for words in ("preface", f'"{SENTENCE}"', "appendix")]
    assert pages == [1, 2, 3]
    (hit,) = engine.search("warranty").hits
    assert (hit.snippet.page, engine.search("heron").hits[0].snippet.page) == (2, 2)
    preview = engine.preview(hit, "warranty")
    ((left, top, width, height),) = preview.scanned_marks(2)[0]
    assert left < 0.33 < left + width < 0.6 and top < 0.58 < top + height and preview.scanned_marks(1) == {}

    engine.index()  # which may still erase the rows that OCR replaced
    generation = engine.generation()
    engine.index()
    assert engine.generation() == generation


def test_recognised_words_follow_a_scan_and_outlive_ocr(engine, home, folder, monkeypatch):
    large = page("Upright stork", (1400, 600))
    files = {
        "scan.pdf": saved(page("Boiler warranty terms"), "PDF"),
        "photo.bmp": saved(large, "BMP"),
        "box.zip": zip_of({"inner.bmp": saved(page("Second heron"), "BMP")}),
    }
    engine.configure("ocr", "on")
    engine.add_folder(write_files(folder, files))
    engine.configure("ocr", "off")  # so whatever is found from here on was not recognised again

    (folder / "scan.pdf").rename(folder / "terms")
    shutil.copy(folder / "photo.bmp", folder / "copy.bmp")
    (folder / "box.zip").touch()
    engine.index()
    expected = [["terms"], ["copy.bmp", "photo.bmp"], ["inner.bmp"]]
    assert [found(engine, word) for word in ("warranty", "stork", "heron")] == expected

    improve_readers(monkeypatch, "pdf", "image")
    assert SteppedIndexer(home).catch_up(folder) == ["box.zip", "copy.bmp", "photo.bmp", "terms"]
    assert [found(engine, word) for word in ("warranty", "stork", "heron")] == expected
    assert engine.preview(engine.search("warranty").hits[0], "warranty").scanned_marks(1)
    assert engine.status().problems == []


@pytest.mark.skipif(not (SHARED / "documents").is_dir(), reason="the public documents are absent")
def test_the_public_scans(engine):
    root = (SHARED / "documents/files").resolve()
    entries = [
        entry
        for entry in map(json.loads, (SHARED / "documents/expected.jsonl").read_text("utf-8").splitlines())
        if "needs" in entry
    ]
    engine.configure("exclude", ["*", "!*/", *(f"!{entry['file']}" for entry in entries)])
    engine.configure("ocr", True)
    engine.add_folder(root)

    missed = [
        word
        for entry in entries
        for word in entry["words"]
        if entry["file"].partition("/")[2] not in found(engine, f'"{word}"')
    ]
    assert (len(entries), missed) == (5, [])
