"""Opens a doc file with office-oxide, with its failures turned into ours."""

from collections.abc import Iterator
from contextlib import contextmanager

import office_oxide

from desktop_search.readers.problems import ReadError
from desktop_search.records.reasons import Code


@contextmanager
def parsed(data: bytes) -> Iterator[office_oxide.Document]:
    try:
        with office_oxide.Document.from_bytes(data, "doc") as document:
            yield document
    except office_oxide.OfficeOxideError as error:
        raise ReadError(Code.MALFORMED) from error
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise ReadError(Code.MALFORMED) from error
        raise
