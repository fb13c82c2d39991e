"""Scrolls through a PDF's pages, or shows one picture. Only what is in view is drawn and kept."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from desktop_search.drawing.pictures import Box
from desktop_search.ui.look.theme import LIGHT, Theme
from desktop_search.ui.preview.focus import make_tab_stop
from desktop_search.ui.preview.letters import PageLetters

_GAP = 16
_RESIZE_MS = 120
_WIDEST = 2600
"""In pixels. A page that is enlarged further is stretched, which bounds its memory."""


@dataclass
class DrawnPage:
    """A page's image, with its marks and letters."""

    number: int
    image: QImage
    count: int
    marks: dict[int, list[Box]]
    """The boxes of each match, by its number."""
    letters: PageLetters
    wanted_width: int


class PageView(QAbstractScrollArea):
    """A scrolling view of a PDF's pages, or of one picture.

    Every page gets a space shaped like the first one drawn, so no other has to be measured.
    """

    wanted = Signal(int)
    """Asks for a page, which `add` brings. One is asked for at a time."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.sheets: dict[int, DrawnPage] = {}
        self._is_picture = False
        self._count, self._shape = 0, 1.414
        self._target: int | None = None
        """The page to scroll to once it is drawn."""
        self._matches = range(0)
        self._zoom = 1.0
        self._is_waiting = False
        self._resized = QTimer(self, singleShot=True, interval=_RESIZE_MS)
        self._resized.timeout.connect(self._ask)
        make_tab_stop(self, "Preview pages")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)
        self.horizontalScrollBar().setSingleStep(24)

    @property
    def pixel_width(self) -> int:
        return max(64, min(round(self._slot().width() * self.devicePixelRatioF()), _WIDEST))

    @property
    def scrolled(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def set_zoom(self, zoom: float) -> None:
        """The current passage stays in view if it was, and otherwise the middle of the view does."""
        if zoom == self._zoom:
            return
        view, extent = QRectF(self.scrolled, self.viewport().size()), self._extent()
        mark = self.current_box()
        follows_mark = bool(mark and view.intersects(mark))
        middle = mark.center() if mark and follows_mark else view.center()
        self._zoom = zoom
        self._resized.start()
        self._set_range()
        across, down = self._extent().width() / extent.width(), self._extent().height() / extent.height()
        self.horizontalScrollBar().setValue(round(middle.x() * across - view.width() / 2))
        self.verticalScrollBar().setValue(round(middle.y() * down - view.height() / 2))
        if follows_mark:
            self._frame_passage()
        self.viewport().update()

    def current_box(self) -> QRectF | None:
        found = self.current_mark()
        return placed(found[1], self.box_of(found[0].number)) if found else None

    def current_mark(self) -> tuple[DrawnPage, QRectF] | None:
        """Where the current passage starts, in shares of its page, if that is drawn."""
        for sheet in self.sheets.values():
            for match, boxes in sorted(sheet.marks.items()):
                if boxes and match in self._matches:
                    return sheet, QRectF(*boxes[0])
        return None

    def reveal(self, box: QRectF, margin: int = 0) -> None:
        for bar, low, high in (
            (self.horizontalScrollBar(), box.left(), box.right()),
            (self.verticalScrollBar(), box.top(), box.bottom()),
        ):
            bar.setValue(round(min(max(bar.value(), high + margin - bar.pageStep()), low - margin)))

    def reset(self, is_picture: bool = False) -> None:
        self.sheets, self._count, self._is_picture = {}, 0, is_picture
        self._target, self._matches, self._is_waiting = None, range(0), False
        self.setAccessibleName("Preview picture" if is_picture else "Preview pages")
        self._set_range()
        self.viewport().update()

    def go_to(self, page: int, matches: range) -> None:
        self._target, self._matches = page, matches
        self._arrive()

    def add(self, sheet: DrawnPage) -> None:
        self._is_waiting = False
        self.sheets[sheet.number] = sheet
        if not self._count:
            self._count, self._shape = sheet.count, sheet.image.height() / sheet.image.width()
            self._set_range()
        self._arrive()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self._ask()

    def resizeEvent(self, event: QResizeEvent) -> None:
        bar = self.verticalScrollBar()
        share = bar.value() / (bar.maximum() + bar.pageStep())
        if self.sheets and event.size().width() != event.oldSize().width():
            self._resized.start()
        self._set_range()
        bar.setValue(round(share * (bar.maximum() + bar.pageStep())))
        self._ask()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(self._theme.colors.panel))
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform)
            painter.translate(-self.scrolled)
            for page in self._in_view():
                box = self.box_of(page)
                if not self._is_picture:
                    painter.fillRect(box.adjusted(-1, -1, 1, 1), QColor(self._theme.colors.edge))
                    painter.fillRect(box, QColor("white"))
                if sheet := self.sheets.get(page):
                    painter.drawImage(box, sheet.image)
                    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
                    self.paint_over(painter, sheet, box)
                    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)

    def paint_over(self, painter: QPainter, sheet: DrawnPage, page: QRectF) -> None:
        """The painter tints the page, like a highlighter."""
        for match, boxes in sheet.marks.items():
            color = QColor(LIGHT.current_mark if match in self._matches else LIGHT.mark)
            for box in boxes:
                painter.fillRect(placed(QRectF(*box), page).adjusted(-1.5, -2, 1.5, 2), color)

    def _arrive(self) -> None:
        if self._target and (sheet := self.sheets.get(self._target)):
            self._target, bar = None, self.verticalScrollBar()
            top = self.box_of(sheet.number).top() - _GAP
            if mark := self.current_box():
                top = max(top, mark.center().y() - bar.pageStep() / 2)
            bar.setValue(round(top))
            self._frame_passage()
            self.setAccessibleDescription(sheet.letters.copy(0, None))
        self.viewport().update()
        self._ask()

    def _frame_passage(self) -> None:
        """Centres the passage, but shows no margin at one side while text is cut off at the other."""
        if found := self.current_mark():
            (sheet, mark), half = found, self.viewport().width() / 2
            text, mark = (
                placed(box, self.box_of(sheet.number)) for box in (sheet.letters.bounds.united(mark), mark)
            )
            spare = max(0, text.width() / 2 + _GAP - half)
            middle = min(max(mark.center().x(), text.center().x() - spare), text.center().x() + spare)
            self.horizontalScrollBar().setValue(round(middle - half))

    def _ask(self) -> None:
        if self._is_waiting or self._resized.isActive():
            return
        pages = [self._target] if self._target else list(self._in_view())
        if pages:
            near = range(pages[0] - 1, pages[-1] + 2)
            self.sheets = {page: sheet for page, sheet in self.sheets.items() if page in near}
        for page in pages:
            if page not in self.sheets or self.sheets[page].wanted_width != self.pixel_width:
                self._is_waiting = True
                self.wanted.emit(page)
                return

    def _in_view(self) -> range:
        top, pitch = self.verticalScrollBar().value(), self._slot().height() + _GAP
        return range(int(top / pitch) + 1, min(self._count, int((top + self.height()) / pitch) + 1) + 1)

    def _slot(self) -> QSizeF:
        width = max(1, self.viewport().width() - 2 * _GAP + 6) * self._zoom
        height = max(1, self.height() - 2 * _GAP - 4) * self._zoom
        return QSizeF(width, height if self._is_picture else max(40, width * self._shape))

    def _extent(self) -> QSizeF:
        """The size of all the pages, with the gaps around them."""
        slot = self._slot()
        width = max(slot.width() + 2 * _GAP - 6, self.viewport().width())
        return QSizeF(width, self._count * (slot.height() + _GAP) + _GAP)

    def box_of(self, page: int) -> QRectF:
        slot = self._slot()
        size = slot
        if sheet := self.sheets.get(page):
            size = QSizeF(sheet.image.size()) / self.devicePixelRatioF()
            is_exact = abs(sheet.wanted_width - slot.width() * self.devicePixelRatioF()) < 1
            if self._is_picture:  # a small one is stretched only when the user asks
                size *= max(1, self._zoom)
            is_too_big = size.width() > slot.width() + 1 or size.height() > slot.height() + 1
            if is_too_big or not (self._is_picture or is_exact):
                size = size.scaled(slot, Qt.AspectRatioMode.KeepAspectRatio)
        left = (self._extent().width() + 6 - size.width()) / 2
        top = _GAP + (page - 1) * (slot.height() + _GAP) + (slot.height() - size.height()) / 2
        return QRectF(round(left), round(top), size.width(), size.height())  # whole pixels keep text sharp

    def _set_range(self) -> None:
        extent, view = self._extent(), self.viewport().size()
        for bar, length, room in (
            (self.horizontalScrollBar(), extent.width(), view.width()),
            (self.verticalScrollBar(), extent.height(), view.height()),
        ):
            bar.setPageStep(max(1, room))
            bar.setMaximum(max(0, round(length) - room))
            bar.setEnabled(bar.maximum() > 0)


def placed(box: QRectF, page: QRectF) -> QRectF:
    """From shares of a page to the view's own units."""
    across, down = page.width(), page.height()
    return QRectF(
        page.x() + box.x() * across, page.y() + box.y() * down, box.width() * across, box.height() * down
    )
