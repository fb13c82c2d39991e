"""Loads the sentence model when it is first wanted, and embeds queries with it."""

import threading
from contextlib import suppress
from pathlib import Path

from desktop_search.errors import ModelError
from desktop_search.query.tree import Query
from desktop_search.search.meaning import QueryMeaning, meaningful_text
from desktop_search.semantic.model import Model
from desktop_search.semantic.passages import is_latin


class QueryEmbedder:
    """The holder of the sentence model, which turns queries into vectors.

    Any thread may call it. It has a lock of its own, so that a word search never waits for the model.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._model: Model | None = None
        self._is_preloading = False

    def preload(self) -> None:
        if not self._is_preloading:
            self._is_preloading = True
            threading.Thread(target=self._load_quietly, name="model loader").start()

    def model(self) -> Model:
        with self._lock:
            self._model = self._model or Model(self.folder)
            return self._model

    def embed(self, query: Query) -> QueryMeaning:
        model, text = self.model(), meaningful_text(query.clauses)
        is_readable = text and (is_latin(text) or not model.is_english_only)
        return QueryMeaning(model.identity, model.embed(text) if is_readable else None, model.knows)

    def _load_quietly(self) -> None:
        with suppress(ModelError):  # the search that needs it will say why
            self.model()
