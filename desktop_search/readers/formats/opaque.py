"""Files with no text that we can read. They are found by name."""

from collections.abc import Iterator

from desktop_search.readers.kinds import extension_of, kind_of
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.records.document import Document
from desktop_search.records.reasons import Code

# Extensions that no other kind of file uses, so that a missing signature can only mean damage.
_SIGNED = ("7z", "doc", "docx", "epub", "odp", "ods", "odt", "pdf", "ppt", "pptx", "xls", "xlsx", "zip")


def read(source: Source) -> Iterator[Document]:
    extension = extension_of(source.name)
    # Office keeps a lock file named ~$... beside each open document, and macOS its attributes in ._...
    if extension in _SIGNED and not source.name.startswith(("~$", "._")):
        raise ReadError(Code.MISLABELLED, extension)
    yield Document(kind=kind_of(source.name))
