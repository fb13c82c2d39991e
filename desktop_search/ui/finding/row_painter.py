"""Paints the list's rows. It runs on every keystroke, so it makes as few calls into Qt as it can."""

from enum import StrEnum
from functools import lru_cache

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from desktop_search.records.extensions import extension_of
from desktop_search.records.results import Hit, Order
from desktop_search.ui.describing import date_of, size_of
from desktop_search.ui.finding import rows
from desktop_search.ui.finding.labels import Label, location_label, name_label, row_snippet, snippet_label
from desktop_search.ui.finding.line_painter import CUT_END, CUT_START, LinePainter
from desktop_search.ui.finding.rows import ListRow, PastSearch
from desktop_search.ui.look.icons import file_icon, outline
from desktop_search.ui.look.theme import SMALL, Colors, scaled_font
from desktop_search.ui.thumbnails import LARGE_SIZE, SMALL_SIDE, Thumbnail
from desktop_search.ui.wording import legible

INSET = 8
TILE_WIDTH = LARGE_SIZE.width() + 14
_PADDING, _ICON, _COMPACT_ICON, _TILE_ICON = 10, 32, 18, 56
_NARROWEST_FOLDER = 40


class Form(StrEnum):
    """A way for the list to show its hits."""

    ROOMY = "roomy"
    COMPACT = "compact"
    GRID = "grid"


class RowPainter:
    """The painter of the list's rows, for one set of colours."""

    def __init__(self, colors: Colors) -> None:
        self.order = Order.RELEVANCE
        """The corner of a row shows what the list is sorted by."""
        self.form = Form.ROOMY
        self._colors = colors
        self._text, self._muted, self._accent = map(QColor, (colors.text, colors.muted, colors.accent_text))
        self._strong, self._plain, self._small, self._heading = (
            LinePainter(scaled_font(scale, weight), colors)
            for scale, weight in (
                (1, QFont.Weight.DemiBold),
                (1, QFont.Weight.Normal),
                (SMALL, QFont.Weight.Normal),
                (SMALL, QFont.Weight.DemiBold),
            )
        )
        self._line = self._strong.metrics.height() + 2
        self._ascent = self._strong.metrics.ascent()
        self._letter_width = self._small.metrics.averageCharWidth()
        self._file_icon = lru_cache(maxsize=256)(file_icon)
        self.heading_height = self._line + 12
        self._heights = {
            Form.ROOMY: 3 * self._line + 14,
            Form.COMPACT: self._line + 8,
            Form.GRID: LARGE_SIZE.height() + 2 * self._line + 18,
        }

    @property
    def hit_height(self) -> int:
        return self._heights[self.form]

    def height_of(self, row: ListRow) -> int:
        body = self.hit_height if isinstance(row.item, Hit) else min(self._line + 14, self.hit_height)
        return body - self._line * row.is_brief + (self.heading_height if row.heading else 0)

    def paint_heading(self, painter: QPainter, heading: str, top: int) -> None:
        painter.setPen(self._muted)
        self._heading.draw(painter, Label(heading), INSET + _PADDING, top + 9 + self._ascent)

    def paint_frame(self, painter: QPainter, box: QRect, is_selected: bool, is_outlined: bool) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._accent if is_outlined else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self._colors.selection) if is_selected else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 1.5, -0.5, -0.5), 7, 7)

    def paint(self, painter: QPainter, box: QRect, row: ListRow, thumbnail: Thumbnail | None) -> None:
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # or an Arabic name would flip its path
        left, top, right = box.x() + _PADDING, box.y(), box.right() - _PADDING
        if isinstance(hit := row.item, PastSearch):
            self._paint_search(painter, hit, left, top + (box.height() - self._line) // 2 + 1, right)
        elif self.form is Form.ROOMY:
            self._paint_icon(painter, hit, thumbnail, left, top + 10, _ICON)
            self._paint_roomy(painter, row, hit, left + _ICON + _PADDING, top + 8 + self._ascent, right)
        elif self.form is Form.COMPACT:
            icon_top = top + (box.height() - _COMPACT_ICON) // 2 + 1
            self._paint_icon(painter, hit, thumbnail, left, icon_top, _COMPACT_ICON)
            self._paint_compact(painter, row, hit, left + _COMPACT_ICON + 8, top + 5 + self._ascent, right)
        else:
            self._paint_tile(painter, row, hit, thumbnail, box)

    def _paint_search(self, painter: QPainter, search: PastSearch, left: int, top: int, right: int) -> None:
        ratio, is_roomy = painter.device().devicePixelRatioF(), self.form is Form.ROOMY
        icon = outline("saved" if search.is_saved else "recent", self._colors.muted, 16, ratio)
        painter.drawPixmap(left + (8 if is_roomy else 1), top + (self._line - 18) // 2, icon)
        left += _ICON + _PADDING if is_roomy else _COMPACT_ICON + 8
        painter.setPen(self._text)
        query = self._plain.fitted(Label(legible(search.query)), right - left, CUT_END)
        self._plain.draw(painter, query, left, top + self._ascent)

    def _paint_icon(
        self, painter: QPainter, hit: Hit, thumbnail: Thumbnail | None, left: int, top: int, side: int
    ) -> None:
        if thumbnail:
            grown = (SMALL_SIDE - _ICON) // 2 if side == _ICON else 0
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            box = QRect(left - grown, top - grown, side + 2 * grown, side + 2 * grown)
            painter.drawImage(box, thumbnail.small)
        else:
            extension = extension_of(hit.name) if side >= _ICON else ""  # it would be too small to read
            painter.drawPixmap(
                left, top, self._file_icon(hit.kind, extension, side, painter.device().devicePixelRatioF())
            )

    def _paint_roomy(
        self, painter: QPainter, row: ListRow, hit: Hit, left: int, first: int, right: int
    ) -> None:
        step, half = self._line - 1, (right - left) // 2
        last = first + step * (1 if row.is_brief else 2)
        painter.setPen(self._muted)
        painter.setFont(self._small.font)
        name_end = self._paint_note(painter, self._corner(hit), right, first, half)
        if not row.is_brief:
            end = self._paint_note(painter, rows.place_of(hit), right, first + step, half)
            end = self._paint_badge(painter, row, hit, end, first + step, half)
            end = self._paint_note(painter, rows.tags_of(hit), end, first + step, (end - left) // 2)
            self._small.draw(painter, self._small.fitted(location_label(hit), end - left), left, first + step)
        if hit.snippet and hit.snippet.text:
            painter.setPen(self._muted if row.is_brief else self._text)
            self._small.draw(painter, self._snippet(hit, right - left), left, last)
        else:
            self._small.draw(painter, Label(size_of(hit) or "Folder"), left, last)
        painter.setPen(self._text)
        self._strong.draw(painter, self._strong.fitted(name_label(hit), name_end - left), left, first)

    def _paint_compact(
        self, painter: QPainter, row: ListRow, hit: Hit, left: int, baseline: int, right: int
    ) -> None:
        """The name and the end of the folder, and then the snippet if it has a match."""
        painter.setPen(self._muted)
        painter.setFont(self._small.font)
        width, shows_snippet = right - left, bool(hit.snippet and hit.snippet.highlights)
        place = rows.place_of(hit) if shows_snippet and self.order is Order.RELEVANCE else ""
        right = self._paint_note(painter, place or self._corner(hit), right, baseline, width // 3)
        right = self._paint_badge(painter, row, hit, right, baseline, width // 3)
        if shows_snippet:
            middle = left + min(width // 2, (right - left) * 2 // 3)
            self._small.draw(painter, self._snippet(hit, right - middle), middle, baseline)
            right = middle - _PADDING
        name = self._plain.fitted(name_label(hit), right - left)
        if (start := left + self._plain.width_of(name.text) + 8) + _NARROWEST_FOLDER <= right:
            self._small.draw(
                painter, self._small.fitted(location_label(hit), right - start, CUT_START), start, baseline
            )
        painter.setPen(self._text)
        self._plain.draw(painter, name, left, baseline)

    def _paint_tile(
        self, painter: QPainter, row: ListRow, hit: Hit, thumbnail: Thumbnail | None, box: QRect
    ) -> None:
        middle, top, height = box.center().x() + 1, box.y() + 8, LARGE_SIZE.height()
        if thumbnail:
            size = thumbnail.large.deviceIndependentSize().toSize()
            corner = QPoint(middle - size.width() // 2, top + (height - size.height()) // 2)
            painter.drawImage(corner, thumbnail.large)
        else:
            self._paint_icon(
                painter, hit, None, middle - _TILE_ICON // 2, top + (height - _TILE_ICON) // 2, _TILE_ICON
            )
        baseline, badge = top + height + 6 + self._ascent, rows.badge_of(hit, row.remark)
        under = (Label(badge), self._accent) if badge else (Label(self._corner(hit)), self._muted)
        for label, color in ((name_label(hit), self._text), under):
            label = self._small.fitted(label, box.width() - 8)
            painter.setPen(color)
            self._small.draw(painter, label, middle - self._small.width_of(label.text) // 2, baseline)
            baseline += self._line - 2

    def _corner(self, hit: Hit) -> str:
        return size_of(hit) if self.order is Order.SIZE else date_of(hit, self.order is Order.DATE)

    def _snippet(self, hit: Hit, width: int) -> Label:
        return self._small.fitted(
            snippet_label(row_snippet(hit), max(width // self._letter_width, 8)), width, CUT_END
        )

    def _paint_badge(
        self, painter: QPainter, row: ListRow, hit: Hit, right: int, baseline: int, widest: int
    ) -> int:
        if badge := rows.badge_of(hit, row.remark):
            painter.setPen(self._accent)
            right = self._paint_note(painter, badge, right, baseline, widest)
            painter.setPen(self._muted)
        return right

    def _paint_note(self, painter: QPainter, text: str, right: int, baseline: int, widest: int) -> int:
        """Right-aligned. The small font must be set. Returns where the text to its left must end."""
        if not text:
            return right
        if (width := self._small.width_of(text)) > widest:
            text, width = self._small.metrics.elidedText(text, CUT_END, widest), widest
        painter.drawText(right - width, baseline, text)
        return right - width - _PADDING
