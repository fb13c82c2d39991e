"""What holds for every reader."""

import io
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from desktop_search.readers import current_readers, kind_of, read
from desktop_search.readers.catalogue import label_of
from desktop_search.records.document import Kind
from tests.readers.making import WORDS, documents, good_files, problems_of, text_of, zip_of

NAMES = list(good_files())
# Cut anywhere, these are still files of their format.
WITHOUT_AN_END = {"note.txt", "note.md", "table.csv", "page.html", "message.eml", "inbox.mbox"}
COMPRESSED_ALONE = {"note.txt.bz2", "note.txt.xz"}
PNG = b"\x89PNG\r\n\x1a\n" + bytes(100_000)


def assert_well_formed(found):
    assert found[0].member is None
    assert not found[0].continues
    members = [document.member for document in found if not document.continues]
    assert len(set(members)) == len(members)
    for document in found:
        assert document.reader in current_readers()
        assert not re.search("[\r\0\ud800-\udfff]", document.text + document.title + (document.member or ""))
        assert re.match(
            "(encrypted|damaged|too large|unreadable|unsupported|no text): ",
            str(document.problem or "damaged: "),
        )


def words_in(text):
    return set(re.findall(r"\w+", text))


def test_every_reader_has_a_sample():
    used = {documents(name, content)[0].reader for name, content in good_files().items()}
    assert {reader.partition("/")[0] for reader in current_readers() - used} == {"image", "media", "opaque"}


@pytest.mark.parametrize("name", NAMES)
def test_a_good_file_gives_its_words_and_stays_open(name):
    stream = io.BytesIO(good_files()[name])
    found = list(read(name, stream))
    assert_well_formed(found)
    assert words_in(WORDS) <= words_in(" ".join(document.text for document in found))
    assert [document.problem for document in found if document.problem] == []
    assert found[0].kind == (Kind.TEXT if name in COMPRESSED_ALONE else kind_of(name))
    assert not stream.closed


@pytest.mark.parametrize("name", NAMES)
def test_an_empty_file_is_no_problem(name):
    (document,) = documents(name, b"")
    assert (document.text, document.problem) == ("", None)


@pytest.mark.parametrize("name", NAMES)
def test_a_truncated_file_is_reported_unless_its_words_survive(name):
    content = good_files()[name]
    for size in (1, 9, len(content) // 8, len(content) // 2, len(content) * 7 // 8):
        found = documents(name, content[:size])
        assert_well_formed(found)
        if size >= len(content) // 2 and name not in WITHOUT_AN_END:
            is_whole = words_in(WORDS) <= words_in(text_of(name, content[:size]))
            assert is_whole or "damaged" in problems_of(name, content[:size]).values()


@pytest.mark.parametrize("name", NAMES)
def test_changed_bytes_never_raise(name):
    chance = random.Random(name)
    for _ in range(8):
        content = bytearray(good_files()[name])
        for _ in range(4):
            content[chance.randrange(len(content))] = chance.randrange(256)
        assert_well_formed(documents(name, bytes(content)))


@pytest.mark.parametrize("name", NAMES)
def test_content_counts_for_more_than_the_extension(name):
    content = good_files()[name]
    reader = documents(name, content)[0].reader
    for label in (name.upper(), "file", "file.txt", "file.doc", "file.pdf", "file.jpg"):
        assert documents(label, content)[0].reader == reader, label
        assert words_in(WORDS) <= words_in(text_of(label, content)), label


@pytest.mark.parametrize("name", NAMES)
def test_a_file_reads_the_same_inside_an_archive(name):
    content = good_files()[name]
    assert text_of("outer.zip", zip_of({name: content})) == "\n" + text_of(name, content)


@pytest.mark.parametrize("name", NAMES)
def test_only_plain_text_goes_without_a_heartbeat(name):
    beats = []
    first = next(read(name, io.BytesIO(good_files()[name]), on_slow=lambda: beats.append(None)))
    assert bool(beats) == (first.reader != label_of("text") or name in COMPRESSED_ALONE)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("photo", PNG, Kind.IMAGE),
        ("song.MP3", random.Random(0).randbytes(100_000), Kind.AUDIO),
        ("disk.img", bytes(100_000), Kind.OTHER),
    ],
    ids=["image", "audio", "zeros"],
)
def test_a_file_without_text_is_barely_read(name, content, kind):
    stream = io.BytesIO(content)
    (document,) = read(name, stream)
    assert (document.text, document.problem, document.kind) == ("", None, kind)
    assert stream.tell() <= 4096


def test_noise_under_a_documents_name_is_damage_but_a_lock_file_is_not():
    noise = random.Random(0).randbytes(500)
    assert problems_of("report.docx", noise) == {None: "damaged"}
    assert problems_of("~$report.docx", noise) == {}


def test_a_failing_disk_is_not_taken_for_damage():
    class Failing(io.BytesIO):
        def read(self, size=-1):
            raise OSError(5, "Input/output error")

    assert [str(found.problem) for found in read("a.txt", Failing(b"text"))] == [
        "unreadable: Input/output error"
    ]


def test_importing_the_package_loads_no_format():
    code = "import sys, desktop_search.readers as r; r.current_readers(); print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True).stdout
    assert "desktop_search.readers.reading" in loaded
    libraries = (
        "cramjam|cryptography|djvu_rs|inflate64|msoffcrypto|office_oxide|olefile|pi_heif|py7zr|pypdfium2"
    )
    assert not re.search(rf"readers\.formats|selectolax|{libraries}", loaded)
