"""Small pictures of the hits in view. They stay in memory only, and only while their files are indexed."""

from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen

from desktop_search.drawing.pictures import PictureError, PictureRequest, Pictures
from desktop_search.engine.engine import Engine
from desktop_search.records.document import Kind
from desktop_search.records.results import Hit
from desktop_search.ui.lanes import Lane

SMALL_SIDE = 36
LARGE_SIZE = QSize(124, 96)
_MOST_BYTES = 32 << 20
_BYTES_OF_AN_ENTRY = 1024
_IDLE_SECONDS = 3


class Thumbnail(NamedTuple):
    """A hit's picture in two sizes."""

    small: QImage
    """The square in the middle, for a row."""
    large: QImage
    """The whole picture, for the grid."""


class _Subject(NamedTuple):
    """One version of one picture, on a screen of one sharpness."""

    path: str
    member: str | None
    modified: float
    size: int
    ratio: float

    @classmethod
    def of(cls, hit: Hit, ratio: float) -> "_Subject":
        return cls(hit.path, hit.member, hit.modified, hit.size, ratio)


class Thumbnails(QObject):
    """A cache, which a worker of its own fills one picture at a time so that the preview never waits."""

    added = Signal()

    def __init__(self, engine: Engine, lane: Lane, parent: QObject) -> None:
        super().__init__(parent)
        self.bytes_held = 0
        self._engine = engine
        self._lane = lane
        self._pictures = Pictures(idle_seconds=_IDLE_SECONDS)
        self._cache: OrderedDict[_Subject, Thumbnail | None] = OrderedDict()
        """The longest unseen first. None for a file that cannot be drawn: its preview says why."""
        self._wanted: list[_Subject] = []
        self._count_in_view = 0
        self._drawing: _Subject | None = None

    def of(self, hit: Hit, ratio: float) -> Thumbnail | None:
        return self._cache.get(_Subject.of(hit, ratio)) if hit.kind is Kind.IMAGE else None

    def want(self, hits: Sequence[Hit], ratio: float) -> None:
        """These are in view now. Any that were wanted before, and are not begun, are not made."""
        subjects = [_Subject.of(hit, ratio) for hit in hits if hit.kind is Kind.IMAGE]
        for subject in filter(self._cache.__contains__, subjects):
            self._cache.move_to_end(subject)
        self._count_in_view = len(subjects)
        self._wanted = [each for each in subjects if each not in self._cache and each != self._drawing]
        self._draw_next()

    def drop_departed(self) -> None:
        """Forgets the pictures of the files that have left the index."""

        def drop(are_indexed: list[bool]) -> None:
            for subject, is_indexed in zip(subjects, are_indexed, strict=True):
                if not is_indexed:
                    self._drop(subject)

        if subjects := [*self._cache, *filter(None, [self._drawing])]:
            places = [subject[:2] for subject in subjects]
            self._lane.run(
                lambda: self._engine.holds(places), drop, failed=lambda _: self.clear(), topic="departed"
            )

    def clear(self) -> None:
        self._lane.cancel("thumbnail")
        self._cache.clear()
        self._wanted, self._drawing, self.bytes_held = [], None, 0

    def close(self) -> None:
        self._pictures.close()

    def _draw_next(self) -> None:
        if self._wanted and not self._drawing:
            subject = self._drawing = self._wanted.pop(0)
            self._lane.run(
                lambda: self._draw(subject), self._add, failed=lambda _: self._add(None), topic="thumbnail"
            )

    def _draw(self, subject: _Subject) -> Thumbnail | None:
        if self._engine.holds([subject[:2]]) != [True]:  # the list may be behind the index
            return None
        request = PictureRequest(subject.path, subject.member, round(LARGE_SIZE.width() * subject.ratio))
        try:
            picture = self._pictures.draw(request)
        except PictureError:
            return None
        whole = QImage(picture.rgba, picture.width, picture.height, QImage.Format.Format_RGBA8888)
        side = min(picture.width, picture.height)
        square = whole.copy((picture.width - side) // 2, (picture.height - side) // 2, side, side)
        room = (LARGE_SIZE * subject.ratio).boundedTo(whole.size())
        small = _rounded(square, QSize(SMALL_SIDE, SMALL_SIDE) * subject.ratio, subject.ratio)
        return Thumbnail(small, _rounded(whole, room, subject.ratio))

    def _add(self, thumbnail: Thumbnail | None) -> None:
        assert self._drawing
        self._cache[self._drawing], self._drawing = thumbnail, None
        self.bytes_held += _bytes_of(thumbnail)
        # On a huge screen, dropping what is in view would have it drawn again without end.
        while self.bytes_held > _MOST_BYTES and len(self._cache) > self._count_in_view:
            self._drop(next(iter(self._cache)))
        self.added.emit()
        self._draw_next()

    def _drop(self, subject: _Subject) -> None:
        if subject in self._cache:
            self.bytes_held -= _bytes_of(self._cache.pop(subject))


def _bytes_of(thumbnail: Thumbnail | None) -> int:
    return _BYTES_OF_AN_ENTRY + sum(image.sizeInBytes() for image in thumbnail or ())


def _rounded(image: QImage, room: QSize, ratio: float) -> QImage:
    """Scaled to fit, with round corners and a faint edge, without which a scanned page would vanish."""
    image = image.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
    rounded = QImage(image.size(), QImage.Format.Format_ARGB32_Premultiplied)
    rounded.fill(Qt.GlobalColor.transparent)
    with QPainter(rounded) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(128, 128, 128, 70), 2 * ratio))
        painter.setBrush(QBrush(image))
        painter.drawRoundedRect(image.rect(), 5 * ratio, 5 * ratio)
    rounded.setDevicePixelRatio(ratio)
    return rounded
