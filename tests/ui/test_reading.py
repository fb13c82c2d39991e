"""Reading a hit in the preview: its passages, its size, its grid, and selecting in it."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QFont
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_search.records.results import PreviewSection
from desktop_search.search.passages import Passages
from desktop_search.ui.preview.grid import column_letters, grid_of
from desktop_search.ui.preview.letters import PageLetters
from desktop_search.ui.preview.page_view import placed
from tests.readers.making import mail_of, parts_of, sample, zip_of
from tests.ui.driving import pdf_of


def docx_of(heading, text, table):
    def paragraph(words, style="Normal"):
        return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{words}</w:t></w:r></w:p>'

    rows = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells) for cells in table)
    body = paragraph(heading, "Heading1") + paragraph(text)
    body += f"<w:tbl><w:tr>{'</w:tr><w:tr>'.join(rows)}</w:tr></w:tbl>"
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return zip_of(parts_of(sample("letter.docx")) | {"word/document.xml": document})


def listed(user):
    model = user.preview.passages.table.model()
    return [model.index(row).data() for row in range(min(model.rowCount(), 5))]


def copied(user, *keys):
    QApplication.clipboard().clear()
    user.press(*keys, "Ctrl+C")
    user.wait(QApplication.clipboard().text)
    return QApplication.clipboard().text()


def shown(user, query, name):
    user.search(query)
    user.wait(lambda: user.preview.views.shown and user.preview.views.shown[0].name == name and user.counter)
    user.settle()


def test_passages_are_listed_chosen_enlarged_and_copied_from_a_book(start):
    filler = "Reeds and rushes stand along the bank of the river.\n" * 3
    pages = [f"{filler}Page {number} has a heron.\n{filler}" for number in range(1, 61)]
    pages[19] = f"{filler}A heron that is almost grey.\n{filler}"
    pages[39] = f"{filler}The grey heron waits.\nIt eats fish.\nLast line"
    user = start({"book.pdf": pdf_of(pages)})
    shown(user, "grey heron ", "book.pdf")
    assert user.counter == "page 40 · passage 40 of 60"

    user.press("F4")
    best = ["page 40: The grey heron waits.", "page 20: A heron that is almost grey."]
    user.wait(lambda: listed(user)[:3] == [*best, "page 1: Page 1 has a heron."])
    user.press("Down")
    user.wait(lambda: user.preview.place() == (20, None) and 20 in user.preview.pages.sheets)
    user.press("Right")
    user.wait(lambda: user.preview.passages.table.currentIndex().row() == 19)
    user.press("End")
    user.wait(lambda: user.counter == "page 60 · passage 60 of 60")
    user.press("Left")
    user.settle()
    user.press("F3")  # it follows the list, from the worst round to the best
    user.wait(lambda: user.counter.startswith("page 40"))
    user.press("Esc")
    assert user.preview.passages.isHidden() and user.box.hasFocus() and user.box.text() == "grey heron "

    view = user.preview.pages
    user.settle()
    width = view.sheets[40].image.width()
    user.press(*["Ctrl+="] * 5)
    user.wait(lambda: view.sheets[40].image.width() == pytest.approx(2 * width, abs=2))
    assert view.viewport().rect().contains((view.current_box().center() - view.scrolled).toPoint())
    text = placed(view.sheets[40].letters.bounds, view.box_of(40)).translated(-view.scrolled)
    assert text.left() <= 17, "an empty margin is in view while the lines are cut off"
    assert copied(user, "F6", "Ctrl+Shift+Right", "Ctrl+Shift+Right") == "grey heron"
    assert copied(user, "Home", "Shift+Down", "Shift+End") == "The grey heron waits.\nIt eats fish."
    user.press("Ctrl+0")
    user.settle()
    assert copied(user, "Ctrl+A").endswith("eats fish.\nLast line")
    word = (view.current_box().center() - view.scrolled).toPoint()
    QTest.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=word)
    assert copied(user) == "grey"

    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(2, word.y()))
    view.verticalScrollBar().setValue(round(view.box_of(44).top()))
    user.wait(lambda: 44 in view.sheets)
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton)
    corner = view.viewport().rect().bottomRight()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, corner)
    text = copied(user)
    assert text.startswith("The grey heron") and all(f"Page {page} has" in text for page in range(41, 45))

    user.press("Ctrl+-")
    user.type("x")
    assert user.box.text() == "grey heron x"
    user.settle()
    user = start()
    shown(user, "grey heron ", "book.pdf")
    view = user.preview.pages
    user.wait(lambda: 40 in view.sheets)
    width = view.box_of(40).width()
    user.press("Ctrl+0")
    assert width == pytest.approx(0.9 * view.box_of(40).width(), abs=2)


def test_tables_documents_and_messages_keep_their_shape(start, opener):
    rows = [f'{number};"Smith; J";{number},50' for number in range(2, 6000)]
    rows[3998] = '4000;"the\nheron";=1+1'
    files = {
        "ledger.csv": "\r\n".join(["id;payee;amount", *rows]),
        "sheet.xlsx": sample("sheet.xlsx"),
        "code.py": "\tosprey = 1",
        "rent.docx": docx_of("Terms", "Rent", [("Key", "15"), ("Deposit on signing", "1200")]),
        "quote.eml": mail_of("The chimney", "Sweep", {"price.txt": "ninety", "terms.txt": "cash"}),
    }
    user = start(files)
    shown(user, "heron ", "ledger.csv")
    grid, text = user.preview.views.grid, user.preview.text
    cells = grid.cells
    assert grid.current_cell.text() == "B4000 · the heron" and len(cells.grid.rows) < 3000
    assert cells.viewport().rect().contains(cells.visualRect(cells.currentIndex()))
    assert cells.model().headerData(2, Qt.Orientation.Horizontal) == "amount"
    assert copied(user, "F6", "Shift+Up", "Shift+Right") == 'Smith; J\t3999,50\n"the\nheron"\t\'=1+1'
    while not cells.grid.is_first:
        top = cells.grid.lines[0]
        user.press("Ctrl+Home")
        user.settle()
        assert grid.current_cell.text().startswith(f"A{top} ") and cells.grid.lines[0] < top
    user.press("Esc", "Ctrl+T")
    user.wait(text.isVisible)
    user.press("F6", "Ctrl+A")
    assert user.message.startswith("Selected only the part")
    user.press("Ctrl+T")

    shown(user, "gasket ", "sheet.xlsx")
    assert grid.sheets.currentText() == "Parts" and grid.current_cell.text() == "A1 · gasket"
    user.press("F6", "Tab", "Up", "Up")
    user.wait(lambda: cells.grid.sheet == 1)

    def at(words):
        return text.document().find(words)

    shown(user, "osprey ", "code.py")
    shown(user, "deposit ", "rent.docx")
    lefts = [
        text.cursorRect(at(number)).x() - text.fontMetrics().horizontalAdvance(number)
        for number in ("15", "1200")
    ]
    assert lefts[0] == pytest.approx(lefts[1], abs=2)
    size = text.font().pointSizeF()
    assert at("Terms").charFormat().fontPointSize() > size > at("Rent").charFormat().fontPointSize()
    user.press("Ctrl+=", "Ctrl+=")
    assert text.font().pointSizeF() == pytest.approx(1.25 * size)
    assert copied(user, "F6", "Shift+End") == "Deposit on signing\t1200"

    shown(user, "chimney ", "quote.eml")
    assert [each.cursor.selectedText() for each in text.extraSelections()] == ["chimney"]
    assert "Subject:\tSweep\nDate:\t" in text.toPlainText() and "March 2024" in text.toPlainText()
    assert at("From:").charFormat().fontWeight() > QFont.Weight.Normal
    user.press("F6")
    user.tab_to("Attachments")
    user.press("Right", "Return")
    user.wait(lambda: opener.opened and opener.opened[0].endswith("terms.txt"))

    user.press("Esc", "Ctrl+I")
    user.wait(user.preview.header.ranking.isVisible)
    user.press("Esc")
    user.wait(user.preview.header.ranking.isHidden)
    assert user.box.text() == "chimney "
    user.settle()
    user = start()
    shown(user, "chimney ", "quote.eml")
    assert user.preview.text.font().pointSizeF() == pytest.approx(1.25 * size)


@pytest.mark.parametrize("step", [(0.1, 0), (-0.1, 0), (0, 0.1), (0, -0.1)])
def test_the_caret_starts_at_the_marked_word_whichever_way_it_runs_and_whatever_crosses_it(step):
    word = [(0.5 + step[0] * at, 0.5 + step[1] * at, 0.1, 0.1) for at in range(4)]
    letters = PageLetters("x\nmill", [word[-1], (0, 0, 0, 0), *word])
    assert letters.start_of(QRectF(*word[0]).united(QRectF(*word[-1]))) == 2
    assert letters.start_of(QRectF(0, 0, 0.1, 0.1)) is None


def test_a_workbook_opens_at_its_first_sheet_with_cells(start):
    parts = parts_of(sample("sheet.xlsx"))
    del parts["xl/worksheets/_rels/sheet1.xml.rels"]

    def emptied(*sheets):
        return zip_of(parts | {f"xl/worksheets/sheet{sheet}.xml": "<worksheet/>" for sheet in sheets})

    user = start({"chart.xlsx": emptied(1), "blank.xlsx": emptied(1, 2, 3)})
    user.search("name:chart ")
    user.wait(lambda: user.preview.views.grid.isVisible() and user.preview.views.grid.cells.grid.sheet == 3)
    user.search("name:blank ")
    user.wait(lambda: user.preview.message.text() == "Its cells are all empty.")


def passages_of(words):
    """Each match is a position and the number of the query's word that stands there."""
    starts, labels = np.array(list(words)), np.array(list(words.values()), np.uint64)
    passages = Passages(starts, starts + 1, np.uint64(1) << labels, [1, 3], best_match=0)
    return [starts[passages.matches(each)].tolist() for each in passages.best_first]


def test_a_passage_ends_at_a_gap_or_a_repeat_and_rarer_closer_words_lead():
    words = {0: 0, 5: 0, 100: 1, 200: 0, 210: 1, 215: 0, 216: 1}
    assert passages_of(words) == [[0], [215, 216], [200, 210], [100], [5]]
    assert passages_of({0: 0} | dict.fromkeys(range(13, 66, 13), 1)) == [[0, 13, 26, 39], [52, 65]]


def grid_from(text, highlights=(), is_workbook=False):
    part = PreviewSection(text, list(highlights), 7, 1, 1)
    return grid_of(part, part, is_workbook, is_last=True)


@pytest.mark.parametrize(
    "text", ['a,b\n"1,5",x', "a;b\n1,5;x", "a\tb\n1,5\tx", "a|b\n1,5|x", "sep=;\na;b\n1,5;x", "a;b,c\n1,5;x"]
)
def test_any_usual_separator_parts_the_cells(text):
    assert grid_from(text).rows[-1] == ["1,5", "x"]


def test_a_phrase_is_marked_across_cells_and_notes_have_no_row():
    grid = grid_from("Birds\n\n\tgrey\theron\n \nA heron", [(8, 18), (23, 28)], is_workbook=True)
    assert grid.marks == {(1, 1): [(0, 4, 7)], (1, 2): [(0, 5, 7)], (3, 0): [(2, 7, 8)]}
    assert grid.numbers == [1, 2, None, None]
    assert [column_letters(each) for each in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]
