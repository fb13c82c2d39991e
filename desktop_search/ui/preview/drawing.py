"""Has the worker draw a hit's page, and gathers what lies on it. Never on the GUI thread."""

from PySide6.QtGui import QImage

from desktop_search.drawing.pictures import PageText, PictureRequest, Pictures
from desktop_search.records.document import Kind
from desktop_search.records.results import Hit
from desktop_search.ui.preview.hit_text import HitText
from desktop_search.ui.preview.letters import Caret, PageLetters
from desktop_search.ui.preview.page_view import DrawnPage


def draw_page(pictures: Pictures, hit: Hit, hit_text: HitText, page: int, width: int) -> DrawnPage:
    stored = hit_text.page(page)
    if hit.kind is Kind.PDF:
        request = PictureRequest(hit.path, hit.member, width, page, PageText(stored.text, stored.highlights))
    else:
        request = PictureRequest(hit.path, hit.member, width, frame=page)
    picture = pictures.draw(request)
    image = QImage(picture.rgba, picture.width, picture.height, QImage.Format.Format_RGBA8888)
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)  # Qt paints this fastest
    scanned_marks, scanned_text, scanned_boxes = hit_text.scanned(page)
    marks = dict(enumerate(picture.marks, stored.first_match)) | scanned_marks
    letters = PageLetters(scanned_text + picture.letters, scanned_boxes + picture.letter_boxes)
    return DrawnPage(page, image, picture.page_count, marks, letters, width)


def text_between(hit_text: HitText, start: Caret, end: Caret) -> str:
    """The pages in between may never have been drawn, so theirs is the stored text."""
    if start.page == end.page:
        return start.letters.copy(start.offset, end.offset)
    between = (hit_text.page(page).text for page in range(start.page + 1, end.page))
    return "\n".join([start.letters.copy(start.offset, None), *between, end.letters.copy(0, end.offset)])
