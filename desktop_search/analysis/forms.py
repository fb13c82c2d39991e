"""Word forms. Terms stay as written; each segment has a table from the hash of a stem to its terms.

A word is filed under the stem of its written spelling and that of its plain one, because stemmers need
the accents and people leave them out.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from operator import ne
from typing import Any

import numpy as np
import Stemmer

from desktop_search.analysis.folding import plain
from desktop_search.analysis.languages import LANGUAGES, mask_of
from desktop_search.loops.keys import hash_lines, hash_range
from desktop_search.loops.layout import STEM_TERM_BITS

RUSSIAN = mask_of(["ru"])
TURKISH = mask_of(["tr"])
_TURKISH_POSSESSIVE = re.compile("(?<=[aeiou])s$")
_RUSSIAN_WORD = re.compile("[а-яё]{2,}")
_CALENDAR = re.compile("mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
STEMMER_VERSION: str = Stemmer.version()


class WordForms:
    """The stemmers of every language, for indexing and for queries. One thread at a time."""

    def __init__(self) -> None:
        self._stemmers: dict[int, Any] = {}
        self._chosen: tuple[int, list[tuple[Callable[[str], str], int, str, str]]] = (0, [])
        # The words already typed are looked up again at every keystroke.
        self.leads = lru_cache(4096)(self._leads)
        self._available = set(Stemmer.algorithms())

    def table(self, terms: np.ndarray, spellings: list[str], languages: np.ndarray) -> np.ndarray:
        """The `stems` section. The arguments run in step, in dictionary order."""
        entries = [np.empty(0, np.uint64)]
        words = np.array(spellings, object)
        present = int(np.bitwise_or.reduce(languages))
        for bit, language in enumerate(LANGUAGES):
            if not present >> bit & 1:
                continue
            first, last = (bisect_left(spellings, letter, key=plain) for letter in language.script)
            chosen = first + np.flatnonzero(languages[first:last] & np.uint64(1 << bit))
            if not len(chosen) or not (stemmer := self._stemmer(bit)):
                continue
            batch = words[chosen].tolist()
            bare = _plain_words(batch)
            accented = (
                [index for index, word in enumerate(batch) if word != bare[index]]
                if bare is not batch
                else []
            )
            batch = batch + [bare[index] for index in accented]
            stems = _plain_words(stemmer.stemWords(batch))
            hashes = hash_lines("\n".join(stems).encode(), len(stems), bit)
            owners = terms[np.append(chosen, chosen[accented])]
            # A word that is its own stem is found in the dictionary, and most words are.
            is_needed = np.fromiter(map(ne, stems, batch), bool, len(batch))
            is_needed[accented] = is_needed[len(bare) :] = True
            entries.append((hashes >> STEM_TERM_BITS << STEM_TERM_BITS | owners)[is_needed])
        return np.sort(np.concatenate(entries))

    def _leads(self, spelling: str, languages: int) -> list[tuple[int | bytes, int]]:
        """What leads to the word's forms (a stem's hash, or a key prefix), each with its language's mask."""
        found: dict[int | bytes, int] = {}
        bare = plain(spelling)
        for stem_word, bit, low, high in self._chosen_stemmers(languages):
            if low <= bare < high:
                for word in (bare,) if bare == spelling else (spelling, bare):
                    stem = plain(stem_word(word))
                    data = stem.encode()
                    found[hash_range(data, 0, len(data), bit)] = 1 << bit
                    if stem != bare and stem_word(stem) == stem and not _is_another_word(stem, bare):
                        found[data + b"\0\0"] = found.get(data + b"\0\0", 0) | 1 << bit
        if languages & TURKISH and bare.isascii() and len(bare) > 2:
            for lead in self._turkish_leads(spelling):
                found[lead] = found.get(lead, 0) | TURKISH
        if languages & RUSSIAN and _RUSSIAN_WORD.fullmatch(spelling):
            # Every form of every dictionary word that this could be, since stems miss людей and шёл.
            for parse in self._morphology.parse(spelling):
                found |= {
                    f"{plain(form.word)}\0".encode(): RUSSIAN for form in parse.lexeme if parse.is_known
                }
        return list(found.items())

    def _turkish_leads(self, spelling: str) -> Iterator[int | bytes]:
        """The stemmer cuts into a bare noun (fatura to fatur), and leaves the s of faturası."""
        bit = TURKISH.bit_length() - 1
        bare, stem = plain(spelling), plain(self._stemmer(bit).stemWord(spelling))
        for root in (bare,) if stem == bare else (bare, _TURKISH_POSSESSIVE.sub("", stem)):
            yield f"{root}\0".encode()
            for data in (root.encode(), f"{root}s".encode())[: 1 + (root[-1:] in "aeiou")]:
                yield hash_range(data, 0, len(data), bit)

    @cached_property
    def _morphology(self) -> Any:
        import pymorphy3

        return pymorphy3.MorphAnalyzer()

    def _chosen_stemmers(self, languages: int) -> list[tuple[Callable[[str], str], int, str, str]]:
        if languages != self._chosen[0]:
            stemmers = {
                bit: self._stemmer(bit) for bit in range(languages.bit_length()) if languages >> bit & 1
            }
            self._chosen = (
                languages,
                [
                    (stemmer.stemWord, bit, *LANGUAGES[bit].script)
                    for bit, stemmer in stemmers.items()
                    if stemmer
                ],
            )
        return self._chosen[1]

    def _stemmer(self, bit: int) -> Any:
        if bit not in self._stemmers:
            name = LANGUAGES[bit].stemmer
            self._stemmers[bit] = Stemmer.Stemmer(name, 0) if name in self._available else None
        return self._stemmers[bit]


def _is_another_word(stem: str, word: str) -> bool:
    """A date in every message and log says Wed or Mar, and never means wedding or marred."""
    return bool(_CALENDAR.fullmatch(stem)) and word != f"{stem}s"


def _plain_words(words: list[str]) -> list[str]:
    return words if "".join(words).isascii() else [word if word.isascii() else plain(word) for word in words]
