"""The order of hits, and the marks in their names."""

import os

import pytest

from tests.readers.making import zip_of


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
