"""A change to a log or a mailbox costs in proportion to the change."""

import errno
import io
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_search import Engine
from desktop_search.indexing.root import Root
from desktop_search.segments.builder import SegmentBuilder
from desktop_search.systems import file_system
from tests.readers.making_pst import Item, pst_of
from tests.secrets import CANARY, armoured
from tests.stepped_indexer import SteppedIndexer, improve_readers, snapshot_of
from tests.support import bytes_on_disk, contents, eventually, found, minutes_later, on_disk

LINE = "some ordinary line of a log\n"


@pytest.fixture
def indexed_characters(monkeypatch):
    lengths = []

    def add(builder, file, document, add=SegmentBuilder.add):
        lengths.append(len(document.text))
        add(builder, file, document)

    monkeypatch.setattr(SegmentBuilder, "add", add)
    return lengths


def append(path, text):
    with open(path, "a", newline="") as file:
        file.write(text)


def message(number, status=""):
    head = f"From a@example.org Mon Jan  1 10:00:00 2024\nSubject: number{number}\n{status}"
    attachment = f"Content-Disposition: attachment; filename=a.txt\n\nfile{number}"
    parts = f"--b\n\nsome words {number}\n--b\n{attachment}\n--b--"
    return f"{head}Content-Type: multipart/mixed; boundary=b\n\n{parts}\n\n"


def test_a_log_that_grows_is_read_near_its_end_and_keeps_few_rows(engine, home, folder, indexed_characters):
    log, index = folder / "app.log", SteppedIndexer(home)
    append(log, "first heron\n" + LINE * 90_000)
    index.catch_up(folder)
    append(log, LINE)
    index.catch_up(folder)
    indexed_characters.clear()
    append(log, "last stork\n")
    index.catch_up(folder)

    assert sum(indexed_characters) < 20_000 and index.catch_up(folder) == []
    results = engine.search("heron stork")
    assert (results.total, results.hits[0].size) == (1, log.stat().st_size)
    assert engine.search("stork").hits[0].snippet.line == 90_003
    for _ in range(32):
        append(log, LINE * 400)
        index.catch_up(folder)
    assert index.snapshot.live.sum() < 12 and contents(engine) == on_disk(folder)

    with open(log, "r+") as file:
        file.write("FIRST EGRET")
    append(log, LINE)
    index.catch_up(folder)
    assert (found(engine, "heron"), found(engine, "egret stork")) == ([], ["app.log"])


def test_a_watched_log_is_skimmed_and_checked_in_full_once_it_rests(engine, folder, monkeypatch):
    monkeypatch.setattr("desktop_search.indexing.indexer._SLEPT_SECONDS", 1e9)
    append(log := folder / "app.log", "first heron\n" + LINE * 1_000_000)
    engine.add_folder(folder)
    engine.watch()
    engine.add_folder(folder)
    with open(log, "r+") as file:
        file.write("FIRST EGRET")
        file.seek(0, 2)
        file.write("last stork\n")
    eventually(lambda: found(engine, "stork"))
    assert found(engine, "heron") == ["app.log"]

    with minutes_later(1):
        eventually(lambda: found(engine, "egret") and not found(engine, "heron"))


def test_a_watched_log_that_never_rests_is_checked_in_full_too(engine, folder):
    append(log := folder / "app.log", "first heron\n" + LINE * 150_000)
    engine.add_folder(folder)
    engine.watch()
    engine.add_folder(folder)
    with open(log, "r+") as file:
        file.write("FIRST EGRET")
        file.seek(0, 2)
        file.write(LINE)

    def grows_and_is_checked():
        append(log, LINE)
        time.sleep(0.5)
        return found(engine, "egret") and not found(engine, "heron")

    eventually(grows_and_is_checked, seconds=20)


def test_a_key_that_is_appended_bit_by_bit_stays_out(home, folder):
    log, index = folder / "app.log", SteppedIndexer(home)
    append(log, LINE * 3000)
    for text in ("", LINE * 290, armoured()[:90], armoured()[90:], *[LINE * 20] * 40):
        append(log, text)
        index.catch_up(folder)
        assert CANARY.encode() not in bytes_on_disk(home)


def test_marking_one_message_as_read_indexes_one_message(engine, home, folder, indexed_characters):
    mailbox, index = folder / "inbox.mbox", SteppedIndexer(home)
    mailbox.write_text("".join(map(message, range(200))))
    index.catch_up(folder)
    for edit in (
        lambda text: text.replace(message(3), message(3, "Status: RO\n")),
        lambda text: text + message(200),
    ):
        indexed_characters.clear()
        mailbox.write_text(edit(mailbox.read_text()))
        index.catch_up(folder)
        assert len(list(filter(None, indexed_characters))) == 2

    assert engine.search('"some words"').total == 201
    assert engine.openable_path(engine.search("file150").hits[0]).read_text() == "file150"


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(0, 5), max_size=6), min_size=2, max_size=4))
def test_an_edited_mailbox_equals_a_fresh_one(versions):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name).resolve() / "files").mkdir()
        index = SteppedIndexer(folder.with_name("edited"))
        for numbers in versions:
            (folder / "inbox.mbox").write_text("".join(map(message, numbers)))
            index.catch_up(folder)
        SteppedIndexer(folder.with_name("fresh")).catch_up(folder)
        with (
            Engine.open(folder.with_name("edited")) as edited,
            Engine.open(folder.with_name("fresh")) as fresh,
        ):
            for query in ("words", "file*", "inbox", "size:>=0"):
                ours, theirs = (
                    [(h.member, h.score, h.size) for h in each.search(query, order="name").hits]
                    for each in (edited, fresh)
                )
                assert ours == theirs
            assert (edited.check(), index.catch_up(folder)) == ([], [])


def test_a_better_reader_of_another_format_leaves_grown_files_alone(home, folder, monkeypatch):
    index = SteppedIndexer(home)
    for _ in range(3):
        append(folder / "app.log", LINE * 40_000)
        append(folder / "inbox.mbox", message(1))
        index.catch_up(folder)
    improve_readers(monkeypatch, "pdf")

    assert index.catch_up(folder) == []


def test_a_file_that_lost_some_rows_is_read_again(engine, home, folder):
    append(folder / "app.log", LINE * 250_000)
    SteppedIndexer(home).catch_up(folder)
    (home / "index/segments" / snapshot_of(home).manifest.segments[-1].name).unlink()

    assert SteppedIndexer(home).catch_up(folder) == ["app.log"]
    assert contents(engine) == on_disk(folder)


def test_a_file_that_keeps_growing_rests_longer_and_longer(monkeypatch):
    root, clock, readings = Root("/", lambda: None), [0.0], []
    monkeypatch.setattr("time.monotonic", lambda: clock[0])
    for second in range(1, 601):
        clock[0] = second
        root.look_again(["/app.log"])
        clock[0] += 0.5
        if root.take_hints():
            root.rest("/app.log", 0, has_grown=True)
            readings.append(second)

    assert readings[:8] == list(range(1, 9)) and len(readings) < 60 and readings[-1] - readings[-2] <= 31


def test_a_change_to_an_outlook_data_file_indexes_that_message(engine, home, folder, indexed_characters):
    def item(word):
        return Item(
            {0x37: "Notes", 0x1000: f"some words {word}"}, attachments={"a.txt": f"file{word}".encode()}
        )

    index, items = SteppedIndexer(home), [item(number) for number in range(40)]
    for expected, edit in (
        (80, lambda: None),
        (2, lambda: items.append(item(40))),
        (2, lambda: items.__setitem__(3, item("edited"))),
        (0, items.pop),
    ):
        edit()
        indexed_characters.clear()
        (folder / "archive.pst").write_bytes(pst_of({"Inbox": items}))
        index.catch_up(folder)
        assert len(list(filter(None, indexed_characters))) == expected
        assert engine.search('"some words"').total == len(items)

    assert (found(engine, "file3 "), found(engine, "file40 "), engine.check()) == ([], [], [])
    assert engine.openable_path(engine.search("file25").hits[0]).read_text() == "file25"


def test_a_message_that_is_marked_as_deleted_in_place_goes(engine, home, folder):
    mailbox, index = folder / "Inbox", SteppedIndexer(home)
    for deleted in ((), (0,), (0, 2), (0, 1, 2), (1,)):
        statuses = (f"X-Mozilla-Status: 000{9 if number in deleted else 1}\n" for number in range(3))
        mailbox.write_text("".join(map(message, range(3), statuses)))
        index.catch_up(folder)
        subjects = {hit.name for hit in engine.search('"some words"').hits}
        assert subjects == {f"number{number}.eml" for number in range(3) if number not in deleted}


def test_a_file_that_fails_while_its_pieces_are_compared_is_that_files_problem(
    home, folder, engine, monkeypatch
):
    class Failing(io.BytesIO):
        def read(self, size=-1):
            raise OSError(errno.EIO, "Input/output error")

    (path := folder / "big.log").write_text(LINE * 100_000)
    (indexer := SteppedIndexer(home)).catch_up(folder)
    append(path, LINE)
    monkeypatch.setattr(file_system, "stream", lambda handle: Failing(b"unread"))
    indexer.index()

    assert [problem.path for problem in engine.status().problems] == [str(path)]
