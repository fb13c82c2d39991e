"""Sets the list's rows out in the lines and columns of a table."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from desktop_search.records.results import Hit
from desktop_search.ui.finding.rows import ListRow, spoken, tooltip_of

Index = QModelIndex | QPersistentModelIndex
_SPOKEN_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class HitModel(QAbstractTableModel):
    """The rows, one to a line in a list and several in a grid. A heading starts a new line."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[ListRow] = []
        self.columns = 1
        self.starts: Sequence[int] = ()
        """The number of each line's first row."""

    def fill(self, rows: list[ListRow], columns: int) -> None:
        self.beginResetModel()
        self.rows, self.columns, self.starts = rows, columns, range(len(rows))
        if columns > 1:
            groups = [number for number, row in enumerate(rows) if row.heading or not number]
            ends = [*groups[1:], len(rows)]
            self.starts = [
                at for start, end in zip(groups, ends, strict=False) for at in range(start, end, columns)
            ]
        self.endResetModel()

    def line_of(self, number: int) -> int:
        return bisect_right(self.starts, number) - 1

    def numbers_in(self, line: int) -> range:
        return range(
            self.starts[line], self.starts[line + 1] if line + 1 < len(self.starts) else len(self.rows)
        )

    def index_of(self, number: int) -> QModelIndex:
        line = self.line_of(number)
        return self.index(line, number - self.starts[line])

    def number_at(self, index: Index) -> int:
        """The number of the row in a cell, or -1 for an empty cell."""
        if (line := index.row()) < 0:
            return -1
        if self.columns == 1:
            return line
        numbers, column = self.numbers_in(line), index.column()
        return numbers[column] if column < len(numbers) else -1

    def number_below(self, number: int, lines: int) -> int:
        """The row that many lines down, in the same column or as near to it as that line reaches."""
        line = self.line_of(number)
        numbers = self.numbers_in(max(0, min(line + lines, len(self.starts) - 1)))
        return numbers[min(number - self.starts[line], len(numbers) - 1)]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.starts)

    def columnCount(self, parent: Index | None = None) -> int:
        return self.columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if self.columns == 1 or self.number_at(index) >= 0 else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if (number := self.number_at(index)) < 0:
            return None
        if role in _SPOKEN_ROLES:
            return spoken(self.rows[number])
        if role == Qt.ItemDataRole.ToolTipRole and isinstance(hit := self.rows[number].item, Hit):
            return tooltip_of(hit)
        return None
