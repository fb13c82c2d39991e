"""Shows a spreadsheet: its cells, and under them the choice of sheet and the current cell in full."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from desktop_search.ui.look.controls import Line, column, row, rule
from desktop_search.ui.look.theme import Theme
from desktop_search.ui.preview.cell_table import CellTable
from desktop_search.ui.preview.focus import claim_keys
from desktop_search.ui.preview.grid import Grid, column_letters
from desktop_search.ui.wording import legible


class GridView(QWidget):
    """A spreadsheet's cells, above the choice of sheet and the current cell in full."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.cells = CellTable(theme)
        self.current_cell = Line("small")
        self.sheets = QComboBox()
        self.sheets.setAccessibleName("Sheet")
        self.sheets.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.sheets.setMinimumContentsLength(14)
        claim_keys(self.sheets)
        footer = row(self.current_cell, self.sheets, margins=(12, 5, 8, 5))
        footer.setStretch(0, 1)
        self.setLayout(column(self.cells, rule(), footer, spacing=0))
        self.setFocusProxy(self.cells)
        self.cells.selectionModel().currentChanged.connect(self._describe_cell)

    def name_sheets(self, names: Sequence[str]) -> None:
        self.sheets.clear()
        self.sheets.addItems([legible(name) or f"Sheet {number}" for number, name in enumerate(names, 1)])
        self.sheets.setVisible(len(names) > 1)

    def show_grid(self, grid: Grid, matches: range = range(0)) -> None:
        self.sheets.setCurrentIndex(grid.sheet - 1)
        self.cells.show_grid(grid, matches)
        self._describe_cell()

    def _describe_cell(self) -> None:
        grid, index = self.cells.grid, self.cells.currentIndex()
        if not index.isValid():
            self.current_cell.setText("This sheet is empty")
            return
        address = f"{column_letters(index.column())}{number}" if (number := grid.numbers[index.row()]) else ""
        self.current_cell.setText(
            legible(" · ".join(filter(None, (address, " ".join(index.data().split())))))
        )
