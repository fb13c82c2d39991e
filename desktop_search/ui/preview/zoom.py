"""How large the preview shows things."""

from collections.abc import Callable

from desktop_search.ui.memory import Memory

_PERCENTAGES = (50, 67, 80, 90, 100, 110, 125, 150, 175, 200, 250, 300)


class Zoom:
    """The size of one sort of view. With a key, it is remembered between runs."""

    def __init__(self, memory: Memory, key: str | None, *appliers: Callable[[float], object]) -> None:
        self._memory, self._key, self._appliers = memory, key, appliers
        kept = memory.layout.get(key or "")
        self.percentage = next((each for each in _PERCENTAGES if str(each) == kept), 100)

    def step(self, steps: int) -> None:
        """Zero steps mean the usual size."""
        index = max(0, min(_PERCENTAGES.index(self.percentage) + steps, len(_PERCENTAGES) - 1))
        self.percentage = _PERCENTAGES[index] if steps else 100
        if self._key:
            self._memory.keep_layout(**{self._key: str(self.percentage)})
        self.apply()

    def apply(self) -> None:
        for apply in self._appliers:
            apply(self.percentage / 100)
