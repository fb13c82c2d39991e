"""The engine's read side: a searcher that follows the published generation and the settings."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from desktop_search.analysis.forms import WordForms
from desktop_search.analysis.tokens import new_scanner
from desktop_search.engine.visibility import Visibility
from desktop_search.errors import DamagedIndexError, ModelError
from desktop_search.query.parser import parse
from desktop_search.query.synonyms import parse_synonyms
from desktop_search.query.tree import Phrase, Query, has_pattern
from desktop_search.ranking.recipes import RECIPES, Parameters, recipe_named
from desktop_search.records.results import Facets, Hit, Match, Relatives, Results
from desktop_search.records.unread import UnreadCounts
from desktop_search.search.options import Options
from desktop_search.segments.schema import path_key
from desktop_search.settings.file import SettingsFile, file_version
from desktop_search.settings.home import Home
from desktop_search.store.directory import IndexDirectory
from desktop_search.store.reader import StoreReader
from desktop_search.store.snapshot import Snapshot

if TYPE_CHECKING:  # a command that only indexes should not wait for the read path to be imported
    from desktop_search.engine.meaning import QueryEmbedder
    from desktop_search.search.preview import Preview
    from desktop_search.search.searcher import Searcher
    from desktop_search.search.unread import UnreadFinder

T = TypeVar("T")
_LONGEST_COMPLETED = 200


def upgrade_notice(snapshot: Snapshot) -> str | None:
    if not any(segment.needs_upgrade for segment in snapshot.segments):
        return None
    return (
        "The index is waiting for an upgrade, and until then it can show passwords and keys. The app "
        "upgrades it, and so does `desktop-search index`."
    )


class SearcherManager:
    """The keeper of the current `Searcher`. Any thread may call it, and they take turns."""

    def __init__(
        self, home: Home, directory: IndexDirectory, settings: SettingsFile, on_damage: Callable[[], None]
    ) -> None:
        self._models = home.models
        self._embedder: QueryEmbedder | None = None
        self._synonyms_path = home.synonyms
        self._settings = settings
        self._on_damage = on_damage
        self._store = StoreReader(directory)
        self._visibility = Visibility()
        self._lock = threading.Lock()
        self._forms = WordForms()
        self._scanner = new_scanner()
        self._searcher: Searcher | None = None
        self._synonyms: tuple[object, dict[str, list[str]]] = (None, {})

    def close(self) -> None:
        """Releases the index's files. The next call opens them again."""
        with self._lock:
            self._searcher = None
            self._visibility.forget()
            self._store.close()

    def snapshot(self) -> Snapshot:
        try:
            snapshot = self._visibility.of(self._store.snapshot(), self._settings.load())
        except DamagedIndexError:
            self._searcher = None
            self._on_damage()
            raise
        if (searcher := self._searcher) and searcher.snapshot is not snapshot:
            self._searcher = None  # it would keep deleted files on the disk
        return snapshot

    def options(self, ranker: str | None = None) -> Options:
        settings = self._settings.load()
        if (version := file_version(self._synonyms_path)) != self._synonyms[0]:
            from desktop_search.readers.decoding import decode

            self._synonyms = (
                version,
                parse_synonyms(decode(self._synonyms_path.read_bytes())) if version else {},
            )
        recipe = recipe_named(settings.ranker if ranker is None else ranker)
        return Options(
            recipe=recipe,
            parameters=Parameters(settings.k1, settings.b),
            synonyms=self._synonyms[1],
            wants_meaning=settings.meaning and recipe is RECIPES["default"],
        )

    def embedder(self) -> "QueryEmbedder | None":
        """None while meaning is off."""
        if not (settings := self._settings.load()).meaning:
            self._embedder = None
            return None
        from desktop_search.engine.meaning import QueryEmbedder
        from desktop_search.semantic.install import model_folder

        folder = model_folder(settings.meaning_model, self._models)
        if not (self._embedder and self._embedder.folder == folder):
            self._embedder = QueryEmbedder(folder)
        return self._embedder

    def use(self, work: Callable[["Searcher"], T], cancel: threading.Event | None = None) -> T:
        with self._lock:
            snapshot = self.snapshot()
            try:
                searcher = self._searcher
                if searcher is None or searcher.snapshot is not snapshot:
                    from desktop_search.search.searcher import Searcher

                    searcher = self._searcher = Searcher(snapshot, self._forms, self._scanner)
                searcher.expander.reader.cancel = cancel
                searcher.expander.reader.stop_if_cancelled()
                return work(searcher)
            except DamagedIndexError:
                self._on_damage()
                raise

    def search(
        self,
        text: str,
        as_you_type: bool,
        options: Options,
        with_meaning: bool = False,
        cancel: threading.Event | None = None,
    ) -> Results:
        query, notices = parse(text, as_you_type), [self._settings.notice]
        if options.wants_meaning and (embedder := self.embedder()):
            try:
                options.meaning = embedder.embed(query) if with_meaning else None
            except ModelError as error:
                notices.append(str(error))
            embedder.preload()

        def run(searcher: "Searcher") -> Results:
            results = searcher.search(query, options)
            results.notices += filter(None, [*notices, upgrade_notice(searcher.snapshot)])
            return results

        return self.use(run, cancel)

    def facets(self, text: str, as_you_type: bool, cancel: threading.Event | None = None) -> Facets:
        from desktop_search.search.facets import count_facets

        query, options = parse(text, as_you_type), self.options()
        return self.use(
            lambda searcher: count_facets(searcher.family, searcher.tiers(query, options).full.mask), cancel
        )

    def survey(
        self, text: str, as_you_type: bool, listed: int, cancel: threading.Event | None = None
    ) -> tuple[Facets, UnreadCounts]:
        from desktop_search.readers.recognition import missing_ocr
        from desktop_search.search.facets import count_facets

        query, options = parse(text, as_you_type), self.options()

        def survey(searcher: "Searcher") -> tuple[Facets, UnreadCounts]:
            full = searcher.tiers(query, options).full
            return count_facets(searcher.family, full.mask), self._unread.find(
                searcher.snapshot, full, listed
            )

        facets, unread = self.use(survey, cancel)
        return facets, unread._replace(
            can_be_recognised=bool(unread.scans + unread.pictures) and not missing_ocr()
        )

    def complete(self, text: str, limit: int, cancel: threading.Event | None = None) -> list[str]:
        from desktop_search.search.completion import completions

        def complete(searcher: "Searcher") -> list[str]:
            return completions(searcher.expander, text, limit, searcher.matchers(query, options))

        # The end of a pattern is no word, and each completion that was tried would cost a sweep.
        if len(text) > _LONGEST_COMPLETED or any(map(has_pattern, (query := parse(text, True)).clauses)):
            return []
        options = self.options()
        return self.use(complete, cancel)

    def holds(self, places: Sequence[tuple[str, str | None]]) -> list[bool]:
        snapshot, keys = self.snapshot(), [path_key(*place) for place in places]
        rows = np.array(snapshot.rows_with("document", set(keys), snapshot.documents), np.intp)
        found = set(snapshot.values("document", rows).tolist())
        return [key in found for key in keys]

    def hit_at(self, path: str, member: str | None) -> Hit | None:
        from desktop_search.search.hits import make_hits

        def find(searcher: "Searcher") -> Hit | None:
            row = searcher.snapshot.find(path, member)
            return None if row is None else make_hits(searcher.family, [row], [0.0], Match.FULL)[0]

        return self.use(find)

    def relatives(self, hit: Hit) -> Relatives:
        from desktop_search.search.relatives import relatives_of

        return self.use(lambda searcher: relatives_of(searcher.family, searcher.snippets, hit))

    def preview(
        self, hit: Hit, text: str, as_you_type: bool, cancel: threading.Event | None = None
    ) -> "Preview | None":
        from desktop_search.search.preview import Preview

        query, options = parse(text, as_you_type), self.options()
        if hit.match is Match.MEANING and hit.snippet:  # its passage is its one match
            query = Query(text, [Phrase(hit.snippet.text)])

        def open_preview(searcher: "Searcher") -> Preview | None:
            if (document := searcher.snapshot.find(hit.path, hit.member)) is None:
                return None
            plan = searcher.tiers(query, options).holding(document).plan
            return Preview(searcher.snapshot, document, plan.shown)

        return self.use(open_preview, cancel)

    @cached_property
    def _unread(self) -> "UnreadFinder":
        from desktop_search.search.unread import UnreadFinder

        return UnreadFinder()
