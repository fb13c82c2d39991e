"""Parses the query language. Nothing is a syntax error: whatever is not an operator is text to find."""

import re

from desktop_search.analysis.characters import EMOJI
from desktop_search.errors import QueryError
from desktop_search.query.filters import FILTERS, could_become_valid, parse_filter
from desktop_search.query.foreign import ALIASES, HINTS, NEAR_HINT
from desktop_search.query.patterns import LinePattern, literal_pattern
from desktop_search.query.tree import (
    All,
    Either,
    Extension,
    InFolder,
    Like,
    Node,
    Not,
    OfKind,
    Pattern,
    Phrase,
    Query,
    Scope,
    Wildcard,
    Word,
)

MAX_QUERY_LENGTH = 10_000
_NEAR_SLACK = 10
_DEEPEST = 24
PASTED_WORDS = 32
_QUOTES = '"“”„‟«»＂'
_SPACE = re.compile(r"\s*")
_CHUNK = re.compile(r"\S+")
_KEY = re.compile(
    rf"({'|'.join([*Scope, *FILTERS, *ALIASES, 'like', 're'])}):(?!:)", re.IGNORECASE | re.ASCII
)
_NEAR = re.compile(r"(?:NEAR|AROUND)(?:[/(]([0-9]{1,4})\)?)?(?=\s+[^\s)])")
_ANY_KEY = re.compile(r"([a-zA-Z_]+):(?=[^\s:/])")
_QUOTED = re.compile(rf"[{_QUOTES}]([^{_QUOTES}]*)([{_QUOTES}])?(?:~([0-9]{{1,4}}))?")
_QUOTED_VALUE = re.compile(r'"((?:[^"]|"")*)"')
_NEGATION = re.compile(rf"-(?=[\w(*{_QUOTES}])")
_OPERATOR = re.compile(rf"(AND|OR|NOT)(?=\s+[^\s)]|[({_QUOTES}])")
_QUESTION_MARK = re.compile(r"[\w*]+(?:\?+[\w*]+)+")
_FUZZY = re.compile(r"([^\W_]+)~[0-2]?")
_HAS_WORD = re.compile(rf"[^\W_]|{EMOJI.pattern}")


def parse(text: str, as_you_type: bool = False) -> Query:
    """With `as_you_type`, a word that the text ends in is unfinished."""
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryError(f"The query has {len(text):,} characters, and the limit is {MAX_QUERY_LENGTH:,}.")
    parser = _Parser(text, as_you_type)
    clauses = parser.sequence(None)
    return Query(text, clauses, parser.notices, parser.has_bad_filter, as_you_type, parser.is_pasted)


def parse_plain(text: str) -> Query:
    """Every character is text to find, and there is no limit of length."""
    words: list[Node] = [Word(chunk[0], start=chunk.start()) for chunk in _CHUNK.finditer(text)]
    return Query(text, words, is_pasted=True)


def quoted(value: str) -> str:
    """A filter's value, written so that it parses back as it is."""
    return '"' + value.replace('"', '""') + '"' if re.search(rf"[\s(){_QUOTES}]", value) else value


class _Parser:
    """A recursive descent through one query."""

    def __init__(self, text: str, as_you_type: bool) -> None:
        self.notices: list[str] = []
        self.has_bad_filter = False
        self._text = text
        self._as_you_type = as_you_type
        self._at = 0
        self._depth = 0
        # In a pasted paragraph, -x, NOT and *p are its own text, and must not hide the file that it came
        # from.
        chunks = [chunk for chunk in text.split() if not _KEY.match(chunk.lstrip("-("))]
        operators = (
            sum(chunk in ("AND", "OR", "NOT") for chunk in chunks) if len(chunks) > PASTED_WORDS else 0
        )
        self.is_pasted = len(chunks) > PASTED_WORDS and 5 * operators < len(chunks)

    def sequence(self, scope: Scope | None) -> list[Node]:
        """Clauses up to the end, or to the bracket that closes this group. OR binds tighter than AND."""
        clauses: list[Node] = []
        while self._skip_space():
            if self._depth and self._text[self._at] == ")":
                self._at += 1
                break
            operator = (
                self._match(_OPERATOR) if clauses and not self._text.startswith("NOT", self._at) else None
            )
            near = self._match(_NEAR) if clauses and not operator and not self.is_pasted else None
            if not self._skip_space() or (node := self._operand(scope)) is None:
                continue
            if near:
                clauses += self._near(clauses.pop(), node, int(near[1] or _NEAR_SLACK))
            elif operator and operator[1] == "OR":
                last = clauses.pop()
                clauses.append(Either([*last.children, node] if isinstance(last, Either) else [last, node]))
            else:
                clauses.append(node)
        return _with_repeats_joined(
            [part for node in clauses for part in (node.children if isinstance(node, All) else [node])]
        )

    def _near(self, first: Node, second: Node, slack: int) -> list[Node]:
        if isinstance(first, Word | Phrase) and isinstance(second, Word | Phrase):
            return [Phrase(f"{first.text} {second.text}", first.scope, second.is_prefix, slack)]
        self.notices.append(NEAR_HINT)
        return [first, second]

    def _operand(self, scope: Scope | None) -> Node | None:
        if self.is_pasted:
            return self._keyed(scope)
        is_negated = False
        while self._match(_NEGATION) or (self._text.startswith("NOT", self._at) and self._match(_OPERATOR)):
            is_negated = not is_negated
            self._skip_space()
        node = self._keyed(scope)
        if is_negated and isinstance(node, Word | Phrase):
            node.is_prefix = node.text.endswith("*")  # or -k would hide every word that starts with k
        return Not(node) if is_negated and node else node

    def _keyed(self, scope: Scope | None) -> Node | None:
        start = self._at
        if not (key := self._match(_KEY)):
            self._hint_at_foreign_key()
            return self._atom(scope)
        name, _, start_of_value = ALIASES.get(key[1].lower(), key[1].lower()).partition(":")
        if self._at == len(self._text) or self._text[self._at].isspace():
            return (
                None
                if self._as_you_type and self._at == len(self._text)
                else Word(key[0], scope, start=start)
            )
        if name == "re":
            return self._pattern()
        if name not in (*FILTERS, "like"):
            return self._atom(Scope(name))
        if straight := self._match(_QUOTED_VALUE):
            value = straight[1].replace('""', '"')
        else:
            value = curly[1] if (curly := self._match(_QUOTED)) else self._chunk()
        if name == "like":
            return Like(value)
        is_unfinished = self._as_you_type and self._at == len(self._text)
        try:
            filters = parse_filter(name, start_of_value + value)
        except ValueError as allowed:
            if is_unfinished and could_become_valid(name, value):
                return None
            self.has_bad_filter = True
            self.notices.append(
                f"{key[0].lower()} takes {allowed}, so “{key[0]}{value}” was searched for as text."
            )
            return Phrase(self._text[start : self._at], scope)
        if is_unfinished and isinstance(filters[-1], Extension | InFolder):
            filters[-1].is_unfinished = True
        return filters[0] if len(filters) == 1 else Either([*filters])

    def _pattern(self) -> Pattern | None:
        """Unquoted, it runs to the next space, since its brackets are its own."""
        if straight := self._match(_QUOTED_VALUE):
            text = straight[1].replace('""', '"')
        elif chunk := self._match(_CHUNK):
            text = chunk[0]
        else:
            return None
        try:
            LinePattern(text)
        except QueryError as fault:
            if not (self._as_you_type or self.is_pasted):
                raise
            self.notices.append(str(fault))
            return None if self.is_pasted else Pattern(text, is_valid=False)
        return Pattern(text)

    def _symbols(self, text: str, scope: Scope | None) -> Pattern | None:
        """A phrase that has no word."""
        if self.is_pasted or not text.strip():
            return None
        if scope in (None, Scope.TEXT):
            return Pattern(literal_pattern(text))
        self.notices.append(f"{scope}: needs a letter or a digit, so “{text}” was left out.")
        return None

    def _hint_at_foreign_key(self) -> None:
        if not self.is_pasted and (key := _ANY_KEY.match(self._text, self._at)) and key[1].lower() in HINTS:
            self.notices.append(
                f"{key[0]} is no filter here, so it was searched for. {HINTS[key[1].lower()]}"
            )

    def _atom(self, scope: Scope | None) -> Node | None:
        if self._text[self._at] == "(" and self._depth < _DEEPEST:
            self._at += 1
            self._depth += 1
            clauses = self.sequence(scope)
            self._depth -= 1
            return All(clauses) if len(clauses) > 1 else clauses[0] if clauses else None
        if phrase := self._match(_QUOTED):
            is_prefix = self._as_you_type and not phrase[2] and phrase[1][-1:].isalnum()
            slack = int(phrase[3]) if phrase[3] else None
            if not _HAS_WORD.search(phrase[1]):
                return self._symbols(phrase[1], scope)
            return Phrase(phrase[1], scope, is_prefix, slack)
        start = self._at
        text = self._chunk()
        is_at_end = self._as_you_type and self._at == len(self._text.rstrip())
        if not _HAS_WORD.search(text) or (is_at_end and start and text in ("AND", "OR", "NOT", "NEAR")):
            return None
        if self.is_pasted:
            return Word(
                text.replace("*", " "), scope, self._as_you_type and self._at == len(self._text), start
            )
        if fuzzy := _FUZZY.fullmatch(text):
            return Word(fuzzy[1], scope, start=start, is_fuzzy=True)
        if "*" in text.rstrip("*") or _QUESTION_MARK.fullmatch(text):
            return Wildcard(text, scope)
        is_unfinished = (
            self._as_you_type and start + len(text) == len(self._text) and text[-1] not in ',;:!?)"”'
        )
        return Word(text, scope, is_unfinished or text.endswith("*"), start)

    def _chunk(self) -> str:
        """Up to the next space, less the closing brackets that belong to open groups."""
        match = _CHUNK.match(self._text, self._at)
        text = match[0] if match else ""
        if self._depth and ")" in text:
            level = 0
            for index, character in enumerate(text):
                level += (character == "(") - (character == ")")
                if level < 0:
                    # (555)010-4477 and (re)print are one word each, though they look like groups.
                    if not text[index + 1 : index + 2].isalnum() or self._text[self._at - 1] != "(":
                        text = text[:index]
                    break
        self._at += len(text)
        return text

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _skip_space(self) -> bool:
        """Skips white space, and returns whether anything is left."""
        self._match(_SPACE)
        return self._at < len(self._text)


def _with_repeats_joined(clauses: list[Node]) -> list[Node]:
    """No file is both ext:md and ext:csv, so repeats mean OR."""
    joined: list[Node] = []
    groups: dict[type, Either] = {}
    for node in clauses:
        alternatives = node.children if isinstance(node, Either) else [node]
        kind = type(alternatives[0])
        if kind not in (Extension, OfKind, InFolder) or any(
            type(other) is not kind for other in alternatives
        ):
            joined.append(node)
        elif kind in groups:
            groups[kind].children += alternatives
        else:
            joined.append(groups.setdefault(kind, Either(list(alternatives))))
    return joined
