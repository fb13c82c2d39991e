"""Taking members out of a file again, to open or copy them."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import IO, BinaryIO, NamedTuple

from desktop_search.errors import MemberError
from desktop_search.readers.catalogue import reader_for
from desktop_search.readers.identify import HEAD_BYTES, identify
from desktop_search.readers.limits import Allowance
from desktop_search.readers.members import MemberNames, copy_content, opened
from desktop_search.readers.problems import reason_for
from desktop_search.readers.source import Member, Resumption, Source

_Opener = Callable[[], AbstractContextManager[IO[bytes]]]
Wanted = Mapping[str, _Opener]
"""For each member, what opens the file that it is written to."""
_AS_IT_IS = "/"
"""The path of a member that is wanted along with something inside it. No real path starts with a slash."""


class _Target(NamedTuple):
    """A member to take out, and the way to create the file that it goes into."""

    member: str
    create: _Opener


class _AbsenceError(Exception):
    """The file was read to its end without meeting a member."""


_Targets = dict[str, _Target]
_Outcomes = Iterator[tuple[str, Exception | None]]


def extract_member(name: str, stream: BinaryIO, member: str, destination: BinaryIO) -> None:
    """Write the bytes of a `Document.member` to `destination`. A message comes out as an .eml file.

    What is compressed alone comes out unpacked if its path is followed by "/". The file's own path is "".
    """
    for _, error in extract_members(name, stream, {member: lambda: nullcontext(destination)}):
        if error:
            raise error


def extract_members(name: str, stream: BinaryIO, wanted: Wanted) -> Iterator[tuple[str, MemberError | None]]:
    """Takes members out in one pass, since compressed data must be read in order. Yields each when done."""
    targets = {member: _Target(member, create) for member, create in wanted.items()}

    def whole() -> AbstractContextManager[Source]:
        size = stream.seek(0, io.SEEK_END)
        return nullcontext(Source(name, stream, size, Allowance(size), lambda: None))

    for member, cause in _extract(whole, targets):
        error = None
        if isinstance(cause, _AbsenceError):
            error = MemberError(f"{member} is no longer in {name}.")
        elif cause:
            error = MemberError(f"{member} cannot be taken out of {name} ({reason_for(cause)}).")
            error.__cause__ = cause
        yield member, error


def _extract(open_source: Callable[[], AbstractContextManager[Source]], targets: _Targets) -> _Outcomes:
    """Every target gets one outcome. Their paths start at this source."""
    waiting = {target.member for target in targets.values()}
    cause: Exception = _AbsenceError()
    try:
        with open_source() as source:
            for outcome in _search(source, dict(targets)):
                waiting.remove(outcome[0])
                yield outcome
    except Exception as error:
        cause = error
    yield from ((member, cause) for member in waiting)


def _search(source: Source, targets: _Targets) -> _Outcomes:
    format_name = identify(source, source.rewound().read(HEAD_BYTES))
    if itself := targets.pop(_AS_IT_IS, None):
        yield itself.member, source.cut_short_by or _write(itself, _rewinder(source), source)
    if format_name != "compressed" and (unpacked := targets.pop("", None)):
        yield unpacked.member, _write(unpacked, _rewinder(source), source)
    if format_name not in ("mbox", "pst"):
        yield from _walk(source, format_name, targets)
        return
    by_offset = defaultdict[str, _Targets](dict)
    for path, target in targets.items():
        by_offset[path.partition("/")[0]][path] = target
    for offset in filter(str.isdecimal, by_offset):
        message = replace(source, resumption=Resumption(int(offset)), allowance=Allowance(source.size))
        try:
            yield from _walk(message, format_name, by_offset[offset])
        except Exception as error:
            yield from ((target.member, error) for target in by_offset[offset].values())


def _walk(source: Source, format_name: str, targets: _Targets) -> _Outcomes:
    """Takes each target out of `targets` as it comes to it."""
    if not targets:
        return
    paths_under = defaultdict[str, list[str]](list)
    for path in targets:
        for slash in re.finditer("/", path):
            paths_under[path[: slash.start()]].append(path)
    names = MemberNames()
    for index, item in enumerate(reader_for(format_name)(source)):
        if not isinstance(item, Member):
            continue
        name = "" if format_name == "compressed" and index == 0 else names.assign(item)
        itself = targets.pop(name, None)
        inside = {
            path.removeprefix(f"{name}/"): targets.pop(path)
            for path in (paths_under[name] if name else list(targets))
        }
        if inside:  # a member can be opened only once
            open_item = partial(opened, item, name.rpartition("/")[2] or item.name, source, source.allowance)
            yield from _extract(open_item, inside | ({_AS_IT_IS: itself} if itself else {}))
        elif itself:
            yield itself.member, _write(itself, item.open, source)
        if item.piece or not targets:
            break


def _rewinder(source: Source) -> _Opener:
    return lambda: nullcontext(source.rewound())


def _write(target: _Target, open_content: _Opener, source: Source) -> Exception | None:
    try:
        with open_content() as content, target.create() as destination:
            copy_content(content, destination, source)
    except Exception as error:
        return error
    return None
