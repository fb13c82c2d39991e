"""From what was typed between two spaces, or two quotes, to a matcher for it however it is punctuated."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from desktop_search.analysis.characters import is_unspaced
from desktop_search.analysis.compounds import Compound
from desktop_search.analysis.folding import written
from desktop_search.analysis.tokens import encode, tokenize, unbroken_words
from desktop_search.errors import QueryError
from desktop_search.loops.layout import MAX_SPAN_WORDS, UNJOINED
from desktop_search.loops.scan import Scanner
from desktop_search.query.values import (
    Value,
    ends_no_larger_amount,
    may_end_a_larger_amount,
    read_name,
    read_values,
)
from desktop_search.search.expansion import REPEATING_FIELDS, Expander
from desktop_search.search.span_matchers import Alternatives, Edge, Lattice, Near, SpanMatcher, Term
from desktop_search.search.surroundings import Surroundings
from desktop_search.search.values import ValueFinder
from desktop_search.store.terms import Rule

_SHORT_PREFIX = range(2, 4)
"""So few letters nearly always lie in a long name's first part, which is a word of its own."""
_PART_WEIGHT = 0.75
_JOINED_WEIGHT = 0.5
"""At full weight, a word with a hyphen in it would count three times."""
_CHARACTER_WEIGHT = 0.6

Expand = Callable[[str], list[Rule]]


@dataclass(slots=True)
class Words:
    """A matcher, and what ranking needs to know of it."""

    matcher: SpanMatcher
    parts: list[tuple[str, SpanMatcher]]
    """In order, with their spellings."""
    others: list[tuple[SpanMatcher, float]] = field(default_factory=list)
    """Further ways in which it can stand in a file, and their weights."""
    part_weight: float = 1.0
    is_divisible: bool = False
    """Whether a near miss may have just some of its parts."""


class WordBuilder:
    """The maker of matchers for the words of one query."""

    def __init__(
        self,
        expander: Expander,
        scanner: Scanner,
        surroundings: Surroundings,
        synonyms: Mapping[str, list[str]],
        is_verbatim: bool,
    ) -> None:
        """A pasted paragraph `is_verbatim`: its values need not be tried in other spellings."""
        self.expander = expander
        self._reader = expander.reader
        self.scanner = scanner
        self.surroundings = surroundings
        self._values = ValueFinder(expander, surroundings)
        self.synonyms = synonyms
        self._terms: dict[tuple[object, ...], Term] = {}
        self._is_verbatim = is_verbatim
        self._words: dict[tuple[object, ...], Words | None] = {}
        self._earlier_terms: dict[tuple[object, ...], Term] = {}
        self._earlier_words: dict[tuple[object, ...], Words | None] = {}

    def follow(self, earlier: "WordBuilder") -> None:
        """Takes over what it can of the last query's work, since a keystroke changes only one word."""
        if earlier.synonyms is self.synonyms and not (earlier._is_verbatim or self._is_verbatim):
            self._earlier_terms, self._earlier_words = earlier._terms, earlier._words

    def word(self, text: str, fields: int, is_prefix: bool) -> Words | None:
        return self._once(self._word, text, fields, is_prefix)

    def value(self, text: str, fields: int, is_prefix: bool) -> Words | None:
        """For several words that are one date, amount, phone number or code."""
        return self._once(self._value, text, fields, is_prefix)

    def _once(
        self, build: Callable[[str, int, bool], Words | None], text: str, fields: int, is_prefix: bool
    ) -> Words | None:
        key = (build.__name__, text, fields, is_prefix)
        words = self._words.get(key) or self._earlier_words.get(key) or build(text, fields, is_prefix)
        self._words[key] = words
        return words

    def _word(self, text: str, fields: int, is_prefix: bool) -> Words | None:
        if not (compound := self._cut(text)):
            return None
        if (whole := compound.whole_word()) is not None:
            words = self._single(whole, fields, is_prefix)
        else:
            words = self._divisible(compound, fields, is_prefix)
        if not self._is_verbatim and (values := read_values(text, is_prefix) or read_name(text)):
            self._add_other_spellings(words, values, fields)
        return words

    def _value(self, text: str, fields: int, is_prefix: bool) -> Words | None:
        if self._is_verbatim or not (found := self._values.find(read_values(text, is_prefix), fields)):
            return None
        matcher = Alternatives(self._reader, [found])
        return Words(matcher, [(text, matcher)])

    def phrase(self, text: str, fields: int, is_prefix: bool) -> Words | None:
        if not (compound := self._cut(text)):
            return None
        return self._joined(compound, fields, is_prefix, is_quoted=True)

    def near(self, text: str, fields: int, slack: int, is_prefix: bool) -> Words | None:
        chunks = text.split()
        found = [
            words
            for number, chunk in enumerate(chunks, 1)
            if (words := self.phrase(chunk, fields, is_prefix and number == len(chunks)))
        ]
        if not found:
            return None
        matcher = Near(self._reader, [words.matcher for words in found], slack)
        return Words(matcher, [part for words in found for part in words.parts])

    def wildcard(self, text: str, fields: int) -> Words | None:
        if any(map(is_unspaced, text)):  # these are found inside words as it is
            return self.word(text, fields, False)
        pieces: list[Words] = []
        for piece in unbroken_words(self.scanner, text, "*?"):
            if "*" in piece or "?" in piece.strip("?"):
                if piece.strip("*?"):
                    pattern = "".join(
                        part if part in "*?" else written(encode(part)) for part in re.split(r"([*?])", piece)
                    )
                    term = self.expander.term([self.expander.wildcard(pattern)], fields)
                    pieces.append(Words(term, [(pattern, term)]))
            elif words := self.phrase(piece, fields, False):
                pieces.append(words)
        # In pasted code, a*b is a product.
        literal = self.phrase(text, fields, False) if re.search(r"\w[*?]+\w", text) else None
        if len(pieces) < 2 and not literal:
            return pieces[0] if pieces else None
        edges = [Edge(index, index + 1, words.matcher) for index, words in enumerate(pieces)]
        edges += [Edge(0, len(pieces), literal.matcher)] if literal else []
        return Words(
            Lattice(self._reader, edges, len(pieces)), [part for words in pieces for part in words.parts]
        )

    def _cut(self, text: str) -> Compound | None:
        tokens = tokenize(self.scanner, data := encode(text))
        if tokens and (count := tokens[-1].position + tokens[-1].width) > MAX_SPAN_WORDS:
            raise QueryError(f"A phrase can have {MAX_SPAN_WORDS:,} words, and this one has {count:,}.")
        return Compound(data, tokens) if tokens else None

    def _any_form(self, spelling: str) -> list[Rule]:
        return self.expander.any_form(spelling, self.synonyms)

    def _term(self, spelling: str, fields: int, is_prefix: bool, expand: Expand) -> Term:
        key = (spelling, fields, is_prefix, expand.__name__)  # a bound method would make a cycle
        if (term := self._terms.get(key) or self._earlier_terms.get(key)) is None:
            rules = expand(spelling)
            if is_prefix:  # ahead of the word forms, which hold in some languages only
                rules.insert(1, self.expander.completions(spelling))
                if len(spelling) == 1:  # a joined word starts with the same letter as its first part
                    fields = fields & ~REPEATING_FIELDS | UNJOINED
            term = self.expander.term(rules, fields)
            if is_prefix and len(spelling) in _SHORT_PREFIX:
                term = term.without_long_completions()
        self._terms[key] = term
        return term

    def _single(self, spelling: str, fields: int, is_prefix: bool) -> Words:
        expand = self.expander.exact_form if spelling.isdigit() else self._any_form
        term = self._term(spelling, fields, is_prefix, expand)
        return Words(term, [(spelling, term)])

    def _add_other_spellings(self, words: Words, values: list[Value], fields: int) -> None:
        if any(map(may_end_a_larger_amount, values)):
            words.matcher = self._values.checked(words.matcher, ends_no_larger_amount)
        if other := self._values.find(values, fields, words.matcher):
            words.others.append((other, 1))
            if words.matcher.is_exact:
                words.matcher = Alternatives(self._reader, [words.matcher, other])
            else:
                words.matcher = Lattice(self._reader, [Edge(0, 1, words.matcher), Edge(0, 1, other)], 1)

    def _joined(self, compound: Compound, fields: int, is_prefix: bool, is_quoted: bool) -> Words:
        """The parts in a row, or any of the other ways in which a file may have written them."""
        expand = self.expander.exact_form if is_quoted else self._any_form
        count, decimals, exactly = len(compound.parts), compound.decimals(), self.expander.as_written

        def term(first: int, end: int, expand: Expand) -> Term:
            spelling = compound.spelling(first, end)
            is_unfinished = is_prefix and end == count and not is_unspaced(spelling[-1:] or " ")
            return self._term(spelling, fields, is_unfinished, expand)

        parts = [
            Edge(at, at + 1, term(at, at + 1, exactly if at in decimals else expand)) for at in range(count)
        ]
        joins = [Edge(first, end, term(first, end, expand)) for first, end in compound.joins()]
        edges = parts + joins
        for first, end, number in () if self._is_verbatim else compound.numbers():
            if is_quoted or end - first < count:  # a word that is all one number is left to `word`
                is_exact = is_quoted or compound.follows_a_letter(first)
                values = read_values(number, is_prefix and end == count, is_exact)
                typed = [Edge(at - first, at - first + 1, parts[at].word) for at in range(first, end)]
                if other := self._values.find(values, fields, Lattice(self._reader, typed, end - first)):
                    edges.append(Edge(first, end, other))
        return Words(
            matcher=Lattice(self._reader, edges, count) if len(edges) > 1 else parts[0].word,
            parts=[(spelling, edge.word) for spelling, edge in zip(compound.parts, parts, strict=True)],
            others=[(edge.word, _JOINED_WEIGHT) for edge in joins],
            part_weight=_PART_WEIGHT if joins else 1,
        )

    def _divisible(self, compound: Compound, fields: int, is_prefix: bool) -> Words:
        words = self._joined(compound, fields, is_prefix, is_quoted=False)
        words.is_divisible, terms = True, [term for _, term in words.parts]
        if compound.is_elided():
            words.matcher = Lattice(self._reader, [Edge(0, 1, words.matcher), Edge(0, 1, terms[1])], 1)
        for at in compound.character_pairs():
            words.others.append(
                (Lattice(self._reader, [Edge(0, 1, terms[at]), Edge(1, 2, terms[at + 1])], 2), 1)
            )
            words.part_weight = _CHARACTER_WEIGHT
        return words
