"""Draws one line of text in one font, shortened to fit and with its matches marked."""

import os
from functools import lru_cache

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption

from desktop_search.ui.finding.labels import Label, joined
from desktop_search.ui.look.theme import Colors
from desktop_search.ui.wording import utf16_length

CUT_END, CUT_MIDDLE = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle
CUT_START = Qt.TextElideMode.ElideLeft
_ELLIPSIS = Label("…")
_REMEMBERED = 256
_LEAD = 8
"""The letters that are kept before a match, when the start of a line gives way to it."""


class LinePainter:
    """A font, and the look of a match. The other text takes the colour of the painter's pen."""

    def __init__(self, font: QFont, colors: Colors) -> None:
        self.font = font
        self.metrics = QFontMetrics(font)
        # Most rows were on show a keystroke ago, or a frame ago.
        self._elide = lru_cache(_REMEMBERED)(self.metrics.elidedText)
        self.width_of = lru_cache(_REMEMBERED)(self.metrics.horizontalAdvance)
        self._one_line = QTextOption()
        self._one_line.setWrapMode(QTextOption.WrapMode.NoWrap)
        self._one_line.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        self._mark = QTextCharFormat()
        self._mark.setBackground(QColor(colors.mark))
        self._mark.setForeground(QColor(colors.text))

    def fitted(self, label: Label, width: int, cut: Qt.TextElideMode = CUT_MIDDLE) -> Label:
        """The cut moves if it would take the first match."""
        short = self._elided(label, width, cut)
        if label.marks and not short.marks and (start := label.marks[0][0] - _LEAD) > 0:
            return self._elided(joined("", _ELLIPSIS, label.part(start)), width, CUT_END)
        return short

    def baseline_in(self, box: QRect) -> int:
        """The baseline of a line that stands in the middle of the box."""
        return box.top() + (box.height() - self.metrics.height()) // 2 + self.metrics.ascent()

    def draw(self, painter: QPainter, label: Label, left: int, baseline: int) -> None:
        if not label.marks:
            painter.setFont(self.font)
            painter.drawText(left, baseline, label.text)
            return
        layout = QTextLayout(label.text, self.font)
        layout.setTextOption(self._one_line)
        layout.setFormats([self._marked(label.text, start, end) for start, end in label.marks])
        layout.setCacheEnabled(True)  # or it is shaped twice
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        layout.draw(painter, QPointF(left, baseline - line.ascent()))

    def _elided(self, label: Label, width: int, cut: Qt.TextElideMode) -> Label:
        text = self._elide(label.text, cut, width)
        if text == label.text:
            return label
        if cut == CUT_END:
            return Label(text, label.part(0, len(text) - 1).marks)
        head = len(os.path.commonprefix([text, label.text]))  # noqa: RUF071, as these are no paths
        tail = max(0, len(text) - head - 1)
        return Label(
            text, joined("", label.part(0, head), _ELLIPSIS, label.part(len(label.text) - tail)).marks
        )

    def _marked(self, text: str, start: int, end: int) -> QTextLayout.FormatRange:
        marked = QTextLayout.FormatRange()
        marked.start, marked.length = utf16_length(text[:start]), utf16_length(text[start:end])
        marked.format = self._mark
        return marked
