"""Paints the list's rows. It runs on every keystroke, so it makes as few calls into Qt as it can."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption

from desktop_search.records.results import Hit, Order, Snippet
from desktop_search.ui.describing import date_of, size_of
from desktop_search.ui.finding import rows
from desktop_search.ui.finding.rows import PastSearch, Row
from desktop_search.ui.look.icons import file_icon, outline
from desktop_search.ui.look.theme import SMALL, Colors, scaled_font
from desktop_search.ui.wording import legible, utf16_length

_INSET, _PADDING, _ICON = 8, 10, 32
_CUT_END, _CUT_MIDDLE = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle


class RowPainter:
    """For one set of colours."""

    def __init__(self, colors: Colors) -> None:
        self.order = Order.RELEVANCE
        """The corner of a row shows what the list is sorted by."""
        self._colors = colors
        self._text, self._muted, self._accent = map(QColor, (colors.text, colors.muted, colors.accent_text))
        self._name_font = scaled_font(1, QFont.Weight.DemiBold)
        self._font, self._small_font = scaled_font(1), scaled_font(SMALL)
        self._heading_font = scaled_font(SMALL, QFont.Weight.DemiBold)
        self._name_metrics, self._small_metrics = map(QFontMetrics, (self._name_font, self._small_font))
        self._line = self._name_metrics.height() + 2
        self._ascent = self._name_metrics.ascent()
        self._one_line = QTextOption()
        self._one_line.setWrapMode(QTextOption.WrapMode.NoWrap)
        self._one_line.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        self._mark = QTextCharFormat()
        self._mark.setBackground(QColor(colors.mark))
        self._file_icon = lru_cache(maxsize=256)(file_icon)
        self.hit_height = 3 * self._line + 14
        self._heading_height = self._line + 12

    def height_of(self, row: Row) -> int:
        body = self.hit_height if isinstance(row.item, Hit) else self._line + 14
        body -= self._line * row.is_brief
        return body + (self._heading_height if row.heading else 0)

    def paint(self, painter: QPainter, cell: QRect, row: Row, is_selected: bool, is_outlined: bool) -> None:
        left, top, right = cell.x() + _INSET, cell.y(), cell.right() - _INSET + 4
        painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # or an Arabic name would flip its path
        if row.heading:
            painter.setFont(self._heading_font)
            painter.setPen(self._muted)
            painter.drawText(left + _PADDING, top + 9 + self._ascent, row.heading)
            top += self._heading_height
        if is_selected or is_outlined:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self._accent if is_outlined else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._colors.selection) if is_selected else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(left, top + 1, right - left, cell.bottom() - top - 1, 8, 8)
        if isinstance(row.item, PastSearch):
            self._paint_search(painter, row.item, left + _PADDING, top + 8, right - _PADDING)
        else:
            self._paint_hit(painter, row, row.item, left + _PADDING, top + 8, right - _PADDING)

    def _paint_search(self, painter: QPainter, search: PastSearch, left: int, top: int, right: int) -> None:
        ratio = painter.device().devicePixelRatioF()
        icon = outline("saved" if search.is_saved else "recent", self._colors.muted, 16, ratio)
        painter.drawPixmap(left + 8, top + (self._line - 18) // 2, icon)
        left += _ICON + _PADDING
        painter.setFont(self._font)
        painter.setPen(self._text)
        query = self._name_metrics.elidedText(legible(search.query), _CUT_END, right - left)
        painter.drawText(left, top + self._ascent, query)

    def _paint_hit(self, painter: QPainter, row: Row, hit: Hit, left: int, top: int, right: int) -> None:
        ratio = painter.device().devicePixelRatioF()
        painter.drawPixmap(left, top + 2, self._file_icon(hit.kind, rows.extension_of(hit), _ICON, ratio))
        left += _ICON + _PADDING
        first, step = top + self._ascent, self._line - 1
        last = first + step * (1 if row.is_brief else 2)

        painter.setFont(self._small_font)
        painter.setPen(self._muted)
        corner = size_of(hit) if self.order is Order.SIZE else date_of(hit, self.order is Order.DATE)
        name_end = self._paint_note(painter, corner, right, first, (right - left) // 2)
        if not row.is_brief:
            self._paint_whereabouts(painter, hit, row.remark, left, first + step, right)

        if hit.snippet and hit.snippet.text:
            painter.setPen(self._muted if row.is_brief else self._text)
            self._paint_snippet(painter, hit.snippet, left, last, right - left)
        else:
            painter.drawText(left, last, size_of(hit) or "Folder")

        painter.setFont(self._name_font)
        painter.setPen(self._text)
        name = self._name_metrics.elidedText(rows.name_of(hit), _CUT_MIDDLE, name_end - left)
        painter.drawText(left, first, name)

    def _paint_whereabouts(
        self, painter: QPainter, hit: Hit, remark: str, left: int, baseline: int, right: int
    ) -> None:
        widest = (right - left) // 2
        right = self._paint_note(painter, rows.place_of(hit), right, baseline, widest)
        if badge := rows.badge_of(hit, remark):
            painter.setPen(self._accent)
            right = self._paint_note(painter, badge, right, baseline, widest)
            painter.setPen(self._muted)
        right = self._paint_note(painter, rows.tags_of(hit), right, baseline, (right - left) // 2)
        location = self._small_metrics.elidedText(rows.location_of(hit), _CUT_MIDDLE, right - left)
        painter.drawText(left, baseline, location)

    def _paint_note(self, painter: QPainter, text: str, right: int, baseline: int, widest: int) -> int:
        """Right-aligned. Returns where the text to its left must end."""
        if not text:
            return right
        if (width := self._small_metrics.horizontalAdvance(text)) > widest:
            text, width = self._small_metrics.elidedText(text, _CUT_END, widest), widest
        painter.drawText(right - width, baseline, text)
        return right - width - _PADDING

    def _paint_snippet(
        self, painter: QPainter, snippet: Snippet, left: int, baseline: int, width: int
    ) -> None:
        metrics = self._small_metrics
        text, marks = rows.snippet_line(snippet, width // metrics.averageCharWidth())
        text = metrics.elidedText(text, _CUT_END, width)
        shown = utf16_length(text.removesuffix("…"))
        layout = QTextLayout(text, self._small_font)
        layout.setTextOption(self._one_line)
        layout.setFormats([self._marked(at, min(length, shown - at)) for at, length in marks if at < shown])
        layout.setCacheEnabled(True)  # or it is shaped twice
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        layout.draw(painter, QPointF(left, baseline - line.ascent()))

    def _marked(self, start: int, length: int) -> QTextLayout.FormatRange:
        marked = QTextLayout.FormatRange()
        marked.start, marked.length, marked.format = start, length, self._mark
        return marked
