"""Pages, Keynote and Numbers, of both generations."""

import gzip
from datetime import datetime

import pytest

from desktop_search.readers import limits
from desktop_search.records.document import Kind, Unit
from tests.readers.making import WORDS, documents, problems_of, text_of, zip_of
from tests.readers.making_iwork import keynote_parts, numbers_parts, old_pages, old_xml, pages_parts


def only(name, content):
    (document,) = documents(name, content)
    assert document.problem is None
    return document


def test_pages_begins_with_its_body_and_has_tables_boxes_and_comments():
    parts = pages_parts("Dear\u2028tenant,\x04see\ufffcbelow", "In a box", [["Part", "Price"], ["Valve", 12]])
    assert only("a.pages", zip_of(parts)).text.splitlines() == [
        *("Dear", "tenant,", "see below"),
        *("Table 1", "Part\tPrice", "Valve\t12", "In a box", "A comment"),
    ]


def test_keynote_has_its_slides_in_order_and_no_prompts():
    talk = only("a.key", zip_of(keynote_parts(["First", "A note"], ["Second"])))
    assert talk.text == "First\nA note\nFixed footer\n\fSecond\n"
    assert (talk.unit, talk.headings) == (Unit.SLIDE, ["First", "Second"])


def test_numbers_shows_cells_in_their_formats_and_rows_in_order():
    sheets = {
        "Costs": [["Valve", 1234.5, -70, datetime(2024, 3, 5, 7, 48)]],
        "Log": [[f"row{number}"] for number in range(300)],
    }
    book = only("a.numbers", zip_of(numbers_parts(sheets)))
    costs, log = book.text.split("\f")
    assert costs.splitlines()[-1] == "Valve\t1,234.50\t-70\t5 March 2024 at 07:48"
    assert log.splitlines()[3:] == [f"row{number}" for number in range(300)]
    assert (book.unit, book.page_names) == (Unit.SHEET, ["Costs", "Log"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Index.zip", zip_of(pages_parts(WORDS))),
        (
            "a.pages",
            zip_of(
                {"a.pages/Index.zip": zip_of(pages_parts(WORDS)), "a.pages/Metadata/DocumentIdentifier": ""}
            ),
        ),
        ("index.xml", old_pages(WORDS)),
        ("a.pages", zip_of({"index.xml.gz": gzip.compress(old_pages(WORDS)), "QuickLook/Thumbnail.jpg": ""})),
    ],
    ids=["new index", "new package zipped", "old index", "old package zipped"],
)
def test_the_index_of_a_package_folder_is_the_document(name, content):
    document = only(name, content)
    assert (document.kind, document.text.splitlines()[0]) == (Kind.DOCUMENT, WORDS)
    assert "Lorem" not in document.text and "namespaces" not in document.text


def test_another_programs_index_is_an_archive():
    assert [each.member for each in documents("a.zip", zip_of({"index.xml": "<a/>"}))] == [None, "index.xml"]


def test_old_keynote_has_the_fixed_text_of_the_masters_in_use():
    def slide(tag, key, title, rest):
        heading = f"<key:title-placeholder><sf:p>{title}</sf:p></key:title-placeholder>"
        return f'<{tag} sfa:ID="{key}">{heading}{rest}</{tag}>'

    masters = "".join(
        slide("key:master-slide", key, "Prompt", f"<sf:p>{key}</sf:p>") for key in ("Used", "Spare")
    )
    notes = '<key:master-ref sfa:IDREF="Used"/><sf:p>Bo<sf:span>il</sf:span>er<sf:br/>care</sf:p>'
    slides = slide("key:slide", "a", "First", notes) + slide("key:slide", "b", "Second", "")
    talk = only(
        "index.apxl", old_xml("key:presentation", f"<key:theme-list>{masters}</key:theme-list>{slides}")
    )
    assert talk.text == "First\nUsed\nBoiler\ncare\n\fSecond\n"
    assert (talk.kind, talk.headings) == (Kind.PRESENTATION, ["First", "Second"])


def test_old_numbers_has_texts_numbers_dates_and_the_chosen_item_of_a_menu():
    menu = "".join(f'<sf:t sfa:ID="{item}"><sf:ct sfa:s="{item}"/></sf:t>' for item in ("Paid", "Open"))
    cells = (
        '<sf:t><sf:ct sfa:s="Valve"/></sf:t><sf:n sf:v="19.899999999999999"/><sf:d sf:cell-date="86400"/>'
        f'<sf:pm><sf:menu-choices>{menu}</sf:menu-choices><sf:proxied-cell-ref sfa:IDREF="Paid"/></sf:pm>'
    )
    sheet = f'<ls:workspace ls:workspace-name="Costs"><sf:datasource>{cells}</sf:datasource></ls:workspace>'
    book = only("index.xml", old_xml("ls:document", sheet))
    assert (book.page_names, book.text.splitlines()[-1]) == (["Costs"], "Valve\t19.9\t2001-01-02\tPaid")


def test_a_password_is_reported():
    assert problems_of("a.pages", zip_of({"Index/Document.iwa": "\1", ".iwph": "hint"})) == {
        None: "encrypted"
    }
    assert problems_of("Index.zip", zip_of({"Index/Document.iwa": "scrambled"})) == {None: "encrypted"}
    old = zip_of({"index.apxl": "scrambled"}).replace(b"\x08\0\0\x60", b"\x6b\x63\0\x60")  # the method
    assert problems_of("a.key", old) == {None: "encrypted"}


def test_a_text_that_fills_many_cells_counts_each_time(monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 100_000)
    book = zip_of(numbers_parts({"Log": [["boiler " * 1000]] * 200}))
    assert problems_of("a.numbers", book) == {None: "too large"}


def test_the_samples_of_new_tables_are_not_read_and_the_last_sheet_ends_its_word():
    sheet = '<ls:workspace ls:workspace-name="Costs"><sf:tabular-model sf:name="Gas"/></ls:workspace>'
    samples = '<ls:tabular-prototypes><sf:tabular-model sf:name="Unnamed"/></ls:tabular-prototypes>'
    content = zip_of({"index.xml": old_xml("ls:document", f"{sheet}{samples}<sf:p>footer</sf:p>")})
    assert text_of("a.numbers", content).split() == ["Costs", "Gas", "footer"]
