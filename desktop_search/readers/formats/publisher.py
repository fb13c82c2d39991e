"""Microsoft Publisher 98 and later, whose stories and table cells all lie in one stream, named Quill."""

import struct
from collections.abc import Iterator

from desktop_search.readers.office.compound import Storage
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

_FIRST_LIST, _NO_MORE_LISTS = 0x18, 0xFFFFFFFF
_LIST = struct.Struct("<2xHI")
_CHUNK = struct.Struct("<2x4s10xII")
_BREAKS = str.maketrans(dict.fromkeys([*range(9), *range(11, 32)], "\n") | {0x1E: "-", 0x1F: "", 0xFFFC: " "})


def read(source: Source) -> Iterator[Document]:
    root = Storage.root_of(source.rewound())
    folders = (inner for quill in root.storages("Quill").values() for inner in quill.storages().values())
    if not (contents := b"".join(folder.stream("CONTENTS") for folder in folders)):
        raise ReadError(Code.PART_MISSING)
    document = root.new_document(Kind.DOCUMENT)
    document.text = _text(contents).decode("utf-16-le", "replace").translate(_BREAKS)
    yield document


def _text(contents: bytes) -> bytes:
    """The stream is made of chunks, which a chain of lists names. One of them is the text."""
    position, seen = _FIRST_LIST, {_NO_MORE_LISTS}
    while position not in seen:
        seen.add(position)
        count, following = _LIST.unpack_from(contents, position)
        for number in range(count):
            name, start, size = _CHUNK.unpack_from(contents, position + _LIST.size + number * _CHUNK.size)
            if name == b"TEXT":
                return contents[start : start + size]
        position = following
    return b""
