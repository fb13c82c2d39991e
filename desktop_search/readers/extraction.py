"""Taking one member out of a file again, to open it."""

import io
from typing import BinaryIO

from desktop_search.errors import MemberError
from desktop_search.readers.catalogue import reader_for
from desktop_search.readers.identify import HEAD_BYTES, identify
from desktop_search.readers.limits import Allowance
from desktop_search.readers.members import MemberNames, copy_content, opened
from desktop_search.readers.problems import reason_for
from desktop_search.readers.source import Member, Resumption, Source


def extract_member(name: str, stream: BinaryIO, member: str, destination: BinaryIO) -> None:
    """Write the bytes of a `Document.member` to `destination`. A message comes out as an .eml file.

    What is compressed alone comes out unpacked if its path is followed by "/". The file's own path is "".
    """
    try:
        size = stream.seek(0, io.SEEK_END)
        found = _extract(Source(name, stream, size, Allowance(size), lambda: None), member, destination)
    except Exception as error:
        raise MemberError(f"{member} cannot be taken out of {name} ({reason_for(error)}).") from error
    if not found:
        raise MemberError(f"{member} is no longer in {name}.")


def _extract(source: Source, path: str, destination: BinaryIO) -> bool:
    format_name = identify(source, source.rewound().read(HEAD_BYTES))
    if not path and format_name != "compressed":
        copy_content(source.rewound(), destination, source)
        return True
    first_step = path.partition("/")[0]
    if format_name in ("mbox", "pst") and first_step.isdecimal():
        source.resumption = Resumption(int(first_step))
    names = MemberNames()
    for index, item in enumerate(reader_for(format_name)(source)):
        if not isinstance(item, Member):
            continue
        name = "" if format_name == "compressed" and index == 0 else names.assign(item)
        if path == name:
            with item.open() as content:
                copy_content(content, destination, source)
            return True
        if not name or path.startswith(f"{name}/"):
            with opened(item, name.rpartition("/")[2] or item.name, source, source.allowance) as inner:
                return _extract(inner, path.removeprefix(f"{name}/"), destination)
        if item.piece:
            break
    return False
