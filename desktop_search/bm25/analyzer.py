"""A tokenizer that is declared as data, so that it can be saved with an index."""

import threading
from collections.abc import Iterable
from typing import Any

import Stemmer

from desktop_search.analysis.characters import classify_basic
from desktop_search.analysis.folding import plain, written_basic
from desktop_search.analysis.languages import LANGUAGES
from desktop_search.analysis.tokens import encode
from desktop_search.loops.scan import Scanner

_MOST_REMEMBERED = 1 << 20


class Analyzer:
    """A tokenizer that cuts text the same way in every release. Call it with a text to get the tokens.

    `stop_words` is a language, such as "english" or "en", or the words themselves.
    `stemmer` is a Snowball algorithm, such as "english" or "porter".
    """

    def __init__(
        self,
        *,
        lowercase: bool = True,
        strip_accents: bool = False,
        stop_words: str | Iterable[str] | None = None,
        stemmer: str | None = None,
    ) -> None:
        if not isinstance(lowercase, bool) or not isinstance(strip_accents, bool):
            raise TypeError("lowercase and strip_accents must be True or False.")
        if stemmer is not None and stemmer not in Stemmer.algorithms():
            raise ValueError(
                f"There is no stemmer named {stemmer!r}. The stemmers are: {', '.join(Stemmer.algorithms())}."
            )
        self._lowercase = lowercase
        self._strip_accents = strip_accents
        self._stop_words = frozenset(map(str.casefold, _listed(stop_words)))
        self._stemmer_name = stemmer
        self._stemmer = Stemmer.Stemmer(stemmer, 0) if stemmer else None
        self._scanner = Scanner(classify_basic, reads_escapes=False)
        self._terms: dict[bytes, str] = {}
        self._lock = threading.Lock()

    @property
    def declaration(self) -> dict[str, Any]:
        """The arguments that make an equal analyzer, as JSON."""
        return {
            "lowercase": self._lowercase,
            "strip_accents": self._strip_accents,
            "stop_words": sorted(self._stop_words),
            "stemmer": self._stemmer_name,
        }

    def __call__(self, text: str) -> list[str]:
        if not isinstance(text, str):
            raise TypeError(f"An Analyzer takes a string, not {type(text).__name__}.")
        data = encode(text)
        with self._lock:
            bounds = iter(self._scanner.word_bounds(0, self._scanner.scan(data)[1]))
            known = self._terms.get
            terms = [
                known(word := data[start:end]) or self._term(word)
                for start, end in zip(bounds, bounds, strict=True)
            ]
        return [term for term in terms if term]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Analyzer) and self.declaration == other.declaration

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"Analyzer({', '.join(f'{name}={value!r}' for name, value in self.declaration.items())})"

    def __getstate__(self) -> dict[str, Any]:
        return self.declaration

    def __setstate__(self, declaration: dict[str, Any]) -> None:
        Analyzer.__init__(self, **declaration)

    def _term(self, word: bytes) -> str:
        """A word's term, which is empty for a stop word."""
        if word not in self._terms:
            term = written_basic(word) if self._lowercase else word.decode()
            if term.casefold() in self._stop_words:
                term = ""
            if self._stemmer:
                term = self._stemmer.stemWord(term)
            if len(self._terms) > _MOST_REMEMBERED:
                self._terms.clear()
            self._terms[word] = plain(term) if self._strip_accents and not term.isascii() else term
        return self._terms[word]


def _listed(stop_words: str | Iterable[str] | None) -> list[str]:
    if isinstance(stop_words, str):
        for language in LANGUAGES:
            if stop_words in (language.code, language.stemmer):
                return language.stop_words.split()
        raise ValueError(
            f"There is no stop list for {stop_words!r}. Name a language, or pass a list of words."
        )
    words = list(stop_words or ())
    if not all(isinstance(word, str) for word in words):
        raise TypeError("stop_words must be strings.")
    return words
