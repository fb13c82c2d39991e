"""Paints each cell of the list, and asks for the thumbnails that are in view."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractItemDelegate, QStyleOptionViewItem

from desktop_search.records.document import Kind
from desktop_search.records.results import Hit
from desktop_search.ui.finding.hit_model import HitModel, Index
from desktop_search.ui.finding.row_painter import INSET, Form
from desktop_search.ui.thumbnails import Thumbnails

if TYPE_CHECKING:
    from desktop_search.ui.finding.hit_list import HitList

_GLANCE_MS = 60
"""How often the thumbnails of the rows in view are asked for, while those keep changing."""


class HitDelegate(QAbstractItemDelegate):
    """The painter of a `HitList`'s cells."""

    def __init__(self, view: "HitList", model: HitModel, thumbnails: Thumbnails | None) -> None:
        super().__init__(view)
        self._view, self._model, self._thumbnails = view, model, thumbnails
        self._glance = QTimer(self, singleShot=True, interval=_GLANCE_MS)
        self._glance.timeout.connect(self._want_thumbnails)
        if thumbnails:
            thumbnails.added.connect(view.viewport().update)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, model, box = self._view, self._model, option.rect
        row_painter = view.row_painter
        if heading := model.rows[model.starts[index.row()]].heading:
            painter.save()
            painter.setClipRect(box)  # in a grid, each cell paints its stretch of the heading
            row_painter.paint_heading(painter, heading, box.y())
            painter.restore()
            box.setTop(box.y() + row_painter.heading_height)
        if (number := model.number_at(index)) < 0:
            return
        box.adjust(*((4, 0, 0, 0) if row_painter.form is Form.GRID else (INSET, 0, -4, 0)))
        row, is_current = model.rows[number], number == view.selected_number
        is_selected = row in view.selection if view.selection else is_current
        is_outlined = is_current and (bool(view.selection) or view.hasFocus())
        if is_selected or is_outlined:
            row_painter.paint_frame(painter, box, is_selected, is_outlined)
        thumbnail = None
        if self._thumbnails and isinstance(row.item, Hit) and row.item.kind is Kind.IMAGE:
            thumbnail = self._thumbnails.of(row.item, view.devicePixelRatioF())
            if not self._glance.isActive():
                self._glance.start()
        row_painter.paint(painter, box, row, thumbnail)

    def _want_thumbnails(self) -> None:
        view, model = self._view, self._model
        if self._thumbnails and model.rows and view.isVisible():
            first, last = max(0, view.rowAt(0)), view.rowAt(view.viewport().height())
            rows = model.rows[model.starts[first] : model.numbers_in(last).stop if last >= 0 else None]
            hits = [row.item for row in rows if isinstance(row.item, Hit)]
            self._thumbnails.want(hits, view.devicePixelRatioF())
