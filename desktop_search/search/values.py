"""Finds a value however a file writes it: the index says where it might be, and the text decides."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date

import numpy as np

from desktop_search.analysis.folding import key_prefix, plain
from desktop_search.query.values import COUNTRY_CODES, Amount, Dates, GroupedCode, Name, Phone, Value
from desktop_search.query.vocabulary import DATE_FILLERS, MONTH_NUMBERS
from desktop_search.search.expansion import REPEATING_FIELDS, Expander
from desktop_search.search.span_matchers import Edge, Lattice, SpanMatcher, Term, is_among
from desktop_search.search.surroundings import Check, Surroundings
from desktop_search.store.terms import Rule

_MOST_ZEROS = 4
_LONGEST_AREA_CODE = 4
_SHORTEST_HEXADECIMAL = 8


class ValueFinder:
    """The maker of matchers for the values of one query."""

    def __init__(self, expander: Expander, surroundings: Surroundings) -> None:
        self._expander = expander
        self._reader = expander.reader
        self._surroundings = surroundings
        self._terms: dict[tuple[object, ...], Term] = {}

    def find(
        self, values: Sequence[Value], fields: int, known: SpanMatcher | None = None
    ) -> SpanMatcher | None:
        """Leaves out the places of `known`, the words as they were typed, since those need no reading."""
        ways: list[SpanMatcher] = []
        for value in values:
            lattice = self._candidates(value, fields & ~REPEATING_FIELDS, isinstance(known, Term))
            if lattice.is_possible:
                ways.append(self.checked(_Except(lattice, known) if known else lattice, value.is_written_as))
        return self._any(ways) if ways else None

    def checked(self, matcher: SpanMatcher, test: Callable[[str, str, str], bool]) -> SpanMatcher:
        return self._surroundings.checked(matcher, Check(test, before=12, after=8, longest=200))

    def _candidates(self, value: Value, fields: int, is_one_word: bool) -> Lattice:
        match value:
            case Dates():
                return self._any([way for day in sorted(value.days) for way in self._date(day, fields)])
            case Amount():
                return self._amount(value, fields, is_one_word)
            case GroupedCode():
                return self._code(value, fields, is_one_word)
            case Phone():
                return self._phone(value, fields)
            case Name():
                return Lattice(self._reader, *self._cuts(value.spelling, fields, skips_whole=is_one_word))

    def _date(self, day: date, fields: int) -> list[SpanMatcher]:
        def any_of(spellings: Iterable[str]) -> Term:
            return self._term(tuple(f"{plain(spelling)}\0" for spelling in spellings), fields)

        names = [name for name, month in MONTH_NUMBERS.items() if month == day.month]
        # A short year keeps its zero, and 08 is far rarer than 8.
        short_year = key_prefix(f"{day:%y}").decode() if day.year % 100 < 10 else f"{day:%y}\0"
        year = self._term((f"{day.year}\0", short_year), fields)
        month, number, filler = any_of([str(day.month), *names]), any_of([str(day.day)]), any_of(DATE_FILLERS)
        # The scanner takes 17Dec2024 for a hexadecimal number, and leaves it whole.
        joined = [f"{zero}{day.day}{name}{day.year}" for name in names for zero in ("", "0")]
        ways: list[SpanMatcher] = [any_of([f"{day:%Y%m%d}", *joined])]
        for first, second, third in ((number, month, year), (month, number, year), (year, month, number)):
            edges = [Edge(0, 1, first), Edge(1, 2, filler), Edge(2, 3, filler), Edge(4, 5, filler)]
            edges += [Edge(start, 4, second) for start in (1, 2, 3)]
            edges += [Edge(start, 6, third) for start in (4, 5)]
            ways.append(Lattice(self._reader, edges, 6))
        return ways

    def _amount(self, amount: Amount, fields: int, is_one_word: bool) -> Lattice:
        edges, end = self._cuts(amount.whole, fields, skips_whole=is_one_word)
        whole = Lattice(self._reader, edges, end)
        if not amount.fraction:
            return whole
        digits = amount.fraction.rstrip("0")
        padded = [] if amount.is_exact else [digits + "0" * zeros for zeros in range(_MOST_ZEROS + 1)]
        fractions = [
            self._written(text, fields) for text in dict.fromkeys([amount.fraction, *padded]) if text
        ]
        if amount.is_prefix:
            fractions.append(self._written(amount.fraction, fields, True))
        edges = [Edge(0, 1, whole), *(Edge(1, 2, fraction) for fraction in fractions)]
        edges += [Edge(0, 2, whole)] if "" in padded else []
        return Lattice(self._reader, edges if whole.is_possible else [], 2)

    def _code(self, code: GroupedCode, fields: int, is_one_word: bool) -> Lattice:
        # The one word that was typed may have had a 0x, and then the bare code is another spelling.
        may_be_hexadecimal = len(code.characters) >= _SHORTEST_HEXADECIMAL
        edges, end = self._cuts(
            code.characters, fields, code.is_prefix, is_one_word and not may_be_hexadecimal
        )
        if may_be_hexadecimal:
            edges.append(Edge(0, end, self._written(f"0x{code.characters}", fields, code.is_prefix)))
        return Lattice(self._reader, edges, end)

    def _phone(self, phone: Phone, fields: int) -> Lattice:
        """A country code is part of the first word, or else stands apart and is seen in the text."""
        national = phone.national
        leads = ["", *([phone.country] if phone.country else COUNTRY_CODES)]
        starts = []
        for length in (*range(1, _LONGEST_AREA_CODE + 1), len(national)):
            keys = [f"{lead}{national[:length]}\0" for lead in leads]
            if length == len(national):  # some countries keep the 0
                keys += [f"{lead}0{national}\0" for lead in leads[1:]]
            starts.append(Edge(0, 2 * length, self._term(tuple(keys), fields)))
        starts += [
            Edge(0, 2 * length, self._written(f"0{national[:length]}", fields))
            for length in range(_LONGEST_AREA_CODE + 1, len(national))
        ]
        return Lattice(self._reader, *self._cuts(national, fields, starts=starts))

    def _cuts(
        self,
        text: str,
        fields: int,
        is_prefix: bool = False,
        skips_whole: bool = False,
        starts: Sequence[Edge] = (),
    ) -> tuple[list[Edge], int]:
        """Every way to cut the text into indexed words, and the node where they end.

        Each place in the text has two nodes. The odd one follows a lone digit or letter, and leads on to
        another only at the end, where a check digit stands: 1 2 3 4 5 is a list, and no grouping.
        """
        edges = [edge for edge in starts if isinstance(edge.word, Term) and len(edge.word.selection)]
        reached = {0, *(edge.end for edge in edges)}
        for node in (node for node in range(2 * len(text)) if node in reached):
            start, follows_lone = divmod(node, 2)
            for end in range(start + 1, len(text) + (start > 0 or not skips_whole)):
                is_lone = end == start + 1 < len(text)
                if is_lone and follows_lone and text[start].isdigit() == text[start - 1].isdigit():
                    continue
                term = self._written(text[start:end], fields, is_prefix and end == len(text))
                if len(term.selection):
                    edges.append(Edge(node, 2 * end + is_lone, term))
                    reached.add(2 * end + is_lone)
        return edges, 2 * len(text)

    def _any(self, ways: Sequence[SpanMatcher]) -> Lattice:
        possible = [way for way in ways if not isinstance(way, Lattice) or way.is_possible]
        return Lattice(self._reader, [Edge(0, 1, way) for way in possible], 1)

    def _written(self, spelling: str, fields: int, is_prefix: bool = False) -> Term:
        if (term := self._terms.get(key := (spelling, fields, is_prefix))) is None:
            rules = self._expander.as_written(spelling)
            rules += [self._expander.completions(spelling)] if is_prefix else []
            term = self._terms[key] = self._expander.term(rules, fields)
        return term

    def _term(self, keys: tuple[str, ...], fields: int) -> Term:
        """The words whose keys start so. A plain spelling's keys cover any accents and leading zeros."""
        if (term := self._terms.get((keys, fields))) is None:
            rules = [Rule(key.encode()) for key in dict.fromkeys(keys)]
            term = self._terms[keys, fields] = self._expander.term(rules, fields)
        return term


class _Except(SpanMatcher):
    """The spans of one matcher that another lacks."""

    is_exact = False

    def __init__(self, inner: SpanMatcher, other: SpanMatcher) -> None:
        super().__init__(inner.reader)
        self._inner = inner
        self._other = other

    def bound(self) -> np.ndarray:
        return self._inner.bound()

    def spans(self, rows: np.ndarray) -> np.ndarray:
        spans = self._inner.spans(rows)
        if not len(spans) or not len(others := self._other.spans(rows)):
            return spans
        kept: np.ndarray = spans[~is_among(spans, others)]
        return kept
