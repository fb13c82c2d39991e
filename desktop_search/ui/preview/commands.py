"""Carries out the preview's actions."""

from PySide6.QtWidgets import QWidget

from desktop_search.ui.picker import Picker
from desktop_search.ui.preview.pane import PreviewPane
from desktop_search.ui.services import Services


def handle_preview_actions(services: Services, scope: QWidget, preview: PreviewPane, picker: Picker) -> None:
    services.keymap.handle(
        scope,
        next_match=lambda: preview.step_match(1),
        previous_match=lambda: preview.step_match(-1),
        preview_down=lambda: preview.turn(1),
        preview_up=lambda: preview.turn(-1),
        toggle_pages=preview.toggle_pages,
    )
