"""`Engine`: the folders, the index and the searches of one home."""

import math
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from desktop_search.engine.arguments import check_search_arguments
from desktop_search.engine.searchers import SearcherManager
from desktop_search.errors import DamagedIndexError, FolderError, NoRoomError
from desktop_search.records.results import Facets, Hit, Order, Relatives, Results
from desktop_search.records.status import ExclusionChange, Progress, Status, Verdict
from desktop_search.records.unread import UnreadCounts
from desktop_search.search.options import Options
from desktop_search.settings.file import SettingsFile
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.directory import IndexDirectory
from desktop_search.store.manifest import Manifest
from desktop_search.store.snapshot import Snapshot, innermost
from desktop_search.systems import file_system

if TYPE_CHECKING:  # a search should not wait for the write path to be imported
    from desktop_search.engine.meaning import QueryEmbedder
    from desktop_search.indexing.requests import Outcome, RequestKind
    from desktop_search.indexing.server import Responder
    from desktop_search.indexing.writer_link import WriterLink
    from desktop_search.search.preview import Preview

PathLike = str | os.PathLike[str]
OnProgress = Callable[[Progress], None]


class Engine:
    """The front door of one home. Any thread may call it.

    Work that changes the index is done by whichever process is the writer.
    """

    def __init__(self, home: Home) -> None:
        self.home = home
        self.searched_at = -math.inf
        """When the latest search began, by the monotonic clock."""
        self._settings = SettingsFile(home)
        self._directory = IndexDirectory(home.index)
        self._searchers = SearcherManager(home, self._directory, self._settings, self._on_damage)
        self._link: WriterLink | None = None
        self._responders: dict[str, Responder] = {}
        self._download: Progress | None = None

    @classmethod
    def open(cls, home: PathLike | None = None) -> Self:
        """`home` defaults to DESKTOP_SEARCH_HOME, or else the user's standard folders."""
        return cls(Home.locate(home))

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link = None
        self._searchers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def search(
        self,
        query: str,
        limit: int = 20,
        as_you_type: bool = False,
        ranker: str | None = None,
        snippets: bool = True,
        *,
        offset: int = 0,
        order: Order | str = Order.RELEVANCE,
        reverse: bool = False,
        explain: bool = False,
        fold_copies: bool = False,
        near_misses: bool = True,
        meaning: bool = True,
        folders: bool = True,
        cancel: Event | None = None,
        patience: float | None = None,
    ) -> Results:
        """`ranker` defaults to the setting. `offset` skips that many hits, for paging.

        With meaning turned on, `meaning=False` gives the word hits alone, without waiting for the model.
        With `folders=False`, a folder is a hit only if the query has type:folder.
        Setting `cancel`, from any thread, makes the call raise `SearchCancelledError`.
        After `patience` seconds a pattern gives the hits so far. The same search again goes on from there.
        """
        self.searched_at = time.monotonic()
        check_search_arguments(query, limit, offset, order, ranker)
        options = self._searchers.options(ranker)
        options.limit, options.offset, options.order, options.snippets = limit, offset, Order(order), snippets
        options.explain, options.fold_copies, options.near_misses = explain, fold_copies, near_misses
        options.folders, options.patience, options.reverse = folders, patience, reverse
        return self._searchers.search(query, as_you_type, options, meaning, cancel)

    def search_options(self, ranker: str | None = None) -> Options:
        """What the settings make of a search, for running one on another index."""
        return self._searchers.options(ranker)

    def query_embedder(self) -> "QueryEmbedder | None":
        """None while meaning is off."""
        return self._searchers.embedder()

    def facets(self, query: str, as_you_type: bool = False, *, cancel: Event | None = None) -> Facets:
        """The query's full matches, counted by type, date and folder."""
        return self._searchers.facets(query, as_you_type, cancel)

    def survey(
        self, query: str, as_you_type: bool = False, listed: int = 0, *, cancel: Event | None = None
    ) -> tuple[Facets, UnreadCounts]:
        """The facets, and the unread files that could change them. `listed` of those are named."""
        return self._searchers.survey(query, as_you_type, listed, cancel)

    def holds(self, places: Sequence[tuple[str, str | None]]) -> list[bool]:
        """Whether each path and member is a document of the index."""
        return self._searchers.holds(places)

    def complete(self, query: str, limit: int = 8, *, cancel: Event | None = None) -> list[str]:
        """The query with its last word or filter finished in the likeliest ways."""
        return self._searchers.complete(query, limit, cancel)

    def preview(
        self, hit: Hit, query: str, as_you_type: bool = False, *, cancel: Event | None = None
    ) -> "Preview | None":
        """None if the hit has left the index."""
        return self._searchers.preview(hit, query, as_you_type, cancel)

    def hit_at(self, path: str, member: str | None = None) -> Hit | None:
        """The document or folder at this very place, if it is in the index. It has no snippet."""
        return self._searchers.hit_at(path, member)

    def relatives(self, hit: Hit) -> Relatives:
        """A folder's contents, a message's attachments, and an attachment's message."""
        return self._searchers.relatives(hit)

    def generation(self) -> int:
        """It rises with every change, and is cheap enough to poll."""
        return self._searchers.snapshot().manifest.generation

    def rest(self) -> None:
        """Hands the index's pages back to the system's cache. For a process that is about to sit idle."""
        self._searchers.snapshot().release_pages()

    def openable_path(self, hit: Hit) -> Path:
        """The hit's file, or a private read-only copy if it is a message or an archive member."""
        from desktop_search.engine.copies import private_copy

        if hit.member is None:
            return Path(hit.path)
        return private_copy(self.home, self._searchers.snapshot(), hit.path, hit.member)

    def add_folder(
        self, *folders: PathLike, wait: bool = True, on_progress: OnProgress | None = None
    ) -> None:
        """Returns when their files are searchable. With `wait=False`, leaves that to the watching process."""
        paths = [_existing_folder(folder) for folder in folders]
        self._change(lambda old: old.changed("folders", [*old.folders, *paths]))
        self._ask("add" if wait else "settings", paths, on_progress)

    def remove_folder(self, *folders: PathLike, on_progress: OnProgress | None = None) -> bool:
        """Returns when their text has left the disk: True, or False if another program still holds a file."""
        gone = {self._chosen_folder(folder) for folder in folders}

        def without(paths: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(path for path in paths if path not in gone)

        self._release_reserve()
        self._change(
            lambda old: replace(old, folders=without(old.folders), show_offline=without(old.show_offline))
        )
        return self._erase(on_progress)

    def index(self, on_progress: OnProgress | None = None, *, retry: bool = False) -> list[str]:
        """Catches up with every folder. Returns the damage that it repaired.

        With `retry`, every file that has a problem is read again.
        """
        return self._ask("index", [], on_progress, retry).repairs

    def watch(self) -> None:
        """Keeps the index up to date, on threads of its own, until the engine is closed."""
        self._refuse_newer_index()
        self._settings.load()  # to refuse settings that cannot be used
        self._writer().watch()

    def respond_to(self, topic: str, responder: "Responder") -> None:
        """Has the socket take such calls while this process is the writer. Call it first of all."""
        self._responders[topic] = responder

    @property
    def settings(self) -> Settings:
        return self._settings.load()

    @property
    def settings_notice(self) -> str | None:
        """What is wrong with settings.json, if anything."""
        self._settings.load()
        return self._settings.notice

    def configure(self, key: str, value: Any, on_progress: OnProgress | None = None) -> Settings:
        """Changes one setting. After `exclude`, returns when the newly excluded text has left the disk."""
        from desktop_search.engine.configuring import checked_change, prepare
        from desktop_search.indexing.news import wake_followers

        def show_download(share: float) -> None:
            progress = Progress(round(100 * share), 100, activity=f"Downloading the model: {share:.0%}")
            if self._download != progress:
                self._download = progress
                wake_followers(self.home)
            if on_progress:
                on_progress(progress)

        try:
            prepare(self.home, checked_change(self.settings, key, value), key, show_download)
        finally:
            self._download = None
        if key == "exclude":
            self._release_reserve()
        settings = self._change(lambda old: checked_change(old, key, value))
        if key == "exclude":
            self._erase(on_progress)
        elif key == "start_at_login":
            from desktop_search.desktop_entry import set_start_at_login

            set_start_at_login(self.home, settings.start_at_login)
        elif key == "show_offline" or (key == "paused" and self._link and self._link.progress()):
            self._ask("settings", [], None)
        return settings

    def exclude(
        self,
        patterns: Sequence[str] | str | None = None,
        *,
        add: Sequence[str] = (),
        remove: Sequence[str] = (),
        on_progress: OnProgress | None = None,
    ) -> ExclusionChange:
        """Changes the exclusions as `configure` does, or one pattern at a time, and says what that did."""
        from desktop_search.engine.configuring import checked_change
        from desktop_search.engine.exclusions import Census, count_restored, edited_patterns

        def change(old: Settings) -> Settings:
            new = old if patterns is None else checked_change(old, "exclude", patterns)
            return checked_change(new, "exclude", edited_patterns(new, add, remove))

        old, before = self.settings, Census(self._sound_snapshot())
        self._release_reserve()
        new = self._change(change)
        restored = count_restored(self.home, old, new, self._sound_snapshot())
        self._erase(on_progress)
        hidden = before.count_missing_from(Census(self._sound_snapshot()))
        return ExclusionChange(hidden, restored, [each for each in old.exclude if each not in new.exclude])

    def include(self, path: PathLike) -> Settings:
        """Overrides whichever rule excludes this file or folder."""
        from desktop_search.folders.patterns import pattern_for

        self.exclude(add=["!" + pattern_for(file_system.real_path(path))])
        return self.settings

    def progress(self) -> Progress:
        """What the writer is doing, in whichever process it runs."""
        from desktop_search.indexing.channel import writer_progress

        settings = self.settings
        progress = (
            self._download
            or (self._link and self._link.progress())
            or writer_progress(self.home)
            or Progress(is_paused=settings.paused)
        )
        notices = dict.fromkeys(filter(None, (progress.notice, self._settings.notice)))
        return replace(progress, notice=" ".join(notices) or None)

    def status(self) -> Status:
        from desktop_search.engine.status import describe_status

        return describe_status(self.home, self.settings, self._searchers.snapshot(), self.progress())

    def why(self, file: PathLike, query: str | None = None) -> Verdict:
        from desktop_search.engine.why import explain_file

        return explain_file(
            self.home, self.settings, self._searchers, self.progress(), os.fspath(file), query
        )

    def check(self) -> list[str]:
        """Verifies every checksum and the structure. Returns the faults, or nothing if the index is sound."""
        from desktop_search.store.check import find_damage

        return [damage.summary for damage in find_damage(self._directory)]

    def _change(self, change: Callable[[Settings], Settings]) -> Settings:
        from desktop_search.indexing.setback import is_disk_full

        self._refuse_newer_index()
        try:
            return self._settings.update(change)
        except OSError as error:
            if not is_disk_full(error):
                raise
            raise NoRoomError(
                f"Nothing was changed, because the disk is full and {self.home.settings} cannot be saved. "
                "Free 1 MB on that disk, then try again."
            ) from None

    def _release_reserve(self) -> None:
        from desktop_search.indexing.reserve import release_reserve

        release_reserve(self.home)

    def _sound_snapshot(self) -> Snapshot:
        """An empty one if the index is damaged, which must not stand in the way of an erasure."""
        try:
            return self._searchers.snapshot()
        except DamagedIndexError:
            return Snapshot(Manifest(), {})

    def _refuse_newer_index(self) -> None:
        try:
            self._directory.read()
        except DamagedIndexError:
            return  # the writer repairs that

    def _chosen_folder(self, folder: PathLike) -> str:
        chosen = self.settings.folders
        for path in (
            os.path.abspath(os.path.expanduser(folder)),
            file_system.real_path(folder),
        ):
            if path in chosen:
                return path
        if outer := innermost(path, chosen):
            raise FolderError(
                f"{path} is part of the folder {outer}. Remove that, or exclude this part of it."
            )
        raise FolderError(f"{path} is not one of the indexed folders.")

    def _erase(self, on_progress: OnProgress | None) -> bool:
        self._searchers.close()  # Windows will not delete a file that is mapped
        return not self._ask("erase", [], on_progress).is_erasure_pending

    def _writer(self) -> "WriterLink":
        from desktop_search.indexing.writer_link import WriterLink

        self._link = self._link or WriterLink(self.home, responders=self._responders)
        return self._link

    def _ask(
        self, kind: "RequestKind", folders: list[str], on_progress: OnProgress | None, retry: bool = False
    ) -> "Outcome":
        from desktop_search.indexing.requests import Request

        report = on_progress or (lambda progress: None)
        outcome = self._writer().ask(Request(kind, folders, retry), report)
        report(Progress(notice=outcome.notice))
        return outcome

    def _on_damage(self) -> None:
        if self._link:
            self._link.request_repair()


def _existing_folder(folder: PathLike) -> str:
    if not os.fspath(folder):
        raise FolderError("The folder's name is empty.")
    path = file_system.real_path(folder)
    if os.path.isfile(path):
        raise FolderError(f"{path} is a file. Add the folder that holds it.")
    try:
        os.scandir(file_system.reachable(path)).close()
    except FileNotFoundError:
        raise FolderError(f"There is no folder at {path}.") from None
    except OSError as error:
        raise FolderError(f"{path} cannot be read: {error.strerror}.") from None
    return path
