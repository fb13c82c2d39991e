"""Carries out the preview's actions."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop_search.ui.preview.pane import PreviewPane
from desktop_search.ui.services import Services


def handle_preview_actions(services: Services, scope: QWidget, preview: PreviewPane) -> None:
    def once_shown(action: Callable[[], object]) -> None:
        if preview.isHidden():
            services.keymap["toggle_preview"].trigger()
        action()

    views = preview.views
    preview.left.connect(scope.setFocus)
    services.keymap.handle(
        scope,
        next_match=lambda: preview.step_passage(1),
        previous_match=lambda: preview.step_passage(-1),
        preview_down=lambda: views.turn(1),
        preview_up=lambda: views.turn(-1),
        toggle_pages=views.toggle_pages,
        passages=lambda: once_shown(preview.toggle_passages),
        focus_preview=lambda: once_shown(preview.toggle_focus),
        zoom_in=lambda: views.zoom(1),
        zoom_out=lambda: views.zoom(-1),
        zoom_reset=lambda: views.zoom(0),
    )
