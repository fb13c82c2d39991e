"""The order of hits, and the marks in their names."""

import os

import pytest

from desktop_search.records.document import Document, Kind
from desktop_search.search.hits import without_copies
from desktop_search.segments.builder import FileCursor, SegmentBuilder
from desktop_search.segments.segment import Segment
from desktop_search.store.snapshot import Snapshot
from tests.readers.making import zip_of
from tests.support import found, write_files


def marked(text, highlights):
    return [text[start:end] for start, end in highlights]


def test_every_order_can_be_reversed_a_page_at_a_time(index):
    engine = index({f"a long shared beginning {n % 7} {n}.txt": "boiler " * (n % 5 + 1) for n in range(30)})

    for order in ("relevance", "date", "name", "size"):
        forward = [hit.name for hit in engine.search("boiler", 30, order=order).hits]
        pages = (engine.search("boiler", 4, offset=at, order=order, reverse=True) for at in range(0, 30, 4))
        assert [hit.name for page in pages for hit in page.hits] == forward[::-1], order


@pytest.mark.parametrize(
    ("query", "name", "in_title", "in_path"),
    [
        ("lease köln", "Flat leases.txt", ["leases"], ["Köln", "leases"]),
        ("taxes koln rent", "Flat leases.txt", [], ["Taxes", "Köln"]),
        ("boiler notes", "notes.md", ["Boiler"], ["notes"]),
        ("deed papers", "deed.txt", ["deed"], ["Papers", "deed"]),
    ],
)
def test_matches_are_marked_in_titles_names_and_folders(index, query, name, in_title, in_path):
    engine = index(
        {
            os.path.join("Taxes é", "in Köln", "Flat leases.txt"): "rent",
            "notes.md": "# Boiler care",
            os.path.join("Papers", "old.zip"): zip_of({"é/deed.txt": "signed"}),
        }
    )
    hit = next(hit for hit in engine.search(query).hits if hit.name == name)

    assert marked(hit.title, hit.title_highlights) == in_title
    assert marked(f"{hit.path}/{hit.member}", hit.path_highlights) == in_path


def test_in_a_sorted_list_a_folded_row_is_the_copy_that_has_that_place(index, folder):
    write_files(folder, {"Downloads/a.txt": "lease one", "kept/z.txt": "lease one", "m.txt": "lease two"})
    engine = index({})

    assert [hit.name for hit in engine.search("lease", order="name", fold_copies=True).hits] == [
        "a.txt",
        "m.txt",
    ]
    assert {hit.name for hit in engine.search("lease", fold_copies=True).hits} == {"z.txt", "m.txt"}


def test_pictures_with_the_same_words_are_copies_only_if_their_sizes_agree():
    builder = SegmentBuilder()
    for name, size in (("a.jpg", 100), ("b.jpg", 200), ("c.jpg", 100)):
        builder.add(FileCursor(name, size), Document("EXIT", kind=Kind.IMAGE))

    assert without_copies(Snapshot.of_segment(Segment.in_memory(builder.finish())), [0, 1, 2]) == [0, 1]


def test_the_same_relative_filter_follows_the_working_folder(index, folder, monkeypatch):
    engine = index({"a/one.txt": "lease", "b/two.txt": "lease"})

    for name, expected in (("a", ["one.txt"]), ("b", ["two.txt"])):
        monkeypatch.chdir(folder / name)
        assert found(engine, "lease in:.") == expected
