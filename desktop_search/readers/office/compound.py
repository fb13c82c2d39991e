"""Compound files: the small file system inside doc, xls, ppt and msg files."""

from collections.abc import Mapping
from datetime import datetime
from typing import IO, Any, TypeAlias

import olefile

from desktop_search.readers.decoding import codec_for_code_page, decode
from desktop_search.readers.limits import check_loadable
from desktop_search.readers.problems import ReadError
from desktop_search.readers.properties import real_title, split_keywords, timestamp_of
from desktop_search.records.document import Document, Kind
from desktop_search.records.reasons import Code

Tree: TypeAlias = Mapping[str, "bytes | Tree"]

_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE, _AUTHOR, _KEYWORDS, _CREATED = 1, 2, 4, 5, 12


class Storage:
    """A folder of a compound file. Names match in any letter case."""

    def __init__(self, file: Any, entry: Any, path: tuple[str, ...]) -> None:
        self._file = file
        self._path = path
        self._entries = {kid.name.lower(): kid for kid in entry.kids}

    @classmethod
    def root_of(cls, stream: IO[bytes]) -> "Storage":
        file = olefile.OleFileIO(stream)
        return cls(file, file.root, ())

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def names(self) -> list[str]:
        return [entry.name for entry in self._entries.values()]

    def stream(self, name: str) -> bytes:
        """A stream's bytes, or none if it is missing."""
        entry = self._entries.get(name.lower())
        if entry is None or entry.entry_type != olefile.STGTY_STREAM:
            return b""
        check_loadable(entry.size)
        content: bytes = self._file.openstream([*self._path, entry.name]).read()
        if len(content) < entry.size:
            raise ReadError(Code.MALFORMED)
        return content

    def storages(self, prefix: str = "") -> dict[str, "Storage"]:
        """The storages in this one whose names begin with `prefix`."""
        return {
            entry.name: Storage(self._file, entry, (*self._path, entry.name))
            for key, entry in self._entries.items()
            if entry.entry_type == olefile.STGTY_STORAGE and key.startswith(prefix.lower())
        }

    def tree(self) -> dict[str, bytes | Tree]:
        storages = self.storages()
        return {
            name: storages[name].tree() if name in storages else self.stream(name) for name in self.names()
        }

    def new_document(self, kind: Kind) -> Document:
        """A document with the title, author, keywords and date of the file's summary."""
        try:
            summary = self._file.getproperties([*self._path, _SUMMARY], convert_time=True)
        except (OSError, ValueError):
            return Document(kind=kind)
        code_page, created = summary.get(_CODE_PAGE), summary.get(_CREATED)
        codec = codec_for_code_page(code_page & 0xFFFF) if isinstance(code_page, int) else None

        def text(value: object) -> str:
            return (
                decode(value, codec) if isinstance(value, bytes) else value if isinstance(value, str) else ""
            )

        return Document(
            kind=kind,
            title=real_title(text(summary.get(_TITLE))),
            author=text(summary.get(_AUTHOR)),
            tags=split_keywords(text(summary.get(_KEYWORDS))),
            date=timestamp_of(created) if isinstance(created, datetime) else None,
        )
