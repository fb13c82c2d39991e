"""From one spelling to all the terms that answer it: accents, word forms, synonyms, prefixes, wildcards."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from operator import or_

import numpy as np

from desktop_search.analysis.clitics import prefixed_forms
from desktop_search.analysis.folding import key_prefix, plain, spelling_of
from desktop_search.analysis.forms import WordForms
from desktop_search.analysis.han import other_forms
from desktop_search.analysis.languages import LANGUAGES, mask_of, user_languages
from desktop_search.loops.layout import ANY_LANGUAGE, UNJOINED, Field, Grade
from desktop_search.loops.packed import list_sizes
from desktop_search.search.span_matchers import Term
from desktop_search.segments.segment import Segment
from desktop_search.segments.terms import Keys
from desktop_search.store.terms import Rule, TermReader

PLAIN_FIELDS = 1 << Field.TEXT | 1 << Field.NAME | 1 << Field.TITLE | 1 << Field.CONTEXT
"""Where a word with no scope is looked for."""
REPEATING_FIELDS = 1 << Field.HEADING | 1 << Field.EMPHASIS | 1 << Field.OPENING
WEIGHTED_FIELDS = PLAIN_FIELDS | REPEATING_FIELDS
_TRANSLITERATIONS = (("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("å", "aa"), ("ø", "oe"))


class Expander:
    """The source of rules and terms for a spelling. For one snapshot, and one thread at a time."""

    def __init__(self, reader: TermReader, forms: WordForms) -> None:
        self.reader = reader
        self.own_languages = mask_of(["en"]) | user_languages()
        """Those of the user."""
        self._forms = forms
        self._synonyms_by_stem: tuple[object, dict[int | bytes, list[tuple[str, int]]]] = (None, {})

    @cached_property
    def languages(self) -> int:
        """Those of any row. A deleted one's only cost time, since a word's forms count row by row."""
        return reduce(or_, (each.derived(_languages_in) for each in self.reader.snapshot.segments), 0)

    @cached_property
    def common_languages(self) -> int:
        """Those of at least a fifth of the visible files."""
        snapshot = self.reader.snapshot
        masks, counts = np.unique(snapshot.column("languages")[snapshot.visible], return_counts=True)
        bits = np.arange(len(LANGUAGES), dtype=np.uint64)
        files = counts @ (masks[:, None] >> bits & np.uint64(1)).astype(np.int64)
        return sum(1 << bit for bit in np.flatnonzero(files * 5 >= counts.sum()).tolist())

    def term(self, rules: Sequence[Rule], fields: int) -> Term:
        return Term(self.reader, self.reader.select(rules, fields), is_wide=bool(fields & UNJOINED))

    def as_written(self, spelling: str) -> list[Rule]:
        return [Rule(key_prefix(spelling))]

    def exact_form(self, spelling: str) -> list[Rule]:
        """Accents that were typed must be there, and those that were left out may be."""
        bare = plain(spelling)
        if bare != spelling:
            return self.as_written(spelling)
        return [
            Rule(f"{bare}\0\0".encode()),
            Rule(f"{bare}\0".encode(), Grade.LOOSE),
            *_in_other_scripts(bare),
        ]

    def any_form(self, spelling: str, synonyms: Mapping[str, list[str]]) -> list[Rule]:
        bare = plain(spelling)
        rules = [Rule(key_prefix(spelling)), Rule(f"{bare}\0".encode(), Grade.LOOSE)]
        for letter, digraph in _TRANSLITERATIONS:  # Müller is Mueller
            if letter in spelling or digraph in spelling:
                other = (
                    spelling.replace(letter, digraph)
                    if letter in spelling
                    else spelling.replace(digraph, letter)
                )
                rules.append(Rule(key_prefix(other), Grade.LOOSE))
        rules += self._inflections(spelling, Grade.FORM)
        if not spelling.isascii():
            rules += _in_other_scripts(bare)
            rules += [Rule(f"{form}\0".encode(), Grade.FORM, mask) for form, mask in prefixed_forms(spelling)]
        listed = [(synonym, ANY_LANGUAGE) for synonym in synonyms.get(bare, ())]
        for synonym, mask in listed or self._synonyms_of_other_forms(spelling, synonyms):
            if synonym.isalpha() and synonym.islower():
                forms = [
                    Rule(f"{plain(synonym)}\0".encode(), Grade.LOOSE),
                    *self._inflections(synonym, Grade.LOOSE),
                ]
                rules += [
                    rule._replace(languages=rule.languages & mask) for rule in forms if rule.languages & mask
                ]
        return rules

    def completions(self, spelling: str) -> Rule:
        if spelling.startswith("0") and spelling.isdigit():  # the dictionary's order ignores leading zeros
            return self.wildcard(f"{spelling}*")._replace(grade=Grade.LOOSE)
        return Rule(plain(spelling).encode(), Grade.LOOSE)

    def wildcard(self, pattern: str) -> Rule:
        data = plain(re.sub(r"\*+", "*", pattern)).encode()
        fixed = re.split(rb"[*?]", data)[0].lstrip(b"0")
        return Rule(self.reader.matching(b"" if data.startswith(b"0") else fixed, data))

    def spellings(self, prefix: bytes, most: int) -> list[tuple[int, str]]:
        """Up to `most` likely common words whose keys start so, with their number of files, commonest
        first."""
        found = set()
        for dictionary in self.reader.dictionaries:
            lines, selection = dictionary.entries(*dictionary.terms_starting(prefix), 0)
            (data, starts), sizes = Keys.from_lines(lines), list_sizes(selection)
            for term in np.argpartition(sizes, -most)[-most:] if len(sizes) > most else np.arange(len(sizes)):
                found.add(spelling_of(data[starts[term] : starts[term + 1]].tobytes()))
        counted = [
            (len(self.term(self.as_written(word), PLAIN_FIELDS).cells), word)
            for word in sorted(found)
            if word
        ]
        return sorted((entry for entry in counted if entry[0]), key=lambda entry: -entry[0])[:most]

    def commonest_spelling(self, bare: str) -> str:
        return next((word for _, word in self.spellings(f"{bare}\0".encode(), 16)), bare)

    def _synonyms_of_other_forms(
        self, spelling: str, synonyms: Mapping[str, list[str]]
    ) -> list[tuple[str, int]]:
        """If the list has invoice, it holds for invoices, in the languages where those are one word."""
        if not synonyms:
            return []
        if synonyms is not self._synonyms_by_stem[0]:
            by_stem: dict[int | bytes, list[tuple[str, int]]] = {}
            for word, others in synonyms.items():
                for lead, mask in self._forms.leads(word, self.languages):
                    by_stem.setdefault(lead, []).extend((other, mask) for other in others)
            self._synonyms_by_stem = (synonyms, by_stem)
        found: dict[str, int] = {}
        for lead, mask in self._forms.leads(spelling, self.languages):
            for other, other_mask in self._synonyms_by_stem[1].get(lead, ()):
                found[other] = found.get(other, 0) | mask & other_mask
        return list(found.items())

    def _inflections(self, spelling: str, grade: Grade) -> list[Rule]:
        if not spelling.isalpha() and spelling.isascii():
            return []
        return [Rule(lead, grade, mask) for lead, mask in self._forms.leads(spelling, self.languages)]


def _languages_in(segment: Segment) -> int:
    return int(np.bitwise_or.reduce(segment.column("languages"), initial=0))


def _in_other_scripts(character: str) -> list[Rule]:
    return [Rule(key_prefix(other), Grade.FORM) for other in other_forms(character)]
