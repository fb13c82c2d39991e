"""A page's text with the place of every letter, and how a caret moves through it."""

import re
from bisect import bisect_right
from functools import reduce
from itertools import chain, groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from desktop_search.drawing.pictures import Box

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_WORD = re.compile(r"\w+")


class PageLetters:
    """A page's text, with a box for each letter.

    Boxes are in shares of the page. An index is a place between two letters.
    """

    def __init__(self, text: str, boxes: list[Box]) -> None:
        self.text, self._boxes = text, boxes
        self.lines = [range(*line.span()) for line in _LINE.finditer(text)]
        self._line_boxes = [self._bounds(line) for line in self.lines]
        self.bounds = reduce(QRectF.united, self._line_boxes, QRectF())

    def copy(self, start: int, end: int | None) -> str:
        text = self.text[start:end].replace("\r", "")
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")  # joins the pairs

    def index_at(self, point: QPointF) -> int:
        distances = [_distance(box, point) for box in self._line_boxes]
        least = min(distances)  # several can share it, as lines in forms and drawings overlap
        near = (line for line, distance in zip(self.lines, distances, strict=True) if distance == least)
        index = min(chain.from_iterable(near), key=lambda each: _distance(self._box(each), point))
        line = self.line_of(index)
        # Lines run in any direction, since a page may be turned or its script may run from the right.
        along = self._box(line[-1]).center() - self._box(line[0]).center() if len(line) > 1 else QPointF(1, 0)
        return index + (QPointF.dotProduct(point - self._box(index).center(), along) > 0)

    def start_of(self, mark: QRectF) -> int | None:
        """Where the text under a mark begins, whichever way it runs and whatever other text crosses it."""
        runs = (
            list(run)
            for line, bounds in zip(self.lines, self._line_boxes, strict=True)
            if bounds.intersects(mark)
            for is_under, run in groupby(
                (index for index in line if not self.text[index].isspace()),
                lambda index: mark.contains(self._box(index).center()),
            )
            if is_under
        )
        longest = max(runs, key=len, default=None)
        return longest[0] if longest else None

    def word_at(self, index: int) -> tuple[int, int]:
        return next(
            (word.span() for word in _WORD.finditer(self.text) if word.end() >= index), (index, index)
        )

    def line_of(self, index: int) -> range:
        return self.lines[self._line_number(index)]

    def step(self, index: int, way: int, by_word: bool) -> int | None:
        """A letter or a word on, or back. None past the page's edge. Likewise `step_line`."""
        if by_word:
            stops = [word.end() if way > 0 else word.start() for word in _WORD.finditer(self.text)]
        else:
            number = self._line_number(index)
            near = self.lines[max(0, number - 1) : number + 2]
            stops = [stop for line in near for stop in range(line.start, line.stop + 1)]
        return next((stop for stop in stops[::way] if (stop - index) * way > 0), None)

    def step_line(self, index: int, way: int) -> int | None:
        number = self._line_number(index)
        if not 0 <= number + way < len(self.lines):
            return None
        line = self.lines[number + way]
        return min(line.start + index - self.lines[number].start, line.stop)

    def caret_box(self, index: int) -> QRectF:
        number = self._line_number(index)
        line, bounds = self.lines[number], self._line_boxes[number]
        letter = self._box(max(line.start, min(index, line.stop - 1)))
        if letter.isEmpty() and index > line.start:  # a space that PDFium added
            return self.caret_box(index - 1).translated(self._box(index - 1).width(), 0)
        return QRectF(
            letter.left() if index < line.stop else letter.right(), bounds.top(), 0, bounds.height()
        )

    def boxes_between(self, start: int, end: int) -> list[QRectF]:
        """The boxes that cover a range of letters, one for each line."""
        parts = (range(max(start, line.start), min(end, line.stop)) for line in self.lines)
        return [
            box if part == line else self._bounds(part)
            for part, line, box in zip(parts, self.lines, self._line_boxes, strict=True)
            if part
        ]

    def _line_number(self, index: int) -> int:
        return max(0, bisect_right(self.lines, index, key=lambda line: line.start) - 1)

    def _box(self, index: int) -> QRectF:
        return QRectF(*self._boxes[index])

    def _bounds(self, letters: range) -> QRectF:
        if not (boxes := [box for box in self._boxes[letters.start : letters.stop] if box[2] and box[3]]):
            return self._box(letters.start)
        corner = QPointF(min(box[0] for box in boxes), min(box[1] for box in boxes))
        return QRectF(corner, QPointF(max(x + w for x, _, w, _ in boxes), max(y + h for _, y, _, h in boxes)))


class Caret(NamedTuple):
    """A place in a document's pages. It keeps its page's letters, which outlast the page's picture."""

    page: int
    offset: int
    letters: PageLetters


def _distance(box: QRectF, point: QPointF) -> float:
    across = max(box.left() - point.x(), point.x() - box.right(), 0)
    return across + 4 * max(box.top() - point.y(), point.y() - box.bottom(), 0)  # a line's own margin wins
