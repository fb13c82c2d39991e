"""Which of the list's hits are selected."""

from desktop_search.records.results import Hit, Match
from desktop_search.ui.finding.rows import ListRow


class Selection:
    """The hits that were selected with Shift or Ctrl. While it is empty, the current row stands for it.

    It knows rows by their keys, so it outlasts a refill of the list.
    """

    def __init__(self) -> None:
        self.is_all = False
        """Every full match, listed or not."""
        self._keys: set[object] = set()
        self._range: tuple[object, set[object]] | None = None
        """The row at which Shift was first held, and what was selected then."""

    def __bool__(self) -> bool:
        return self.is_all or bool(self._keys)

    def __contains__(self, row: ListRow) -> bool:
        if not isinstance(row.item, Hit):
            return False
        return row.item.match is Match.FULL and not row.is_detour if self.is_all else row.key in self._keys

    def clear(self) -> None:
        self.is_all, self._keys, self._range = False, set(), None

    def select_matches(self) -> None:
        self.clear()
        self.is_all = True

    def select_listed(self, rows: list[ListRow]) -> None:
        self.clear()
        self._keys = {row.key for row in rows}

    def hold(self, rows: list[ListRow], current: int) -> None:
        """Keeps what is selected, wherever the current row goes next."""
        self._range = None
        if not self:
            self._keys = {rows[current].key}

    def toggle(self, rows: list[ListRow], number: int) -> None:
        self.select_listed([row for row in rows if (row in self) != (row is rows[number])])

    def extend(self, rows: list[ListRow], current: int, number: int) -> None:
        if self.is_all:
            self.clear()
        anchor, earlier = self._range = self._range or (rows[current].key, self._keys)
        start = next((at for at, row in enumerate(rows) if row.key == anchor), current)
        self._keys = earlier | {row.key for row in rows[min(start, number) : max(start, number) + 1]}

    def keep_listed(self, rows: list[ListRow]) -> None:
        """Lets go of the files that no longer match."""
        if self._keys:
            self._keys = self._keys.intersection(row.key for row in rows)
