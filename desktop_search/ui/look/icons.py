"""Icons, drawn from outlines at the screen's own resolution."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from desktop_search.desktop_entry import icon_svg
from desktop_search.records.document import Kind

_OUTLINES = {
    "search": "M17.5 10.5a7 7 0 1 1-14 0a7 7 0 0 1 14 0M15.6 15.6L21 21",
    "recent": "M21 12a9 9 0 1 1-18 0a9 9 0 0 1 18 0M12 7v5l3.5 2",
    "saved": "M6 4h12v17l-6-4.5L6 21z",
    "back": "M15 5l-7 7l7 7",
    "up": "M6 15l6-6l6 6",
    "down": "M6 9l6 6l6-6",
    "menu": "M4 7h16M4 12h16M4 17h16",
    "folder": "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
}
_KIND_COLORS = {
    Kind.PDF: "#e0483e",
    Kind.DOCUMENT: "#3274e6",
    Kind.SPREADSHEET: "#1f9a5b",
    Kind.PRESENTATION: "#e0761b",
    Kind.EMAIL: "#1695b8",
    Kind.CODE: "#7b5be0",
    Kind.WEB: "#12998d",
    Kind.BOOK: "#a8683a",
    Kind.ARCHIVE: "#a8851a",
    Kind.IMAGE: "#cf4b9b",
    Kind.AUDIO: "#d9456f",
    Kind.VIDEO: "#5f5fd9",
}
_PLAIN_COLOR = "#747b8c"
_FOLDER = (
    b'<svg viewBox="0 0 32 32"><path fill="#3585d6" d="M1 7a3 3 0 0 1 3-3h8l3 3h13a3 3 0 0 1 3 3v8H1z"/>'
    b'<rect x="1" y="10" width="30" height="18" rx="3" fill="#62aef2"/></svg>'
)


def app_icon() -> QIcon:
    icon = QIcon()
    for size in (16, 24, 32, 64, 128):
        icon.addPixmap(app_pixmap(size, 1))
    return icon


def app_pixmap(size: int, ratio: float) -> QPixmap:
    return _render(icon_svg(), size, ratio)


def outline(name: str, color: str, size: int, ratio: float) -> QPixmap:
    stroke = f'stroke="{color}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"'
    svg = f'<svg viewBox="0 0 24 24"><path d="{_OUTLINES[name]}" fill="none" {stroke}/></svg>'
    return _render(svg.encode(), size, ratio)


def file_icon(kind: Kind, extension: str, size: int, ratio: float) -> QPixmap:
    """A sheet in its kind's colour. The system's icons would cost a look at each file."""
    if kind is Kind.FOLDER:
        return _render(_FOLDER, size, ratio)
    is_labelled = 0 < len(extension) <= 4 and extension.isascii() and extension.isalnum()
    lines = '<path d="M10 17h12M10 22h8" stroke="#fff" stroke-width="2" stroke-linecap="round"/>'
    svg = (
        f'<svg viewBox="0 0 32 32"><path fill="{_KIND_COLORS.get(kind, _PLAIN_COLOR)}" '
        'd="M7 1h13l9 9v17a4 4 0 0 1-4 4H7a4 4 0 0 1-4-4V5a4 4 0 0 1 4-4z"/>'
        '<path d="M20 1l9 9h-6a3 3 0 0 1-3-3z" fill="#fff" fill-opacity=".45"/>'
        f"{'' if is_labelled else lines}</svg>"
    )
    pixmap = _render(svg.encode(), size, ratio)
    if is_labelled:
        with QPainter(pixmap) as painter:
            font = painter.font()
            font.setPixelSize(round(size * (0.22 if len(extension) == 4 else 0.28)))
            font.setWeight(QFont.Weight.Bold)
            font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
            painter.setFont(font)
            painter.setPen(QColor("white"))
            box = QRectF(0, size * 0.4, size, size * 0.5)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, extension.upper())
    return pixmap


def _render(svg: bytes, size: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(round(size * ratio), round(size * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg).render(painter, QRectF(0, 0, size, size))
    return pixmap
