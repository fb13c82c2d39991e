"""The window: which page shows, what Esc does, and what becomes of things dropped on it."""

import os
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QByteArray, QSize, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMenuBar, QStackedLayout, QWidget

from desktop_search.desktop_entry import APP_NAME
from desktop_search.engine.compilation import are_loops_compiled
from desktop_search.settings.actions import ACTIONS, Action, Group
from desktop_search.settings.values import Settings
from desktop_search.systems import conventions
from desktop_search.ui.choosers import choose_folder
from desktop_search.ui.finding.commands import SearchCommands
from desktop_search.ui.finding.list_commands import handle_list_actions
from desktop_search.ui.finding.page import SearchPage
from desktop_search.ui.finding.unread import UnreadOffer
from desktop_search.ui.footer import Footer
from desktop_search.ui.hotkey.hotkey import Hotkey
from desktop_search.ui.keymap import is_typing
from desktop_search.ui.look.controls import column, frame, label, row, rule
from desktop_search.ui.look.icons import app_icon
from desktop_search.ui.pages.why import WhyPage
from desktop_search.ui.picker import Choice, Picker
from desktop_search.ui.preview.commands import handle_preview_actions
from desktop_search.ui.services import Services
from desktop_search.ui.slow_notice import slow_notice
from desktop_search.ui.system.addresses import path_of_address
from desktop_search.ui.system.foreground import bring_forward
from desktop_search.ui.wording import legible

if TYPE_CHECKING:  # the first paint should not wait for pages that are seldom opened
    from desktop_search.ui.pages.folders import FoldersPage
    from desktop_search.ui.pages.help import HelpPage
    from desktop_search.ui.pages.keys import KeysPage
    from desktop_search.ui.pages.settings import SettingsPage
    from desktop_search.ui.pages.welcome import WelcomePage

AnyPage = TypeVar("AnyPage", bound=QWidget)
_USUAL_SIZE = QSize(1060, 700)
_SHARE_OF_SCREEN = 0.9
"""It leaves room for the frame, whose size is not known before the window shows."""


class Window(QWidget):
    def __init__(self, services: Services, hotkey: Hotkey) -> None:
        super().__init__()
        self._services, self._hotkey = services, hotkey
        self._failure = ""
        self._has_folders: bool | None = None
        self._pages = QStackedLayout()
        self.footer = Footer(services)
        self.warning = label(wraps=True)
        self._warning_bar = frame(row(self.warning, margins=(18, 8, 18, 8)), "warning")
        layout = column(self._pages, self._warning_bar, rule(), self.footer, spacing=0)
        layout.setStretch(0, 1)
        if not are_loops_compiled():
            layout.insertWidget(1, slow_notice())
        self.setLayout(layout)
        self.search = self._added(SearchPage(services))
        self.picker = Picker(services.keymap, self)
        self._commands = SearchCommands(services, self.search, self.picker)
        self._unread = UnreadOffer(services, self.picker)
        handle_list_actions(services, self.search, self.picker, self._unread)
        handle_preview_actions(services, self.search, self.search.preview)

        self.setWindowTitle(APP_NAME)
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.setMinimumSize(420, 360)
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() * _SHARE_OF_SCREEN))
        self.restoreGeometry(QByteArray.fromHex(services.memory.layout.get("geometry", "").encode()))
        if conventions.has_global_menu:
            menu_bar = QMenuBar(self)
            for group in (Group.FILE, Group.SEARCH, Group.VIEW, Group.APP):
                menu_bar.addMenu(services.keymap.menu(group, self))
        self._connect()

    @property
    def page(self) -> QWidget:
        return self._pages.currentWidget() or self.search

    @cached_property
    def welcome(self) -> "WelcomePage":
        from desktop_search.ui.pages.welcome import WelcomePage

        return self._added(WelcomePage(self._services))

    @cached_property
    def folders(self) -> "FoldersPage":
        from desktop_search.ui.pages.folders import FoldersPage

        page = self._added(FoldersPage(self._services, self.picker))
        page.file_chosen.connect(partial(self._explain, ""))
        return page

    @cached_property
    def why(self) -> WhyPage:
        page = self._added(WhyPage(self._services))
        page.search_chosen.connect(self._search_for)
        return page

    @cached_property
    def settings(self) -> "SettingsPage":
        from desktop_search.ui.pages.settings import SettingsPage

        return self._added(SettingsPage(self._services, self._hotkey))

    @cached_property
    def keys(self) -> "KeysPage":
        from desktop_search.ui.pages.keys import KeysPage

        return self._added(KeysPage(self._services))

    @cached_property
    def help(self) -> "HelpPage":
        from desktop_search.ui.pages.help import HelpPage

        return self._added(HelpPage(self._services))

    def summon(self, activation_token: str = "") -> None:
        """Comes to the front with the last query selected, so that typing replaces it."""
        self._select_query()
        bring_forward(self, activation_token)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing that nothing else wants goes to the search box."""
        text = event.text() if is_typing(event.keyCombination()) and event.text().isprintable() else ""
        is_editing = bool(text) or event.key() == Qt.Key.Key_Backspace
        is_wanted = is_editing if self.page is self.search else bool(text.strip())
        if is_wanted and self._has_folders and self.picker.isHidden():
            self._open(self.search)
            self.search.box.keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.source() is None and any(map(QUrl.isLocalFile, event.mimeData().urls())):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the source delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        addresses = [url.toEncoded().toStdString() for url in event.mimeData().urls() if url.isLocalFile()]
        paths = list(map(path_of_address, addresses))
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

        def take(folders: list[str]) -> None:
            if folders and not isinstance(self.page, WhyPage):
                self._services.add_folders(*folders)
            else:
                self._explain(self.search.box.text(), paths[0])

        self._services.errands.run(lambda: list(filter(os.path.isdir, paths)), take)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.picker.setGeometry(self.rect())

    def showEvent(self, event: QShowEvent) -> None:
        self._services.monitor.set_visible(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._services.monitor.set_visible(False)
        self._services.memory.keep_layout(geometry=self.saveGeometry().toHex().toStdString())

    def _connect(self) -> None:
        services = self._services
        services.keymap.handle(
            self,
            palette=self._offer_actions,
            select_query=self._select_query,
            back=self._go_back,
            add_folder=lambda: choose_folder(self, "Add a folder", services.add_folders),
            folders=lambda: self._open(self.folders, comes_forward=True),
            settings=lambda: self._open(self.settings, comes_forward=True),
            why=lambda: self._explain(self.search.box.text(), ""),
            keys=lambda: self._open(self.keys),
            help=lambda: self._open(self.help),
        )
        self.search.summarised.connect(self.footer.set_summary)
        self.search.unread_counted.connect(self._unread.describe)
        self._unread.changed.connect(self.footer.set_unread)
        self._unread.file_chosen.connect(lambda path: self._explain(self.search.box.text(), path))
        self.search.box.textChanged.connect(lambda: self._show_failure(""))
        services.warned.connect(self._show_failure)
        services.said.connect(lambda: self._show_failure(""))
        services.monitor.progress_changed.connect(lambda: self._show_failure(self._failure))
        services.follow_settings(self._follow_folders)
        self._show_failure("")

    def _added(self, page: AnyPage) -> AnyPage:
        self._pages.addWidget(page)
        return page

    def _home(self) -> QWidget:
        # Unreadable settings are no first run, and the search page can say what is wrong.
        return self.search if self._has_folders or self._services.monitor.notice else self.welcome

    def _follow_folders(self, settings: Settings) -> None:
        if bool(settings.folders) != self._has_folders:
            was_home = self._has_folders is None or self.page is self._home()
            self._has_folders = bool(settings.folders)
            if was_home:
                self._open(self._home())

    def _open(self, page: QWidget, comes_forward: bool = False) -> None:
        self.picker.dismiss()
        if page is not self.page:
            self._pages.setCurrentWidget(page)
            self._show_failure("")
            self.footer.set_searching(page is self.search)
        page.setFocus()
        if comes_forward:
            bring_forward(self)

    def _select_query(self) -> None:
        self._open(self._home())
        self.search.box.selectAll()

    def _search_for(self, query: str) -> None:
        self._open(self.search)
        self.search.box.write(query)

    def _explain(self, query: str, path: str) -> None:
        self._open(self.why)
        self.why.begin(query, path)

    def _go_back(self) -> None:
        if not self.picker.isHidden():
            self.picker.dismiss()
        elif self.page is not self._home():
            self._open(self._home())
        elif not self.search.go_back():
            self.hide()

    def _offer_actions(self) -> None:
        if not self.picker.isHidden():
            self.picker.dismiss()
            return
        keymap = self._services.keymap
        # Moving is better done with its keys, so it comes last.
        listed = sorted(ACTIONS, key=lambda action: action.group is Group.MOVE)
        choices = [
            Choice(each.title, keymap.key_text(each.name), partial(self._run, each)) for each in listed
        ]
        self.picker.offer("Search for an action", choices)

    def _run(self, action: Action) -> None:
        if action.group is not Group.APP:
            self._open(self._home())
        self._services.keymap[action.name].trigger()

    def _show_failure(self, failure: str) -> None:
        self._failure = failure
        self.warning.setText(failure or legible(self._services.monitor.notice or ""))
        self._warning_bar.setVisible(bool(self.warning.text()))
