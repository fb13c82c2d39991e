"""Shows what a folder holds."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTableView

from desktop_search.records.results import Hit
from desktop_search.ui.finding.hit_list import HitList
from desktop_search.ui.finding.hit_model import Index
from desktop_search.ui.finding.rows import ListRow
from desktop_search.ui.look.theme import Theme


class ContentsView(HitList):
    """A list of what a folder holds."""

    chosen = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setAccessibleName("Folder contents")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setDragEnabled(False)
        self.setStyleSheet("QTableView { background: transparent; }")
        self.doubleClicked.connect(lambda index: self.chosen.emit(self.rows[index.row()].item))

    def show_contents(self, hits: list[Hit], keeps_place: bool) -> None:
        scrolled = self.verticalScrollBar().value() if keeps_place else 0
        self.show_rows([ListRow(hit, is_brief=True) for hit in hits], keeps_place=False)
        self.verticalScrollBar().setValue(scrolled)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        QTableView.mousePressEvent(self, event)  # without the list's selecting

    def currentChanged(self, current: Index, previous: Index) -> None:
        """Nothing here looks selected, because the keys act on the folder itself."""
