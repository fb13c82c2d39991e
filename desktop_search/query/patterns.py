"""Compiles the pattern of `re:` with RE2, and finds the letters that every match of it must hold."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from desktop_search.errors import QueryError

_MEMBER = r"(?:\\.|[^\]])"
_TOKEN = re.compile(
    r"\\Q.*?(?:\\E|\Z)|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\."
    rf"|\[\^?+(?:\](?:-{_MEMBER})?)?+(?:\[:\^?[a-z]+:\]|{_MEMBER}(?:-{_MEMBER})?)*+\]"
    r"|\(\?P?<\w+>|\(\?[imsU-]*[:)]|(?:[*+?]|\{[0-9]+(?:,[0-9]*)?\})\??|.",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.", re.DOTALL)
_REPETITION = re.compile(r"[*+?]|\{[0-9]")
_OPTIONAL = ("*", "?", "{0")
# Many lines are searched at once, so every anchor must be a line's, whatever the flags say.
_LINE_ANCHORS = {"^": "(?m:^)", r"\A": "(?m:^)", "$": "(?m:$)", r"\z": "(?m:$)"}
_UNSUPPORTED = re.compile(r"\(\?<?[=!]|\\[1-9]")
_GAP = re.compile(r"""\\[st]|\\[ !"$&-*,-/:-@[-`{-~]|[ !"&',\-/:->@_`~]""")
"""An atom that matches only what stands between words. A word may hold a +, a # or a %."""
_MAYBE_GAP = "?"
_SHORTEST_RUN = 3
_DEEPEST = 24
"""A pattern with more groups inside each other is not narrowed, which bounds the recursion."""
_MOST_IN_A_LINE = 100
"""The search for each match may read the rest of its line, so finding them all could take quadratic time."""


class Requirement(NamedTuple):
    """A match holds all that some branch lists.

    A string is a run of small ASCII letters, which may stand in any case, with a space wherever one word
    must end and the next begin.
    """

    branches: list[list["str | Requirement"]]


class LinePattern:
    """A pattern that matches within one line. Raises `QueryError` if it is malformed."""

    def __init__(self, text: str) -> None:
        import re2  # most searches have no pattern

        tokens = _TOKEN.findall(text)
        if r"\C" in tokens:
            raise _fault(text, "a single byte cannot be matched: \\C", tokens)
        options = re2.Options()
        options.log_errors, options.never_nl, options.never_capture = False, True, True
        options.case_sensitive = any(map(_has_capital, tokens))
        try:
            re2.compile(text.encode(errors="replace"), options)  # so that a fault is quoted as it was typed
            anchored = "".join(_LINE_ANCHORS.get(token, token) for token in tokens)
            self._search = re2.compile(anchored.encode(errors="replace"), options).search
        except re2.error as error:
            raise _fault(text, error.args[0].decode(errors="replace"), tokens) from None
        depths = accumulate(_opens_group(token) - (token == ")") for token in tokens)
        self.required = _required(_atoms(tokens if max(depths, default=0) <= _DEEPEST else []))

    def matching(self, texts: Sequence[bytes], labels: Sequence[int]) -> list[int]:
        """Of some texts of whole lines, the first with a match for each label. Labels ascend.

        They are searched as one, because a call costs as much as searching a few thousand bytes.
        """
        ended = [text if text.endswith(b"\n") else text + b"\n" for text in texts]
        joined, starts = b"".join(ended), [0, *accumulate(map(len, ended))]
        found, index = [], 0
        while index < len(texts) and (match := self._search(joined, starts[index], len(joined) - 1)):
            found.append(index := bisect_right(starts, match.start()) - 1)
            index = bisect_right(labels, labels[index])
        return found

    def matches(self, lines: bytes) -> Iterator[tuple[int, int]]:
        """Ranges of bytes, for highlighting."""
        last = len(lines) - lines.endswith(b"\n")  # no empty line follows the last newline
        at, line_end, count = 0, -1, 0
        while at <= last and (match := self._search(lines, at, last)):
            start, end = match.span()
            yield start, end
            if start > line_end:
                line_end, count = found if (found := lines.find(b"\n", end)) >= 0 else last, 0
            count += 1
            at = line_end + 1 if count == _MOST_IN_A_LINE else max(end, start + 1)


def literal_pattern(text: str) -> str:
    """A pattern for this text, however it is spaced."""
    return r"\s*".join(map(re.escape, text.split()))


def _has_capital(token: str) -> bool:
    own = token[2:].removesuffix(r"\E") if token.startswith(r"\Q") else _ESCAPE.sub("", token)
    return not token.startswith("(") and any(map(str.isupper, own))


def _fault(text: str, message: str, tokens: list[str]) -> QueryError:
    """RE2 words a fault as its kind, a colon, and the piece of the pattern that has it."""
    kind, _, piece = message.partition(": ")
    at, offset, opened = None, 0, []
    for token in tokens:
        if _opens_group(token):
            opened.append(offset)
        if kind == "unexpected )" and token == ")" and not opened:
            at = offset
        elif token == ")":
            del opened[-1:]
        at = offset if at is None and kind[-1] != ")" and piece and text.startswith(piece, offset) else at
        offset += len(token)
        if at is not None:
            break
    if at is None:
        at = opened[-1] if kind == "missing )" and opened else text.rfind(piece) - (not piece)
    at = max(at, 0)
    place = "" if "too large" in kind else f" at character {at + 1}, “{text[at : at + 12]}”"
    hint = " RE2 has no look-around and no back-references." if _UNSUPPORTED.match(text, at) else ""
    return QueryError(f"The pattern “{text}” has a fault{place}: {kind}.{hint}")


def _opens_group(token: str) -> bool:
    return token[0] == "(" and token[-1] != ")"


def _atoms(tokens: list[str]) -> Iterator[str]:
    """Without flags and quoting, since a repetition after those applies to what stands before them."""
    for token in tokens:
        if token.startswith(r"\Q"):
            yield from (each if each.isalpha() else "." for each in token[2:].removesuffix(r"\E"))
        elif token[0] != "(" or _opens_group(token):
            yield token


def _required(atoms: Iterator[str]) -> Requirement:
    """Reads up to the end of a group. An empty string stands for whatever is no certain letter or gap."""
    branches: list[list[str | Requirement]] = [[""]]
    for atom in atoms:
        items = branches[-1]
        if atom == ")":
            break
        if atom == "|":
            branches.append([""])
        elif _opens_group(atom):
            items.append(_required(atoms))
        elif not _REPETITION.match(atom):
            is_letter = atom.isascii() and atom.isalpha()
            items.append(atom.lower() if is_letter else " " if _GAP.fullmatch(atom) else "")
        elif items[-1] in (" ", _MAYBE_GAP):
            items[-1] = _MAYBE_GAP if atom.startswith(_OPTIONAL) else items[-1]
        elif atom.startswith(_OPTIONAL) or isinstance(items[-1], str):
            items[-1] = ""
    return Requirement([_runs(items) for items in branches])


def _runs(items: list[str | Requirement]) -> list[str | Requirement]:
    """The runs of letters, longest first because those narrow most, and then the groups."""
    letters = "".join(item if item and isinstance(item, str) else "|" for item in items)
    spaced = (" ".join(run.split()) for run in letters.replace(_MAYBE_GAP, "").split("|"))
    runs = sorted(
        (run for run in spaced if len(run.replace(" ", "")) >= _SHORTEST_RUN), key=len, reverse=True
    )
    return [*dict.fromkeys(runs), *(item for item in items if isinstance(item, Requirement))]
