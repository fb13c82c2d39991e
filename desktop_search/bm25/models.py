"""`BM25` and its three recipes."""

import hashlib
import json
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from desktop_search.bm25 import checks, saving
from desktop_search.bm25.analyzer import Analyzer
from desktop_search.bm25.corpus import Tokenizer, build_sections, tokenized
from desktop_search.bm25.ranking import CorpusRanker
from desktop_search.ranking.recipes import RECIPES, Parameters, Recipe
from desktop_search.segments.segment import Segment
from desktop_search.store.snapshot import Snapshot

T = TypeVar("T")
Corpus = Iterable[Iterable[str]]
Query = Iterable[str]


class _Parameter:
    """A parameter of a recipe, as an attribute. Setting it changes the scores from then on."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, index: "BM25", owner: type | None = None) -> float:
        return index._arguments[self._name]

    def __set__(self, index: "BM25", value: float) -> None:
        arguments = index._arguments | {self._name: checks.parameter(self._name, value)}
        with index._lock:
            index._arguments = arguments
            index._ranker.use(Parameters(**arguments))


class BM25(ABC):
    """An index of a fixed corpus. Any thread may query it."""

    recipe: ClassVar[Recipe]
    k1 = _Parameter()
    b = _Parameter()

    @abstractmethod
    def __init__(
        self,
        corpus: Corpus,
        tokenizer: Tokenizer | None,
        parameters: dict[str, float],
        doc_ids: Iterable[object] | None,
        workers: int | None,
    ) -> None:
        parameters = {name: checks.parameter(name, value) for name, value in parameters.items()}
        if tokenizer is not None and not callable(tokenizer):
            raise TypeError(f"tokenizer must be callable, not {type(tokenizer).__name__}.")
        workers = None if workers is None else checks.count("workers", workers, least=1)
        sections = build_sections(tokenized(checks.items("corpus", corpus, "documents"), tokenizer, workers))
        ids = None if doc_ids is None else checks.identifiers(doc_ids, len(sections["length"]))
        self.__setstate__((parameters, tokenizer, sections, ids))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._arguments, self.tokenizer, self._sections, self.doc_ids, self._ranker.given_idfs

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._arguments: dict[str, float] = state[0]
        self.tokenizer: Tokenizer | None = state[1]
        self._sections: dict[str, np.ndarray] = state[2]
        self.doc_ids: tuple[str, ...] | None = state[3]
        snapshot = Snapshot.of_segment(Segment.in_memory(self._sections))
        self._ranker = CorpusRanker(snapshot, self.recipe, Parameters(**self._arguments))
        self._ranker.given_idfs = state[4] if len(state) > 4 else None
        self._lock = threading.Lock()

    @property
    def corpus_size(self) -> int:
        return len(self._sections["length"])

    @property
    def avgdl(self) -> float:
        return self._ranker.scorer.average_length

    @property
    def average_idf(self) -> float:
        """Okapi's, before negative ones are floored."""
        with self._lock:
            return self._ranker.scorer.mean_idf

    @cached_property
    def doc_freqs(self) -> list[Mapping[str, int]]:
        with self._lock:
            return [MappingProxyType(counts) for counts in self._ranker.occurrences_by_row()]

    @cached_property
    def doc_len(self) -> list[int]:
        lengths: list[int] = self._sections["length"].tolist()
        return lengths

    @property
    def idf(self) -> dict[str, float]:
        """Scores follow any change to it."""
        with self._lock:
            if self._ranker.given_idfs is None:
                self._ranker.given_idfs = self._ranker.idfs()
            return self._ranker.given_idfs

    @idf.setter
    def idf(self, idfs: dict[str, float]) -> None:
        if not isinstance(idfs, Mapping):
            raise TypeError(f"idf must be a mapping from tokens to numbers, not {type(idfs).__name__}.")
        with self._lock:
            self._ranker.given_idfs = idfs

    @property
    def identity(self) -> str:
        """Equal for indexes that would score any corpus alike, as far as they are declared."""
        return hashlib.sha256(json.dumps(self._description(), sort_keys=True).encode()).hexdigest()

    def get_scores(self, query: Query) -> np.ndarray:
        with self._lock:
            return self._ranker.score(_tokens(query)).all_scores()

    def get_batch_scores(self, query: Query, doc_ids: Iterable[int]) -> list[float]:
        """`doc_ids` are row positions here, as in rank_bm25."""
        rows = [
            checks.count("A position in doc_ids", row)
            for row in checks.items("doc_ids", doc_ids, "row positions")
        ]
        if rows and max(rows) >= self.corpus_size:
            raise ValueError(
                f"Position {max(rows)} in doc_ids is out of range: the corpus has {self.corpus_size} rows."
            )
        with self._lock:
            return self._ranker.score(_tokens(query)).scores_of(rows)

    def get_top_ids(self, query: Query, n: int = 5) -> list[tuple[str, float]]:
        """Best first, ties in row order. Only rows that hold a query word."""
        limit = min(checks.count("n", n), self.corpus_size)
        if (ids := self.doc_ids) is None:
            raise ValueError("get_top_ids needs an index that was built with doc_ids.")
        with self._lock:
            rows, scores = self._ranker.best(_tokens(query), limit)
        return [(ids[row], score) for row, score in zip(rows, scores, strict=True)]

    def get_top_n(self, query: Query, documents: Sequence[T], n: int = 5) -> list[T]:
        limit = checks.count("n", n)
        if len(documents) != self.corpus_size:
            raise ValueError(
                f"documents has length {len(documents)}, and the corpus has {self.corpus_size} rows."
            )
        return [documents[row] for row in np.argsort(-self.get_scores(query), kind="stable")[:limit].tolist()]

    def candidate_count(self, query: Query) -> int:
        with self._lock:
            return self._ranker.score(_tokens(query)).count()

    def save(self, directory: str | os.PathLike[str]) -> Path:
        """Publishes a new generation and returns its folder. The one before it is kept too."""
        if self.tokenizer is not None and not isinstance(self.tokenizer, Analyzer):
            raise ValueError(
                "An index with a bare callable as its tokenizer cannot be saved. Declare it as an Analyzer."
            )
        with self._lock:
            if self._ranker.given_idfs is not None and self._ranker.given_idfs != self._ranker.idfs():
                raise ValueError("An index whose idf was changed cannot be saved. Change it after loading.")
        return saving.save(
            Path(directory), saving.SavedIndex(self._description(), self._sections, self.doc_ids)
        )

    @classmethod
    def load(cls, directory: str | os.PathLike[str]) -> Self:
        """From the folder that was saved to, or from one generation's folder."""
        description, sections, ids = saving.load(Path(directory))
        kinds: list[Any] = [BM25Okapi, BM25L, BM25Plus] if cls is BM25 else [cls]
        for kind in kinds:
            if kind.recipe.identifier == description["recipe"]:
                index: Self = kind.__new__(kind)
                tokenizer = description["analyzer"] and Analyzer(**description["analyzer"])
                index.__setstate__((description["parameters"], tokenizer, sections, ids))
                return index
        raise ValueError(
            f"The index was saved with the recipe {description['recipe']}, which {cls.__name__} does "
            "not score by."
        )

    def _description(self) -> dict[str, Any]:
        analyzer = self.tokenizer.declaration if isinstance(self.tokenizer, Analyzer) else None
        return {"recipe": self.recipe.identifier, "parameters": self._arguments, "analyzer": analyzer}


def _tokens(query: Query) -> list[str]:
    tokens = list(query if type(query) is list else checks.items("The query", query, "tokens"))
    return [token if type(token) is str else checks.token(token) for token in tokens]


class BM25Okapi(BM25):
    """Okapi BM25, in which a negative idf is raised to a share of the mean one."""

    recipe = RECIPES["okapi"]

    def __init__(
        self,
        corpus: Corpus,
        tokenizer: Tokenizer | None = None,
        k1: float = 1.5,
        b: float = 0.75,
        epsilon: float = 0.25,
        doc_ids: Iterable[object] | None = None,
        workers: int | None = None,
    ) -> None:
        super().__init__(corpus, tokenizer, {"k1": k1, "b": b, "epsilon": epsilon}, doc_ids, workers)

    @property
    def epsilon(self) -> float:
        """It cannot be set, because it is part of `idf`."""
        return self._arguments["epsilon"]


class BM25L(BM25):
    """BM25L, which holds a long document's length against it less than Okapi does."""

    recipe = RECIPES["bm25l"]
    delta = _Parameter()

    def __init__(
        self,
        corpus: Corpus,
        tokenizer: Tokenizer | None = None,
        k1: float = 1.5,
        b: float = 0.75,
        delta: float = 0.5,
        doc_ids: Iterable[object] | None = None,
        workers: int | None = None,
    ) -> None:
        super().__init__(corpus, tokenizer, {"k1": k1, "b": b, "delta": delta}, doc_ids, workers)


class BM25Plus(BM25):
    """BM25+, in which a word that is present earns at least `delta` times its idf."""

    recipe = RECIPES["bm25plus"]
    delta = _Parameter()

    def __init__(
        self,
        corpus: Corpus,
        tokenizer: Tokenizer | None = None,
        k1: float = 1.5,
        b: float = 0.75,
        delta: float = 1,
        doc_ids: Iterable[object] | None = None,
        workers: int | None = None,
    ) -> None:
        super().__init__(corpus, tokenizer, {"k1": k1, "b": b, "delta": delta}, doc_ids, workers)
