"""A file compressed alone is one hit, which opens as its content."""

import gzip

from desktop_search.opening.hits import unpacked
from tests.readers.making import tar_of, zip_of
from tests.stepped_indexer import SteppedIndexer
from tests.support import write_files


def test_it_opens_as_an_unpacked_copy_and_an_archive_as_itself(engine, home, folder):
    packed = gzip.compress(b"boiler")
    files = {"changelog.txt.gz": packed, "a.zip": zip_of({"changelog.md.gz": packed})}
    SteppedIndexer(home).catch_up(
        write_files(folder, files | {"b.tar.gz": gzip.compress(tar_of({"c": "d"}))})
    )

    copies = [engine.openable_path(unpacked(hit)) for hit in engine.search("changelog").hits]
    assert sorted((copy.name, copy.read_text()) for copy in copies) == [
        ("changelog.md", "boiler"),
        ("changelog.txt", "boiler"),
    ]
    (archive,) = engine.search("ext:tar.gz type:archive").hits
    assert engine.openable_path(unpacked(archive)) == folder / "b.tar.gz"
