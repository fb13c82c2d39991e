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
        "compressed": 2,
        "djvu": 1,
        "doc": 2,
        "docx": 2,
        "epub": 2,
        "fb2": 1,
        "html": 2,
        "image": 2,
        "iwork": 1,
        "mail": 2,
        "mbox": 2,
        "media": 2,
        "mobi": 1,
        "msg": 2,
        "notebook": 2,
        "opaque": 2,
        "opendocument": 2,
        "pdf": 2,
        "ppt": 2,
        "pptx": 2,
        "pst": 1,
        "publisher": 1,
        "rtf": 2,
        "sevenzip": 2,
        "tar": 2,
        "text": 2,
        "tnef": 1,
        "vsdx": 1,
        "xls": 2,
        "xlsx": 2,
        "xps": 1,
        "zip": 2,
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
