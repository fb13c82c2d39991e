"""Every format we read, without importing any of them."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from types import MappingProxyType

from desktop_search.readers.source import Member, Source
from desktop_search.records.document import Document

Reader = Callable[[Source], Iterator[Document | Member]]

# Keyed by module in formats/. Raise a version when its reader finds more, and those files are read again.
# Raise "opaque" and "text" with every new format, since its files were taken for one of the two before.
_VERSIONS = MappingProxyType(
    {
        "compressed": 3,
        "djvu": 1,
        "doc": 3,
        "docx": 3,
        "epub": 3,
        "fb2": 1,
        "html": 3,
        "image": 3,
        "iwork": 1,
        "mail": 3,
        "mbox": 3,
        "media": 2,
        "mobi": 1,
        "msg": 3,
        "notebook": 3,
        "opaque": 3,
        "opendocument": 3,
        "pdf": 3,
        "ppt": 3,
        "pptx": 3,
        "pst": 1,
        "publisher": 1,
        "rtf": 3,
        "sevenzip": 2,
        "tar": 2,
        "text": 3,
        "tnef": 1,
        "vsdx": 1,
        "xls": 3,
        "xlsx": 3,
        "xps": 1,
        "zip": 3,
    }
)


def current_readers() -> frozenset[str]:
    """Every value that `Document.reader` can have in this release."""
    return frozenset(map(label_of, _VERSIONS))


def label_of(format_name: str) -> str:
    return f"{format_name}/{_VERSIONS[format_name]}"


@cache
def reader_for(format_name: str) -> Reader:
    reader: Reader = import_module(f"desktop_search.readers.formats.{format_name}").read
    return reader
