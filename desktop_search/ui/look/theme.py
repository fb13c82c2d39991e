"""Light and dark colours, and the fonts, all derived from the system's."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

SMALL, LARGE, HUGE = 0.9, 1.45, 1.9


@dataclass(frozen=True)
class Colors:
    """The colours of the light or the dark theme."""

    background: str
    panel: str
    card: str
    well: str
    line: str
    edge: str
    text: str
    muted: str
    accent: str
    accent_text: str
    selection: str
    mark: str
    current_mark: str
    warning: str


LIGHT = Colors(
    background="#ffffff",
    panel="#f7f7f9",
    card="#ffffff",
    well="#eeeff3",
    line="#e6e7ec",
    edge="#d0d2da",
    text="#1b1c21",
    muted="#626673",
    accent="#3d63f0",
    accent_text="#2a4bd0",
    selection="#e9eeff",
    mark="#ffe9a3",
    current_mark="#ffb84d",
    warning="#fff3d6",
)
DARK = Colors(
    background="#1c1d22",
    panel="#17181c",
    card="#24252c",
    well="#2c2e36",
    line="#2f3139",
    edge="#444753",
    text="#ecedf1",
    muted="#a0a4b1",
    accent="#4a6cf0",
    accent_text="#9db3ff",
    selection="#2a3252",
    mark="#5e4c17",
    current_mark="#9c5a08",
    warning="#40351a",
)


def scaled_font(scale: float, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(max(font.pointSizeF(), 9) * scale)
    font.setWeight(weight)
    return font


def monospace_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(scaled_font(SMALL).pointSizeF())
    return font


class Theme(QObject):
    """The colours and fonts in force. It signals when they change."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.colors = LIGHT
        self._choice: str | None = None
        self._is_applied = False
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, choice: str) -> None:
        """One of "system", "light" and "dark"."""
        if choice != self._choice:
            self._choice = choice
            scheme = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
            QApplication.styleHints().setColorScheme(scheme.get(choice, Qt.ColorScheme.Unknown))  # title bar
            self._apply(QApplication.styleHints().colorScheme())

    def _apply(self, system: Qt.ColorScheme) -> None:
        is_dark = system == Qt.ColorScheme.Dark if self._choice == "system" else self._choice == "dark"
        colors = DARK if is_dark else LIGHT
        if self._is_applied and colors is self.colors:
            return
        self.colors, self._is_applied = colors, True
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(_palette(colors))
        application.setStyleSheet(_style_sheet(colors))
        self.changed.emit()


def _palette(colors: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colors.card), QColor(colors.background))
    for color, roles in (
        (colors.background, (role.Base,)),
        (colors.panel, (role.AlternateBase,)),
        (colors.text, (role.Text, role.WindowText, role.ButtonText)),
        (colors.muted, (role.PlaceholderText,)),
        (colors.accent, (role.Highlight, role.Accent)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    return palette


def _style_sheet(colors: Colors) -> str:
    resources = files("desktop_search.resources")
    sizes = {"small": SMALL, "large": LARGE, "huge": HUGE}
    return Template(resources.joinpath("window.qss").read_text("utf-8")).substitute(
        asdict(colors) | {name: f"{scaled_font(scale).pointSizeF():.1f}pt" for name, scale in sizes.items()},
        monospace=QFontInfo(monospace_font()).family(),
        chevron=str(resources.joinpath("chevron.svg")).replace("\\", "/"),
    )
