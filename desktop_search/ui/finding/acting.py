"""What can be done with a hit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDrag, QGuiApplication
from PySide6.QtWidgets import QWidget

from desktop_search.engine.opening.files import open_file, reveal
from desktop_search.engine.opening.programs import is_program
from desktop_search.records.results import Hit
from desktop_search.ui.finding.rows import extension_of, full_path
from desktop_search.ui.look.icons import file_icon
from desktop_search.ui.picker import Choice, Picker
from desktop_search.ui.services import Services
from desktop_search.ui.system.addresses import file_data
from desktop_search.ui.wording import legible, legible_text, short_path


class Acting:
    def __init__(self, services: Services, picker: Picker) -> None:
        self._services = services
        self._picker = picker

    def open(self, hit: Hit) -> None:
        def open_or_reveal() -> str:
            path = self._services.engine.openable_path(hit)
            if is_program(path):
                reveal(Path(hit.path))
                return f"{hit.name} could run as a program, so it is shown in its folder"
            open_file(path)
            return f"Opened {hit.name}" if hit.member is None else f"Opened a read-only copy of {hit.name}"

        self._services.opening.run(open_or_reveal, self._services.say)

    def reveal(self, hit: Hit) -> None:
        self._reveal(hit.path)

    def copy_path(self, hit: Hit) -> None:
        # The clipboard holds only Unicode, and a pasted control code can run a command. An address is exact.
        is_text = legible(hit.path) == hit.path
        QGuiApplication.clipboard().setText(hit.path if is_text else Path(hit.path).as_uri())
        self._services.say("Copied the path" if is_text else "Copied the path, as a file: address")

    def copy_snippet(self, hit: Hit) -> None:
        if text := hit.snippet and hit.snippet.text.strip():
            QGuiApplication.clipboard().setText(legible_text(text))
        self._services.say("Copied the snippet" if text else "There is no text to copy")

    def list_copies(self, hit: Hit) -> None:
        if not hit.copies:
            self._services.say("No other match has the same text")
            return
        places = (full_path(hit), *hit.copies)
        choices = [Choice(short_path(place), "", partial(self._reveal, place)) for place in places]
        self._picker.offer("Show a copy in its folder", choices)

    def drag(self, hit: Hit, source: QWidget) -> None:
        def start(path: Path) -> None:
            if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:  # unpacking may outlast the press
                drag = QDrag(source)
                drag.setMimeData(file_data(path))
                drag.setPixmap(file_icon(hit.kind, extension_of(hit), 32, source.devicePixelRatioF()))
                drag.exec(Qt.DropAction.CopyAction)

        work: Callable[[], Path] = partial(self._services.engine.openable_path, hit)
        self._services.opening.run(work, start, topic="drag")

    def _reveal(self, place: str) -> None:
        def reveal_file() -> None:
            path = Path(place)  # a member's place runs on past its file
            reveal(next((parent for parent in path.parents if parent.is_file()), path))

        self._services.opening.run(reveal_file)
