"""Apple's Pages, Keynote and Numbers: a document as one zip file, or the index file of a package folder."""

import gzip
import io
import posixpath
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.readers.iwork.since_2013 import read_objects
from desktop_search.readers.iwork.until_2009 import read_xml
from desktop_search.readers.limits import MAX_LOADED_BYTES, check_loadable
from desktop_search.readers.package import Package
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.document import Document
from desktop_search.records.reasons import Code


def read(source: Source) -> Iterator[Document]:
    if source.rewound().read(2) != b"PK":
        yield read_xml(source.rewound(), source.on_progress)
        return
    package = Package(source)
    parts = {posixpath.basename(part).lower(): part for part in package}
    if ".iwph" in parts or ".iwpv2" in parts:  # the password's hint and its verifier
        raise ReadError(Code.NEEDS_PASSWORD)
    if "document.iwa" in parts:
        yield read_objects(package)
    elif "index.zip" in parts:  # A package folder was zipped to be sent.
        index = package.load(parts["index.zip"])
        yield read_objects(Package(replace(source, stream=io.BytesIO(index), size=len(index))))
    else:
        index = _xml_index(package, next(part for name, part in parts.items() if name.startswith("index.")))
        yield read_xml(io.BytesIO(index), source.on_progress)


def _xml_index(package: Package, part: str) -> bytes:
    try:
        index = package.load(part)
    except NotImplementedError as error:  # Apple marks an encrypted entry with a method of its own.
        raise ReadError(Code.NEEDS_PASSWORD) from error
    if part.endswith(".gz"):
        index = gzip.GzipFile(fileobj=io.BytesIO(index)).read(MAX_LOADED_BYTES + 1)
        check_loadable(len(index))
    return index
