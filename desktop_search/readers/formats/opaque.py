"""Files with no text that we can read. They are found by name, and reported if they are documents."""

from collections.abc import Iterator

from desktop_search.readers.identify import HEAD_BYTES
from desktop_search.readers.kinds import kind_of
from desktop_search.readers.problems import ReadError
from desktop_search.readers.source import Source
from desktop_search.readers.unsupported import unsupported_format
from desktop_search.records.document import Document
from desktop_search.records.extensions import extension_of
from desktop_search.records.reasons import Code

# Extensions that no other kind of file uses, so that a missing signature can only mean damage.
_SIGNED = (
    *("7z", "azw3", "djvu", "doc", "docx", "epub", "mobi", "numbers", "odp", "ods", "odt", "oxps", "pages"),
    *("pdf", "ppt", "pptx", "rar", "vsdx", "xls", "xlsx", "xps", "zip"),
)


def read(source: Source) -> Iterator[Document]:
    if format_name := unsupported_format(source.rewound().read(HEAD_BYTES), source.rewound()):
        raise ReadError(Code.UNSUPPORTED_FORMAT, format_name)
    extension = extension_of(source.name)
    # Office keeps a lock file named ~$... beside each open document, and macOS its attributes in ._...
    if extension in _SIGNED and not source.name.startswith(("~$", "._")):
        raise ReadError(Code.MISLABELLED, extension)
    yield Document(kind=kind_of(source.name))
