"""Finds the plain words of a query that may stand for a kind of file or a date."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import NamedTuple, TypeVar

from desktop_search.query.tree import All, Either, Node, Word
from desktop_search.query.vocabulary import Vocabulary

T = TypeVar("T")
_YEAR = re.compile(r"19[0-9]{2}|20[0-9]{2}")
_LONGEST_PHRASE = 2


class Fact(NamedTuple):
    """A run of plain words, and the filter that they may stand for."""

    words: list[Word]
    filter: str
    """The filter, written in the query language."""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def with_filters(text: str, facts: list[Fact]) -> str:
    """The query with the words of each fact replaced by its filter."""
    for words, replacement in sorted(facts, key=lambda fact: -fact.words[0].start):
        text = text[: words[0].start] + replacement + text[words[-1].start + len(words[-1].text) :]
    return text


class FactFinder:
    """One language's words for kinds and dates, and the filters that they stand for."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._filters = _by_spelling(vocabulary.filters)
        self._months = _by_spelling(vocabulary.months)
        self._units = _by_spelling(vocabulary.units)
        self._offsets = _by_spelling(vocabulary.offsets)

    def facts(self, nodes: list[Node], today: date) -> Iterator[Fact]:
        """The longest phrase wins. Quoted and excluded words, and those with a scope, are only words."""
        run: list[Word] = []
        for node in [*nodes, None]:
            if isinstance(node, Word) and node.scope is None:
                run.append(node)
                continue
            yield from self._in_run(run, today)
            run = []
            if isinstance(node, All):
                yield from self.facts(node.children, today)
            elif isinstance(node, Either):
                yield from (fact for child in node.children for fact in self.facts([child], today))

    def _in_run(self, words: list[Word], today: date) -> Iterator[Fact]:
        spellings = [re.sub(r"['’]s$", "", word.text.casefold().rstrip(",.;!?")) for word in words]
        first = 0
        while first < len(words):
            for end in range(min(len(words), first + _LONGEST_PHRASE), first, -1):
                phrase = spellings[first:end]
                if found := self._filters.get(" ".join(phrase)) or self._date_filter(phrase, today):
                    yield Fact(words[first:end], found)
                    break
            first = end

    def _date_filter(self, phrase: list[str], today: date) -> str | None:
        match phrase:
            case [year] if _YEAR.fullmatch(year):
                return f"date:{year}"
            case [name, year] | [year, name] if name in self._months and _YEAR.fullmatch(year):
                month, count = self._months[name]
                # A winter is named after either of its years.
                years = range(int(year) - (month + count > 13), int(year) + 1)
                return "date:" + ",".join(_months(12 * year + month - 1, count) for year in years)
            case [offset, name] if offset in self._offsets and (name in self._months or name in self._units):
                return "date:" + self._relative(self._offsets[offset], name, today)
        return None

    def _relative(self, back: int, name: str, today: date) -> str:
        now = 12 * today.year + today.month - 1
        if name in self._months:
            month, count = self._months[name]
            latest = now - (now - month + 1) % 12  # the last time that it began
            return _months(latest - 12 * (back and now < latest + count), count)
        if self._units[name] == "week":
            monday = today - timedelta(today.weekday() + 7 * back)
            return f"{monday}..{monday + timedelta(6)}"
        return _months(now - back, 1) if self._units[name] == "month" else str(today.year - back)


def _months(first: int, count: int) -> str:
    """Months are numbered on from January of the year 0."""
    ends = dict.fromkeys(f"{month // 12}-{month % 12 + 1:02}" for month in (first, first + count - 1))
    return "..".join(ends)


def _by_spelling(table: Mapping[str, T]) -> dict[str, T]:
    return {spelling: value for spellings, value in table.items() for spelling in spellings.split(", ")}
