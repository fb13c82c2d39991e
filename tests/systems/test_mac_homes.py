"""A Mac's Library, apps and package documents, which are the same on whichever system reads them."""

import gzip
import shutil

from desktop_search.records.document import Kind
from tests.readers.making import zip_of
from tests.readers.making_iwork import keynote_parts, old_pages, pages_parts
from tests.stepped_indexer import SteppedIndexer
from tests.support import eventually, found, write_files


def test_of_a_library_only_the_cloud_and_chosen_mail_are_read_and_of_an_app_only_its_name(
    folder, home, engine
):
    left_out = (
        "Library/Application Support/Tool/state.txt",
        "Library/Preferences/tool.txt",
        "Library/loose.txt",
        "Library/Mail/V10/Inbox.mbox/Messages/mail.txt",
        "Applications/Plover.app/Contents/Resources/help.txt",
    )
    kept = (
        "Library/Mobile Documents/com~apple~CloudDocs/icloud.txt",
        "Library/CloudStorage/Dropbox/dropbox.txt",
        "Documents/Library/Preferences/books.txt",
        "code/com.example.app/source.txt",
    )
    write_files(folder, dict.fromkeys(left_out + kept, "heron"))
    write_files(folder, {"app.zip": zip_of({"Tool.app/Contents/packed.txt": "heron"})})
    indexer = SteppedIndexer(home)
    indexer.catch_up(folder)

    assert found(engine, "heron") == ["books.txt", "dropbox.txt", "icloud.txt", "source.txt"]
    assert found(engine, "plover") == ["Plover.app"]
    assert "a Mac's Library" in engine.why(folder / left_out[0]).sentence
    assert "Mac apps" in engine.why(folder / left_out[-1]).sentence
    indexer.catch_up(folder / "Library/Mail")
    assert "mail.txt" in found(engine, "heron")
    indexer.catch_up(folder / "Library")
    assert "state.txt" in found(engine, "heron")


def test_a_package_document_is_one_hit_that_follows_its_saves(folder, engine):
    files = {
        "Report.pages/Index.zip": zip_of(pages_parts("heron one")),
        "Report.pages/Data/caption.txt": "heron",
        "Talk.key/Index.zip": zip_of(keynote_parts(("heron two", "notes"))),
        "Old.pages/index.xml.gz": gzip.compress(old_pages("heron three")),
        "Memo.rtfd/TXT.rtf": r"{\rtf1 heron four}",
        "site.pages/about.txt": "heron",
    }
    engine.watch()
    engine.add_folder(write_files(folder, files))

    assert {hit.name: hit.kind for hit in engine.search("heron").hits} == {
        "Report.pages": Kind.DOCUMENT,
        "Talk.key": Kind.PRESENTATION,
        "Old.pages": Kind.DOCUMENT,
        "Memo.rtfd": Kind.DOCUMENT,
        "about.txt": Kind.TEXT,
    }
    assert not engine.status().problems
    assert (
        "Report.pages is indexed and up to date"
        in engine.why(folder / "Report.pages/Data/caption.txt").sentence
    )
    write_files(folder, {"New.pages/Index.zip": zip_of(pages_parts("plover"))})
    eventually(lambda: found(engine, "plover") == ["New.pages"])
    for word in ("curlew", "dunlin"):
        write_files(folder, {"New.pages/Index.zip": zip_of(pages_parts(word))})
        eventually(lambda word=word: found(engine, word) == ["New.pages"])
    (folder / "New.pages").rename(folder / "Renamed.pages")
    eventually(lambda: found(engine, "dunlin") == ["Renamed.pages"])
    shutil.rmtree(folder / "Renamed.pages")
    eventually(lambda: not found(engine, "dunlin"))
