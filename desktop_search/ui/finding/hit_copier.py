"""Puts hits on the clipboard, and drags them."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDrag, QGuiApplication
from PySide6.QtWidgets import QWidget

from desktop_search.errors import MemberError
from desktop_search.records.counting import counted
from desktop_search.records.extensions import extension_of
from desktop_search.records.results import Hit
from desktop_search.ui.finding.batch import HitBatch
from desktop_search.ui.look.icons import file_icon
from desktop_search.ui.services import Services
from desktop_search.ui.system.addresses import exact_text, file_data
from desktop_search.ui.wording import legible_text

_MOST_MEMBERS = 100
"""Each is unpacked while the user waits, with no way to cancel."""


class HitCopier:
    """The actions that hand hits to another program through the clipboard or a drag."""

    def __init__(self, services: Services) -> None:
        self._services = services

    def copy_paths(self, batch: HitBatch, with_places: bool = False) -> None:
        def line_for(hit: Hit) -> str:
            # A member's line is no line of the file that holds it.
            place = batch.place_in(hit) if with_places and hit.member is None else None
            number = place and (place.line or place.page)
            return f"{exact_text(hit.path)}:{number}" if number else exact_text(hit.path)

        def lines_for(hits: Iterable[Hit]) -> list[str]:
            return list(dict.fromkeys(map(line_for, hits)))

        def copy(lines: list[str]) -> None:
            QGuiApplication.clipboard().setText("\n".join(lines))
            what = "the path" if len(lines) == 1 else counted(len(lines), "path")
            addresses = sum(line.startswith("file:") for line in lines)
            how = f", {addresses:,} as a file: address" if len(lines) > 1 else ", as a file: address"
            self._services.say(f"Copied {what}{how if addresses else ''}")

        if batch.request:
            engine = self._services.engine
            self._services.errands.run(lambda: lines_for(batch.hits(engine, with_places)), copy)
        else:
            copy(lines_for(batch.listed))

    def copy_snippet(self, hit: Hit) -> None:
        if text := hit.snippet and hit.snippet.text.strip():
            QGuiApplication.clipboard().setText(legible_text(text))
        self._services.say("Copied the snippet" if text else "There is no text to copy")

    def copy_files(self, batch: HitBatch) -> None:
        def copy(paths: list[Path], omission: str) -> None:
            data = file_data(*paths)
            # The file managers of GNOME, Cinnamon, MATE and Xfce paste only this.
            data.setData(
                "x-special/gnome-copied-files", "\n".join(["copy", *map(Path.as_uri, paths)]).encode()
            )
            QGuiApplication.clipboard().setMimeData(data)
            self._services.say(
                f"Copied {counted(len(paths), 'file')}, ready to paste. {omission}".rstrip(". ")
            )

        self._with_files(batch, copy, "clipboard")

    def drag(self, batch: HitBatch, source: QWidget) -> None:
        def start(paths: list[Path], omission: str) -> None:
            if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:  # unpacking may outlast the press
                drag, first = QDrag(source), batch.listed[0]
                drag.setMimeData(file_data(*paths))
                drag.setPixmap(
                    file_icon(first.kind, extension_of(first.name), 32, source.devicePixelRatioF())
                )
                drag.exec(Qt.DropAction.CopyAction)
                if omission:
                    self._services.say(omission)

        self._with_files(batch, start, "drag")

    def _with_files(self, batch: HitBatch, then: Callable[[list[Path], str], None], topic: str) -> None:
        engine = self._services.engine

        def unpack() -> tuple[list[Path], str]:
            hits, omission = batch.files(engine)
            if (members := sum(hit.member is not None for hit in hits)) > _MOST_MEMBERS:
                raise MemberError(
                    f"{members:,} of these are inside archives or mailboxes, and the most is "
                    f"{_MOST_MEMBERS}. Copy them into a folder instead."
                )
            return list(map(engine.openable_path, hits)), omission

        self._services.opening.run(unpack, lambda found: then(*found), topic=topic)
